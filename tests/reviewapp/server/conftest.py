import os
import shutil

import pytest


@pytest.fixture
def needs():
    def need(*programs):
        if missing := [name for name in programs if not shutil.which(name)]:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {' and '.join(missing)} on PATH")

    return need
