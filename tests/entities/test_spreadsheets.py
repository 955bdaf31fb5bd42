import openpyxl
import pytest

from hewal.errors import HewalError
from hewal.warehouse.gazetteer import actions, history
from hewal.warehouse.gazetteer.exporting import current_entries, export_file
from hewal.warehouse.gazetteer.importing import import_file
from hewal.warehouse.store import Store
from tests.entities.tagged import add, counts, each, rows

GOLD, SILVER, IRON = "زێرینتۆپ", "زیوینتۆپ", "ئاسنینگرد"  # invented places


def test_an_export_rebuilds_every_kind_of_decision_and_importing_twice_changes_nothing(tmp_path):
    first, *others = stores = [Store.open(tmp_path / name, create=True) for name in ("first", "csv", "xlsx")]
    for store in stores:
        add(store, *each("LOC", GOLD, f"{GOLD}ەوە", SILVER, IRON, "هەولێر", "بەغدا", "بەغداد"), f"[{IRON} ORG]")
        add(store, "[زرین تپه LOC] [پیام PER] [سپاه نو LOC]", language="fa")
    actions.merge(first, "زرین تپه", GOLD, "fa")
    actions.merge(first, SILVER, "Erbil", "ckb")
    actions.split(first, "بەغداد", "ckb")
    actions.reject(first, IRON, "ckb")
    actions.accept(first, IRON, "ckb", "ORG", english="Iron Hill", outlet="iron")
    actions.rename(first, GOLD, "زێڕین تۆپی گەورە", "ckb")
    actions.relabel(first, "سپاه نو", "fa", "ORG")
    actions.mark_boundary(first, "پیام", "fa")
    actions.accept(first, "=SUM(1)", "fa", "ORG")
    columns = "entity_id, name, label, surface"
    for store in others:
        file = tmp_path / f"names.{store.root.name}"
        export_file(first, file)
        assert import_file(store, file).number == 1
        assert counts(store, columns) == counts(first, columns)
        assert {each[:-2] for each in current_entries(store)} == {each[:-2] for each in current_entries(first)}
        assert rows(store, "SELECT DISTINCT source FROM own_names WHERE source = 'iron'") == [("iron",)]
        assert import_file(store, file).number == import_file(first, file).number == 0
    assert "\n'=SUM(1)," in (tmp_path / "names.csv").read_text()
    assert {cell.data_type for cell in openpyxl.load_workbook(tmp_path / "names.xlsx").active["A"]} == {"s"}


def test_a_plain_list_as_people_save_it_is_accepted_and_undone_as_one(store, tmp_path):
    add(store, *each("LOC", GOLD, f"{GOLD}دا", SILVER))
    (file := tmp_path / "places.csv").write_text(
        f"Our places;\r\n\r\nNAME;Label\r\n{GOLD};loc\r\n;\r\n{SILVER};\r\n", "utf-8-sig"
    )
    assert import_file(store, file, language="ckb", label="LOC").mentions == 3
    assert [each[:4] for each in current_entries(store)] == [
        (name, "ckb", "LOC", "accepted") for name in (GOLD, SILVER)
    ]
    actions.undo(store)
    assert current_entries(store) == []


def test_a_row_without_a_verdict_among_rows_with_one_stays_undecided(store, tmp_path):
    (file := tmp_path / "queue.csv").write_text(f"name,language,label,decision\n{GOLD},ckb,LOC,No\n{SILVER},ckb,LOC,\n")
    import_file(store, file)
    assert [(each.name, each.status) for each in current_entries(store)] == [(GOLD, "rejected")]


def test_a_queue_that_nobody_has_filled_in_accepts_nothing(store, tmp_path):
    (file := tmp_path / "queue.csv").write_text(f"name,language,label,Status\n{GOLD},ckb,LOC,\n")
    import_file(store, file)
    assert current_entries(store) == []


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (f"{SILVER},ckb,CITY,yes", "no label 'CITY'"),
        (",ckb,LOC,yes", "has no name"),
        (f"{SILVER},de,LOC,yes", "doesn't read the language"),
        (f"{SILVER},ckb,LOC,maybe", "status 'maybe'"),
        (f"{SILVER},ckb,,yes", "has no label"),
        (f"{GOLD},ckb,LOC,no", "both accepted and rejected"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(store, tmp_path, row, cause):
    (file := tmp_path / "names.csv").write_text(f"name,language,label,status\n{GOLD},ckb,LOC,yes\n{row}\n")
    with pytest.raises(HewalError, match=f"line 3: .*{cause}"):
        import_file(store, file)
    assert history.read(store) == []
