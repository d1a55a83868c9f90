from datetime import timedelta

from reviewapp.jobs.queue import enqueue
from reviewapp.jobs.registry import job, periodic
from reviewapp.notices import delivery, endpoints, slack
from reviewapp.notices.models import SlackNotice


# A receiver's failures are retried on the delivery's own schedule. These attempts are for ours.
@job("deliver-webhook", queue="notices", lease=timedelta(minutes=2), max_attempts=10, counts_as_pending=False)
def deliver_webhook(*, delivery_id: str) -> None:
    delivery.deliver(delivery_id)


@job("post-to-slack", queue="notices", max_attempts=5, counts_as_pending=False)
def post_to_slack() -> None:
    slack.post_waiting_notices()


@periodic("catch-up-on-slack", every=timedelta(hours=1), queue="notices")
def catch_up_on_slack() -> None:
    if SlackNotice.objects.exists():
        enqueue("post-to-slack")


@periodic("prune-deliveries", every=timedelta(days=1))
def prune_deliveries() -> None:
    endpoints.prune_log()
