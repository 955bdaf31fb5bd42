"""Times 20 new articles, imported and tagged, in a store of a million."""

import gzip
import shutil
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median

from .queries import archive, in_child
from .running import cost_of

_FEW, _HALF_A_SEGMENT, _RUNS = 20, 2500, 3


def measure(data: Path, work: Path) -> list[tuple[str, str]]:
    """Both commands as whole processes, with real articles and the shipped models."""
    large, empty, batch = work / "top-up-large", work / "top-up-empty", work / "top-up.jsonl"
    in_child("working_copy", archive(work), large)
    farsi, sorani = (_lines(data, name) for name in ("fa-isna-undated", "ckb-rudaw-2026-openings"))

    def add(store: Path, count: int = _FEW) -> tuple[float, float]:
        batch.write_bytes(b"".join([*islice(sorani, _FEW // 2), *islice(farsi, count - _FEW // 2)]))
        runs = [cost_of(*command, "--store", store) for command in (["import", str(batch)], ["tag"])]
        return sum(seconds for seconds, _ in runs), max(memory for _, memory in runs)

    def anew() -> Path:
        shutil.rmtree(empty, ignore_errors=True)
        return empty

    add(anew())  # compiles the tagger, if this is its first use
    results = {"an empty store": [add(anew()) for _ in range(_RUNS)]}
    results["a store of a million, when they start a new segment"] = [add(large)]
    add(large, _HALF_A_SEGMENT)
    results["a store of a million"] = [add(large) for _ in range(_RUNS)]
    for store in (large, empty):
        shutil.rmtree(store)
    return [
        (f"{_FEW} articles imported and tagged in {where}", f"{median(seconds):.2f} s, {max(memory):,.0f} MB")
        for where, runs in results.items()
        for seconds, memory in [zip(*runs, strict=True)]
    ]


def _lines(data: Path, name: str) -> Iterator[bytes]:
    with gzip.open(data / "news" / f"{name}.jsonl.gz") as file:
        yield from file
