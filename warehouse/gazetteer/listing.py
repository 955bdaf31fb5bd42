"""The gazetteer as a table, one row a name, in the form that export writes and import reads."""

from typing import NamedTuple

from ..entities.builtin import built_in
from ..entities.names import ENGLISH, Name
from .state import ACCEPTED, Gazetteer


class Entry(NamedTuple):
    name: str
    language: str
    label: str  # empty for all of the name's labels
    status: str
    new_label: str = ""
    same_as: str = ""
    same_as_language: str = ""
    same_as_label: str = ""
    shown_as: str = ""
    english: str = ""
    outlet: str = ""
    decided_by: str = ""
    decided_at: str = ""


SPLIT = "split"  # the status of an accepted name that was taken out of a built-in entity


def entries(gazetteer: Gazetteer) -> list[Entry]:
    """The names that people decided on."""
    english = {gazetteer.root(name): shown for name, shown in gazetteer.shown.items() if name.language == ENGLISH}
    outlets: dict[Name, list[str]] = {}
    for source, name in gazetteer.outlets[len(built_in().outlets) :]:
        outlets.setdefault(name, []).append(source)
    found: dict[Entry, None] = {}
    for name, decision in gazetteer.decided.items():
        if name.language == ENGLISH:
            continue
        entry = Entry(
            gazetteer.spellings[name],
            name.language,
            name.label if decision.label else "",
            gazetteer.statuses[name],
            shown_as=gazetteer.shown.get(name, ""),
            english=english.get(gazetteer.root(name), ""),
            outlet="|".join(dict.fromkeys(outlets.get(name, ()))),
            decided_by=decision.decided_by,
            decided_at=decision.decided_at,
        )
        found[_with_link(entry, name, gazetteer)] = None
    return list(found)


def _with_link(entry: Entry, name: Name, gazetteer: Gazetteer) -> Entry:
    original = built_in().parents
    # The first link above the name that people made: a merge moves a built-in entity by its English root.
    links = [each for each in gazetteer.chain(name) if gazetteer.parents.get(each) != original.get(each)]
    if not links or (links[0] != name and links[0].language != ENGLISH):
        return entry
    parent = gazetteer.parents.get(links[0])
    if parent and parent._replace(label=name.label) == name:
        return entry._replace(label=name.label, new_label=parent.label)
    if links[0] in original and entry.status == ACCEPTED:
        entry = entry._replace(status=SPLIT)
    if parent is None:
        return entry
    return entry._replace(
        label=name.label,
        same_as=gazetteer.spellings[parent],
        same_as_language=parent.language,
        same_as_label=parent.label,
    )
