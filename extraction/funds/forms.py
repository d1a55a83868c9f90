"""Which kind of fund document a file is, and where its costs are."""

import re
from collections.abc import Iterator
from enum import StrEnum

from extraction.pages import Document, pages_from, printed_lines
from extraction.text.folding import spaced, squashed
from extraction.text.labels import is_a
from extraction.text.vocabulary import has_word, mentions, squashed_pattern, whole_pattern

# A statutory prospectus opens with its first fund's summary, after at most a few supplements and a table of contents.
_FRONT_PAGES = 25
_COVER_PAGES = 4
_KEY_DOCUMENT_PAGES = 4
_TITLE_LINES = 20
_BEFORE_A_RATE = re.compile(r"(.{10,120}?)[\s%]+\d?\.\d\d")


class Form(StrEnum):
    PROSPECTUS = "Prospectus"
    # A European prospectus, which has a section for each sub-fund and no prescribed fee table.
    UMBRELLA = "Umbrella prospectus"
    KEY_INFORMATION = "Key information document"


def form_of(document: Document) -> Form | None:
    first = document.text(1)
    if mentions("fund_document.key_title", first) and _has_key_wording(first):
        return Form.KEY_INFORMATION
    cover = " ".join(document.text(number) for number in pages_from(document, 1, _COVER_PAGES))
    if not mentions("fund_document.prospectus", cover):
        return None
    # Of a scan only the cover has been read so far, so its wording must decide.
    unread = not document.text(min(document.page_count, _COVER_PAGES)).strip()
    is_fund = bool(fee_pages(document)) or (unread and mentions("fund_document.cover", cover))
    return Form.PROSPECTUS if is_fund else Form.UMBRELLA if _is_umbrella(document, cover) else None


def fee_pages(document: Document) -> list[int]:
    """The front pages that head a fee table, with Form N-1A's cost example close behind."""
    return [number for number in pages_from(document, 1, _FRONT_PAGES) if _heads_fee_table(document, number)]


def every_fee_page(document: Document) -> Iterator[int]:
    """The pages of the whole file that may head a fund's fee table."""
    is_umbrella = form_of(document) is Form.UMBRELLA
    for number in range(1, document.page_count + 1):
        if _lists_charges(document.text(number)) if is_umbrella else _heads_fee_table(document, number):
            yield number


def operating_expense_pages(document: Document) -> list[int]:
    """The pages that print a management fee and a total with their figures, whether or not a table was read there."""
    texts = ((number, document.text(number)) for number in range(1, document.page_count + 1))
    likely = ((number, text) for number, text in texts if mentions("fund_document.fee_table", text))
    return [number for number, text in likely if all(_has_fee(text, kind) for kind in ("management", "gross"))]


def _has_fee(text: str, kind: str) -> bool:
    labels = (_BEFORE_A_RATE.match(line) for line in printed_lines(text))
    return any(is_a(f"fund_row.{kind}", label[1]) for label in labels if label)


def key_pages(document: Document) -> range:
    """The first document of the file, where several share classes' are bound together."""
    pages = pages_from(document, 1, _KEY_DOCUMENT_PAGES)
    openings = (number for number in pages[2:] if document.text(number)[:200] == document.text(1)[:200])
    return range(1, next(openings, pages.stop))


def _has_key_wording(text: str) -> bool:
    """Whether it has the prescribed notice or heading. A fact sheet names the document too, but has neither."""
    headed = any(squashed_pattern("fund_document.key_title").match(squashed(line)) for line in text.splitlines())
    return mentions("fund_document.key_notice", text) or (headed and mentions("fund_document.key_wording", text))


def _heads_fee_table(document: Document, number: int) -> bool:
    return mentions("fund_document.fee_table", document.text(number)) and any(
        mentions("fund_document.example", document.text(near)) for near in pages_from(document, number, 3)
    )


def _lists_charges(text: str) -> bool:
    """A heading may be wrapped among those of other columns, so its words are looked for one at a time."""
    rates = re.findall(r"\d[.,]\d\d ?%", text)
    return len(rates) > 1 and all(has_word(f"fund_document.{key}", text) for key in ("management", "charge", "classes"))


def _is_umbrella(document: Document, cover: str) -> bool:
    """A fund's annual report mentions its prospectus too, but does not have that for a title."""
    lines = [
        line for number in pages_from(document, 1, 2) for line in printed_lines(document.text(number))[:_TITLE_LINES]
    ]
    is_titled = any(whole_pattern("fund_document.prospectus_title").fullmatch(spaced(line)) for line in lines)
    return is_titled and has_word("fund_document.umbrella", cover)
