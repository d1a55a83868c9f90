from datetime import timedelta

from reviewapp.history_import import importing
from reviewapp.jobs.registry import job, periodic


@job("import-history", queue="background", lease=timedelta(hours=2), on_give_up=importing.fail_import)
def import_history(*, import_id: int) -> None:
    importing.run_import(import_id)


@periodic("forget-import-previews", every=timedelta(days=1))
def forget_import_previews() -> None:
    importing.forget_old_previews()
