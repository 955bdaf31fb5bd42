"""Times each question as a whole command on a large synthetic store: `python -m bench.queries FOLDER [MENTIONS]`."""

import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

MENTIONS = 20_000_000
MONTH = "--since 2025-11-01 --until 2025-11-30"
RARE_NAME = "بزسز توبر"  # in a few hundred articles, spread over all three years
COMMANDS = [
    "trend Erbil",
    "trend Erbil --by source --per week --stories",
    "context Erbil",
    f"context '{RARE_NAME}'",
    f"top {MONTH}",
    "rising",
    f"related Erbil {MONTH}",
    "top",
    "top --by source --min-confidence 0.8",
    "related Erbil",
    f"related '{RARE_NAME}'",
    f"trend --text 'نفت خام' {MONTH}",
    f"context --text 'نفت خام' {MONTH}",
    f"related --text 'نفت خام' {MONTH}",
]
_RUNS = 3


def archive(work: Path, mentions: int = MENTIONS) -> Path:
    """The synthetic store under `work`. It is built once, and used again."""
    store = work / f"archive-{mentions}"
    if not store.exists():
        partial = store.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        in_child("build", partial, mentions)
        partial.rename(store)
    in_child("update", store)
    return store


def in_child(function: str, *arguments: Path | int) -> None:
    """Calls a function of `archive.py` in another process: a child's peak memory starts from its parent's."""
    given = ", ".join(f"Path({str(each.absolute())!r})" if isinstance(each, Path) else str(each) for each in arguments)
    code = f"from pathlib import Path; from bench import archive; archive.{function}({given})"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[1])


def measure(data: Path, work: Path, mentions: int = MENTIONS) -> list[tuple[str, str]]:
    """Each command's median time and peak memory. It needs nothing from `data`."""
    store = archive(work, mentions)
    figures = []
    for command in COMMANDS:
        seconds, memory = zip(
            *(timed([*shlex.split(command), "--store", str(store)]) for _ in range(_RUNS)), strict=True
        )
        name = f"hewal {command.replace(MONTH, '(one month)').replace(RARE_NAME, 'a rare name')}"
        figures.append((name, f"{sorted(seconds)[_RUNS // 2]:.2f} s, {max(memory):,.0f} MB"))
    return figures


def timed(arguments: list[str]) -> tuple[float, float]:
    """A command's seconds and peak megabytes."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "hewal.cli", *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        complaint = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"hewal {shlex.join(arguments)} failed: {complaint}")
    return time.perf_counter() - start, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))


if __name__ == "__main__":
    for name, figure in measure(Path(), Path(sys.argv[1]), *map(int, sys.argv[2:])):
        print(f"{name:60} {figure}")
