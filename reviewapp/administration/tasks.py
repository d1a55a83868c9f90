from datetime import timedelta

from reviewapp.administration.field_changes import follow_field, follow_table
from reviewapp.jobs.registry import job

job("follow-field", queue="learning", lease=timedelta(hours=1))(follow_field)
job("follow-table", queue="learning", lease=timedelta(hours=1))(follow_table)
