from reviewapp.documents.models.document import UNDECIDED, Document, Priority, Run, Stage, Status
from reviewapp.documents.models.review import Opening, Question, Review, ReviewOutcome
from reviewapp.documents.models.tables import CellName, ReviewedRow, ReviewedTable, StoredCell, StoredTable
from reviewapp.documents.models.values import (
    Correction,
    CorrectionState,
    Edit,
    FieldState,
    FieldValue,
    SecondLook,
    StoredValue,
)

__all__ = [
    "UNDECIDED",
    "CellName",
    "Correction",
    "CorrectionState",
    "Document",
    "Edit",
    "FieldState",
    "FieldValue",
    "Opening",
    "Priority",
    "Question",
    "Review",
    "ReviewOutcome",
    "ReviewedRow",
    "ReviewedTable",
    "Run",
    "SecondLook",
    "Stage",
    "Status",
    "StoredCell",
    "StoredTable",
    "StoredValue",
]
