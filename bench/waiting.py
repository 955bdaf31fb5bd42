"""The small things that users wait for."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from hewal.models import load
from hewal.text.languages import LANGUAGES

from .news import real_articles
from .running import cost_of


def measure(data: Path, work: Path) -> Iterator[tuple[str, str]]:
    yield "hewal --help", _usual("--help")
    for code, language in LANGUAGES.items():
        sentences = [each for _, text in real_articles(data, code)[:800] for each in text.split(".")[:1]]
        yield f"hewal ner, one {language.name} sentence", _usual("ner", "--language", code, "--", sentences[0])
        tagger, times = load(code), []
        for sentence in sentences:
            start = time.perf_counter()
            tagger.tag(sentence)
            times.append(time.perf_counter() - start)
        yield f"Python, one {language.name} sentence", f"{median(times) * 1000:.2f} ms"

    store = work / "real"
    shutil.rmtree(store, ignore_errors=True)
    importing = cost_of("import", *sorted(data.glob("news/*.jsonl.gz")), "--store", store)
    tagging = cost_of("tag", "--store", store)
    yield "hewal import, all the real news", f"{importing.seconds:.2f} s, {importing.megabytes:.0f} MB"
    yield "hewal tag, the same", f"{tagging.seconds:.2f} s, {tagging.megabytes:.0f} MB"
    yield "hewal tag, nothing to do", _usual("tag", "--store", store)


def _usual(*arguments: object) -> str:
    return f"{median(cost_of(*arguments).seconds for _ in range(5)):.2f} s"
