"""`hewal tag` as a whole process, beside a plain sklearn-crfsuite tagger and spaCy."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from hewal.models.conll import read_corpus
from hewal.text.languages import LANGUAGES

from . import plain
from .news import archive, real_articles
from .running import Cost, cost_of

CORPORA = {"ckb": "ner/agackner/sentences.txt", "fa": "ner/nsurl2019/train/600K"}


def measure(data: Path, work: Path) -> Iterator[tuple[str, str]]:
    cores = len(os.sched_getaffinity(0))
    for code, language in LANGUAGES.items():
        texts = [text for _, text in real_articles(data, code)]
        sample = texts[:: len(texts) // 4000]
        corpus = read_corpus(data / CORPORA[code], language.labels)[:3000]
        theirs = _words(sample) / plain.crfsuite_seconds(corpus, sample, cores)
        yield f"{language.name}: plain sklearn-crfsuite, {cores} cores", f"{theirs:,.0f} words/s"

        _tag(data, code, 1000, work, cores)  # compiles
        for size in (1, 10, 100):
            speed, cost = _tag(data, code, size * 10**6, work, cores)
            result = f"{cost.seconds:.1f} s, {speed:,.0f} words/s, {speed / theirs:.1f} times, {cost.megabytes:.0f} MB"
            yield f"{language.name}: hewal tag, {size} M words", result
        alone, _ = _tag(data, code, 100 * 10**6, work, 1)
        yield f"{language.name}: on one core", f"{alone:,.0f} words/s; {cores} cores are {speed / alone:.2f} times that"
        spacy = _words(sample[::20]) / plain.spacy_seconds(language.labels, sample[::20])
        yield f"{language.name}: spaCy on one core", f"{spacy:,.0f} words/s; Hewal is {alone / spacy:.0f} times that"


def _tag(data: Path, language: str, size: int, work: Path, cores: int) -> tuple[float, Cost]:
    untagged, store = work / f"{language}-{size}", work / "tagged"
    words = archive(data, language, size, untagged)
    shutil.rmtree(store, ignore_errors=True)
    shutil.copytree(untagged, store, copy_function=os.link)
    cost = cost_of("tag", "--store", store, cores=cores)
    return words / cost.seconds, cost


def _words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)
