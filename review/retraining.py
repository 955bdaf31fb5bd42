"""Trains a model on the base corpus and on people's work, and promotes it if the held-out sample allows."""

from collections.abc import Sequence
from typing import NamedTuple

from ..models import load, training
from ..models.examples import Example
from ..models.recipes import Recipe
from ..warehouse import models
from ..warehouse.gazetteer.accepted import accepted_names
from ..warehouse.store import Store
from .adoption import keep
from .comparison import FEWEST_ARTICLES, FEWEST_NAMES, FEWEST_SENTENCES, Comparison, compare
from .copies import Seen
from .lessons import lessons
from .publishing import publish
from .records import Sentence, Spans
from .verdicts import DISPUTED, verdicts


class Material(NamedTuple):
    base: list[Example]
    reviewed: list[Example]
    names: list[tuple[str, str]]
    lessons: list[Example]
    sample: list[tuple[Sentence, Spans]]
    disputed: int

    def __str__(self) -> str:
        return (
            f"Training on {len(self.base):,} corpus sentences, {len(self.reviewed):,} reviewed sentences and "
            f"{len(self.names):,} accepted names. Left out: {len(self.sample):,} in the held-out sample, "
            f"{self.disputed:,} in dispute."
        ) + f" The shipped model labelled {len(self.lessons):,} more from the store." * bool(self.lessons)


class Outcome(NamedTuple):
    model: str
    previous: str
    comparison: Comparison
    is_current: bool

    def report(self) -> list[str]:
        if self.model == self.previous:
            return [f"The result is the current model, {self.model}: there was nothing new to learn."]
        found = self.comparison
        size = f"{found.sentences:,} sentences with {found.names:,} names from {found.articles:,} articles"
        if found.can_tell:
            verdict = (
                f"On the held-out sample ({size}), F1 goes from {100 * found.current_f1:.1f} to "
                f"{100 * found.new_f1:.1f}: a difference of {100 * found.difference:+.1f} "
                f"(95% interval {100 * found.low:+.1f} to {100 * found.high:+.1f})."
            )
        else:
            verdict = (
                f"The held-out sample has too few sentences to tell which model is better: {size}, where it takes "
                f"{FEWEST_SENTENCES}, {FEWEST_NAMES} and {FEWEST_ARTICLES}."
            )
        if self.is_current:
            return [verdict, f"Promoted {self.model}. `hewal tag` brings the mentions up to date."]
        command = f"`hewal models promote {self.model}`"
        return [verdict, f"Saved {self.model}, but kept {self.previous}. To use the new one all the same: {command}."]


def gather(store: Store, language: str, base: Sequence[Example]) -> Material:
    """Nothing from a held-out article trains, and neither does a near copy of a sentence in the sample."""
    found = verdicts(store, language)
    sample = [(each.sentence, each.spans or ()) for each in found if each.tests]
    reviewed = [Example(each.sentence.text, each.spans or ()) for each in found if each.trains]
    seen = Seen(language, (sentence.text for sentence, _ in sample))

    def apart(examples: Sequence[Example]) -> list[Example]:
        copies = seen.copies([each.text for each in examples])
        return [each for each, is_copy in zip(examples, copies, strict=True) if not is_copy]

    disputed = sum(each.status == DISPUTED for each in found)
    base, reviewed, names = apart(base), sorted(apart(reviewed)), accepted_names(store, language)
    taught = lessons(store, language, base + reviewed, [name for name, _ in names], seen)
    return Material(base, reviewed, names, taught, sample, disputed)


def retrain(
    store: Store,
    language: str,
    material: Material,
    *,
    promote: bool | None = None,
    recipe: Recipe | str = "shipped",
    progress: bool = False,
) -> Outcome:
    """The new model is always saved as a version. Unless `promote` says, it is promoted only if shown no worse."""
    publish(store)
    previous = models.current_name(store, language)
    current = load(language, models.current_model(store, language))
    added = {"names": material.names, "lessons": material.lessons}
    new = training.train(material.base + material.reviewed, language, recipe, progress=progress, **added)
    comparison = compare(current, new, material.sample)
    if new.name == current.name:
        return Outcome(new.name, current.name, comparison, True)
    about = {"corpus": len(material.base), "reviewed": len(material.reviewed), "names": len(material.names)}
    about |= {"compared_with": current.name, "comparison": comparison._asdict() if comparison.can_tell else None}
    keep(store, new, about)
    if promote is None:
        promote = comparison.can_tell and comparison.difference >= 0
    if promote:
        models.promote(store, language, new.name, over=previous)
    return Outcome(new.name, current.name, comparison, promote)
