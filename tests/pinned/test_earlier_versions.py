from pathlib import Path

import pytest
from django.core.management import call_command

from memory.models import Fact
from tests.instances import Instance
from tests.pinned.make import approved_values

FOLDER = Path(__file__).parent


def pinned(pattern):
    files = sorted(FOLDER.glob(pattern))
    assert files, "run `python -m tests.pinned.make`"
    return pytest.mark.parametrize("file", files, ids=lambda file: file.name)


@pinned("instance-*.zip")
def test_a_stored_instance_opens_with_its_audit_chain_and_values(file):
    with Instance() as instance:
        instance.run("restore", file)
        assert "All intact" in instance.run("verify").stdout
        values = FOLDER / f"{file.stem.replace('instance', 'values')}.txt"
        assert approved_values(instance) == values.read_text(encoding="utf-8")


@pinned("memory-*.json")
def test_a_memory_export_arrives_as_pending_facts(file, transactional_db):
    call_command("memory", "import", file)
    assert set(Fact.objects.values_list("status", flat=True)) == {"pending"}
