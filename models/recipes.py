"""The choices that make a model: its features, regularisation and decoding."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..errors import HewalError


@dataclass(frozen=True)
class Recipe:
    # Each template's value in training. A larger value makes its weights cheaper, so the model leans on it more.
    templates: Mapping[str, float]
    c1: float
    c2: float
    iterations: int
    vectors: Mapping[int, tuple[int, float]] = field(default_factory=dict)  # by distance: how many parts, their value
    masks_digits: bool = False
    negative_weights: bool = False  # also for the tags that a feature was never seen with
    fewest: int = 1  # a feature that is seen less often, and never in a name, is dropped
    bylines: tuple[str, ...] = ()  # taught as names that may open a sentence, as when a scraper drops line ends
    eagerness: float = 0.0  # taken from the score of O: a CRF misses more names than it invents
    carry: float = 0.0  # these two pass to `Crf`
    floor: float = 0.0


def at(properties: str, *distances: int, value: float = 1.0) -> dict[str, float]:
    return {f"{name}@{distance}": value for name in properties.split() for distance in distances}


PAPER = Recipe(at("bias digit prefix2 prefix3 suffix2 suffix3", 0) | at("word", -2, -1, 0, 1, 2), 0.1, 0.1, 200)

_CLUSTERS = "cluster32 cluster128 cluster512 cluster2048"
_OWN = at(f"bias digit shape prefix2 prefix3 suffix1 suffix2 suffix3 suffix4 listed {_CLUSTERS}", 0)
_LEXICAL = "word prefix4 prefix5"


def _around(value: float) -> dict[str, float]:
    pairs = dict.fromkeys(("word@-1|word@0", "word@0|word@1"), value)
    near = at(f"word prefix4 suffix1 suffix2 listed {_CLUSTERS}", -1, 1, value=value)
    return near | at("word cluster128", -2, 2, value=value) | pairs


SHIPPED = {
    "ckb": Recipe(
        _OWN | at(_LEXICAL, 0, value=2) | _around(0.5),
        c1=0.02,
        c2=2.0,
        iterations=80,
        vectors={0: (16, 3.0), -1: (8, 1.5), 1: (8, 1.5)},
        masks_digits=True,
        negative_weights=True,
        bylines=("رووداو دیجیتاڵ",),  # Rudaw Digital
        eagerness=0.4,
        carry=2.0,
        floor=0.37,
    ),
    "fa": Recipe(
        _OWN | at(_LEXICAL, 0, value=1.5) | _around(1),
        c1=0.1,
        c2=1.0,
        iterations=120,
        masks_digits=True,
        negative_weights=True,
        fewest=3,
        carry=3.5,
        floor=0.37,
    ),
}


def find_recipe(recipe: Recipe | str, language: str) -> Recipe:
    if isinstance(recipe, Recipe):
        return recipe
    if recipe not in ("shipped", "paper"):
        raise HewalError(f"There is no recipe called {recipe!r}: use shipped or paper.")
    return PAPER if recipe == "paper" else SHIPPED[language]
