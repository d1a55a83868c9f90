from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from extraction.values import Value
from reviewapp.web.display import ago, compact, field_value, scale_name


@pytest.mark.parametrize(
    ("text", "field_type", "shown"),
    [
        ("-7215000", "money", "−7,215,000"),
        ("12345678901234567890.12345678", "money", "12,345,678,901,234,567,890.12345678"),
        ("0", "money", "0"),
        ("4.5", "per_share", "4.50"),
        ("0.45", "percent", "0.45%"),
        ("2024-12-31", "date", "31 Dec 2024"),
        ("0000123456", "text", "0000123456"),
        (None, "money", "Not found"),
        (Value(), "money", "Not found"),
        (Value(absent=True), "money", "Not reported"),
        (Value(unreadable=True), "money", "Page unreadable"),
        (Value("0"), "money", "0"),
        (Value("not_found"), "text", "not_found"),
        ("once text", "money", "once text"),
    ],
)
def test_a_value_is_shown_exactly(text, field_type, shown):
    assert field_value(text, field_type) == shown


def test_large_amounts_and_scales_have_short_names():
    assert [compact(each) for each in ("280522000000", "-1500", "999")] == ["280.52bn", "−1.50k", "999"]
    assert [scale_name(each) for each in (Decimal("1E+6"), "100")] == ["millions", "hundreds"]


def test_times_are_told_from_now():
    assert ">5 min ago<" in ago(timezone.now() - timedelta(minutes=5))
    assert ">in 3 days<" in ago(timezone.now() + timedelta(days=3))


def test_navigation_offers_each_role_its_own_sections_and_marks_the_current_one(client_for, reviewer, admin):
    plain, full = (client_for(user).get("/issuers").text for user in (reviewer, admin))

    assert '<a href="/issuers" aria-current="page">' in plain
    assert ('href="/users"' in plain, 'href="/users"' in full) == (False, True)
