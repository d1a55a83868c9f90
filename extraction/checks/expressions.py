"""The arithmetic that an admin writes in checks and formulas. It is parsed, never executed as code."""

import ast
import operator
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

LONGEST = 300
_SYMBOLS = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "÷": "/"})
_OPERATORS: dict[type[ast.operator], Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


@dataclass(frozen=True, slots=True)
class Parser:
    """It raises ValueError, with a message that calls the text a `noun` and says `how` to write one."""

    noun: str
    how: str

    def parse(self, text: str) -> ast.expr:
        """Each `ast.Name` has a field's name, and each `ast.Constant` a number as it was written, in text."""
        if len(text) > LONGEST:
            raise ValueError(f"A {self.noun} can be at most {LONGEST} characters long.")
        source = re.sub(r"(?<![<>=!])=(?!=)", "==", text.translate(_SYMBOLS).replace("<>", "!=")).lower()
        if re.search(r"\d,\d", source):
            raise ValueError("Write numbers without separators, and decimals with a point: 1500000 or 0.5.")
        # Names get the prefix "f_" while Python parses them, so that a field may be called "yield" or "class".
        source = re.sub(r"\b(?!abs\s*\()(?=[a-z_])", "f_", source)
        try:
            tree = ast.parse(source, mode="eval").body
        except (SyntaxError, ValueError):
            raise ValueError(f"The {self.noun} cannot be read. {self.how}") from None
        for node in ast.walk(tree):
            if isinstance(node, ast.Name):
                node.id = node.id.removeprefix("f_")
            elif isinstance(node, ast.Constant):
                # A float would lose digits.
                node.value = ast.get_source_segment(source, node)
        return tree

    def fields_in(self, sides: Iterable[ast.expr]) -> tuple[str, ...]:
        """The fields that they name, each once, from the left. Anything that `evaluate` cannot do is refused."""
        fields = tuple(dict.fromkeys(name for side in sides for name in self._names(side)))
        if not fields:
            raise ValueError(f"The {self.noun} names no field. {self.how}")
        return fields

    def _names(self, node: ast.expr) -> Iterator[str]:
        match node:
            case ast.Name(id=name):
                yield name
            case ast.Constant(value=str(number)) if re.fullmatch(r"(\d[\d_]*\.?|\.\d)[\d_]*(e[-+]?\d\d?)?", number):
                pass
            case (
                ast.UnaryOp(op=ast.USub() | ast.UAdd(), operand=operand)
                | ast.Call(func=ast.Name(id="abs"), args=[operand], keywords=[])
            ):
                yield from self._names(operand)
            case ast.BinOp(left=left, op=operation, right=right) if type(operation) in _OPERATORS:
                yield from self._names(left)
                yield from self._names(right)
            case _:
                raise ValueError(f"The {self.noun} uses something that {self.noun}s cannot. {self.how}")


def require_known(names: Iterable[str], field_names: Collection[str]) -> None:
    if unknown := [name for name in names if name not in field_names]:
        choice = f"Choose from: {', '.join(sorted(field_names))}." if field_names else "It has none to choose from."
        raise ValueError(f"“{unknown[0]}” is not a numeric field of this type. {choice}")


def evaluate(node: ast.expr, amounts: Mapping[str, Decimal]) -> Fraction:
    """Exactly, of an expression that `Parser.fields_in` has passed. Raises ZeroDivisionError."""
    match node:
        case ast.Name(id=name):
            return Fraction(amounts[name])
        case ast.Constant(value=str(number)):
            return Fraction(number)
        case ast.UnaryOp(op=sign, operand=operand):
            return evaluate(operand, amounts) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.Call(args=[operand]):
            return abs(evaluate(operand, amounts))
    assert isinstance(node, ast.BinOp)
    return _OPERATORS[type(node.op)](evaluate(node.left, amounts), evaluate(node.right, amounts))


def in_labels(text: str, labels: Mapping[str, str]) -> str:
    """With each field's label in place of its name."""
    return re.sub(r"\w+", lambda word: labels.get(word[0].lower(), word[0]), text)
