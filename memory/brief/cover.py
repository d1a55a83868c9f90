"""Applying identity lessons to a cover. This comes before recall, which needs the issuer and the type."""

from dataclasses import replace

from django.db.models import Q

from extraction.classify import Classification
from extraction.fields import FieldSpec
from extraction.lessons.keys import printed_subject
from extraction.lessons.kinds import IdentityLesson, Kind
from memory.advice import why_unused
from memory.episodes.identity import DOC_TYPE, ISSUER
from memory.issuers.registry import find_issuer
from memory.models import Fact, Finding
from memory.models.facts import BLOCKED, RETIRED


def apply_identity_lessons(printed: Classification) -> Classification:
    known = printed
    if lesson := _recall(ISSUER, printed.issuer):
        # Former names would become aliases of that issuer, out of reach of a decision on the lesson.
        known = replace(known, issuer=lesson.issuer, former_names=(), identifiers={})
    issuer = find_issuer(known.issuer) if known.issuer else None
    # A cover that names nobody could be any issuer's.
    if lesson := _recall(DOC_TYPE, printed.title, anyones=not known.issuer, issuer_id=issuer.pk if issuer else None):
        known = replace(known, doc_type=lesson.doc_type)
    return known


def _recall(
    field: FieldSpec, printed: str | None, *, anyones: bool = True, issuer_id: int | None = None
) -> IdentityLesson | None:
    subject = printed_subject(printed or "")
    if not subject:
        return None
    about = Q(field=field.name, kind=Kind.IDENTITY, subject=subject)
    # A fact with no issuer holds for all of them, but a single episode never does.
    its_own = Q() if anyones else Q(issuer__in=[issuer_id] if issuer_id else [])
    in_scope = Q() if anyones else its_own | Q(issuer=None)
    facts = Fact.objects.filter(about, in_scope).exclude(status__in=RETIRED).exclude(collection__enabled=False)
    usable = [fact for fact in facts if not why_unused(fact) and not _excepts(fact, issuer_id)]
    findings = Finding.objects.filter(about, its_own, standing=True, refuted_by=None).exclude(facts__status__in=BLOCKED)
    findings = findings.exclude(facts__issuer__isnull=False).exclude(facts__authored=True)
    newest = findings.exclude(episode__collection__enabled=False).order_by("-seen_at")[:1]
    own, wide = [fact for fact in usable if fact.issuer_id], [fact for fact in usable if not fact.issuer_id]
    sources: list[Fact | Finding] = [*own, *newest, *wide]
    lesson = sources[0].lesson if sources else None
    return lesson if isinstance(lesson, IdentityLesson) else None


def _excepts(fact: Fact, issuer_id: int | None) -> bool:
    return bool(issuer_id) and fact.contradictions.filter(issuer=issuer_id, is_open=True).exists()
