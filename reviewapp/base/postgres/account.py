"""The account that PostgreSQL runs under: ours, or an unprivileged one, since it refuses to run as root."""

import os
import pwd
import stat
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from reviewapp.base.folders import is_root


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int

    @classmethod
    def for_database(cls) -> "Account":
        if not is_root():
            return cls(os.geteuid(), os.getegid())
        try:
            entry = pwd.getpwnam(settings.ERRATA_POSTGRES_USER)
        except KeyError:
            raise ImproperlyConfigured(
                f"There is no account {settings.ERRATA_POSTGRES_USER!r} to run PostgreSQL. Set ERRATA_POSTGRES_USER."
            ) from None
        return cls(entry.pw_uid, entry.pw_gid)

    def launch(self, *command: str | Path, output: IO[bytes]) -> "subprocess.Popen[bytes]":
        """Start a program in a session of its own, where a signal to our process group does not reach it."""
        switch = is_root()
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd="/",
            env={"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"},
            user=self.uid if switch else None,
            group=self.gid if switch else None,
            extra_groups=[] if switch else None,
            start_new_session=True,
        )

    def make_private(self, folder: Path) -> None:
        """Create a folder that only this account can enter, or check that the one there is such a folder."""
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid not in (self.uid, os.geteuid()):
            raise ImproperlyConfigured(
                f"{folder} is a link or belongs to another account, so it will not be used. "
                "Run errata as the account that runs the instance."
            )
        if is_root():
            os.chown(folder, self.uid, self.gid)
        folder.chmod(0o700)

    def require_access_to(self, path: Path, variable: str) -> None:
        for folder in reversed(path.parents):
            if is_root() and not self._may_enter(folder):
                raise ImproperlyConfigured(
                    f"PostgreSQL cannot run as root, and its account ({settings.ERRATA_POSTGRES_USER}) may not enter "
                    f"{folder}. Set {variable} to a folder elsewhere, such as under /var/lib, or run as another user."
                )

    def _may_enter(self, folder: Path) -> bool:
        found = folder.stat()
        if found.st_uid == self.uid:
            return bool(found.st_mode & stat.S_IXUSR)
        return bool(found.st_mode & (stat.S_IXGRP if found.st_gid == self.gid else stat.S_IXOTH))
