import pytest

from tests.collecting.server import Server

from .jobs import Jobs

KILLED_JOBS = ("crawl", "import", "tag", "retrain", "review", "accept", "remove")


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, metavar="N", help="how often to kill each job (default: 2)")
    parser.addoption("--disk-fills", type=int, metavar="N", help="how often each job meets a full disk (default: 3)")


def pytest_generate_tests(metafunc):
    for seed, option, default in ("kill_seed", "kills", 2), ("disk_seed", "disk_fills", 3):
        if seed in metafunc.fixturenames:
            metafunc.parametrize(seed, range(metafunc.config.getoption(option, None) or default))


@pytest.fixture(scope="session")
def jobs(tmp_path_factory):
    with Server({}) as site:
        yield Jobs(tmp_path_factory.mktemp("jobs"), site)


@pytest.fixture(params=KILLED_JOBS)
def job(request, jobs):
    return jobs[request.param]
