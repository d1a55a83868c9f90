"""A random history of a small instance: its reviews, and what an admin does to the memory that they teach."""

from datetime import timedelta
from functools import partial
from itertools import product

from django.db import transaction

from extraction.lessons.kinds import RowDescription, RowLesson
from extraction.lessons.wordings import wordings_of
from memory.facts.abandoned import abandoned_versions
from memory.facts.backtest import Backtest, backtest_fact
from memory.facts.decisions import expire_overdue
from memory.models import Fact, FactStatus, Issuer
from memory.models.facts import RETIRED
from reviewapp.base.errors import RefusedError
from reviewapp.documents.models import Status
from reviewapp.memory_admin import fact_editing
from reviewapp.memory_admin.fact_decisions import decide
from reviewapp.memory_admin.fact_recall import order_recall
from reviewapp.memory_admin.models import Effect
from tests.reviewapp.memory_admin.histories.backtest_check import check_backtest, read_approved
from tests.reviewapp.memory_admin.histories.ledger import RecalledLesson, standing_values
from tests.reviewapp.memory_admin.histories.reports import ROWS, labels_of
from tests.reviewapp.memory_admin.histories.reviews import NotPossibleError, Reviews


def live_facts():
    return Fact.objects.exclude(status__in=RETIRED).order_by("pk")


class History(Reviews):
    def __init__(self, *arguments, **named):
        super().__init__(*arguments, **named)
        # What the approved documents were last read as. It only steers the choice of steps towards those that matter.
        self.last_read = {field: {} for field in ROWS}

    def approve_fact(self):
        """A fact's own backtest compares having it, as an active fact, with not having it. Neither has suggestions."""
        fact = self._fact(live_facts().exclude(status=FactStatus.ACTIVE))
        backtest, decision = backtest_fact(fact), "reconfirm" if fact.status == FactStatus.EXPIRED else "approve"
        self._say(f"{decision} fact", fact.pk)
        decide(fact.pk, decision, **self.signed)
        read = partial(read_approved, self.reader, fact.field)
        without = read(lambda advice: not advice.influence.suggestion and advice.influence.fact_id != fact.pk)
        having = read(lambda advice: not advice.influence.suggestion)
        self._check("own backtest", backtest, fact, without, having)

    def reject_fact(self):
        fact = self._fact()
        self._say("reject fact", fact.pk)
        decide(fact.pk, "reject", **self.signed)

    def let_time_pass(self):
        self.clock.shift(timedelta(days=self._one_of([50, 91, 91])))
        self._say("expiry" if expire_overdue() else "time passes")

    def write(self):
        field = self._one_of(ROWS)
        draft = fact_editing.draft(self._rule(field), field=field, **self._scope())
        self._change("write", field, partial(fact_editing.backtest_draft, draft), partial(fact_editing.write, draft))

    def edit(self):
        fact = self._fact()
        self._redraft("edit", fact, self._rule(fact.field), issuer=fact.issuer, doc_type=fact.doc_type)

    def rescope(self):
        fact = self._fact()
        self._redraft("new scope", fact, fact.lesson, **self._scope())

    def strike(self):
        if not any(self._gives(each) and len(wordings_of(each.lesson)) > 1 for each in live_facts()):
            self.take(History.edit)
        wordings = {each: [*wordings_of(each.lesson), *each.struck] for each in live_facts()}
        choices = [(fact, key) for fact, keys in wordings.items() if len(keys) > 1 for key in keys]
        fact, key = self._mostly(choices, lambda each: each[1] in each[0].struck or self._gives(*each))
        struck = key not in fact.struck
        preview = partial(fact_editing.backtest_striking, fact, key, struck=struck)
        make = partial(fact_editing.strike_wording, fact, key, struck=struck, version=None)
        self._change("strike" if struck else "restore", fact.field, preview, make)

    def make_exception(self):
        choices = product(live_facts().filter(issuer=None), Issuer.objects.order_by("name"))
        fact, issuer = self._mostly(choices, lambda each: self._gives(each[0], issuer=each[1]))
        excepted = not fact.contradictions.filter(issuer=issuer, is_open=True).exists()
        preview = partial(fact_editing.backtest_exception, fact, issuer, excepted=excepted)
        make = partial(fact_editing.set_exception, fact, issuer, excepted=excepted)
        self._change("exception", fact.field, preview, make)

    def roll_back(self):
        fact = self._fact(Fact.objects.filter(version__gt=1))
        number = self._one_of([fact.version - 1, self.random.randrange(1, fact.version)])
        preview = partial(fact_editing.backtest_roll_back, fact, number)
        self._change("roll back", fact.field, preview, partial(fact_editing.roll_back, fact, number, version=None))

    def recall(self):
        self._recall("recall", [(each, None) for each in Fact.objects.order_by("pk")])

    def recall_version(self):
        versions = [(fact, each.number) for fact in live_facts() for each in abandoned_versions(fact)]
        self._recall("recall version", versions)

    def _recall(self, name, choices):
        lessons = filter(self._standing_on, (RecalledLesson(fact, number, self.ledger) for fact, number in choices))
        lesson = self._mostly(lessons, self._is_promising)
        resting, chosen = self.ledger.resting_on(lesson), {}
        if self.random.random() < 0.4 or ("recall reopens" in self.reached and "recall keeps" not in self.reached):
            chosen = {each: self._one_of(["keep", "keep", "reopen", None]) for each in self._standing_on(lesson)}
        keep, reopen = ([each for each in chosen if chosen[each] == choice] for choice in ("keep", "reopen"))
        self._say(name, f"fact {lesson.fact.pk}", lesson.number, {str(self.reports[k]): v for k, v in chosen.items()})
        shaped = set(standing_values().filter(field=lesson.field, shaped_by_memory=True).values_list("document"))
        recall = order_recall(lesson.fact, only_version=lesson.number, keep=keep, reopen=reopen, **self.signed)
        self.team.run_jobs()
        recall.refresh_from_db()
        assert recall.finished_at and not recall.error
        waiting = set(self._documents(Status.IN_REVIEW))
        assert waiting.isdisjoint(keep) and waiting.issuperset(reopen)
        for document in waiting & {pk for pk, _ in self.approved}:
            assert (document,) in shaped, f"Memory had no say in {self.reports[document]}, and it was reopened"
            self._note_reopened(document)
            if document not in reopen:
                self.reached |= {f"{name} reopens", f"recall follows a {resting.get(document)}"}
        if recall.rereadings.filter(effect=Effect.KEPT).exists():
            self.reached.add("recall keeps")
        self.ledger.recalled(lesson, resting, keep)

    def _standing_on(self, lesson):
        resting = self.ledger.resting_on(lesson)
        standing = set(standing_values().filter(field=lesson.field).values_list("document", flat=True))
        return {each: resting[each] for each in self.reports if each in resting and each in standing}

    def _is_promising(self, lesson):
        """A version's values now read otherwise, or a lesson reached one in a way that no recall has followed yet."""
        standing, read = self._standing_on(lesson), self.last_read[lesson.field]
        if lesson.number:
            return any(str(pk) in read and read[str(pk)].text != self.approved[pk, lesson.field] for pk in standing)
        return any(f"recall follows a {way}" not in self.reached for way in standing.values())

    def _redraft(self, name, fact, lesson, **scope):
        draft = fact_editing.draft(lesson, field=fact.field, **scope)
        preview = partial(fact_editing.backtest_draft, draft, in_place_of=fact)
        self._change(name, fact.field, preview, partial(fact_editing.change, fact, draft, version=None))

    def _change(self, name, field, preview, make):
        """Takes the preview, makes the change, and compares the preview with what became of the approved documents."""
        try:
            backtest, before = preview(), read_approved(self.reader, field)
            fact = make(**self.signed)
        except RefusedError as refusal:
            raise NotPossibleError from refusal
        self._say(name, f"fact {fact.pk}", fact.version, fact.status, fact.issuer, fact.doc_type, fact.sentence)
        assert Backtest.from_json(fact.versions.last().backtest).trials == backtest.trials
        self.team.run_jobs()
        with transaction.atomic():
            if backtest.if_approved:
                decide(fact.pk, "approve", **self.signed)
            after = read_approved(self.reader, field)
            transaction.set_rollback(True)
        self._check(name, backtest, fact, before, after)

    def _check(self, name, backtest, fact, before, after):
        self.last_read[fact.field] = after
        outcomes = check_backtest(backtest, fact, before, after)
        self.reached.update([*outcomes, *([f"{name} moves a value"] if outcomes else [])])

    def _rule(self, field):
        rows = self.random.sample(ROWS[field], self._one_of([1, 2, 2]))
        return RowLesson(tuple(RowDescription(self._one_of(labels_of(each))) for each in rows))

    def _scope(self):
        issuer = self._one_of([None, None, *Issuer.objects.order_by("name")])
        return {"issuer": issuer, "doc_type": self._one_of([*3 * ["", "annual_report"], "quarterly_report"])}

    def _fact(self, facts=None):
        return self._mostly(live_facts() if facts is None else facts.order_by("pk"), self._gives)

    def _gives(self, fact, wording=None, issuer=None):
        """Whether a change to it is likely to move a value."""
        issuers = {str(pk): report.issuer for pk, report in self.reports.items()}
        return any(
            each.fact_id == fact.pk and wording in (None, each.wording) and (not issuer or issuer.name == issuers[key])
            for key, value in self.last_read[fact.field].items()
            for each in value.influences
        )

    def _mostly(self, choices, is_preferred):
        choices = list(choices)
        preferred = list(filter(is_preferred, choices))
        return self._one_of(preferred if preferred and self.random.random() < 0.8 else choices)
