"""Runs the benchmarks: python -m bench DATA [NAME…]. Each ratio compares two things timed in the same run."""

import importlib
import os
import sys
import tempfile
from pathlib import Path

NAMES = ("tagging", "waiting", "extraction", "queries", "pages", "top_up", "annotating")

if __name__ == "__main__":
    if len(sys.argv) < 2 or not Path(sys.argv[1], "news").is_dir() or not set(sys.argv[2:]) <= set(NAMES):
        sys.exit(f"Usage: make bench DATA=FOLDER [BENCH=NAME]. docs/speed.md describes the folder; names: {NAMES}.")
    # A folder in HEWAL_BENCH_WORK keeps the archives, which take minutes to build, for the next run.
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(os.environ.get("HEWAL_BENCH_WORK", temporary))
        work.mkdir(parents=True, exist_ok=True)
        for name in sys.argv[2:] or NAMES:
            print(f"\n{name}", flush=True)
            for what, result in importlib.import_module(f"bench.{name}").measure(Path(sys.argv[1]), work):
                print(f"  {what:<66} {result}", flush=True)
