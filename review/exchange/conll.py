"""CoNLL files. They carry no ids, and tools drop blank lines and quote marks, so a sentence is known by its letters."""

import hashlib
import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, groupby
from pathlib import Path
from typing import NamedTuple

from ...errors import HewalError
from ...models import conll
from ...models.examples import Span
from ...models.tags import phrases
from ...text.detect import detect_language
from ...warehouse import decisions
from ...warehouse.store import Store
from .. import tables
from ..records import Sentence, Spans, Task, checked_name, checked_spans, token_offsets, token_tags
from ..tables import LABEL, Reading
from .receiving import Arrival, Delivery, check_size

_OPENING = 2  # letters by which exported sentences are looked up; each has more

_Exported = dict[str, list[tuple[str, Task]]]  # by opening: each one with its letters, longest first


class _Word(NamedTuple):
    text: str
    tag: str
    sentence: int  # as the file divides them


def write(tasks: Sequence[Task]) -> str:
    file, sentences = io.StringIO(), []
    for sentence, spans, _ in tasks:
        tokens = token_offsets(sentence)
        words = tuple(sentence.text[start:end] for start, end in tokens)
        sentences.append(conll.Sentence(words, tuple(token_tags(spans, tokens))))
    conll.write_corpus(sentences, file, " ")
    return file.getvalue()


def read(store: Store, path: Path, annotator: str | None, language: str | None, reviewed: bool) -> Delivery:
    """The format can't say which sentences were read. So unless `reviewed`, only those whose tags changed count."""
    check_size(path)
    parts = enumerate(conll.read_corpus(path))
    words = [_Word(word, tag, at) for at, part in parts for word, tag in zip(part.words, part.tags, strict=True)]
    name = checked_name(annotator or decisions.current_user())
    origin = hashlib.sha256(repr(words).encode()).hexdigest()[:16]
    delivery, when = Delivery(), decisions.now()
    for exported, run in _divide(words, _exported(store)):
        try:
            if exported:
                sentence, spans = exported.sentence, _laid_over(exported.sentence, run)
            elif reviewed:
                sentence, spans = _from_outside(run, language)
            else:
                raise HewalError("This store never exported it: if a person labelled it, add --reviewed.")
            spans = checked_spans(sentence, spans)
        except HewalError as error:
            opening = " ".join(word.text for word in run[:6])
            delivery.refused.append(f"Sentence {run[0].sentence + 1} (“{opening}”): {error}")
            continue
        if exported and not reviewed and _bare(sentence, spans) == _bare(sentence, exported.spans):
            delivery.passed_over["unchanged since the export (if a person checked them all, add --reviewed)"] += 1
        else:
            delivery.arrivals.append(Arrival(sentence, Reading(name, LABEL, spans, False, when), origin))
    return delivery


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).replace("\N{ARABIC TATWEEL}", "")  # which is no token when alone


def _bare(sentence: Sentence, spans: Spans) -> list[tuple[int, int, str]]:
    """Counted in letters, so that punctuation which a tool moved or lost is no change."""
    text = sentence.text
    counted = ((len(_letters(text[:start])), len(_letters(text[:end])), label) for start, end, label in spans)
    return [span for span in counted if span[0] < span[1]]


def _exported(store: Store) -> _Exported:
    query = f"SELECT guesses, {tables.SENTENCE_COLUMNS} FROM review_sentences WHERE exported ORDER BY length(text) DESC"
    found = defaultdict(list)
    for guesses, *fields in tables.select(store, query):
        letters = _letters((sentence := Sentence(*fields)).text)
        found[letters[:_OPENING]].append((letters, Task(sentence, tables.spans_of(guesses), sentence.blind)))
    return found


def _divide(words: list[_Word], exported: _Exported) -> Iterator[tuple[Task | None, list[_Word]]]:
    """The words of each exported sentence, and of each other sentence."""
    pieces = [_letters(word.text) for word in words]
    stream, starts = "".join(pieces), [0, *accumulate(map(len, pieces))]
    ends = {starts[at + 1]: at + 1 for at, piece in enumerate(pieces) if piece}
    done = 0
    for first, start in enumerate(starts[:-1]):
        candidates = exported.get(stream[start : start + _OPENING], []) if first >= done and pieces[first] else []
        for letters, task in candidates:
            if stream.startswith(letters, start) and (end := ends.get(start + len(letters))):
                # A name may begin or end with a sign, such as $ or %.
                while first > done and not pieces[first - 1] and words[first].tag[0] == "I":
                    first -= 1
                while end < len(words) and not pieces[end] and words[end].tag[0] == "I":
                    end += 1
                yield from _others(words[done:first])
                yield task, words[first:end]
                done = end
                break
    yield from _others(words[done:])


def _others(words: list[_Word]) -> Iterator[tuple[None, list[_Word]]]:
    runs = (list(run) for _, run in groupby(words, key=lambda word: word.sentence))
    return ((None, run) for run in runs if any(_letters(word.text) for word in run))


def _laid_over(sentence: Sentence, words: list[_Word]) -> Iterator[Span]:
    """The file's names, at their characters in the exported text."""
    text, at = sentence.text, 0
    places: list[list[int]] = [[] for _ in words]
    for word, found in zip(words, places, strict=True):
        for character in word.text:
            ahead = at
            while ahead < len(text) and text[ahead] != character and not _letters(text[ahead]):
                ahead += 1
            if text[ahead : ahead + 1] == character:
                found.append(ahead)
                at = ahead + 1
    for start, end, label in phrases([word.tag for word in words]):
        if found := list(chain(*places[start:end])):
            yield Span(found[0], found[-1] + 1, label)


def _from_outside(words: list[_Word], language: str | None) -> tuple[Sentence, Spans]:
    texts, tags, _ = zip(*words, strict=True)
    text, spans = conll.as_printed(conll.Sentence(texts, tags))
    if not (language := language or detect_language(text)):
        raise HewalError("It doesn't look like Sorani or Farsi: if it is, add --language.")
    return Sentence.at(language, None, None, 0, text), spans
