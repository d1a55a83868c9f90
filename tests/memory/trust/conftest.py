import pytest

from tests.memory.trust.forms import Forms


@pytest.fixture
def forms(team):
    return Forms(team)
