"""The part of `tests.pinned.lessons` that has a layout with a label fact and a region fact, and a phrase fact."""

from extraction.fields import FieldType
from memory.models import Fact
from reviewapp.administration import catalog
from reviewapp.documents.originals import open_original
from reviewapp.workflow.uploads import UploadOptions
from tests.documents import row, type_in
from tests.filings import grid, write_pages

TYPE, SENDER = "hire_note", "Fichte Baumaschinen"
NAMED = UploadOptions(doc_type=TYPE, issuer=SENDER)
FIELDS = {"reference": FieldType.TEXT, "machine": FieldType.TEXT, "is_covered": FieldType.BOOLEAN}
PHRASE = "covered against theft & fire"
_MACHINES = ("Excavator", "Forklift", "Roller", "Dumper", "Crane")


def teach(team, years):
    doc_type = catalog.add_type(name=TYPE, label="Hire note", user=team.admin)
    for letter, (name, field_type) in zip("ABC", FIELDS.items(), strict=True):
        catalog.add_field(doc_type, name=name, label=f"Item {letter}", field_type=field_type, user=team.admin)
    for year in years:
        review(team, receive(team, year, NAMED), year)


def receive(team, year, options=None):
    wanted = _wanted(year)
    lines = [["HIRE NOTE"], [SENDER], [], ["Verträge & Order #:", wanted["reference"], "Depot:", "Northern yard"]]
    lines += [["Deposit held", "cheque"], ["Collected by", "customer"], ["Fuel level", "full"], [], []]
    form = grid([*lines, ["", "", wanted["machine"]]], [60, 170, 330, 420], step=22)
    path = write_pages(team.inbox.folder / f"hire-{year}.pdf", [form, [f"The machine is {PHRASE} while on hire."]])
    return team.settled(team.inbox.upload(path.read_bytes(), options=options))


def review(team, document, year):
    if row(document, "is_covered").text != "true":
        with open_original(document) as source:
            (spot,) = source.search(PHRASE)
        type_in(document, "is_covered", "yes", team.reviewer, page=spot.page, box=spot.box)
    return team.finish(document, **_wanted(year))


def assert_filled_by_their_facts(document, year):
    """It came with no type and no issuer."""
    assert (document.doc_type_id, document.issuer.name) == (TYPE, SENDER)
    for name, text in _wanted(year).items():
        assert (row(document, name).text, row(document, name).fact_ids) == (text, [Fact.objects.get(field=name).pk])


def _wanted(year):
    return {"reference": f"A{7 * year}", "machine": _MACHINES[year % len(_MACHINES)], "is_covered": "true"}
