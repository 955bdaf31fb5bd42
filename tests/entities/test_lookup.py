import pytest

from hewal.errors import HewalError
from hewal.warehouse.database import Warehouse
from hewal.warehouse.entities.lookup import AmbiguousNameError, UnknownNameError, find
from hewal.warehouse.store import Store
from tests.entities.tagged import add, counts, each


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    store = Store.open(tmp_path_factory.mktemp("store"), create=True)
    add(store, *each("LOC", "هەولێر", "هەولێر", "پارێزگای هەولێر", "هەولێرستان", "زێرینتۆپ"), "[هەولێر ORG]")
    add(store, "[شارەوانیی هەولێری نوێ ORG] [ئازاد هەولێری PER] [رێبین زیوینتۆپ PER]")
    add(store, "[اربیل LOC] [فرودگاه اربیل LOC] [فارس LOC] [فارس LOC] [فارس ORG]", language="fa")
    with Warehouse(store) as warehouse:
        yield warehouse


@pytest.mark.parametrize(
    "typed", ["هەولێر", "هه\N{ZERO WIDTH NON-JOINER}ولێر", " «هەولێر» ", "هەولێریشەوە", "اربيل", "Erbil", "HEWLÊR"]
)
def test_any_spelling_finds_the_entity(warehouse, typed):
    found = find(warehouse, typed)
    assert found.entity_ids == find(warehouse, "erbil").entity_ids
    assert (found.name, found.label, found.languages) == (found.name, "LOC", {"ckb", "fa"})
    assert found.name in ("هەولێر", "اربیل")


def test_a_slip_of_the_tagger_is_reported_but_is_no_ambiguity(warehouse):
    assert [(each.label, each.mentions) for each in find(warehouse, "هەولێر").others] == [("ORG", 1)]


def test_an_unlinked_name_has_one_language(warehouse):
    assert find(warehouse, "زێرینتۆپ", language="fa").languages == {"ckb"}


def test_a_known_name_is_found_without_mentions(warehouse):
    assert find(warehouse, "Japan", language="fa").name == "ژاپن"


def test_an_ambiguous_name_lists_its_meanings(warehouse):
    with pytest.raises(AmbiguousNameError, match=r"Fars Province.*Fars News Agency") as raised:
        find(warehouse, "فارس")
    agency = raised.value.meanings[1].entity_id
    assert find(warehouse, "فارس", label="ORG").entity_ids == find(warehouse, agency).entity_ids == [agency]


@pytest.mark.parametrize(("typed", "near"), [("هەولیر", "هەولێر"), ("Erbill", "Erbil"), ("رێبین", "رێبین زیوینتۆپ")])
def test_a_miss_suggests_near_names(warehouse, typed, near):
    with pytest.raises(UnknownNameError, match=f"did you mean.*{near}"):
        find(warehouse, typed)


@pytest.mark.parametrize("typed", ["", "…", "'; DROP VIEW entities; --", "E000000000000000", "x" * 100_000, "a\0b"])
def test_odd_input_is_a_plain_miss(warehouse, typed):
    with pytest.raises(HewalError, match="No entity is called"):
        find(warehouse, typed)


def test_within_adds_longer_names_in_both_languages_by_whole_words(warehouse):
    ids = find(warehouse, "Erbil", within=True).entity_ids
    names = {row["name"] for row in warehouse.rows("FROM entity_names WHERE entity_id IN ?", [ids])}
    assert names == {"هەولێر", "اربیل", "پارێزگای هەولێر", "شارەوانیی هەولێری نوێ", "فرودگاه اربیل"}


def test_an_old_id_leads_to_the_entity(store):
    add(store, "[زێرینتۆپی LOC]")
    (old,) = counts(store, "entity_id")
    add(store, *each("LOC", "زێرینتۆپ", "زێرینتۆپ"))
    (new,) = counts(store, "entity_id")
    with Warehouse(store) as warehouse:
        assert find(warehouse, old).entity_ids == [new] != [old]
