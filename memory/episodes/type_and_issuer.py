"""Lessons about who a filing is from and what it is. They are needed before there is an issuer to recall for."""

from extraction.fields import FieldSpec, FieldType
from extraction.lessons.keys import printed_subject
from extraction.lessons.kinds import IdentityLesson
from memory.issuers.registry import find_issuer
from memory.layouts.senders import is_date_or_address
from memory.models import Filing

ISSUER = FieldSpec("(issuer)", "Issuer", FieldType.TEXT)
DOC_TYPE = FieldSpec("(type)", "Document type", FieldType.TEXT)
IDENTITY_FIELDS = {each.name: each for each in (ISSUER, DOC_TYPE)}


def identity_field(lesson: IdentityLesson) -> FieldSpec:
    """The made-up field under which an identity fact is stored. No real field can have such a name."""
    return ISSUER if lesson.issuer else DOC_TYPE


def identity_lessons(filing: Filing) -> list[IdentityLesson]:
    """The lessons that would lead from the filing's cover to the issuer and type that it has now."""
    lessons = []
    if filing.issuer and _is_telling(filing.printed_name) and find_issuer(filing.printed_name) != filing.issuer:
        namesakes = Filing.objects.filter(name_subject=filing.name_subject, approved_at__isnull=False)
        # If another issuer has approved filings under this name, the lesson would send those to the wrong issuer.
        if not namesakes.exclude(issuer=filing.issuer).exclude(pk=filing.pk).exists():
            lessons.append(IdentityLesson(filing.printed_name, issuer=filing.issuer.name))
    if _is_telling(filing.printed_title) and filing.classified_as != filing.doc_type:
        lessons.append(IdentityLesson(filing.printed_title, doc_type=filing.doc_type))
    return lessons


def _is_telling(printed: str) -> bool:
    """A date or an address says nothing of what a document is, or of whose it is."""
    return bool(printed_subject(printed)) and not is_date_or_address(printed)
