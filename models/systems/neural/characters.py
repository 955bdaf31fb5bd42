"""A BiLSTM-CRF that also reads each word's letters, and the vector and clusters that unlabelled text gives it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from ....text.words import Words
from ...clusters import Clusters
from ...corpus import Corpus
from ...examples import Example
from ...features import mask_digits
from ...model import Arrays
from ...recipes import SHIPPED
from ...training import shipped_clusters
from ..jobs import Job
from ..settings import Training
from ..trained import Scorer, Trained
from .fitting import Plan, fit
from .layers import BiLstm, ClusterEmbedding, WordEmbedding, vocabulary
from .network import Design, Network, design_of, scorer_of

_SETTINGS = {
    "ckb": {"word": 32, "cluster": 8, "filters": 128, "units": 128, "dropout": 0.45, "forgetting": 4.0},
    "fa": {"word": 64, "cluster": 48, "filters": 96, "units": 160, "dropout": 0.3, "forgetting": 3.0},
}
_PLANS = {"ckb": Plan(12, batch=16, rate=0.005, scheduled=True), "fa": Plan(6, batch=32, rate=0.004, scheduled=True)}
_LETTERS, _LETTER_SIZE, _FILTER_WIDTH = 14, 24, 4  # a longer word is read at its two ends
_VECTOR_SCALE = np.float32(12)  # so that each dimension varies by about 1
_PADDING, _EDGE, _OTHER, _KINDS = 0, 1, 2, 0x200  # ASCII and the Arabic block have a number for each character


class CharBilstmCrf(Network):
    def __init__(self, design: Design) -> None:
        super().__init__(design, crf=True)
        settings, clusters = design.settings, Clusters.of(design.settings["clusterings"], design.tables)
        self._codes, self._centres = clusters.codes, clusters.centres
        self.words = WordEmbedding(design.tables, settings["word"], settings["forgetting"])
        self.clusters = ClusterEmbedding(clusters, settings["cluster"])
        self.letters = nn.Embedding(_KINDS, _LETTER_SIZE)
        self.filters = nn.Linear(_FILTER_WIDTH * _LETTER_SIZE, settings["filters"])
        width = settings["word"] + settings["cluster"] + settings["filters"] + self._centres[:, 0].size
        self.dropout, self.lstm = nn.Dropout(settings["dropout"]), BiLstm(width, settings["units"])
        self.top = nn.Linear(2 * settings["units"], len(design.tags))

    def describe(self, words: Words) -> Arrays:
        columns = self.clusters.columns(words)
        vectors = np.hstack(list(np.take_along_axis(self._centres, self._codes[:, columns, None], axis=1)))
        return {
            "word": self.words.describe(words),
            "clusters": self.clusters.describe(words),
            "vector": vectors * (columns >= 0)[:, None] * _VECTOR_SCALE,
            "letters": _letters(mask_digits(words)),
        }

    def forward(self, words: dict[str, Tensor], ids: Tensor, mask: Tensor) -> Tensor:
        runs = self.letters(words["letters"]).unfold(1, _FILTER_WIDTH, 1).flatten(2)
        spelling = self.filters(runs).max(dim=1).values.tanh()
        distinct = torch.cat([spelling, words["vector"], self.clusters(words["clusters"])], -1)
        inputs = torch.cat([nn.functional.embedding(ids, distinct), self.words(words["word"][ids])], -1)
        return self.top(self.dropout(self.lstm(self.dropout(inputs), mask)))


def _letters(words: Words) -> np.ndarray:
    """[word, place], with a mark before the first letter and after the last."""
    places, lengths = np.arange(_LETTERS + 1), np.minimum(words.lengths, _LETTERS)[:, None]
    skipped = (words.lengths[:, None] - lengths) * (places >= _LETTERS // 2)
    codes = words.codes.take(words.starts[:, None] + places + skipped, mode="clip").astype(np.int32)
    numbers = np.select([codes < 0x100, codes >> 8 == 6], [codes, codes - 0x500], _OTHER)
    numbers = np.select([places < lengths, places == lengths], [numbers, _EDGE], _PADDING)
    return np.pad(numbers, [(0, 0), (1, 0)], constant_values=_EDGE).astype(np.int32)


def train(examples: Sequence[Example], how: Training, job: Job) -> Trained:
    corpus, clusters = Corpus(examples, how.language), shipped_clusters(how.language)
    settings = _SETTINGS[how.language] | {"clusterings": clusters.names}
    design = Design(
        how.system, how.language, corpus.numbered_tags()[0], settings, vocabulary(corpus) | clusters.arrays()
    )
    model, recipe = fit(lambda: CharBilstmCrf(design), corpus, _PLANS[how.language], job), SHIPPED[how.language]
    return replace(model, carry=recipe.carry, floor=recipe.floor)


def scorer(model: Trained) -> Scorer:
    return scorer_of(CharBilstmCrf(design_of(model)), model)
