"""Reads a team's spreadsheet of names into the gazetteer: all of it, or nothing if a row is wrong."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ...errors import HewalError
from ...text.languages import find_language
from ...text.tables import BadRow, Columns, read_table, scan_table
from ..entities.names import ENGLISH, Name
from ..store import Store
from .actions import details
from .changes import Change, record
from .history import Decision
from .listing import SPLIT, Entry, entries
from .state import ACCEPTED, BOUNDARY, REJECTED, Gazetteer
from .subjects import Subject, check_label, clean_name

MOST_ROWS = 200_000
_COLUMNS = {field: [field, field.replace("_", " ")] for field in Entry._fields if not field.startswith("decided")}
_COLUMNS["status"] += ["decision", "action"]
_COLUMNS["same_as"] += ["alias_of", "alias of"]
_STATUSES = {
    **dict.fromkeys([ACCEPTED, "accept", "yes", "y"], ACCEPTED),
    **dict.fromkeys([REJECTED, "reject", "no", "n"], REJECTED),
    **dict.fromkeys([BOUNDARY, "boundary"], BOUNDARY),
    SPLIT: SPLIT,
}


def import_file(
    store: Store, path: Path, *, language: str | None = None, label: str | None = None, who: str | None = None
) -> Change:
    """`language` and `label` serve the rows that have none. A row that says what is already so changes nothing.

    A list with no status column accepts its names. In one that has it, a row with nothing but a name is undecided.
    """
    rows = _read(path)
    return record(store, lambda _: _news(store, path, rows, language, label), who)


def check_replaceable(store: Store, path: Path) -> None:
    """People write their verdicts into a file of names, which the same command, run again, would wipe out."""
    rows = {}
    with suppress(HewalError):  # it is no list of names
        rows = {line: row for line, row in _read(path).items() if row.status} if path.is_file() else {}
    with suppress(HewalError):  # a faulty verdict is still someone's work
        if not rows or not _news(store, path, rows, None, None):
            return
    raise HewalError(f"{path} has verdicts that aren't in the gazetteer: import it first, or write to another file.")


def _read(path: Path) -> dict[int, Entry]:
    rows: dict[int, Entry] = {}
    for line, cells in read_table(path, _COLUMNS, ["name"]):
        if len(rows) == MOST_ROWS:
            raise HewalError(f"{path} has more than {MOST_ROWS:,} rows: import it in parts.")
        rows[line] = Entry(**{field: _unguarded(cell) for field, cell in cells.items()})
    if any(row.status for row in rows.values()) or (rows and _has_status_column(path)):
        rows = {line: row for line, row in rows.items() if any(row[Entry._fields.index("status") :])}
    return rows


def _news(
    store: Store, path: Path, rows: Mapping[int, Entry], language: str | None, label: str | None
) -> list[Decision]:
    """The decisions in these rows that would change something."""
    gazetteer = Gazetteer.of(store)
    standing = {each._replace(decided_by="", decided_at="") for each in entries(gazetteer)}
    made: dict[Decision, None] = {}
    verdicts: dict[tuple, tuple[bool, int]] = {}
    for line, row in rows.items():
        try:
            entry = _checked(row, language, label)
            found = _decisions(entry, gazetteer)
            about = (entry.language, entry.label, clean_name(entry.name, entry.language)[1])
            rejected, first = verdicts.setdefault(about, (entry.status == REJECTED, line))
            if rejected != (entry.status == REJECTED):
                raise HewalError(f"{entry.name} is both accepted and rejected; see line {first}.")
        except HewalError as error:
            raise HewalError(f"{path}, line {line}: {error} Nothing was imported.") from error
        if entry not in standing:
            made |= dict.fromkeys(found)
    return _effective(sorted(made, key=_phase), gazetteer)


def _has_status_column(path: Path) -> bool:
    first = next(iter(scan_table(path, Columns(_COLUMNS, ["name"]))))
    return not isinstance(first, BadRow) and any(each.strip().lower() in _COLUMNS["status"] for each in first.original)


def _unguarded(cell: str) -> str:
    """Export puts an apostrophe before what a spreadsheet would run."""
    return cell[1:] if cell[:1] == "'" and cell[1:2] in tuple("=+-@＝＋－＠") else cell


def _checked(row: Entry, language: str | None, label: str | None) -> Entry:
    if not row.name:
        raise HewalError("The row has no name.")
    if not (row.language or language):
        raise HewalError("The row has no language: add that column, or give --language.")
    code = find_language(row.language or language or "").code
    if row.status.lower() not in {"", *_STATUSES}:
        raise HewalError(f"The status {row.status!r} is none of {ACCEPTED}, {REJECTED}, {SPLIT} and {BOUNDARY}.")
    row = row._replace(
        language=code,
        label=check_label(row.label or label, code) or "",
        new_label=check_label(row.new_label, code) or "",
        status=_STATUSES.get(row.status.lower(), ACCEPTED),
    )
    if not row.label and (row.status in (ACCEPTED, SPLIT) or any(row[Entry._fields.index("new_label") :])):
        raise HewalError("The row has no label: add that column, or give --label.")
    return row


def _decisions(entry: Entry, gazetteer: Gazetteer) -> list[Decision]:
    about = Subject(entry.language, *clean_name(entry.name, entry.language), [])
    label, made = entry.label or None, []
    if entry.status == SPLIT:
        made.append(about.decision("split", label))
    if entry.new_label and entry.new_label != label:
        made.append(about.decision("relabel", label, to_label=entry.new_label))
    if entry.same_as:
        made.append(about.decision("merge", entry.new_label or label, **_link(entry, gazetteer)))
    if entry.status == ACCEPTED and not made:
        made.append(about.decision("accept", label))
    made += details(about, [entry.new_label or entry.label], entry.shown_as, entry.english, entry.outlet)
    if entry.status in (REJECTED, BOUNDARY):
        made.append(about.decision("reject" if entry.status == REJECTED else "boundary", label))
    return made


def _link(entry: Entry, gazetteer: Gazetteer) -> Mapping[str, str]:
    label, language = entry.same_as_label or entry.new_label or entry.label, entry.same_as_language.lower()
    in_english = (
        entry.same_as.isascii() and Name(ENGLISH, label, clean_name(entry.same_as, ENGLISH)[1]) in gazetteer.spellings
    )
    if language != ENGLISH:
        language = find_language(language).code if language else ENGLISH if in_english else entry.language
    name, key = clean_name(entry.same_as, language)
    label = check_label(label, entry.language if language == ENGLISH else language) or label
    return {"to_language": language, "to_label": label, "to_name": name, "to_key": key}


def _phase(decision: Decision) -> int:
    """The order of the rows must not matter, though a merge accepts its target and a label overrides no label."""
    if decision.action in ("reject", "boundary"):
        return 6 if decision.label else 0
    return {"accept": 1, "split": 2, "relabel": 3, "merge": 4}.get(decision.action, 5)


def _effective(made: list[Decision], gazetteer: Gazetteer) -> list[Decision]:
    """Without the acceptances of names that are accepted already, and nothing if the gazetteer stays the same."""

    def state() -> tuple:
        return dict(gazetteer.statuses), dict(gazetteer.parents), dict(gazetteer.shown), set(gazetteer.outlets)

    before = state()
    statuses = before[0]
    made = [
        each
        for each in made
        if each.action != "accept" or statuses.get(Name(each.language, each.label or "", each.key)) != ACCEPTED
    ]
    for decision in made:
        gazetteer.apply(decision)
    return made if state() != before else []
