from datetime import date

from memory.models import Filing
from memory.shelf import OpenFilings
from reviewapp.documents.checking import remembered_filings
from reviewapp.workflow import decisions
from tests.team import ISSUERS, amount


def seen_by_a_backtest(document):
    with OpenFilings() as files:
        return files.get(Filing.objects.get(key=document.pk)).history


def test_a_backtest_sees_the_same_ten_earlier_filings_as_a_run(team, django_assert_num_queries):
    *_, latest, _ = [team.finish(team.receive(year), unchecked=["cash"]) for year in range(2011, 2024)]
    with django_assert_num_queries(1):
        history = remembered_filings(latest)
    assert [each.period_end for each in history] == [date(year, 12, 31) for year in range(2021, 2011, -1)]
    assert (history[0].values["revenue"], "cash" in history[0].values) == (amount("revenue", 2021), False)
    assert seen_by_a_backtest(latest) == history


def test_with_its_period_unknown_a_document_sees_the_issuers_other_approved_filings(team):
    dated = team.finish(team.receive(2020), revenue="7")
    undated, other_undated = (team.finish(team.receive(year), period_end=None) for year in (2021, 2022))
    team.finish(team.receive(2019, ISSUERS[1]))
    decisions.reopen(team.finish(team.receive(2018)).pk, user=team.admin, reason="Look again.")
    history = remembered_filings(undated)
    assert [(each.period_end, each.values["revenue"]) for each in history] == [
        (dated.period_end, "7"),
        (other_undated.period_end, amount("revenue", 2022)),
    ]
    assert seen_by_a_backtest(undated) == history
    assert seen_by_a_backtest(dated) == remembered_filings(dated) == []
