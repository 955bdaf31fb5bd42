import shutil

import pytest
from click.testing import CliRunner

from hewal.cli.main import hewal
from hewal.pipeline.run import tag
from hewal.warehouse.store import Store

from .work import add_news


@pytest.fixture(scope="session")
def tagged_once(tmp_path_factory):
    store = Store.open(tmp_path_factory.mktemp("review") / "store", create=True)
    add_news(store)
    tag(store, workers=1)
    return store


@pytest.fixture
def news(tagged_once, tmp_path):
    return Store.open(shutil.copytree(tagged_once.root, tmp_path / "news"))


@pytest.fixture
def run(news):
    """Runs a command on the store in this process, which spares each the loading of the libraries."""

    def run(*arguments, store=news.root):
        return CliRunner().invoke(hewal, [*map(str, arguments), "--store", str(store)])

    return run
