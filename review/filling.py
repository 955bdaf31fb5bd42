"""Adds a batch of sentences to the queue: most chosen for the model's doubt, and a fixed share at random."""

import json
import random
from collections import defaultdict

from ..models import load
from ..models.tagger import Tagger
from ..text.detect import detect_language
from ..warehouse.models import current_model
from ..warehouse.store import Store
from . import pool, tables
from .copies import Seen
from .records import CHOSEN, RANDOM, Sentence
from .selection import choose
from .settings import double_share

RANDOM_SHARE = 0.2


def fill(store: Store, language: str, count: int) -> None:
    """Adds fewer than `count` only if the store has no more. The caller holds the queue's lock."""
    earlier = tables.select(store, "SELECT text, place FROM review_sentences WHERE language = ?", language)
    first = 1 + max((place for _, place in earlier if place is not None), default=-1)
    seen, chance = Seen(language, (text for text, _ in earlier)), random.Random(f"{language} {first}")
    tagger = load(language, current_model(store, language))

    sampled = [_falls_on(place, RANDOM_SHARE) for place in range(first, first + count)]
    sample = _sample(store, language, sum(sampled), seen, chance)
    chosen = _choose(store, tagger, count - len(sample), seen, chance)
    sample += _sample(store, language, count - len(sample) - len(chosen), seen, chance)
    batch, share = [], double_share(store)
    for place, wants_random in enumerate(sampled[: len(sample) + len(chosen)], first):
        source, purpose = (sample, RANDOM) if sample and (wants_random or not chosen) else (chosen, CHOSEN)
        batch.append(source.pop(0)._replace(purpose=purpose, readers=1 + _falls_on(place, share)))

    guesses = defaultdict(list)
    for name in tagger.tag_sentences([each.text for each in batch]).to_pylist() if batch else []:
        if not batch[name["row"]].blind:
            guesses[name["row"]].append((name["start_char"], name["end_char"], name["label"]))
    with tables.writing(store) as connection:
        for row, sentence in enumerate(batch):
            more = {"place": first + row, "model": tagger.name, "guesses": json.dumps(guesses[row])}
            tables.add_sentence(connection, sentence, **more)


def _falls_on(place: int, share: float) -> bool:
    """True of this share of places, evenly spread."""
    return int((place + 1) * share) > int(place * share)


def _sample(store: Store, language: str, count: int, seen: Seen, chance: random.Random) -> list[Sentence]:
    found: list[Sentence] = []
    for sentences in pool.draw(store, language, chance, held_out=True) if count else []:
        chance.shuffle(sentences)
        for sentence in sentences:
            if _is_prose(sentence) and seen.admit(sentence.text):
                found.append(sentence)
                if len(found) == count:
                    return found
    return found


def _choose(store: Store, tagger: Tagger, count: int, seen: Seen, chance: random.Random) -> list[Sentence]:
    found: list[Sentence] = []
    for sentences in pool.draw(store, tagger.language, chance, held_out=False) if count else []:
        sentences = list(filter(_is_prose, sentences))
        found += [sentences[at] for at in choose(tagger, [each.text for each in sentences], count - len(found), seen)]
        if len(found) == count:
            break
    return found


def _is_prose(sentence: Sentence) -> bool:
    """A model is most unsure of what isn't in its language at all: quoted Arabic, addresses and tables of figures."""
    text = sentence.text
    return sum(map(str.isalpha, text)) > len(text) / 2 and detect_language(text) is not None
