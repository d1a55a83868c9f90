from reviewapp.documents.models.document import UNDECIDED, Document, Priority, Run, Stage, Status
from reviewapp.documents.models.review import Outcome, Question, Review
from reviewapp.documents.models.values import Correction, CorrectionState, Edit, FieldState, FieldValue

__all__ = [
    "UNDECIDED",
    "Correction",
    "CorrectionState",
    "Document",
    "Edit",
    "FieldState",
    "FieldValue",
    "Outcome",
    "Priority",
    "Question",
    "Review",
    "Run",
    "Stage",
    "Status",
]
