"""Cuts JSON of any size into records without parsing them, so that a bad one spoils only itself."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from io import BufferedReader

from ...errors import HewalError
from ...text.tables.streams import MAX_ROW

_BLOCK = 1 << 18
_LOOKAHEAD = 1 << 12
_MAX_TOKENS = 2_000_000  # in one record
_BETWEEN = re.compile(rb"[\s,]*")
_STRING_REST = re.compile(rb'(?:[^"\\]++|\\.)*+', re.DOTALL)
_STRUCTURE = re.compile(rb'["\[\]{}]')
_STRAY = re.compile(rb"[^\n{]*")
_STRAY_IN_LIST = re.compile(rb"[^\n{,\]]*")
_BOM, _OPEN, _CLOSE = re.compile(BOM_UTF8), re.compile(rb"\["), re.compile(rb"\]")
# An API's answer, up to the start of its list.
_WRAPPER = re.compile(
    rb'\{(?:(?!"(?:text|body|content)"\s*:)[^\[{}]|\{[^\[{}]*\}|\[[^\[{}]*\])*?'
    rb'"(?:articles|items|data|results|records|rows|news|posts|documents|entries)"\s*:\s*\[(?=\s*\{)',
    re.IGNORECASE,
)


def json_values(file: BufferedReader) -> Iterator[tuple[int, bytes]]:
    """Each record with its line: those of a list, of a list inside an object, or one after another."""
    cursor, in_list, wrapped = _Cursor(file), False, False
    cursor.take(_BOM)
    while first := cursor.next_value():
        line = cursor.line
        if not in_list and (cursor.take(_WRAPPER) or cursor.take(_OPEN)):
            in_list, wrapped = True, first == b"{"
        elif in_list and cursor.take(_CLOSE):
            in_list = False
            if wrapped:
                cursor.take_nested(depth=1)
        else:
            yield line, cursor.take_nested() if first in b'{["' else cursor.take(_STRAY_IN_LIST if in_list else _STRAY)
    if in_list:
        raise EOFError


class _Cursor:
    """A place in a stream of JSON, with a little of what lies ahead."""

    def __init__(self, file: BufferedReader) -> None:
        self._file, self._buffer, self._at = file, b"", 0
        self._cut: EOFError | None = None
        self.line = 1

    def _fill(self) -> bool:
        """Whether anything is left."""
        while len(self._buffer) - self._at < _LOOKAHEAD and not self._cut:
            try:
                block = self._file.read1(_BLOCK)
            except EOFError as cut:  # the records before it still count
                self._cut = cut
                break
            if not block:
                break
            self._buffer, self._at = self._buffer[self._at :] + block, 0
        if self._cut and self._at == len(self._buffer):
            raise self._cut
        return self._at < len(self._buffer)

    def _advance(self, end: int) -> bytes:
        passed, self._at = self._buffer[self._at : end], end
        self.line += passed.count(b"\n")
        return passed

    def take(self, pattern: re.Pattern[bytes]) -> bytes:
        self._fill()
        found = pattern.match(self._buffer, self._at, self._at + _LOOKAHEAD)
        return self._advance(found.end()) if found else b""

    def next_value(self) -> bytes:
        """Moves to the next value, and returns its first byte."""
        for _ in range(MAX_ROW // _LOOKAHEAD):
            if not self.take(_BETWEEN):
                return self._buffer[self._at : self._at + 1]
        raise HewalError(f"The JSON has over {MAX_ROW >> 20} MB of white space in one place.")

    def take_nested(self, depth: int = 0) -> bytes:
        """An object, list or string, cut off soon after MAX_ROW."""
        kept, in_string, tokens = bytearray(), False, 0
        while self._fill():
            buffer, at, closed = self._buffer, self._at, False
            while not closed:
                if in_string:
                    at = _string_end(buffer, at)
                    if buffer[at : at + 1] != b'"':
                        break
                    at, in_string = at + 1, False
                elif found := _STRUCTURE.search(buffer, at):
                    at, in_string = found.end(), found[0] == b'"'
                    depth += (found[0] in b"[{") - (found[0] in b"]}")
                else:
                    at = len(buffer)
                    break
                tokens += 1
                closed = depth <= 0 and not in_string
            passed = self._advance(max(at, self._at + 1))
            if len(kept) < MAX_ROW:
                kept += passed
            if closed:
                break
            if tokens > _MAX_TOKENS:
                raise HewalError(f"A JSON record has over {_MAX_TOKENS:,} parts: give one record for each article.")
        return bytes(kept)


def _string_end(buffer: bytes, at: int) -> int:
    """Where the string closes, or how far it can be followed in this buffer."""
    quote = buffer.find(b'"', at)
    if quote >= 0 and (quote == at or buffer[quote - 1] != ord("\\")):
        return quote
    found = _STRING_REST.match(buffer, at)
    return found.end() if found else at
