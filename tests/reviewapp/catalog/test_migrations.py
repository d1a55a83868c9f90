"""What the released version stored, before each type had its own definitions and values were shelved."""

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from extraction.fields import FieldType
from reviewapp.administration import catalog
from reviewapp.catalog.lookup import document_type_named, fields_of
from reviewapp.catalog.models import Field
from tests.documents import row, type_in


def migrate(target=None):
    connection.check_constraints()
    with connection.cursor() as cursor:
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
    executor = MigrationExecutor(connection)
    return executor.migrate([target] if target else executor.loader.graph.leaf_nodes()).apps


def test_definitions_removals_and_shelved_corrections_are_carried_over(inbox, admin):
    annual, document = document_type_named("annual_report"), inbox.ready()
    type_in(document, "cash", "77", admin, note="From the notes.")
    proposed = row(document, "cash").proposed
    catalog.remove_field(annual, Field.objects.get(name="cash"), user=admin)
    released = migrate(("catalog", "0001_initial"))
    released.get_model("catalog", "Field").objects.filter(name="cash").update(label="Liquid", description="At bank.")

    migrate()

    kept = next(each for each in fields_of("quarterly_report") if each.name == "cash")
    assert (kept.label, kept.description) == ("Liquid", "At bank.")
    assert [each.spec for each in annual.off_fields] == [kept]
    catalog.add_field(annual, name="cash", label="Liquid", field_type=FieldType.MONEY, user=admin)
    cash = row(document, "cash")
    assert (cash.text, cash.note, cash.state, cash.proposed) == ("77", "From the notes.", "corrected", proposed)
    assert document.corrections.standing().get().field_id == "cash"
