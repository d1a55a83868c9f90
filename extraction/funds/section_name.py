"""The name of a fund that has a section of a prospectus, and no cover of its own."""

from dataclasses import replace

from extraction.funds.found_values import missing
from extraction.funds.fund_name import best_name, heading_of_summary, names_on
from extraction.funds.phrases import fund_page
from extraction.pages import Document
from extraction.text.folding import squashed
from extraction.values import Value


def read_section_name(document: Document, pages: range, first: tuple[Value, range] | None) -> Value:
    """`pages` end at its fee table. `first` is the first fund's name, and the pages from the cover to its fee table."""
    layouts = [fund_page(document.page(number)) for number in pages]
    candidates = [candidate for layout in layouts for candidate in names_on(layout)]
    if not candidates:
        return missing("No fund's name was found over this fee table.")
    heading = heading_of_summary(layouts, candidates)
    name = best_name([replace(each, score=each.score + 3) if each is heading else each for each in candidates])
    return _as_on_cover(document, name, *first) if first else name


def _as_on_cover(document: Document, name: Value, first_name: Value, front: range) -> Value:
    """A section's heading may leave out the brand that the cover gives every fund, or be in capitals."""
    key, first = squashed(name.text or ""), squashed(first_name.text or "")
    listed = [each for number in front[:-1] for each in names_on(fund_page(document.page(number)))]
    same = [each for each in listed if squashed(each.text).endswith(key)]
    branded = [each for each in same if first.startswith(squashed(each.text).removesuffix(key))]
    # The cover comes before the table of contents. Of its names the shortest is this fund's: a longer is another's.
    best = min(branded, key=lambda each: (each.page, len(each.text), each.text.isupper()), default=None)
    return replace(name, text=best.text) if best and not (best.text.isupper() and key == squashed(best.text)) else name
