import io
import zipfile

import pytest
from django.core.management import CommandError, call_command

from memory.models import Episode, Finding, Intent, Issuer
from reviewapp.administration import catalog
from reviewapp.catalog.models import DocumentType
from reviewapp.documents.models import Document
from reviewapp.workflow import uploads
from reviewapp.workflow.type_and_issuer import identify_as
from reviewapp.workflow.uploads import UploadOptions
from tests.documents import Api, approve
from tests.team import words_of


def zipped(*contents):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for number, content in enumerate(contents):
            archive.writestr(f"{number}.pdf", content)
    return file.getvalue()


def identities():
    return set(Document.objects.values_list("file_name", "doc_type", "issuer__name"))


def test_new_files_take_the_type_and_issuer_and_known_ones_keep_theirs(team, client_for, tmp_path):
    api, pdf, given = Api(team.reviewer), team.inbox.pdf, {"doc_type": "other", "issuer": " Alder  Corp"}
    known = pdf()
    assert api.send_file("/documents", known, "known.pdf", doc_type="", issuer="").json()["warning"] is None
    assert "did not change its issuer" in api.send_file("/documents", known, issuer="Nobody Ltd").json()["warning"]

    answer = api.send_file("/documents", zipped(pdf(), known), "both.zip", **given).json()
    assert answer["warning"] == "1.pdf: It was uploaded before, so this upload did not change its type and issuer."
    assert [bool(each["not_applied"]) for each in answer["files"]] == [False, True]
    file = io.BytesIO(pdf())
    file.name = "screen.pdf"
    client_for(team.reviewer).post("/documents/upload", {"file": file, **given})
    (path := tmp_path / "command.pdf").write_bytes(pdf())
    call_command("ingest", path, "--type", "other", "--issuer", "Alder Corp", stdout=io.StringIO())
    team.settled()

    new = {(name, "other", "Alder Corp") for name in ("0.pdf", "screen.pdf", "command.pdf")}
    assert identities() == {("known.pdf", "annual_report", "Example Corp"), *new}
    assert Issuer.objects.count() == 2
    notices = api.ok("GET", f"/documents/{answer['id']}")["notices"]
    assert {each["doc_type"] or each["issuer"] for each in notices} >= {"annual_report", "Example Corp"}
    history = words_of(client_for(team.reviewer).get(f"/documents/{answer['id']}/history"))
    assert "Uploaded 0.pdf as “Other” from Alder Corp" in history


def test_a_bad_type_or_issuer_is_refused_before_anything_is_stored(reviewer, tmp_path, monkeypatch):
    monkeypatch.delattr(uploads, "store_original")
    for given, reason in (({"doc_type": "memo", "issuer": "A"}, "no document type"), ({"issuer": "–"}, "a letter")):
        answer = Api(reviewer).send_file("/documents", b"%PDF", **given)
        assert (answer.status_code, reason in answer.json()["detail"]) == (422, True)
    with pytest.raises(CommandError, match="The types are annual_report"):
        call_command("ingest", tmp_path, "--type", "memo")
    assert not Issuer.objects.exists()


def test_both_reviews_start_from_the_upload_and_only_their_approval_teaches(team):
    catalog.add_type(name="accounts", label="Accounts", user=team.admin)
    DocumentType.objects.filter(name="accounts").update(second_review="always")
    team.inbox.ready(options=UploadOptions(doc_type="annual_report", issuer="Example Corp"))
    assert not Episode.objects.exists()

    document = team.inbox.ready(options=UploadOptions(doc_type="accounts", issuer="Alder Corp"))
    identify_as(document.pk, user=team.reviewer, doc_type="other", issuer="Birch Inc")
    document = team.settled(approve(team.settled(document), team.reviewer))
    assert (document.stage, document.doc_type_id, document.issuer.name) == ("second", "accounts", "Alder Corp")

    DocumentType.objects.update(second_review="off")
    document = team.inbox.ready(options=UploadOptions(issuer="Cedar Ltd"))
    assert not Finding.objects.exists()
    team.finish(document)
    taught = Finding.objects.filter(episode__intent=Intent.IDENTITY, filing__key=str(document.pk))
    assert [each.lesson.issuer for each in taught] == ["Cedar Ltd"]
