"""The `errata` command, which is Django's `manage.py` under another name."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "reviewapp.settings"
    try:
        # Django would postpone a fault in the settings, and then report only that the command is unknown.
        import reviewapp.settings  # noqa: F401

        execute_from_command_line(["errata", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(f"errata: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
