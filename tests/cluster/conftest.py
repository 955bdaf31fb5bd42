"""A real Dask scheduler and worker processes, with every port on 127.0.0.1."""

import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from hewal.warehouse import articles
from tests.collecting.server import wait_for

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.workers = folder, []

    def start(self):
        contact = self.folder / "scheduler.json"
        self.scheduler = self._spawn("scheduler", "--port", "0", "--scheduler-file", contact)
        wait_for(lambda: self.scheduler.poll() or (contact.exists() and contact.read_text().endswith("}")))
        self.address = json.loads(contact.read_text())["address"]
        self.options = ["--runner=DaskRunner", f"--dask_client_address={self.address}"]

    def add_worker(self, *options):
        remote = ["--preload", Path(__file__).with_name("remote.py")]
        self.workers.append(self._spawn("worker", self.address, "--no-nanny", "--nthreads", "1", *remote, *options))

    def _spawn(self, *arguments):
        log = self.enter_context((self.folder / "log").open("ab"))
        command = [sys.executable, "-m", "dask", *map(str, arguments), *_LOOPBACK]
        process = self.enter_context(subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log))
        self.callback(process.kill)  # a worker that is asked to stop together with its scheduler can hang
        return process


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.start()
        yield cluster


@pytest.fixture(autouse=True)
def small_segments(monkeypatch):
    monkeypatch.setattr(articles, "SEGMENT_ARTICLES", 10)
