import pytest

from hewal.warehouse.store import Store
from hewal.web.app import create_app

from .news import fill
from .serving import browser, page, served

__all__ = ["browser", "page"]


@pytest.fixture(scope="package")
def news(tmp_path_factory):
    return fill(Store.open(tmp_path_factory.mktemp("news"), create=True))


@pytest.fixture(scope="package")
def client(news):
    return create_app(news).test_client()


@pytest.fixture(scope="package")
def site(news):
    with served(news) as address:
        yield address
