"""Streams XML out of a zip archive, and stops once the work is out of proportion to the archive's size."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn
from xml.parsers import expat

from ...errors import HewalError
from .streams import MAX_RATIO, MAX_ROW

_ALLOWANCE = 64 << 20
_ELEMENT_COST = 50  # an element takes about as long as this many bytes
_DEEPEST = 100

Element = tuple[str, dict[str, str], str]


class ZippedXml:
    def __init__(self, archive: zipfile.ZipFile, path: Path) -> None:
        self._archive, self._path = archive, path
        self._budget = _ALLOWANCE + MAX_RATIO * path.stat().st_size

    def spend(self, size: int) -> None:
        self._budget -= size
        if self._budget < 0:
            raise HewalError(f"{self._path} expands over {MAX_RATIO} times, like a zip bomb.")

    def elements(self, part: str) -> Iterator[Element]:
        """Each element as it closes: its tag without a prefix, its attributes, and its text up to about MAX_ROW."""
        unclosed: list[dict[str, str]] = []
        closed: list[Element] = []
        pieces: list[str] = []
        size = 0

        def start(_tag: str, attributes: dict[str, str]) -> None:
            nonlocal size
            unclosed.append(attributes)
            pieces.clear()
            size = 0
            if len(unclosed) > _DEEPEST:
                self._refuse()

        def text(piece: str) -> None:
            nonlocal size
            if size < MAX_ROW:
                pieces.append(piece)
                size += len(piece)

        def end(tag: str) -> None:
            closed.append((tag.rpartition(":")[2], unclosed.pop(), "".join(pieces)))
            pieces.clear()

        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler, parser.EndElementHandler = start, text, end
        parser.StartDoctypeDeclHandler = self._refuse  # entities are the other kind of bomb
        with self._archive.open(part) as file:
            while block := file.read(1 << 16):
                parser.Parse(block, False)
                if file.tell() - parser.CurrentByteIndex > MAX_ROW:  # a tag that never ends
                    self._refuse()
                self.spend(len(block) + _ELEMENT_COST * len(closed))
                yield from closed
                closed.clear()
            parser.Parse(b"", True)
            yield from closed

    def _refuse(self, *_: object) -> NoReturn:
        raise HewalError(
            f"{self._path} holds XML that no spreadsheet writes: entities, deep nesting or an endless tag."
        )
