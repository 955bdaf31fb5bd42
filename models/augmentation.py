"""Makes labelled sentences for names that come without any."""

import random
from collections import defaultdict
from collections.abc import Sequence

from .examples import Example, Span

_SENTENCES_FOR_A_NAME = 2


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


def _replaced(example: Example, old: Span, name: str) -> Example:
    growth = len(name) - (old.end - old.start)
    spans = tuple(
        Span(start + growth * (start > old.start), end + growth * (end > old.start), label)
        for start, end, label in example.spans
    )
    return Example(example.text[: old.start] + name + example.text[old.end :], spans)
