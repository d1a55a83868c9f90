import pytest


@pytest.fixture
def reports(team):
    """Two years of one issuer, printed in millions and read rightly."""
    return [team.receive(year, "Quiet Mills Inc.", name=f"{year}.pdf") for year in (2023, 2024)]
