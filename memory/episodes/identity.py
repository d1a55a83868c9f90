"""Lessons about who a filing is from and what it is. They are needed before there is an issuer to recall for."""

from dataclasses import replace

from django.db.models import Q

from extraction.classify import Classification
from extraction.fields import FieldSpec, FieldType
from extraction.lessons.keys import printed_subject
from extraction.lessons.kinds import IdentityLesson, Kind
from memory.advice import why_unused
from memory.issuers.registry import find_issuer
from memory.models import Fact, Filing, Finding
from memory.models.facts import RETIRED, SILENCED

ISSUER = FieldSpec("(issuer)", "Issuer", FieldType.TEXT)
DOC_TYPE = FieldSpec("(type)", "Document type", FieldType.TEXT)
IDENTITY_FIELDS = {each.name: each for each in (ISSUER, DOC_TYPE)}


def identity_field(lesson: IdentityLesson) -> FieldSpec:
    """What stands for the field in an identity fact. No real field can have such a name."""
    return ISSUER if lesson.issuer else DOC_TYPE


def identity_lessons(filing: Filing) -> list[IdentityLesson]:
    """What would lead from the filing's cover to the issuer and type that it has now."""
    lessons = []
    if filing.issuer and filing.name_subject and find_issuer(filing.printed_name) != filing.issuer:
        namesakes = Filing.objects.filter(name_subject=filing.name_subject, approved_at__isnull=False)
        # A name under which another issuer rightly files must not be taken from it.
        if not namesakes.exclude(issuer=filing.issuer).exclude(pk=filing.pk).exists():
            lessons.append(IdentityLesson(filing.printed_name, issuer=filing.issuer.name))
    if filing.title_subject and filing.classified_as != filing.doc_type:
        lessons.append(IdentityLesson(filing.printed_title, doc_type=filing.doc_type))
    return lessons


def identify(printed: Classification) -> Classification:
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
    findings = Finding.objects.filter(about, its_own, standing=True, refuted_by=None).exclude(
        facts__status__in=SILENCED
    )
    findings = findings.exclude(facts__issuer__isnull=False).exclude(facts__authored=True)
    newest = findings.exclude(episode__collection__enabled=False).order_by("-seen_at")[:1]
    own, wide = [fact for fact in usable if fact.issuer_id], [fact for fact in usable if not fact.issuer_id]
    sources: list[Fact | Finding] = [*own, *newest, *wide]
    lesson = sources[0].lesson if sources else None
    return lesson if isinstance(lesson, IdentityLesson) else None


def _excepts(fact: Fact, issuer_id: int | None) -> bool:
    return bool(issuer_id) and fact.contradictions.filter(issuer=issuer_id, is_open=True).exists()
