"""Invented articles, and the rows that stock DuckDB reads from a store."""

import random

import duckdb

from tests.conftest import article

PLACES = {"ckb": ["هەولێر", "سلێمانی", "دهۆک", "بەغدا", "ئەڵمانیا"], "fa": ["تهران", "شیراز", "تبریز", "مشهد", "آلمان"]}
SENTENCES = {
    # A delegation visited X. It rained in X on Monday 😀. "Rebin Ahmed" went from X to Y.
    "ckb": ["شاندێک سەردانی {} کرد.", "رۆژی دووشەممە لە {} باران باری 😀.", '"رێبین ئەحمەد" لە {} چووە {}.'],
    "fa": ["هیأتی به {} سفر کرد.", "روز دوشنبه در {} باران بارید 😀.", "«سارا احمدی» از {} به {} رفت."],
}


def news(first, last):
    def one(number):
        choices = random.Random(number)
        language = choices.choice(list(PLACES))
        lines = [choices.choice(SENTENCES[language]).format(*choices.sample(PLACES[language], 2)) for _ in range(4)]
        return article(number, "\n".join(lines[1:]), language, title=lines[0] if number % 3 else None)

    return [one(number) for number in range(first, last)]


def rows(store, table="mentions", columns="*"):
    source = f"read_parquet('{store.root}/{table}/**/*.parquet')"
    return (
        duckdb.connect()
        .sql(f"SELECT columns(*)::VARCHAR FROM (SELECT {columns} FROM {source}) ORDER BY ALL")
        .fetchall()
    )
