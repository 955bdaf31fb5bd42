"""Rebuilds the shipped models from a data folder, which docs/models.md describes: make_models.py DATA [LANGUAGE…]"""

import gzip
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from word_clusters import make_clusters
from word_vectors import learn_vectors

from hewal.models.conll import as_printed, read_corpus
from hewal.models.folders import shipped_folder
from hewal.models.training import train
from hewal.text.languages import find_language

SEED = 0
CORPORA = {"ckb": "ner/agackner/sentences.txt", "fa": "ner/nsurl2019/train"}


def unlabelled(data: Path, language: str) -> Iterator[str]:
    for path in sorted(data.glob(f"text/{language}-*.txt.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            yield from file
    for path in sorted(data.glob(f"news/{language}-*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            for article in map(json.loads, file):
                yield from (article.get("title") or "", article["text"])


def make_model(data: Path, language: str) -> None:
    examples = list(map(as_printed, read_corpus(data / CORPORA[language], find_language(language).labels)))
    print(f"Learning word vectors for {language}.", file=sys.stderr)
    vectors = learn_vectors(list(unlabelled(data, language)), language, SEED)
    clusters = make_clusters(vectors, data / "names", language, SEED)
    tagger = train(examples, language, seed=SEED, progress=True, clusters=clusters)
    tagger.save(shipped_folder(language))
    print(f"Saved {tagger.name}.", file=sys.stderr)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for each in sys.argv[2:] or CORPORA:
        make_model(Path(sys.argv[1]), each)
