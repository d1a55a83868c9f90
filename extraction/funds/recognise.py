"""Whether a file is a fund's document, and whose."""

from dataclasses import dataclass

from extraction.funds.family import family_named_by, manager_in, website_in
from extraction.funds.forms import Form, fee_pages, form_of, key_pages
from extraction.funds.fund_name import read_key_name, read_prospectus_name
from extraction.layout.running_text import RunningText
from extraction.pages import Document


@dataclass(frozen=True, slots=True)
class FundDocument:
    """`website` identifies the family even where its funds go by other brands."""

    title: str
    family: str | None
    website: str | None


def recognise(document: Document) -> FundDocument | None:
    """Costs well under a millisecond for a file that is not one."""
    form = form_of(document)
    if form is None:
        return None
    if form is Form.KEY_INFORMATION:
        pages = key_pages(document)
        prose, text = RunningText.as_written(document, pages), "\n".join(map(document.text, pages))
        name = read_key_name(document, prose).text
        website = website_in(text, name)
        family = manager_in(prose) or family_named_by(website, name, text)
    else:
        pages = range(1, next(iter(fee_pages(document)), 1) + 1)
        # A statutory prospectus gives its address on the back cover.
        last = document.page_count
        text = "\n".join(map(document.text, dict.fromkeys((*pages, max(1, last - 1), last))))
        name = read_prospectus_name(document, pages).text
        website = website_in(text, name)
        family = family_named_by(website, name, text)
    return FundDocument(f"{name}: {form.lower()}" if name else form.value, family, website)
