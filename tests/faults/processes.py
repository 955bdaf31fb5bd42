"""Runs the command line in processes forked from one that has the libraries loaded, so that hundreds are cheap."""

import json
import multiprocessing
import os
import re
import resource
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .tripwire import sitecustomize as tripwire

SEGMENT_ARTICLES = 20
MEMORY_CAP_KB = 1 << 20
_CPU_CAP_SECONDS = 120  # quadratic work on a million characters needs far more
_WAIT_SECONDS = 300  # so that a deadlock fails its test

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["tests.faults.preloaded"])


class Result(NamedTuple):
    status: int
    stdout: str
    stderr: str


class Process:
    def __init__(self, *arguments, stdin=b"", trip=None):
        self._folder = tempfile.TemporaryDirectory()
        self._streams = [Path(self._folder.name, name) for name in ("in", "out", "err")]
        for path, content in zip(self._streams, [stdin, b"", b""], strict=True):
            path.write_bytes(content)
        self._process = _context.Process(target=_main, args=([*map(str, arguments)], self._streams, trip))
        self._process.start()
        self._deadline = time.monotonic() + _WAIT_SECONDS

    def running(self):
        if time.monotonic() > self._deadline:
            self._process.kill()
            raise AssertionError("it never ended")
        return self._process.is_alive()

    def finish(self):
        """Holds the process to the cap on memory. It may fail or be killed, but never show a traceback."""
        with self._folder:
            try:
                while self.running():
                    with suppress(OSError):
                        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self._process.pid}/status").read_text())
                        assert not peak or int(peak[1]) < MEMORY_CAP_KB, "it passed the cap on memory"
                    self._process.join(0.02)
            finally:
                self._process.kill()
            result = Result(self._process.exitcode, *(path.read_text() for path in self._streams[1:]))
        assert "Traceback" not in result.stderr, result.stderr
        return result


def run(*arguments, status=0, **options):
    result = Process(*arguments, **options).finish()
    assert status in (None, result.status), result
    return result


def _main(arguments, streams, trip):
    from hewal.cli.main import main

    for descriptor, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR), descriptor)
    sys.stdin, sys.argv = streams[0].open(), ["hewal", *arguments]
    resource.setrlimit(resource.RLIMIT_CPU, (_CPU_CAP_SECONDS, _CPU_CAP_SECONDS))
    if trip:
        trip = trip | {"job": os.getpid()}
        search_path = [str(Path(tripwire.__file__).parent), *filter(None, [os.environ.get("PYTHONPATH")])]
        os.environ.update(TRIPWIRE=json.dumps(trip), PYTHONPATH=os.pathsep.join(search_path))
        tripwire.arm(**trip)
    main()
