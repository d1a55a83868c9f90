"""Knowing a report by its taught rows, where its cover is in words that neither the vocabulary nor a lesson has."""

from dataclasses import replace

from extraction.classify import ANNUAL, OTHER, QUARTERLY, Classification
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.kinds import lesson_from_json
from extraction.lessons.taught_statements import type_by_taught_rows
from extraction.pages import Document
from extraction.statements.finders import REPORT_FIELDS
from extraction.statements.reading import Reading
from memory.brief.selection import select_advice
from memory.brief.type_and_issuer import apply_identity_lessons
from memory.issuers.history import issuer_history
from memory.issuers.registry import find_issuer
from memory.models import Filing
from memory.scopes import Scope


def with_type_by_rows(printed: Classification, document: Document) -> Classification:
    """Only for an issuer whose reports have had no type of their own before."""
    if printed.doc_type != OTHER:
        return printed
    name = apply_identity_lessons(printed)[0].issuer
    issuer = find_issuer(name) if name else None
    retyped = Filing.objects.filter(classified_as=OTHER, doc_type__in=(ANNUAL, QUARTERLY), approved_at__isnull=False)
    if issuer is None or not retyped.filter(issuer=issuer).exists():
        return printed
    items, _ = select_advice(Scope(issuer.pk, QUARTERLY), REPORT_FIELDS, only=lambda advice: advice.reach.is_own)
    lessons = [(item.advice.field, lesson_from_json(item.advice.rule)) for item in items]
    filing = FilingIndex(Reading(document, QUARTERLY), issuer_history("", issuer.pk, None))
    return replace(printed, type_by_rows=type_by_taught_rows(filing, lessons))
