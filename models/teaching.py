"""Self-training: a slow tagger labels the unlabelled sentences that a fast one has most to learn from."""

from collections.abc import Iterable, Sequence

import numpy as np
from tqdm import tqdm

from ..text.tokens import tokenise
from ..text.words import normalise
from .examples import Example, Span
from .tagger import Tagger

MOST_CHARACTERS = 50_000_000  # of unlabelled text, which is held in memory: about nine million words
_SHORTEST, _LONGEST = 6, 80  # tokens; others are mostly menus, lists and tables
_AT_ONCE = 1000


def enough(texts: Iterable[str]) -> tuple[str, ...]:
    found, size = [], 0
    for text in texts:
        if (size := size + len(text)) > MOST_CHARACTERS:
            break
        found.append(text)
    return tuple(found)


def doubtful(student: Tagger, texts: Sequence[str], words: int) -> list[str]:
    """Distinct sentences with about so many words in all: those with the least probable best labelling."""
    certainties: dict[str, float] = {}
    for at in range(0, len(texts), _AT_ONCE):
        tokens = tokenise(texts[at : at + _AT_ONCE], student.language)
        lengths = np.diff(tokens.bounds)
        prose = (lengths >= _SHORTEST) & (lengths <= _LONGEST)
        certainty = student.explain(tokens, normalise(tokens)).certainty
        certainties.update(zip(tokens.slices(tokens.sentence_spans[prose]), certainty[prose].tolist(), strict=True))
    ranked = sorted(certainties, key=certainties.__getitem__)
    return ranked[: np.searchsorted(np.cumsum([len(each.split()) for each in ranked]), words) + 1]


def labelled(teacher: Tagger, sentences: Sequence[str], progress: bool = False) -> list[Example]:
    spans: list[list[Span]] = [[] for _ in sentences]
    for at in tqdm(range(0, len(sentences), _AT_ONCE), "Labelling", unit="batch", disable=not progress):
        for name in teacher.tag_sentences(sentences[at : at + _AT_ONCE]).to_pylist():
            spans[at + name["row"]].append(Span(name["start_char"], name["end_char"], name["label"]))
    return [Example(text, tuple(its)) for text, its in zip(sentences, spans, strict=True)]
