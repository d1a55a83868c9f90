import logging
from datetime import timedelta

from memory.embeddings import EmbedderUnavailableError
from memory.episodes.summaries import archive_old_episodes
from memory.models import Episode, Fact
from memory.store import Subject
from memory.upkeep import reindex
from reviewapp.jobs.queue import enqueue
from reviewapp.jobs.registry import job, periodic
from reviewapp.memory_admin import email_digest, policy, recall_job, transfer, upgrade

logger = logging.getLogger(__name__)

job("advance-recall", queue="learning", on_give_up=recall_job.give_up)(recall_job.advance)
job("import-memory", queue="background", lease=timedelta(hours=2), on_give_up=transfer.give_up)(transfer.finish_import)
job("follow-time-to-live", queue="learning", lease=timedelta(hours=1))(policy.follow_time_to_live)
job("rejudge-playbooks", queue="background", lease=timedelta(hours=1))(policy.reassess_playbooks)
job("upgrade-findings", queue="learning", lease=timedelta(hours=1))(upgrade.upgrade_findings)
job("upgrade-facts", queue="learning", lease=timedelta(hours=1))(upgrade.upgrade_facts)
job("upgrade-forms", queue="learning", lease=timedelta(hours=1))(upgrade.upgrade_forms)
job("upgrade-layouts", queue="learning", lease=timedelta(hours=1))(upgrade.upgrade_layouts)
job("upgrade-waiting-forms", queue="learning", lease=timedelta(hours=1))(upgrade.upgrade_waiting_forms)
periodic("archive-episodes", every=timedelta(days=1))(archive_old_episodes)


@periodic("reindex-memory", every=timedelta(days=91), lease=timedelta(hours=3))
def reindex_memory() -> None:
    if not (Episode.objects.exists() or Fact.objects.exists()):
        return
    for subject in Subject:
        _reembed_next(subject, after=0, everything=True)
    reindex.rebuild_indexes()


@periodic("follow-embedding-model", every=timedelta(minutes=30))
def follow_embedding_model() -> None:
    for subject in Subject:
        if reindex.outdated(subject).exists():
            _reembed_next(subject, after=0, everything=False)


@job("reembed", queue="background", counts_as_pending=False)
def reembed(subject: str, after: int, everything: bool) -> None:
    try:
        keys = reindex.reembed_batch(Subject(subject), after=after, everything=everything)
    except EmbedderUnavailableError as error:
        logger.warning("Memory keeps its present vectors: %s", error)
        return
    if keys:
        _reembed_next(Subject(subject), after=keys[-1], everything=everything)


def _reembed_next(subject: Subject, *, after: int, everything: bool) -> None:
    enqueue("reembed", key=f"{subject}:{everything}", subject=subject.value, after=after, everything=everything)


periodic("send-digest", every=timedelta(days=1), queue="notices")(email_digest.send_digest)
