import json
import zipfile

import pytest

from hewal.pipeline.run import tag
from hewal.review import labels, retraining, settings
from hewal.warehouse import models
from hewal.warehouse.articles import Articles
from hewal.warehouse.gazetteer import actions
from hewal.warehouse.store import Store

from .work import add_news, examples, label_next, rows


@pytest.fixture
def saved(news, run, tmp_path):
    label_next(news, "Ava", [(0, 2, "ORG")])
    actions.reject(news, "تهران", "fa", who="Baran")
    assert run("backup", tmp_path / "work.zip").exit_code == 0
    return tmp_path / "work.zip"


def test_a_lost_store_comes_back_from_its_backup_and_its_articles(news, saved, run, tmp_path):
    settings.set_double_share(news, 0.3)
    retraining.retrain(news, "fa", retraining.gather(news, "fa", examples(20)), promote=True, recipe="paper")
    (news.root / "sources.toml").write_text("# ours\n")
    Articles(news).remove(["a199"])
    tag(news, workers=1)
    run("backup", saved)

    for _ in range(2):
        assert run("restore", saved, store=tmp_path / "new").exit_code == 0
    new = Store.open(tmp_path / "new")
    add_news(new)
    tag(new, workers=1)
    for view in ("labels", "gazetteer_history", "entity_mentions"):
        assert rows(new, f"FROM {view} ORDER BY ALL") == rows(news, f"FROM {view} ORDER BY ALL") != []
    assert models.current_name(new, "fa") == models.current_name(news, "fa") != "shipped"
    assert settings.double_share(new) == 0.3 and (new.root / "sources.toml").read_text() == "# ours\n"


def test_later_work_is_never_lost(news, saved, run):
    label_next(news, "Ava")
    actions.undo(news, who="Baran")
    assert "has work that the backup lacks" in str(run("restore", saved).exception)
    assert labels.progress(news, "fa").sentences == 2

    assert run("restore", saved, "--replace").exit_code == 0
    query = "SELECT (SELECT count(*) FROM labels), count(*) > 0 FROM entity_mentions WHERE name = 'تهران'"
    assert rows(news, query) == [(1, False)]
    (kept,) = (news.root / "backups").iterdir()
    assert run("restore", kept).exit_code == 0
    assert rows(news, query) == [(2, True)]


def test_a_bad_backup_restores_nothing(saved, run, tmp_path):
    def refusal(content=None, **members):
        with zipfile.ZipFile(tmp_path / "bad.zip", "w") as archive:
            for name, value in members.items():
                archive.writestr(name, value)
        if content:
            (tmp_path / "bad.zip").write_bytes(content)
        return str(run("restore", tmp_path / "bad.zip", store=tmp_path / "new").exception)

    whole, manifest = saved.read_bytes(), {"hewal-backup.json": json.dumps({"format": 1})}
    assert "damaged" in refusal(whole[:-100])
    assert "damaged" in refusal(whole[:900] + bytes(50) + whole[950:])
    assert "not a file that `hewal backup` made" in refusal(other="a")
    assert "newer Hewal" in refusal(**{"hewal-backup.json": json.dumps({"format": 2})})
    assert "can't be used" in refusal(**manifest, **{"decisions.sqlite": "not a database"})
    assert not (tmp_path / "new").exists()

    refusal(**manifest, **{"../outside": "a", "models/../../outside": "a", "articles/000001.parquet": "a"})
    assert not list(tmp_path.rglob("outside")) and not (tmp_path / "new/articles").exists()


@pytest.mark.parametrize("command", [["backup"], ["review", "export", "--language", "fa", "--out"]])
@pytest.mark.parametrize("content", ["SQLite format 3", "او O\nبه O\nکاشمر B-LOC\nرفت O\n. O\n"])  # He went to Kashmar.
def test_someones_own_file_is_never_replaced(run, tmp_path, command, content):
    (path := tmp_path / "mine.txt").write_text(content, "utf-8")
    assert str(path) in str(run(*command, path).exception) and path.read_text("utf-8") == content
