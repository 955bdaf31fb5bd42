import subprocess
import sys
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from hypothesis import settings

from hewal.warehouse.schema import Article
from hewal.warehouse.store import Store

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"
HEWAL = [sys.executable, "-m", "hewal.cli"]


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the real corpora and pages in ../shared")
    return SHARED


@pytest.fixture
def store(tmp_path):
    return Store.open(tmp_path / "store", create=True)


def hewal(*arguments, check=True, **options):
    """Runs the command as a user would. With `check`, it must succeed; it must never show a traceback."""
    result = subprocess.run([*HEWAL, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options)
    assert "Traceback" not in result.stderr, result.stderr
    assert result.returncode == 0 or not check, result.stderr
    return result


def article(article_id, text, language="ckb", day=date(2026, 6, 1), **fields):
    now = datetime(2026, 6, 30, tzinfo=UTC)
    source = "rudaw" if language == "ckb" else "mehr"
    return Article(str(article_id), source, language, None, None, None, day, now, None, text, "import")._replace(
        **fields
    )
