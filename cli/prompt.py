"""Runs a user's SQL, once or at a prompt."""

import re
import sys
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import duckdb

from ..errors import HewalError
from ..warehouse.database import Warehouse
from ..warehouse.literals import checked
from .output import file_format, print_rows, replacing, save_rows
from .terminal import say

_QUOTED = re.compile(r"""'[^']*(?:'|\Z)|"[^"]*(?:"|\Z)|--[^\n]*""")
_SHORTCUTS = {".tables": "SHOW TABLES;", ".help": "SHOW TABLES;"}


def run(warehouse: Warehouse, query: str, output_format: str, out: Path | None) -> None:
    """Gives the rows of the last statement."""
    if not _QUOTED.sub(lambda found: "" if found[0].startswith("--") else "_", query).strip("; \t\r\n"):
        raise HewalError("The query is empty.")
    warehouse.create_for(query)
    with warehouse.explained():
        if (result := warehouse.connection.sql(checked(query))) is None:
            return
        if out and file_format(out, output_format) == "parquet":
            with replacing(out) as staged:
                result.write_parquet(str(staged))
            return
        rows = result.iter_rows()
        rows = chain(list(islice(rows, 1)), rows)  # errors come now, before anything is printed
        if out:
            save_rows(result.columns, rows, out, output_format)
        else:
            print_rows(result.columns, rows, output_format)


def converse(warehouse: Warehouse, output_format: str, out: Path | None) -> None:
    if not sys.stdin.isatty():
        script = re.sub(r"(?m)^\.(quit|exit)\s*\Z", "", sys.stdin.read())
        statements = [] if out else _split(warehouse, script)
        for statement in statements or [script]:
            run(warehouse, statement, output_format, out)
        return
    with suppress(ImportError):
        import readline  # noqa: F401 - gives `input` its editing keys and history
    say("End a statement with a semicolon. `.tables` lists the tables, `FROM top();` is a question, Ctrl-D leaves.")
    typed = ""
    while True:
        try:
            line = input("   ...> " if typed else "hewal> ")
            if not typed and line.strip(" ;").lower() in (".quit", ".exit", "quit", "exit", r"\q"):
                return
            typed = (typed + "\n" + _SHORTCUTS.get(line.strip(), line)).lstrip()
            if _QUOTED.sub("", typed).rstrip().endswith(";"):
                query, typed = typed, ""
                run(warehouse, query, output_format, out)
        except EOFError:
            return
        except (KeyboardInterrupt, RuntimeError):  # DuckDB reports Ctrl-C as the latter
            typed = ""
            say("")
        except HewalError as error:
            say(f"Error: {error}")


def _split(warehouse: Warehouse, script: str) -> list[str]:
    with warehouse.explained():
        statements: list[duckdb.Statement] = warehouse.connection.extract_statements(checked(script))
    return [statement.query for statement in statements]
