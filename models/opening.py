"""From a folder to its model, and from a model of any system to its tagger."""

from pathlib import Path

from .crf import Crf
from .crf_tagger import CrfTagger
from .folders import CRF_FILE, model_file
from .systems.trained import SystemTagger, Trained
from .tagger import Tagger


def read_model(folder: Path) -> Crf | Trained:
    """Verifies the file. It needs none of the libraries that tagging with it may."""
    return (Crf if model_file(folder).name == CRF_FILE else Trained).read(folder)


def tagger_of(model: Crf | Trained) -> Tagger:
    return CrfTagger(model) if isinstance(model, Crf) else SystemTagger(model)
