"""Prints entities with every form that is counted as each, for the audit in docs/entities.md.

    python scripts/audit_entities.py ckb top
    python scripts/audit_entities.py ckb random --seed 2

It reads the store at $HEWAL_STORE. A line has the rank, name, label and mentions, then the other forms.
"""

import click

from hewal.warehouse.database import Warehouse

_ENTITIES = """
WITH forms AS (
    SELECT entity_id, name, label, mode(surface) AS surface, count(*) AS mentions FROM entity_mentions
    WHERE language = $language AND label IN ('PER', 'LOC', 'ORG') GROUP BY entity_id, name, label, entity_key
)
SELECT name, label, sum(mentions) AS total,
    list(surface || ' ' || mentions ORDER BY mentions DESC, surface) FILTER (surface <> name) AS others
FROM forms GROUP BY entity_id, name, label
ORDER BY if($top, -total, 0), md5(entity_id || $seed) LIMIT $size
"""


@click.command()
@click.argument("language")
@click.argument("sample", type=click.Choice(["top", "random"]))
@click.option("--seed", default="1")
@click.option("--size", default=300)
def main(language: str, sample: str, seed: str, size: int) -> None:
    with Warehouse() as warehouse:
        rows = warehouse.rows(_ENTITIES, {"language": language, "top": sample == "top", "seed": seed, "size": size})
    for rank, row in enumerate(rows, 1):
        print(rank, row["name"], row["label"], row["total"], *(f"| {each}" for each in row["others"] or ()))


if __name__ == "__main__":
    main()
