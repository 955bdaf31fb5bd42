import csv
import json
from datetime import date

import pytest

from hewal.warehouse.database import Warehouse
from hewal.warehouse.filters import Filters
from hewal.warehouse.gazetteer import actions
from hewal.warehouse.gazetteer.candidates import candidates
from tests.conftest import hewal
from tests.entities.tagged import add, counts

GOLD, SILVER, IRON = "زێرینتۆپ", "زیوینتۆپ", "ئاسنینگرد"  # invented places


def stories(marked, count):
    """Articles that all differ."""
    return [f"{'و ' * index}[{marked}] ." for index in range(count)]


def queue(store, *filters, **options):
    with Warehouse(store) as warehouse:
        return candidates(warehouse, *filters, **options)


def names(store, *filters, **options):
    return [each.name for each in queue(store, *filters, **options)]


def test_an_empty_store_has_none(store):
    assert queue(store) == []


def test_a_candidate_has_true_counts_its_spellings_and_its_sentences(store):
    add(store, f"لە [{GOLD}ەوە LOC] بۆ [{GOLD} LOC]", f"😀 [{GOLD} LOC] [هەولێر LOC] [دوێنێ DATE]")
    (found,) = queue(store)
    assert (found.name, found.language, found.label, found.mentions, found.articles) == (GOLD, "ckb", "LOC", 3, 2)
    assert found.spellings == [GOLD, f"{GOLD}ەوە"]
    assert [each.sentence[each.start : each.end] for each in found.examples] == [GOLD, f"{GOLD}ەوە"]


@pytest.mark.parametrize(
    ("weaker", "fields"),
    [
        ([f"[{SILVER} LOC] ."] * 9, {}),  # boilerplate
        (stories(f"{SILVER} LOC 0.5", 6), {}),
        (stories(f"{SILVER} LOC", 5) + stories(f"{SILVER} PER", 4), {}),
        (stories(f"{SILVER} LOC", 5), {"day": date(2025, 1, 1)}),
        (stories("حکومەت ORG", 9), {}),  # government
        (stories("کەمپەکان LOC", 9), {}),  # the camps
        (stories("هێزی ORG", 9), {}),  # force of
        (stories("عێراق و ئێران LOC", 9), {}),  # Iraq and Iran
        (stories("کۆمپانیاکانی نەوت ORG", 9), {}),  # the oil companies
    ],
    ids=["repeated", "unsure", "two labels", "old", "listed word", "plural", "word with a clitic", "list", "kind"],
)
def test_more_mentions_lose_to_better_evidence(store, weaker, fields):
    add(store, *stories(f"{GOLD} LOC", 4))
    add(store, *weaker, **fields)
    assert names(store)[0] == GOLD


def test_the_spellings_include_those_that_share_a_key(store):
    add(store, *stories(f"{GOLD} LOC", 2), "لە [زێڕین تۆپ LOC]")
    assert queue(store)[0].spellings == [GOLD, "زێڕین تۆپ"]


def test_a_second_source_and_a_whole_name_rank_higher(store):
    add(store, *stories(f"{GOLD} LOC", 4), *stories(f"{SILVER} LOC", 3), *stories(f"{IRON} ORG", 5))
    add(store, *stories(f"{IRON} نوێ ORG", 3), f"و و و [{SILVER} LOC] .", source="nrt")
    assert names(store) == [SILVER, GOLD, f"{IRON} نوێ", IRON]
    assert names(store, Filters(sources=["nrt"], labels=["LOC"])) == [SILVER]


@pytest.mark.parametrize("decide", [actions.accept, actions.reject, actions.mark_boundary])
def test_a_decided_name_never_returns(store, decide):
    add(store, *stories(f"{GOLD} LOC", 3), f"[{SILVER} LOC]")
    decide(store, GOLD, "ckb", "LOC")
    add(store, f"[{GOLD}یشەوە LOC] [زێڕین تۆپ LOC] [{GOLD}ی ORG]")
    assert names(store) == [SILVER]


def test_a_decided_full_name_stays_away_with_a_clitic_that_looks_like_a_surnames_end(store):
    add(store, "[هێرۆ عەزیز PER]", "[هێرۆ عەزیزی PER]")  # Hero Aziz
    actions.reject(store, "هێرۆ عەزیز", "ckb")
    assert names(store) == []


def test_a_skipped_name_goes_last_for_that_person_alone_until_undone(store):
    add(store, *stories(f"{GOLD} LOC", 3), f"[{SILVER} LOC]")
    actions.skip(store, GOLD, "ckb", "LOC", who="Sara")
    assert (names(store, who="Sara"), names(store, who="Aram")) == ([SILVER, GOLD], [GOLD, SILVER])
    actions.undo(store, who="Sara")
    assert names(store, who="Sara") == [GOLD, SILVER]


def test_likely_aliases_are_suggested(store):
    add(
        store,
        f"[شاری {GOLD} LOC] [{GOLD} LOC] [{IRON} LOC]",
        "[بەهرام تەوەکولی PER]",
        "[تەوەکولی PER]",
        "[تورکییا LOC] [ئیسڕائێل LOC]",
    )
    add(store, "[بهرام توکلی PER] [وزارت ورزش ORG] [وزارت ورزش و جوانان ORG] [استان تهران LOC]", language="fa")
    aliases = {each.name: [(alias.name, alias.reason) for alias in each.aliases] for each in queue(store)}
    assert aliases[f"شاری {GOLD}"] == [(GOLD, "longer or shorter form")]
    assert aliases["تەوەکولی"] == [("بەهرام تەوەکولی", "full name")]
    assert aliases["بهرام توکلی"] == [("بەهرام تەوەکولی", "other language")]
    assert ("ئیسرائیل", "similar spelling") in aliases["ئیسڕائێل"]
    assert aliases["وزارت ورزش"] == [("وزارت ورزش و جوانان", "full name")]
    assert aliases[IRON] == aliases["استان تهران"] == []  # a province is not its city


def test_the_queue_goes_to_a_spreadsheet_and_the_decisions_come_back(store, tmp_path):
    add(store, *stories(f"{GOLD} LOC", 3), *stories(f"{SILVER} LOC", 2), f"[{IRON} LOC]")
    hewal("candidates", "--store", store.root, "--out", file := tmp_path / "queue.csv")
    assert "Nothing changed" in hewal("gazetteer", "import", file, "--store", store.root).stdout
    table = list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))
    with file.open("w", newline="", encoding="utf-8") as edited:
        writer = csv.DictWriter(edited, table[0])
        writer.writeheader()
        writer.writerows(row | {"status": status} for row, status in zip(table, ["yes", "no", ""], strict=True))
    assert "2 names (1 rejected): 5 mentions" in hewal("gazetteer", "import", file, "--store", store.root).stdout
    (left,) = json.loads(hewal("candidates", "--store", store.root, "--format", "json").stdout)
    assert left.items() >= {"name": IRON, "language": "ckb", "label": "LOC", "mentions": 1, "articles": 1}.items()
    assert left["score"] > 0 and left["entity_id"] in counts(store, "entity_id")
