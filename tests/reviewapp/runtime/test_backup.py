import zipfile

import pytest
from django.core.management import call_command
from django.db import connection

from reviewapp.accounts.models import User
from reviewapp.documents import uploads
from reviewapp.documents.models import Document
from reviewapp.runtime.backup.save import LEFT_OUT, all_tables
from tests.filings import write_filing

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def document(reviewer, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    User.objects.filter(pk=reviewer.pk).update(name="Société\tGénérale \\N\n\\.")
    write_filing(tmp_path / "filing.pdf")
    uploads.upload(tmp_path / "filing.pdf", "filing.pdf", user=reviewer)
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
def empty_instance(settings, tmp_path):
    def empty():
        call_command("flush", interactive=False, reset_sequences=True)
        settings.MEDIA_ROOT = tmp_path / "restored"

    return empty
