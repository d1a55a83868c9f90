import io
import zipfile
from datetime import date

import pytest
from pypdfium2 import PdfDocument
from reportlab.pdfgen.canvas import Canvas

from reviewapp.base.errors import InvalidInputError, TooLargeError
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Document, Status
from reviewapp.jobs.registry import kinds
from reviewapp.workflow import decisions, issuers, pipeline, type_and_issuer
from reviewapp.workflow.uploads import UploadOptions, upload
from tests.documents import approve, row, type_in, values
from tests.team import CAPEX, NEGATIVE


def test_an_upload_reaches_review_with_its_type_issuer_and_values(inbox):
    document = inbox.ready("quarterly-from-someone-else.pdf", issuer="Harbour Tools Inc.")

    assert (document.status, document.doc_type_id) == (Status.IN_REVIEW, "annual_report")
    assert (document.issuer.name, document.period_end) == ("Harbour Tools Inc.", date(2024, 12, 31))
    assert values(document)["revenue"] == "86400000000"
    assert row(document, "revenue").current.evidence.figure.page == 2
    assert document.runs.get().steps > 0


def test_the_same_bytes_again_give_the_same_document(inbox):
    content = inbox.pdf()
    assert inbox.upload(content, "a.pdf") == inbox.upload(content, "b.pdf")
    assert Document.objects.get().file.read() == content


def test_a_cut_off_file_fails_with_its_reason_and_blocks_nothing(inbox):
    whole = inbox.pdf()
    cut = inbox.upload(whole[: len(whole) // 2])
    good = [inbox.upload(inbox.pdf()) for _ in range(5)]
    inbox.run_jobs()

    assert get_document(cut.pk).status == Status.FAILED
    assert "cut off" in get_document(cut.pk).error
    assert [get_document(each.pk).status for each in good] == [Status.IN_REVIEW] * 5


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"Dear reviewer,", "not a PDF")])
def test_a_file_that_is_no_document_fails_with_its_cause(inbox, content, cause):
    document = inbox.upload(content)
    inbox.run_jobs()
    assert cause in get_document(document.pk).error


def test_a_file_past_the_size_limit_is_refused_and_not_stored(inbox, settings):
    settings.ERRATA_MAX_FILE_MB = 1
    with pytest.raises(TooLargeError, match="limit of 1 MB"):
        inbox.upload(b"%PDF-" + bytes(1024 * 1024))
    assert not Document.objects.exists()


def test_a_file_past_the_page_limit_fails_and_names_it(inbox, settings):
    settings.ERRATA_MAX_PAGES = 3
    assert "the limit is 3" in inbox.ready(issuer="Longwinded Inc.").error


def test_a_locked_file_asks_for_its_password_and_opens_with_it(inbox, reviewer):
    locked = io.BytesIO()
    canvas = Canvas(locked, encrypt="sesame")
    canvas.drawString(50, 700, "A letter to shareholders")
    canvas.save()
    document = inbox.upload(locked.getvalue())

    for password, opens in [(None, False), ("wrong", False), ("sesame", True)]:
        if password:
            decisions.retry(document.pk, user=reviewer, password=password)
        inbox.run_jobs()
        document = get_document(document.pk)
        assert (document.status == Status.IN_REVIEW, document.needs_password) == (opens, not opens)
    with pytest.raises(Exception, match="password"):
        PdfDocument(document.file.read())


def test_a_zip_gives_a_receipt_for_each_file(inbox, reviewer):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("reports/one.pdf", inbox.pdf())
        zipped.writestr("reports/notes.pdf", "not really")
    archive.seek(0)

    receipts = {receipt.name: receipt for receipt in upload(archive, name="all.zip", user=reviewer)}

    assert receipts["one.pdf"].is_new
    assert "not a PDF" in receipts["notes.pdf"].refusal


def test_a_job_that_is_delivered_twice_gives_one_result(inbox):
    document = inbox.ready()
    pipeline.read_document(str(document.pk))
    assert (get_document(document.pk).version, document.runs.count()) == (document.version, 1)


def test_a_reading_that_keeps_crashing_ends_as_a_visible_failure(inbox):
    document = inbox.upload(inbox.pdf())
    kinds()["extract"].on_give_up("Its worker stopped.", document_id=str(document.pk))
    assert get_document(document.pk).error.endswith("Its worker stopped.")


def test_a_persons_value_stands_when_the_document_is_read_again(inbox, reviewer):
    document = inbox.ready()
    type_in(document, "revenue", "73500000000", reviewer)

    type_and_issuer.identify_as(document.pk, user=reviewer, issuer="Another Name Ltd")
    inbox.run_jobs()

    assert document.runs.count() == 2
    assert values(document)["revenue"] == "73500000000"
    assert get_document(document.pk).issuer.name == "Another Name Ltd"


def test_a_correction_made_while_a_refresh_is_reading_stands(inbox, reviewer, monkeypatch):
    document, extract = inbox.ready(), pipeline.run_agent

    def slow_extract(*arguments, **options):
        type_in(document, "revenue", "73500000000", reviewer)
        return extract(*arguments, **options)

    monkeypatch.setattr(pipeline, "run_agent", slow_extract)
    Document.objects.update(read_with="")
    pipeline.read_document(str(document.pk))
    assert values(document)["revenue"] == "73500000000"


def test_a_lesson_that_arrives_during_a_reading_has_the_document_read_once_more(team, monkeypatch):
    teacher, run_agent, readings = team.next_filing(), pipeline.run_agent, []

    def lesson_arrives_during_the_first(*arguments, **options):
        readings.append(run_agent(*arguments, **options))
        if len(readings) == 1:
            team.finish(teacher, **{CAPEX: NEGATIVE})
        return readings[-1]

    monkeypatch.setattr(pipeline, "run_agent", lesson_arrives_during_the_first)
    assert (values(team.next_filing())[CAPEX], len(readings)) == (NEGATIVE, 2)


def test_retyping_gives_the_new_types_fields(inbox, reviewer):
    document = inbox.ready(form="8-K")
    assert (document.doc_type_id, values(document)) == ("other", {})

    assert type_and_issuer.identify_as(document.pk, user=reviewer, doc_type="annual_report").status == Status.QUEUED
    inbox.run_jobs()
    assert values(document)["revenue"] == "86400000000"


def test_a_value_that_differs_from_the_expected_one_is_flagged(inbox):
    document = inbox.ready(options=UploadOptions(expected={"revenue": "86.4bn", "cash": "9bn"}))
    assert (row(document, "revenue").needs_attention, row(document, "cash").needs_attention) == (False, True)


def test_an_expected_value_for_no_field_is_refused(inbox):
    with pytest.raises(InvalidInputError, match="no field “turnover”"):
        inbox.upload(inbox.pdf(), options=UploadOptions(expected={"turnover": "1"}))


def test_a_waiting_filing_comes_right_once_its_predecessor_is_corrected(inbox, reviewer):
    unscaled = {"scale_note": "", "issuer": "Quiet Mills Inc."}
    first = inbox.ready(period_end=date(2023, 12, 31), **unscaled)
    second = inbox.ready(figures={"revenue": 91250}, prior={}, **unscaled)
    assert values(second)["revenue"] == "91250"

    type_in(first, "revenue", "86400000", reviewer)
    approve(first, reviewer)
    inbox.run_jobs()

    assert values(second)["revenue"] == "91250000"
    assert row(second, "revenue").shaped_by_memory


def test_merging_issuers_joins_their_documents_and_names(inbox, admin):
    old, new = inbox.ready(issuer="Oblong Inc."), inbox.ready(issuer="Cuboid Inc.")
    issuers.merge_issuers(source=old.issuer, target=new.issuer, user=admin)

    assert get_document(old.pk).issuer == new.issuer
    assert inbox.ready(issuer="Oblong Inc.").issuer.name == "Cuboid Inc."
