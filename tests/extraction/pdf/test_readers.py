import os
import signal
import subprocess
import sys
import threading
import zlib

import pytest

from extraction.errors import LimitExceededError, UnreadableFileError
from extraction.pdf import readers
from extraction.pdf.connection import Connection
from extraction.pdf.limits import MEGABYTE, Limits
from extraction.pdf.messages import Task
from extraction.pdf.readers import ReaderPool
from tests.extraction.pdf.drawing import assembled, open_bytes, pdf_bytes, stream
from tests.instances import ROOT, is_alive, wait_for

# A few kilobytes that PDFium turns into five million objects.
COSTLY = assembled(stream(zlib.compress(b"0 0 9 9 re f\n" * 5_000_000), b"/Filter/FlateDecode"))


@pytest.fixture
def started(monkeypatch):
    """The readers that start during the test."""
    processes = []
    start = readers.Reader.__init__

    def recording(reader, *arguments):
        start(reader, *arguments)
        processes.append(reader.process)

    monkeypatch.setattr(readers.Reader, "__init__", recording)
    return processes


@pytest.fixture
def count_pages(tmp_path):
    pool = ReaderPool(size=2, keep_below=300 * MEGABYTE)
    (tmp_path / "one.pdf").write_bytes(pdf_bytes("One page"))
    yield lambda: Connection(tmp_path / "one.pdf", Limits()).ask(Task("count_pages"), int, pool=pool)
    pool.close()


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        (Limits(seconds=0.5), "took longer than the limit of 0.5 seconds"),
        (Limits(memory_bytes=150 * MEGABYTE), "more memory than the limit of 150 MB"),
    ],
)
def test_a_costly_file_is_stopped_at_the_limit_and_the_next_is_read(tmp_path, limits, message):
    with pytest.raises(LimitExceededError, match=message):
        open_bytes(tmp_path, COSTLY, limits=limits)
    assert open_bytes(tmp_path, pdf_bytes("The next file")).text(1) == "The next file"


def test_readers_are_reused_and_bounded_in_number(started, count_pages):
    threads = [threading.Thread(target=count_pages) for _ in range(10)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert count_pages() == 1
    assert 1 <= len(started) <= 2


def test_a_reader_that_was_killed_is_replaced_unnoticed(started, count_pages):
    count_pages()
    started[0].kill()
    assert (count_pages(), len(started)) == (1, 2)


def test_a_file_that_crashes_every_reader_fails_plainly(monkeypatch, count_pages):
    exchange = readers.Reader.exchange

    def crashing(reader, request):
        reader.process.send_signal(signal.SIGKILL)
        return exchange(reader, request)

    monkeypatch.setattr(readers.Reader, "exchange", crashing)
    with pytest.raises(UnreadableFileError, match="crashed the reader"):
        count_pages()


def test_a_reader_gets_no_secrets(monkeypatch, count_pages):
    monkeypatch.setenv("DATABASE_URL", "postgres://secret")
    launched, launch = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **options: launched.append(options["env"]) or launch(*a, **options)
    )
    count_pages()
    assert "DATABASE_URL" not in launched[0]


def test_a_reader_dies_with_its_parent():
    # The reader waits on a pipe that this test holds open, so that only its guard can end it.
    script = (
        "import os, subprocess, sys;"
        "print(subprocess.Popen([sys.executable, '-m', 'extraction.pdf.child', str(os.getpid()), 'inf']).pid)"
    )
    read_end, write_end = os.pipe()
    with subprocess.Popen([sys.executable, "-c", script], stdin=read_end, stdout=subprocess.PIPE, cwd=ROOT) as parent:
        reader = int(parent.stdout.readline())
    wait_for(lambda: not is_alive(reader), "the orphaned reader to end", seconds=30)
    assert not is_alive(reader)
    os.close(read_end)
    os.close(write_end)
