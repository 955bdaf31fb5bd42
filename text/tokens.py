"""Tokens and sentences, as slices of the text as published.

A token is a run of letters, a number (`٢.٥`, `1403/12/30`), a Latin word or address (`www.rudaw.net`), or one other
character. Direction marks and tatweel inside a token are part of it; elsewhere they are ignored.

A sentence ends at a line end, or after `.`, `!` or `؟` and the quotes and brackets that close it. A full stop after
a single letter, as in `د. ئازاد` (Dr Azad), ends nothing. Those inside `بی.بی.سی` (BBC), three or more
short words with no spaces, are skipped as the non-joiners of its usual spelling are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import cast

import numpy as np
import pyarrow as pa

from ..errors import HewalError
from .compiled import kernel, number
from .languages import find_language
from .scanner import character_kinds, scan

MAX_BATCH_BYTES = 1 << 30

Texts = pa.Array | pa.ChunkedArray | Sequence[str]


@dataclass(frozen=True)
class Tokens:
    """A batch of texts, cut up. Positions are bytes of `data` until `to_characters` converts them."""

    language: str
    data: np.ndarray  # the texts in UTF-8, end to end
    offsets: np.ndarray  # where each text starts, and where the last ends
    spans: np.ndarray  # the start and end of each token
    word_ids: np.ndarray  # for each token, which of the distinct words it is
    words: str  # the distinct words as written, each followed by a space
    bounds: np.ndarray  # the first token of each sentence, and the number of tokens
    sentence_texts: np.ndarray  # the text that each sentence is in
    sentence_spans: np.ndarray  # the start and end of each sentence

    def to_characters(self, texts: np.ndarray, spans: np.ndarray) -> np.ndarray:
        """Byte spans, in ascending order, as code points from the start of their own text."""
        return _to_characters(self.data, self.offsets, np.ascontiguousarray(texts), np.ascontiguousarray(spans))

    def token_characters(self) -> np.ndarray:
        return self.to_characters(np.repeat(self.sentence_texts, np.diff(self.bounds)), self.spans)

    def slices(self, spans: np.ndarray) -> list[str]:
        """The text of byte spans."""
        return [self.data[start:end].tobytes().decode() for start, end in spans.tolist()]

    def slice_array(self, spans: np.ndarray) -> pa.Array:
        ends = np.append(0, np.cumsum(spans[:, 1] - spans[:, 0])).astype(np.int32)
        return pa.StringArray.from_buffers(len(spans), pa.py_buffer(ends), pa.py_buffer(_join(self.data, spans, 0)))


def tokenise(texts: Texts, language: str, *, split: bool = True) -> Tokens:
    """Without `split`, each text is one sentence."""
    rules = find_language(language)
    data, offsets = _utf8(texts)
    if len(data) > MAX_BATCH_BYTES:
        raise HewalError("That is over 1 GiB of text in one batch: tag it in parts.")
    # Room for a token at every byte. The system gives memory only to the pages that are written.
    room = int(offsets[-1] - offsets[0]) + 1
    spans, hashes, found = np.empty((room, 2), np.int32), np.empty(room, np.uint64), np.empty((room, 4), np.int32)
    count, last = scan(data, offsets, character_kinds(rules), rules.numbers_take_endings, split, spans, hashes, found)
    word_ids, firsts = number(hashes[:count])
    words = _join(data, spans[firsts], ord(" ")).tobytes().decode()
    bounds, in_text, sentence_spans = found[: last + 1, 0].copy(), found[:last, 1].copy(), found[:last, 2:].copy()
    return Tokens(rules.code, data, offsets, spans[:count], word_ids, words, bounds, in_text, sentence_spans)


def sentences(text: str, language: str) -> list[list[tuple[int, int]]]:
    """The start and end of each token in code points, by sentence."""
    tokens = tokenise([text], language)
    spans = [(start, end) for start, end in tokens.token_characters().tolist()]
    return [spans[first:last] for first, last in pairwise(tokens.bounds.tolist())]


def _utf8(texts: Texts) -> tuple[np.ndarray, np.ndarray]:
    if isinstance(texts, pa.Array | pa.ChunkedArray):
        array = cast(pa.Array, texts).cast(pa.string())
        if isinstance(array, pa.ChunkedArray):
            array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
        _, ends, content = array.buffers()
        offsets = np.frombuffer(ends, np.int32)[array.offset : array.offset + len(array) + 1] if len(array) else [0]
    else:
        # A lone surrogate becomes one question mark, so offsets hold.
        encoded = [(text or "").encode(errors="replace") for text in texts]
        content, offsets = b"".join(encoded), np.cumsum([0, *map(len, encoded)])
    data = np.frombuffer(content or b"", np.uint8)
    data.flags.writeable = False  # one type, so one compilation
    return data, np.array(offsets, np.int64)


@kernel
def _join(data: np.ndarray, spans: np.ndarray, separator: int) -> np.ndarray:
    """The spans end to end, each followed by the separator unless that is 0."""
    size = len(spans) if separator else 0
    for row in range(len(spans)):
        size += spans[row, 1] - spans[row, 0]
    joined, out = np.empty(size, np.uint8), 0
    for row in range(len(spans)):
        for at in range(spans[row, 0], spans[row, 1]):
            joined[np.uint64(out)] = data[np.uint64(at)]
            out += 1
        if separator:
            joined[out] = separator
            out += 1
    return joined


@kernel
def _to_characters(data: np.ndarray, offsets: np.ndarray, texts: np.ndarray, spans: np.ndarray) -> np.ndarray:
    converted = np.empty(spans.shape, np.int32)
    text, at, characters = -1, 0, 0
    for row in range(len(spans)):
        if texts[row] != text:
            text, at, characters = texts[row], offsets[texts[row]], 0
        for side in range(2):
            target = spans[row, side]
            for byte in range(np.uint64(min(at, target)), np.uint64(max(at, target))):
                characters += (data[byte] & 0xC0 != 0x80) * (1 if target > at else -1)
            converted[row, side], at = characters, target
    return converted
