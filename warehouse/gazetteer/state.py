"""The gazetteer as it stands: the built-in names, with every decision in force applied in order.

Names form trees. An alias points at the name that it was merged into, a relabelled name at itself under the new
label, and each root is an entity.
"""

from collections.abc import Iterable

from ...text.languages import LANGUAGES
from ..entities.builtin import built_in
from ..entities.names import ENGLISH, Name
from ..store import Store
from . import history
from .history import Decision

BUILT_IN, ACCEPTED, REJECTED, BOUNDARY = "built in", "accepted", "rejected", "wrong boundary"


class Gazetteer:
    def __init__(self, decisions: Iterable[Decision] = ()) -> None:
        base = built_in()
        self.spellings = dict(base.spellings)  # of every name that it knows
        self.parents = dict(base.parents)
        self.outlets = list(base.outlets)
        self.statuses: dict[Name, str] = {}  # of the names that people decided on
        self.decided: dict[Name, Decision] = {}  # the latest decision on each
        self.shown: dict[Name, str] = {}  # names that people chose for display
        self.merged: set[Name] = set()
        for decision in decisions:
            self.apply(decision)

    @classmethod
    def of(cls, store: Store) -> "Gazetteer":
        return cls(history.in_force(history.read(store)))

    def is_relabelled(self, name: Name) -> bool:
        parent = self.parents.get(name)
        return parent is not None and parent._replace(label=name.label) == name

    def chain(self, name: Name) -> list[Name]:
        chain = [name]
        while parent := self.parents.get(chain[-1]):
            chain.append(parent)
        return chain

    def root(self, name: Name) -> Name:
        return self.chain(name)[-1]

    def status(self, name: Name) -> str | None:
        """Rejecting a name rejects its aliases too, but only in its own language."""
        if self.statuses and any(
            self.statuses.get(each) == REJECTED for each in self.chain(name) if each.language == name.language
        ):
            return REJECTED
        return self.statuses.get(name) or (BUILT_IN if name in self.spellings else None)

    def apply(self, decision: Decision) -> None:
        if decision.action == "skip":
            return
        for label in [decision.label] if decision.label else LANGUAGES[decision.language].labels:
            name = Name(decision.language, label, decision.key)
            target = Name(
                decision.to_language or name.language, decision.to_label or label, decision.to_key or name.key
            )
            match decision.action:
                case "reject":
                    self._mark(name, decision.name, REJECTED, decision)
                case "boundary":
                    self._mark(name, decision.name, BOUNDARY, decision)
                case _:
                    self._accept(name, decision.name, decision)
                    self._rearrange(name, target, decision)

    def _rearrange(self, name: Name, target: Name, decision: Decision) -> None:
        match decision.action:
            case "accept":
                if self.is_relabelled(name):
                    self._detach(name)
                    original = built_in().parents.get(name)
                    if original and name not in self.chain(original) and self.status(original) != REJECTED:
                        self.parents[name] = original
            case "split":
                self._detach(name)
            case "relabel":
                self._accept(target, decision.name, decision)
                if self.root(target).label != target.label:
                    self._detach(target)
                self._link(name, target)
            case "merge":
                self._accept(target, decision.to_name, decision)
                self._merge(name, target)
            case "rename" | "english":
                if target not in self.spellings:
                    self._mark(target, decision.to_name, ACCEPTED, decision)
                    self.parents[target] = name
                top = [each for each in self.chain(name) if each.language == target.language]
                chosen = top[-1] if top else target
                self._mark(chosen, decision.to_name, ACCEPTED, decision)
                self.shown.pop(chosen, None)  # so that the latest comes last
                self.shown[chosen] = decision.to_name
            case "outlet":
                self.outlets.append((decision.to_name.lower(), name))

    def _accept(self, name: Name, spelling: str, decision: Decision) -> None:
        self._mark(name, spelling, ACCEPTED, decision)
        if self.status(name) == REJECTED:  # it was an alias of a rejected name
            self._detach(name)

    def _mark(self, name: Name, spelling: str, status: str, decision: Decision) -> None:
        self.spellings.setdefault(name, spelling)
        self.statuses[name] = status
        self.decided[name] = decision

    def _merge(self, name: Name, target: Name) -> None:
        ours, theirs = self.root(name), self.root(target)
        if ours == theirs:
            if name in self.chain(target)[1:] and name.language == target.language:  # the other way round
                self._merge_upside_down(name, target)
        elif ours.language == ENGLISH and theirs.language != ENGLISH and ours.label == theirs.label:
            self._link(theirs, name)  # a built-in entity keeps its id and its links
            if name.language == target.language:
                self.shown[name] = self.spellings[target]
        else:
            # Under another label, only this name moves: its built-in links are to a different thing.
            moved = name if ours.language == ENGLISH and ours.label != theirs.label else ours
            self._link(moved, target)
            self.merged.add(moved)

    def _merge_upside_down(self, name: Name, target: Name) -> None:
        above = self.parents.get(name)
        self._link(name, target)
        self.merged.add(name)
        if above:
            self.parents[target] = above

    def _link(self, name: Name, target: Name) -> None:
        if name != target:
            if name in self.chain(target):
                self._detach(target)
            self.parents[name] = target

    def _detach(self, name: Name) -> None:
        self.parents.pop(name, None)
        self.merged.discard(name)
