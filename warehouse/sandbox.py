"""Runs SQL that isn't trusted: one SELECT over the store's tables, in a process of its own with limits."""

import json
import resource
import subprocess
import sys
import threading
from collections.abc import Iterator
from typing import Any, NamedTuple

import duckdb

from ..errors import HewalError
from .database import Warehouse
from .exports import plain
from .literals import checked, literal
from .store import Store, StorePath

_LONGEST_QUERY = 20_000
_LARGEST_RESULT = 16 << 20  # characters of JSON
_OVERHEAD_MB = 700  # Python, DuckDB's code and its threads' stacks
_QUERY_NODES = {"SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"}
# Other table functions read files, change settings or run more SQL.
_TABLE_FUNCTIONS = {"range", "generate_series", "unnest", "json_each", "duckdb_columns", "duckdb_functions"}

_running = threading.BoundedSemaphore(2)


class Result(NamedTuple):
    columns: list[str]
    rows: list[list[Any]]  # as in JSON: a date is its ISO text
    truncated: bool


def run_query(
    store: StorePath, sql: str, *, seconds: float = 10, memory_mb: int = 1024, row_limit: int = 1000
) -> Result:
    if len(sql) > _LONGEST_QUERY:
        raise HewalError(f"A query may have {_LONGEST_QUERY:,} characters at most.")
    request = {
        "store": str(Store.open(store).root),
        "sql": checked(sql),
        "memory_mb": memory_mb,
        "row_limit": row_limit,
    }
    if not _running.acquire(timeout=seconds):
        raise HewalError("Other queries are still running: try again in a moment.")
    try:
        command = [sys.executable, "-P", "-m", __name__, str(int(2 * seconds) + 5)]
        done = subprocess.run(command, input=json.dumps(request).encode(), capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise HewalError(f"The query was stopped after {seconds:g} seconds: narrow it, or use `hewal sql`.") from None
    finally:
        _running.release()
    reply: dict[str, Any] = {"memory": True} if done.returncode else json.loads(done.stdout)
    if "memory" in reply:
        raise HewalError(f"The query needs more than {memory_mb:,} MB of memory: narrow it, or use `hewal sql`.")
    if "error" in reply:
        raise HewalError(reply["error"])
    return Result(**reply)


def _answer(store: str, sql: str, memory_mb: int, row_limit: int) -> Result:
    warehouse = Warehouse(store, memory_limit=f"{memory_mb}MB")
    warehouse.create_for(sql)
    _lock_down(warehouse, memory_mb)
    with warehouse.explained():
        _check(warehouse, sql)
        result = warehouse.connection.sql(sql).limit(row_limit + 1)
        rows, size = [], 0
        for row in result.iter_rows():
            size += len(json.dumps(values := plain(row)))
            if len(rows) == row_limit or size > _LARGEST_RESULT:
                return Result(result.columns, rows, True)
            rows.append(values)
        return Result(result.columns, rows, False)


def _lock_down(warehouse: Warehouse, memory_mb: int) -> None:
    # DuckDB judges a descriptor by the file that it leads to, which Linux renames when a job replaces it.
    held = [each for path, pinned in warehouse.snapshot.pinned().items() for each in (pinned, path.resolve())]
    allowed = [f"{path}{suffix}" for path in held for suffix in ("", " (deleted)")]
    warehouse.connection.execute(
        f"""SET temp_directory = ''; SET threads = least(4, current_setting('threads'));
        SET autoload_known_extensions = false; SET python_enable_replacements = false;
        SET allowed_paths = {literal(allowed)}::VARCHAR[];
        SET enable_external_access = false; SET lock_configuration = true"""
    )
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":  # DuckDB's own limit doesn't count single values, such as one huge string
        most = (memory_mb + _OVERHEAD_MB) << 20
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def _check(warehouse: Warehouse, sql: str) -> None:
    statements = warehouse.connection.extract_statements(sql)
    refusal = HewalError("Only one SELECT can run here: use `hewal sql` for anything else.")
    if len(statements) != 1 or statements[0].type != duckdb.StatementType.SELECT:
        raise refusal
    tree = json.loads(warehouse.snapshot.query(f"SELECT json_serialize_sql({literal(sql)})")[0][0])
    if tree["error"]:
        raise refusal
    for node in _nodes(tree):
        kind = str(node.get("type"))
        if kind.endswith("_NODE") and kind not in _QUERY_NODES:
            raise refusal
        name = node["function"]["function_name"].lower() if kind == "TABLE_FUNCTION" else None
        if name and name not in _TABLE_FUNCTIONS and name not in warehouse.statements:
            raise HewalError(f"{name}() isn't available here: only the store's tables and questions are.")


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    waiting = [tree]
    while waiting:
        if isinstance(node := waiting.pop(), dict):
            yield node
            waiting += node.values()
        elif isinstance(node, list):
            waiting += node


def _serve() -> None:
    import signal

    signal.alarm(int(sys.argv[1]))  # in case the parent is killed and can't stop it
    try:
        reply = _answer(**json.load(sys.stdin))._asdict()
    except (HewalError, OSError, RecursionError, ValueError, OverflowError) as error:
        reply = {"memory": True} if isinstance(error.__cause__, duckdb.OutOfMemoryException) else {"error": str(error)}
    json.dump(reply, sys.stdout)


if __name__ == "__main__":
    _serve()
