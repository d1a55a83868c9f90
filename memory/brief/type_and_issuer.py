"""Telling a document's type and issuer from memory. This comes before recall, which needs the issuer and the type."""

from dataclasses import dataclass, replace

from django.db.models import Q

from extraction.classify import Classification
from extraction.fields import ANNUAL, OTHER, QUARTERLY, FieldSpec
from extraction.lessons.keys import printed_subject
from extraction.lessons.kinds import IdentityLesson, Kind
from memory.advice import advice_from_fact, why_unused
from memory.brief.look_alikes import look_alike, with_sender
from memory.episodes.type_and_issuer import DOC_TYPE, ISSUER
from memory.issuers.registry import find_issuer
from memory.models import Fact, Finding, Issuer
from memory.models.facts import BLOCKED
from memory.scopes import WIDE, Scope


@dataclass(frozen=True, slots=True)
class Identity:
    """What a document is taken to be."""

    known: Classification
    # Another type that it may have.
    suggested_type: str | None = None
    # The type, and the issuer, come from approved documents that it resembles, and from no layout or lesson.
    is_type_guessed: bool = False
    is_issuer_guessed: bool = False
    # A form's layout gave the type.
    has_layout: bool = False
    # The issuer as it is printed, before any lesson about that name.
    printed_issuer: str | None = None


def identity_of(printed: Classification, chosen_type: str | None = None) -> Identity:
    """A layout outranks a lesson about a title, which outranks a mere resemblance."""
    like, (by_title, suggested) = look_alike(printed), apply_identity_lessons(printed)
    is_taught = by_title.doc_type != printed.doc_type and not like.layout
    doc_type = like.doc_type if like.doc_type and not (like.is_offered or is_taught) else by_title.doc_type
    sent, is_issuer_guessed = with_sender(printed, chosen_type or doc_type, like.layout)
    known = by_title if sent is printed else apply_identity_lessons(sent)[0]
    if (not sent.issuer or is_issuer_guessed) and by_title.issuer != printed.issuer:
        # A lesson about the cover's name holds wherever the page prints that name.
        known, sent, is_issuer_guessed = by_title, printed, False
    return Identity(
        replace(known, doc_type=doc_type),
        None if like.layout else suggested or (like.doc_type if like.is_offered and not is_taught else None),
        is_type_guessed=bool(like.doc_type) and not (like.layout or is_taught or suggested),
        is_issuer_guessed=is_issuer_guessed,
        has_layout=like.layout is not None,
        printed_issuer=sent.issuer,
    )


def apply_identity_lessons(printed: Classification) -> tuple[Classification, str | None]:
    """What the document is taken to be, and any other type that is only suggested.

    Another type has other fields, so only an active fact overrules a type that the cover gives.
    """
    known = printed
    lesson, _ = _lesson_about(ISSUER, printed.issuer, None)
    if lesson:
        # The cover's other names are dropped: they would become aliases, which rejecting the lesson would not remove.
        known = replace(known, issuer=lesson.issuer, former_names=(), identifiers={})
    elif printed.issuer_by_rows:
        known = replace(known, issuer=printed.issuer_by_rows, former_names=(), identifiers={})
    issuer = find_issuer(known.issuer) if known.issuer else None
    scope = Scope(issuer.pk if issuer else None) if known.issuer else None
    lesson, is_trusted = _lesson_about(DOC_TYPE, printed.title, scope)
    if printed.type_by_rows and _leaves_the_period_open(lesson, issuer):
        return replace(known, doc_type=printed.type_by_rows), None
    if lesson and (is_trusted or printed.doc_type == OTHER):
        return replace(known, doc_type=lesson.doc_type), None
    return known, lesson.doc_type if lesson else None


def _leaves_the_period_open(lesson: IdentityLesson | None, issuer: Issuer | None) -> bool:
    """Annual and interim reports may share a title. But a fourth quarter's ends with the year, so its title decides."""
    if lesson is None or lesson.doc_type == ANNUAL:
        return True
    return lesson.doc_type == QUARTERLY and issuer is not None and find_issuer(lesson.printed) == issuer


def _lesson_about(field: FieldSpec, printed: str | None, scope: Scope | None) -> tuple[IdentityLesson | None, bool]:
    """The issuer's fact, else its newest finding, else a wide fact. Also whether it is trusted.

    With no scope, any issuer's lesson counts.
    """
    if not (subject := printed_subject(printed or "")):
        return None, False
    about = Q(field=field.name, kind=Kind.IDENTITY, subject=subject)
    facts = scope.applying_facts() if scope else Fact.objects.exclude(collection__enabled=False)
    usable = [fact for fact in facts.filter(about) if not why_unused(fact)]
    its_own = Q(issuer=scope.issuer_id or 0) if scope else Q()
    findings = Finding.objects.filter(about, its_own, standing=True, refuted_by=None)
    # A finding is not suggested if its fact is blocked, or is used instead of it.
    findings = findings.exclude(facts__in=Fact.objects.filter(Q(status__in=BLOCKED) | ~WIDE | Q(authored=True)))
    newest = findings.exclude(episode__collection__enabled=False).order_by("-seen_at")[:1]
    sources: list[Fact | Finding] = [*(fact for fact in usable if not Scope.of(fact).is_wide), *newest, *usable]
    if not sources or not isinstance(lesson := sources[0].lesson, IdentityLesson):
        return None, False
    trusted = (fact.lesson for fact in usable if not advice_from_fact(fact, Scope.of(fact)).influence.suggestion)
    return lesson, any(isinstance(each, IdentityLesson) and each.doc_type == lesson.doc_type for each in trusted)
