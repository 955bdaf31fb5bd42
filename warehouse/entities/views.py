"""The SQL views of entities and the gazetteer."""

from ..gazetteer.history import Decision
from ..gazetteer.listing import Entry
from ..literals import literal
from ..pins import Snapshot
from .refresh import path

_ENTITY_ID = "printf('E%016X', entity) AS entity_id"
_NO_KEYS = """SELECT 0::BIGINT AS key_id, '' AS language, '' AS tagged_label, '' AS entity_key, '' AS surface,
    '' AS bare_key, 0::BIGINT AS entity, '' AS label, '' AS name, '' AS english, '' AS status, 0::BIGINT AS total,
    false AS leads, '' AS family, 0::BIGINT AS written, 0::BIGINT AS mentions, 0::BIGINT AS articles
    WHERE false"""
_FILLED = "coalesce(bare_key, entity_key) AS bare_key, coalesce(name, surface) AS name"
_TYPES = {"change": "INTEGER", "undoes": "INTEGER", "decided_at": "TIMESTAMP"}  # UTC


def views(snapshot: Snapshot) -> dict[str, str]:
    # In this order: `settled` is published first, so the two never lack a key between them.
    recent, settled, history, gazetteer = (
        snapshot.pin(path(snapshot.store, name)) for name in ("recent", "settled", "history", "gazetteer")
    )
    notes = [snapshot.note(pinned) for pinned in (recent, settled) if pinned]
    covered = {version for note in notes for version in note["versions"]}
    waiting = [pinned for version, pinned in snapshot.key_files.items() if version not in covered]
    outlets = [f"({literal(source)}, {entity})" for note in notes for source, entity in note.get("outlets", ())]
    return {
        "resolved_keys": _resolved_keys([pinned for pinned in (recent, settled) if pinned], waiting),
        "entity_keys": f"""SELECT key_id, entity, {_ENTITY_ID}, language, name, label, english,
            coalesce(status = 'rejected', false) AS rejected, status IS NOT NULL AS known, status,
            entity_key, bare_key, tagged_label, surface, written, mentions, articles
            FROM resolved_keys WHERE language <> 'en'""",
        "entity_links": """SELECT key_id, entity, label, coalesce(status = 'rejected', false) AS rejected
            FROM resolved_keys WHERE entity <> key_id OR status = 'rejected'""",
        "entity_names": f"""SELECT entity, {_ENTITY_ID}, language, name, english, label, status IS NOT NULL AS known,
            total AS mentions FROM resolved_keys WHERE total IS NOT NULL""",
        "entities": f"""SELECT entity, {_ENTITY_ID}, name, english, label, status IS NOT NULL AS known
            FROM resolved_keys WHERE leads""",
        "own_names": f"""SELECT source, entity, {_ENTITY_ID}
            FROM (VALUES {", ".join([*outlets, "('', 0::BIGINT)"])}) AS own(source, entity) WHERE source <> ''""",
        "gazetteer": _listed(gazetteer, Entry._fields),
        "gazetteer_history": f"""WITH made AS ({_listed(history, Decision._fields)})
            SELECT change, decided_at, decided_by, action, name, language, label, to_name, to_language, to_label,
                undoes, change IN (SELECT undoes FROM made WHERE undoes IS NOT NULL) AS undone FROM made""",
    }


def _resolved_keys(published: list[str], waiting: list[str]) -> str:
    """Each key comes from the first file that has it. One that no refresh has seen is an entity of its own."""
    parts = [f"SELECT * REPLACE ({_FILLED}) FROM read_parquet({literal(pinned)})" for pinned in published]
    if waiting:
        parts.append(
            f"""SELECT * FROM (SELECT key_id, language, label AS tagged_label, entity_key,
                arg_max(surface, written) AS surface, entity_key AS bare_key, key_id AS entity, label,
                arg_max(surface, written) AS name, sum(mentions)::BIGINT AS total, true AS leads,
                sum(written)::BIGINT AS written, sum(mentions)::BIGINT AS mentions, sum(articles)::BIGINT AS articles
            FROM read_parquet([{", ".join(map(literal, waiting))}]) GROUP BY key_id, language, label, entity_key)"""
        )
    earlier = [
        f" ANTI JOIN read_parquet({literal(each)}) AS file{at} USING (key_id)" for at, each in enumerate(published)
    ]
    parts = [part + "".join(earlier[:index]) for index, part in enumerate(parts)]
    return " UNION ALL BY NAME ".join(parts if published else [_NO_KEYS, *parts])


def _listed(pinned: str | None, fields: tuple[str, ...]) -> str:
    columns = (f"{field if pinned else 'NULL'}::{_TYPES.get(field, 'VARCHAR')} AS {field}" for field in fields)
    return f"SELECT {', '.join(columns)} " + (f"FROM read_parquet({literal(pinned)})" if pinned else "WHERE false")
