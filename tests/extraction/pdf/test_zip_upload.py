import io
import zipfile

import pytest

from extraction.errors import UnreadableFileError
from extraction.pdf.limits import MEGABYTE, Limits
from extraction.pdf.zip_upload import Refusal, Upload, unpack
from tests.extraction.pdf.drawing import open_bytes, pdf_bytes, texts
from tests.extraction.pdf.marking import with_files

PDF = pdf_bytes("A filing")


def zipped(entries, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.fixture
def unpacked(tmp_path):
    def run(content, **limits):
        (tmp_path / "upload").write_bytes(content)
        return list(unpack(tmp_path / "upload", "batch.zip", limits=Limits(**limits), into=tmp_path / "out"))

    return run


@pytest.mark.parametrize("content", [PDF, b"", zipped({"[Content_Types].xml": "<a/>"})], ids=["PDF", "empty", "office"])
def test_anything_but_a_zip_comes_back_as_it_is(tmp_path, unpacked, content):
    assert unpacked(content) == [Upload(tmp_path / "upload", "batch.zip")]


def test_folders_are_flattened_and_junk_is_passed_over(tmp_path, unpacked):
    names = ["2024/q1/report.pdf", "2023\\report.pdf", "../../Société.PDF"]
    junk = ["2024/", "__MACOSX/2024/._report.pdf", "2024/.DS_Store", "Thumbs.db"]
    uploads = unpacked(zipped(dict.fromkeys(names, PDF) | dict.fromkeys(junk, b"")))
    assert [upload.name for upload in uploads] == ["Société.PDF", "report.pdf", "report.pdf"]
    assert [upload.path.read_bytes() for upload in uploads] == [PDF] * 3
    assert {upload.path for upload in uploads} == set((tmp_path / "out").iterdir())


def test_a_bad_entry_is_refused_by_name_and_the_others_go_on(tmp_path, unpacked):
    entries = {
        "a.txt": "Notes",
        "b.zip": zipped({"x.pdf": PDF}),
        "c.pdf": PDF[:500],
        "d.pdf": bytes(2 * MEGABYTE),
        "e.pdf": PDF,
    }
    *refusals, upload = unpacked(zipped(entries), max_bytes=MEGABYTE)
    causes = ["not a PDF", "a ZIP archive", "cut off", "limit of 1 MB"]
    assert [(each.name, cause in each.reason) for each, cause in zip(refusals, causes, strict=True)] == [
        (name, True) for name in list(entries)[:4]
    ]
    assert list((tmp_path / "out").iterdir()) == [upload.path]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (zipped({}), "The ZIP holds no files."),
        (zipped({"a.pdf": PDF})[:-30], "The ZIP is cut off or damaged. Get a complete copy."),
        (zipped({f"{n}.pdf": PDF for n in range(21)}), "The ZIP holds 21 files; the limit is 20."),
        (zipped({f"{n}.pdf": bytes(MEGABYTE) for n in range(11)}), "The ZIP unpacks to more than the limit of 10 MB."),
    ],
    ids=["empty", "cut off", "too many", "bomb"],
)
def test_a_bad_zip_is_refused_whole_before_anything_is_written(tmp_path, unpacked, content, reason):
    assert unpacked(content, max_bytes=MEGABYTE, max_zip_files=20) == [Refusal("batch.zip", reason)]
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("offset", "value", "cause"),
    [(8, b"\x01", "protected by a password"), (10, b"\x09", "cannot be read"), (24, b"\x10\x00", "damaged inside")],
    ids=["encrypted", "unknown method", "understated size"],
)
def test_an_entry_that_cannot_be_unpacked_says_why(unpacked, offset, value, cause):
    content = bytearray(zipped({"a.pdf": PDF}))
    start = content.index(b"PK\x01\x02") + offset
    content[start : start + len(value)] = value
    (refusal,) = unpacked(bytes(content))
    assert cause in refusal.reason


@pytest.mark.parametrize("place", [50, -5], ids=["bzip2 data", "the offset of the index"])
def test_damage_that_zipfile_reports_as_a_system_error_is_refused_too(unpacked, place):
    content = bytearray(zipped({"a.pdf": PDF}, zipfile.ZIP_BZIP2))
    content[place] ^= 0xFF
    assert unpacked(bytes(content)) == [Refusal("a.pdf", "The file is damaged inside the ZIP. Get a complete copy.")]


@pytest.mark.parametrize("wrapped", [lambda content: content, lambda content: zipped({"folder.pdf": content})])
def test_each_member_of_a_portfolio_is_a_document(unpacked, wrapped):
    other = pdf_bytes("Another")
    first, second, third = unpacked(wrapped(with_files({"a.pdf": PDF, "b.pdf": other, "c.txt": b"Notes"})))
    assert [(each.name, each.path.read_bytes()) for each in (first, second)] == [("a.pdf", PDF), ("b.pdf", other)]
    assert (third.name, third.reason.startswith("The file is not a PDF.")) == ("c.txt", True)


def test_a_portfolio_with_pages_of_its_own_is_a_document_too(unpacked):
    assert [each.name for each in unpacked(with_files({"a.pdf": PDF}, number=2))] == ["batch.zip", "a.pdf"]


def test_a_portfolio_has_the_limits_of_a_zip(unpacked):
    refusal = Refusal("batch.zip", "The portfolio holds 2 files; the limit is 1.")
    assert unpacked(with_files({"a.pdf": PDF, "b.pdf": PDF}), max_zip_files=1) == [refusal]


def test_a_pdf_with_an_attachment_stays_itself(tmp_path, unpacked):
    content = with_files({"a.pdf": PDF}, portfolio=False)
    assert unpacked(content) == [Upload(tmp_path / "upload", "batch.zip")]
    assert open_bytes(tmp_path, content).text(1) == "Cover"


def test_a_portfolio_that_is_opened_as_it_is_shows_its_only_pdf(tmp_path):
    assert texts(open_bytes(tmp_path, with_files({"a.pdf": PDF, "b.txt": b"Notes"}))) == ["A", "filing"]


def test_a_portfolio_that_is_opened_as_it_is_says_that_it_holds_several(tmp_path):
    with pytest.raises(UnreadableFileError, match="portfolio that holds 2 PDFs"):
        open_bytes(tmp_path, with_files({"a.pdf": PDF, "b.pdf": PDF}))
