"""Run another benchmark as if Errata had no vocabulary for some languages.

python -m benchmarks.without LANGUAGES BENCHMARK [ITS ARGUMENTS]
python -m benchmarks.without en,nl calibration PDFS LABELS --misses
"""

import argparse
import runpy
import sys

from extraction.text.vocabulary import switch_off


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("languages", help="names of vocabulary files, with commas between them")
    parser.add_argument("benchmark")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    try:
        switch_off(*options.languages.split(","))
    except ValueError as error:
        parser.error(str(error))
    sys.argv[1:] = options.arguments
    runpy.run_module(f"benchmarks.{options.benchmark}", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
