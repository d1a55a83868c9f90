"""Read notes such as "in millions, except per share data", "£'000" and "TEUR"."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from extraction.geometry import Spot
from extraction.tables.model import ScaleNote
from extraction.text.currencies import unit_pattern
from extraction.text.folding import spaced
from extraction.text.scales import ONE, factor_of, scale_mentions
from extraction.text.vocabulary import alternatives, data_file, word_pattern

_SHORTEST_WORD = 4
# Capitals tell Malaysia's ringgit from "Rm", millions of rand.
_RINGGIT = re.compile(r"\bRM\b")
_NAMES = "|".join(name for names in data_file("currencies")["names"].values() for name in names)
_CURRENCY = f"(?:{unit_pattern()}|{_NAMES})"
_IN, _OF, _AMOUNTS, _EXCEPTING = (alternatives(f"scale.{name}") for name in ("in", "of", "amounts", "excepting"))
_WHOLE = alternatives("scale.whole")
_GOING_ON = rf" (?:{_EXCEPTING}|{alternatives('scale.following')})(?!\S)"
_MONEY = re.compile(rf"(?<!\S)(?:{unit_pattern()}|{_AMOUNTS})(?!\S)")
_ROUND_SUM = re.compile(rf"(?<!\S){unit_pattern()} 1(?:00)? (?:000|million)")
_ROUND_SUM_ALONE = re.compile(
    rf"(?:(?:19|20)\d\d |{_AMOUNTS} )?{_ROUND_SUM.pattern}(?: 000)?(?: ?s)?"
    rf"(?:$|(?: [a-z]+){{0,3}} {alternatives('period.ending')}(?!\S)|{_GOING_ON})"
)
_COUNTED = re.compile(rf"(?<!\S)(?:{alternatives('scale.shares')}|{alternatives('scale.counted')})(?!\S| based)")
_OF_COUNTED = re.compile(rf" (?:{_OF} )?{_COUNTED.pattern}")
_NUMERAL = re.compile(rf"(?<!\S){alternatives('scale.numerals')} $")
# After the scale and its currency, a note ends, or goes on to a date or an exception. A name has other words.
_CLOSING = re.compile(rf"(?: {_OF})?(?: {_CURRENCY})*(?: s)?(?:$| \d|{_GOING_ON})")
_CLAUSE_BREAK = re.compile(r"[()\[\];:|]|,(?!\d)| [-–—] ")
# What comes before "millions" in a note, and what follows it, but hardly ever in a sentence.
_INTRODUCTION = re.compile(rf"(?<!\S){_IN} (?:{_CURRENCY} )?$")
_QUALIFICATION = re.compile(rf"(?: {_OF} {_CURRENCY})? {_EXCEPTING}(?!\S)")
_WHOLE_UNITS = re.compile(rf"(?:(?:{_AMOUNTS}|{_IN}|{_WHOLE}) )*{_CURRENCY}(?: s| {_WHOLE})?(?: {_EXCEPTING} .*)?")


def scale_note_in(spot: Spot, *, in_prose: bool = False) -> ScaleNote | None:
    """`in_prose` asks for more than a bare "millions", which a sentence could use for anything."""
    text = word_pattern("scale.per_share").sub("each", spaced(_RINGGIT.sub("MYR", spot.text)))
    mentions = [match for match in scale_mentions().finditer(text) if _is_unit(match, spot.text, in_prose)]
    if not mentions:
        return None
    money = count = None
    start = 0
    for match in mentions:
        clause = text[start : match.start()]
        excepted = word_pattern("scale.excepting").search(clause)
        subject = clause[excepted.end() :] if excepted else clause
        counted = _OF_COUNTED.match(text, match.end())
        if counted or _COUNTED.search(subject):
            if excepted and count:
                # In "Share repurchases (in millions, except shares in thousands)" the first scale was that of money.
                money, count = money or count, None
            count = count or factor_of(match)
            if not excepted and not counted and _MONEY.search(subject):
                money = money or factor_of(match)
        else:
            money = money or factor_of(match)
        start = counted.end() if counted else match.end()
    rest = text[start:]
    if count is None and word_pattern("scale.excepting").search(text) and word_pattern("scale.shares").search(rest):
        count = ONE
    either = money or count or ONE
    return ScaleNote(spot, either, count or either, count_stated=count is not None, money_stated=money is not None)


def whole_units_note(spot: Spot) -> ScaleNote | None:
    """A currency alone, such as "£" or "(in euros)", says that nothing is scaled."""
    return ScaleNote(spot, ONE, ONE) if _WHOLE_UNITS.fullmatch(spaced(spot.text)) else None


def names_currency(text: str) -> bool:
    return _MONEY.search(spaced(text)) is not None


def scale_notes_in(spots: Iterable[Spot], *, in_prose: bool = False) -> Iterator[ScaleNote]:
    return filter(None, (scale_note_in(spot, in_prose=in_prose) for spot in spots))


def governing_note(notes: Iterable[ScaleNote | None]) -> ScaleNote | None:
    """The first note, in order of precedence. If it is only about counts, a later one gives the scale of money."""
    found = filter(None, notes)
    first = next(found, None)
    if first and not first.money_stated and (money := next((each for each in found if each.money_stated), None)):
        return replace(money, count=first.count, count_stated=True)
    return first


def _is_unit(match: re.Match[str], printed: str, in_prose: bool) -> bool:
    """Tell a unit from an amount such as "$5 million". `match` is in the spaced form of `printed`."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    number = re.search(r"(\d+) $", before)
    if number and not re.fullmatch(r"(?:19|20)\d\d|3[01]", number[1]) and not re.search(r"\bx (?:\S+ )?1 $", before):
        return False
    if match["zeros"] and (number or re.match(r" \d{3}\b", after)) and not _MONEY.search(match[0]):
        return bool(number and len(number[1]) == 4)
    if match["prefix"] and re.match(r" (?!(?:19|20)\d\d\b)\d", after):
        return False  # "Class B $0.01 par value"
    if numeral := _NUMERAL.search(before):
        return _INTRODUCTION.search(before[: numeral.start()]) is not None  # "in one million yen"
    if _INTRODUCTION.search(before) or _QUALIFICATION.match(after):
        return True
    if _ROUND_SUM.search(before[-4:] + match[0]):
        # "(€ 1,000)" is a note, but "$1,000 to open an account" and "$1,000.00" are amounts.
        return match[0].startswith(("in ", "x ")) or any(map(_ROUND_SUM_ALONE.match, _clauses(printed)))
    # A scale may open an aside: "For the year (millions of Canadian dollars)".
    if any(scale_mentions().match(spaced(aside)) for aside in printed.split("(")[1:]):
        return True
    if _MONEY.search(f"{' '.join(before.split()[-1:])} {match[0]}"):
        return True
    return not in_prose and _stands_as_note(match[0], printed)


def _stands_as_note(mention: str, printed: str) -> bool:
    """For a scale's word in a short line: "Sales, millions" is a note; "Duluth, MN" and "Thousand Oaks" are not."""
    if len(mention) < _SHORTEST_WORD and mention.isalpha() and re.search(rf", {mention.upper()}\b", printed):
        return False
    clauses = (clause.partition(mention) for clause in _clauses(printed))
    return any(found and (_CLOSING.match(after) or _OF_COUNTED.match(after)) for _, found, after in clauses)


def _clauses(printed: str) -> Iterator[str]:
    return map(spaced, _CLAUSE_BREAK.split(_RINGGIT.sub("MYR", printed)))
