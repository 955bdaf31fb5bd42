import json
import shlex
import signal
import threading

import pyarrow.parquet as pq
import pytest

from hewal.crawler.choosing import set_paused
from hewal.crawler.ledger import Ledger
from hewal.crawler.plan import Options
from hewal.crawler.sources import BUILT_IN
from hewal.errors import HewalError
from hewal.jobs.alerts import Alerts
from hewal.jobs.run import Run
from hewal.jobs.status import JOB_IS_DOWN, SOURCE_IN_TROUBLE, exit_status, source_health
from hewal.warehouse import connect
from hewal.warehouse.articles import Articles
from tests.conftest import article, hewal

from .server import NOW, Server, mehr_at, news, start, stored, wait_for


def tagged(store):
    return len({each for path in store.root.glob("mentions/*") for each in pq.read_table(path)["article_id"]})


def logging_to(path):
    return f'(echo "$HEWAL_EVENT $HEWAL_SOURCES"; cat) >> {shlex.quote(str(path))}'


def test_the_loop_tags_while_it_crawls_outlives_an_outage_and_stops_on_sigterm(store, serve, tmp_path):
    pages, release, log = news([1, 2, 3]), threading.Event(), tmp_path / "alerts"
    server = serve(pages | {"/news/3/slug": lambda: release.wait(300) and pages["/news/3/slug"]})
    log.touch()
    alerts = ["--on-failure", logging_to(log), "--on-recovery", logging_to(log)]
    with start("run", *mehr_at(server, store), "--every", "0.5s", *alerts) as process:
        try:
            wait_for(lambda: tagged(store) == 2)  # the crawl is still waiting for the third
            server.answers, server.otherwise = {}, 503
            release.set()
            wait_for(lambda: "failure" in log.read_text())
            rounds = len(Ledger(store).records()["mehr"].starts)
            wait_for(lambda: len(Ledger(store).records()["mehr"].starts) > rounds + 1)
            server.answers, server.otherwise = news([1, 2, 3, 4]), 404
            wait_for(lambda: "recovery" in log.read_text() and tagged(store) == 4)
        finally:
            process.send_signal(signal.SIGTERM)
        said = process.communicate(timeout=120)[1]
    assert process.returncode == 0 and "FAILED" in said and "Traceback" not in said
    failure, cause, recovery, _ = log.read_text().splitlines()
    assert (failure, recovery) == ("failure mehr", "recovery mehr") and "HTTP 503" in cause
    assert len(stored(store)) == 4


def test_a_failing_source_stops_neither_the_others_nor_the_tagging(store, serve):
    with Server({}) as closed:
        pass
    (store.root / "sources.toml").write_text(
        "".join(
            f'[[source]]\nname = "{name}"\nlanguage = "fa"\ntime_zone = "Asia/Tehran"\nfeed = "{server.url}/rss"\n'
            for name, server in {"down": closed, "up": serve(news([1, 2]))}.items()
        )
    )
    result = hewal("run", "down", "up", "--delay", 0, "--store", store.root, check=False)
    assert result.returncode == 1 and result.stderr.endswith("Error: down failed.\n")
    with connect(store) as connection:
        query = "SELECT count(DISTINCT article_id) FROM mentions WHERE source = 'up' AND surface = 'تهران'"
        assert connection.sql(query).fetchall() == [(2,)]

    status = hewal("status", "--format", "json", "--store", store.root, check=False)
    assert status.returncode == SOURCE_IN_TROUBLE and "connection refused" in status.stderr
    rows = [(row["state"], row["job"], row["articles"], row["backlog"]) for row in json.loads(status.stdout)]
    assert rows == [("failing", "alive", 0, 0), ("ok", "alive", 2, 0)]


def test_a_run_that_cannot_tag_says_so_in_its_status(store, serve):
    problems = Run(store, ["mehr"], serve(news([1])).url, Options(delay=0), beam_options=["--runner=NoSuch"])()
    assert list(problems) == ["tagging"]
    (health,) = source_health(store)
    assert (health.state, health.job, health.backlog, exit_status([health])) == ("ok", "failing", 1, JOB_IS_DOWN)


def test_with_every_source_paused_a_run_still_tags(store):
    set_paused(store, list(BUILT_IN), True)
    Articles(store).add([article(1, "ئەمڕۆ لە هەولێر باران باری.")])  # it rained in Erbil today
    said = []
    assert not Run(store, say=said.append)()
    assert "paused" in said[0] and tagged(store) == 1


def test_alerts_are_called_once_across_cron_runs_and_again_if_they_fail(store, tmp_path):
    log, planted = tmp_path / "alerts", tmp_path / "planted"

    def check(failure, command=None):
        with Ledger(store).changing("mehr") as record:
            record.seen_at, record.failure = NOW.timestamp(), failure
        Alerts(command or logging_to(log), logging_to(log)).check(store, ["mehr"], {})

    check(None)
    with pytest.raises(HewalError, match="status 7"):
        check("down", "exit 7")
    for failure in (f"$(touch {planted})\x1b\n", "still down", None, None):
        check(failure)
    assert log.read_text() == f"failure mehr\nmehr: $(touch {planted})\nrecovery mehr\nmehr: recovered\n"
    assert not planted.exists()
