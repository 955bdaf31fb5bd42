import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hewal.jobs.check import check
from tests.conftest import HEWAL

from .conftest import KILLED_JOBS
from .readers import assert_readers_see_between, everything

_MOUNT = 'mount -t tmpfs -o size=16m tmpfs "$0" && exec "$@"'


def test_a_full_disk(request, tmp_path):
    """Runs the test below where it has a small disk of its own, which no other process can see."""
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c", _MOUNT, tmp_path]
    if not shutil.which("unshare") or subprocess.run([*private, "true"], capture_output=True).returncode:
        pytest.skip("needs Linux's user namespaces")
    rounds = request.config.getoption("disk_fills", None) or 3
    test = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", __file__]
    only_that = ["-o", "python_functions=on_a_small_disk", f"--disk-fills={rounds}"]
    environment = os.environ | {"SMALL_DISK": str(tmp_path)}
    result = subprocess.run([*private, *test, *only_that], env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-8000:]


def on_a_small_disk(job, disk_seed):
    disk, choices = Path(os.environ["SMALL_DISK"]), random.Random(disk_seed)
    root, filler, room = disk / "store", disk / "filler", 1 << 17
    while True:  # with less and less room, until the job runs out
        shutil.rmtree(root, ignore_errors=True)
        filler.unlink(missing_ok=True)
        job.fresh_store(root)
        room = choices.randrange(room)
        filler.write_bytes(bytes(shutil.disk_usage(disk).free - room))
        result = job.run(root, status=None)
        if result.status:
            break
    assert result.status == 1 and any(cause in result.stderr for cause in ("No space left", "disk is full")), result
    assert_readers_see_between(root, job.before, job.after)
    filler.unlink()
    job.run(root)
    assert everything(root) == job.after
    assert check(root, repair=False) == []


def test_a_read_only_store_answers_questions_and_refuses_jobs(jobs, tmp_path):
    root = shutil.copytree(jobs.full, tmp_path / "store")
    before = everything(root)
    # Root writes anywhere, unless it gives up that right.
    modest = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []

    def hewal(*arguments):
        result = subprocess.run([*modest, *HEWAL, *arguments, "--store", root], capture_output=True, text=True)
        assert "Traceback" not in result.stderr, result.stderr
        return result

    subprocess.run(["chmod", "-R", "a-w", root], check=True)
    try:
        assert "تهران" in hewal("top").stdout
        assert hewal("check").stderr == "No damage found.\n"
        for name in KILLED_JOBS:
            result = hewal(*jobs[name].arguments)
            assert result.returncode == 1 and str(root) in result.stderr, result
            assert "Permission denied" in result.stderr or "readonly" in result.stderr, result
    finally:
        subprocess.run(["chmod", "-R", "u+w", root], check=True)
    assert everything(root) == before
