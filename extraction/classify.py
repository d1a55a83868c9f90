"""Tell from a document's content what it is and whose."""

import re
from dataclasses import dataclass, field

from extraction.funds.recognise import recognise
from extraction.pages import Document
from extraction.statements.issuer import former_names_of, identifiers_in, issuer_named_in, registrant_on
from extraction.statements.locate import MAIN_KINDS
from extraction.statements.reading import Reading
from extraction.tables.model import StatementKind
from extraction.vocabulary.lookup import mentions, squashed_pattern
from extraction.vocabulary.text import squashed

ANNUAL, QUARTERLY, FUND, OTHER = "annual_report", "quarterly_report", "fund_prospectus", "other"
# A form may follow a glossy wrap of many pages.
_WRAP_PAGES = 60
_OPENING_PAGES = 5
_FORM = re.compile(r"\bF ?(?i:o ?r ?m)\s+(\d{1,2}\s?[-–—‑]?\s?[A-Z]|[SFN]-\d+A?)(?:T|SB|405)?\b")
_FORM_TYPES = {"10k": ANNUAL, "20f": ANNUAL, "40f": ANNUAL, "10q": QUARTERLY}
# These wrap some other document, which decides the type.
_ENVELOPES = frozenset({"6k", "n1a"})


@dataclass(frozen=True, slots=True)
class Classification:
    doc_type: str
    issuer: str | None = None
    former_names: tuple[str, ...] = ()
    identifiers: dict[str, str] = field(default_factory=dict)
    title: str | None = None


def classify(document: Document) -> Classification:
    cover, form = _form_cover(document)
    if form is None or squashed(form) in _ENVELOPES:
        if fund := recognise(document):
            return Classification(FUND, fund.family, (), {"website": fund.website} if fund.website else {}, fund.title)
        doc_type, title = _type_of_report(document)
    else:
        doc_type, title = _FORM_TYPES.get(squashed(form), OTHER), f"Form {form.upper()}"
    issuer = (registrant_on(document, cover) if form else None) or issuer_named_in(document)
    former = former_names_of(document, issuer, cover) if issuer else ()
    return Classification(doc_type, issuer, former, identifiers_in(document, cover, is_form=form is not None), title)


def _form_cover(document: Document) -> tuple[int, str | None]:
    """The cover page of a filing with the US Securities and Exchange Commission, and its form."""
    for number in range(1, min(document.page_count, _WRAP_PAGES) + 1):
        text = document.text(number)
        if "registrant" in text.lower() and ("20549" in text or "charter" in text.lower()):
            form = _FORM.search(text)
            if form and "exchangecommission" in squashed(text):
                return number, form[1]
    return 1, None


def _type_of_report(document: Document) -> tuple[str, str | None]:
    pages = [document.text(number) for number in range(1, min(document.page_count, _OPENING_PAGES) + 1)]
    pages = [text for text in pages if text.strip()]
    if not pages:
        return _type_of_statements(Reading(document, ANNUAL)), None
    first_line = next(line.strip() for line in pages[0].splitlines() if line.strip())[:120]
    named = _named_type(pages[0], "document.annual", "document.interim")
    if named is None and (mentions("document.release", pages[0]) or mentions("document.other", pages[0][:600])):
        return OTHER, first_line
    reading = Reading(document, ANNUAL)
    kinds = {lead.kind for lead in reading.leads if lead.kind in MAIN_KINDS and (lead.title or named)}
    if not kinds:
        return named if named and document.page_count > 8 else (OTHER, first_line)
    periods = ("document.annual_period", "document.interim_period")
    later = (_named_type(text, "document.annual", "document.interim") for text in pages[1:3])
    named = named or _named_type(pages[0], *periods) or next(filter(None, later), None)
    return named or (_type_of_statements(reading), first_line)


def _named_type(text: str, annual: str, interim: str) -> tuple[str, str] | None:
    """The first heading that calls the document annual or interim. A sentence that mentions a report is no heading."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    for index, line in enumerate(lines):
        heading = " ".join(lines[index : index + 3]) if len(line) < 30 else line
        if (len(line.split()) > 14 and len(line) > 2.5 * len(line.split())) or line[0].islower():
            continue
        for doc_type, key in ((QUARTERLY, interim), (ANNUAL, annual)):
            found = squashed_pattern(key).search(squashed(heading))
            if found and found.start() < len(squashed(line)) and not mentions("document.reference", heading):
                return doc_type, (line if found.end() <= len(squashed(line)) else heading)[:120]
    return None


def _type_of_statements(reading: Reading) -> str:
    """With no title to go by, the length of the income statement's periods decides."""
    income = reading.primary(StatementKind.INCOME)
    if income is None:
        return ANNUAL if reading.primary(StatementKind.BALANCE) else OTHER
    return QUARTERLY if any(column.months and column.months < 11 for column in income.columns) else ANNUAL
