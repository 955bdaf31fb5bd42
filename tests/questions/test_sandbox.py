import pytest

from hewal.errors import HewalError
from hewal.warehouse.sandbox import run_query


def test_questions_and_tables_can_be_read(busy_store):
    result = run_query(busy_store, "SELECT period, mentions FROM trend('Erbil') -- a comment", row_limit=3, seconds=60)
    assert (result.columns, len(result.rows), result.truncated) == (["period", "mentions"], 3, True)
    assert result.rows[0][0] == "2026-06-01"


@pytest.mark.parametrize(
    "query",
    [
        "FROM read_text('{outside}')",
        "FROM '{outside}'",
        "COPY (SELECT 1) TO '{outside}'",
        "SELECT 1; COPY (SELECT 1) TO '{outside}'",
        "FROM with_names('{outside}')",
    ],
)
def test_nothing_outside_is_read_or_written(store, tmp_path, query):
    outside = tmp_path / "private.csv"
    outside.write_text("entity,language\n1,ckb\n")
    with pytest.raises(HewalError, match=r"isn't available|Only one SELECT|Permission"):
        run_query(store, query.format(outside=outside), seconds=60)
    assert outside.read_text() == "entity,language\n1,ckb\n"


def test_time_and_memory_are_limited(store):
    with pytest.raises(HewalError, match="stopped after"):
        run_query(store, "SELECT sum(hash(range)) FROM range(10000000000000)", seconds=1)
    with pytest.raises(HewalError, match="memory"):
        run_query(store, "SELECT list(range) FROM range(1000000000)", memory_mb=100, seconds=60)
