"""Correct one filing and read another with what that taught, with no database between them."""

from contextlib import ExitStack
from datetime import date
from itertools import count

from extraction.brief import Advice, Brief, Reach
from extraction.fields import FieldSpec, FieldType
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.kinds import lesson_to_json
from extraction.lessons.learn.diagnose import diagnose
from extraction.lessons.learn.explanation import NOWHERE
from extraction.run import extract
from extraction.statements.reading import Reading
from extraction.values import ApprovedFiling, Influence
from tests.filings import REPORT_FIELDS, Filing, opened, write_pages

MILLION = 10**6
FIELDS = {field.name: field for field in REPORT_FIELDS} | {
    name.value: FieldSpec(name.value, name.value, name) for name in FieldType
}


def report(year=2023, **options):
    return Filing(period_end=date(year, 12, 31), **options).pages()


def approved(field, text, year=2023):
    return [ApprovedFiling("annual_report", date(year, 12, 31), {field: str(text)})]


class Classroom(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.paths = (folder / f"{number}.pdf" for number in count())

    def open(self, pages):
        return self.enter_context(opened(write_pages(next(self.paths), pages)))

    def correct(self, pages, field, text, pointer=NOWHERE):
        """`pointer` may be a function of the opened document."""
        document, spec = self.open(pages), FIELDS[field]
        baseline = extract(document, doc_type="annual_report", fields=[spec]).values[field]
        filing = FilingIndex(Reading(document, "annual_report"))
        pointer = pointer(document) if callable(pointer) else pointer
        text = None if text is None else str(text)
        return diagnose(filing, spec, text, shown=baseline, baseline=baseline, pointer=pointer)

    def read(self, pages, field, taught, history=(), reach=Reach.ISSUER):
        """As if the best explanation were an active fact, and its rivals episodes. `taught` may list lessons."""
        rivals = [taught] if isinstance(taught, list) else [each.lessons for each in taught.explanations]
        advice = [
            Advice(field, lesson_to_json(lesson), _influence(rank), reach)
            for rank, lessons in enumerate(rivals)
            for lesson in lessons
        ]
        brief = Brief(tuple(advice))
        run = extract(self.open(pages), doc_type="annual_report", fields=[FIELDS[field]], brief=brief, history=history)
        return run.values[field]


def _influence(rank):
    return Influence("A rival.", suggestion=True, episode_ids=(1,)) if rank else Influence("A fact.", False, 1, 1)
