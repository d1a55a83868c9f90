import json
import zipfile
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection

from memory.models import Fact
from reviewapp.accounts.models import User
from reviewapp.audit import verification
from reviewapp.backup.save import LEFT_OUT, all_tables
from reviewapp.documents.models import Document
from reviewapp.workflow import corrections, uploads
from tests.documents import approve, row, type_in
from tests.exporting import exported
from tests.filings import write_filing
from tests.memory.layouts.desk import ALDER, BIRCH, Desk
from tests.tables import REGIONS, add_table, put_rows, read_as, region, texts

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def document(reviewer, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    User.objects.filter(pk=reviewer.pk).update(name="Société\tGénérale \\N\n\\.")
    write_filing(tmp_path / "filing.pdf")
    with (tmp_path / "filing.pdf").open("rb") as content:
        uploads.upload(content, name="filing.pdf", user=reviewer)
    return Document.objects.get()


@pytest.fixture
def backup(document, tmp_path):
    call_command("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def every_row():
    with connection.cursor() as cursor:
        names = [table.name for table in all_tables() if table.name not in LEFT_OUT]
        return {name: sorted(cursor.execute(f"SELECT t::text FROM {name} t").fetchall()) for name in names}


def rewritten(backup, change):
    copy = backup.with_name("changed.zip")
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(copy, "w") as target:
        for member in source.namelist():
            if (content := change(member, source.read(member))) is not None:
                target.writestr(member, content)
    return copy


@pytest.fixture
def empty_the_instance(settings, tmp_path):
    def empty():
        call_command("flush", interactive=False)
        settings.MEDIA_ROOT = tmp_path / "restored"

    return empty


def test_every_row_and_file_comes_back_and_new_rows_follow_on(backup, document, empty_the_instance, make_user):
    rows, original = every_row(), Path(default_storage.path(str(document.file))).read_bytes()
    empty_the_instance()
    call_command("restore", backup)
    assert every_row() == rows
    assert Path(default_storage.path(str(document.file))).read_bytes() == original
    assert make_user("next").pk > User.objects.get(username="reviewer").pk
    assert backup.stat().st_mode & 0o077 == 0
    with connection.cursor() as cursor:
        off = cursor.execute("SELECT DISTINCT tgname FROM pg_trigger WHERE tgenabled = 'D'").fetchall()
    assert set(off) <= {("refuse_truncate",)}


def test_a_table_comes_back_whole_and_its_review_carries_on(inbox, admin, tmp_path, empty_the_instance):
    add_table(admin)
    approved, waiting = (
        read_as(inbox.ready(), region("North\t\\N", 700, 1), region("South", 300, 2)) for _ in range(2)
    )
    for document in approved, waiting:
        put_rows(document, admin, 2, ("East", "5"), 1)
        type_in(document, "regions.2.sales", "301", admin, literal=True)
    approve(approved, admin)
    rows = exported(admin, "json", REGIONS)
    call_command("backup", tmp_path / "backup.zip")
    empty_the_instance()
    call_command("restore", tmp_path / "backup.zip")

    assert (exported(admin, "json", REGIONS), list(verification.table_faults())) == (rows, [])
    corrections.undo(waiting.pk, user=admin)
    assert texts(waiting) == [("South", "300"), ("East", "5"), ("North\t\\N", "700")]


def test_a_layout_comes_back_with_its_fact_and_knows_the_next_form(team, tmp_path, empty_the_instance):
    desk = Desk(team)
    desk.teach(ALDER, ALDER)
    rows = every_row()
    call_command("backup", tmp_path / "backup.zip")
    empty_the_instance()
    call_command("restore", tmp_path / "backup.zip")

    assert every_row() == rows
    call_command("verify")
    assert row(desk.receive(BIRCH)[0], "reference").fact_ids == [Fact.objects.get(layout__isnull=False).pk]


def test_neither_command_overwrites_anything(backup, tmp_path):
    rows = every_row()
    with pytest.raises(CommandError, match="already has users"):
        call_command("restore", backup)
    with pytest.raises(CommandError, match="exists already"):
        call_command("backup", backup)
    with pytest.raises(CommandError, match="could not be written: No such file"):
        call_command("backup", tmp_path / "absent" / "backup.zip")
    with pytest.raises(CommandError, match="There is no folder"):
        call_command("backup", tmp_path / "absent")
    assert every_row() == rows


def with_manifest(**changes):
    return lambda name, data: json.dumps(json.loads(data) | changes) if name == "manifest.json" else data


def test_a_damaged_or_newer_backup_is_refused_before_anything_is_written(backup, empty_the_instance, settings):
    empty_the_instance()
    flaws = [
        (lambda name, data: data + b"x" if name.startswith("files/") else data, "files/originals.* does not match"),
        (lambda name, data: None if name == "tables/accounts_user" else data, "tables/accounts_user is missing"),
        (lambda name, data: None if name == "manifest.json" else data, "not an Errata backup"),
        (with_manifest(format=2), "newer Errata"),
        (with_manifest(migrations=[["documents", "0099_later"]]), "newer Errata"),
    ]
    for change, words in flaws:
        with pytest.raises(CommandError, match=words):
            call_command("restore", rewritten(backup, change))
    backup.write_bytes(backup.read_bytes()[:-100])
    with pytest.raises(CommandError, match="cut off"):
        call_command("restore", backup)
    assert not User.objects.exists()
    assert not settings.MEDIA_ROOT.exists()


def test_an_altered_original_is_named_and_the_rest_is_still_backed_up(document, tmp_path):
    Path(default_storage.path(str(document.file))).write_bytes(b"altered")
    with pytest.raises(CommandError, match=str(document.pk)):
        call_command("backup", tmp_path)
    (backup,) = tmp_path.glob("errata-*.zip")
    call_command("restore", backup, check=True)
