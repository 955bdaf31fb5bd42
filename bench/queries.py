"""Times each question as a whole command on a large synthetic store: `python -m bench.queries FOLDER [MENTIONS]`."""

import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

MONTH = "--since 2025-11-01 --until 2025-11-30"
COMMANDS = [
    "trend Erbil",
    "trend Erbil --by source --per week --stories",
    "context Erbil",
    f"top {MONTH}",
    "rising",
    f"related Erbil {MONTH}",
    "top",
    "top --by source --min-confidence 0.8",
    "related Erbil",
    f"trend --text 'نفت خام' {MONTH}",
    f"context --text 'نفت خام' {MONTH}",
]
_RUNS = 3


def measure(folder: Path, mentions: int = 20_000_000) -> list[tuple[str, str]]:
    """Each command's median time and peak memory. The store is built under `folder` once, and used again."""
    store = folder / f"archive-{mentions}"
    if not store.exists():
        # In another process: a child's peak memory starts from its parent's.
        build = "import sys, pathlib, bench.archive as a; a.build(pathlib.Path(sys.argv[1]), int(sys.argv[2]))"
        partial = store.with_suffix(f".{os.getpid()}")
        subprocess.run(
            [sys.executable, "-c", build, partial.absolute(), str(mentions)], check=True, cwd=Path(__file__).parents[1]
        )
        partial.rename(store)
    figures = []
    for command in COMMANDS:
        seconds, memory = zip(
            *(_run([*shlex.split(command), "--store", str(store)]) for _ in range(_RUNS)), strict=True
        )
        name = f"hewal {command.replace(MONTH, '(one month)')}"
        figures.append((name, f"{sorted(seconds)[_RUNS // 2]:.2f} s, {max(memory):,.0f} MB"))
    return figures


def _run(arguments: list[str]) -> tuple[float, float]:
    start = time.perf_counter()
    command = [sys.executable, "-m", "hewal.cli", *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        complaint = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"hewal {shlex.join(arguments)} failed: {complaint}")
    return time.perf_counter() - start, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))


if __name__ == "__main__":
    for name, figure in measure(Path(sys.argv[1]), *map(int, sys.argv[2:])):
        print(f"{name:60} {figure}")
