"""What "M", "mil" or "billón" means in one filing. The vocabulary's abbreviations.toml lists what each may mean."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache, cached_property, lru_cache

from extraction.pages import Document, printed_lines
from extraction.statements.cell_values import GUESS, CellScale
from extraction.statements.origin import Origin
from extraction.tables.model import Column, Table
from extraction.text.folding import spaced
from extraction.text.numbers import TELLING_DIGITS, decimal_mark_shown_by, number_in_sentence, significant_digits
from extraction.text.scales import factor_of, scale_mentions, scale_name
from extraction.text.vocabulary import data_file, has_word

_ABBREVIATIONS = data_file("abbreviations")
_WRITTEN = {name: re.compile(entry["written"]) for name, entry in _ABBREVIATIONS.items()}
# The words that define an abbreviation, which stands as a null character: "M$ = miles" or "miles de pesos (M$)".
_DEFINITION = re.compile(
    r'\0["”]? ?[:=](?P<after>[^\d\0,;.(]+)|(?P<before>[^\d\0,;.(]+)(?:\(| [-–] )["“]?\0["”]?(?:\)|$)'
)
_FEWEST_QUOTED = 2


class Abbreviations:
    """The filing's own definition decides; then its language and country; then the amounts that its text quotes."""

    def __init__(self, document: Document, statements: Callable[[], Sequence[tuple[Table, Column | None]]]) -> None:
        self._document = document
        self._statements = statements
        self._meanings = cache(self._meanings_of)

    def as_meant(self, scale: CellScale) -> CellScale:
        """The scale, changed or doubted if it was read from such an abbreviation."""
        found = scale.note and _abbreviation_for(scale.factor, scale.note.text)
        if not found:
            return scale
        name, printed = found
        best, *others = self._meanings(name)
        if not others:
            return replace(scale, factor=best)
        choices = " or ".join(map(scale_name, (best, *others)))
        doubt = f"{GUESS}: “{printed}” may mean {choices}, and the filing does not say which."
        return replace(scale, factor=best, doubt=scale.doubt or doubt)

    def _meanings_of(self, name: str) -> list[Decimal]:
        entry = _ABBREVIATIONS[name]
        keys = entry["elsewhere"]
        possible = {Decimal(10**power) for powers in ([entry["usual"]], *keys.values()) for power in powers}
        if len(defined := possible.intersection(self._definitions(name))) == 1:
            return list(defined)
        powers = next((keys[key] for key in keys if self._marks.issuperset(key.split())), [entry["usual"]])
        meanings = [Decimal(10**power) for power in powers]
        quoted = [factor for factor in meanings if len(meanings) > 1 and self._is_quoted_at(name, factor)]
        return quoted if len(quoted) == 1 else meanings

    def _definitions(self, name: str) -> Iterator[Decimal]:
        """Each scale spelt out beside it: in a statement's caption, or in a line such as "M$: miles de pesos"."""
        written = _WRITTEN[name]
        for table in self._tables_with(name):
            note = table.scale_note
            if note and note.money_stated and note.spot in table.caption and not written.search(note.spot.text):
                yield note.money
        for line in (line for number in self._origin.pages for line in printed_lines(self._document.text(number))):
            for definition in _DEFINITION.finditer(written.sub("\0", line)) if written.search(line) else ():
                words = spaced(definition["after"] or definition["before"])
                if not has_word("scale.shares", words):
                    yield from map(factor_of, scale_mentions().finditer(words))

    def _is_quoted_at(self, name: str, factor: Decimal) -> bool:
        """Whether the text gives some of the statements' figures, rounded, as "$1.23 billion" gives 1,234,567."""
        tables = self._tables_with(name)
        amounts = {abs(cell.number) * factor for table in tables for row in table.rows for cell in row.cells}
        found = {quoted for quoted, step in self._quoted if any(abs(each - quoted) <= step / 2 for each in amounts)}
        return len(found) >= _FEWEST_QUOTED

    def _tables_with(self, name: str) -> list[Table]:
        notes = ((table, (column and column.scale_note) or table.scale_note) for table, column in self._statements())
        return [table for table, note in notes if note and _WRITTEN[name].search(note.spot.text)]

    @cached_property
    def _quoted(self) -> list[tuple[Decimal, Decimal]]:
        """Each amount in the text whose scale is spelt out, with the worth of its last digit."""
        words = " ".join(map(self._document.text, self._origin.pages)).split()
        mark = decimal_mark_shown_by(words) or "."
        quoted = []
        for index in range(len(words)):
            number, end = number_in_sentence(words, index, mark) or (None, 0)
            if number and number.scale and len(significant_digits(number.amount)) >= TELLING_DIGITS:
                step = Decimal(10) ** int(number.amount.as_tuple().exponent) * number.scale
                if not _abbreviation_for(number.scale, " ".join(words[index:end])):
                    quoted.append((abs(number.amount) * number.scale, step))
        return quoted

    @cached_property
    def _marks(self) -> set[str | None]:
        origin = self._origin
        is_lender = any(has_word("revenue.lender", row.text) for table, _ in self._statements() for row in table.rows)
        writes_mm = re.search(r"\$ (?:\d+ )*mm\b|\bmm \$", origin.text)
        return {origin.language, origin.country, "lender" if is_lender else None, "MM" if writes_mm else None}

    @cached_property
    def _origin(self) -> Origin:
        return Origin(self._document, max((table.pages[0] for table, _ in self._statements()), default=0))


@lru_cache(maxsize=1024)
def _abbreviation_for(factor: Decimal, text: str) -> tuple[str, str] | None:
    """The name and printed form of the abbreviation that gave this factor, unless the text spells the factor out."""
    for name, written in _WRITTEN.items():
        if factor == 10 ** _ABBREVIATIONS[name]["usual"] and (match := written.search(text)):
            rest = scale_mentions().finditer(spaced(written.sub(" ", text)))
            return None if factor in map(factor_of, rest) else (name, match[0])
    return None
