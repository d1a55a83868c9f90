"""Facts and playbooks that wait in the inbox, made without reading any document."""

from extraction.fields import FieldSpec, FieldType
from extraction.lessons.kinds import Place, RowDescription, RowLesson
from memory.facts import authoring, decisions
from memory.models import Issuer
from memory.playbooks.models import Playbook, PlaybookVersion, Source, VersionStatus
from memory.scopes import Scope

CASH = FieldSpec("cash", "Cash", FieldType.MONEY)
LABELS = ("Cash and cash equivalents, end of period", "Cash at bank and in hand", "Liquid funds")


def _new_issuer():
    name = f"Issuer {Issuer.objects.count() + 1} International Holdings Corporation"
    return Issuer.objects.create(name=name)


def expired_facts(admin, count, table="Balances"):
    """Each has three wordings, and its sentence takes two lines on a laptop's screen."""
    lesson = RowLesson(tuple(RowDescription(label, Place(title=table)) for label in LABELS))
    scopes = [Scope(_new_issuer().pk, "annual_report") for _ in range(count)]
    written = [authoring.write(lesson, field=CASH, scope=scope, actor=admin) for scope in scopes]
    return [decisions.expire(fact, actor=admin) for fact in written]


def waiting_playbooks(count):
    return [
        PlaybookVersion.objects.create(
            playbook=Playbook.objects.create(doc_type="annual_report", issuer=_new_issuer()),
            number=1,
            content_json={},
            source=Source.LEARNED,
            status=VersionStatus.PENDING,
            confidence=0.8,
        )
        for _ in range(count)
    ]
