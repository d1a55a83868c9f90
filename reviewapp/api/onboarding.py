"""How far a type has been learned."""

from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from reviewapp.api.schemas import PlainOut
from reviewapp.base.text import storable
from reviewapp.catalog.models import DocumentType
from reviewapp.tallies.first_pass import Outcome, first_pass_of

router = Router(tags=["Document types"])


class RateOut(PlainOut):
    part: int = Field(description="The values that were offered just as they were approved.")
    whole: int = Field(description="The values that were checked.")


class FieldProgressOut(Schema):
    outcomes: list[Outcome] = Field(description="One for each of `samples`.")
    early: RateOut
    lately: RateOut
    hint: str | None = Field(description="What to try, if it is not learning.")


class FirstPassOut(Schema):
    reviewed: int
    samples: list[UUID] = Field(description="The first five approved documents and the latest seven, in order.")
    new_layouts: list[UUID] = Field(description="Those of them that were the first of their layout.")
    fields: dict[str, FieldProgressOut]


@router.get("/document-types/{doc_type}/first-pass", response=FirstPassOut)
def read_first_pass(request: HttpRequest, doc_type: str) -> FirstPassOut:
    """Each field's accuracy on the first five approved documents and the latest five, or on half of them each."""
    found = first_pass_of(get_object_or_404(DocumentType, name=storable(doc_type)).name)
    fields = {
        each.field.name: {
            "outcomes": each.outcomes,
            "early": each.early,
            "lately": each.lately,
            "hint": each.hint or None,
        }
        for each in found.fields
    }
    samples = {
        "samples": [each.tally.pk for each in found.samples],
        "new_layouts": [each.tally.pk for each in found.samples if each.has_new_layout],
    }
    return FirstPassOut.model_validate({"reviewed": found.reviewed, "fields": fields, **samples})
