"""Forms for the lessons about a box on a form."""

from dataclasses import replace
from typing import Any

from django import forms

from extraction.lessons.kinds import Filling, LabelLesson, Piece, RegionLesson, Side
from reviewapp.screens.memory.forms.rule_form import RuleForm, text_field

_SIDES = [(Side.RIGHT, "Right of the label"), (Side.BELOW, "Under the label"), (Side.ABOVE, "Over the label")]
_PIECES = [(Piece.WHOLE, "All of it"), (Piece.FIRST, "Its first part"), (Piece.LAST, "Its last part")]
_PRINTINGS = [(0, "The first"), (1, "The second"), (2, "The third"), (-1, "The last")]
_EDGES = ("left", "top", "right", "bottom")


def _piece_field() -> forms.TypedChoiceField:
    help_text = "A range such as 3/9/24 - 3/24/24 has two parts, and so has a code such as 4021/2."
    return forms.TypedChoiceField(label="Of what is there, take", help_text=help_text, choices=_PIECES, coerce=Piece)


def _edge_field(name: str) -> forms.FloatField:
    return forms.FloatField(label=f"{name.capitalize()} edge (% of the page)", min_value=0, max_value=100)


class LabelForm(RuleForm[LabelLesson]):
    label = text_field("The label", "As the form prints it.", required=True)
    side = forms.TypedChoiceField(label="The value is", choices=_SIDES, coerce=Side)
    piece = _piece_field()
    occurrence = forms.TypedChoiceField(label="If the label is printed several times", choices=_PRINTINGS, coerce=int)
    row = text_field("The value's row", "Only for a label that heads a column, such as the row Total under Amount.")

    def initial_from(self, lesson: LabelLesson) -> dict[str, Any]:
        own = {name: getattr(lesson, name) for name in ("label", "side", "occurrence", "row")}
        return own | {"piece": lesson.filling.piece}

    def clean_row(self) -> str:
        if (row := self.cleaned_data["row"]) and self.cleaned_data.get("side") != Side.BELOW:
            raise forms.ValidationError("A value has a row only if it is under its label.")
        return str(row)

    def build(self, given: dict[str, Any]) -> LabelLesson:
        """The places that were learned are those of the old box, so they stay only if just the part changes."""
        filling = _for_another_text(self.base.filling if self.base else Filling(), given["piece"])
        if self.base and not self.was_edited("label", "side", "occurrence", "row"):
            return replace(self.base, filling=filling)
        return LabelLesson(given["label"], given["side"], given["occurrence"], row=given["row"], filling=filling)


class RegionForm(RuleForm[RegionLesson]):
    page = forms.IntegerField(help_text="The last page is -1.", min_value=-1, max_value=100_000)
    left, top, right, bottom = map(_edge_field, _EDGES)
    piece = _piece_field()

    def initial_from(self, lesson: RegionLesson) -> dict[str, Any]:
        edges = {name: round(100 * edge, 1) for name, edge in zip(_EDGES, lesson.box, strict=True)}
        return edges | {"page": lesson.page, "piece": lesson.filling.piece}

    def build(self, given: dict[str, Any]) -> RegionLesson:
        """Its landmarks hold for the whole of their page."""
        left, top, right, bottom = (round(given[name] / 100, 3) for name in _EDGES)
        landmarks = self.base.landmarks if self.base and not self.was_edited("page") else ()
        filling = _for_another_text(self.base.filling if self.base else Filling(), given["piece"])
        return RegionLesson(given["page"], (left, top, right, bottom), landmarks, filling)


def _for_another_text(learned: Filling, piece: Piece) -> Filling:
    """Without the old text's shape and ending. The form's order of dates, scale and sign stay."""
    return Filling(piece, day_first=learned.day_first, scale=learned.scale, negated=learned.negated)
