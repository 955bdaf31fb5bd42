"""Compares two models on the held-out sample."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..models.tagger import Tagger
from ..models.tags import phrases
from .records import Sentence, Spans, token_offsets, token_tags

# With less, a difference is mostly chance.
FEWEST_SENTENCES, FEWEST_NAMES, FEWEST_ARTICLES = 50, 50, 10
_RESAMPLES = 2000


class Comparison(NamedTuple):
    sentences: int
    names: int
    articles: int
    current_f1: float
    new_f1: float
    low: float  # the 95% interval of the difference
    high: float

    @property
    def difference(self) -> float:
        return self.new_f1 - self.current_f1

    @property
    def can_tell(self) -> bool:
        return self.sentences >= FEWEST_SENTENCES and self.names >= FEWEST_NAMES and self.articles >= FEWEST_ARTICLES


def compare(current: Tagger, new: Tagger, sample: Sequence[tuple[Sentence, Spans]]) -> Comparison:
    """Phrase F1. The interval is a paired bootstrap over articles, since one article's sentences err together."""
    if not sample:
        return Comparison(0, 0, 0, 0.0, 0.0, 0.0, 0.0)
    by_article = defaultdict(lambda: np.zeros((2, 3)))  # for each model: names, guesses and right guesses
    for sentence, spans in sample:
        tokens = token_offsets(sentence)
        gold = set(phrases(token_tags(spans, tokens)))
        for counts, tagger in zip(by_article[sentence.article_id], (current, new), strict=True):
            found = [(each.start_char, each.end_char, each.label) for each in tagger.tag(sentence.text)]
            guessed = set(phrases(token_tags(found, tokens)))
            counts += len(gold), len(guessed), len(gold & guessed)
    counts, articles = np.array(list(by_article.values())), len(by_article)
    draws = np.random.default_rng(0).multinomial(articles, np.full(articles, 1 / articles), _RESAMPLES)
    low, high = np.percentile(np.diff(_f1(np.tensordot(draws, counts, 1))), [2.5, 97.5]).tolist()
    total = counts.sum(axis=0)
    current_f1, new_f1 = _f1(total).tolist()
    return Comparison(len(sample), int(total[0, 0]), articles, current_f1, new_f1, low, high)


def _f1(counts: np.ndarray) -> np.ndarray:
    return 2 * counts[..., 2] / np.maximum(counts[..., 0] + counts[..., 1], 1)
