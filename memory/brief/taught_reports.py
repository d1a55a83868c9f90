"""Knowing a report by its taught rows, where its cover is in words that neither the vocabulary nor a lesson has."""

from collections.abc import Sequence
from dataclasses import replace

from extraction.classify import Classification
from extraction.fields import ANNUAL, OTHER, QUARTERLY
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.kinds import lesson_from_json
from extraction.lessons.taught_statements import type_by_taught_rows
from extraction.pages import Document
from extraction.statements.finders import REPORT_FIELDS
from extraction.statements.reading import Reading
from extraction.text.labels import letters
from memory.brief.selection import select_advice
from memory.brief.type_and_issuer import apply_identity_lessons
from memory.issuers.history import issuer_history
from memory.issuers.names import name_key
from memory.issuers.registry import find_issuer
from memory.models import Filing, Issuer
from memory.scopes import Scope

_SHARE_OF_PAGES = 0.2


def with_type_by_rows(printed: Classification, document: Document) -> Classification:
    """Only for an issuer whose reports have had no type of their own before. It may have to be found too."""
    if printed.doc_type != OTHER:
        return printed
    retyped = Filing.objects.filter(classified_as=OTHER, doc_type__in=(ANNUAL, QUARTERLY), approved_at__isnull=False)
    issuers = list(Issuer.objects.filter(pk__in=retyped.values("issuer")))
    if not issuers:
        return printed
    name, reading = apply_identity_lessons(printed)[0].issuer, Reading(document, QUARTERLY)
    own = find_issuer(name) if name else None
    issuer = own if own in issuers else _named_more_often(FilingIndex(reading), issuers, than=name)
    if issuer is None:
        return printed
    items, _ = select_advice(Scope(issuer.pk, QUARTERLY), REPORT_FIELDS, only=lambda advice: advice.reach.is_own)
    lessons = [(item.advice.field, lesson_from_json(item.advice.rule)) for item in items]
    doc_type = type_by_taught_rows(FilingIndex(reading, issuer_history("", issuer.pk, None)), lessons)
    return replace(printed, type_by_rows=doc_type, issuer_by_rows=issuer.name if doc_type and issuer != own else None)


def _named_more_often(filing: FilingIndex, issuers: Sequence[Issuer], *, than: str | None) -> Issuer | None:
    """The issuer that most pages name. With its legal form unknown, a subsidiary's name may have been taken for it.

    A name that the first page prints gives way to none, and one that only a note prints is not the filer's.
    """

    def pages(name: str | None) -> list[int]:
        stem = letters(name_key(name).stem) if name else ""
        return filing.pages_having(stem) if stem else []

    best = max(issuers, key=lambda each: len(pages(each.name)))
    found, rival = pages(best.name), pages(than)
    is_the_filer = 1 in found or len(found) > _SHARE_OF_PAGES * len(filing.pages)
    return best if is_the_filer and 1 not in rival and len(found) > len(rival) else None
