"""Adds articles from users' files."""

from .job import Summary, import_files
from .records import Options

__all__ = ["Options", "Summary", "import_files"]
