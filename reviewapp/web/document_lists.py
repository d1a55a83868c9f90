"""What the screens that list documents share."""

from uuid import UUID

from reviewapp.documents.models import Document

PAGE_SIZE = 50
# The value of the queue's `assignee` filter that selects unassigned documents.
NOBODY = "nobody"


def load_for_listing(ids: list[UUID]) -> list[Document]:
    """In the order given. This is apart from the search, so that only the documents on one page are joined."""
    related = Document.objects.select_related("issuer", "doc_type", "assignee", "claimed_by", "decided_by")
    found = related.defer("witnesses", "classification", "expected").in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]
