"""The fast tagger: it sums a CRF's weights once for each distinct word."""

import numpy as np

from ..text.tokens import Tokens
from ..text.words import Words
from .crf import Crf
from .decoding import Batch
from .lanes import aligned
from .tagger import Tagger
from .weights import Weights, score_words, table_of, weights_of


class CrfTagger(Tagger):
    def __init__(self, crf: Crf) -> None:
        super().__init__(crf)
        self.crf = crf
        self._of_words, self._of_pairs = self._weights(crf.positions >= 0), self._weights(crf.positions < 0)
        self._table = table_of(self._of_words, crf.features.entry_keys(), crf.features.entry_positions)

    def _score(self, tokens: Tokens, words: Words) -> tuple[Batch, Weights]:
        features = self.crf.features
        keys, entries = features.describe(words)
        scores = score_words(self._of_words, keys, self._table, entries)
        pairs = features.pair_keys(keys), features.pair_positions
        return Batch(tokens.word_ids, tokens.bounds, scores, *pairs, aligned(0, scores.shape[1])), self._of_pairs

    def _weights(self, chosen: np.ndarray) -> Weights:
        columns = self.crf.keys, self.crf.positions, self.crf.tag_numbers, self.crf.weights
        keys, positions, tags, values = (column[chosen] for column in columns)
        return weights_of(keys, positions, tags, values, self._chain.scores.shape[1])
