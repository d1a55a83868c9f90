"""Each test run gets its own data folder and PostgreSQL, so runs never meet each other or a real instance."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if name.startswith(("ERRATA_", "DATABASE_URL")) and not name.startswith(
        ("ERRATA_HOME", "ERRATA_POSTGRES", "ERRATA_TEST")
    ):
        del os.environ[name]
os.environ["ERRATA_DATA_DIR"] = tempfile.mkdtemp(prefix="errata-tests-")
os.environ["ERRATA_EMBEDDING_MODEL"] = "off"
atexit.register(shutil.rmtree, os.environ["ERRATA_DATA_DIR"], ignore_errors=True)

from reviewapp.settings import *  # noqa: E402, F403
from reviewapp.settings import ERRATA_POSTGRES_OPTIONS  # noqa: E402

ERRATA_POSTGRES_OPTIONS.update(fsync="off", full_page_writes="off", shared_buffers="64MB")
# Tests run jobs themselves, with `run_jobs`, or start a real worker, with `instance`.
ERRATA_BROKER_URL = "memory://"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise every test client would list all static files again.
WHITENOISE_AUTOREFRESH = True
