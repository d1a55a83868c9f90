"""Which kind of fund document a file is, and where its costs are."""

from enum import StrEnum

from extraction.pages import Document, pages_from
from extraction.text.folding import squashed
from extraction.text.vocabulary import mentions, squashed_pattern

# A statutory prospectus opens with its first fund's summary, after at most a few supplements and a table of contents.
_FRONT_PAGES = 25
_COVER_PAGES = 4
_KEY_DOCUMENT_PAGES = 4


class Form(StrEnum):
    PROSPECTUS = "Prospectus"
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
    return Form.PROSPECTUS if is_fund else None


def fee_pages(document: Document) -> list[int]:
    """The front pages that head a fee table, with Form N-1A's cost example close behind."""
    return [
        number
        for number in pages_from(document, 1, _FRONT_PAGES)
        if mentions("fund_document.fee_table", document.text(number))
        and any(mentions("fund_document.example", document.text(near)) for near in pages_from(document, number, 3))
    ]


def key_pages(document: Document) -> range:
    """The first document of the file, where several share classes' are bound together."""
    pages = pages_from(document, 1, _KEY_DOCUMENT_PAGES)
    openings = (number for number in pages[2:] if document.text(number)[:200] == document.text(1)[:200])
    return range(1, next(openings, pages.stop))


def _has_key_wording(text: str) -> bool:
    """Whether it has the prescribed notice or heading. A fact sheet names the document too, but has neither."""
    headed = any(squashed_pattern("fund_document.key_title").match(squashed(line)) for line in text.splitlines())
    return mentions("fund_document.key_notice", text) or (headed and mentions("fund_document.key_wording", text))
