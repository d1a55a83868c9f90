from datetime import timedelta

from reviewapp.intake import history
from reviewapp.jobs.registry import job, periodic


@job("import-history", queue="background", lease=timedelta(hours=2), on_give_up=history.fail_import)
def import_history(*, import_id: int) -> None:
    history.run_import(import_id)


@periodic("forget-import-previews", every=timedelta(days=1))
def forget_import_previews() -> None:
    history.forget_old_previews()
