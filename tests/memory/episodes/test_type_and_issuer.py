from datetime import date

from extraction.fields import FieldType
from memory.facts import decisions as facts
from memory.models import Fact, Issuer
from reviewapp.administration import catalog
from reviewapp.workflow import type_and_issuer
from tests.documents import row
from tests.team import ISSUERS

ALDER, BIRCH, CEDAR = ISSUERS[:3]


def test_a_corrected_issuer_teaches_what_the_printed_name_means(team):
    document = team.receive(2019, "Shell Holdco LLC")
    type_and_issuer.identify_as(document.pk, user=team.reviewer, issuer=ALDER)
    team.finish(team.settled(document))
    team.finish(later := team.receive(2020, "Shell Holdco LLC"))
    assert later.issuer.name == ALDER
    assert "The issuer comes from an earlier correction" in later.remarks[0]["text"]

    facts.reject(Fact.objects.get(kind="identity"), actor=team.admin)
    assert team.receive(2021, "Shell Holdco LLC").issuer.name == "Shell Holdco LLC"


def test_a_name_under_which_another_issuer_files_is_not_taken_from_it(team):
    team.finish(team.receive(2019, BIRCH))
    stray = team.receive(2020, BIRCH)
    type_and_issuer.identify_as(stray.pk, user=team.reviewer, issuer=ALDER)
    team.finish(team.settled(stray))
    assert team.receive(2021, BIRCH).issuer == Issuer.objects.get(name=BIRCH)


def notice(issuer, agent, day, number):
    return [
        [
            "Dividend Notice",
            issuer,
            f"Paying agent: {agent}",
            f"The board declared a dividend of ${number} per share, payable on {day:%B} {day.day}, {day.year} to",
            "holders of record at the close of business.",
        ]
    ]


def test_a_new_type_with_text_and_date_fields_is_learned_from_corrections_alone(team):
    doc_type = catalog.add_type(name="notice", label="Dividend notice", user=team.admin)
    for name, field_type in {"agent": FieldType.TEXT, "payable": FieldType.DATE, "rate": FieldType.PER_SHARE}.items():
        catalog.add_field(doc_type, name=name, label=name, field_type=field_type, user=team.admin)
    for issuer, agent, day, rate in ((ALDER, "First Harbour Bank", 14, "0.45"), (BIRCH, "Old Mill Bank", 21, "0.62")):
        document = team.receive_pages(notice(issuer, agent, date(2024, 3, day), rate))
        type_and_issuer.identify_as(document.pk, user=team.reviewer, doc_type="notice", issuer=issuer)
        team.finish(team.settled(document), agent=agent, payable=f"2024-03-{day}", rate=rate)

    later = team.receive_pages(notice(CEDAR, "Quayside Trust and Savings Company", date(2024, 11, 2), "1.10"))
    assert later.doc_type_id == "notice"
    assert dict(later.field_values.values_list("field", "text")) == {
        "agent": "Quayside Trust and Savings Company",
        "payable": "2024-11-02",
        "rate": "1.1",
    }


def test_one_retyped_document_retypes_another_issuers_only_if_it_reads_alike(team):
    catalog.add_type(name="notice", label="Dividend notice", user=team.admin)
    first = team.receive_pages(notice("", "Quay Street", date(2024, 3, 14), "0.45"))
    type_and_issuer.identify_as(first.pk, user=team.reviewer, doc_type="notice")
    team.finish(team.settled(first))
    alike = team.receive_pages(notice(CEDAR, "Quay Street", date(2024, 9, 2), "0.50"))
    assert (alike.doc_type_id, "similar words" in alike.remarks[0]["text"]) == ("notice", True)
    same_title = ["Dividend Notice", CEDAR, "Our trustees regret that nothing will be distributed this season."]
    assert team.receive_pages([same_title]).doc_type_id == "other"


def test_documents_that_name_no_issuer_learn_from_one_another(team):
    doc_type = catalog.add_type(name="notice", label="Dividend notice", user=team.admin)
    catalog.add_field(doc_type, name="agent", label="Agent", field_type=FieldType.TEXT, user=team.admin)
    first = team.receive_pages(notice("", "Quay Street", date(2024, 3, 14), "0.45"))
    type_and_issuer.identify_as(first.pk, user=team.reviewer, doc_type="notice")
    team.finish(team.settled(first), agent="Quay Street")

    second = team.finish(team.receive_pages(notice("", "Harbour Road", date(2024, 9, 2), "0.50")))
    assert (second.issuer, second.doc_type_id, row(second, "agent").text) == (None, "notice", "Harbour Road")
    assert Fact.objects.get(field="agent").scope == "doc_type"
