"""The systems that can be trained and measured. A new one is a function and an entry in `SYSTEMS`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...errors import HewalError
from ..examples import Example
from .answers import TextTagger
from .nsurl import Baseline


class Training(NamedTuple):
    """What to train, and how."""

    language: str
    system: str = "crf"
    recipe: str = "shipped"
    seed: int = 0
    calibrate: bool = True  # only confidence depends on it

    def run(self, examples: Sequence[Example], *, progress: bool = False) -> TextTagger:
        return find_system(self.system)(examples, self, progress)


System = Callable[[Sequence[Example], Training, bool], TextTagger]


def _crf(examples: Sequence[Example], how: Training, progress: bool) -> TextTagger:
    from ..training import train

    return train(examples, how.language, how.recipe, seed=how.seed, progress=progress, calibrate=how.calibrate)


def _baseline(examples: Sequence[Example], _how: Training, _progress: bool) -> TextTagger:
    return Baseline(examples)


SYSTEMS: dict[str, System] = {"crf": _crf, "baseline": _baseline}


def find_system(name: str) -> System:
    if name not in SYSTEMS:
        raise HewalError(f"There is no system called {name!r}: use {' or '.join(SYSTEMS)}.")
    return SYSTEMS[name]
