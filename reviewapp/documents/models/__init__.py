from reviewapp.documents.models.document import UNDECIDED, Document, Priority, Run, Stage, Status
from reviewapp.documents.models.review import Question, Review, ReviewOutcome
from reviewapp.documents.models.values import Correction, CorrectionState, Edit, FieldState, FieldValue

__all__ = [
    "UNDECIDED",
    "Correction",
    "CorrectionState",
    "Document",
    "Edit",
    "FieldState",
    "FieldValue",
    "Priority",
    "Question",
    "Review",
    "ReviewOutcome",
    "Run",
    "Stage",
    "Status",
]
