from django.urls import reverse
from playwright.sync_api import expect

from extraction.fields import FieldType
from reviewapp.administration import catalog
from reviewapp.catalog.models import DocumentType
from reviewapp.documents.originals import open_original
from tests.browser.axe import assert_accessible
from tests.documents import row
from tests.team import own_fact

PHRASE = "substantial doubt about its ability to continue"
OPINIONS = ["Unqualified", "Qualified", "Adverse", "Disclaimer of opinion", "Not audited"]


def test_an_answer_is_picked_by_its_number_and_its_phrase_is_marked(team, open_screen):
    report, admin = DocumentType.objects.get(name="annual_report"), team.admin
    catalog.add_field(report, name="doubt", label="Going concern doubt", field_type=FieldType.BOOLEAN, user=admin)
    catalog.add_field(
        report, name="opinion", label="Opinion", field_type=FieldType.CHOICE, choices=OPINIONS, user=admin
    )
    document = team.receive(2023, cover_lines=[f"The losses raise {PHRASE} in business."])
    with open_original(document) as source:
        [phrase] = source.search(PHRASE)
    screen = open_screen(document, admin)

    screen.select("doubt")
    screen.page.locator(".page-view[data-page='1']").evaluate("page => page.scrollIntoView()")
    screen.drag(1, phrase.box)
    expect(screen.page.locator("#editor-error")).to_contain_text("choose the answer that these words mean")
    screen.press("1")
    expect(screen.preview).to_contain_text(f"Saves as Yes {PHRASE}")
    assert_accessible(screen.page, "#field-doubt")
    screen.press("Enter")
    screen.select("opinion")
    screen.press("5")
    expect(screen.preview).to_contain_text("Saves as Not audited")
    screen.type_value("opinion", "dis")
    screen.press("Enter")
    expect(screen.value("opinion")).to_have_text("Disclaimer of opinion")
    screen.saved()
    assert row(document, "doubt").current.evidence.figure.text == PHRASE

    team.reviewer = admin
    team.finish(document)
    screen.open(following := team.receive(2024)).select("doubt")
    expect(screen.card("doubt")).to_contain_text("This answer rests on absence. Errata searched all 4 pages")
    team.finish(following)
    screen.page.goto(reverse("memory:fact", args=[own_fact("doubt").pk]))
    screen.page.get_by_role("link", name="Edit").first.click()
    expect(screen.page.get_by_label("Phrases and their answers")).to_have_value(f"{PHRASE} = Yes")
    screen.page.get_by_label("Phrases and their answers").fill(f"{PHRASE} = Yes\na material uncertainty = y")
    screen.page.get_by_role("button", name="Test on approved documents").click()
    expect(screen.page.locator("main")).to_contain_text("or where “a material uncertainty” is printed")
