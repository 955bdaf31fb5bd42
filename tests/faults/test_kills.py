import random
import signal

from hewal.jobs.check import check
from hewal.warehouse.store import Store

from .readers import assert_between, assert_readers_see_between, everything, plain_parquet


def kill_part_way(job, folder, choices):
    """A run that ends before its moment comes doesn't count."""
    for attempt in range(20):
        root = job.fresh_store(folder / f"store{attempt}")
        delay = choices.choice([0, choices.uniform(0, 0.005)])
        result = job.run(root, trip=job.trip(root, choices.randint(1, job.moments), delay), status=None)
        if result.status == -signal.SIGKILL:
            return root
        assert result.status == 0, result
    raise AssertionError("the job was never killed")


def test_after_a_kill_running_again_gives_a_clean_runs_rows(job, kill_seed, tmp_path):
    root = kill_part_way(job, tmp_path, random.Random(kill_seed))
    assert_readers_see_between(root, job.before, job.after)
    if Store.exists(root):  # unfinished work is all that a kill may leave
        assert {each.remedy for each in check(root, repair=False)} <= {"run `hewal check`"}
    job.run(root)
    assert everything(root) == job.after
    assert check(root, repair=False) == []


def test_two_of_a_job_at_once_with_queries_running(job, tmp_path):
    root, states = job.fresh_store(tmp_path / "store"), (job.before, job.after)
    both = [job.begin(root), job.begin(root)]
    while any(each.running() for each in both):
        assert_between(everything(root, ["articles", "mentions", "labels"]), *states)
    results = [each.finish() for each in both]
    assert [each.status for each in results] == [0, 0], results
    assert everything(root) == job.after
    assert plain_parquet(root).items() <= job.after.items()
    assert check(root, repair=False) == []
