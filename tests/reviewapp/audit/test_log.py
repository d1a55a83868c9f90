import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, transaction

from reviewapp.audit import verification
from reviewapp.audit.log import record
from reviewapp.audit.models import Event, Link
from tests.documents import Api, approve, type_in


def sql(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


@pytest.fixture
def document(inbox, reviewer):
    document = inbox.ready()
    type_in(document, "cash", "5,120m", reviewer, note="Naïve “quotes” \\ and <b>tags</b>")
    approve(document, reviewer)
    # What a commit would do.
    sql("SET CONSTRAINTS ALL IMMEDIATE")
    return document


def tamper(statement):
    """As someone who owns the database."""
    sql(f"SET LOCAL session_replication_role = replica; {statement}; SET LOCAL session_replication_role = origin")


def verify(*arguments):
    output = io.StringIO()
    try:
        call_command("verify", *arguments, stdout=output, stderr=output)
    except CommandError as error:
        output.write(str(error))
    return output.getvalue()


def test_an_untouched_instance_verifies(document):
    assert verify() == f"All intact. Events: 4. Files: 1.\nHead: {verification.head().digest}\n"


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE audit_event SET actor = 'nobody'",
        "DELETE FROM audit_event",
        "UPDATE audit_link SET digest = ''",
        "DELETE FROM audit_link",
        # The suite switches this guard off, to empty its database between tests.
        "ALTER TABLE audit_link ENABLE TRIGGER refuse_truncate; TRUNCATE audit_link",
    ],
)
def test_the_database_refuses_to_change_the_log(document, statement):
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        sql(statement)


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("UPDATE audit_event SET actor = 'nobody' WHERE action = 'value.corrected'", "does not match its digest"),
        ("UPDATE audit_event SET at = at - interval '1 microsecond'", "does not match its digest"),
        ("DELETE FROM audit_link WHERE position = 3", "has lost 1 of its events"),
        ("DELETE FROM audit_link WHERE position = 4", "is not in the chain"),
        ("UPDATE documents_fieldvalue SET text = '1' WHERE field_id = 'cash'", "not those that were approved"),
    ],
)
def test_verify_finds_what_was_done_behind_the_databases_back(document, statement, fault):
    tamper(statement)
    assert fault in verify()


def test_a_noted_head_shows_a_log_that_was_cut_short(document, admin):
    record(admin, "user.changed", admin)
    head = verification.head().digest
    assert "All intact" in verify("--head", head)

    tamper("DELETE FROM audit_link WHERE position = 5; DELETE FROM audit_event WHERE action = 'user.changed'")
    assert "cut short" in verify("--head", head)


def test_verify_finds_an_altered_or_missing_file(document):
    default_storage.save(document.file.name, ContentFile(b"%PDF-"))
    assert "has been altered" in verify()
    default_storage.delete(document.file.name)
    assert "is missing" in verify()


@pytest.mark.django_db(transaction=True)
def test_simultaneous_writers_make_one_unbroken_chain(admin):
    def write(number):
        with transaction.atomic():
            record(admin, "user.changed", admin, number=number)
            record(admin, "user.changed", admin, number=number)
            transaction.set_rollback(number % 5 == 0)
        connection.close()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(40)))
    assert (Event.objects.count(), Link.objects.count(), list(verification.chain_faults())) == (64, 64, [])


def test_a_values_lineage_gives_its_file_place_and_people(document, manager, client_for):
    lineage = client_for(manager).get(f"/audit/lineage/{document.pk}/cash.json").json()

    assert lineage == Api(manager).ok("GET", f"/documents/{document.pk}/fields/cash/lineage")
    assert (lineage["sha256"], lineage["replaced"]["text"]) == (document.sha256, "9350000000")
    assert (lineage["currency"], lineage["period_end"]) == ("USD", "2024-12-31")
    assert lineage["value"]["evidence"]["figure"]["text"] == "5,120"
    assert [(event["action"], event["actor"]) for event in lineage["events"]] == [
        ("document.uploaded", "reviewer"),
        ("document.ready", None),
        ("value.corrected", "reviewer"),
        ("document.approved", "reviewer"),
    ]


def test_a_lineage_names_the_fact_version_that_shaped_the_value(inbox, reviewer, client_for):
    for revenue in (86400, 91250, 97300):
        document = inbox.ready(scale_note="", figures={"revenue": revenue})
        type_in(document, "revenue", f"{revenue}k", reviewer)
        approve(document, reviewer)
        inbox.run_jobs()

    (lesson,) = Api(reviewer).ok("GET", f"/documents/{document.pk}/fields/revenue/lineage")["lessons"]
    page = client_for(reviewer).get(f"/audit/lineage/{document.pk}/revenue/").content.decode()
    assert f"Fact {lesson['fact_id']}, version {lesson['fact_version']}" in page
    assert "thousands" in lesson["sentence"]
