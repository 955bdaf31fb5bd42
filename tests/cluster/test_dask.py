import shutil
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from distributed import Client

from hewal.errors import HewalError
from hewal.jobs.check import check
from hewal.models import load
from hewal.pipeline.run import tag
from hewal.warehouse.articles import Articles
from hewal.warehouse.gazetteer.actions import accept
from hewal.warehouse.store import Store
from tests.collecting.server import wait_for
from tests.conftest import article, hewal
from tests.pipeline.news import news, rows

from .conftest import Cluster

DOOMED = ["--preload", Path(__file__).with_name("doomed.py")]


def tagged_locally(store, tmp_path):
    local = Store.open(shutil.copytree(store.root, tmp_path / "local", dirs_exist_ok=True))
    tag(local)
    return rows(local)


@pytest.fixture
def working(cluster):
    while sum(worker.poll() is None for worker in cluster.workers) < 2:
        cluster.add_worker()
    return cluster


def test_rows_equal_a_local_run_when_a_worker_is_killed_part_way(cluster, store, tmp_path):
    Articles(store).add(news(0, 80))
    expected = tagged_locally(store, tmp_path)
    cluster.add_worker(*DOOMED)
    doomed = cluster.workers[-1]
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(hewal, "tag", "--store", store.root, "--", *cluster.options)
        wait_for(lambda: doomed.poll() or job.done())
        cluster.add_worker()
        cluster.add_worker()
    assert f"Tagged 80 articles: {len(expected)} mentions." in job.result().stderr
    assert doomed.returncode == -signal.SIGKILL
    assert rows(store) == expected
    assert check(store, repair=False) == []
    running = [psutil.Process(each.pid) for each in [cluster.scheduler, *cluster.workers[1:]]]
    assert {port.laddr.ip for each in running for port in each.net_connections()} == {"127.0.0.1"}


def test_running_workers_get_a_new_model_and_new_names(working, store, tmp_path):
    Articles(store).add([*news(0, 40), article("new", "ئەوان ژەژۆپاڤڵیان خوارد و ژەژۆپاڤڵ زۆر بوو.")])  # invented word
    tag(store, beam_options=working.options)
    before = rows(store)
    folder = store.root / "models" / "fa"
    replace(load("fa").crf, calibration=(0.5, 0.0)).save(folder / "other")
    (folder / "current").write_text("other")
    accept(store, "ژەژۆپاڤڵ", "ckb", "MISC")
    expected = tagged_locally(store, tmp_path)
    assert tag(store, beam_options=[*working.options, "--dask_npartitions=2"]).retagged
    assert rows(store) == expected != before
    assert ("fa", load("fa", folder / "other").name) in rows(store, columns="language, model")
    assert ("ژەژۆپاڤڵ",) in rows(store, columns="surface")


def test_a_workers_error_reaches_the_operator(working, store):
    Articles(store).add(news(0, 5))
    (store.root / "mentions").symlink_to(store.root / "unmounted")
    with pytest.raises(HewalError, match=r"worker can.t read or write the store.*mentions"):
        tag(store, beam_options=working.options)


def test_a_scheduler_that_is_unnamed_or_absent_is_reported(store):
    Articles(store).add(news(0, 5))
    with pytest.raises(HewalError, match="Name the Dask scheduler"):
        tag(store, beam_options=["--runner=DaskRunner"])
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"--dask_client_address=tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(HewalError, match="can't be reached"):
            tag(store, beam_options=["--runner=DaskRunner", address, "--dask_connection_timeout=1"])


def test_a_segment_that_ends_its_workers_and_a_lost_scheduler_are_reported(store, tmp_path, monkeypatch):
    Articles(store).add(news(0, 5))
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    with ThreadPoolExecutor(1) as pool, Cluster(tmp_path) as cluster:
        cluster.start()
        cluster.add_worker(*DOOMED)
        with pytest.raises(HewalError, match="ended every Dask worker"):
            tag(store, beam_options=cluster.options)

        with Client(cluster.address) as client:
            wait_for(lambda: not client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)))
            options = [*cluster.options, "--dask_connection_timeout=5"]
            job = pool.submit(hewal, "tag", "--store", store.root, "--", *options, check=False)
            wait_for(lambda: job.done() or client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)))
        cluster.scheduler.kill()
        assert job.result().returncode == 1 and "scheduler went away" in job.result().stderr
    assert tag(store).articles == 5
