import pytest

from tests.documents import Inbox


@pytest.fixture
def inbox(tmp_path, reviewer, run_jobs):
    return Inbox(tmp_path, reviewer, run_jobs)
