"""Names found in a batch of tokens, and how they become mentions of the text as published."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..text.compiled import kernel
from ..text.keys import entity_keys
from ..text.tokens import Tokens
from ..text.words import Words

SENTENCE, START, END, LABEL = range(4)
_LONGEST_NAME = 1000  # bytes; anything longer is a run of junk


class Mention(NamedTuple):
    start_char: int
    end_char: int
    sentence_start: int
    sentence_end: int
    surface: str
    label: str
    entity_key: str
    confidence: float


@dataclass(frozen=True)
class Found:
    tokens: Tokens
    labels: Sequence[str]
    names: np.ndarray  # in order: each one's SENTENCE, START and END token, and LABEL
    confidence: np.ndarray

    def mentions(self) -> list[Mention]:
        _, offsets, spans = self._locate()
        surfaces = self.tokens.slices(spans)
        labels = [self.labels[label] for label in self.names[:, LABEL]]
        keys = entity_keys(surfaces, self.tokens.language)
        columns = *(column.tolist() for column in offsets), surfaces, labels, keys, self.confidence.tolist()
        return [Mention(*fields) for fields in zip(*columns, strict=True)]

    def table(self, first_row: int = 0) -> pa.Table:
        """The columns of `Mention` after `row`, the text's number. Strings are dictionary-encoded."""
        texts, offsets, spans = self._locate()
        surfaces = self.tokens.slice_array(spans).dictionary_encode()
        keys = pa.array(entity_keys(surfaces.dictionary.to_pylist(), self.tokens.language), pa.string())
        labels = pa.DictionaryArray.from_arrays(self.names[:, LABEL], pa.array(self.labels, pa.string()))
        confidence = pa.array(self.confidence, pa.float32(), mask=np.isnan(self.confidence))
        columns = [
            texts + first_row,
            *offsets,
            surfaces,
            labels,
            keys.dictionary_encode().take(surfaces.indices),
            confidence,
        ]
        return pa.table(columns, names=["row", *Mention._fields])

    def _locate(self) -> tuple[np.ndarray, list[np.ndarray], np.ndarray]:
        """Each name's text, its and its sentence's offsets in code points, and its bytes."""
        tokens, sentences = self.tokens, self.names[:, SENTENCE]
        spans = np.column_stack([tokens.spans[self.names[:, START], 0], tokens.spans[self.names[:, END] - 1, 1]])
        texts = tokens.sentence_texts[sentences]
        around = tokens.to_characters(tokens.sentence_texts, tokens.sentence_spans)[sentences]
        return texts, [*tokens.to_characters(texts, spans).T, *around.T], spans


def trimmed(found: Found, words: Words) -> Found:
    """Without the punctuation at the edges of names, and cut short at a bracket that they leave open."""
    kept = _trim(found.names, found.tokens.word_ids, found.tokens.spans, words.codes[words.starts])
    return replace(found, names=found.names[kept], confidence=found.confidence[kept])


_LOOSE = tuple(map(ord, ' "()[]{}.،؛:!؟-/*_|…•'))
_OPEN, _CLOSE = ord("("), ord(")")


@kernel
def _trim(names: np.ndarray, word_ids: np.ndarray, spans: np.ndarray, initials: np.ndarray) -> np.ndarray:
    kept = np.empty(len(names), np.bool_)
    for name in range(len(names)):
        start, end = names[name, START], names[name, END]
        while start < end and initials[word_ids[start]] in _LOOSE:
            start += 1
        opened = closed = -1
        for token in range(start, end):
            initial = initials[word_ids[token]]
            if initial == _OPEN and opened < 0:
                opened = token
            elif initial == _CLOSE and opened >= 0:  # امام خمینی (ره): Imam Khomeini, with an honorific
                opened, closed = -1, token
        end = end if opened < 0 else opened
        while start < end and end - 1 != closed and initials[word_ids[end - 1]] in _LOOSE:
            end -= 1
        names[name, START], names[name, END] = start, end
        kept[name] = start < end and spans[end - 1, 1] - spans[start, 0] <= _LONGEST_NAME
    return kept
