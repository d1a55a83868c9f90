from contextlib import ExitStack
from itertools import count

import pytest

from extraction.brief import Advice, Brief, Reach
from extraction.layout.marks import first_page_marks, placed_words
from extraction.lessons.apply_brief import advise
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.first_guess import first_guess
from extraction.lessons.learn.diagnose import diagnose
from extraction.lessons.learn.explanation import Pointer
from extraction.statements.reading import Reading
from extraction.values import Influence, Value
from tests.filings import opened
from tests.forms import write_form


class OpenForm:
    def __init__(self, form, document):
        self.form, self.values, self.document = form, form.values, document
        self.filing = FilingIndex(Reading(document, "made_up"))

    @property
    def words(self):
        return placed_words(first_page_marks(self.document))

    def teach(self, *names, clicked=False):
        """By field, the lesson that best explains its value, typed with its page. With no names, for every field."""
        return {name: self.explain(name, clicked=clicked)[0].rules[0] for name in names or self.values}

    def explain(self, name, *, clicked=False):
        click, spec = self.form.clicks[name], self.form.fields[name]
        pointer = click if clicked else Pointer(click.page)
        return diagnose(
            self.filing, spec, self.values[name], shown=Value(), baseline=Value(), pointer=pointer
        ).explanations

    def read(self, lessons):
        """As if each were an active fact of its layout."""
        advice = (Advice(name, rule, Influence("A fact.", False, 1, 1), Reach.LAYOUT) for name, rule in lessons.items())
        return {each.field: advise(self.filing, self.form.fields[each.field], Value(), [each]) for each in advice}

    def guess(self, name):
        return first_guess(self.filing, self.form.fields[name], Brief())


@pytest.fixture
def form(tmp_path):
    """Writes and opens a form. Each has values of its own."""
    seeds = count(1)

    def open_form(layout, **options):
        seed = next(seeds)
        written = write_form(tmp_path / f"{seed}.pdf", layout, seed=seed, **options)
        document = stack.enter_context(opened(written.path))
        document.ocr(document.unreadable_pages())
        return OpenForm(written, document)

    with ExitStack() as stack:
        yield open_form
