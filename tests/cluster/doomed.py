"""Preloaded by a worker, which then dies of SIGKILL with a segment's facts in place, but not yet its mentions."""

import os
import signal
import sys
from pathlib import Path


def _die_before_publishing(event, arguments):
    if event == "os.rename" and Path(arguments[1]).parent.name == "mentions":
        os.kill(os.getpid(), signal.SIGKILL)


def dask_setup(_worker):
    sys.addaudithook(_die_before_publishing)
