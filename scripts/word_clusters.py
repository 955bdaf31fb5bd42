"""Turns word vectors and name lists into the table of words that a model carries."""

import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize as unit
from word_vectors import Vectors, cut

from hewal.models.clusters import Clusters
from hewal.text.words import Words

SIZES = (32, 128, 512, 2048)
_FREQUENT = 40_000  # the words whose vectors are good enough to place the centres
_PARTS, _PART_SIZE = 16, 4


def make_clusters(learned: Vectors, names: Path, language: str, seed: int) -> Clusters:
    numbers = {f"cluster{size}": _by_angle(learned.vectors, size, seed) for size in SIZES}
    numbers["listed"] = _roles(learned.words, names, language)
    codes, centres = _quantised(learned.vectors, seed)
    hashes = Words.of("".join(f"{word} " for word in learned.words)).hashes
    return Clusters(hashes, tuple(numbers), np.array(list(numbers.values()), np.uint16), codes, centres)


def _by_angle(vectors: np.ndarray, size: int, seed: int) -> np.ndarray:
    """Spherical k-means."""
    frequent = vectors[:_FREQUENT]
    centres = frequent[np.random.default_rng(seed).choice(len(frequent), size, replace=False)]
    for _ in range(12):
        sums = centres * 1e-3  # keeps an empty cluster's centre
        np.add.at(sums, _nearest(frequent, centres), frequent)
        centres = unit(sums)
    return _nearest(vectors, centres)


def _nearest(vectors: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return np.concatenate([(vectors[at : at + 10_000] @ centres.T).argmax(1) for at in range(0, len(vectors), 10_000)])


def _quantised(vectors: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The principal components, strongest first, in one byte for every four."""
    reduced = PCA(_PARTS * _PART_SIZE, random_state=seed).fit(vectors[:_FREQUENT]).transform(vectors)
    parts = [np.ascontiguousarray(part) for part in np.split(reduced, _PARTS, axis=1)]
    fitted = [KMeans(256, max_iter=20, random_state=seed).fit(part[:_FREQUENT]) for part in parts]
    codes = [each.predict(part) for each, part in zip(fitted, parts, strict=True)]
    return np.array(codes, np.uint8), np.array([each.cluster_centers_ for each in fitted], np.float32)


def _roles(words: list[str], folder: Path, language: str) -> np.ndarray:
    """One bit for each part that the word plays in the name lists."""

    def names(*kinds: str) -> Iterator[tuple[str, ...]]:
        return cut([(folder / f"{language}-{kind}.txt").read_text("utf-8") for kind in kinds], language)

    def alone(found: Iterator[tuple[str, ...]]) -> set[str]:
        return {name[0] for name in found if len(name) == 1}

    def often(found: Iterator[tuple[str, ...]], at: int, times: int) -> set[str]:
        return {word for word, count in Counter(name[at] for name in found).items() if count >= times}

    with (folder / "places.tsv").open(encoding="utf-8") as file:
        places = [row[-2 if language == "ckb" else -1] for row in csv.reader(file, delimiter="\t")]
    if language == "ckb":
        roles = [alone(names("persons")), alone(cut(places, language)) | alone(names("locations"))]
    else:
        roles = [
            alone(names("given-names")) | often(names("persons"), 0, 5),
            often(names("persons"), -1, 2),
            alone(cut(places, language)),
            often(names("organisations"), 0, 8),
            often(names("facilities"), 0, 15),
            often(names("job-titles"), 0, 1),
        ]
    return np.array([sum((word in role) << bit for bit, role in enumerate(roles)) for word in words])
