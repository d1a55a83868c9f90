import json
import sys

from benchmarks import clicks
from tests.filings import write_filing


def test_the_benchmark_counts_a_thousandfold_miss_that_does_not_warn(tmp_path, monkeypatch, capsys):
    write_filing(tmp_path / "a.pdf")
    answers = {"revenue": "86400000000", "cash": "9350000", "eps_diluted": "2.15"}
    fields = {name: {"value": text} for name, text in answers.items()}
    (tmp_path / "labels.jsonl").write_text(json.dumps({"file": "a.pdf", "doc_type": "annual_report", "fields": fields}))
    monkeypatch.setattr(sys, "argv", ["clicks", str(tmp_path), str(tmp_path / "labels.jsonl")])

    clicks.main()

    assert [line.split()[-1] for line in capsys.readouterr().out.splitlines()] == ["1/2", "1/2", "0/1"]
