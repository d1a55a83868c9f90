"""Running an instance: its web, worker and beat processes, and their supervisor."""
