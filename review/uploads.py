"""Files that people upload to tag word by word, as in the Sorani paper's AGA tool."""

import hashlib
import io
import sqlite3
from collections.abc import Sequence
from itertools import accumulate, groupby, takewhile
from typing import NamedTuple

from ..errors import HewalError
from ..models.conll import Sentence, write_corpus
from ..text.languages import find_language
from ..warehouse import decisions
from ..warehouse.store import Store
from .upload_formats import read_upload

PAGE_WORDS = 100

_SCHEMA = [
    """CREATE TABLE IF NOT EXISTS uploads (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, language TEXT NOT NULL, words INTEGER NOT NULL,
        notes TEXT NOT NULL, uploaded_by TEXT NOT NULL, uploaded_at TEXT NOT NULL, digest TEXT NOT NULL)""",
    """CREATE TABLE IF NOT EXISTS upload_words (
        upload INTEGER, position INTEGER, word TEXT NOT NULL, tag TEXT NOT NULL, starts_sentence INTEGER NOT NULL,
        change INTEGER, PRIMARY KEY (upload, position)) WITHOUT ROWID""",
    """CREATE TABLE IF NOT EXISTS upload_changes (
        id INTEGER PRIMARY KEY, upload INTEGER NOT NULL, position INTEGER NOT NULL, old_tag TEXT NOT NULL,
        tag TEXT NOT NULL, tagged_by TEXT NOT NULL, tagged_at TEXT NOT NULL)""",
    "CREATE INDEX IF NOT EXISTS upload_changes_by_upload ON upload_changes (upload)",
]
_UPLOADS = """SELECT id, name, language, words, notes, uploaded_by, uploaded_at,
    (SELECT coalesce(max(id), 0) FROM upload_changes WHERE upload = uploads.id) FROM uploads"""
_WORDS = """SELECT word.position, word, word.tag, starts_sentence, coalesce(change, 0), tagged_by
    FROM upload_words word LEFT JOIN upload_changes ON id = change
    WHERE word.upload = ? AND word.position >= ? ORDER BY word.position LIMIT ?"""


class OvertakenError(HewalError):
    """Someone else has tagged the word since this person last saw it."""


class Upload(NamedTuple):
    id: int
    name: str
    language: str
    words: int
    notes: str  # what was mended while reading it
    uploaded_by: str
    uploaded_at: str
    revision: int  # its latest change; 0 until someone tags a word

    @property
    def pages(self) -> int:
        return -(-self.words // PAGE_WORDS)


class Word(NamedTuple):
    position: int
    word: str
    tag: str
    starts_sentence: bool
    change: int
    tagged_by: str | None  # None while it has the file's own tag


def tags_of(language: str) -> list[str]:
    """In the order of their keys."""
    return [f"{place}-{label}" for label in find_language(language).labels for place in "BI"] + ["O"]


def add(store: Store, name: str, content: bytes, language: str, who: str) -> Upload:
    """A file that this person has uploaded before is not added again."""
    language = find_language(language).code
    sentences, notes = read_upload(name, content, language)
    words = [(word, tag, not at) for each in sentences for at, (word, tag) in enumerate(zip(*each[:2], strict=True))]
    digest = hashlib.sha256(content).hexdigest()
    with decisions.transaction(store, _SCHEMA) as connection:
        same = "SELECT id FROM uploads WHERE digest = ? AND language = ? AND uploaded_by = ?"
        if known := connection.execute(same, [digest, language, who]).fetchone():
            return _upload(connection, known[0])
        row = [name, language, len(words), notes, who, decisions.now(), digest]
        (number,) = connection.execute(
            "INSERT INTO uploads VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id", row
        ).fetchone()
        connection.executemany(
            "INSERT INTO upload_words VALUES (?, ?, ?, ?, ?, NULL)",
            ((number, position, *word) for position, word in enumerate(words)),
        )
        return _upload(connection, number)


def remove(store: Store, number: int) -> None:
    """Only a file that nobody has worked on, so that no work can be lost."""
    with decisions.transaction(store, _SCHEMA) as connection:
        if (upload := _upload(connection, number)).revision:
            raise HewalError(f"{upload.name} has been worked on, so it is kept.")
        connection.execute("DELETE FROM upload_words WHERE upload = ?", [number])
        connection.execute("DELETE FROM uploads WHERE id = ?", [number])


def listing(store: Store) -> list[Upload]:
    with decisions.reading(store, "uploads") as connection:
        return list(map(Upload._make, connection.execute(f"{_UPLOADS} ORDER BY id DESC"))) if connection else []


def page(store: Store, number: int, page_number: int) -> tuple[Upload, list[Word]]:
    with decisions.reading(store, "uploads") as connection:
        upload = _upload(connection, number)
        if not connection or not 1 <= page_number <= upload.pages:
            raise HewalError(f"{upload.name} has pages 1 to {upload.pages}.")
        rows = connection.execute(_WORDS, [number, (page_number - 1) * PAGE_WORDS, PAGE_WORDS])
        return upload, list(map(Word._make, rows))


def set_tag(store: Store, number: int, position: int, tag: str, who: str, seen: int) -> str:
    """Tags a word, mends what follows it, and returns the tag that was saved. `seen` is the revision on the screen."""
    with decisions.transaction(store, _SCHEMA) as connection:
        upload = _upload(connection, number)
        if tag not in tags_of(upload.language):
            raise HewalError(f"{find_language(upload.language).name} has no tag {tag!r}.")
        if not 0 <= position < upload.words:
            raise HewalError(f"{upload.name} has no word {position + 1}.")
        rows = connection.execute(_WORDS, [number, max(position - 1, 0), -1])
        words = map(Word._make, rows)
        before, word = next(words).tag if position else "O", next(words)
        name = [word, *takewhile(lambda each: each.tag[0] == "I", words)]
        rows.close()
        tags = _valid("O" if word.starts_sentence else before, tag, [each.tag for each in name[1:]])
        changes = [(each, new) for each, new in zip(name, tags, strict=True) if each.tag != new]
        for each, new in changes:
            if each.change > seen and each.tagged_by != who:
                raise OvertakenError(f"{each.tagged_by} has just tagged {each.word} as {each.tag}, and that was kept.")
            row = [number, each.position, each.tag, new, who, decisions.now()]
            change = connection.execute("INSERT INTO upload_changes VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid
            connection.execute(
                "UPDATE upload_words SET tag = ?, change = ? WHERE upload = ? AND position = ?",
                [new, change, number, each.position],
            )
        return tags[0]


def as_conll(store: Store, number: int) -> tuple[Upload, str]:
    with decisions.reading(store, "uploads") as connection:
        upload = _upload(connection, number)
        words = list(map(Word._make, connection.execute(_WORDS, [number, 0, -1]))) if connection else []
    numbered = zip(accumulate(word.starts_sentence for word in words), words, strict=True)
    grouped = ([word for _, word in group] for _, group in groupby(numbered, key=lambda pair: pair[0]))
    file = io.StringIO()
    write_corpus((Sentence(tuple(w.word for w in each), tuple(w.tag for w in each)) for each in grouped), file)
    return upload, file.getvalue()


def _valid(before: str, tag: str, rest: Sequence[str]) -> list[str]:
    """New tags for a word and the rest of its name, which takes the new label or, after an O, starts afresh."""
    if tag == "O":
        return [tag, *(f"B{first[1:]}" for first in rest[:1]), *rest[1:]]
    if tag[0] == "I" and before[2:] != tag[2:]:
        tag = f"B{tag[1:]}"
    return [tag] + [f"I{tag[1:]}"] * len(rest)


def _upload(connection: sqlite3.Connection | None, number: int) -> Upload:
    row = connection and number < 2**63 and connection.execute(f"{_UPLOADS} WHERE id = ?", [number]).fetchone()
    if not row:
        raise HewalError(f"There is no uploaded file number {number}.")
    return Upload._make(row)
