"""Counts a surname alone as the full name that the same article used earlier, when only one fits."""

from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pyarrow as pa

from ...text.keys import entity_keys
from ...text.spelling import ZWNJ
from ..arrow import pc
from .clitics import GRAMMARS, Grammar
from .names import name_keys, name_words

_LONGEST_SURNAME = 3  # words: احمدی نژاد (Ahmadinejad) has two
_GIVEN_NAME_OPENS = 8  # different names in a segment


def resolve_surnames(
    keys: pa.Table, key_rows: np.ndarray, article_rows: np.ndarray, in_title: np.ndarray | None = None
) -> np.ndarray:
    """For each mention, the row of `keys` that it counts as. Mentions come in the order of reading.

    A headline is written last, so a surname `in_title` may take its full name from anywhere in the article.
    """
    resolved = np.array(key_rows)
    shorts, fulls, forms = _fitting_pairs(keys, key_rows, article_rows)
    if not len(shorts):
        return resolved
    cells = article_rows.astype(np.int64) * len(keys) + key_rows  # an article and a key in one number

    # Each full name's first mention in each article, once for every short form that fits it.
    places = np.flatnonzero(np.isin(key_rows, fulls, kind="table"))
    places = places[np.unique(cells[places], return_index=True)[1]]
    starts = np.searchsorted(fulls, key_rows[places])
    counts = np.searchsorted(fulls, key_rows[places], side="right") - starts
    pairs = np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
    places = np.repeat(places, counts)
    offers = article_rows[places].astype(np.int64) * len(keys) + shorts[pairs]
    order = np.lexsort((places, offers))
    offers, places = offers[order], places[order]

    asking = np.flatnonzero(np.isin(key_rows, shorts, kind="table"))
    first, end = np.searchsorted(offers, cells[asking]), np.searchsorted(offers, cells[asking], side="right")
    asking, first, end = asking[first < end], first[first < end], end[first < end]
    before = asking if in_title is None else np.where(in_title[asking], len(key_rows), asking)
    fits = places[first] < before
    for index in np.flatnonzero(fits & (end - first > 1)).tolist():
        offered = places[first[index] : end[index]]
        earlier = [forms[row] for row in key_rows[offered[offered < before[index]]].tolist()]
        fits[index] = all(_same_person(earlier[0], other) for other in earlier[1:])
    targets = np.arange(len(key_rows))
    targets[asking[fits]] = places[first[fits]]
    for _ in range(_LONGEST_SURNAME - 1):  # the name found may itself be short for a longer one
        targets = targets[targets]
    return resolved[targets]


def _fitting_pairs(
    keys: pa.Table, key_rows: np.ndarray, article_rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray, dict[int, list[str]]]:
    """Rows of short names and of the full names that end with them, sorted by the latter; and each row's stems."""
    pairs: set[tuple[int, int]] = set()
    forms: dict[int, list[str]] = {}
    people = keys.select(["language", "entity_key", "surface"]).append_column("row", pa.array(np.arange(len(keys))))
    people = people.filter(pc.equal(keys["label"].cast(pa.string()), pa.scalar("PER")))
    for language, grammar in GRAMMARS.items():
        own = people.filter(pc.equal(people["language"].cast(pa.string()), pa.scalar(language)))
        if not len(own):
            continue
        rows_by_form: dict[str, list[int]] = {}
        bearers: dict[str, list[int]] = defaultdict(list)  # of each surname
        openers, given = _given_names(own["surface"], language) if language == "fa" else (Counter(), set())
        own = own.filter(_end_alike(own, grammar, len(keys), key_rows, article_rows))
        names = name_words(own["surface"].to_pylist(), language)
        for row, key, words in zip(own["row"].to_pylist(), own["entity_key"].to_pylist(), names, strict=True):
            key = grammar.fold(key)
            forms[row] = [key, *grammar.stems(key, "PER")]
            for form in forms[row]:
                rows_by_form.setdefault(form, []).append(row)
            for start in range(max(1, len(words) - _LONGEST_SURNAME), len(words)):
                last = start == len(words) - 1
                if words[-1] not in given if last else _begins_surname(words[start], words[0], language, openers):
                    bearers[" ".join(words[start:])].append(row)
        for tail, rows in zip(name_keys(list(bearers), language), bearers.values(), strict=True):
            for form in (tail, *grammar.stems(tail, "PER")):
                if form in rows_by_form:
                    pairs.update(product(rows, rows_by_form[form]))
    pairs = {(full, short) for full, short in pairs if full != short}
    fulls, shorts = np.array(sorted(pairs), np.int64).reshape(-1, 2).T
    return shorts, fulls, forms


def _end_alike(
    people: pa.Table, grammar: Grammar, key_count: int, key_rows: np.ndarray, article_rows: np.ndarray
) -> np.ndarray:
    """Which share an article with another name that has their last two letters, clitics aside. Only these can fit."""
    endings = pc.utf8_slice_codeunits(pc.utf8_rtrim(people["entity_key"].cast(pa.string()), grammar.letters), -2)
    place = np.full(key_count, -1)
    place[people["row"].to_numpy()] = np.arange(len(people))
    mentioned = place[key_rows]
    cells = pc.unique((article_rows.astype(np.int64) << 32 | mentioned)[mentioned >= 0]).to_numpy()
    articles, person = cells >> 32, cells & 0xFFFFFFFF
    ending = endings.combine_chunks().dictionary_encode().indices.to_numpy()
    _, groups, sizes = np.unique(articles << 32 | ending[person], return_inverse=True, return_counts=True)
    # Without two letters of its own, a short name may be the end of any other.
    vague = np.isin(articles, articles[pc.utf8_length(endings).to_numpy()[person] < 2])
    return np.bincount(person[(sizes[groups] > 1) | vague], minlength=len(people)) > 0


def _given_names(surfaces: pa.ChunkedArray, language: str) -> tuple[Counter[str], set[str]]:
    """How many names each word begins, and the words that begin many and end few.

    حسین (Hossein) alone is seldom صدام حسین (Saddam Hussein).
    """
    spaced = pc.replace_substring(surfaces.cast(pa.string()), ZWNJ, " ").combine_chunks()
    words = pc.utf8_split_whitespace(spaced)
    bounds = words.offsets.to_numpy()
    several, openers, enders = np.diff(bounds) > 1, Counter(), Counter()
    for counter, places in (openers, bounds[:-1]), (enders, bounds[1:] - 1):
        spellings, counts = (each.to_pylist() for each in words.values.take(places[several]).value_counts().flatten())
        for key, count in zip(entity_keys(spellings, language), counts, strict=True):
            counter[key] = counter.get(key, 0) + count
    return openers, {word for word, count in openers.items() if count >= max(_GIVEN_NAME_OPENS, 2 * enders[word])}


def _begins_surname(word: str, first: str, language: str, openers: Counter[str]) -> bool:
    """Whether a name's last words, from `word` on, are a surname and not a full name of their own."""
    if len(word) <= 2:  # a particle: دی (de, di), بن (bin)
        return True
    if language == "ckb":  # a Kurdish name goes on with the father's, who is someone else
        return False
    # Given names open many names. If this is more of one than the first word, the tagger took a word too many.
    return openers[word] <= max(openers[first], 2)


def _same_person(ours: list[str], theirs: list[str]) -> bool:
    """The same but for clitics, or one is the other's end: سید محمد خاتمی and محمد خاتمی (Mohammad Khatami)."""
    return any(one.endswith(other) or other.endswith(one) for one in ours for other in theirs)
