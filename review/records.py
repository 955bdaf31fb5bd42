"""What the annotators' loop passes around, and which articles are never trained on."""

import hashlib
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ..errors import HewalError
from ..models.examples import Span
from ..text.languages import LANGUAGES

# Why a sentence is labelled: the model is unsure of it, it was drawn for the test sample, or a person brought it.
CHOSEN, RANDOM, OFFERED = "chosen", "random", "offered"
_ONE_ARTICLE_IN = 10  # is held out. Changing this would move test sentences into training.
_LONGEST_NAME = 100

Spans = tuple[Span, ...]


class Sentence(NamedTuple):
    sentence_id: str
    language: str
    article_id: str | None  # None for a sentence from outside the store
    field: str | None
    start: int
    text: str
    purpose: str = OFFERED
    readers: int = 1

    @classmethod
    def at(cls, language: str, article_id: str | None, field: str | None, start: int, text: str) -> "Sentence":
        """The same sentence has the same id in every store."""
        digest = hashlib.sha256(f"{language}\n{article_id}\n{field}\n{start}\n{text}".encode())
        return cls(digest.hexdigest()[:16], language, article_id, field, start, text)

    @property
    def blind(self) -> bool:
        """Guesses would sway the test sample towards the current model, and two readers towards each other."""
        return self.purpose == RANDOM or self.readers > 1


class Task(NamedTuple):
    sentence: Sentence
    spans: Spans  # what to fill in
    blind: bool


def is_held_out(article_id: str | None) -> bool:
    return bool(article_id) and int.from_bytes(hashlib.sha256(article_id.encode()).digest()[:8]) % _ONE_ARTICLE_IN == 0


def token_offsets(sentence: Sentence) -> list[tuple[int, int]]:
    from ..text.tokens import sentences  # loads Numba

    return [token for part in sentences(sentence.text, sentence.language) for token in part]


def token_tags(spans: Iterable[tuple[int, int, str]], tokens: Sequence[tuple[int, int]]) -> list[str]:
    """A BIO tag for each token. As in training, a token that a span touches belongs to it."""
    tags = ["O"] * len(tokens)
    for first, last, label in spans:
        touched = [at for at, (start, end) in enumerate(tokens) if start < last and end > first]
        for at in touched:
            tags[at] = f"{'B' if at == touched[0] else 'I'}-{label}"
    return tags


def checked_name(annotator: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", annotator).split())
    if not name or len(name) > _LONGEST_NAME or any(unicodedata.category(each) in ("Cc", "Cs") for each in name):
        raise HewalError(f"An annotator needs a name of 1 to {_LONGEST_NAME} printable characters.")
    return name


def checked_spans(sentence: Sentence, spans: Iterable[Sequence[Any]]) -> Spans:
    """In order, each once, and without spaces at their ends."""
    text, labels, found = sentence.text, LANGUAGES[sentence.language].labels, set()
    for start, end, label in spans:
        if type(start) is not int or type(end) is not int:
            raise HewalError(f"A span's start and end must be whole numbers without quotes, not {start!r} and {end!r}.")
        if not 0 <= start < end <= len(text):
            raise HewalError(f"The span from {start} to {end} doesn't fit a sentence of {len(text)} characters.")
        if label not in labels:
            name = LANGUAGES[sentence.language].name
            raise HewalError(f"{label!r} is not one of {name}'s labels: {', '.join(labels)}.")
        surface = text[start:end]
        if not surface.strip():
            raise HewalError(f"The span from {start} to {end} holds only spaces.")
        found.add(Span(end - len(surface.lstrip()), start + len(surface.rstrip()), label))
    ordered = sorted(found)
    for one, other in pairwise(ordered):
        if other.start < one.end:
            raise HewalError(f"The spans “{text[one.start : one.end]}” and “{text[other.start : other.end]}” overlap.")
    return tuple(ordered)
