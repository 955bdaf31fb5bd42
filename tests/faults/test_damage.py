import json
import random
import shutil
import sqlite3
from contextlib import closing

import pyarrow.parquet as pq
import pytest

from hewal.errors import HewalError
from hewal.jobs.check import check
from hewal.pipeline.run import tag
from hewal.warehouse.articles import Articles
from hewal.warehouse.models import current_model
from hewal.warehouse.store import Store
from tests.pipeline.news import news

from .conftest import KILLED_JOBS
from .processes import run
from .readers import everything, plain_parquet


def truncate(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def flip_a_bit(path):
    content, choices = bytearray(path.read_bytes()), random.Random(path.name)
    content[choices.randrange(len(content) // 2)] ^= 1 << choices.randrange(8)
    path.write_bytes(content)


def delete(path):
    path.unlink()


def outcomes(root, **options):
    return {str(each.path.relative_to(root)): each.outcome for each in check(root, **options)}


def contents(root):
    files = (path for path in root.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path: path.read_bytes() for path in files}


@pytest.fixture
def root(jobs, tmp_path):
    return shutil.copytree(jobs.full, tmp_path / "store")


@pytest.fixture(scope="module")
def clean(jobs):
    return everything(jobs.full)


def test_a_sound_store_is_left_alone(root):
    before = contents(root)
    assert run("check", "--store", root) == (0, "", "No damage found.\n")
    assert contents(root) == before


@pytest.mark.parametrize("harm", [truncate, flip_a_bit, delete])
def test_every_derived_file_is_rebuilt(root, clean, harm):
    for pattern in [
        "mentions/000001.*",
        "derived/facts/000002*",
        "derived/entities/*.parquet",
        "labels.p*",
        "reviewed.p*",
    ]:
        paths = sorted(root.glob(pattern))
        for path in paths:
            harm(path)
        names = [str(path.relative_to(root)) for path in paths]
        assert names and outcomes(root, repair=False) == dict.fromkeys(names, "remains")
        assert outcomes(root) == dict.fromkeys(names, "rebuilt")
        assert everything(root) == clean
    assert check(root) == []


def test_jobs_and_queries_name_a_truncated_file_and_check_mends_it(root, clean):
    for path in root / "mentions" / "000002.parquet", root / "derived" / "stories.parquet":
        truncate(path)
    for command in ["top"], ["tag"], ["status"], ["sql", "FROM mentions"]:
        assert "000002.parquet is damaged: run `hewal check`" in run(*command, "--store", root, status=1).stderr
    found = json.loads(run("check", "--store", root, "--format", "json").stdout)
    assert [each["outcome"] for each in found] == ["rebuilt", "rebuilt"]
    assert everything(root) == clean


@pytest.mark.parametrize("harm", [truncate, flip_a_bit, delete, lambda path: pq.write_table(pq.read_table(path), path)])
def test_lost_articles_are_named_and_can_be_imported_again(jobs, root, clean, harm):
    harm(root / "articles" / "000001.parquet")
    before = contents(root)
    result = run("check", "--store", root, status=1)
    assert "articles/000001.parquet" in result.stderr
    assert "20 tagged articles from mehr, rudaw, 2026-06-01 to 2026-06-20" in result.stdout
    assert contents(root) == before

    assert outcomes(root, set_aside=True) == {"articles/000001.parquet": "set aside"}
    assert before[root / "mentions" / "000001.parquet"] in contents(root / "damaged").values()
    assert len(everything(root)["articles"]) == len(clean["articles"]) - 20
    run("import", jobs.folder / "first.jsonl", "--store", root)
    tag(root)
    assert plain_parquet(root).items() <= clean.items()
    assert check(root) == []


def test_files_of_different_ages_are_brought_into_line(root, tmp_path):
    """A backup of one file holds an article that was removed since, and one that a later segment holds too."""
    store, first = Store.open(root), root / "articles" / "000001.parquet"
    backup, ids = first.read_bytes(), pq.read_table(first)["article_id"].to_pylist()
    truncate(first)
    check(root, set_aside=True)
    (tmp_path / "backup").write_bytes(backup)
    Articles(store).add(pq.read_table(tmp_path / "backup")[:1])
    Articles(store).remove(ids[1:2])
    tag(root)
    count = len(everything(root)["articles"])
    first.write_bytes(backup)
    assert outcomes(root) == {"articles/000001.parquet": "rebuilt", "articles/000003.parquet": "rebuilt"}
    stored = [row[0] for row in everything(root)["articles"]]
    assert len(stored) == len(set(stored)) == count + 18 and ids[0] in stored and ids[1] not in stored


def test_mentions_of_another_segment_and_stray_copies_are_found(root, clean):
    shutil.copy(root / "mentions" / "000001.parquet", root / "mentions" / "000002.parquet")
    shutil.copy(root / "articles" / "000001.parquet", root / "articles" / "000001 (copy).parquet")
    assert outcomes(root) == {"mentions/000002.parquet": "rebuilt", "articles/000001 (copy).parquet": "remains"}
    assert outcomes(root, set_aside=True) == {"articles/000001 (copy).parquet": "set aside"}
    assert plain_parquet(root).items() <= clean.items()


@pytest.mark.parametrize("harm", [truncate, delete])
def test_peoples_work_is_named_and_never_touched(root, harm):
    harm(root / "decisions.sqlite")
    before = contents(root)
    assert outcomes(root, set_aside=True) == {"decisions.sqlite": "remains"}
    assert contents(root) == before


def test_a_damaged_ledger_costs_no_article(jobs, root):
    for name in ("ledger", "pages"):
        truncate(root / "crawl" / f"{name}.sqlite")
    assert "ledger.sqlite is damaged" in jobs["crawl"].run(root, status=1).stderr
    assert outcomes(root) == {"crawl/ledger.sqlite": "remains", "crawl/pages.sqlite": "remains"}
    check(root, set_aside=True)
    assert "mehr: 0 new articles" in jobs["crawl"].run(root).stderr


@pytest.mark.parametrize("harm", [truncate, flip_a_bit, delete])
def test_a_damaged_model_tags_nothing(jobs, tmp_path, harm):
    root = shutil.copytree(jobs["retrain"].done, tmp_path / "store")
    model = current_model(Store.open(root), "ckb") / "model.npz"
    before = plain_parquet(root)["mentions"]
    harm(model)
    Articles(Store.open(root)).add(news(100, 110))
    for command in ["tag"], ["ner", "--language", "ckb", "هەولێر"]:
        assert str(model.parent) in run(*command, "--store", root, status=1).stderr
    assert plain_parquet(root)["mentions"] == before
    [finding] = check(root)
    assert (finding.path, finding.outcome) == (model, "remains")
    run(*finding.remedy.split("`")[1].split()[1:], "--store", root)
    assert tag(root).articles == 10


def test_a_newer_store_is_refused_by_every_job_and_left_as_it_is(jobs, root):
    (root / "hewal-store.json").write_text('{"format": 2}')
    before = contents(root)
    for arguments in [*(jobs[name].arguments for name in KILLED_JOBS), ["check", "--set-aside"], ["top"], ["status"]]:
        assert "newer Hewal" in run(*arguments, "--store", root, status=None).stderr
    assert contents(root) == before


def test_a_newer_database_is_not_taken_for_damage(root):
    with closing(sqlite3.connect(root / "decisions.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(HewalError, match="newer Hewal"):
        check(root, set_aside=True)
