"""Builds .venv from requirements.lock with uv, using nothing but the standard library to get there."""

import fcntl
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LOCK = ROOT / "requirements.lock"
VENV = ROOT / ".venv"
INSTALLED = VENV / "requirements.lock"
OWN_UV = VENV / "bin" / "uv"


def succeeds(*command: object) -> bool:
    return subprocess.run([str(part) for part in command], stdin=subprocess.DEVNULL, check=False).returncode == 0


def find_pip(scratch: Path) -> list[object]:
    if subprocess.run([sys.executable, "-m", "pip", "--version"], capture_output=True, check=False).returncode == 0:
        return [sys.executable, "-m", "pip"]
    if succeeds(sys.executable, "-m", "venv", scratch / "pip"):
        return [scratch / "pip" / "bin" / "python", "-m", "pip"]
    sys.exit("errata: this Python has neither pip nor venv. Install uv, or on Debian and Ubuntu, python3-venv.")


def find_uv(scratch: Path) -> Path:
    if found := shutil.which("uv") or shutil.which(OWN_UV):
        return Path(found)
    print("Getting uv ...", flush=True)
    os.environ.update(PIP_ROOT_USER_ACTION="ignore", PIP_DISABLE_PIP_VERSION_CHECK="1", PIP_REQUIRE_VIRTUALENV="0")
    if not succeeds(*find_pip(scratch), "install", "--quiet", "--only-binary=:all:", "--target", scratch, "uv"):
        sys.exit("errata: uv could not be downloaded. Check the network, or install uv yourself, and try again.")
    return scratch / "bin" / "uv"


def build(scratch: Path) -> None:
    if index := os.environ.get("PIP_INDEX_URL"):
        os.environ.setdefault("UV_DEFAULT_INDEX", index)
    uv = find_uv(scratch)
    python = VENV / "bin" / "python"
    INSTALLED.unlink(missing_ok=True)
    if not python.exists() and not succeeds(uv, "venv", "-q", "--allow-existing", "--python", sys.executable, VENV):
        sys.exit(f"errata: {VENV} could not be created.")
    if not OWN_UV.exists():
        OWN_UV.unlink(missing_ok=True)
        shutil.copy(uv, OWN_UV) if uv.is_relative_to(scratch) else OWN_UV.symlink_to(uv)
    print("Installing Python packages. The first time, this takes a minute or two ...", flush=True)
    quiet = [] if sys.stderr.isatty() else ["--quiet"]
    if not succeeds(uv, "pip", "install", *quiet, "--python", python, "--compile-bytecode", "--no-deps", "-r", LOCK):
        sys.exit("errata: the packages could not be installed. Run the command again to resume.")
    shutil.copyfile(LOCK, INSTALLED)


def main() -> None:
    with LOCK.open("rb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if (VENV / "bin" / "python").exists() and INSTALLED.exists() and INSTALLED.read_bytes() == lock.read():
            return
        if not os.access(VENV if VENV.exists() else ROOT, os.W_OK):
            sys.exit(f"errata: cannot write to {VENV}. Use a checkout of your own.")
        with tempfile.TemporaryDirectory() as scratch:
            build(Path(scratch))


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
