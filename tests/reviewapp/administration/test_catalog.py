import pytest

from extraction.fields import FieldType
from reviewapp.administration import catalog
from reviewapp.base.errors import ConflictError, InvalidInputError
from reviewapp.catalog.built_in import install_built_in_types
from reviewapp.catalog.lookup import document_type_named, fields_of
from reviewapp.catalog.models import Field
from reviewapp.documents.lookup import get_document
from reviewapp.workflow import decisions
from tests.documents import approve, row, type_in, values


@pytest.fixture
def annual(db):
    return document_type_named("annual_report")


def add(doc_type, user, name="stock", field_type=FieldType.MONEY):
    return catalog.add_field(doc_type, name=name, label="Stock", field_type=field_type, user=user)


def test_one_name_on_two_types_is_one_field(annual, admin):
    assert add(annual, admin) == add(document_type_named("quarterly_report"), admin)
    with pytest.raises(ConflictError, match="with the type “money”"):
        add(annual, admin, field_type=FieldType.TEXT)


def test_a_field_of_the_wrong_type_can_be_added_again_until_it_has_had_a_value(inbox, annual, admin):
    document = inbox.ready()
    catalog.remove_field(annual, add(annual, admin), user=admin)
    again = add(annual, admin, field_type=FieldType.TEXT)
    type_in(document, "stock", "Plenty", admin)
    assert values(document)["stock"] == "Plenty"

    catalog.remove_field(annual, again, user=admin)
    inbox.run_jobs()
    with pytest.raises(ConflictError, match="with the type “text”"):
        add(annual, admin)


def test_renaming_cannot_give_two_fields_or_types_one_label(annual, admin):
    with pytest.raises(ConflictError, match="Another field is already called"):
        catalog.update_field(annual, Field.objects.get(name="cash"), label="revenue", description="", user=admin)
    with pytest.raises(ConflictError, match="Another document type is already called"):
        catalog.update_type(annual, label="Other", second_review="off", percent=10, user=admin)


@pytest.mark.parametrize("name", ["", "Two words", "9lives", "x" * 61, "stock\n"])
def test_a_name_that_could_not_stand_in_an_address_is_refused(annual, admin, name):
    with pytest.raises(InvalidInputError, match="starts with a letter"):
        add(annual, admin, name)


def test_a_new_field_reaches_documents_under_review_and_spares_their_corrections(inbox, annual, admin):
    document = inbox.ready()
    type_in(document, "revenue", "1", admin)
    add(annual, admin)
    inbox.run_jobs()

    assert row(document, "stock").needs_attention
    assert values(document)["revenue"] == "1"


def test_a_new_field_and_its_check_apply_at_once_and_to_a_reopened_document(inbox, annual, admin):
    reopened, waiting = inbox.ready(), inbox.ready()
    approve(reopened, admin)
    add(annual, admin)
    catalog.add_rule(annual, "stock <= total_assets", user=admin)
    decisions.reopen(reopened.pk, user=admin, reason="To add the stock.")

    for document in (reopened, waiting):
        assert [check.fields for check in type_in(document, "stock", "99bn", admin).failed_checks] == [
            ("stock", "total_assets")
        ]


def test_a_removed_field_stays_on_approved_documents_and_is_not_installed_again(inbox, annual, admin):
    approved, waiting = inbox.ready(), inbox.ready()
    approve(approved, admin)
    catalog.remove_field(annual, Field.objects.get(name="cash"), user=admin)
    install_built_in_types()
    inbox.run_jobs()

    assert ("cash" in values(approved), "cash" in values(waiting)) == (True, False)
    assert "cash" not in [field.name for field in fields_of("annual_report")]


def test_an_admins_check_applies_to_waiting_documents_and_protects_its_fields(inbox, annual, admin):
    document = inbox.ready()
    catalog.add_rule(annual, "cash >= total_assets", user=admin)
    inbox.run_jobs()

    assert [set(check.fields) for check in get_document(document.pk).failed_checks] == [{"cash", "total_assets"}]
    with pytest.raises(ConflictError, match="Remove the check first"):
        catalog.remove_field(annual, Field.objects.get(name="cash"), user=admin)


def test_a_check_on_an_unknown_field_is_refused(annual, admin):
    with pytest.raises(InvalidInputError, match="turnover"):
        catalog.add_rule(annual, "turnover > 0", user=admin)
