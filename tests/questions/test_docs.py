"""The pages are run as they are written."""

import re
from collections import Counter
from pathlib import Path

import pytest

from hewal.warehouse import connect
from hewal.warehouse.database import Warehouse
from tests.questions.oracle import Oracle

DOCS = Path(__file__).parents[2] / "docs"
RECIPES = dict(re.findall(r"(?ms)^## ([^\n]+).*?```sql\n(.*?)```", (DOCS / "cookbook.md").read_text("utf-8")))


@pytest.fixture(scope="module")
def connection(busy_store):
    return connect(busy_store)


@pytest.mark.parametrize("question", RECIPES)
def test_a_recipe_has_an_answer(connection, question):
    rows = connection.sql(RECIPES[question]).fetchall()
    assert rows and all(any(cell is not None for cell in column) for column in zip(*rows, strict=True))


def test_recipes_give_the_right_answer(connection, busy_store):
    assert len(RECIPES) >= 12
    answer = {question: connection.sql(query) for question, query in RECIPES.items()}
    oracle = Oracle(busy_store)
    june = [each for each in oracle.mentions if each["label"] == "PER" and str(each["published_on"])[:7] == "2026-06"]
    found = answer["Who was most in the news in June?"].fetchall()
    assert {row[0]: row[1] for row in found} == Counter(each["name"] for each in june)
    found = answer["What does the store cover?"].fetchall()
    assert {row[0]: row[1] for row in found} == Counter(each["source"] for each in oracle.articles)


def test_the_python_example_runs(busy_store, capsys):
    (code,) = re.findall(r"(?s)```python\n(.*?)```", (DOCS / "questions.md").read_text("utf-8"))
    exec(code.replace('"hewal-store"', repr(str(busy_store.root))), names := {})
    assert names["answer"].rows and "PER" in capsys.readouterr().out


def test_every_view_and_macro_is_in_the_reference(busy_store, connection):
    documented = set(re.findall(r"`(\w+)[`(]", (DOCS / "tables.md").read_text("utf-8")))
    with Warehouse(busy_store) as warehouse:
        assert warehouse.statements.keys() - documented == set()
    for table in ("articles", "entity_mentions", "tagged_articles", "top()", "rising()", "trend()", "related()"):
        assert set(connection.sql(f"FROM {table}").columns) - documented == set()
