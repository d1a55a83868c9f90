"""What importing a sheet would do. It is stored as JSON, and the screen, the API and the command all show it."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from extraction.fields import FieldType
from extraction.values import Blank


@dataclass(frozen=True, slots=True)
class Change:
    field: str
    label: str
    type: FieldType
    was: str | None
    was_blank: Blank | None
    text: str | None
    warning: str


@dataclass(frozen=True, slots=True)
class PreviewedDocument:
    """`place` is its first row in the sheet, and `given` counts its values there."""

    id: UUID
    file_name: str
    issuer: str
    place: str
    given: int
    changes: list[Change]
    unchecked: list[str]
    # Failed checks and contradictions. With any, the document is left alone unless a person confirms it.
    objections: list[str]
    # The import is only its first review.
    second_review: bool

    def goes_ahead(self, confirmed: Collection[UUID]) -> bool:
        return not self.objections or self.id in confirmed


@dataclass(frozen=True, slots=True)
class Preview:
    """Any problem stops the whole import, and then no document is checked."""

    documents: list[PreviewedDocument]
    already_approved: int
    problems: list[str]
    scales: list[str]
    ignored_sheets: list[str]
    ignored_columns: list[str]
    ignored_rows: list[str]

    @property
    def passing(self) -> list[PreviewedDocument]:
        return [each for each in self.documents if not each.objections]

    @property
    def failing(self) -> list[PreviewedDocument]:
        return [each for each in self.documents if each.objections]

    @property
    def second_reviews(self) -> int:
        return sum(each.second_review for each in self.documents)
