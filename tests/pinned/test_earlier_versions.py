import json

from django.core.management import call_command

from extraction.fields import FieldType
from extraction.lessons.keys import lesson_key
from extraction.lessons.kinds import lesson_from_json
from memory.models import Fact, Layout
from reviewapp.administration import catalog
from reviewapp.catalog.models import DocumentType
from reviewapp.demo import invoices
from tests.instances import Instance
from tests.pinned.make import FOLDER, approved_rows, approved_values, pinned, switched_on
from tests.tables import switch

TABLES_AND_EVENTS = """
from reviewapp.audit.models import Event
from reviewapp.catalog.models import TypeTable
from reviewapp.documents.models import StoredTable
print(TypeTable.objects.count(), StoredTable.objects.count(), Event.objects.filter(action__startswith="table").count())
"""


@pinned("instance-*.zip")
def test_a_stored_instance_opens_with_its_audit_chain_values_and_tables(file):
    with Instance() as instance:
        instance.run("restore", file)
        assert "All intact" in instance.run("verify").stdout
        values = FOLDER / f"{file.stem.replace('instance', 'values')}.txt"
        assert approved_values(instance) == values.read_text(encoding="utf-8")
        if (tables := values.with_name(values.name.replace("values", "tables"))).exists():
            assert approved_rows(instance) == tables.read_text(encoding="utf-8")
        else:
            # It was released before there were tables.
            assert switched_on(instance) == []
            assert instance.run("shell", "-v", "0", "-c", TABLES_AND_EVENTS).stdout.split() == ["7", "0", "0"]


@pinned("memory-*.json")
def test_every_fact_of_a_memory_export_arrives_pending_unless_it_was_suspended(file, transactional_db, admin, capsys):
    quarterly = DocumentType.objects.get(name="quarterly_report")
    catalog.add_field(quarterly, name="research_and_development", label="R&D", field_type=FieldType.MONEY, user=admin)
    switch(admin, "income_statement", doc_type="quarterly_report")
    freight = catalog.add_type(name=invoices.TYPE, label=invoices.TYPE_LABEL, user=admin)
    for field in invoices.FIELDS:
        catalog.add_field(freight, name=field.name, label=field.label, field_type=field.type, user=admin)
    call_command("memory", "import", file)

    exported = json.loads(file.read_bytes())["facts"]
    wanted = {(each["issuer"], each["field"], lesson_from_json(each["rule"])): each["status"] for each in exported}
    facts = {(fact.issuer and fact.issuer.name, fact.field, fact.lesson): fact for fact in Fact.objects.all()}
    assert [wanted[each] for each in wanted.keys() - facts.keys()] == ["suspended"]
    assert "Left out 1: it was suspended where it came from." in capsys.readouterr().out
    assert len(facts) == len(exported) - 1
    assert Layout.objects.count() == len(json.loads(file.read_bytes()).get("layouts", ()))
    assert all((fact.status, fact.key) == ("pending", lesson_key(fact.lesson)) for fact in facts.values())
