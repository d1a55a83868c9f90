import pytest

from tests.extraction.lessons.teaching import Classroom


@pytest.fixture
def room(tmp_path):
    with Classroom(tmp_path) as classroom:
        yield classroom
