from reviewapp.documents.models.document import UNDECIDED, Document, Priority, Run, Stage, Status
from reviewapp.documents.models.review import Opening, Question, Review, ReviewOutcome
from reviewapp.documents.models.values import Correction, CorrectionState, Edit, FieldState, FieldValue, SecondLook

__all__ = [
    "UNDECIDED",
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
    "Run",
    "SecondLook",
    "Stage",
    "Status",
]
