"""Where the derived facts lie. Each file is named by the version of the mentions that it describes."""

from pathlib import Path

from .store import Store

KINDS = ("mentions", "articles", "keys")
REVIEWED = "reviewed"  # stands in for a segment number in the name of the reviewed sentences' key totals
DOCS_PER_SEGMENT = 8192  # a tagged article's `doc` is its segment times this, plus its row


def fact_path(store: Store, segment: int | str, version: str, kind: str) -> Path:
    return store.root / "derived" / "facts" / f"{segment:>06}-{version}.{kind}.parquet"


def reviewed_path(store: Store) -> Path:
    return store.root / "reviewed.parquet"


def stories_path(store: Store) -> Path:
    return store.root / "derived" / "stories.parquet"


def drop_other_versions(store: Store, segment: int | str, version: str) -> None:
    """The caller holds the store's lock."""
    pattern = fact_path(store, segment, "*", "*")
    for path in pattern.parent.glob(pattern.name):
        if f"-{version}." not in path.name:
            path.unlink()


def key_files(store: Store) -> dict[str, Path]:
    """The current files of key totals, by version."""
    from . import parquet

    found = {}
    sources = {segment: store.mentions_path(segment) for segment in store.segments()} | {REVIEWED: reviewed_path(store)}
    for segment, path in sources.items():
        if path.exists():
            with parquet.opened(path) as file:
                version = parquet.note(file)["version"]
            found[version] = fact_path(store, segment, version, "keys")
    return found
