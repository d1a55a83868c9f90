"""A page's text as a model is shown it: without hidden words, and without lines that give it orders."""

from dataclasses import dataclass

from extraction.layout.lines import Line
from extraction.layout.page import lines_on
from extraction.llm.hidden_text import visible_page
from extraction.llm.untrusted import WITHHELD, gives_orders
from extraction.pages import Document

_MOST_CHARACTERS = 7000


@dataclass(frozen=True, slots=True)
class ShownLine:
    line: Line
    withheld: bool

    @property
    def text(self) -> str:
        return WITHHELD if self.withheld else " | ".join(phrase.text for phrase in self.line.phrases)


def shown_lines(document: Document, page: int) -> list[ShownLine]:
    """A line that gives a model orders is withheld, and so are the lines onto which its sentence wraps."""
    lines = lines_on(visible_page(document, page))
    texts = [line.whole.text for line in lines]
    shown: list[ShownLine] = []
    for index, line in enumerate(lines):
        following = " ".join(texts[index + 1 : index + 2])
        starts = gives_orders(texts[index]) or (
            gives_orders(f"{texts[index]} {following}") and not gives_orders(following)
        )
        runs_on = bool(shown) and shown[-1].withheld and not texts[index - 1].endswith((".", "!"))
        shown.append(ShownLine(line, starts or (runs_on and len(line.phrases) == 1 and not texts[index].istitle())))
    return shown


def page_text(document: Document, page: int) -> str:
    text = "\n".join(each.text for each in shown_lines(document, page))
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}\n[the page is cut short here]"
