import pytest

from memory import baseline
from memory.facts.backtest import backtest_fact
from memory.models import Filing
from reviewapp.tallies.models import Baseline
from tests.team import CAPEX, NEGATIVE, PRINTED


@pytest.fixture
def fact(team):
    """Its documents' stored baselines say what no extractor reads from them today."""
    fact = team.teach_negative_capex()
    Filing.objects.update(unaided={CAPEX: {"text": NEGATIVE}})
    return fact


def baselines_in(backtest):
    return {each.without for each in backtest.trials}


def test_a_stored_baseline_is_used_until_the_extractor_changes(fact, monkeypatch):
    assert baselines_in(backtest_fact(fact)) == {NEGATIVE}
    monkeypatch.setattr(baseline, "extractor_version", lambda: "the next")
    assert baselines_in(backtest_fact(fact)) == {PRINTED}
    assert {each.unaided[CAPEX]["text"] for each in Filing.objects.all()} == {PRINTED}


def test_a_baseline_from_a_release_that_kept_no_version_is_read_again(fact):
    Filing.objects.update(baseline_inputs="")
    assert baselines_in(backtest_fact(fact)) == {PRINTED}


def test_the_extractors_version_follows_its_vocabulary(monkeypatch, tmp_path):
    monkeypatch.setattr(baseline.extraction, "__file__", str(tmp_path / "__init__.py"))
    versions = set()
    for label in ("Revenue", "Sales"):
        (tmp_path / "en.toml").write_text(label)
        versions.add(baseline.extractor_version.__wrapped__())
    assert len(versions) == 2


def test_backtests_and_dashboards_have_the_same_baseline(team):
    team.teach_negative_capex()
    for filing in Filing.objects.all():
        texts = {name: value["text"] for name, value in filing.unaided.items()}
        assert texts == Baseline.objects.get(document=filing.key).unaided
