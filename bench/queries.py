"""Times each question as a whole command on a large synthetic store."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from .running import cost_of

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
    "candidates",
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
        seconds, memory = zip(*(cost_of(*shlex.split(command), "--store", store) for _ in range(_RUNS)), strict=True)
        name = f"hewal {command.replace(MONTH, '(one month)').replace(RARE_NAME, 'a rare name')}"
        figures.append((name, f"{sorted(seconds)[_RUNS // 2]:.2f} s, {max(memory):,.0f} MB"))
    return figures
