"""Layers that several networks share. A batch is padded on the right, and `mask` marks its real tokens."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.func import functional_call

from ....text.compiled import find_all, index_of
from ....text.words import Words
from ...clusters import Clusters
from ...corpus import Corpus
from ...features import mask_digits
from ...model import Arrays
from ..trained import BARRED, barred


class BiLstm(nn.Module):
    """One LSTM for each direction. Packed sequences would do the same, but miss the processor's fast kernels."""

    def __init__(self, inputs: int, units: int, recurrent_dropout: float = 0.0) -> None:
        super().__init__()
        self.onward, self.back = (nn.LSTM(inputs, units, batch_first=True) for _ in range(2))
        self._dropout = recurrent_dropout

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        rows = torch.arange(len(mask), device=mask.device)[:, None]
        mirror = (mask.sum(1, keepdim=True) - 1 - torch.arange(mask.shape[1], device=mask.device)).clamp(min=0)
        return torch.cat([self._run(self.onward, inputs), self._run(self.back, inputs[rows, mirror])[rows, mirror]], -1)

    def _run(self, lstm: nn.LSTM, inputs: Tensor) -> Tensor:
        if not (self.training and self._dropout):
            return lstm(inputs)[0]
        # Dropping columns of the recurrent weights drops the same units at every step.
        weights = lstm.get_parameter("weight_hh_l0")
        kept = nn.functional.dropout(torch.ones_like(weights[0]), self._dropout)
        return functional_call(lstm, {"weight_hh_l0": weights * kept}, inputs)[0]


class Transitions(nn.Module):
    """A CRF's top layer, for training. Decoding is the fast tagger's."""

    def __init__(self, tags: list[str]) -> None:
        super().__init__()
        self.scores, self._barred = nn.Parameter(torch.zeros(len(tags), len(tags))), torch.from_numpy(barred(tags))

    def forward(self) -> Tensor:
        return self.scores.masked_fill(self._barred.to(self.scores.device), BARRED)

    def loss(self, scores: Tensor, gold: Tensor, mask: Tensor) -> Tensor:
        """The summed negative log-probability of the gold paths."""
        transitions, scores = self().double(), scores.double().log_softmax(-1)
        right = (scores.gather(2, gold[..., None])[..., 0] * mask).sum()
        right = right + (transitions[gold[:, :-1], gold[:, 1:]] * mask[:, 1:]).sum()
        (first, *others), odds = scores.exp().unbind(1), transitions.exp()
        forward, sums = first, [first.sum(1, keepdim=True)]
        for step in others:
            forward = (forward / sums[-1]) @ odds * step
            sums.append(forward.sum(1, keepdim=True))
        return (torch.cat(sums, 1).log() * mask).sum() - right


def small_embedding(count: int, size: int) -> nn.Embedding:
    """PyTorch's own starting values are so large that a small corpus never outweighs them."""
    embedding = nn.Embedding(count, size)
    nn.init.uniform_(embedding.weight, -0.05, 0.05)
    return embedding


def vocabulary(corpus: Corpus) -> Arrays:
    hashes, of_words = np.unique(corpus.words.hashes, return_inverse=True)
    return {"words": hashes, "word_counts": np.bincount(of_words[corpus.tokens.word_ids], minlength=len(hashes))}


class WordEmbedding(nn.Module):
    """Row 0 is for unknown words. To train it, a word seen n times is hidden once in 1 + n / `forgetting`."""

    def __init__(self, tables: Arrays, size: int, forgetting: float) -> None:
        super().__init__()
        self._index, self.embedding = index_of(tables["words"]), small_embedding(len(tables["words"]) + 1, size)
        self._hidden = torch.from_numpy(forgetting / (forgetting + np.append(0, tables["word_counts"]))).float()

    def describe(self, words: Words) -> np.ndarray:
        return find_all(self._index, words.hashes).astype(np.int32) + 1

    def forward(self, numbers: Tensor) -> Tensor:
        if self.training:
            numbers = numbers * (torch.rand_like(numbers.float()) >= self._hidden.to(numbers.device)[numbers])
        return self.embedding(numbers)


class ClusterEmbedding(nn.Module):
    """The sum of a learned vector for each cluster that a word is in."""

    def __init__(self, clusters: Clusters, size: int) -> None:
        super().__init__()
        self._clusters = clusters
        self._firsts = np.cumsum([1, *(clusters.numbers.max(axis=1).astype(int) + 1)])  # row 0 is an unknown word's
        self.embedding = small_embedding(int(self._firsts[-1]), size)

    def columns(self, words: Words) -> np.ndarray:
        return self._clusters.find(mask_digits(words))

    def describe(self, words: Words) -> np.ndarray:
        columns = self.columns(words)
        return ((self._clusters.numbers[:, columns].T + self._firsts[:-1]) * (columns >= 0)[:, None]).astype(np.int32)

    def forward(self, numbers: Tensor) -> Tensor:
        return self.embedding(numbers).sum(-2)
