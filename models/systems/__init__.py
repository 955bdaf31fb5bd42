"""The systems that can be trained, measured and tagged with.

A new one is an entry in `SYSTEMS` and a module with two functions:

    train(examples, how: Training, job: Job) -> Trained
    scorer(model: Trained) -> a function from tokens and words to each token's score for each tag
"""

from importlib import import_module
from typing import Any, NamedTuple

from ...errors import HewalError


class System(NamedTuple):
    module: str
    settings: tuple[str, ...] = ()  # those of `Training` that apply to it, besides the seed


_ENCODER = ("epochs", "encoder", "layers")
SYSTEMS = {
    "crf": System("crf", ("recipe", "teacher")),
    "svm": System("svm"),
    "bilstm": System("neural.bilstm", ("epochs",)),
    "bilstm-crf": System("neural.bilstm", ("epochs",)),
    "char-bilstm-crf": System("neural.characters", ("epochs",)),
    "transformer-crf": System("neural.transformer", _ENCODER),
    "morphobert": System("neural.transformer", _ENCODER),
    "ensemble": System("ensemble"),
    "baseline": System(""),  # only for measuring: see `evaluation.nsurl`
}


def find_system(name: str) -> System:
    if name not in SYSTEMS:
        raise HewalError(f"There is no system called {name!r}: use one of {', '.join(SYSTEMS)}.")
    return SYSTEMS[name]


def module_of(name: str) -> Any:
    try:
        return import_module(f"{__name__}.{find_system(name).module}")
    except ModuleNotFoundError as error:
        if error.name not in ("torch", "transformers", "tokenizers"):
            raise
        raise HewalError(f"{name} needs {error.name}: install Hewal with its `neural` extra.") from error
