import pytest

from tests.reviewapp.learning.team import Team


@pytest.fixture
def team(inbox, reviewer, admin, run_jobs):
    return Team(inbox, reviewer, admin, run_jobs)


@pytest.fixture
def taxed(team):
    """A team with a field that only memory can fill."""
    team.add_field("tax")
    return team
