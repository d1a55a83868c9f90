"""Read notes such as "in millions, except per share data", "£'000" and "TEUR"."""

import re
from collections.abc import Iterable
from functools import cache

from extraction.geometry import Spot
from extraction.tables.model import ScaleNote
from extraction.text.currencies import unit_pattern
from extraction.text.folding import spaced
from extraction.text.scales import ONE, factor_of, scale_mentions
from extraction.text.vocabulary import alternatives, data_file, word_pattern

# Capitals tell Malaysia's ringgit from "Rm", millions of rand.
_RINGGIT = re.compile(r"\bRM\b")
_RUNS_ON = re.compile(r"(?:000|million),? [a-z]+ \w")


def scale_note_in(spot: Spot, *, in_prose: bool = False) -> ScaleNote | None:
    """`in_prose` asks for more than a bare "millions", which a sentence could use for anything."""
    text = word_pattern("scale.per_share").sub("each", spaced(_RINGGIT.sub("MYR", spot.text)))
    in_prose = in_prose and not _opens_bracket(spot.text)
    mentions = [match for match in scale_mentions().finditer(text) if _is_unit(text, match, in_prose)]
    if _RUNS_ON.search(spot.text):
        mentions = [match for match in mentions if not _is_round_sum(text, match)]
    if not mentions:
        return None
    money = count = None
    start = 0
    for match in mentions:
        clause = text[start : match.start()]
        excepted = word_pattern("scale.excepting").search(clause)
        subject = clause[excepted.end() :] if excepted else clause
        counted = _of_shares().match(text, match.end())
        if counted or word_pattern("scale.shares").search(subject):
            count = count or factor_of(match)
            if not excepted and not counted and _money().search(subject):
                money = money or factor_of(match)
        elif not excepted or money is None:
            money = money or factor_of(match)
        start = counted.end() if counted else match.end()
    rest = text[start:]
    if count is None and word_pattern("scale.excepting").search(text) and word_pattern("scale.shares").search(rest):
        count = ONE
    money = money or count or ONE
    return ScaleNote(spot, money, count or money, count_stated=count is not None)


def whole_units_note(spot: Spot) -> ScaleNote | None:
    """A currency alone, such as "£" or "(in euros)", says that nothing is scaled."""
    return ScaleNote(spot, ONE, ONE) if _whole_units().fullmatch(spaced(spot.text)) else None


def names_currency(text: str) -> bool:
    return _money().search(spaced(text)) is not None


def first_scale_note(spots: Iterable[Spot], *, in_prose: bool = False) -> ScaleNote | None:
    return next(filter(None, (scale_note_in(spot, in_prose=in_prose) for spot in spots)), None)


def _opens_bracket(text: str) -> bool:
    """Whether the scale opens an aside, as in "For the year (millions of Canadian dollars)"."""
    asides = [spaced(aside) for aside in text.split("(")[1:]]
    return any(scale_mentions().match(aside) for aside in asides)


def _is_unit(text: str, match: re.Match[str], in_prose: bool) -> bool:
    """Tell a unit from an amount such as "$5 million"."""
    before, after = text[: match.start()], text[match.end() :]
    number = re.search(r"(\d+) $", before)
    if number and not re.fullmatch(r"(?:19|20)\d\d|3[01]", number[1]) and not re.search(r"\bx (?:\S+ )?1 $", before):
        return False
    if match["zeros"] and (number or re.match(r" \d{3}\b", after)) and not _money().search(match[0]):
        return bool(number and len(number[1]) == 4)
    if match["prefix"] and re.match(r" (?!(?:19|20)\d\d\b)\d", after):
        return False  # "Class B $0.01 par value"
    if not in_prose or _introduction().search(before) or _qualification().match(after):
        return True
    return _money().search(f"{' '.join(before.split()[-1:])} {match[0]}") is not None


def _is_round_sum(text: str, match: re.Match[str]) -> bool:
    """In a sentence that runs on, "$1,000" is a sum. It is a unit after "in", or before "unless stated"."""
    before, after = text[: match.start()], text[match.end() :]
    spelt_as_sum = re.search(rf"(?<!\S){unit_pattern()} 1(?:00)? (?:000|million)", f"{before[-4:]}{match[0]}")
    introduced = match[0].startswith(("in ", "x ")) or _introduction().search(before)
    return bool(spelt_as_sum and not introduced and not _qualification().match(after))


@cache
def _currency_name() -> str:
    names = (name for names in data_file("currencies")["names"].values() for name in names)
    return f"(?:{unit_pattern()}|{'|'.join(names)})"


@cache
def _money() -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{unit_pattern()}|{alternatives('scale.amounts')})(?!\S)")


@cache
def _of_shares() -> re.Pattern[str]:
    return re.compile(rf" (?:of |de |d |van ){alternatives('scale.shares')}(?!\S)")


@cache
def _introduction() -> re.Pattern[str]:
    return re.compile(rf"(?<!\S){alternatives('scale.in')} (?:{_currency_name()} )?$")


@cache
def _qualification() -> re.Pattern[str]:
    """What follows "millions" in a note, and hardly ever in a sentence."""
    return re.compile(rf"(?: (?:of|de|d|van) {_currency_name()})? {alternatives('scale.excepting')}(?!\S)")


@cache
def _whole_units() -> re.Pattern[str]:
    lead = rf"(?:(?:{alternatives('scale.amounts')}|{alternatives('scale.in')}|{alternatives('scale.whole')}) )*"
    return re.compile(rf"{lead}{_currency_name()}(?: s)?(?: {alternatives('scale.excepting')} .*)?")
