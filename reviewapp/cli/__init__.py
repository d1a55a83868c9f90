"""The `errata` command. Each of its commands is a module in `management/commands/`."""
