"""Makes labelled sentences for names that come without any."""

import random
from collections import defaultdict
from collections.abc import Sequence

from .examples import Example, Span

_SENTENCES_FOR_A_NAME, _SENTENCES_FOR_A_BYLINE = 2, 60
_BLANK = Span(0, 1, "ORG")


def with_names(examples: Sequence[Example], names: Sequence[tuple[str, str]], rng: random.Random) -> list[Example]:
    """Sentences in which each (name, label) takes the place of another name with that label."""
    places: dict[str, list[tuple[Example, Span]]] = defaultdict(list)
    for example in examples:
        for span in example.spans:
            places[span.label].append((example, span))
    return [
        _replaced(example, span, name)
        for name, label in sorted(names)
        for example, span in rng.sample(places[label], min(len(places[label]), _SENTENCES_FOR_A_NAME))
    ]


def with_bylines(examples: Sequence[Example], bylines: Sequence[str], rng: random.Random) -> list[Example]:
    """Sentences that run on from each byline. Those that open with a name show best where the byline ends."""
    opening = [example for example in examples if any(span.start == 0 for span in example.spans)]
    return [
        _replaced(Example(f"_ {text}", (_BLANK, *(Span(a + 2, b + 2, label) for a, b, label in spans))), _BLANK, byline)
        for byline in bylines
        for pool in (opening, examples)
        for text, spans in rng.sample(pool, min(len(pool) // 10, _SENTENCES_FOR_A_BYLINE))
    ]


def _replaced(example: Example, old: Span, name: str) -> Example:
    growth = len(name) - (old.end - old.start)
    spans = tuple(
        Span(start + growth * (start > old.start), end + growth * (end > old.start), label)
        for start, end, label in example.spans
    )
    return Example(example.text[: old.start] + name + example.text[old.end :], spans)
