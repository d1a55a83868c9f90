"""Rolling a fact back: a new version that does what an earlier one did."""

import re

from extraction.lessons.keys import fact_key
from extraction.lessons.kinds import competing_kinds
from memory.facts.changes import Change
from memory.facts.governing import findings_teaching, govern_findings
from memory.facts.promotion import REWORDED
from memory.facts.versions import Action, FactConflictError, set_lesson, set_status
from memory.facts.widening import findings_agreeing_with
from memory.issuers.registry import find_issuer
from memory.models import Fact, FactStatus, FactVersion, Finding, Issuer
from memory.models.facts import RETIRED
from memory.scopes import Scope

_BACK_TO = re.compile(r"Back to version (\d+)\.")
_VOUCHING = (Action.WRITTEN, Action.APPROVED, Action.RECONFIRMED, Action.EDITED, Action.NARROWED, Action.WIDENED)


def reason_for_going_back(number: int, reason: str) -> str:
    """`_BACK_TO` reads the number from it again."""
    return f"Back to version {number}. {reason}".strip()


def back_to(number: int) -> Change:
    def earlier(fact: Fact) -> FactVersion:
        if version := fact.versions.filter(number=number, number__lt=fact.version).first():
            return version
        raise FactConflictError(f"The fact has no earlier version {number}.")

    def link(fact: Fact) -> None:
        _restore_exceptions(fact, earlier(fact))
        _restore_findings(fact, earlier(fact))

    return Change(lambda fact: _restore_columns(fact, earlier(fact)), link)


def _restore_columns(fact: Fact, earlier: FactVersion) -> Action:
    issuer_id = earlier.issuer_pk
    if issuer_id and not Issuer.objects.filter(pk=issuer_id).exists():
        if not fact.issuer_id:
            raise FactConflictError(
                f"Version {earlier.number} was for {earlier.issuer_name}, which has since been merged."
            )
        issuer_id = fact.issuer_id
    # The key is worked out again, since an earlier release may have made the version's.
    own = Finding.objects.filter(issuer__in=[issuer_id], doc_type=earlier.doc_type, field=fact.field)
    taught = [(each.key, each.lesson) for each in own.only("key", "rule").order_by("-standing", "rank")]
    set_lesson(fact, earlier.lesson, key=fact_key(earlier.lesson, taught))
    set_status(fact, FactStatus(earlier.status), renew=True)
    fact.issuer_id, fact.doc_type, fact.layout_id = issuer_id, earlier.doc_type, earlier.layout_id
    fact.authored, fact.struck, fact.vouched_for = earlier.authored, earlier.struck, _was_vouched_for(earlier)
    return Action.ROLLED_BACK


def _was_vouched_for(earlier: FactVersion) -> bool:
    """Versions do not keep this, so it is traced back to whoever last stood behind the rule."""
    number = earlier.number
    for version in earlier.fact.versions.only("fact", "number", "action", "status", "reason").order_by("-number"):
        if version.number > number:
            continue
        if version.action == Action.ROLLED_BACK and (back := _BACK_TO.match(version.reason)):
            number = int(back[1])
        elif version.action in _VOUCHING:
            return version.status == FactStatus.ACTIVE
        elif version.action == Action.SENT_BACK or (version.action == Action.REVISED and version.reason != REWORDED):
            return False
    return False


def _restore_exceptions(fact: Fact, earlier: FactVersion) -> None:
    """Later overrulings are closed, and stay on record."""
    by_then = fact.contradictions.filter(created_at__lte=earlier.created_at)
    if not Scope.of(fact).is_wide:
        suspending = by_then.filter(episode__isnull=False).order_by("-created_at").values("pk")[:1]
        fact.contradictions.update(is_open=False)
        by_then.filter(pk__in=suspending).update(is_open=earlier.status == FactStatus.SUSPENDED)
        return
    excepted = set(filter(None, map(find_issuer, earlier.exceptions)))
    fact.contradictions.exclude(issuer__in=excepted).exclude(pk__in=by_then.filter(issuer=None)).update(is_open=False)
    for issuer in excepted:
        by_then.filter(issuer=issuer).update(is_open=True)
        if not fact.contradictions.filter(issuer=issuer, is_open=True).exists():
            fact.contradictions.create(issuer=issuer)


def _restore_findings(fact: Fact, earlier: FactVersion) -> None:
    """It lets go of what only later rules governed, and takes back the evidence that a later scope released."""
    if fact.status in RETIRED:
        # A person's refusal silenced the findings of its time, and no later ones.
        refused = [each.pk for each in findings_teaching(fact)] if earlier.actor_id else []
        fact.findings.add(*Finding.objects.filter(pk__in=refused, seen_at__lte=earlier.created_at).only("pk"))
        return
    if Scope.of(fact).is_wide and not fact.authored:
        linked = set(fact.findings.values_list("pk", flat=True))
        teaching, agreeing = findings_teaching(fact), findings_agreeing_with(fact)
        fact.findings.set(
            [*(agreeing or teaching), *(each for each in teaching if each.pk in linked or each.key in fact.struck)]
        )
        return
    rules = fact.versions.filter(number__lte=earlier.number).values_list("rule", flat=True)
    governed = {kind for rule in rules for kind in competing_kinds(rule["kind"])}
    fact.findings.remove(*fact.findings.exclude(kind__in=governed).values_list("pk", flat=True))
    govern_findings(fact)
