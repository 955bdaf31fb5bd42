"""The choices that make a model: its features, tags, regularisation and added examples."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    templates: tuple[str, ...]
    c1: float
    c2: float
    iterations: int
    masks_digits: bool = False
    bioes: bool = False
    lists_names: bool = False


def at(properties: str, *distances: int) -> tuple[str, ...]:
    return tuple(f"{name}@{distance}" for name in properties.split() for distance in distances)


PAPER = Recipe(at("bias digit prefix2 prefix3 suffix2 suffix3", 0) + at("word", -2, -1, 0, 1, 2), 0.1, 0.1, 200)
SHIPPED = {"ckb": PAPER, "fa": PAPER}
