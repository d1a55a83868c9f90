"""Measure the built-in extractor, with no memory, on any folder of labelled PDFs.

    python -m benchmarks.accuracy PDFS LABELS [--only REGEX] [--misses]

LABELS has one JSON object a line: {"file", "doc_type", "fields": {name: {"value"}}}, and optionally "group" and
"issuer". A null value means that the document does not print the figure; a field that is left out is not scored.
"""

import argparse
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import msgspec

from extraction.agent.state import NOT_TAUGHT
from extraction.checks.run import run_checks
from extraction.classify import classify
from extraction.errors import UnreadableFileError
from extraction.fields import FieldSpec, FieldType
from extraction.ocr.select import read_scan
from extraction.pdf.document import open_document
from extraction.run import extract
from extraction.text.equality import same_text
from extraction.values import Value, as_amount

BANDS = (0.0, 0.5, 0.7, 0.9, 0.95, 0.98, 1.0)


@dataclass(frozen=True)
class Answer:
    value: str | None
    page: int | None = None


@dataclass(frozen=True)
class Label:
    file: str
    doc_type: str
    fields: dict[str, Answer] = field(default_factory=dict)
    group: str = "all"
    issuer: str | None = None
    tables: dict[str, list[dict[str, Answer]]] = field(default_factory=dict)


@dataclass(frozen=True)
class Scored:
    label: Label
    name: str
    value: Value
    objections: tuple[str, ...]

    @property
    def right(self) -> bool:
        return is_right(self.value.text, self.label.fields[self.name].value)

    @property
    def counts(self) -> bool:
        """A blank that is rightly blank earns nothing, or extracting nothing would score."""
        return not (self.right and self.value.text is None)


def is_right(found: str | None, wanted: str | None) -> bool:
    if found is None or wanted is None:
        return found == wanted
    if as_amount(wanted) is not None:
        return as_amount(found) == as_amount(wanted)
    return same_text(found, wanted)


def score(label: Label, pdfs: Path, cache: Path) -> tuple[str | None, list[Scored]]:
    """The type that the file was given, and its values. It is read as that type, right or wrong."""
    # The built-in readers know their fields by name, so the type given here is never consulted.
    fields = [FieldSpec(name, name, FieldType.MONEY) for name in label.fields]
    try:
        with open_document(pdfs / label.file, cache_dir=cache / Path(label.file).stem) as document:
            read_scan(document)
            doc_type = classify(document).doc_type
            extraction = extract(document, doc_type=doc_type, fields=fields, guess=False)
    except UnreadableFileError as error:
        return None, [Scored(label, name, Value(), (str(error),)) for name in label.fields]
    values = {name: value for name, value in extraction.values.items() if NOT_TAUGHT not in value.doubts}
    failed = [
        c for c in run_checks(values, fields=fields, doc_type=doc_type, supporting=extraction.witnesses) if not c.passed
    ]
    if doc_type != label.doc_type and (doc_type in ("other", "fund_prospectus") or label.doc_type == "fund_prospectus"):
        return doc_type, [Scored(label, name, Value(), (f"Typed as {doc_type}.",)) for name in values]
    return doc_type, [
        Scored(label, name, value, (*value.doubts, *(check.message for check in failed if name in check.fields)))
        for name, value in values.items()
    ]


def share(name: str, flags: Sequence[bool]) -> str:
    return f"{name:22}{sum(flags) / len(flags):8.1%}  {sum(flags)}/{len(flags)}" if flags else f"{name:22}{'–':>8}"


def report(typed: Sequence[bool], values: Sequence[Scored]) -> Iterator[str]:
    counted = [scored for scored in values if scored.counts]
    groups = defaultdict(list)
    for scored in counted:
        groups[scored.label.group].append(scored.right)
    yield share("accuracy", [scored.right for scored in counted])
    yield from (share(f"accuracy_{group}", flags) for group, flags in sorted(groups.items()))
    yield share("doc_type", typed)
    yield share("flagged", [bool(scored.objections) for scored in values])
    yield share("wrong_unflagged", [not scored.right for scored in counted if not scored.objections])
    yield "\nShare right by confidence, blanks included"
    for low, high in pairwise(BANDS):
        band = [scored for scored in values if low <= min(scored.value.confidence, 0.999) < high]
        yield share(f"{low:.2f} to {high:.2f}", [scored.right for scored in band])


def describe(scored: Scored) -> str:
    evidence = scored.value.evidence
    place = f" (page {evidence.figure.page}, {evidence.row.text if evidence.row else 'no label'})" if evidence else ""
    verdict = "right" if scored.right else f"WRONG, labelled {scored.label.fields[scored.name].value}"
    return f"{scored.label.file} {scored.name}: {scored.value.text}{place} {verdict}. {' '.join(scored.objections)}"


def parser_for(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pdfs", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--only", default="", help="keep the files whose GROUP/FILE matches this regular expression")
    parser.add_argument("--misses", action="store_true", help="list every wrong or flagged value")
    return parser


def chosen_labels(parser: argparse.ArgumentParser, options: argparse.Namespace) -> list[Label]:
    try:
        labels = msgspec.json.Decoder(Label).decode_lines(options.labels.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeError, msgspec.DecodeError) as error:
        parser.error(f"cannot read {options.labels}: {error}")
    labels = [label for label in labels if re.search(options.only, f"{label.group}/{label.file}")]
    if missing := [label.file for label in labels if not (options.pdfs / label.file).is_file()]:
        parser.error(f"{options.pdfs} lacks {len(missing)} of the labelled files, such as {missing[0]}")
    if not labels:
        parser.error("no labelled file matches --only")
    return labels


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--cache", type=Path, help="keep page layouts here between runs")
    options = parser.parse_args()
    labels = chosen_labels(parser, options)
    typed, values = [], []
    with tempfile.TemporaryDirectory() as temporary:
        for label in labels:
            doc_type, scored = score(label, options.pdfs, options.cache or Path(temporary))
            typed.append(doc_type == label.doc_type)
            values += scored
            if options.misses:
                lines = [] if typed[-1] else [f"{label.file}: WRONG type {doc_type}, labelled {label.doc_type}."]
                lines += [describe(each) for each in scored if each.objections or not each.right]
                sys.stdout.writelines(f"{line}\n" for line in lines)
    print("\n".join(report(typed, values)))


if __name__ == "__main__":
    main()
