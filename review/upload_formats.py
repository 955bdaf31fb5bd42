"""Reads an uploaded file: CoNLL, a word on each line, or running text."""

import re
import tempfile
from collections import Counter
from itertools import groupby
from pathlib import Path

from ..errors import HewalError
from ..models.conll import Sentence, read_corpus
from ..models.conll_lines import read_lines
from ..text.languages import find_language
from ..text.tokens import sentences

LARGEST_BYTES = 5_000_000
TOO_LARGE = f"is over {LARGEST_BYTES // 10**6} MB: upload it in parts."

_HAS_TAG = re.compile(r"""(^|[\s,;"])(O|[BIESLU][-_\N{EN DASH}]\w+)([\s,;"]|$)""", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def read_upload(name: str, content: bytes, language: str) -> tuple[list[Sentence], str]:
    """The sentences, and a note of what had to be mended. Words that come without tags get O."""
    if len(content) > LARGEST_BYTES:
        raise HewalError(f"{name} {TOO_LARGE}")
    repairs: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        path.write_bytes(content)
        try:
            found = _read(path, language, repairs)
        except HewalError as error:
            raise HewalError(str(error).replace(str(path), name)) from None
    if not found:
        raise HewalError(f"{name} has no words in it.")
    rules = find_language(language)
    labels = (tag[2:] for sentence in found for tag in sentence.tags if tag[0] == "B")
    repairs.update(
        f"{each} names, kept though {rules.name} has no such label" for each in labels if each not in rules.labels
    )
    return found, "; ".join(f"{repair} ({count:,})" for repair, count in repairs.items())


def _read(path: Path, language: str, repairs: Counter[str]) -> list[Sentence]:
    lines = [line.strip() for line in read_lines(path)]
    text, filled = "\n".join(lines), list(filter(None, lines))
    if _CONTROL.search(text):
        raise HewalError(f"{path} is not UTF-8 text: save it as plain text, in UTF-8.")
    # A faulty CoNLL file must be refused, not taken for prose with its tags as words.
    if 3 * sum(bool(_HAS_TAG.search(line)) for line in filled) > len(filled):
        return read_corpus(path, repairs=repairs)
    if len(filled) > 1 and all(len(line.split()) == 1 for line in filled):
        worded = [tuple(group) for is_filled, group in groupby(lines, key=bool) if is_filled]
    else:
        worded = [tuple(text[start:end] for start, end in spans) for spans in sentences(text, language)]
    return [Sentence(words, ("O",) * len(words)) for words in worded]
