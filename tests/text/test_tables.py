import csv
import tempfile
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from hewal.errors import HewalError
from hewal.text.tables import BadRow, Columns, read_table, scan_table

NAMES = {"name": ["name", "entity"], "label": ["label", "entity_type"], "note": ["note"]}
ROWS = [{"name": "Erbil, Iraq", "label": "LOC", "note": ""}, {"name": "Ari", "label": "PER", "note": ""}]


def saved(tmp_path, content):
    (tmp_path / "table.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / "table.csv"


def read(path):
    return list(read_table(path, NAMES, ["name"]))


@pytest.mark.parametrize(
    "content",
    [
        'name,label\n"Erbil, Iraq",LOC\nAri,PER\n',
        "\ufeffNAME ;Entity Type\r\nErbil, Iraq;LOC\r\n;\r\n  \r\nAri;PER",
        "label\tname\rLOC\tErbil, Iraq\rPER\t Ari \r",
        'sep=,\nName\n\nExported,today\n,name,label,extra,\n, "Erbil, Iraq", LOC, 1,\n,Ari,PER\n,,,,\n',
        'name|label\nErbil, Iraq|LOC\nname|label\n"Ari"|"PER"\n',
    ],
)
def test_a_table_as_people_save_it(tmp_path, content):
    assert [fields for _, fields in read(saved(tmp_path, content))] == ROWS


@pytest.mark.parametrize("content", ['Name\nErbil, Iraq\n"Ari"\n', 'name,\n"Erbil, Iraq",\nAri,\n'])
def test_a_table_of_one_column(tmp_path, content):
    assert [fields["name"] for _, fields in read(saved(tmp_path, content))] == ["Erbil, Iraq", "Ari"]


def test_a_quote_is_text_in_tsv_that_quotes_nothing(tmp_path):
    rows = read(saved(tmp_path, 'name\tlabel\n"Big" Ari\tPER\n"Open\tORG\nErbil\tLOC\n'))
    assert [(line, fields["name"]) for line, fields in rows] == [(2, '"Big" Ari'), (3, '"Open'), (4, "Erbil")]


def test_a_bad_row_swallows_no_other(tmp_path):
    path = saved(tmp_path, 'name,label,note\n"A\nB",PER,\n"open,PER,\nC,PER,\n"D",PER,\nE,F,PER,x\nstray\nG,PER,"cut')
    rows = [(row.line, isinstance(row, BadRow) or row.fields["name"]) for row in scan_table(path, Columns(NAMES, []))]
    assert rows == [(2, "A\nB"), (4, True), (5, "C"), (6, "D"), (7, True), (8, True), (9, True)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("who,label\nAri,PER\n", r"no column named 'name' \(found: who, label\)"),
        ("name,label\nErbil, Iraq,LOC\n", "line 2: The header has 2 cells, but this row has 3"),
        ("name,label\nاربيل,LOC\n".encode("cp1256"), "line 2: The text is not UTF-8"),
        ("name,label\nAri,PER\n".encode("utf-16"), "not UTF-8"),
        ("\n", "is empty"),
    ],
)
def test_what_is_wrong_is_named(tmp_path, content, message):
    with pytest.raises(HewalError, match=message):
        read(saved(tmp_path, content))


@settings(max_examples=60)
@given(st.lists(st.tuples(*[st.text('aی ",;\t\n|')] * 2), max_size=5), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_writes_is_read_back(cells, separator):
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "a.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=separator).writerows([("name", "label"), *cells])
        rows = [(fields["name"], fields["label"]) for _, fields in read(Path(folder, "a.csv"))]
    assert rows == [(name.strip(), label.strip()) for name, label in cells if (name + label).strip()]


@pytest.mark.parametrize("epoch", [WINDOWS_EPOCH, MAC_EPOCH])
def test_a_workbook_with_notes_a_title_and_every_kind_of_cell(tmp_path, epoch):
    workbook = openpyxl.Workbook()
    workbook.epoch = epoch
    workbook.active.append(["Notes on this file"])
    first, second = workbook.create_sheet("2024"), workbook.create_sheet("2025")
    rich = CellRichText("Erbil ", TextBlock(InlineFont(b=True), "Citadel"))
    for row in [
        ["Names"],
        [],
        [None, "Name", "Note"],
        [None, rich, date(2024, 8, 5)],
        [],
        [None, 1403051500001.0, 2.5],
    ]:
        first.append(row)
    for row in [["note", "name"], [datetime(2025, 1, 2, 3, 4, 5), "a_x000D_b"], ["#N/A", "c"]]:
        second.append(row)
    workbook.save(tmp_path / "names.XLSX")
    assert [(line, fields["name"], fields["note"]) for line, fields in read(tmp_path / "names.XLSX")] == [
        (4, "Erbil Citadel", "2024-08-05"),
        (6, "1403051500001", "2.5"),
        (2, "a\rb", "2025-01-02T03:04:05"),
        (3, "c", ""),
    ]
