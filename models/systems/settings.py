"""What to train and how, and the way that users write it: `crf+transformer-crf:epochs=1,layers=6`."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from ...errors import HewalError
from . import find_system

# What `ensemble` stands for. Multilingual encoders have read much Farsi, and next to no Sorani.
ENSEMBLES = {
    "ckb": "crf:weight=4+char-bilstm-crf+char-bilstm-crf",
    "fa": "crf+char-bilstm-crf+transformer-crf:weight=12",
}


class Training(NamedTuple):
    """A setting that is None has the system's own value."""

    language: str
    system: str = "crf"
    recipe: str | None = None
    seed: int = 0
    calibrate: bool = True  # only confidence depends on it
    epochs: float | None = None
    encoder: str | None = None
    layers: int | None = None
    members: tuple[tuple["Training", float], ...] = ()  # each with its weight
    teacher: "Training | None" = None
    unlabelled: tuple[str, ...] = ()  # the texts that the teacher labels

    def __str__(self) -> str:
        if self.members:
            return "+".join(member._written(weight) for member, weight in self.members)
        return self._written() + (f" taught by {self.teacher}" if self.teacher else "")

    def parts(self) -> Iterator["Training"]:
        """Itself, and all that must be trained first."""
        yield self
        for each in (*dict(self.members), *filter(None, [self.teacher])):
            yield from each.parts()

    def _written(self, weight: float = 1) -> str:
        values = self._asdict() | {"weight": weight != 1 and weight}
        given = [f"{name}={values[name]:{'g' * (name in ('epochs', 'weight'))}}" for name in _READERS if values[name]]
        return f"{self.system}:{','.join(given)}".removesuffix(":")


def _number(kind: type, least: float, most: float = math.inf) -> Callable[[str], Any]:
    def read(text: str) -> Any:
        if not least <= kind(text) <= most:
            raise ValueError(text)
        return kind(text)

    return read


_READERS: dict[str, Callable[[str], Any]] = {
    "recipe": lambda text: {"shipped": None, "paper": "paper"}[text.lower()],
    "encoder": str,
    "layers": _number(int, 1),
    "epochs": _number(float, 0.001, 10_000),
    "seed": _number(int, 0, 2**32 - 1),
    "weight": _number(float, 0.001, 1000),
}


def read_training(text: str, language: str, defaults: Mapping[str, Any] = {}, *, calibrate: bool = True) -> Training:
    """`defaults` are for the systems that have such a setting and don't give it. Repeated members get later seeds."""
    members: dict[Training, float] = {}
    for part in (ENSEMBLES[language] if text.strip().lower() == "ensemble" else text).split("+"):
        member, weight = _read_one(part, language, defaults)
        while member in members:
            member = member._replace(seed=member.seed + 1)
        members[member] = weight
    first, *others = members
    if not others:
        # Calibrating takes a second training, which only the quick systems can afford.
        return first._replace(calibrate=calibrate and first.system in ("crf", "svm"))
    if any(member.system == "baseline" for member in members):
        raise HewalError("The baseline gives no scores, so it can't be part of an ensemble.")
    return Training(language, "ensemble", calibrate=False, members=tuple(members.items()))


def _read_one(text: str, language: str, defaults: Mapping[str, Any]) -> tuple[Training, float]:
    system, _, rest = text.partition(":")
    system = system.strip().lower()
    if system == "ensemble":
        raise HewalError(f"To change the ensemble, write out its members: it stands for {ENSEMBLES[language]}.")
    allowed = [name for name in (*find_system(system).settings, "seed", "weight") if name in _READERS]
    given = {name: str(value) for name, value in defaults.items() if name in allowed and value is not None}
    for setting in filter(str.strip, rest.split(",")):
        name, _, value = (each.strip() for each in setting.partition("="))
        name = name.lower()
        if name not in allowed or not value:
            raise HewalError(f"{system} can't take {setting!r}: write NAME=VALUE with {', '.join(allowed)}.")
        given[name] = value
    settings = {}
    for name, value in given.items():
        try:
            settings[name] = _READERS[name](value)
        except (ValueError, KeyError):
            raise HewalError(f"{value!r} is not a possible value of {name}.") from None
    weight = settings.pop("weight", 1.0)
    return Training(language, system, calibrate=False, **settings), weight
