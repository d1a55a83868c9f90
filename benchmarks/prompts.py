"""Prompt tokens as memory grows: the workers' opening requests, against one prompt stuffed with every correction."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import mean

from benchmarks.playbook_runs import Run
from extraction.agent.driver.coordinator import groups_of
from extraction.agent.driver.model_tools import MODEL_TOOLS, Toolbox
from extraction.agent.driver.worker import Worker
from extraction.agent.state import RunState, WorkingMemory
from extraction.brief import Brief
from extraction.lessons.keys import lesson_key, lesson_subject
from extraction.lessons.kinds import GuidanceLesson, Lesson, RowDescription, RowLesson, lesson_to_json
from extraction.lessons.sentences import describe
from extraction.llm.litellm_adapter import litellm
from extraction.llm.messages import ModelRequest
from extraction.llm.protocols import CallProtocol, payload, transcript
from extraction.playbook import ModelPlan, default_plan
from extraction.statements.reading import Reading
from memory.models import Episode, EpisodeStatus, Finding, Intent
from memory.recall import Request, recall

SIZES = (10, 100, 1000, 10_000)
_SAMPLE = 12
_ONE_NOTE_IN = 5


@dataclass(frozen=True)
class Subject:
    """A document whose every field is put to the model, which is the most that a playbook can ask."""

    run: Run
    toolbox: Toolbox

    def ours(self, brief: Brief) -> int:
        memory = self.toolbox.memory
        memory.brief, plan = brief, default_plan(memory.reading.doc_type)
        groups = groups_of(memory.fields, self.toolbox.page_search)
        return sum(_tokens(Worker(self.toolbox, plan, group.fields, group.pages).request()) for group in groups)

    def stuffed(self) -> int:
        """Without the corrections: every field, the same pages once each, and every tool."""
        memory = self.toolbox.memory
        memory.brief, plan = Brief(), replace(default_plan(""), model=ModelPlan(tools=tuple(MODEL_TOOLS)))
        pages = [page for group in groups_of(memory.fields, self.toolbox.page_search) for page in group.pages]
        return _tokens(Worker(self.toolbox, plan, memory.fields, pages).request())


def report(runs: Sequence[Run]) -> Iterator[str]:
    subjects = [_subject(run) for run in runs[:: -(-len(runs) // _SAMPLE)]]
    bare, draw = mean(subject.stuffed() for subject in subjects), random.Random(1)
    yield f"\nMean prompt tokens (cl100k) over {len(subjects)} documents, with every field put to the model."
    yield "The corrections are made up from these files' rows and issuers. Stuffed, each is one sentence."
    yield f"{'corrections':>12}{'ours':>9}{'most':>9}{'brief':>8}{'stuffed':>10}{'ratio':>8}"
    without_brief, sentences = mean(subject.ours(Brief()) for subject in subjects), list[str]()
    for size in SIZES:
        sentences += _correct(runs, range(len(sentences), size), draw)
        ours = [subject.ours(_brief(subject.run)) for subject in subjects]
        stuffed, usual = bare + _count("\n".join(sentences)), mean(ours)
        brief = usual - without_brief
        yield f"{size:12,}{usual:9,.0f}{max(ours):9,}{brief:8,.0f}{stuffed:10,.0f}{stuffed / usual:8.1f}"


def _subject(run: Run) -> Subject:
    reading = Reading(run.opener(), run.filing.doc_type)
    return Subject(run, Toolbox(WorkingMemory(reading, list(run.filing.specs.values()), Brief(), (), RunState())))


def _brief(run: Run) -> Brief:
    return recall(Request(run.filing.doc_type, list(run.filing.specs), run.filing.issuer_id))


def _correct(runs: Sequence[Run], numbers: range, draw: random.Random) -> list[str]:
    """Stores admitted corrections, and gives each as a stuffed prompt would state it."""
    values = [(run.filing, name, value) for run in runs for name, value in run.default.values.items() if value.evidence]
    episodes, findings, sentences = [], [], []
    for number in numbers:
        filing, name, value = draw.choice(values)
        evidence = value.evidence
        assert evidence is not None
        row = (evidence.row or evidence.figure).text
        note = GuidanceLesson(f"Take “{row}” on page {evidence.figure.page}, as agreed in query {number}.")
        lesson: Lesson = RowLesson((RowDescription(row),)) if number % _ONE_NOTE_IN else note
        sentence = describe(lesson, filing.specs[name].label)
        about = {"filing": filing, "issuer": filing.issuer, "doc_type": filing.doc_type, "field": name}
        episodes.append(Episode(source=str(number), intent=Intent.CORRECTION, status=EpisodeStatus.ADMITTED, **about))
        taught = {"kind": lesson.kind.value, "key": lesson_key(lesson), "subject": lesson_subject(lesson)}
        findings.append(
            Finding(episode=episodes[-1], rule=lesson_to_json(lesson), sentence=sentence, **taught, **about)
        )
        sentences.append(f"{filing.issuer}, corrected to {value.text}: {sentence}")
    Episode.objects.bulk_create(episodes, batch_size=500)
    Finding.objects.bulk_create(findings, batch_size=500)
    return sentences


def _tokens(request: ModelRequest) -> int:
    return sum(_count(message.text) for message in transcript(payload(request, CallProtocol.TOOLS)))


def _count(text: str) -> int:
    return len(litellm().encode(model="gpt-4", text=text))
