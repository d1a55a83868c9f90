"""A figure that is known only by the heading over it may be the first of several. The heading does not say which."""

from collections.abc import Iterable

from extraction.fields import FieldSpec
from extraction.values import Value

ONE_OF_SEVERAL = "This is the first of several figures under its heading, and their total is printed below them."


def doubted_if_totalled(first: Value, below: Iterable[Value | None], spec: FieldSpec) -> Value:
    """`below` is what stands under it, the nearest first, with None for whatever is no figure."""
    amounts = [spec.handler.amount(first.text)]
    for value in below if amounts[0] is not None else ():
        if not value or (amount := spec.handler.amount(value.text)) is None:
            break
        if amount != amounts[0] and amount == sum(filter(None, amounts)):
            return first.doubted(ONE_OF_SEVERAL).with_runners_up([value])
        amounts.append(amount)
    return first
