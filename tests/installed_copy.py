"""Installs Errata outside the checkout and sees that it serves: `python -m tests.installed_copy [REQUIREMENT]`.

With no requirement, such as a git URL, it builds the wheel from the source distribution and installs that.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.instances import ROOT, Instance, wait_for


def uv(*arguments):
    subprocess.run(["uv", "--quiet", *map(str, arguments)], check=True)


def install(folder, requirement=None):
    if requirement is None:
        uv("build", "--out-dir", folder / "dist", ROOT)
        (requirement,) = (folder / "dist").glob("*.whl")
    uv("venv", "--python", sys.executable, folder / "venv")
    python = folder / "venv" / "bin" / "python"
    uv("pip", "install", "--python", python, "--constraint", ROOT / "requirements.lock", requirement)
    return python.with_name("errata")


def check(errata):
    with Instance([str(errata)], PYTHONPATH="") as instance:
        instance.serve("--demo")
        password = wait_for(lambda: re.search(r"Username: admin\s+Password: (\S+)", instance.output()), "the login")[1]
        assert instance.sign_in("admin", password).status_code == 302
        api = instance.api()
        ready = wait_for(lambda: api.get("/documents?status=in_review").json()["items"], "a demo filing", seconds=300)
        for path in ("/", f"/documents/{ready[0]['id']}", "/api/v1/docs"):
            page = instance.http.get(path, follow_redirects=True).raise_for_status()
            assets = re.findall(r'(?:src|href)="(/static/[^"#]+)', page.text)
            assert assets, path
            for asset in set(assets):
                instance.http.get(asset).raise_for_status()
        instance.stop()
        assert instance.server.returncode == 0, instance.output()
        assert "Traceback" not in instance.output(), instance.output()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check(install(Path(scratch), *sys.argv[1:]))
    print("The installed copy serves its pages and reads a filing.")
