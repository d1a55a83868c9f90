from dataclasses import replace
from decimal import Decimal

import pytest
from django.urls import reverse

from extraction.lessons import kinds
from extraction.lessons.table_parts import ColumnDescription, LineChange, Part, TaughtRow
from extraction.tables.model import StatementKind
from memory.models import Fact
from reviewapp.screens.memory.forms.facts import form_to_edit
from tests.documents import Api, approve, values
from tests.team import CAPEX, NEGATIVE, capex_of, words_of

pytestmark = pytest.mark.usefixtures("word_embedder")

WRITE = "/memory/facts/new"
NOTE = kinds.Place(StatementKind.INCOME, "Segments", ("Europe", "Asia"), depth=0.7, occurrence=1)
SALES = kinds.RowDescription(
    "Net sales", NOTE, ("Revenues",), above="Other", effect=1, scale=kinds.ScaleLesson(Decimal(50))
)
TOTAL = kinds.RowDescription("", NOTE, ("Costs:",), negated=True)
ROWS = (TaughtRow("Europe"), TaughtRow("Corporate", taken=False), TaughtRow("Total", taken=False, total=True))
LEARNED = [
    kinds.RowLesson((SALES, TOTAL)),
    kinds.FormulaLesson((SALES, TOTAL)),
    kinds.PlaceLesson(NOTE),
    kinds.ColumnLesson("Group", position=3, of=4, months=3, years_back=1),
    kinds.ScaleLesson(Decimal("1E+3"), Decimal(1), "TSEK"),
    kinds.SignLesson(kinds.SignRule.REVERSED),
    kinds.AbsentLesson("Gross profit"),
    kinds.AnchorLesson((kinds.Anchor("dated", "as amended", page=2, day_first=True), kinds.Anchor("", "Ticker"))),
    kinds.PhraseLesson((kinds.PhraseWording("paid in full", "true"),), "false"),
    kinds.LabelLesson("Term", kinds.Side.BELOW, -1, 2, at=(0.1, 0.2), filling=kinds.Filling(kinds.Piece.LAST, "date")),
    kinds.RegionLesson(-1, (0.123, 0.2, 0.337, 0.22), (kinds.Landmark("Depot:", 0.1, 0.1),)),
    kinds.IdentityLesson("Annual results", doc_type="annual_report"),
    kinds.GuidanceLesson("Use the restated figure.\nAsk if unsure."),
    kinds.TableLesson(NOTE, names=(ColumnDescription(Part.LABEL),), rows=ROWS, scale=SALES.scale),
    kinds.StatementLesson(lines=(LineChange("Other", "Costs", negated=True), LineChange("", "Costs", left_out=True))),
    kinds.ClassLesson((kinds.ClassWording("Other expenses"), kinds.ClassWording("Return", "1 Year"))),
]


def submitted(lesson, **changes):
    """The lesson after a browser has sent its form back, with these changes."""
    shown = {field.name: field.value() for field in form_to_edit(lesson, None)} | changes
    sent = {f"rule-{name}": str(value).replace("\n", "\r\n") for name, value in shown.items() if value}
    bound = form_to_edit(lesson, sent)
    assert bound.is_valid(), bound.errors
    return bound.lesson()


def saved(client, address, form):
    tried = client.post(address, form | {"step": "test"}).context["tried"]
    return client.post(address, form | {"step": "save", "tried": tried})


@pytest.mark.django_db
@pytest.mark.parametrize("lesson", LEARNED, ids=lambda each: each.kind)
def test_an_untouched_form_gives_back_the_very_lesson(lesson):
    assert submitted(lesson) == lesson


def test_every_kind_of_lesson_is_among_those_whose_form_is_tested():
    assert {each.kind for each in LEARNED} == set(kinds.Kind)


def test_an_edit_of_a_columns_lesson_changes_only_the_rows_that_are_listed():
    table, statement, _ = LEARNED[-3:]
    rows = (TaughtRow("Europe", taken=False), TaughtRow("Corporate"), ROWS[2], TaughtRow("Asia", taken=False))
    assert submitted(table, left_out="Europe\nAsia") == replace(table, rows=rows)
    assert submitted(statement, negated="Tax").lines == (statement.lines[1], LineChange("Tax", negated=True))


def test_an_edit_keeps_what_was_learned_about_the_wordings_that_stay():
    edited = submitted(LEARNED[0], labels="Net sales\nTurnover")
    assert edited.sightings == (SALES, kinds.RowDescription("Turnover", NOTE, scale=SALES.scale))
    edited = submitted(LEARNED[1], terms="minus Net sales\n(total of Costs:)\n- (total below Other)")
    below = kinds.RowDescription("", NOTE, above="Other", negated=True)
    assert edited.terms == (replace(SALES, negated=True), replace(TOTAL, negated=False), below)


@pytest.mark.parametrize(
    ("field", "rule", "expected"),
    [
        ("cash", {"kind": "row", "rule-labels": "inventories", "rule-statement": "balance"}, "5120000000"),
        ("cash", {"kind": "formula", "rule-terms": "Total assets\n− Inventories"}, "59680000000"),
        ("cash", {"kind": "column", "rule-position": "2"}, "8415000000"),
        ("cash", {"kind": "scale", "rule-scale": "1000", "rule-misread": "1000000"}, "9350000"),
        ("cash", {"kind": "sign", "rule-rule": "negative"}, "-9350000000"),
        ("cash", {"kind": "absent"}, None),
        ("currency", {"kind": "anchor", "rule-before": "Reporting unit:"}, "CHF"),
    ],
    ids=lambda each: each["kind"] if isinstance(each, dict) else "",
)
def test_a_fact_written_by_hand_reads_the_next_filing(inbox, browsing, field, rule, expected):
    assert saved(browsing, WRITE, {"field": field} | rule).status_code == 302
    assert values(inbox.ready(cover_lines=["Reporting unit: CHF"]))[field] == expected


def test_a_title_written_by_hand_decides_the_type(inbox, browsing):
    title = inbox.ready(form="8-K").classification["title"]
    saved(browsing, WRITE, {"kind": "identity", "rule-printed": title, "rule-doc_type": "quarterly_report"})
    document = inbox.ready(form="8-K")
    assert document.doc_type_id == "quarterly_report"
    approve(document, inbox.user)
    inbox.run_jobs()
    edit = reverse("memory:edit", args=[Fact.objects.get().pk])
    form = {"rule-printed": title, "rule-doc_type": "annual_report", "step": "test"}
    assert "Quarterly report Annual report Quarterly report Broken" in words_of(browsing.post(edit, form))


def test_nothing_is_saved_before_its_own_backtest_has_been_seen(team, browsing):
    team.finish(team.next_filing())
    form = {"field": CAPEX, "kind": "sign", "rule-rule": "positive", "issuer": "example corp"}
    tried = browsing.post(WRITE, form | {"step": "test"}).context["tried"]
    shown = words_of(browsing.post(WRITE, form | {"rule-rule": "negative", "step": "save", "tried": tried}))
    assert "It had changed since its last test" in shown
    assert "It would change 1 value that reviewers approved" in shown
    assert not Fact.objects.exists()


def test_a_refusal_keeps_what_was_typed(browsing):
    form = {"field": "cash", "kind": "formula", "rule-terms": "Cash <b>at bank</b>", "step": "test"}
    response = browsing.post(WRITE, form)
    assert "A formula needs at least two rows." in words_of(response)
    assert b"Cash &lt;b&gt;at bank&lt;/b&gt;</textarea>" in response.content
    assert "No issuer is called “Nobody”" in words_of(browsing.post(WRITE, form | {"issuer": "Nobody"}))


def test_widening_shows_as_a_difference_and_can_be_rolled_back(team, admin, browsing):
    fact = team.teach_negative_capex(filings=3)
    narrow = fact.version
    form = {"rule-rule": fact.rule["rule"], "version": narrow, "reason": "House style.", "doc_type": "annual_report"}
    saved(browsing, reverse("memory:edit", args=[fact.pk]), form)
    assert capex_of(team.next_filing("Other Inc")) == (NEGATIVE, False)
    history = words_of(browsing.get(reverse("memory:versions", args=[fact.pk])))
    assert "Widened by admin" in history
    assert "“House style.” Applies to Example Corp · Annual report →became Every issuer" in history

    browsing.post(reverse("memory:roll_back", args=[fact.pk, narrow]), {"version": narrow + 1})
    assert capex_of(team.next_filing("Other Inc"))[0] != NEGATIVE
    assert Api(admin).ok("GET", f"/facts/{fact.pk}")["version"] == narrow + 2
