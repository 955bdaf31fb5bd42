"""Where a model is and what it is called, without the cost of loading it."""

import json
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from safetensors import SafetensorError, safe_open

from ..errors import HewalError

FILE_NAMES = CRF_FILE, SYSTEM_FILE = "model.npz", "model.safetensors"


class Manifest(NamedTuple):
    format: int
    language: str
    sha256: str


def shipped_folder(language: str) -> Path:
    return Path(__file__).with_name("shipped") / language


def model_name(language: str, checksum: str) -> str:
    """What the `model` column holds. The same weights have the same name everywhere."""
    return f"{language}-{checksum[:12]}"


def model_file(folder: Path) -> Path:
    """Its model's file, or where a CRF's would be."""
    return next((folder / name for name in FILE_NAMES if (folder / name).is_file()), folder / CRF_FILE)


def read_manifest(folder: Path) -> Manifest:
    path = model_file(folder)
    if not path.is_file():
        raise HewalError(f"There is no model in {folder}: a model is a folder that holds {' or '.join(FILE_NAMES)}.")
    try:
        fields = json.loads(_manifest_in(path))
        return Manifest(int(fields["format"]), str(fields["language"]), str(fields["sha256"]))
    except (zipfile.BadZipFile, KeyError, ValueError, TypeError, EOFError, RuntimeError, SafetensorError) as error:
        raise damaged(folder) from error


def _manifest_in(path: Path) -> str | bytes:
    if path.name == CRF_FILE:
        with zipfile.ZipFile(path) as archive:
            return archive.read("manifest.json")
    with safe_open(path, "numpy") as file:
        if "hewal" not in (metadata := file.metadata() or {}):
            raise HewalError(f"{path} is not a model that Hewal trained. An encoder's folder is for --encoder.")
        return metadata["hewal"]


def check_replaceable(folder: Path) -> None:
    """Saving replaces the folder's model. A Hugging Face folder has a file of the same name, which must stay."""
    if (folder / SYSTEM_FILE).exists():
        with suppress(SafetensorError):
            _manifest_in(folder / SYSTEM_FILE)


def damaged(folder: Path) -> HewalError:
    return HewalError(f"The model in {folder} is damaged: restore it, reinstall Hewal or train it again.")
