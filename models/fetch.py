"""Gets the two labelled corpora, from their pinned upstream commits or from a local copy."""

import fcntl
import hashlib
import shutil
import subprocess
import zipfile
from collections.abc import Iterator, Sequence
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

from ..errors import HewalError
from .conll import read_corpus

UPSTREAM = "https://raw.githubusercontent.com"
STORE_FOLDER = "corpora"
LARGEST_FILE = 20_000_000  # bytes; the largest upstream has 3 million
_RECEIPT = ".fetched"  # marks a folder as ours to replace, and holds the checksum of what it came from
_LOCAL = "local copy"


class Part(NamedTuple):
    """One upstream file, and the folder that it becomes."""

    corpus: str
    folder: str
    url_path: str
    sha256: str
    members: tuple[str, ...]  # what its files or folders are called once unpacked

    @property
    def file_name(self) -> str:
        return self.url_path.rpartition("/")[2]


_AGACKNER = "BakhtawarAbdalla/AgaCKNER-Dataset-Management/d6457b5c0a665ea26764d7e81619b2a0bde2fce7"
_NSURL = "nasrin-taghizadeh/NSURL-Persian-NER/55ed0379e57fff72a10061aa349ce808643a7e04"
PARTS = (
    Part(
        "agackner",
        "agackner",
        f"{_AGACKNER}/Dataset_Splition/AgaCKNER_Dataset.txt",
        "29441e5bc12f6b31a493037ba09e1ea861f642aa25f116d3f288fa176f93e216",
        ("sentences.txt",),
    ),
    Part(
        "nsurl2019",
        "nsurl2019/train",
        f"{_NSURL}/Farsi-NER-TrainingData.rar",
        "4840ce22dfed5ff8a28971348553b6b768039eaccfa0d5db0c9241a3fa178abd",
        ("300K", "600K"),
    ),
    Part(
        "nsurl2019",
        "nsurl2019/test-tokens",
        f"{_NSURL}/Farsi-NER-TestData-tokens.zip",
        "0dbe2fc2ddbc5462b513b3e6e61d29d94ce2a17a492973268b003a670947f9ca",
        ("[AB]-[0-9]*.txt",),
    ),
    Part(
        "nsurl2019",
        "nsurl2019/test-gold",
        f"{_NSURL}/Farsi-NER-TestData-gold.zip",
        "e1eef8cac9ee1ccc92a67c4a9b85d3fe361ecd2b1356880abed69e8382eb0512",
        ("[AB]-[0-9]*.gold",),
    ),
)
_TRAINING_FOLDERS = {"ckb": "agackner", "fa": "nsurl2019/train"}


def training_corpus(folder: Path, language: str) -> Path | None:
    """Where `fetch` put this language's training sentences, if it has."""
    path = folder / _TRAINING_FOLDERS[language]
    return path if path.is_dir() else None


def fetch(
    folder: Path,
    corpora: Sequence[str] = (),
    *,
    source: Path | None = None,
    base_url: str = UPSTREAM,
    parts: Sequence[Part] = PARTS,
) -> Iterator[str]:
    """Saves the corpora, or all, under `folder`, and yields a sentence about each part. A part appears whole or not."""
    if not base_url.lower().startswith(("http://", "https://")):
        raise HewalError(f"{base_url} is not an http or https address.")
    wanted = [part for part in parts if not corpora or part.corpus in corpora]
    copies = {part: _local_copy(source, part, alone=len(wanted) == 1) for part in wanted} if source else {}
    if source and not any(copies.values()):
        raise HewalError(f"{source} has none of {', '.join(part.file_name for part in wanted)}, packed or unpacked.")
    folder.mkdir(parents=True, exist_ok=True)
    staging = folder / ".fetching"
    with (folder / ".fetch.lock").open("ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for part in wanted:
            if source and not copies[part]:
                yield f"Skipped {part.folder}: {source} doesn't have it."
                continue
            shutil.rmtree(staging, ignore_errors=True)  # left by a killed run
            try:
                yield _save(part, folder / part.folder, staging, copies.get(part, []), base_url)
            finally:
                shutil.rmtree(staging, ignore_errors=True)


def _save(part: Part, target: Path, staging: Path, copy: list[Path], base_url: str) -> str:
    if target.exists() and not (target / _RECEIPT).is_file():
        raise HewalError(f"{target} wasn't made by this command, so it is left alone: move it, or use another folder.")
    if target.exists() and not copy and (target / _RECEIPT).read_text() == part.sha256:
        return f"{target} is already there."
    ready = staging / "ready"
    ready.mkdir(parents=True)
    is_upstream_file = not copy or copy[0].name == part.file_name
    members = _upstream_members(part, staging, copy[0] if copy else None, base_url) if is_upstream_file else copy
    for member in members:
        name = part.members[0] if part.file_name.endswith(".txt") else member.name
        for file in [member] if member.is_file() else filter(Path.is_file, member.rglob("*")):
            place = ready / name / file.relative_to(member)
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, place)
    if not is_upstream_file and part.folder in _TRAINING_FOLDERS.values():
        read_corpus(copy)
    (ready / _RECEIPT).write_text(part.sha256 if is_upstream_file else _LOCAL)
    target.parent.mkdir(exist_ok=True)
    if target.exists():
        target.rename(staging / "old")
    ready.rename(target)
    check = "checksum verified" if is_upstream_file else "an unpacked copy, so no checksum applies"
    return f"Saved {target} ({check})."


def _upstream_members(part: Part, staging: Path, copy: Path | None, base_url: str) -> list[Path]:
    if part.file_name.endswith(".rar") and not shutil.which("bsdtar"):
        raise HewalError(
            f"Unpacking {part.file_name} needs the program bsdtar (`apt install libarchive-tools`; macOS has it): "
            "install it, or unpack the archive yourself and give its folder with --from."
        )
    origin = copy or f"{base_url.rstrip('/')}/{part.url_path}"
    content = _read(origin)
    if (checksum := hashlib.sha256(content).hexdigest()) != part.sha256:
        raise HewalError(f"{origin} has the wrong SHA-256 checksum: {checksum}, not {part.sha256}.")
    file, unpacked = staging / part.file_name, staging / "unpacked"
    file.write_bytes(content)
    if file.suffix == ".txt":
        return [file]
    unpacked.mkdir()
    if file.suffix == ".zip":
        with zipfile.ZipFile(file) as archive:
            archive.extractall(unpacked)
    elif (run := subprocess.run(["bsdtar", "-xf", file, "-C", unpacked], capture_output=True, text=True)).returncode:
        raise HewalError(f"bsdtar couldn't unpack {part.file_name}: {run.stderr.strip()[:200]}")
    return _members(unpacked, part)


def _read(origin: Path | str) -> bytes:
    try:
        with origin.open("rb") if isinstance(origin, Path) else urlopen(origin, timeout=60) as file:
            content = file.read(LARGEST_FILE + 1)
    except (OSError, HTTPException, ValueError) as error:
        raise HewalError(f"Couldn't get {origin}: {getattr(error, 'reason', error)}.") from error
    if len(content) > LARGEST_FILE:
        raise HewalError(f"{origin} is over {LARGEST_FILE // 10**6} MB, so it can't be the corpus.")
    return content


def _local_copy(source: Path, part: Part, alone: bool) -> list[Path]:
    """The upstream file if `source` has it, else its unpacked members."""
    if source.is_dir():
        return sorted(source.rglob(part.file_name))[:1] or _members(source, part)
    is_renamed_text = alone and part.file_name.endswith(".txt")
    return [source] if source.name in (part.file_name, *part.members) or is_renamed_text else []


def _members(folder: Path, part: Part) -> list[Path]:
    found = [path for pattern in part.members for path in sorted(folder.rglob(pattern))]
    return [path for path in found if path.parent == found[0].parent]
