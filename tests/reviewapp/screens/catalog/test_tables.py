from reviewapp.catalog.lookup import tables_of
from reviewapp.catalog.models import TypeTable
from tests.team import words_of


def address(doc_type="annual_report"):
    return f"/fields/types/{doc_type}/tables"


def new_table(label, *columns, key=(1,)):
    sent = {"new-table-label": label, **{f"new-table-key_{number}": "on" for number in key}}
    for number, (name, kind) in enumerate(columns, 1):
        sent |= {f"new-table-label_{number}": name, f"new-table-type_{number}": kind}
    return sent


def test_an_admin_adds_a_table_in_one_step_and_then_changes_it(browsing):
    sent = new_table("Sales by region", ("Region", "text"), ("", "money"), ("Net sales", "money"))
    assert "“Sales by region” is added" in words_of(browsing.post(address(), sent, follow=True))
    own = f"{address()}/sales_by_region"
    browsing.post(own, {"table-sales_by_region-label": "Regions"})
    browsing.post(
        f"{own}/columns", {"new-column-sales_by_region-label": "Staff", "new-column-sales_by_region-type": "count"}
    )
    browsing.post(f"{own}/columns/net_sales", {"column-sales_by_region-net_sales-label": "Sales"})
    browsing.post(f"{address()}/balance_sheet/on")

    sheet, table = tables_of("annual_report")
    assert (sheet.name, table.label, table.key) == ("balance_sheet", "Regions", ("region",))
    assert [(each.name, each.label, each.type) for each in table.columns] == [
        ("region", "Region", "text"),
        ("net_sales", "Sales", "money"),
        ("staff", "Staff", "count"),
    ]
    browsing.post(address("quarterly_report"), new_table("Regions", ("Region", "text"), ("Sales", "money")))
    [namesake] = tables_of("quarterly_report")
    assert (namesake.name, namesake.columns[1].name) == ("sales_by_region", "net_sales")
    browsing.post(f"{own}/off")
    assert tables_of("annual_report") == [sheet]


def test_a_refused_table_or_column_says_why_and_keeps_what_was_typed(browsing):
    region, before = ("Region <b>", "text"), TypeTable.objects.count()
    for sent, cause in [
        (new_table("Regions", region, key=()), "tick at least one"),
        (new_table("Regions", region, region), "Region <b>"),
        (new_table("Balance sheet", region), "already"),
    ]:
        page = browsing.post(address(), sent)
        assert page.status_code == 422
        assert cause in page.context["new_table_form"].non_field_errors()[0]
        assert 'value="Region &lt;b&gt;"' in page.text
    assert TypeTable.objects.count() == before

    sent = {"new-column-share_classes-label": "Ticker", "new-column-share_classes-type": "text"}
    assert browsing.post(f"{address('fund_prospectus')}/share_classes/columns", sent).status_code == 422
