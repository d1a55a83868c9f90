import pytest

from tests.extraction.reports import values_in
from tests.filings import write_filing, write_pages
from tests.scripted_model import ScriptedModel


@pytest.fixture
def model():
    with ScriptedModel() as running:
        yield running


@pytest.fixture
def read_filing(tmp_path):
    return lambda **options: values_in(write_filing(tmp_path / "filing.pdf", **options))


@pytest.fixture
def read_pages(tmp_path):
    def read(*pages, doc_type="annual_report", size=(612, 792), name="pages"):
        return values_in(write_pages(tmp_path / f"{name}.pdf", pages, size), doc_type)

    return read
