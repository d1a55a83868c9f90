from datetime import timedelta

from django.utils import timezone

from reviewapp.jobs.models import Job, JobState
from reviewapp.jobs.registry import periodic

KEEP_FAILED = timedelta(days=30)


@periodic("jobs.forget_failed", every=timedelta(days=1))
def forget_failed() -> None:
    Job.objects.filter(state=JobState.FAILED, due_at__lt=timezone.now() - KEEP_FAILED).delete()
