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
    from .crf import Crf
    from .tagger import Tagger

    code = find_language(language).code
    crf = Crf.read(Path(path) if path else shipped_folder(code))
    if crf.language != code:
        raise HewalError(f"The model in {path} is for the language {crf.language}, not {code}.")
    return Tagger(crf)
