"""Working out the stored keys again. A release that changes `extraction.lessons.keys` runs `rekey` in a migration.

Each passes its own models, so this may use only the first release's columns. Django passes over a module whose name
starts with an underscore.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

from django.apps.registry import Apps
from django.db.models import F, TextField
from django.db.models.functions import Cast

from extraction.lessons.keys import fact_key, lesson_key, lesson_subject, printed_subject
from extraction.lessons.kinds import lesson_from_json

_BATCH = 1000
_RETIRED = ("rejected", "decayed")


@dataclass(slots=True)
class _Keys:
    """Of one finding."""

    old: str
    new: str
    # It is a row that memory suggested, so it may have its key from the lesson that found it under another name.
    suggested: bool


def rekey(apps: Apps, schema_editor: object = None) -> None:
    """Only keys and subjects change. Nothing is deleted, and facts' versions keep the keys that they were made with."""
    facts, findings, filings = (apps.get_model("memory", name).objects for name in ("Fact", "Finding", "Filing"))
    for field in {name for rows in (facts, findings) for name in rows.values_list("field", flat=True).distinct()}:
        keys = _work_out_keys(findings.filter(field=field))
        # Facts come first, since they find their evidence by its old key. "active" sorts before every other status.
        for fact in facts.filter(field=field).defer("embedding", "backtest").order_by("status", "pk").iterator(_BATCH):
            _rekey_fact(fact, keys)
            _move_to_subject(fact, facts)
        _rekey_findings(findings.filter(field=field), keys)
    for filing in filings.only("printed_name", "printed_title", "name_subject", "title_subject").iterator(_BATCH):
        name, title = printed_subject(filing.printed_name), printed_subject(filing.printed_title)
        if (name, title) != (filing.name_subject, filing.title_subject):
            filings.filter(pk=filing.pk).update(name_subject=name, title_subject=title)


def _work_out_keys(findings: Any) -> dict[int, _Keys]:
    keys: dict[int, _Keys] = {}
    groups: dict[object, list[_Keys]] = defaultdict(list)
    rows = findings.order_by("pk").values_list("pk", "issuer", "doc_type", "key", "rule", "rank", "episode__intent")
    for pk, issuer, doc_type, key, rule, rank, intent in rows.iterator(_BATCH):
        suggested = bool(issuer) and (rule["kind"], rank, intent) == ("row", 0, "run")
        keys[pk] = _Keys(key, lesson_key(lesson_from_json(rule)), suggested)
        groups[issuer, doc_type, key].append(keys[pk])
    for group in groups.values():
        # Rows that reviewers chose may now differ. A suggested row that is none of them is the one before it, renamed.
        chosen = {each.new for each in group if not each.suggested}
        for before, each in pairwise(group):
            if each.suggested and each.new not in chosen:
                each.new = before.new
    return keys


def _rekey_fact(fact: Any, keys: dict[int, _Keys]) -> None:
    def new_key(state: Any) -> str:
        is_learned_from_many = not (fact.issuer_id or state.authored)
        evidence = () if is_learned_from_many else fact.findings.filter(key=state.key).values_list("pk", "rule")
        return fact_key(lesson_from_json(state.rule), [(keys[pk].new, lesson_from_json(rule)) for pk, rule in evidence])

    # The verdict on the present rule comes first, in case an earlier rule now has the same key.
    for verdict in sorted(fact.verdicts.all(), key=lambda each: each.key != fact.key):
        judged = fact if verdict.key == fact.key else fact.versions.filter(key=verdict.key).last()
        if judged and not fact.verdicts.filter(key=(key := new_key(judged))).exists():
            fact.verdicts.filter(pk=verdict.pk).update(key=key)
    if (key := new_key(fact)) != fact.key:
        fact.key = key
        fact.save(update_fields=["key"])


def _move_to_subject(fact: Any, facts: Any) -> None:
    """If a live fact already has that subject, this one keeps its old subject, as only one may hold the slot."""
    subject = lesson_subject(lesson_from_json(fact.rule))
    slot = {name: getattr(fact, name) for name in ("issuer_id", "doc_type", "field", "kind", "collection_id")}
    holders = facts.filter(subject=subject, **slot).exclude(status__in=_RETIRED)
    if subject != fact.subject and (fact.status in _RETIRED or not holders.exists()):
        facts.filter(pk=fact.pk).update(subject=subject)


def _rekey_findings(findings: Any, keys: dict[int, _Keys]) -> None:
    """Where one episode's rivals now have one key, the best takes it and joins the others' facts."""
    ranked = findings.order_by("episode", "-standing", F("refuted_by").asc(nulls_first=True), "rank", "pk")
    changed: list[Any] = []
    for _, rivals in groupby(ranked.only("episode", "rule", "subject").iterator(_BATCH), lambda each: each.episode_id):
        holders: dict[str, Any] = {}
        for finding in rivals:
            key, subject = keys[finding.pk].new, lesson_subject(lesson_from_json(finding.rule))
            if holders.setdefault(key, finding) is not finding:
                holders[key].facts.add(*finding.facts.values_list("pk", flat=True))
                key = f"duplicate:{finding.pk}"
            if (key, subject) != (keys[finding.pk].old, finding.subject):
                finding.key, finding.subject = key, subject
                changed.append(finding)
        if len(changed) >= _BATCH:
            _save(findings, changed)
            changed = []
    _save(findings, changed)


def _save(findings: Any, changed: list[Any]) -> None:
    # One finding may be taking the key that its rival gives up, and PostgreSQL checks uniqueness row by row.
    findings.filter(pk__in=[each.pk for each in changed]).update(key=Cast("pk", TextField()))
    findings.model.objects.bulk_update(changed, ["key", "subject"])
