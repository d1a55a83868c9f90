"""Who has seen a document's values, so that none is changed behind their back."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Max

from reviewapp.accounts.models import User
from reviewapp.documents.locking import lock_all
from reviewapp.documents.models import Document, Opening, Status


def note_opened(documents: Iterable[Document], user: User) -> None:
    """Call it before loading their values, so that a refresh either is in them or knows that they were seen."""
    versions = {each.pk: each.version for each in documents if each.status == Status.IN_REVIEW}
    known = dict(Opening.objects.filter(document__in=versions, user=user).values_list("document", "version"))
    if new := [pk for pk, version in versions.items() if version > known.get(pk, 0)]:
        with transaction.atomic():
            lock_all(Document.objects.filter(pk__in=new).only("pk"))
            Opening.objects.bulk_create(
                [Opening(document_id=pk, user=user, version=versions[pk]) for pk in new],
                update_conflicts=True,
                unique_fields=["document", "user"],
                update_fields=["version"],
            )


def last_opened(document: Document, user: User | None = None) -> int | None:
    """The latest version that the user has been shown or, if they have been shown none, that anybody has."""
    own = document.openings.filter(user=user).values_list("version", flat=True).first() if user else None
    return own or document.openings.aggregate(last=Max("version"))["last"]
