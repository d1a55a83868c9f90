"""Tell from a document's content what it is and whose."""

import re
from dataclasses import dataclass, field, replace

from extraction.fields import ANNUAL, FUND, OTHER, QUARTERLY
from extraction.funds.family import family_named_by, manager_in, website_in
from extraction.funds.forms import Form, fee_pages, form_of, key_pages
from extraction.funds.fund_name import read_key_name, read_prospectus_name
from extraction.layout.fixed_words import first_page_phrases
from extraction.layout.marks import Mark, first_page_marks
from extraction.layout.running_text import RunningText
from extraction.pages import Document, pages_from, printed_lines
from extraction.statements.candidate_pages import MAIN_KINDS
from extraction.statements.issuer import (
    former_names_of,
    identifiers_in,
    issuer_named_in,
    listed_on_cover,
    registrant_on,
)
from extraction.statements.reading import Reading
from extraction.tables.model import StatementKind
from extraction.text.folding import squashed
from extraction.text.vocabulary import mentions, squashed_pattern

# How far to look for a form's cover, which may follow a glossy report of many pages.
_PAGES_BEFORE_FORM = 60
_OPENING_PAGES = 5
_LONGEST_HEADING = 14
_LONGEST_RELEASE = 70
_SHORTEST_WITHOUT_STATEMENTS = 8
_FORM = re.compile(r"\bF ?(?i:o ?r ?m)\s+(\d{1,2}\s?[-–—‑]?\s?[A-Z]|[SFN]-\d+A?)(?:T|SB|405)?\b")
_FORM_TYPES = {"10k": ANNUAL, "20f": ANNUAL, "40f": ANNUAL, "10q": QUARTERLY}
# These wrap some other document, which decides the type.
_WRAPPER_FORMS = frozenset({"6k", "n1a"})


@dataclass(frozen=True, slots=True)
class Classification:
    doc_type: str
    issuer: str | None = None
    former_names: tuple[str, ...] = ()
    identifiers: dict[str, str] = field(default_factory=dict)
    title: str | None = None
    # The short phrases of its first page, by which memory tells its layout.
    phrases: tuple[str, ...] = ()
    # Memory sets these for a report that it knows only by the rows that were taught.
    type_by_rows: str | None = None
    issuer_by_rows: str | None = None
    # Its first page's phrases and their places, by which memory knows a type that an admin added, and a form's layout.
    marks: tuple[Mark, ...] = ()


def classify(document: Document) -> Classification:
    found = _type_and_issuer(document)
    # A regulator's cover leaves no doubt about the type.
    is_prescribed = found.doc_type != OTHER and (found.title or "").startswith("Form ")
    return replace(
        found, phrases=first_page_phrases(document), marks=() if is_prescribed else first_page_marks(document)
    )


def _type_and_issuer(document: Document) -> Classification:
    cover, form = _form_cover(document)
    if form is None or squashed(form) in _WRAPPER_FORMS:
        if fund_form := form_of(document):
            return _fund_document(document, fund_form)
        doc_type, title = _type_of_report(document)
    else:
        doc_type, title = _FORM_TYPES.get(squashed(form), OTHER), f"Form {form.upper()}"
    on_cover = registrant_on(document, cover) if form else listed_on_cover(document) if doc_type == OTHER else None
    issuer = on_cover or issuer_named_in(document)
    former = former_names_of(document, issuer, cover) if issuer else ()
    return Classification(doc_type, issuer, former, identifiers_in(document, cover, is_form=form is not None), title)


def _fund_document(document: Document, form: Form) -> Classification:
    """The issuer is the fund's family. Its website identifies it even where its funds go by other brands."""
    if form is Form.KEY_INFORMATION:
        pages = list(key_pages(document))
        words = RunningText.as_written(document, pages)
        name, manager = read_key_name(document, words).text, manager_in(words)
    else:
        front = range(1, next(iter(fee_pages(document)), 1) + 1)
        # A statutory prospectus gives its address on the back cover.
        pages = sorted({*front, *pages_from(document, document.page_count - 1, 2)})
        name, manager = read_prospectus_name(document, front).text, None
    text = "\n".join(map(document.text, pages))
    website = website_in(text, name)
    family = manager or family_named_by(website, name, text)
    title = f"{name}: {form.lower()}" if name else form.value
    return Classification(FUND, family, identifiers={"website": website} if website else {}, title=title)


def _form_cover(document: Document) -> tuple[int, str | None]:
    """The cover page of a filing with the US Securities and Exchange Commission, and its form."""
    for number in pages_from(document, 1, _PAGES_BEFORE_FORM):
        text = document.text(number)
        if "registrant" in text.lower() and ("20549" in text or "charter" in text.lower()):
            form = _FORM.search(text)
            if form and "exchangecommission" in squashed(text):
                return number, form[1]
    return 1, None


def _type_of_report(document: Document) -> tuple[str, str | None]:
    pages = [document.text(number) for number in pages_from(document, 1, _OPENING_PAGES)]
    pages = [text for text in pages if text.strip()]
    reading = Reading(document, ANNUAL)
    if not pages:
        return _type_of_statements(reading), None
    first_line = printed_lines(pages[0])[0][:120]
    named = _named_type(pages[0], "document.annual", "document.interim")
    if _is_announcement(document, pages[0], named):
        return OTHER, first_line
    if not any(page.kind in MAIN_KINDS and (page.titled or named) for page in reading.candidate_pages):
        return named if named and document.page_count > _SHORTEST_WITHOUT_STATEMENTS else (OTHER, first_line)
    later = (_named_type(text, "document.annual", "document.interim") for text in pages[1:3])
    named = named or _named_type(pages[0], "document.annual_period", "document.interim_period")
    return named or next(filter(None, later), None) or (_type_of_statements(reading), first_line)


def _is_announcement(document: Document, first_page: str, named: tuple[str, str] | None) -> bool:
    """Whether it is a press release. Those print statements too, but do not call themselves a report."""
    if document.page_count > _LONGEST_RELEASE:
        return named is None and mentions("document.other", first_page[:600])
    if named and not (mentions("document.headline", first_page) and mentions("document.results", named[1])):
        return False
    if mentions("document.statutory", first_page):
        return False
    if any(mentions(f"document.{key}", first_page) for key in ("release", "headline", "other")):
        return True
    text = " ".join(document.text(number) for number in range(1, document.page_count + 1))
    return mentions("document.unaudited_measures", text) and not mentions("document.notes", text)


def _named_type(text: str, annual: str, interim: str) -> tuple[str, str] | None:
    """The first heading that calls the document annual or interim. A sentence that mentions a report is no heading."""
    lines = printed_lines(text)
    for index, line in enumerate(lines):
        # Letter-spaced capitals are not counted as words.
        is_sentence = sum(len(word) > 1 for word in line.split()) > _LONGEST_HEADING
        heading = " ".join(lines[index : index + 3]) if len(line) < 30 else line
        for doc_type, key in () if is_sentence else ((QUARTERLY, interim), (ANNUAL, annual)):
            found = squashed_pattern(key).search(squashed(heading))
            if found and found.start() < len(squashed(line)) and not mentions("document.reference", heading):
                return doc_type, (line if found.end() <= len(squashed(line)) else heading)[:120]
    return None


def _type_of_statements(reading: Reading) -> str:
    """With no title to go by, the length of the income statement's periods decides."""
    tables = [candidate.table for candidate in reading.candidate_tables(StatementKind.INCOME)]
    if not tables:
        return ANNUAL if reading.primary(StatementKind.BALANCE) else OTHER
    # A fourth quarter's report gives the quarter and the year on neighbouring pages.
    columns = (column for table in tables if abs(table.pages[0] - tables[0].pages[0]) <= 1 for column in table.columns)
    return QUARTERLY if any(column.months and column.months < 11 for column in columns) else ANNUAL
