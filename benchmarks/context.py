"""What memory and playbooks save, on any folder of labelled PDFs. No model is called.

    python -m benchmarks.context PDFS LABELS [--only REGEX] [--cache FOLDER]

LABELS is as for benchmarks.accuracy. An issuer's files are taken in the order of their names, and approved as labelled.
"""

import argparse
import atexit
import os
import re
import shutil
import tempfile
from pathlib import Path

import django
import msgspec

from benchmarks.accuracy import Label


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pdfs", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--only", default="", help="keep the files whose GROUP/FILE matches this regular expression")
    parser.add_argument("--cache", type=Path, help="keep page layouts here between runs")
    options = parser.parse_args()
    try:
        labels = msgspec.json.Decoder(Label).decode_lines(options.labels.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeError, msgspec.DecodeError) as error:
        parser.error(f"cannot read {options.labels}: {error}")
    labels = [label for label in labels if label.fields and re.search(options.only, f"{label.group}/{label.file}")]
    if missing := [label.file for label in labels if not (options.pdfs / label.file).is_file()]:
        parser.error(f"{options.pdfs} lacks {len(missing)} of the labelled files, such as {missing[0]}")
    folder = Path(tempfile.mkdtemp(prefix="errata-benchmark-"))
    # Registered first, so that it runs after the database has stopped.
    atexit.register(shutil.rmtree, folder)
    os.environ.pop("DATABASE_URL", None)
    own = {"ERRATA_DATA_DIR": str(folder), "ERRATA_EMBEDDING_MODEL": "off", "ERRATA_LLM_MODEL": ""}
    os.environ.update(own, DJANGO_SETTINGS_MODULE="reviewapp.settings")
    django.setup()
    from benchmarks import playbook_runs, prompts

    runs = playbook_runs.replay(
        sorted(labels, key=lambda label: label.file), options.pdfs, options.cache or folder / "pages"
    )
    if not runs:
        parser.error("no readable file of a built-in type matches")
    print("\n".join(playbook_runs.report(runs)), flush=True)
    print("\n".join(prompts.report(runs)))


if __name__ == "__main__":
    main()
