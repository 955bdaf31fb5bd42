"""Where a model is and what it is called, without the cost of loading it."""

import json
import zipfile
from pathlib import Path
from typing import NamedTuple

from ..errors import HewalError

FILE_NAME = "model.npz"


class Manifest(NamedTuple):
    format: int
    language: str
    sha256: str


def shipped_folder(language: str) -> Path:
    return Path(__file__).with_name("shipped") / language


def model_name(language: str, checksum: str) -> str:
    """What the `model` column holds. The same weights have the same name everywhere."""
    return f"{language}-{checksum[:12]}"


def read_manifest(folder: Path) -> Manifest:
    if not (folder / FILE_NAME).is_file():
        raise HewalError(f"There is no model in {folder}: a model is a folder that holds {FILE_NAME}.")
    try:
        with zipfile.ZipFile(folder / FILE_NAME) as archive:
            fields = json.loads(archive.read("manifest.json"))
        return Manifest(int(fields["format"]), str(fields["language"]), str(fields["sha256"]))
    except (zipfile.BadZipFile, KeyError, ValueError, TypeError, EOFError, RuntimeError) as error:
        raise damaged(folder) from error


def damaged(folder: Path) -> HewalError:
    return HewalError(f"The model in {folder} is damaged: restore it, reinstall Hewal or train it again.")
