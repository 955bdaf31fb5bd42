"""Rebuilds the shipped models from a data folder, which docs/models.md describes: make_models.py DATA [LANGUAGE…]"""

import gzip
import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from word_clusters import make_clusters
from word_vectors import learn_vectors

from hewal.models.clusters import Clusters
from hewal.models.conll import as_printed, read_corpus
from hewal.models.crf import Crf
from hewal.models.crf_tagger import CrfTagger
from hewal.models.examples import Example
from hewal.models.features import Features
from hewal.models.folders import shipped_folder
from hewal.models.systems.jobs import Job
from hewal.models.systems.settings import Training, read_training
from hewal.models.training import calibration_on, train
from hewal.text.languages import find_language

SEED = 0
TEACHER = "crf+char-bilstm-crf+transformer-crf:epochs=1,weight=12"
WORK = Path("build/work")  # a stopped run resumes from here


def unlabelled(data: Path, language: str) -> Iterator[str]:
    for path in sorted(data.glob(f"text/{language}-*.txt.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            yield from file
    for path in sorted(data.glob(f"news/{language}-*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            for article in map(json.loads, file):
                yield from (article.get("title") or "", article["text"])


def read(language: str, paths: list[Path]) -> list[Example]:
    return list(map(as_printed, read_corpus(paths, find_language(language).labels)))


def sorani(data: Path, clusters: Clusters) -> Crf:
    return train(
        read("ckb", [data / "ner/agackner/sentences.txt"]), "ckb", seed=SEED, progress=True, clusters=clusters
    ).crf


def farsi(data: Path, clusters: Clusters) -> Crf:
    """Taught by an ensemble. Neither sees the files whose number ends in 0, which calibrate the result."""

    def files(digit: str) -> list[Example]:
        folder = data / "ner/nsurl2019/train"
        return read("fa", [path for ending in ("", ".txt") for path in sorted(folder.glob(f"*/*{digit}{ending}"))])

    # Systems take their clusters from the shipped model.
    shipped = Crf.read(shipped_folder("fa"))
    features = Features(shipped.features.templates, clusters, shipped.features.masks_digits)
    replace(shipped, features=features).save(shipped_folder("fa"))
    teacher, news = read_training(TEACHER, "fa"), tuple(unlabelled(data, "fa"))
    how = Training("fa", seed=SEED, calibrate=False, teacher=teacher, unlabelled=news)
    crf = Job(how, files("[1-9]"), WORK, progress=True).run()
    assert isinstance(crf, Crf)
    return replace(crf, calibration=calibration_on(files("0"), CrfTagger(crf)))


MAKERS = {"ckb": sorani, "fa": farsi}


def make_model(data: Path, language: str) -> None:
    print(f"Learning word vectors for {language}.", file=sys.stderr)
    vectors = learn_vectors(list(unlabelled(data, language)), language, SEED)
    clusters = make_clusters(vectors, data / "names", language, SEED)
    tagger = CrfTagger(MAKERS[language](data, clusters))
    tagger.save(shipped_folder(language))
    print(f"Saved {tagger.name}.", file=sys.stderr)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for each in sys.argv[2:] or MAKERS:
        make_model(Path(sys.argv[1]), each)
