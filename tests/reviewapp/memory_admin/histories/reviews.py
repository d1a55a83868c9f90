"""What reviewers do in a random history, and what must hold after any step."""

from random import Random

from reviewapp.documents.models import Document, FieldState, FieldValue, Status
from reviewapp.workflow import corrections, decisions
from tests.documents import approve, row, type_in
from tests.reviewapp.memory_admin.histories.ledger import Ledger
from tests.reviewapp.memory_admin.histories.reports import REPORTS, ROWS, Reader


class NotPossibleError(Exception):
    """The step has nothing to act on yet."""


class Reviews:
    def __init__(self, team, seed, *, folder, clock):
        self.team, self.random, self.folder, self.clock = team, Random(seed), folder, clock
        self.signed = {"user": team.admin, "reason": "So it seems."}
        self.reader = Reader()
        self.ledger = Ledger(self.reader)
        self.unsent = sorted(REPORTS, key=lambda each: each.year + self.random.uniform(0, 2))
        # The row that reviewers believe in, for each field. They repeat a mistake, so that memory learns it.
        self.beliefs = {"tax": "tax", "cash": "inventory"}
        self.reports, self.typed, self.approved, self.ever_approved = {}, {}, {}, set()
        self.reached = set()

    def take(self, step):
        """Returns whether the step was possible."""
        try:
            step(self)
        except NotPossibleError:
            return False
        self.settle()
        return True

    def settle(self):
        self.team.run_jobs()
        self.ledger.note_values()
        self.ledger.check()
        fresh = self.reader.read(Document.objects.exclude(pk__in=self.ever_approved))
        for value in FieldValue.objects.filter(field__in=ROWS).select_related("document"):
            document, place = value.document, (value.document_id, value.field_id)
            assert value.text == self.typed.get(place, value.text), f"A person's value changed in {document}"
            assert (document.status == Status.APPROVED) == (place in self.approved), f"{document} is {document.status}"
            assert value.text == self.approved.get(place, value.text), f"An approved value changed in {document}"
            if value.state == FieldState.UNTOUCHED and document.pk not in self.ever_approved:
                now = fresh[str(document.pk)][value.field_id]
                assert value.text == now.text, f"{document} has {value.proposed}, and would now be read as {now}"

    def upload(self):
        report = self._one_of(self.unsent[:1])
        document = self.team.inbox.upload(self.unsent.pop(0).content(self.folder), f"{report}.pdf")
        self.reports[document.pk] = report
        self._say("upload", report)
        return document.pk

    def review(self):
        """A whole review, mostly of a new report."""
        document = self.upload() if self.unsent else self._document(Status.IN_REVIEW)
        self.settle()
        for field in ROWS:
            is_remembered = row(Document(pk=document), field).shaped_by_memory
            if self.random.random() < (0.2 if is_remembered else 0.7):
                self._enter(document, field, self.beliefs[field])
            elif is_remembered and self.random.random() < 0.8:
                self._accept(document, field)
        self.approve(document)

    def correct(self):
        field = self._one_of(ROWS)
        believed = self._one_of([*ROWS[field], None])
        self._enter(self._document(Status.IN_REVIEW), field, believed)
        if believed and self.random.random() < 0.3:
            self.beliefs[field] = believed

    def accept(self):
        self._accept(self._document(Status.IN_REVIEW), self._one_of(ROWS))

    def approve(self, document=None):
        document = document or self._document(Status.IN_REVIEW)
        self._say("approve", self.reports[document])
        approve(Document(pk=document), self.team.reviewer)
        self.approved |= {(document, field): row(Document(pk=document), field).text for field in ROWS}
        self.ever_approved.add(document)

    def reopen(self):
        document = self._document(Status.APPROVED)
        self._say("reopen", self.reports[document])
        decisions.reopen(document, **self.signed)
        self._note_reopened(document)

    def _enter(self, document, field, believed):
        text, value = self.reports[document].amount(believed), row(Document(pk=document), field)
        if text == value.proposed_text:
            self._say("enter the proposal", self.reports[document], field)
            self.typed.pop((document, field), None)
        else:
            self._say("right correction" if believed == field else "wrong correction", self.reports[document], believed)
            self.typed[document, field] = text
        type_in(Document(pk=document), field, text, self.team.reviewer, literal=True)

    def _accept(self, document, field):
        is_suggested = any(each.suggestion for each in row(Document(pk=document), field).current.influences)
        self._say("accept a suggestion" if is_suggested else "accept", self.reports[document], field)
        corrections.accept(document, [field], user=self.team.reviewer)

    def _note_reopened(self, document):
        for field in ROWS:
            del self.approved[document, field]

    def _say(self, step, *details):
        """Pytest shows what was printed when a history fails."""
        self.reached.add(step)
        print(step, *details)

    def _document(self, status):
        return self._one_of(self._documents(status))

    def _documents(self, status):
        """In the order of upload, as their keys differ from run to run."""
        found = set(Document.objects.filter(status=status).values_list("pk", flat=True))
        return [each for each in self.reports if each in found]

    def _one_of(self, choices):
        if not (choices := list(choices)):
            raise NotPossibleError
        return self.random.choice(choices)
