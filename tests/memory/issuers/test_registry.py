import pytest

from memory.issuers.registry import (
    IssuerNameError,
    add_alias,
    find_issuer,
    find_or_create_issuer,
    issuer_of_filing,
    remove_alias,
    rename_issuer,
)

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("Harbour Tools, Inc.", "HARBOUR TOOLS INCORPORATED"),
        ("Harbour Tools Corporation", "Harbour Tools"),
        ("The Harbour & Quay Co., Inc.", "Harbour and Quay Company"),
        ("Crème Brûlée S.A.", "CREME BRULEE SA"),
        ("AB Norrsken (publ)", "Norrsken AB"),
        ("Harbour Tools Inc.", "Harbour T ools Inc"),
    ],
)
def test_a_name_is_matched_however_it_is_printed(first, later):
    issuer = find_or_create_issuer(first)
    assert find_or_create_issuer(later) == issuer
    assert find_issuer(later).name == first


def test_twins_with_different_legal_forms_stay_apart():
    plc, limited = find_or_create_issuer("Twin Mining plc"), find_or_create_issuer("Twin Mining Limited")
    assert plc != limited
    assert find_issuer("Twin Mining") is None


def test_a_renamed_issuer_is_known_by_its_registration_number_and_keeps_its_name():
    issuer = issuer_of_filing("Oblong, Inc.", [], {"ein": "12-3456789"})
    assert issuer_of_filing("Cuboid, Inc.", [], {"ein": "123456789"}) == issuer
    assert find_issuer("Cuboid").name == "Oblong, Inc."


def test_a_renamed_issuer_is_known_by_its_former_name():
    issuer = issuer_of_filing("Oblong, Inc.", [], {})
    assert issuer_of_filing("Cuboid, Inc.", ["Oblong Inc"], {}) == issuer


def test_a_reused_ticker_does_not_join_two_issuers():
    assert issuer_of_filing("Oblong", [], {"ticker": "OB"}) != issuer_of_filing("Orbit", [], {"ticker": "OB"})


def test_a_cover_with_no_usable_name_has_no_issuer():
    assert issuer_of_filing("***", [], {}) is None


def test_an_alias_cannot_belong_to_two_issuers():
    find_or_create_issuer("Oblong Inc")
    with pytest.raises(IssuerNameError, match="already a name of Oblong Inc"):
        add_alias(find_or_create_issuer("Orbit"), "OBLONG, INC.")


def test_renaming_keeps_the_old_name_as_an_alias_and_protects_the_new_one():
    issuer = find_or_create_issuer("Oblong")
    rename_issuer(issuer, "Cuboid")
    assert find_issuer("Oblong").name == "Cuboid"
    with pytest.raises(IssuerNameError, match="current name"):
        remove_alias(issuer.names.get(name="Cuboid"))


@pytest.mark.parametrize("name", ["Birch Mills Inc", "birch mills", "Birch Mills Co Inc"])
def test_no_issuer_can_be_given_a_name_that_finds_another(name):
    birch, alder = find_or_create_issuer("Birch Mills, Inc."), find_or_create_issuer("Alder Corp")
    for give in (add_alias, rename_issuer):
        with pytest.raises(IssuerNameError, match="already a name of Birch Mills"):
            give(alder, name)
    assert issuer_of_filing("Alder Corp", [name], {}) == alder
    assert find_issuer(name) == birch
