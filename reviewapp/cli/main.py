"""The `errata` command, which is Django's `manage.py` with a help page and errors of its own."""

import os
import sys
import tomllib
from importlib import import_module, metadata
from pathlib import Path

from botocore.exceptions import BotoCoreError, ClientError
from django.core.exceptions import ImproperlyConfigured
from django.core.management import ManagementUtility
from django.db import OperationalError

OVERVIEW = """usage: errata COMMAND [OPTIONS]

Running
  serve           Run a whole instance on this machine; --demo adds filings to try it on
  web             Run only the web app
  worker          Run only workers
  beat            Run only beat, which recovers lost work and queues periodic jobs
  migrate         Bring a database of your own up to date

People
  adduser         Create a user, and print their password
  changepassword  Print a new password for a user
  token           Print a new API token for a user

Documents and values
  extract         Print one file's values, with no database
  ingest          Queue files, or watch a folder
  import-history  Import values that were approved elsewhere
  export          Write approved values as CSV, XLSX or JSON
  demo            Add filings of made-up issuers

Upkeep
  backup          Write the database and the stored files to one file
  restore         Check a backup, and restore it into an empty instance
  verify          Check the audit log, the approved values and the stored files
  jobs            Show the jobs that wait, run or were given up
  memory          Export, import, archive or re-index memory
  check-model     Try the configured language model

`errata COMMAND --help` lists a command's options. Django's own commands work too: `errata help --commands`.
ERRATA_DATA_DIR chooses the instance."""


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        print(OVERVIEW)
    elif arguments in (["version"], ["--version"]):
        print(f"Errata {version()}")
    else:
        _run(arguments)


def version() -> str:
    """A checkout runs without being installed, and then has no metadata."""
    project = Path(__file__).parents[2] / "pyproject.toml"
    if project.with_name("manage.py").exists():
        return str(tomllib.loads(project.read_text())["project"]["version"])
    return metadata.version("errata")


def _run(arguments: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "reviewapp.settings"
    try:
        # Django would postpone a fault in the settings, and then report only that the command is unknown.
        import_module("reviewapp.settings")
        ManagementUtility(["errata", *arguments]).execute()
    except ImproperlyConfigured as error:
        sys.exit(f"errata: {error}")
    except OperationalError as error:
        sys.exit(f"errata: The database cannot be used: {str(error).strip()}")
    except (BotoCoreError, ClientError) as error:
        sys.exit(f"errata: The bucket cannot be used: {error}\nCheck the ERRATA_S3_* variables.")
    except KeyboardInterrupt:
        sys.exit(130)
