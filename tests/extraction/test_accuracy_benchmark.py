import json
import sys

from benchmarks import accuracy, tables
from tests.filings import write_filing


def test_the_benchmark_counts_wrong_values_but_not_right_blanks(tmp_path, monkeypatch, capsys):
    write_filing(tmp_path / "a.pdf", labels={"total_liabilities": None})
    answers = {"revenue": "86400000000", "cash": "1", "total_liabilities": None, "not_built_in": "5"}
    label = {
        "file": "a.pdf",
        "doc_type": "annual_report",
        "fields": {name: {"value": text} for name, text in answers.items()},
    }
    (tmp_path / "labels.jsonl").write_text(json.dumps(label))
    monkeypatch.setattr(sys, "argv", ["accuracy", str(tmp_path), str(tmp_path / "labels.jsonl")])

    accuracy.main()

    counts = {line.split()[0]: line.split()[-1] for line in capsys.readouterr().out.splitlines() if line}
    assert [counts[name] for name in ("accuracy", "doc_type", "flagged", "wrong_unflagged")] == [
        "1/2",
        "1/1",
        "0/3",
        "1/2",
    ]


def test_the_benchmark_of_tables_counts_wrong_cells_and_missing_and_extra_rows(tmp_path, monkeypatch, capsys):
    write_filing(tmp_path / "a.pdf")
    answers = [("Inventories", "5120000000"), ("Total assets", "1"), ("Goodwill", "7")]
    rows = [{"line": {"value": line}, "amount": {"value": amount}} for line, amount in answers]
    label = {"file": "a.pdf", "doc_type": "annual_report", "tables": {"balance_sheet": rows, "not_built_in": rows}}
    (tmp_path / "labels.jsonl").write_text(json.dumps(label))
    monkeypatch.setattr(sys, "argv", ["tables", str(tmp_path), str(tmp_path / "labels.jsonl")])

    tables.main()

    assert [line.split()[-1] for line in capsys.readouterr().out.splitlines()] == ["3/6", "0/6", "3/6", "9/11", "0/1"]
