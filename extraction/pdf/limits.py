"""How much one file may cost."""

from dataclasses import dataclass

from extraction.errors import LimitExceededError

MEGABYTE = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Limits:
    max_bytes: int = 200 * MEGABYTE
    max_pages: int = 2000
    seconds: float = 600
    memory_bytes: int = 2048 * MEGABYTE
    max_zip_files: int = 500

    def check_size(self, size: int) -> None:
        if size > self.max_bytes:
            raise LimitExceededError(f"The file is larger than the limit of {megabytes(self.max_bytes)}.")

    def check_pages(self, count: int) -> None:
        if count > self.max_pages:
            raise LimitExceededError(f"The file has {count:,} pages; the limit is {self.max_pages:,}.")


DEFAULT_LIMITS = Limits()


def megabytes(size: int) -> str:
    return f"{round(size / MEGABYTE, 3):,g} MB"
