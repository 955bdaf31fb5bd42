"""Reads the lines of one labelled file, with the faults that real corpora have."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import product
from pathlib import Path
from typing import NamedTuple

from ..errors import HewalError
from .tags import read_tag

_SEPARATORS = "\t,; "
_TAG = r"(?:O|[BI][-_][A-Z]{3,7}?)"
_TAB_MISSING = re.compile(rf"(\S*[^\sA-Z_-])({_TAG})")  # شدO (became)
_TWO_TAGS = re.compile(f"({_TAG})({_TAG})")  # I-DATO
_MARKUP = re.compile(r"</\w+>|\t\$\w+$")
_WORD_HEADINGS = {"word", "words", "token", "tokens", "text"}
_TAG_HEADINGS = {"tag", "tags", "label", "labels", "ner", "ner_tag", "ner_tags"}
# NSURL's worst file has no tag on one line in forty.
_MOST_UNTAGGED = 0.05


class Break(Enum):
    BLANK_LINE = 1
    PARAGRAPH = 2  # shown by a fault: NSURL's converter stumbled wherever a paragraph began or ended
    DOCUMENT = 3


class Token(NamedTuple):
    word: str
    tag: str


def read_lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise HewalError(f"{path} is not UTF-8 text: save it as UTF-8, or unpack it if it is an archive.") from None


def parse(path: Path, lines: Sequence[str], repairs: Counter[str]) -> Iterator[Token | Break]:
    lines = _headed_columns(lines)
    separator = _separator(lines)
    rows = [_cells(line, separator) for line in lines]
    tagged = [row for row in rows if len(row) > 1 and row[0] != "-DOCSTART-" and read_tag(row[-1])]
    # Some tools number the words of each sentence.
    word = int(all(len(row) > 2 and row[0].isdigit() for row in tagged))
    widths = set(map(len, tagged))
    # With spaces, `a b O` is a word and a further column only if every line has as many.
    has_columns = separator != " " or len(widths) == 1
    untagged_allowed = int(_MOST_UNTAGGED * len(tagged)) if separator == "\t" else 0
    for number, (line, row) in enumerate(zip(lines, rows, strict=True), 1):
        if not row:
            yield Break.BLANK_LINE
        elif row[0].startswith("-DOCSTART-"):
            yield Break.DOCUMENT
        elif len(row) > 1 and (tag := read_tag(row[-1])):
            yield Token(row[word] if has_columns else " ".join(row[:-1]), tag)
        elif line.startswith("#") and len(line.split()) > 1 and not re.fullmatch(r"#\S*\s+[BI][-_]\S+\s*", line):
            continue  # a comment
        elif row == ["O"]:
            repairs["tags without a word, dropped"] += 1
            yield Break.PARAGRAPH
        elif len(row) == 1 and read_tag(row[0]) and line[0].isspace():
            repairs["tags without a word, dropped"] += 1
        elif (found := _TAB_MISSING.fullmatch(line.strip())) and (tag := read_tag(found[2])):
            repairs["words joined to their tag"] += 1
            yield Token(found[1], tag)
        elif len(row) == 2 and (found := _TWO_TAGS.fullmatch(row[1])) and (tag := read_tag(found[1])):
            repairs["doubled tags, read as the first"] += 1
            yield Token(row[0], tag)
            if found[2] == "O":
                yield Break.PARAGRAPH
        elif _MARKUP.search(line):
            repairs["lines of leftover markup, dropped"] += 1
        elif len(line.split()) == 1 and untagged_allowed and number > 1 and not read_tag(line):
            untagged_allowed -= 1
            repairs["words without a tag, read as O"] += 1
            yield Token(row[0], "O")
            yield Break.PARAGRAPH
        else:
            raise HewalError(
                f"{path}, line {number}: expected a word and then a tag such as O, B-PER or I-LOC, "
                f"but found {line.strip()[:60]!r}."
            )


def _headed_columns(lines: Sequence[str]) -> Sequence[str]:
    """Under a heading such as `word,tag`, only those two columns count. A title above it becomes blank lines."""
    for number, separator in product(range(min(len(lines), 10)), _SEPARATORS):
        names = [name.lower() for name in _spreadsheet_cells(lines[number], separator)]
        words = [index for index, name in enumerate(names) if name in _WORD_HEADINGS]
        tags = [index for index, name in enumerate(names) if name in _TAG_HEADINGS]
        if words and tags:
            rows = (_spreadsheet_cells(line, separator) + [""] * len(names) for line in lines[number + 1 :])
            return [""] * (number + 1) + [f"{row[words[0]]}\t{row[tags[-1]]}" for row in rows]
    return lines


def _separator(lines: Sequence[str]) -> str:
    def tagged(separator: str) -> int:
        rows = (_cells(line, separator) for line in lines[:500] if separator in line or separator == " ")
        return sum(len(row) > 1 and read_tag(row[-1]) is not None for row in rows)

    return max(_SEPARATORS, key=tagged)


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    if separator == "\t" and "\t" not in line:
        return line.strip().rsplit(maxsplit=1)  # typed by hand with a space
    return [cell for cell in _spreadsheet_cells(line, separator) if cell]


def _spreadsheet_cells(line: str, separator: str) -> list[str]:
    # Between tabs or spaces a `"` is a word, unless a spreadsheet has plainly quoted the cells.
    if separator in ",;" or line.endswith('"') or (separator == "\t" and line.startswith('""""\t')):
        cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True), [])
    else:
        cells = line.split(None if separator == " " else separator)
    return [cell.strip() for cell in cells]
