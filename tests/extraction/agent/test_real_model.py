"""Opt-in: set ERRATA_TEST_LLM_API_BASE to a running llama.cpp server, as docs/models.md shows.

A model this small is nearly always wrong, so the test holds the guards to account and not the model.
"""

import os

import pytest

from extraction.capture import figures_on
from extraction.fields import FieldSpec, FieldType
from extraction.llm.gateway import Gateway, ModelSettings
from extraction.llm.protocols import CallProtocol
from extraction.run import extract
from tests.filings import REPORT_FIELDS, opened, write_filing

ADDRESS = os.environ.get("ERRATA_TEST_LLM_API_BASE", "")
FIELDS = (*REPORT_FIELDS, FieldSpec("tax", "Income taxes", FieldType.MONEY, "The provision for income taxes."))


@pytest.mark.skipif(not ADDRESS, reason="needs a llama.cpp server at ERRATA_TEST_LLM_API_BASE")
@pytest.mark.parametrize("protocol", [None, CallProtocol.SCHEMA], ids=["auto", "schema"])
def test_a_real_model_yields_a_printed_figure_or_a_flagged_blank(tmp_path, protocol):
    model = Gateway(ModelSettings("openai/small", ADDRESS, protocol=protocol, timeout=120))
    with opened(write_filing(tmp_path / "a.pdf")) as document:
        unaided = extract(document, doc_type="annual_report", fields=FIELDS).values
        extraction = extract(document, doc_type="annual_report", fields=FIELDS, model=model)
        printed = {figure.spot for page in range(1, 5) for figure in figures_on(document, page)}
    tax = extraction.values.pop("tax")
    for call in extraction.calls:
        print(
            call.purpose, call.requests, call.usage, f"{call.seconds} s", call.error or call.tool, call.arguments[:150]
        )
    print(model.protocol, tax.text, tax.doubts, extraction.notices)
    assert sum(call.usage.reply_tokens for call in extraction.calls) > 0
    assert len(extraction.calls) <= 7 and tax.needs_attention
    assert tax.text is None or tax.evidence.figure in printed
    assert all(value.text == unaided[name].text for name, value in extraction.values.items())
