import pytest

from reviewapp.screens.dashboards.cells import percentage
from reviewapp.tallies.rates import Rate


def test_no_errors_found_is_not_certainty():
    # With none found, Wilson's upper bound is z² / (n + z²).
    assert Rate(0, 20).interval == pytest.approx((0, 3.8415 / 23.8415), abs=1e-5)
    assert Rate(50, 100).interval == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert Rate(0, 0).interval is None


@pytest.mark.parametrize(
    ("part", "shown"), [(0, "0%"), (1, "100%"), (0.5, "50.0%"), (0.9996, "99.96%"), (1e-6, "0.0001%")]
)
def test_rounding_never_turns_some_into_none_or_most_into_all(part, shown):
    assert percentage(part) == shown
