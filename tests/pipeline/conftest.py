import pytest

from hewal.warehouse import articles


@pytest.fixture(autouse=True)
def small_segments(monkeypatch):
    monkeypatch.setattr(articles, "SEGMENT_ARTICLES", 20)
