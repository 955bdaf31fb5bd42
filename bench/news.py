"""Stores of any size, made of the real text in the data folder."""

import gzip
import json
from datetime import UTC, date, datetime, timedelta
from functools import cache
from itertools import count, product
from pathlib import Path

from hewal.warehouse.articles import Articles
from hewal.warehouse.schema import Article
from hewal.warehouse.store import Store

_ARTICLE_WORDS = 300
_RARE_LETTER, _LETTERS = "غ", "بپتجچخدرزژسشفقکگلمن"


@cache
def real_articles(data: Path, language: str) -> list[tuple[str | None, str]]:
    """Titles and texts. Sorani has few whole articles, so its distinct lines of running text are bundled too."""
    found: dict[str, str | None] = {}
    for path in sorted(data.glob(f"news/{language}-*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            found |= {each["text"]: each.get("title") for each in map(json.loads, file)}
    texts = [gzip.decompress(path.read_bytes()).decode() for path in sorted(data.glob(f"text/{language}-*.txt.gz"))]
    lines, words = [], 0
    for line in dict.fromkeys("\n".join(texts).splitlines()):
        lines.append(line)
        if (words := words + len(line.split())) >= _ARTICLE_WORDS:
            found["\n".join(lines)], lines, words = None, [], 0
    return [(title, text) for text, title in found.items()]


def archive(data: Path, language: str, words: int, folder: Path) -> int:
    """Fills a store with about this many words, and counts them.

    The text is repeated, but never within a segment, and Hewal keeps nothing from one segment for the next.
    Each round spells one rare letter in a new way, so that the vocabulary keeps growing.
    """
    articles = real_articles(data, language)
    sizes = [len(f"{title or ''} {text}".split()) for title, text in articles]
    writer = None if folder.exists() else Articles(Store.open(folder, create=True))
    now, numbers, total = datetime.now(UTC), count(), 0
    for letters in ["", *map("".join, product(_LETTERS, repeat=2))]:
        batch = []
        for (title, text), size in zip(articles, sizes, strict=True):
            if total < words:
                number, total = next(numbers), total + size
                day = date(2020, 1, 1) + timedelta(number // 200)
                text = text.replace(_RARE_LETTER, _RARE_LETTER + letters) if writer else text
                batch.append(
                    Article(f"{number:032x}", "news", language, None, None, None, day, now, title, text, "import")
                )
        if writer and batch:
            writer.add(batch)
    return total
