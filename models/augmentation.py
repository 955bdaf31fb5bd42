"""Makes more labelled sentences out of those in a corpus."""

import random
import string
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
        _replaced(example, span.start, span.end, name)
        for name, label in sorted(names)
        for example, span in rng.sample(places[label], min(len(places[label]), _SENTENCES_FOR_A_NAME))
    ]


def with_asides(examples: Sequence[Example], share: float, rng: random.Random) -> list[Example]:
    """Sentences with the brackets, colons and Latin words that news has and the Sorani corpus lacks."""
    named = [example for example in examples if example.spans]
    made = []
    for example in rng.sample(named, int(share * len(named))):
        start, end, _ = rng.choice(example.spans)
        latin = "".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 8)))
        before, after = rng.choice([("(", ")"), ("(", ")"), ("", f" ({latin})"), ("", f" {latin}"), ("", ":")])
        made.append(_replaced(_replaced(example, end, end, after), start, start, before))
    return made


def _replaced(example: Example, start: int, end: int, new: str) -> Example:
    """What is inserted at the edge of a name stays outside it."""
    growth = len(new) - (end - start)
    spans = tuple(
        Span(span.start + growth * (span.start >= end), span.end + growth * (span.end > start), span.label)
        for span in example.spans
    )
    return Example(example.text[:start] + new + example.text[end:], spans)
