from itertools import product

import pytest

from extraction.brief import Reach
from extraction.lessons import kinds
from extraction.lessons.learn import merging
from extraction.lessons.learn.merging import MOST_GUESSES, consensus
from extraction.lessons.wordings import wordings_of
from extraction.tables.model import StatementKind
from memory.facts.widening import widen
from memory.models import Finding
from memory.shelf import OpenFilings
from tests.extraction.lessons.teaching import MILLION, report
from tests.filings import Sheet
from tests.team import ISSUERS, wide_fact

INCOME = kinds.Place(StatementKind.INCOME)
# Made-up words, no two of which are alike.
WORDS = ["".join(each).capitalize() for each in product(*[("ba", "ke", "li", "mo", "nu", "pra", "sto", "zu")] * 3)]


def row(word, place=INCOME):
    return kinds.RowLesson((kinds.RowDescription(word, place),))


def note_row(word):
    return row(word, kinds.Place(title=f"{word} account", landmarks=(word, "Sundry items")))


def anchor(word):
    return kinds.AnchorLesson((kinds.Anchor(f"{word}:", starts_line=True),))


def sure(lesson):
    wordings = lesson.sightings if isinstance(lesson, kinds.RowLesson) else lesson.anchors
    return {getattr(each, "label", None) or each.before.rstrip(":") for each in wordings if not each.tentative}


def in_pairs(wording, words):
    """Two issuers teach each word."""
    return list(enumerate(wording(word) for word in words for _ in range(2)))


@pytest.mark.parametrize("wording", [row, note_row, anchor])
def test_every_wording_that_two_issuers_taught_is_kept(wording):
    shared = consensus(in_pairs(wording, WORDS[:250]), needed=2)
    assert (sure(shared.lesson), len(shared.behind)) == (set(WORDS[:250]), 500)


@pytest.mark.parametrize("wording", [row, anchor])
def test_guesses_are_bounded_but_a_late_second_issuer_is_still_the_second(wording):
    taught = list(enumerate(map(wording, [WORDS[0], *WORDS[:300]])))
    before = consensus(taught, needed=2).lesson
    assert (sure(before), len(wordings_of(before))) == ({WORDS[0]}, 1 + MOST_GUESSES)
    after = consensus([(999, wording(WORDS[299])), *taught], needed=2, known=before).lesson
    assert sure(after) == {WORDS[0], WORDS[299]}


def test_a_wording_stays_when_both_its_issuers_move_on_to_another():
    earlier = in_pairs(row, ["Levies"])
    known = consensus(earlier, needed=2).lesson
    assert sure(consensus([*in_pairs(row, ["Duties"]), *earlier], needed=2, known=known).lesson) == {"Levies", "Duties"}


@pytest.mark.parametrize("wording", [row, anchor])
def test_a_wording_whose_evidence_is_withdrawn_does_not_stay(wording):
    taught = in_pairs(wording, WORDS[:2])
    known = consensus(taught, needed=2).lesson
    assert sure(consensus(taught[:3], needed=2, known=known).lesson) == {WORDS[0]}


def test_comparisons_grow_with_the_wordings_and_not_with_their_square(monkeypatch):
    compared = []
    monkeypatch.setattr(merging, "_agree", lambda *pair: compared.append(pair))
    consensus(in_pairs(row, [f"Total {word}" for word in WORDS[:500]]), needed=2)
    assert len(compared) < 500 * 100


def test_the_last_of_a_hundred_wordings_in_notes_is_found(room):
    shared = consensus(in_pairs(note_row, WORDS[:100]), needed=2).lesson
    last = shared.sightings[-1].label
    rows = [(last, "448", "350"), ("Sundry items", "31", "28")]
    pages = report(extra_pages=[Sheet(f"{last} account", ["2023", "2022"], rows, ["(in millions)"])])
    value = room.read(pages, "money", [shared], reach=Reach.DOC_TYPE)
    assert (value.amount, value.evidence.row.text) == (448 * MILLION, last)


def test_the_last_of_a_hundred_anchors_is_found(room):
    shared = consensus(in_pairs(anchor, WORDS[:100]), needed=2).lesson
    pages = [["Register", f"{shared.anchors[-1].before} 2,315"]]
    assert room.read(pages, "count", [shared], reach=Reach.DOC_TYPE).text == "2315"


def test_a_wide_fact_keeps_a_wording_however_many_findings_come_after_it(taxed):
    for year, issuer in enumerate(ISSUERS[:2], 2015):
        taxed.teach_tax(year, issuer=issuer, labels={"tax": "Levies"})
    taxed.teach_tax(2018, issuer=ISSUERS[2])
    newer = Finding.objects.filter(field="tax").latest("seen_at")
    copied = {field.attname: getattr(newer, field.attname) for field in Finding._meta.concrete_fields}
    Finding.objects.bulk_create(Finding(**copied | {"id": None, "key": str(number)}) for number in range(450))

    (document,) = taxed.teach_tax(2020, issuer=ISSUERS[3])
    with OpenFilings() as files:
        widen("annual_report", document.field_values.get(field="tax").field.spec, {("row", "")}, files)

    assert sure(wide_fact("tax").lesson) == {"Levies", "Provision for income taxes"}
