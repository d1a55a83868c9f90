from datetime import timedelta

from reviewapp.history_import.importing import fail_import, forget_old_previews, run_check, run_import
from reviewapp.jobs.registry import job, periodic

job("check-history", queue="background", lease=timedelta(hours=2), on_give_up=fail_import)(run_check)
job("import-history", queue="background", lease=timedelta(hours=2), on_give_up=fail_import)(run_import)
periodic("forget-import-previews", every=timedelta(days=1))(forget_old_previews)
