import pytest

from tests.scripted_model import KEY, MODEL, ScriptedModel


@pytest.fixture
def model(settings):
    with ScriptedModel() as running:
        settings.ERRATA_LLM_MODEL, settings.ERRATA_LLM_API_BASE, settings.ERRATA_LLM_API_KEY = MODEL, running.url, KEY
        settings.ERRATA_LLM_ATTEMPTS = 2
        yield running
