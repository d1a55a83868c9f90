from datetime import timedelta

from reviewapp.jobs.queue import enqueue
from reviewapp.jobs.registry import job, periodic
from reviewapp.notices import slack, webhook_editing
from reviewapp.notices.models import SlackNotice
from reviewapp.notices.webhook_delivery import deliver

# These attempts cover faults in Errata. A receiver's failures are retried on the schedule in delivery.py.
job("deliver-webhook", queue="notices", lease=timedelta(minutes=2), max_attempts=10, counts_as_pending=False)(deliver)
job("post-to-slack", queue="notices", max_attempts=5, counts_as_pending=False)(slack.post_waiting_notices)
periodic("prune-deliveries", every=timedelta(days=1))(webhook_editing.prune_log)


@periodic("catch-up-on-slack", every=timedelta(hours=1), queue="notices")
def catch_up_on_slack() -> None:
    if SlackNotice.objects.exists():
        enqueue("post-to-slack")
