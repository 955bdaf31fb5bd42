"""The shipped Farsi model knows more than its corpus, from a teacher. It passes that on by labelling news."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ..models import load
from ..models.examples import Example, words_in
from ..models.teaching import labelled
from ..text.keys import key_words
from ..warehouse.store import Store
from . import pool
from .copies import Seen

_TAUGHT = ("fa",)
_FEWEST_NAMES = 2  # in a sentence that is worth its training time
Name = tuple[str, ...]


def lessons(
    store: Store, language: str, examples: Sequence[Example], names: Iterable[str], seen: Seen
) -> list[Example]:
    """About as many words as `examples`. People win: no lesson holds one of `names`, or a name that they contest."""
    if language not in _TAUGHT or not examples:
        return []
    shipped = load(language)
    contested = _contested(examples, labelled(shipped, [each.text for each in examples]), language)
    avoided = defaultdict(list)
    for name in filter(None, [*contested, *_words(list(names), language)]):
        avoided[name[0]].append(name)

    def is_free(words: Name) -> bool:
        return not any(
            words[at : at + len(name)] == name for at, word in enumerate(words) for name in avoided.get(word, ())
        )

    found: dict[str, Example] = {}
    room = words_in(examples)
    for sentences in pool.draw(store, language, random.Random(0), held_out=False):
        rich = [
            each for each in labelled(shipped, [each.text for each in sentences]) if len(each.spans) >= _FEWEST_NAMES
        ]
        texts = [each.text for each in rich]
        for lesson, words, is_copy in zip(rich, _words(texts, language), seen.copies(texts), strict=True):
            if lesson.text not in found and not is_copy and is_free(words):
                found[lesson.text] = lesson
                if (room := room - words_in([lesson])) <= 0:
                    return list(found.values())
    return list(found.values())


def _contested(theirs: Sequence[Example], models: Sequence[Example], language: str) -> list[Name]:
    """The names that people and the model label differently at least half of the time."""
    votes = [
        (one.text[span.start : span.end], 1 if span in one.spans and span in other.spans else -1)
        for one, other in zip(theirs, models, strict=True)
        for span in {*one.spans, *other.spans}
    ]
    totals: Counter[Name] = Counter()
    for name, (_, vote) in zip(_words([name for name, _ in votes], language), votes, strict=True):
        totals[name] += vote
    return [name for name, total in totals.items() if total <= 0]


def _words(texts: Sequence[str], language: str) -> list[Name]:
    return list(map(tuple, key_words(texts, language)))
