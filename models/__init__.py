"""Corpora, features, training, decoding, scoring and the shipped weights."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import HewalError
from ..text.languages import find_language
from .folders import shipped_folder

if TYPE_CHECKING:
    from .tagger import Tagger


def load(language: str, path: str | os.PathLike[str] | None = None) -> "Tagger":
    """The tagger for `ckb` or `fa`: the shipped one, or the one that `hewal train` saved in the folder `path`."""
    from .opening import read_model, tagger_of

    code = find_language(language).code
    model = read_model(Path(path) if path else shipped_folder(code))
    if model.language != code:
        raise HewalError(f"The model in {path} is for the language {model.language}, not {code}.")
    return tagger_of(model)
