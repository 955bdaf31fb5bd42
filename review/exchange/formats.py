"""Reads a file of labels in whichever format it has."""

import re
from pathlib import Path

from ...errors import HewalError
from ...warehouse.store import Store
from ..verdicts import verdicts
from . import conll, label_studio
from .receiving import Delivery


def read(
    store: Store,
    path: Path,
    file_format: str | None = None,
    annotator: str | None = None,
    language: str | None = None,
    reviewed: bool = False,
) -> Delivery:
    if (file_format or _format_of(path)) == "conll":
        return conll.read(store, path, annotator, language, reviewed)
    return label_studio.read(path, annotator, language)


def check_replaceable(store: Store, path: Path) -> None:
    """People label a file in place, so the same export command, run again, would wipe out their work."""
    if not (path.is_file() and path.stat().st_size):
        return
    try:
        foreign = [each for each in read(store, path, reviewed=True).arrivals if not each[0].article_id]
        arrivals = [*read(store, path).arrivals, *foreign]
    except HewalError as error:
        raise HewalError(f"{path} exists and is not an export: choose another name.") from error
    stored = {(each.sentence.sentence_id, made.spans) for each in verdicts(store) for made in each.readings}
    if any((sentence.sentence_id, made.spans) not in stored for sentence, made, _ in arrivals):
        raise HewalError(f"{path} has labels that aren't in the store: import it first, or export to another file.")


def _format_of(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        is_json = re.match(r'\s*(\[\s*[{\]]|\{\s*")', file.read(1000))
    return "label-studio" if is_json or path.suffix.lower() == ".json" else "conll"
