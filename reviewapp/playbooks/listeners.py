"""What follows the end of a review, and every change to a playbook."""

from django.conf import settings

from extraction.agent.notation import write_step
from extraction.agent.tools import THOROUGH_OCR
from memory.models import Filing
from memory.playbooks.models import Source, VersionStatus
from memory.playbooks.versions import Event
from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.jobs.queue import enqueue


def review_ended(filing: Filing, outcome: str) -> None:
    if settings.ERRATA_MEMORY and filing.field_specs and outcome != "rejected":
        enqueue("learn-playbook", key=filing.key, document_id=filing.key)


def playbook_changed(event: Event) -> None:
    version, playbook, content = event.version, event.version.playbook, event.version.content
    record(
        event.actor if isinstance(event.actor, User) else None,
        f"playbook.{event.action}",
        playbook,
        version=version.number,
        status=version.status,
        doc_type=playbook.doc_type,
        issuer=playbook.issuer.name if playbook.issuer else None,
        steps=[write_step(step) for step in content.steps],
        **{name: each for name, each in version.content_json.items() if name not in ("steps", "learned") and each},
        reason=event.reason,
    )
    # A shortcut gives the same values sooner, which is no reason to read waiting documents again.
    is_shortcut = version.source in (Source.LEARNED, Source.RETIRED) and THOROUGH_OCR not in content.steps
    if version.status == VersionStatus.ACTIVE and not is_shortcut:
        issuer_id, doc_type = playbook.issuer_id, playbook.doc_type
        enqueue("apply-lessons", key=f"{issuer_id}:{doc_type}", issuer_id=issuer_id, doc_type=doc_type)
