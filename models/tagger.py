"""Text in, mentions out. A system only scores each token's tags: decoding them is the same for all."""

import os
from abc import ABC, abstractmethod
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..text.tokens import Texts, Tokens, tokenise
from ..text.words import Words, normalise
from .calibration import calibrated
from .chain import Chain, Lattice, chain_of, lattice_for
from .decoding import Batch, decode, explain, token_scores
from .folders import model_name
from .found import Found, Mention, trimmed
from .model import Model
from .repeats import with_repeats
from .weights import Weights

_TEXTS_AT_ONCE = 5000


class Explanation(NamedTuple):
    tags: np.ndarray  # for each token, as a position in the model's `tags`
    marginals: np.ndarray  # [token, tag]
    certainty: np.ndarray  # for each sentence, the probability of its best labelling


class Tagger(ABC):
    """Keeps nothing between calls, so threads can share one."""

    def __init__(self, model: Model) -> None:
        self.model, self.language = model, model.language
        self.labels = sorted({tag[2:] for tag in model.tags if tag != "O"})
        self._chain = chain_of(model.tags, self.labels, model.transitions)

    @property
    def name(self) -> str:
        return model_name(self.language, self.model.checksum)

    def save(self, folder: str | os.PathLike[str]) -> None:
        self.model.save(Path(folder))

    def tag(self, text: str) -> list[Mention]:
        """The mentions in one text, in order. Offsets are code points of `text`."""
        return self._find_in([text], split=True).mentions()

    def tag_many(self, texts: Texts) -> pa.Table:
        """A row for each mention, with `row` saying which text it is in. Much quicker than `tag` for each."""
        return self._tabulate(texts, split=True)

    def tag_sentences(self, texts: Texts) -> pa.Table:
        """As `tag_many`, for texts that are one sentence each."""
        return self._tabulate(texts, split=False)

    def certainty(self, sentences: Texts) -> np.ndarray:
        """The probability of each sentence's best labelling."""
        tokens = tokenise(sentences, self.language, split=False)
        certainty = np.ones(len(sentences))
        np.multiply.at(certainty, tokens.sentence_texts, self.explain(tokens, normalise(tokens)).certainty)
        return certainty

    def find(self, tokens: Tokens, words: Words) -> Found:
        names, odds = np.empty((len(tokens.word_ids), 4), np.int32), np.empty(len(tokens.word_ids), np.float32)
        decoder = self._decoder(tokens, words)
        count = decode(*decoder, names, odds)
        likely = np.flatnonzero(odds[:count] >= self.model.floor)
        names, odds = names[likely], odds[likely]
        if self.model.carry and len(names):
            names, odds = with_repeats(names, odds, tokens, words, self.labels, self.model.carry, decoder)
        return trimmed(Found(tokens, self.labels, names, calibrated(odds, *self.model.calibration)), words)

    def explain(self, tokens: Tokens, words: Words) -> Explanation:
        return Explanation(*explain(*self._decoder(tokens, words)))

    def scores(self, tokens: Tokens, words: Words) -> np.ndarray:
        """[token, tag]: what the model makes of each token, before transitions."""
        return token_scores(*self._decoder(tokens, words))

    def _find_in(self, texts: Texts, split: bool) -> Found:
        tokens = tokenise(texts, self.language, split=split)
        return self.find(tokens, normalise(tokens))

    def _tabulate(self, texts: Texts, split: bool) -> pa.Table:
        if isinstance(texts, str):
            raise TypeError("This takes a list of texts: use `tag` for one.")
        starts = range(0, len(texts) or 1, _TEXTS_AT_ONCE)
        table = pa.concat_tables(self._find_in(texts[at : at + _TEXTS_AT_ONCE], split).table(at) for at in starts)
        plain = [pa.field(each.name, getattr(each.type, "value_type", each.type)) for each in table.schema]
        return table.cast(pa.schema(plain))

    def _decoder(self, tokens: Tokens, words: Words) -> tuple[Batch, Weights, Chain, Lattice]:
        lattice = lattice_for(self._chain, np.diff(tokens.bounds).max(initial=1))
        return *self._score(tokens, words), self._chain, lattice

    @abstractmethod
    def _score(self, tokens: Tokens, words: Words) -> tuple[Batch, Weights]:
        """The batch's scores, and the weights of its word pairs."""
