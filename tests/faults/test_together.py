"""Different jobs and queries on one store at the same time."""

import shutil
from contextlib import ExitStack

from hewal.jobs.check import check
from hewal.warehouse import decisions
from hewal.warehouse.store import Store

from .jobs import url, write_articles
from .processes import Process, run
from .readers import everything, plain_parquet

# Which copy leads a story depends on which was stored first.
_ORDERLESS = ("articles", "mentions", "entity_mentions", "tagged", "gazetteer")


def test_different_jobs_at_once_end_as_they_do_in_turn(jobs, tmp_path):
    more = write_articles(tmp_path / "more.jsonl", range(25, 70))
    commands = [jobs["crawl"].arguments, ["import", more], jobs["accept"].arguments, ["tag"], ["check"]]
    commands.append(["remove", url(3), url(27), "--yes"])
    in_turn, at_once = (shutil.copytree(jobs.tagged, tmp_path / name) for name in ("in turn", "at once"))
    for command in [*commands, ["tag"]]:
        run(*command, "--store", in_turn)

    running = [Process(*command, "--store", at_once) for command in commands]
    while any(each.running() for each in running):
        articles = [row[0] for row in everything(at_once, ["articles"])["articles"]]  # it checks the mentions too
        assert len(articles) == len(set(articles))
    results = [each.finish() for each in running]
    assert [each.status for each in results] == [0] * len(commands), results
    run("tag", "--store", at_once)
    assert everything(at_once, _ORDERLESS) == everything(in_turn, _ORDERLESS)
    assert plain_parquet(at_once) == plain_parquet(in_turn)
    assert check(at_once, repair=False) == []


def test_no_question_waits_for_any_lock_or_transaction(jobs, tmp_path):
    store = Store.open(shutil.copytree(jobs.full, tmp_path / "store"))
    questions = [["top"], ["trend", "تهران"], ["candidates"], ["context", "تهران"], ["sql", "FROM labels"]]
    with ExitStack() as held:
        held.enter_context(decisions.transaction(store)).execute("DELETE FROM review_labels")
        locks = {path.stem for path in store.root.glob("*.lock")} - {"decisions"}
        assert locks >= {"write", "refresh", "entities", "labels"}
        for name in locks:
            held.enter_context(store.lock(name))
        for question in questions:
            assert run(*question, "--store", store.root).stdout
        run("snapshot", tmp_path / "frozen", "--store", store.root)
    assert plain_parquet(tmp_path / "frozen") == plain_parquet(store.root)
