"""Applying identity lessons to a cover. This comes before recall, which needs the issuer and the type."""

from dataclasses import replace

from django.db.models import Q

from extraction.classify import Classification
from extraction.fields import FieldSpec
from extraction.lessons.keys import printed_subject
from extraction.lessons.kinds import IdentityLesson, Kind
from memory.advice import why_unused
from memory.episodes.type_and_issuer import DOC_TYPE, ISSUER
from memory.issuers.registry import find_issuer
from memory.models import Fact, Finding
from memory.models.facts import BLOCKED
from memory.scopes import WIDE, Scope


def apply_identity_lessons(printed: Classification) -> Classification:
    known = printed
    if lesson := _lesson_about(ISSUER, printed.issuer, None):
        # The cover's other names are dropped: they would become aliases, which rejecting the lesson would not remove.
        known = replace(known, issuer=lesson.issuer, former_names=(), identifiers={})
    issuer = find_issuer(known.issuer) if known.issuer else None
    scope = Scope(issuer.pk if issuer else None) if known.issuer else None
    if lesson := _lesson_about(DOC_TYPE, printed.title, scope):
        known = replace(known, doc_type=lesson.doc_type)
    return known


def _lesson_about(field: FieldSpec, printed: str | None, scope: Scope | None) -> IdentityLesson | None:
    """The issuer's fact, else its newest finding, else a wide fact. With no scope, any issuer's lesson counts."""
    if not (subject := printed_subject(printed or "")):
        return None
    about = Q(field=field.name, kind=Kind.IDENTITY, subject=subject)
    facts = scope.applying_facts() if scope else Fact.objects.exclude(collection__enabled=False)
    usable = [fact for fact in facts.filter(about) if not why_unused(fact)]
    its_own = Q(issuer=scope.issuer_id or 0) if scope else Q()
    findings = Finding.objects.filter(about, its_own, standing=True, refuted_by=None)
    # A finding is not suggested if its fact is blocked, or is used instead of it.
    findings = findings.exclude(facts__in=Fact.objects.filter(Q(status__in=BLOCKED) | ~WIDE | Q(authored=True)))
    newest = findings.exclude(episode__collection__enabled=False).order_by("-seen_at")[:1]
    sources: list[Fact | Finding] = [*(fact for fact in usable if not Scope.of(fact).is_wide), *newest, *usable]
    lesson = sources[0].lesson if sources else None
    return lesson if isinstance(lesson, IdentityLesson) else None
