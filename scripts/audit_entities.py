"""Prints entities for the audit in docs/entities.md.

    python scripts/audit_entities.py ckb top
    python scripts/audit_entities.py ckb random --seed 2

It reads the store at $HEWAL_STORE. A line has the rank, name, label and mentions. After each `|` comes another form
that is counted as the entity, to judge wrong merges, and after each `~` a near name that is not, to judge missed ones.
"""

import click

from hewal.warehouse.database import Warehouse

_ENTITIES = """
WITH forms AS (
    SELECT entity_id, name, label, plain(surface) AS form, count(*) AS mentions FROM entity_mentions
    WHERE language = $language AND label IN ('PER', 'LOC', 'ORG') GROUP BY ALL
),
named AS MATERIALIZED (
    SELECT entity_id, name, label, plain(name) AS plain_name, sum(mentions) AS total,
        list(form || ' ' || mentions ORDER BY mentions DESC, form) FILTER (form <> plain(name)) AS merged
    FROM forms GROUP BY entity_id, name, label
),
drawn AS MATERIALIZED (
    SELECT *, row_number() OVER (ORDER BY if($top, -total, 0), md5(entity_id || $seed)) AS rank FROM named
    QUALIFY rank <= $size
),
near AS (
    SELECT drawn.entity_id, max_by(concat_ws(' ', other.name, other.label, other.total), other.total, 2) AS near
    FROM drawn JOIN named AS other ON other.entity_id <> drawn.entity_id
        AND abs(length(other.name) - length(drawn.name)) <= 3 AND other.total * 20 >= drawn.total
        AND levenshtein(other.plain_name, drawn.plain_name) <= strlen(drawn.name) // 12
    GROUP BY ALL
)
SELECT rank, name, label, total, merged, near FROM drawn LEFT JOIN near USING (entity_id) ORDER BY rank
"""
# Keyboards and joiners make differences that nobody needs to judge.
_PLAIN = r"CREATE MACRO plain(name) AS regexp_replace(translate(name, 'يىك', 'ییک'), '[\pZ\p{Cf}]+', ' ', 'g')"


@click.command()
@click.argument("language")
@click.argument("sample", type=click.Choice(["top", "random"]))
@click.option("--seed", default="1")
@click.option("--size", default=300)
def main(language: str, sample: str, seed: str, size: int) -> None:
    with Warehouse() as warehouse:
        warehouse.rows(_PLAIN)
        rows = warehouse.rows(_ENTITIES, {"language": language, "top": sample == "top", "seed": seed, "size": size})
    for rank, name, label, total, merged, near in (row.values() for row in rows):
        print(rank, name, label, total, *(f"| {each}" for each in merged or ()), *(f"~ {each}" for each in near or ()))


if __name__ == "__main__":
    main()
