import io
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command

from memory.issuers.registry import add_alias
from memory.models import Episode
from reviewapp.catalog.models import DocumentType, SecondReview
from reviewapp.documents import claims
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Stage, Status
from reviewapp.history_import import importing
from reviewapp.workflow import questions
from tests.documents import Api, values


def preview(sheet, user):
    return importing.preview(io.BytesIO(sheet.encode()), name="values.csv", user=user)


def objections(sheet, user):
    return [" ".join(each.objections) for each in preview(sheet, user)[1].documents]


def statuses(documents):
    return [get_document(each.pk).status for each in documents]


def in_thousands(document, *names):
    return ",".join(str(Decimal(values(document)[name]) / 1000) for name in names)


@pytest.fixture
def half_wrong(reports):
    """The first row is in thousands, and does not say so."""
    right = ",".join(values(reports[1])[name] for name in ("revenue", "cash"))
    return f"file,revenue,cash\n2023.pdf,{in_thousands(reports[0], 'revenue', 'cash')}\n2024.pdf,{right}\n"


def test_nothing_is_approved_or_taught_from_a_row_that_fails(team, reports, half_wrong):
    before, api = values(reports[0]), Api(team.admin)
    shown = api.send_file("/history-imports", half_wrong.encode()).json()
    wrong, right = (each["objections"] for each in shown["documents"])
    assert (wrong[0].startswith("Revenue is 1,000 times smaller in the sheet"), right) == (True, [])
    assert shown["documents"][0]["warnings"] == {}

    api.ok("POST", f"/history-imports/{shown['id']}/confirm")
    team.inbox.run_jobs()
    assert (statuses(reports), values(reports[0])) == ([Status.IN_REVIEW, Status.APPROVED], before)
    assert not Episode.objects.filter(filing__key=str(reports[0].pk)).exists()
    assert "Left in review, since they fail: 1." in api.ok("GET", f"/history-imports/{shown['id']}")["outcome"]


@pytest.mark.parametrize("way", ["screen", "API", "command"])
def test_a_person_can_confirm_a_row_that_fails(team, reports, client_for, tmp_path, way):
    (path := tmp_path / "values.csv").write_text("file,issuer,cash\n2023.pdf,Other Co,7\n2024.pdf,Other Co,8\n")
    chosen = {"despite_objections": [str(reports[0].pk)]}
    if way == "command":
        with pytest.raises(CommandError, match="none was confirmed"):
            call_command("import-history", path, "--apply", stdout=(output := io.StringIO()))
        assert "Objection: The sheet says that the issuer is “Other Co”" in output.getvalue()
        call_command("import-history", path, "--apply", "--despite-objections", "2023.pdf")
    elif way == "API":
        shown = (api := Api(team.admin)).send_file("/history-imports", path.read_bytes()).json()
        api.ok("POST", f"/history-imports/{shown['id']}/confirm", chosen)
    else:
        url = (browser := client_for(team.admin)).post("/imports/", {"file": io.BytesIO(path.read_bytes())}).url
        assert "The sheet says that the issuer is “Other Co”" in browser.get(url).text
        browser.post(url, chosen)
    team.inbox.run_jobs()
    assert statuses(reports) == [Status.APPROVED, Status.IN_REVIEW]
    assert "Confirmed in spite of this: The sheet says that the issuer" in reports[0].reviews.get().reason


def test_the_preview_runs_the_checks_on_the_sheets_values(team, reports):
    (objection,) = objections("file,total_assets\n2023.pdf,12345000000\n", team.admin)
    assert objection.startswith("A check fails:")
    assert get_document(reports[0].pk).failed_checks == []


def test_a_row_is_checked_against_the_rows_before_it(team, reports):
    sheet = f"file,cash\n2023.pdf,5120000000\n2024.pdf,{values(reports[1])['cash']}\n"
    first, second = objections(sheet, team.admin)
    assert (first, "but 5,120,000,000 was approved" in second) == ("", True)


def test_a_row_that_was_seen_to_fail_stays_out_even_if_it_comes_to_pass(team, reports):
    cash = [values(each)["cash"] for each in reports]
    sheet, _ = preview(f"file,issuer,cash\n2023.pdf,Loud Mills,{cash[0]}\n2024.pdf,,{cash[1]}\n", team.admin)
    importing.confirm(sheet, user=team.admin)
    add_alias(reports[0].issuer, "Loud Mills")
    team.inbox.run_jobs()
    assert statuses(reports) == [Status.IN_REVIEW, Status.APPROVED]


def test_a_row_whose_names_disagree_has_an_objection(team, reports):
    def about(heading, cell):
        sheet = f"sha256,{heading},cash\n{reports[0].sha256},{cell},{values(reports[0])['cash']}\n"
        return objections(sheet, team.admin)[0]

    agreeing = [("issuer", "QUIET MILLS"), ("issuer", "Quiet"), ("period", "FY2023"), ("file", "renamed.pdf")]
    assert [about(*each) for each in agreeing] == [""] * 4
    assert "but the document is from “Quiet Mills" in about("issuer", "Loud Mills")
    assert "which is another document" in about("file", "2024.pdf")
    for period in ("FY2024", "2024-12-31"):
        assert "but the document's ends on 2023-12-31" in about("period", period)


def test_a_stated_scale_must_be_borne_out_by_the_document(team, reports):
    sheet = "(Rs 000)\nfile,revenue\n2023.pdf,{}\n2024.pdf,{}\n"
    _, shown = preview(sheet.format(in_thousands(reports[0], "revenue"), values(reports[1])["revenue"]), team.admin)
    assert shown.scales == ["Multiplied by 1,000, as “(Rs 000)” says."]
    right, in_full = shown.documents
    assert (right.changes, right.objections) == ([], [])
    assert in_full.objections[0].startswith("“(Rs 000)” states a scale")


def test_a_field_that_was_never_read_is_compared_with_the_figure_on_the_page(taxed):
    taxed.inbox.ready("report.pdf")
    assert objections("file,tax\nreport.pdf,2710000000\n", taxed.admin) == [""]
    assert "1,000,000 times smaller" in objections("file,tax\nreport.pdf,2710\n", taxed.admin)[0]


def test_ones_own_claim_is_no_obstacle(team, reports):
    claims.claim(reports[0].pk, user=team.admin)
    sheet, _ = preview(f"file,cash\n2023.pdf,{values(reports[0])['cash']}\n", team.admin)
    importing.confirm(sheet, user=team.admin)
    team.inbox.run_jobs()
    assert statuses(reports[:1]) == [Status.APPROVED]


def test_a_question_holds_its_document_and_a_second_review_still_follows(team, reports):
    DocumentType.objects.update(second_review=SecondReview.ALWAYS)
    questions.escalate(reports[0].pk, user=team.reviewer, question="Which column?")
    content = "file,cash\n" + "".join(f"{each},{values(each)['cash']}\n" for each in reports)
    sheet, shown = preview(content, team.admin)
    assert shown.ignored_rows == ["Row 2: 2023.pdf waits for the answer to a question."]
    assert [each.second_review for each in shown.documents] == [True]

    importing.confirm(sheet, user=team.admin)
    team.inbox.run_jobs()
    asked, imported = (get_document(each.pk) for each in reports)
    assert (asked.escalated, imported.stage, statuses(reports)) == (True, Stage.SECOND, [Status.IN_REVIEW] * 2)
    assert preview(content, team.admin)[1].ignored_rows[1].endswith("has had its first review, and waits for another.")


def test_a_long_sheet_is_checked_in_the_background_and_can_be_checked_again(team, half_wrong, client_for, monkeypatch):
    monkeypatch.setattr(importing, "_CHANGES_CHECKED_AT_ONCE", 1)
    browser = client_for(team.admin)
    url = browser.post("/imports/", {"file": io.BytesIO(half_wrong.encode())}).url
    for _ in range(2):
        assert b"This import is being checked." in browser.post(url, follow=True).content
        team.inbox.run_jobs()
        assert b"Checks pass for 1 of 2 documents." in browser.get(url).content
        browser.post(url, {"check": "again"})
