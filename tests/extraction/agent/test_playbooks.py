from dataclasses import replace

import msgspec
import pytest

from extraction.agent.confidence import BUILT_IN_FIELDS
from extraction.agent.playbook_syntax import PlaybookError, read_steps, validate, write_steps
from extraction.agent.shorter_steps import Experience, experience_of, shortcut
from extraction.agent.state import RunState
from extraction.agent.tools import THOROUGH_OCR
from extraction.brief import Advice, Brief
from extraction.funds.fields import read_fund_fields
from extraction.lessons.kinds import Place, PlaceLesson, lesson_to_json
from extraction.playbook import Instruction, ModelPlan, Playbook, default_plan
from extraction.run import extract
from extraction.statements import candidate_pages
from extraction.tables.model import StatementKind
from extraction.values import Influence
from tests.filings import REPORT_FIELDS, Filing, opened, write_pages

DEFAULT = default_plan("annual_report")
NOTES = [[f"Note {number}", "Nothing of note."] for number in range(12)]


def read(document, *playbooks, advice=(), **options):
    plan = DEFAULT
    for playbook in playbooks:
        plan = plan.under(playbook)
    brief = Brief(advice, playbook=msgspec.to_builtins(plan))
    return extract(document, doc_type="annual_report", fields=REPORT_FIELDS, brief=brief, **options)


def tools(extraction):
    return [step.tool for step in extraction.trace]


@pytest.fixture
def filing(tmp_path):
    def write(title=None, **options):
        pages = Filing(**{"extra_pages": NOTES} | options).pages()
        pages[2].title = title or pages[2].title
        return opened(write_pages(tmp_path / f"{len(list(tmp_path.iterdir()))}.pdf", pages))

    return write


@pytest.fixture
def learned(filing):
    with filing() as document:
        experience = experience_of(read(document).trace, pages_used={2, 3, 4}, scanned=())
    return Playbook(shortcut(DEFAULT.steps, experience), learned=True)


def test_a_shortcut_gives_the_same_values_in_fewer_steps_and_weighs_fewer_pages(filing, learned, monkeypatch):
    weighed, weigh = set(), candidate_pages._titled_candidates
    monkeypatch.setattr(
        candidate_pages, "_titled_candidates", lambda page, text: (text and weighed.add(page)) or weigh(page, text)
    )
    with filing(figures={"revenue": 91000}) as document:
        short = read(document, learned)
        assert weighed == set(range(1, 8))
        full = read(document)
    assert short.values == full.values
    assert (len(short.trace), len(full.trace), len(weighed)) == (7, 9, 16)


@pytest.mark.parametrize(
    "change",
    [{"title": "Group Statement of Financial Position"}, {"scale_note": ""}, {"printed": {"total_assets": "46,800"}}],
    ids=["a new heading", "a doubt", "a failed check"],
)
def test_a_shortcut_that_fails_falls_back_to_the_default(filing, learned, change):
    with filing(**change) as document:
        short, full = read(document, learned), read(document)
    assert short.values == full.values
    assert tools(short)[-10:] == ["fall_back", *tools(full)]


def test_a_lesson_can_still_reach_a_statement_far_from_the_headings(filing, learned):
    parent = Filing(figures={"cash": 1234}).balance_sheet()
    parent.title = "Parent Company Balance Sheets"
    lesson = PlaceLesson(Place(StatementKind.BALANCE, title=parent.title))
    advice = (Advice("cash", lesson_to_json(lesson), Influence("", suggestion=False)),)
    with filing(extra_pages=[*NOTES, parent]) as document:
        short = read(document, learned, advice=advice)
        assert short.values == read(document, advice=advice).values
    assert short.values["cash"].text == "1234000000"


def test_a_playbook_that_leaves_out_a_needed_step_falls_back(filing):
    with filing() as document:
        assert read(document, Playbook(read_steps("find_pages"))).values == read(document).values


def test_a_persons_heading_stands_where_the_default_does_worse(tmp_path):
    right = Filing(labels={"capital_expenditure": "Property and equipment leased"}).pages()
    decoy = Filing(figures={"revenue": 50000}, printed={"net_income": "1,234"}).pages()
    right[1].title, right[2].title, right[3].title = (
        "Statements of Income",
        "Balance Sheets",
        "Statements of Cash Flows",
    )
    right[3].rows = [row for row in right[3].rows if "Net cash provided" not in row[0]]
    steps = read_steps('go_to_headings income="Statements of Income"\nread_report_fields')
    decoy[3].rows = right[3].rows
    with opened(write_pages(tmp_path / "a.pdf", [*right, *NOTES, *decoy[1:]])) as document:
        own, default = read(document, Playbook(steps)), read(document)
    assert (own.values["revenue"].text, tools(own)[-1]) == ("86400000000", "keep_playbook_values")
    assert default.values["revenue"].text == "50000000000"


def test_a_run_resumed_anywhere_in_two_fallbacks_ends_the_same(filing):
    playbooks = [
        Playbook(read_steps(f'go_to_headings income="{title}"\nread_report_fields')) for title in ("A b", "C d")
    ]
    saved = []
    with filing() as document:
        whole = read(document, *playbooks, after_step=lambda step, state: saved.append(msgspec.json.encode(state)))
        assert tools(whole).count("fall_back") == 2 and whole.values == read(document).values
        for stored in saved:
            resumed = read(document, *playbooks, resume=msgspec.json.decode(stored, type=RunState))
            assert (resumed.values, tools(resumed)) == (whole.values, tools(whole))


def test_records_that_the_first_release_stored_keep_their_meaning():
    checkpoint = {"set_aside": {"values": {}, "witnesses": {"yardsticks": {"net_income": "5"}}, "troubles": 2}}
    attempt = msgspec.convert(checkpoint, RunState).set_aside
    assert (attempt.problem_count, attempt.witnesses.yardsticks) == (2, {"net_income": 5})
    assert msgspec.convert({"troubled": True}, Experience).ended_in_doubt


def test_a_playbook_says_how_sure_a_value_must_be(filing):
    with filing(labels={"operating_income": None}) as document:
        usual, strict = read(document).values, read(document, Playbook(escalate_below=0.98)).values
    assert not usual["operating_income"].doubts and "less than 98% sure" in strict["operating_income"].doubts[0]
    assert not strict["total_assets"].doubts


def test_an_override_inherits_what_it_does_not_say(learned):
    plan = DEFAULT.under(Playbook(procedure="First.", model=ModelPlan(max_steps=2))).under(
        replace(learned, procedure="Then.")
    )
    assert (plan.procedure, plan.model.max_steps) == ("First.\nThen.", 2)
    assert (plan.steps, plan.fallback) == (learned.steps, DEFAULT.steps)


def test_a_value_found_on_a_page_that_ocr_passed_over_teaches_thorough_ocr(filing):
    with filing() as document:
        experience = experience_of(read(document).trace, pages_used={2, 9}, scanned={9})
    assert shortcut(DEFAULT.steps, experience) == (THOROUGH_OCR, *DEFAULT.steps[1:])


def test_a_heading_that_might_be_the_parents_is_not_learned(filing):
    with filing(title="Balance Sheets") as document:
        assert experience_of(read(document).trace, pages_used={2, 3, 4}, scanned=()).headings == {}


def test_every_field_that_a_tool_reads_is_known_to_be_built_in(filing):
    with filing() as document:
        assert {*read_fund_fields(document), *(spec.name for spec in REPORT_FIELDS)} == BUILT_IN_FIELDS


def test_steps_survive_being_written_and_read():
    steps = (Instruction("go_to_headings", {"income": 'Group\'s "results" \\ 100%'}), *DEFAULT.steps[2:])
    assert read_steps(write_steps(steps)) == steps
    assert read_steps("\r\n go_to_headings income=“A b” \r\n")[0].parameters == {"income": "A b"}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("guess", "no tool “guess”"),
        ("read_statement", "needs a parameter"),
        ("read_statement kind=equity", "must be income or balance or cash_flow"),
        ("ocr speed=fast", "no parameter “speed”"),
        ("ocr\nocr", "twice"),
        ('go_to_headings income="open', "never closed"),
        ("go_to_headings income=Two words", "not name=value"),
        ("go_to_headings income=", "one line"),
        ("find_pages\ngo_to_headings income=A", "only ocr may come before"),
    ],
)
def test_steps_that_could_not_run_are_refused_in_plain_words(text, said):
    with pytest.raises(PlaybookError, match=said):
        validate(Playbook(read_steps(text)))
