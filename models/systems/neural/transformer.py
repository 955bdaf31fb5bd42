"""NSURL's two best systems: Beheshti-NER's CRF over an encoder, and MorphoBERT."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from ....text.words import Words
from ...clusters import Clusters
from ...corpus import Corpus
from ...examples import Example
from ...model import Arrays
from ...training import shipped_clusters
from ..jobs import Job
from ..settings import Training
from ..trained import Scorer, Trained
from .encoders import DEFAULT_ENCODER, Encoder, configuration, download
from .fitting import Plan, fit
from .layers import BiLstm, ClusterEmbedding
from .morphemes import AFFIXES, morphemes
from .network import Design, Network, design_of, scorer_of

_PLAN = Plan(epochs=4, batch=16, rate=0.002, encoder_rate=6e-5, scheduled=True)
_CLUSTER_SIZE, _UNITS = 64, 128


class TransformerCrf(Network):
    halves = True

    def __init__(self, design: Design, pretrained: Any = None) -> None:
        super().__init__(design, crf=True)
        self.encoder = Encoder(design.settings, design.tables, pretrained)
        self.longest, self.top = self.encoder.longest, nn.Linear(self.encoder.width, len(design.tags))

    def describe(self, words: Words) -> Arrays:
        return self.encoder.describe(words.strings())

    def forward(self, words: dict[str, Tensor], ids: Tensor, mask: Tensor) -> Tensor:
        return self.top(self.encoder(words, ids, mask))


class MorphoBert(Network):
    halves = True

    def __init__(self, design: Design, pretrained: Any = None) -> None:
        super().__init__(design, crf=False)
        self.encoder = Encoder(design.settings, design.tables, pretrained)
        self.longest, clusters = self.encoder.longest, Clusters.of(design.settings["clusterings"], design.tables)
        self._known, self.clusters = clusters.words, ClusterEmbedding(clusters, _CLUSTER_SIZE)
        self.norm = nn.LayerNorm(_CLUSTER_SIZE)  # to the scale of the encoder's vectors
        self.lstm = BiLstm(self.encoder.width + _CLUSTER_SIZE, _UNITS)
        self.top = nn.Linear(2 * _UNITS, len(design.tags))

    def describe(self, words: Words) -> Arrays:
        split = morphemes(words.strings(), self.design.settings["affixes"], self._known)
        return self.encoder.describe(split) | {"clusters": self.clusters.describe(words)}

    def forward(self, words: dict[str, Tensor], ids: Tensor, mask: Tensor) -> Tensor:
        both = torch.cat([self.encoder(words, ids, mask), self.norm(self.clusters(words["clusters"]))[ids]], -1)
        return self.top(self.lstm(nn.functional.dropout(both, 0.1, self.training), mask))


_NETWORKS = {"transformer-crf": TransformerCrf, "morphobert": MorphoBert}


def check(how: Training) -> None:
    configuration(how.encoder or DEFAULT_ENCODER, how.layers)


def train(examples: Sequence[Example], how: Training, job: Job) -> Trained:
    corpus = Corpus(examples, how.language)

    def build() -> Network:
        pretrained, settings, tables = download(how.encoder or DEFAULT_ENCODER, how.layers)
        if how.system == "morphobert":
            clusters = shipped_clusters(how.language)
            settings |= {"clusterings": clusters.names, "affixes": AFFIXES[how.language]}
            tables |= clusters.arrays()
        design = Design(how.system, how.language, corpus.numbered_tags()[0], settings, tables)
        return _NETWORKS[how.system](design, pretrained)

    return fit(build, corpus, _PLAN, job)


def scorer(model: Trained) -> Scorer:
    return scorer_of(_NETWORKS[model.system](design_of(model)), model)
