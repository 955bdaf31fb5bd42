import os
import shlex
import subprocess
import sysconfig

import pytest

from hewal.errors import HewalError
from hewal.jobs.demo import collect
from hewal.warehouse.store import Store

from .server import stored


def test_the_demo_runs_the_whole_job_in_a_store_of_its_own(tmp_path):
    def typed(line):  # as after `make demo`, with no environment activated
        env = os.environ | {"HEWAL_STORE": str(tmp_path / "mine"), "PATH": os.defpath}
        return subprocess.run(shlex.split(line), cwd=tmp_path, env=env, capture_output=True, text=True, check=True)

    result = typed(shlex.join([f"{sysconfig.get_path('scripts')}/hewal", "demo"]))
    assert [path.name for path in tmp_path.iterdir()] == ["hewal-demo"]
    assert "invented" in result.stderr and "هەولێر" in result.stdout and "تهران" in result.stdout

    articles = stored(Store.open(tmp_path / "hewal-demo"))
    assert len(articles) == 48 and len({row["published_on"] for row in articles}) > 20
    for row in articles:
        assert row["extraction"] == "selectors" and f"//{row['source']}.example/" in row["url"]
        assert row["title"].endswith(")")  # the mark of an invented story

    steps = result.stdout.partition("What to type next:\n")[2].splitlines()
    (related,) = [step for step in steps if "related" in step]
    assert len(typed(related).stdout.splitlines()) > 2

    said = []
    collect(tmp_path / "hewal-demo", said.append)
    assert "mehr: 0 new articles." in said


def test_the_demo_refuses_a_users_store(store):
    with pytest.raises(HewalError, match="name a new folder"):
        collect(store.root, print)
    assert not store.segments() and not (store.root / "demo.txt").exists()
