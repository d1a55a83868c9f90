"""Describing a row so that it can be found again."""

from decimal import Decimal

from extraction.fields import FieldSpec
from extraction.lessons.filing_index import CellPosition, FilingIndex, sign_of
from extraction.lessons.find.columns import current_columns_for, learn_column
from extraction.lessons.find.decimal_mark import THOUSAND, may_part_thousands
from extraction.lessons.find.periods import is_for_earlier_period
from extraction.lessons.find.scales import learn_scale
from extraction.lessons.find.signs import effect_on_profit
from extraction.lessons.find.tables import place_of
from extraction.lessons.kinds import RowDescription
from extraction.text.likeness import likeness

_LOOK_ALIKES = 8


def describe_row(filing: FilingIndex, spec: FieldSpec, position: CellPosition, amount: Decimal) -> RowDescription:
    """`amount` is what the cell should be read as, which gives its scale and sign."""
    grid, index, number = position.grid, position.index, position.number or Decimal(0)
    field_type = position.type_for(spec, amount)
    read = filing.value_at(position, field_type)
    scale = Decimal(f"{abs(amount / number).normalize():f}") if number else read.scale
    is_misread = may_part_thousands(position) and scale >= THOUSAND
    if is_misread:
        scale /= THOUSAND
    negated = sign_of(number) != sign_of(amount)
    current = current_columns_for(filing, spec, position.table)
    by_default = current[:1] == [position.column] and (len(current) == 1 or not position.column.heading)
    others = [(likeness(position.name, name), name) for other, name in enumerate(grid.names) if other != index]
    look_alikes = dict.fromkeys(name for score, name in sorted(others, key=lambda pair: -pair[0]) if score > 0.1)
    return RowDescription(
        label=grid.labels[index],
        place=place_of(filing, grid, position.name),
        section=grid.sections[index][-2:],
        above=grid.neighbour(index - 1),
        below=grid.neighbour(index + 1),
        look_alikes=tuple(look_alikes)[:_LOOK_ALIKES],
        occurrence=grid.keys[:index].count(grid.keys[index]),
        negated=negated,
        effect=effect_on_profit(position) * (-1 if negated else 1),
        value_sign=sign_of(amount) or 1,
        per_share_figures=grid.is_per_share(index) and abs(amount) <= abs(number),
        column=None if by_default else learn_column(filing, position),
        scale=None if scale == read.scale else learn_scale(filing, read, scale),
        earlier_period=bool(is_for_earlier_period(filing, grid)),
        whole_number=is_misread or (spec.handler.is_large and number.as_tuple().exponent == 0),
    )
