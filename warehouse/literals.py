"""Python values as SQL constants. Unlike parameters, they can be part of a view, and they let DuckDB prune a macro."""

from datetime import date
from pathlib import Path

from ..errors import HewalError


def literal(value: object) -> str:
    match value:
        case None:
            return "NULL"
        case bool() | int():
            return str(value)
        case float():
            return f"'{value}'::DOUBLE"
        case date():
            return f"DATE '{value.isoformat()}'"
        case str() | Path():
            return "'" + checked(str(value)).replace("'", "''") + "'"
        case list() | tuple():
            return "[" + ", ".join(map(literal, value)) + "]"
    raise TypeError(f"No SQL constant for {value!r}")


def checked(text: str) -> str:
    if "\0" in text or (not text.isascii() and text.encode(errors="replace").decode() != text):
        raise HewalError(f"{text[:60]!r} isn't valid text.")
    return text
