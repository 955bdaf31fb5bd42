"""The annotators' pages."""

from . import candidates, correcting, files, home, sentences, settling
from .routes import blueprint

__all__ = ["blueprint", "candidates", "correcting", "files", "home", "sentences", "settling"]
