"""Times the `hewal` command as a whole process."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

# A child's peak memory starts at its parent's, so a small process stands between them.
_LAUNCHER = """import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
open(sys.argv[1], "w").write(f"{time.perf_counter() - start} {usage.ru_maxrss / 1024}")
sys.exit(status != 0)"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(*arguments: object, cores: int | None = None) -> Cost:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    with tempfile.NamedTemporaryFile("r") as result:
        command = [sys.executable, "-Sc", _LAUNCHER, result.name, Path(sys.executable).with_name("hewal"), *arguments]
        done = subprocess.run(
            list(map(str, command)), capture_output=True, text=True, preexec_fn=lambda: os.sched_setaffinity(0, allowed)
        )
        if done.returncode:
            raise RuntimeError(done.stderr)
        return Cost(*map(float, result.read().split()))
