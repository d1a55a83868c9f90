import pytest

from tests.reviewapp.screens.filings import filed  # noqa: F401


@pytest.fixture
def as_reviewer(client_for, reviewer):
    return client_for(reviewer)
