import json
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hewal.errors import HewalError
from hewal.warehouse import decisions
from hewal.warehouse.database import Warehouse
from hewal.warehouse.entities.lookup import find
from hewal.warehouse.entities.names import Name
from hewal.warehouse.gazetteer import actions, history
from hewal.warehouse.gazetteer.accepted import accepted_names, search_names
from hewal.warehouse.gazetteer.exporting import export_file
from hewal.warehouse.gazetteer.history import Decision
from hewal.warehouse.gazetteer.state import Gazetteer
from tests.conftest import hewal
from tests.entities.tagged import add, counts, each, rows

GOLD, SILVER = "زێرینتۆپ", "زیوینتۆپ"  # invented places


@pytest.fixture
def store(store):
    add(store, *each("LOC", GOLD, GOLD, f"{GOLD}ەوە", SILVER, "هەولێر"), f"[{GOLD} ORG]")
    return store


def test_a_rejection_under_one_label_covers_clitics_now_and_later_until_undone(store):
    before = counts(store, "name, label")
    assert actions.reject(store, f"{GOLD}یش", "ckb", "LOC").mentions == 3
    assert counts(store, "name, label") == {(GOLD, "ORG"): 1, (SILVER, "LOC"): 1, ("هەولێر", "LOC"): 1}
    add(store, f"[{GOLD}دا LOC]")
    assert (GOLD, "LOC") not in counts(store, "name, label")
    assert actions.undo(store).mentions == 4
    assert counts(store, "name, label") == before | {(GOLD, "LOC"): 4}


def test_a_rejection_without_a_label_covers_every_label_until_one_is_accepted(store):
    assert actions.reject(store, GOLD, "ckb").mentions == 4
    add(store, f"[{GOLD}ی PER]")
    assert counts(store) == {SILVER: 1, "هەولێر": 1}
    with Warehouse(store) as warehouse, pytest.raises(HewalError, match="was rejected"):
        find(warehouse, GOLD)
    assert actions.accept(store, GOLD, "ckb", "LOC").mentions == 3
    assert counts(store)[GOLD] == 3


def test_rejecting_an_unseen_name_spares_the_name_that_it_resembles(store):
    assert actions.reject(store, f"{GOLD}ی", "ckb").mentions == 0
    assert counts(store)[GOLD] == 4


def test_rejecting_an_alias_reports_its_own_mentions_alone(store):
    add(store, *each("ORG", "فارس", "فارس", "خبرگزاری فارس"), "[فارس LOC]", language="fa")  # an agency, a province
    assert actions.reject(store, "فارس", "fa", "ORG").mentions == 2
    assert counts(store, "name, label").items() >= {(("خبرگزاری فارس", "ORG"), 1), (("فارس", "LOC"), 1)}


def test_an_adjective_that_is_kept_apart_can_be_rejected_without_its_place(store):
    add(store, "[هەولێرییە LOC]")  # is a native of Erbil
    assert actions.reject(store, "هەولێرییە", "ckb").mentions == 1
    assert counts(store) == {GOLD: 4, SILVER: 1, "هەولێر": 1}


def test_a_relabelled_name_joins_its_namesake_and_can_go_back(store):
    assert actions.relabel(store, GOLD, "ckb", "org", "LOC").mentions == 3
    assert rows(
        store, f"SELECT label, count(*) FROM entity_mentions WHERE name = '{GOLD}' GROUP BY label, entity_id"
    ) == [("ORG", 4)]
    assert actions.relabel(store, GOLD, "ckb", "LOC").mentions == 4
    assert counts(store, "name, label")[GOLD, "LOC"] == 4


def test_a_name_accepted_under_all_its_labels_is_sought_under_its_usual_one(store):
    assert actions.accept(store, GOLD, "ckb").mentions == 4
    assert search_names(store, "ckb").sought == [(GOLD, GOLD, "LOC")]
    actions.reject(store, GOLD, "ckb", "LOC")
    assert search_names(store, "ckb").sought == [(GOLD, GOLD, "ORG")]


def test_accepting_a_relabelled_name_leaves_its_label(store):
    actions.relabel(store, SILVER, "ckb", "ORG")
    actions.accept(store, SILVER, "ckb")
    assert counts(store, "name, label")[SILVER, "ORG"] == 1


def test_a_built_in_name_with_two_labels_is_one_entity_until_it_is_split(store):
    house = "کۆشکی سپی"  # the White House
    add(store, f"[{house} LOC] [{house}یەوە LOC] [{house} ORG]")
    assert counts(store, "english, label")["White House", "ORG"] == 3
    assert actions.split(store, house, "ckb", "LOC").mentions == 2
    assert counts(store, "name, label")[house, "LOC"] == 2


def test_merge_takes_the_targets_name_and_split_takes_it_back(store):
    assert actions.merge(store, GOLD, SILVER, "ckb", "LOC").mentions == 3
    assert counts(store) == {SILVER: 4, GOLD: 1, "هەولێر": 1}
    with pytest.raises(HewalError, match="nothing to split"):
        actions.split(store, SILVER, "ckb")
    assert actions.split(store, GOLD, "ckb").mentions == 3
    assert counts(store) == {SILVER: 1, GOLD: 4, "هەولێر": 1}


def test_split_frees_a_name_that_was_taken_for_a_clitic_form(store):
    assert actions.split(store, f"{GOLD}ەوە", "ckb").mentions == 1
    assert counts(store)[f"{GOLD}ەوە"] == 1


def test_names_link_across_languages_and_get_english_names(store):
    add(store, "[زرین تپه LOC]", language="fa")
    actions.merge(store, "زرین تپه", GOLD, "fa")
    actions.rename(store, GOLD, "Golden Hill", "ckb", "LOC", english=True)
    with Warehouse(store) as warehouse:
        found = find(warehouse, "golden hill")
    assert found.languages == {"ckb", "fa"}
    assert counts(store, "entity_id")[found.entity_ids[0]] == 4
    actions.reject(store, GOLD, "ckb")
    assert counts(store)["زرین تپه"] == 1


def test_a_renamed_entity_keeps_its_id_and_answers_to_both_names(store):
    ids = counts(store, "entity_id")
    assert actions.rename(store, "هەولێر", "Hawler City", "ckb", english=True).mentions == 1
    assert actions.rename(store, "هەولێر", "هەولێری پایتەخت", "ckb").mentions == 1
    assert counts(store, "entity_id") == ids
    with Warehouse(store) as warehouse:
        assert {find(warehouse, name).name for name in ("هەولێر", "هەولێری پایتەخت")} == {"هەولێری پایتەخت"}


def test_history_has_who_and_when_and_undo_spares_other_peoples_changes(store):
    actions.reject(store, GOLD, "ckb", who="Sara")
    actions.reject(store, SILVER, "ckb", who="Aram")
    actions.undo(store, who="Sara")
    with pytest.raises(HewalError, match="Sara has no change to undo"):
        actions.undo(store, who="Sara")
    recent = "decided_at BETWEEN now()::TIMESTAMP - INTERVAL 1 HOUR AND now()::TIMESTAMP"
    assert rows(
        store, f"SELECT decided_by, action, name, undone FROM gazetteer_history WHERE {recent} ORDER BY change"
    ) == [
        ("Sara", "reject", GOLD, True),
        ("Aram", "reject", SILVER, False),
        ("Sara", "undo", GOLD, False),
    ]
    assert rows(store, "SELECT name, status FROM gazetteer") == [(SILVER, "rejected")]


def test_a_kill_between_commit_and_publishing_heals_at_the_next_query(store):
    script = f"""
import os
from hewal.warehouse.gazetteer import actions
from hewal.warehouse.entities import publishing
from hewal.warehouse.store import Store
publishing.publish = lambda *_, **__: os.kill(os.getpid(), 9)
actions.reject(Store.open({str(store.root)!r}), {GOLD!r}, "ckb")"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    assert GOLD not in counts(store)


def test_people_deciding_at_once_lose_nothing(store):
    with ThreadPoolExecutor(3) as pool:
        changes = list(pool.map(lambda name: actions.reject(store, name, "ckb"), [GOLD, SILVER, "هەولێر"]))
    assert sorted(change.number for change in changes) == [1, 2, 3]
    assert [change.mentions for change in changes] == [4, 1, 1]
    assert not counts(store)


def test_a_failed_transaction_leaves_nothing_and_a_newer_format_is_refused(store):
    with pytest.raises(ZeroDivisionError), decisions.transaction(store, history.SCHEMA) as connection:
        history.append(connection, [Decision("reject", "ckb", GOLD, GOLD)], "Sara")
        raise ZeroDivisionError
    assert history.read(store) == []
    with closing(sqlite3.connect(decisions.path(store))) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(HewalError, match="newer Hewal"):
        history.read(store)


def test_the_tagger_gets_accepted_names_unless_they_have_two_labels(store):
    assert search_names(store, "ckb")[:2] == ("", [])
    actions.accept(store, GOLD, "ckb", "LOC")
    revision, sought, _ = search_names(store, "ckb")
    assert revision and sought == [(GOLD, GOLD, "LOC")]
    actions.reject(store, SILVER, "ckb")
    assert search_names(store, "ckb")[0] == revision
    assert search_names(store, "fa")[:2] == ("", [])
    actions.accept(store, GOLD, "ckb", "ORG")
    assert search_names(store, "ckb")[:2] == ("", [])
    assert accepted_names(store, "ckb") == [(GOLD, "LOC"), (GOLD, "ORG")]


@pytest.mark.parametrize(
    ("name", "label", "cause"),
    [("…", "LOC", "needs a letter"), (GOLD, "MONEY", "Sorani has no label"), ("نەبینراو", None, "needs a label"),
     ("ب" * 201, "LOC", "at most 200"), ("a\x1b[2J", "LOC", "control character")],
)  # fmt: skip
def test_a_bad_decision_is_refused_with_its_cause(store, name, label, cause):
    with pytest.raises(HewalError, match=cause):
        actions.accept(store, name, "ckb", label)
    assert history.read(store) == []


KEYS, LABELS = st.sampled_from(["هەولێر", "ئەربیل", "بەغدا", GOLD, SILVER]), st.sampled_from(["LOC", "ORG"])
ACTIONS = st.sampled_from(["accept", "reject", "relabel", "merge", "merge", "split"])


@given(st.lists(st.tuples(ACTIONS, KEYS, LABELS, KEYS, LABELS), max_size=12))
def test_no_order_of_decisions_makes_a_loop_and_each_does_what_it_says(steps):
    gazetteer = Gazetteer()
    for action, key, label, to_key, to_label in steps:
        to_key = to_key if action == "merge" else key
        name, target = Name("ckb", label, key), Name("ckb", to_label, to_key)
        gazetteer.apply(Decision(action, "ckb", key, key, label, "ckb", to_key, to_key, to_label))
        for start in gazetteer.statuses:
            for _ in range(30):
                start = gazetteer.parents.get(start)
            assert start is None
        if action in ("merge", "relabel"):
            assert gazetteer.root(name) == gazetteer.root(target)
        if action == "relabel":
            assert gazetteer.root(name).label == to_label
        assert gazetteer.status(name) == ("rejected" if action == "reject" else "accepted")


def test_the_commands(store):
    def run(*arguments, **options):
        return hewal("gazetteer", *arguments, "--store", store.root, **options)

    assert "3 mentions" in run("merge", GOLD, "Erbil", "--language", "ckb", "--label", "LOC", "--by", "Sara").stdout
    assert counts(store)["هەولێر"] == 4
    assert [row["decided_by"] for row in json.loads(run("history", "--format", "json").stdout)] == ["Sara"]
    assert "3 mentions" in run("undo", "1").stdout
    refused = run("undo", "1", check=False)
    assert refused.returncode == 1 and "was undone" in refused.stderr


def test_a_mistyped_target_is_not_invented(store):
    with pytest.raises(HewalError, match=r"did you mean .*Erbil.* --into-label"):
        actions.merge(store, GOLD, "Erbill", "ckb", "LOC")
    assert actions.merge(store, GOLD, "ئاڵتوونتۆپ", "ckb", "LOC", into_label="LOC").decisions[0].to_name == "ئاڵتوونتۆپ"


def test_candidates_dont_overwrite_verdicts(store, tmp_path):
    path = tmp_path / "queue.csv"
    command = ["candidates", "--out", path, "--store", store.root]
    path.write_text(work := f"name,language,label,status\n{SILVER},ckb,LOC,yes\n", "utf-8")
    assert "import it first" in hewal(*command, check=False).stderr and path.read_text("utf-8") == work
    hewal("gazetteer", "import", path, "--store", store.root)
    hewal(*command)
    hewal(*command)
    assert path.read_text("utf-8") != work


def test_an_export_replaces_an_old_one_but_not_an_edited_one(store, tmp_path):
    path = tmp_path / "names.csv"
    actions.accept(store, GOLD, "ckb", "LOC")
    export_file(store, path)
    actions.reject(store, GOLD, "ckb", "LOC")
    export_file(store, path)
    path.write_bytes(edited := path.read_bytes().replace(b"rejected", b"accepted"))
    with pytest.raises(HewalError, match="import it first"):
        export_file(store, path)
    assert path.read_bytes() == edited
