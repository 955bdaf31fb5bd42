"""The Sorani paper's two networks. Both learn their word vectors from the corpus alone."""

from collections.abc import Sequence

from torch import Tensor, nn

from ....text.words import Words
from ...corpus import Corpus
from ...examples import Example
from ...model import Arrays
from ..jobs import Job
from ..settings import Training
from ..trained import Scorer, Trained
from .fitting import Plan, fit
from .layers import BiLstm, WordEmbedding, vocabulary
from .network import Design, Network, design_of, scorer_of

_SETTINGS = {
    "bilstm": {"embedding": 50, "units": 100, "dropout": 0.1, "longest": 50, "crf": False},
    "bilstm-crf": {"embedding": 128, "units": 128, "dropout": 0.0, "longest": 1000, "crf": True},
}
_PLANS = {"bilstm": Plan(epochs=20, batch=32, rate=0.003), "bilstm-crf": Plan(epochs=10, batch=2, rate=0.0005)}


class Bilstm(Network):
    def __init__(self, design: Design) -> None:
        settings = design.settings
        super().__init__(design, crf=settings["crf"])
        self.longest = settings["longest"]
        self.words = WordEmbedding(design.tables, settings["embedding"], forgetting=0.25)
        self.spatial_dropout = nn.Dropout1d(settings["dropout"])
        self.lstm = BiLstm(settings["embedding"], settings["units"], settings["dropout"])
        self.top = nn.Linear(2 * settings["units"], len(design.tags))

    def describe(self, words: Words) -> Arrays:
        return {"word": self.words.describe(words)}

    def forward(self, words: dict[str, Tensor], ids: Tensor, mask: Tensor) -> Tensor:
        return self.top(self.lstm(self.spatial_dropout(self.words(words["word"][ids]).mT).mT, mask))


def train(examples: Sequence[Example], how: Training, job: Job) -> Trained:
    corpus = Corpus(examples, how.language)
    design = Design(how.system, how.language, corpus.numbered_tags()[0], _SETTINGS[how.system], vocabulary(corpus))
    return fit(lambda: Bilstm(design), corpus, _PLANS[how.system], job)


def scorer(model: Trained) -> Scorer:
    return scorer_of(Bilstm(design_of(model)), model)
