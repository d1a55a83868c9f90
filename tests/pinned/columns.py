"""The part of `tests.pinned.lessons` that has a fact of every kind about a table's column."""

from dataclasses import replace
from decimal import Decimal

from extraction.fields import FieldSpec, FieldType
from extraction.values import plain
from memory.models import Fact
from reviewapp.administration import tables
from reviewapp.catalog.models import TypeTable
from tests import regions
from tests.extraction.funds import classes
from tests.extraction.funds.typesetting import heading, typeset
from tests.filings import LABELS
from tests.tables import add_table, switch, texts

GROUP = "Elder plc"
REGIONS = ("Américas & Caribbean", "Europe (note 4)", "Asia-Pacific")
SHARE_CLASSES, OTHER = "share_classes", FieldSpec("other_expenses", "Other expenses", FieldType.PERCENT)


def teach(team, years):
    add_table(team.admin)
    switch(team.admin, regions.INCOME)
    switch(team.admin, SHARE_CLASSES, doc_type="fund_prospectus")
    tables.add_column(TypeTable.objects.get(name=SHARE_CLASSES), OTHER, user=team.admin)
    for year in years:
        for receive, review in FILINGS:
            team.finish(review(team, receive(team, year), year))


def assert_filled_by_their_facts(document, year):
    facts = Fact.objects.filter(issuer=document.issuer)
    assert facts
    for fact in facts:
        table, _, column = fact.field.partition(".")
        assert any(fact.pk in cell.fact_ids for cell in regions.cells(document, column, table)), fact
    if document.issuer.name == GROUP:
        assert texts(document) == regions.wanted(year, REGIONS)
        assert next(row[1] for row in texts(document, regions.INCOME) if row[0] == LABELS["cost"]).startswith("-")
    else:
        assert [cell.text for cell in regions.cells(document, OTHER.name, SHARE_CLASSES)] == _other_expenses(year)


def _receive_report(team, year):
    return regions.receive(team, year, REGIONS, GROUP)


def _review_report(team, document, year):
    return regions.make_costs_negative(team, regions.put_right(team, document, regions.wanted(year, REGIONS)))


def _classes(year):
    return [replace(each, other=each.other + year % 100) for each in classes.CLASSES[classes.GROWTH]]


def _other_expenses(year):
    return [plain(Decimal(each.other) / 100) for each in _classes(year)]


def _receive_prospectus(team, year):
    fees = [classes.expenses(_classes(year), "Other expenses (incl. sub-transfer agency)")]
    _, *story = classes.summary_prospectus(classes.GROWTH, _classes(year), fees=fees)
    path = typeset(team.inbox.folder / f"fund-{year}.pdf", [heading(f"Summary Prospectus March 1, {year}"), *story])
    return team.settled(team.inbox.upload(path.read_bytes()))


def _review_prospectus(team, document, year):
    return regions.put_column_right(team, document, SHARE_CLASSES, OTHER.name, _other_expenses(year))


# For each issuer: how its filing of a year arrives, and how it is put right.
FILINGS = ((_receive_report, _review_report), (_receive_prospectus, _review_prospectus))
