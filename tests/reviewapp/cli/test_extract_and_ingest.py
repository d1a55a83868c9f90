import io
import json
import os

import pytest
from django.core.management import CommandError, call_command

from reviewapp.cli.input_files import Watcher, files_under
from reviewapp.documents.models import Document, Priority
from tests.documents import approve
from tests.filings import write_filing
from tests.instances import wait_for


def run(*arguments):
    call_command(*arguments, stdout=(output := io.StringIO()), stderr=output)
    return output.getvalue()


@pytest.fixture
def feed(tmp_path):
    (folder := tmp_path / "feed" / "2024").mkdir(parents=True)
    return folder.parent


def test_ingest_queues_a_folders_documents_once(inbox, feed):
    (feed / "a.PDF").write_bytes(inbox.pdf())
    (feed / "2024" / "b.pdf").write_bytes(inbox.pdf())
    (feed / "._a.pdf").write_bytes(b"resource fork")
    (feed / "notes.txt").write_text("unrelated")

    assert run("ingest", feed, "--priority", "high") == "2 queued, 0 known, 0 refused.\n"
    assert run("ingest", feed) == "0 queued, 2 known, 0 refused.\n"
    assert set(Document.objects.values_list("file_name", "priority")) == {("a.PDF", 1), ("b.pdf", Priority.HIGH)}


def test_ingest_applies_its_options_to_known_files_and_says_what_became_of_them(inbox, feed, capsys):
    contents = {"approved": inbox.pdf(), "broken": b"%PDF-1.7 cut off", "waiting": inbox.pdf()}
    for name, content in contents.items():
        (feed / f"{name}.pdf").write_bytes(content)
    approved, broken, waiting = map(inbox.upload, contents.values())
    inbox.run_jobs()
    approve(approved, inbox.user)

    call_command("ingest", feed, "--priority", "low")

    said = capsys.readouterr()
    assert said.out == "0 queued, 3 known, 0 refused. Of the known files, 1 could not be read.\n"
    assert said.err.splitlines() == [
        f"{feed / 'approved.pdf'}: It is already approved, so it takes no priority.",
        f"{feed / 'broken.pdf'}: {Document.objects.get(pk=broken.pk).error}",
    ]
    assert Document.objects.get(pk=waiting.pk).priority == Priority.LOW


def test_ingest_goes_on_past_a_refused_file_and_then_fails(inbox, feed, capsys):
    (feed / "a.zip").write_bytes(b"PK\x03\x04 cut off")
    (feed / "b.pdf").write_bytes(inbox.pdf())
    with pytest.raises(CommandError, match="1 queued, 0 known, 1 refused"):
        call_command("ingest", feed)
    assert capsys.readouterr().err.startswith(f"{feed / 'a.zip'}: ")


def test_a_folder_that_cannot_be_listed_is_not_taken_for_empty(feed, monkeypatch):
    def refuse(folder):
        raise PermissionError(13, "Permission denied", folder)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refuse)
        assert list(files_under([feed])) == [feed]


def test_a_watched_file_is_taken_once_it_has_stopped_growing(feed):
    watcher, path = Watcher([feed]), feed / "a.pdf"
    path.write_bytes(b"half")
    assert watcher.settled() == []
    path.write_bytes(b"half and the rest")
    assert [watcher.settled() for _ in range(3)] == [[], [path], []]


def test_a_file_dropped_into_a_watched_folder_reaches_review(instance, inbox, feed):
    watcher = instance.launch("ingest", feed, "--watch", "--every", "0.1")
    (feed / "dropped.pdf").write_bytes(inbox.pdf(issuer="Dropped Inc."))
    with instance.api() as api:
        wait_for(lambda: api.get("/documents?q=dropped&status=in_review").json()["count"], "the dropped file")
    watcher.terminate()
    assert watcher.wait(30) == 0


def test_extract_prints_a_table_or_json_without_a_database(tmp_path):
    path = write_filing(tmp_path / "a.pdf", issuer="Harbour Tools Inc.")
    heading, _, _, revenue, *_ = run("extract", path).splitlines()
    assert (heading, revenue.split()) == ("Annual report: Harbour Tools Inc.", ["Revenue", "86,400,000,000", "p.", "2"])
    assert json.loads(run("extract", path, "--json"))["fields"]["eps_diluted"]["value"] == "2.15"


def test_extract_tells_not_found_from_not_reported(tmp_path):
    path = write_filing(tmp_path / "a.pdf", labels={"eps_diluted": None, "shares": None, "cash": None})
    table, fields = " ".join(run("extract", path).split()), json.loads(run("extract", path, "--json"))["fields"]
    assert "Diluted EPS Not reported" in table
    assert "Cash Not found" in table
    assert [fields[name]["blank"] for name in ("eps_diluted", "cash", "revenue")] == ["not_reported", "not_found", None]


def test_extract_names_what_is_wrong_with_a_file(tmp_path):
    with pytest.raises(CommandError, match="No such file"):
        run("extract", tmp_path / "a.pdf")
    (tmp_path / "a.pdf").touch()
    with pytest.raises(CommandError, match="empty"):
        run("extract", tmp_path / "a.pdf")


def test_extract_gives_the_tables_that_are_asked_for(tmp_path):
    file = write_filing(tmp_path / "filing.pdf")
    plain, asked = (json.loads(run("extract", file, "--json", *more)) for more in ((), ("--table", "balance_sheet")))
    assert (plain["tables"], plain["fields"]) == ({}, asked["fields"])
    [rows] = (table["rows"] for table in asked["tables"].values())
    amounts = {row["cells"]["line"]["value"]: row["cells"]["amount"]["value"] for row in rows}
    assert amounts["Total assets"] == plain["fields"]["total_assets"]["value"]

    shown = run("extract", file, "--table", "all")
    assert shown.startswith(run("extract", file))
    assert f"Balance sheet: {len(rows)} rows" in shown
    assert any(
        line.startswith("Total assets") and f"{int(amounts['Total assets']):,}" in line
        for line in shown.split("Balance sheet:")[1].splitlines()
    )


def test_extract_works_out_formulas(tmp_path):
    path = write_filing(tmp_path / "filing.pdf")
    formulas = ("--formula", "half = costs / 2", "--formula", "costs=revenue - operating_income")

    fields = json.loads(run("extract", path, "--json", *formulas))["fields"]

    assert (fields["half"]["value"], fields["half"]["box"]) == ("36750000000", fields["revenue"]["box"])
    with pytest.raises(CommandError, match="circular"):
        run("extract", path, "--formula", "cash = cash + 1")
