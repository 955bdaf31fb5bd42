"""A trained model of any system but the fast CRF, its safetensors file, and its tagger."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from ...text.tokens import Tokens
from ...text.words import Words
from ..chain import padded
from ..decoding import Batch
from ..features import WINDOW
from ..folders import SYSTEM_FILE, Manifest, damaged
from ..lanes import aligned
from ..model import Arrays, Model
from ..tagger import Tagger
from ..weights import Weights, weights_of
from . import SYSTEMS, module_of

Scorer = Callable[[Tokens, Words], np.ndarray]
BARRED = -1e4  # the score of a transition that never happens
_SPREAD = 30.0  # no tag of a token is less likely than e^-30, so that some path always has a probability


@dataclass(frozen=True, eq=False)
class Trained(Model):
    file_name = SYSTEM_FILE

    system: str
    settings: dict[str, Any]
    tensors: Arrays

    def _own(self) -> tuple[dict[str, Any], Arrays]:
        return {"system": self.system, "settings": self.settings}, self.tensors

    @classmethod
    def _fields(cls, settings: dict[str, Any], arrays: Arrays) -> dict[str, Any]:
        if settings["system"] not in SYSTEMS:
            raise KeyError(settings["system"])
        return {"system": settings["system"], "settings": settings["settings"], "tensors": arrays}

    def _write(self, path: Path, manifest: Manifest) -> None:
        write_tensors(self.arrays, path, {"hewal": json.dumps(manifest._asdict())})

    @classmethod
    def _read(cls, folder: Path) -> Arrays:
        try:
            return load_file(folder / SYSTEM_FILE)
        except (SafetensorError, TypeError) as error:
            raise damaged(folder) from error


def write_tensors(tensors: Arrays, path: Path, metadata: dict[str, str] | None = None) -> None:
    path.touch()
    mode = path.stat().st_mode  # safetensors would let only the owner read it
    try:
        save_file({name: np.asarray(each, order="C") for name, each in tensors.items()}, path, metadata)
    except SafetensorError as error:
        raise OSError(f"Writing to {path.parent} failed: {error}") from error
    path.chmod(mode)


def barred(tags: list[str]) -> np.ndarray:
    """[from, to]: whether an I- tag would continue nothing."""
    return np.array([[b[0] == "I" and a[2:] != b[2:] for b in tags] for a in tags])


class SystemTagger(Tagger):
    def __init__(self, model: Trained) -> None:
        super().__init__(model)
        self._scorer: Scorer = module_of(model.system).scorer(model)
        self._never_first = np.flatnonzero(model.transitions[0] <= BARRED)  # a sentence starts as if after O
        nothing = np.empty(0, np.int8)
        self._no_pairs = weights_of(np.empty(0, np.uint64), nothing, nothing, nothing, self._chain.scores.shape[1])

    def _score(self, tokens: Tokens, words: Words) -> tuple[Batch, Weights]:
        scores = self._scorer(tokens, words)
        scores[np.ix_(tokens.bounds[:-1], self._never_first)] = -np.inf
        scores = padded(np.maximum(scores - scores.max(axis=1, keepdims=True), -_SPREAD))
        of_words = aligned((len(words) + 1) * WINDOW, scores.shape[1])
        pairs = np.empty((len(words) + 1, 0, 2), np.uint64), np.empty((0, 2), np.int64)
        return Batch(tokens.word_ids, tokens.bounds, of_words, *pairs, scores), self._no_pairs
