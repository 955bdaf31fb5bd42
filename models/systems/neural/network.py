"""What a network must provide, and how one scores a batch of tokens."""

import threading
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ....text.tokens import Tokens
from ....text.words import Words
from ...model import Arrays
from ..trained import Scorer, Trained
from .layers import Transitions
from .windows import KEEP_FROM, KEEP_TO, Windows, positions

WEIGHTS = "network."  # what the names of learned tensors start with
_ROOM = 2048  # tokens or subwords in a batch, when tagging


class Design(NamedTuple):
    """All that it takes to build a network, but for its weights."""

    system: str
    language: str
    tags: list[str]
    settings: dict[str, Any]
    tables: Arrays  # its vocabularies


class Network(nn.Module, ABC):
    longest = 200  # the size of a window
    halves = False  # whether it is large enough for bfloat16 to be worth its rounding

    def __init__(self, design: Design, *, crf: bool) -> None:
        super().__init__()
        self.design, self.transitions = design, Transitions(design.tags) if crf else None

    @abstractmethod
    def describe(self, words: Words) -> Arrays:
        """Arrays with a row for each distinct word. One called `size` says how much of a window each takes."""

    @abstractmethod
    def forward(self, words: dict[str, Tensor], ids: Tensor, mask: Tensor) -> Tensor:
        """[window, place, tag]. `ids` point into the rows of `words`, which are those of `describe`."""


class Reading:
    """A network with a batch of tokens before it."""

    def __init__(self, network: Network, tokens: Tokens, words: Words) -> None:
        self._network, self._word_ids, self._words = network, tokens.word_ids, network.describe(words)
        sizes = self._words.get("size", np.ones(len(words), np.int32))
        self.windows = Windows(tokens.bounds, sizes[tokens.word_ids], network.longest)
        self.device = next(network.parameters()).device
        self._halves = network.halves and _has_bfloat16(self.device)

    def scores(self, tokens: np.ndarray, mask: np.ndarray) -> Tensor:
        distinct, ids = np.unique(self._word_ids[tokens], return_inverse=True)
        words = {name: self.tensor(rows[distinct]) for name, rows in self._words.items()}
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self._halves):
            return self._network(words, self.tensor(ids.reshape(tokens.shape)), self.tensor(mask)).float()

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _has_bfloat16(device: torch.device) -> bool:
    """Without the instructions for it, bfloat16 is far slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def design_of(model: Trained) -> Design:
    tables = {name: each for name, each in model.tensors.items() if not name.startswith(WEIGHTS)}
    return Design(model.system, model.language, model.tags, model.settings, tables)


_one_at_a_time = threading.Lock()  # PyTorch spreads each batch over the cores itself


def scorer_of(network: Network, model: Trained) -> Scorer:
    weights = {name: torch.from_numpy(model.tensors[WEIGHTS + name]) for name in network.state_dict()}
    network.load_state_dict(weights, assign=True)
    network.to(best_device()).eval()

    def score(tokens: Tokens, words: Words) -> np.ndarray:
        scores = np.empty((len(tokens.word_ids), len(model.tags)), np.float32)
        with _one_at_a_time, torch.inference_mode():
            reading = Reading(network, tokens, words)
            for rows in reading.windows.by_size(_ROOM):
                at, mask = positions(rows)
                kept = mask & (at >= rows[:, KEEP_FROM, None]) & (at < rows[:, KEEP_TO, None])
                scores[at[kept]] = reading.scores(at, mask).cpu().numpy()[kept]
        return scores

    return score
