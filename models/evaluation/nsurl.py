"""The table and the baseline of NSURL-2019 task 7 (Taghizadeh et al., arXiv 2003.09029)."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

import pyarrow as pa

from ...text.spelling import VOWEL_MARKS, ZWNJ
from ..examples import Example, Span
from .answers import Answer
from .scores import Row, score_labels

_TASKS = {3: (("PER", "LOC", "ORG"), "macro"), 7: (("PER", "LOC", "ORG", "DATE", "TIME", "MONEY", "PERCENT"), "micro")}
_DOMAINS = {"in-domain": "A-", "out-of-domain": "B-", "total": ""}
_WORD = re.compile(rf"[\w{ZWNJ}{VOWEL_MARKS}]+|\S|\n")


def nsurl_table(answers: Sequence[Answer]) -> list[Row]:
    """Both subtasks, for each domain. A test file's name gives its domain; other corpora have only `total`."""
    rows = []
    for classes, (labels, average) in _TASKS.items():
        for domain, prefix in _DOMAINS.items():
            part = [each.only(labels) for each in answers if PurePath(each.document or "").name.startswith(prefix)]
            if part:
                rows.append({"classes": classes, "average": average, "domain": domain} | score_labels(part)[average])
    return rows


class Baseline:
    """Finds the longest names that have one label in training, as they are spelled, and merges neighbours of a type."""

    def __init__(self, examples: Iterable[Example]) -> None:
        labels: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for text, spans in examples:
            for start, end, label in spans:
                labels[tuple(_WORD.findall(text[start:end]))].add(label)
        self._labels = {name: found.pop() for name, found in labels.items() if len(found) == 1}
        self._beginnings = {name[:length] for name in self._labels for length in range(1, len(name) + 1)}

    def tag_many(self, texts: Sequence[str]) -> pa.Table:
        found = [(row, *span) for row, text in enumerate(texts) for span in self._merged(text)]
        columns = ("row", "start_char", "end_char", "label")
        table = {name: [each[index] for each in found] for index, name in enumerate(columns)}
        return pa.table(table | {"confidence": [None] * len(found)})

    tag_sentences = tag_many

    def _merged(self, text: str) -> list[Span]:
        spans: list[Span] = []
        for span in self._matches(text):
            if spans and spans[-1].label == span.label and not text[spans[-1].end : span.start].strip(" "):
                span = span._replace(start=spans.pop().start)
            spans.append(span)
        return spans

    def _matches(self, text: str) -> Iterator[Span]:
        tokens = list(_WORD.finditer(text))
        words = tuple(token[0] for token in tokens)
        start = 0
        while start < len(words):
            longest, end = None, start + 1
            while end <= len(words) and words[start:end] in self._beginnings:
                longest = end if words[start:end] in self._labels else longest
                end += 1
            if longest:
                yield Span(tokens[start].start(), tokens[longest - 1].end(), self._labels[words[start:longest]])
            start = longest or start + 1
