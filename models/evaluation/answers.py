"""Runs a tagger on labelled sentences, and sets its answers beside the right ones."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple, Protocol

import pyarrow as pa

from ...text.spelling import QUOTES
from ..conll import Sentence, join_words
from ..examples import Span
from ..tags import bio_tags, phrases
from .splits import documents


class TextTagger(Protocol):
    """Both methods give a table with `row`, `start_char`, `end_char`, `label` and `confidence`."""

    def tag_many(self, texts: Sequence[str], /) -> pa.Table: ...

    def tag_sentences(self, texts: Sequence[str], /) -> pa.Table: ...


Guesses = dict[Span, float | None]  # with the confidence of each


class Answer(NamedTuple):
    """One sentence with the corpus's names and the tagger's. Spans count characters of `text`."""

    text: str
    words: list[tuple[int, int]]  # where the corpus's tokens start and end
    gold: tuple[Span, ...]
    guesses: Guesses
    document: str | None

    def tags(self, spans: Iterable[Span]) -> tuple[str, ...]:
        """The spans as one BIO tag for each of the corpus's tokens."""
        return bio_tags(_in_tokens(dict.fromkeys(spans), self.words), len(self.words))

    def only(self, labels: Collection[str]) -> "Answer":
        return self._replace(
            gold=tuple(span for span in self.gold if span.label in labels),
            guesses={span: confidence for span, confidence in self.guesses.items() if span.label in labels},
        )


def answer(tagger: TextTagger, sentences: Sequence[Sentence], *, raw: bool) -> list[Answer]:
    """With `raw`, the tagger gets printed text and must find its sentences and the exact characters of each name."""
    joined = [join_words(sentence.words, printed=raw) for sentence in sentences]
    texts = [text for text, _ in joined]
    found = _tag_documents(tagger, sentences, texts) if raw else _by_row(tagger.tag_sentences(texts), len(texts))
    return [
        compare(sentence, guesses.items(), raw=raw, joined=each)
        for sentence, each, guesses in zip(sentences, joined, found, strict=True)
    ]


def compare(
    sentence: Sentence,
    guesses: Iterable[tuple[Span, float | None]],
    *,
    raw: bool,
    joined: tuple[str, list[tuple[int, int]]] | None = None,
) -> Answer:
    """`guesses` count characters of `as_printed(sentence)` if `raw`, else of `as_tokens(sentence)`."""
    text, words = joined or join_words(sentence.words, printed=raw)
    gold, found = _in_characters(dict.fromkeys(phrases(sentence.tags)), words), dict(guesses)
    if raw:
        gold, found = _without_quotes(gold, text), _without_quotes(found, text)
    else:
        found = _in_characters(_in_tokens(found, words), words)
    return Answer(text, words, tuple(gold), found, sentence.document)


def _tag_documents(tagger: TextTagger, sentences: Sequence[Sentence], texts: list[str]) -> list[Guesses]:
    """An article is one text with a sentence on each line. Sentences of no known article are tagged alone."""
    groups: list[Sequence[int]] = []
    for run in documents(sentences):
        groups += [run] if sentences[run[0]].document else [[index] for index in run]
    table = tagger.tag_many(["\n".join(texts[index] for index in group) for group in groups])
    found: list[Guesses] = [{} for _ in texts]
    for group, guesses in zip(groups, _by_row(table, len(groups)), strict=True):
        starts = [0, *accumulate(len(texts[index]) + 1 for index in group)]
        for (start, end, label), confidence in guesses.items():
            line = bisect_right(starts, start) - 1
            found[group[line]][Span(start - starts[line], end - starts[line], label)] = confidence
    return found


def _by_row(table: pa.Table, rows: int) -> list[Guesses]:
    found: list[Guesses] = [{} for _ in range(rows)]
    columns = (table[name].to_pylist() for name in ("row", "start_char", "end_char", "label", "confidence"))
    for row, start, end, label, confidence in zip(*columns, strict=True):
        found[row][Span(start, end, label)] = confidence
    return found


def _in_tokens(spans: Guesses, words: list[tuple[int, int]]) -> Guesses:
    """A span takes every token that it touches, unless an earlier span has it."""
    found: Guesses = {}
    taken = 0
    for span in sorted(spans):
        first = max(taken, bisect_right(words, span.start, key=lambda word: word[1]))
        end = bisect_left(words, span.end, key=lambda word: word[0])
        if first < end:
            found[Span(first, end, span.label)] = spans[span]
            taken = end
    return found


def _in_characters(spans: Guesses, words: list[tuple[int, int]]) -> Guesses:
    return {Span(words[start][0], words[end - 1][1], label): value for (start, end, label), value in spans.items()}


def _without_quotes(spans: Guesses, text: str) -> Guesses:
    found: Guesses = {}
    for (start, end, label), confidence in spans.items():
        rest = text[start:end].lstrip(QUOTES + " ")
        if name := rest.rstrip(QUOTES + " "):
            found[Span(end - len(rest), end - len(rest) + len(name), label)] = confidence
    return found
