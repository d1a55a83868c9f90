"""Measure accuracy on scans: rasterise, skew and blur labelled text reports, whole, and read them by OCR.

    python -m benchmarks.scans PDFS LABELS [--only REGEX] [--count 10] [--keep FOLDER] [--misses]

LABELS is as for benchmarks.accuracy. The COUNT shortest reports are taken, one an issuer. Each
takes about a minute of CPU time.
"""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import pypdfium2 as pdfium

from benchmarks.accuracy import Label, Scored, chosen_labels, describe, parser_for, report, score
from benchmarks.scanner import scan
from extraction.pdf.document import open_document


def chosen(labels: Sequence[Label], pdfs: Path, cache: Path, count: int) -> list[Label]:
    reports = [label for label in labels if label.doc_type.endswith("_report")]
    shortest: dict[str, Label] = {}
    for label in sorted(reports, key=lambda label: len(pdfium.PdfDocument(pdfs / label.file))):
        issuer = label.issuer or label.file
        if issuer not in shortest and len(shortest) < count:
            document = open_document(pdfs / label.file, cache_dir=cache / Path(label.file).stem)
            shortest |= {} if document.needs_ocr else {issuer: label}
    return list(shortest.values())


def run(labels: Sequence[Label], pdfs: Path, folder: Path, *, misses: bool) -> None:
    typed: list[bool] = []
    values: list[Scored] = []
    for label in labels:
        if not (folder / label.file).exists():
            scan(pdfs / label.file, folder / label.file)
        started = time.monotonic()
        doc_type, scored = score(label, folder, folder / "readings")
        seconds = time.monotonic() - started
        document = open_document(folder / label.file, cache_dir=folder / "readings" / Path(label.file).stem)
        counted = [each.right for each in scored if each.counts]
        print(
            f"{label.file}: {sum(counted)}/{len(counted)} right, typed {doc_type}, {seconds:.0f} s; "
            f"read {len(document.recognised_pages())} of {document.page_count} pages",
            flush=True,
        )
        for each in scored:
            if misses and (each.objections or not each.right):
                print(f"  {describe(each)}", flush=True)
        typed.append(doc_type == label.doc_type)
        values += scored
    print("", *report(typed, values), sep="\n")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--count", type=int, default=10)
    parser.add_argument("--keep", type=Path, help="keep the scans, and what OCR read of them, here between runs")
    options = parser.parse_args()
    labels = chosen_labels(parser, options)
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        if not (reports := chosen(labels, options.pdfs, folder / "originals", options.count)):
            parser.error("no labelled text report matches --only")
        run(reports, options.pdfs, folder, misses=options.misses)


if __name__ == "__main__":
    main()
