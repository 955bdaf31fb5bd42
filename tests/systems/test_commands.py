import csv
import json
import os
import random

import pytest
from scipy.stats import ttest_rel

from hewal.errors import HewalError
from hewal.models import load
from hewal.models.evaluation.answers import compare
from hewal.models.evaluation.comparison import TABLES
from hewal.models.evaluation.trials import Trial
from hewal.warehouse.articles import Articles
from tests.conftest import article, hewal
from tests.evaluation.corpora import save, sentence, visits
from tests.pipeline.news import rows

TEXT = "شیلان کەریم گەیشتە شاری دهۆک."  # Shilan Karim arrived in the city of Duhok


@pytest.fixture
def corpus(tmp_path):
    return save(tmp_path / "corpus.txt", visits(64))


def test_a_network_trains_and_then_serves_every_command(corpus, encoder, store, tmp_path):
    model, options = tmp_path / "model", ["--encoder", encoder, "--epochs", 15, "--workers", 1]
    trained = hewal(
        "train", "--language", "ckb", "--corpus", corpus, "--system", "morphobert", "--out", model, *options
    )
    assert "Training morphobert" in trained.stderr
    assert [path.name for path in model.iterdir()] == ["model.safetensors"]
    assert (model / "model.safetensors").stat().st_mode == corpus.stat().st_mode
    tagger = load("ckb", model)
    found = json.loads(hewal("ner", TEXT, "--model", model, "--format", "json").stdout)
    assert [(each["surface"], each["label"]) for each in found] == [("شیلان کەریم", "PER"), ("دهۆک", "LOC")]

    Articles(store).add([article(1, TEXT), article(2, "به تهران رفت.", "fa")])
    hewal("tag", "--model", model, "--store", store.root, "--workers", 1)
    expected = [("تهران", load("fa").name), ("دهۆک", tagger.name), ("شیلان کەریم", tagger.name)]
    assert rows(store, columns="surface, model") == expected
    assert "Nothing to tag" in hewal("tag", "--store", store.root).stderr
    hewal("check", "--store", store.root)

    kept = store.root / "models/ckb" / tagger.name / "model.safetensors"
    kept.write_bytes(kept.read_bytes()[:-1] + b"\x07")
    assert "model.safetensors" in hewal("check", "--store", store.root, check=False).stdout
    hewal("models", "rollback", "--language", "ckb", "--store", store.root)
    hewal("tag", "--store", store.root)
    assert {name for (name,) in rows(store, columns="model")} == {load("fa").name, load("ckb").name}


def test_compare_gives_evaluates_scores_and_reuses_its_models(tmp_path):
    rng = random.Random(0)
    noisy = [each._replace(tags=("O",) * 6) if rng.random() < 0.15 else each for each in visits(90)]
    out, corpus = tmp_path / "out", save(tmp_path / "corpus.txt", noisy)
    test = "--language", "ckb", "--corpus", corpus, "--folds", 3, "--split", "sentences", "--workers", 1
    command = "compare", *test, "--system", "crf:recipe=paper", "svm", "baseline", "--out", out
    printed = hewal(*command).stdout
    assert "words_per_second" in printed and "t-tests" in printed
    assert (out / "chart.png").read_bytes().startswith(b"\x89PNG")

    def table(name):
        return list(csv.DictReader((out / f"{name}.csv").read_text("utf-8-sig").splitlines()))

    assert all(table(name) for name in TABLES)
    alone = json.loads(hewal("evaluate", *test, "--system", "svm", "--format", "json").stdout)[-2]
    svm = table("overall")[1]
    assert (svm["system"], float(svm["token_f1_sd"])) == ("svm", pytest.approx(alone["token_f1_sd"]))
    assert 0.5 < float(svm["phrase_f1"]) == pytest.approx(alone["phrase_f1"])

    models = {path: path.stat().st_mtime_ns for path in out.glob("models/*/model.*")}
    again = json.loads(hewal(*command, "--format", "json").stdout)
    assert len(models) == 6
    assert models == {path: path.stat().st_mtime_ns for path in out.glob("models/*/model.*")}
    assert again[1]["training_seconds"] == float(svm["training_seconds"])


def test_t_tests_pair_the_folds_or_the_parts_of_one_test_set():
    def trial(rights):
        answers = [
            compare(
                sentence("a|B-PER b|B-PER c|B-PER", f"article {at}"),
                [((2 * n, 2 * n + 1, "PER"), 1) for n in range(right)],
                raw=True,
            )
            for at, right in enumerate(rights)
        ]
        return Trial("ckb", answers, None)

    good, bad = [3, 2, 3, 3], [1, 2, 2, 0]
    expected = ttest_rel(*([2 * right / (3 + right) for right in each] for each in (good, bad)))
    in_folds = {"good": [trial([each]) for each in good], "bad": [trial([each]) for each in bad]}
    for systems in in_folds, {"good": [trial(good)], "bad": [trial(bad)]}:
        row = TABLES["t-tests"](systems)[0]
        assert (row["pairs"], row["t"], row["p"]) == pytest.approx((4, expected.statistic, expected.pvalue))
    assert TABLES["t-tests"]({"one": in_folds["good"], "same": in_folds["good"]})[0]["p"] is None


def test_only_networks_need_pytorch(corpus, tmp_path):
    def without_it(*arguments):
        return hewal(*arguments, check=False, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)})

    for name in ("torch", "transformers"):
        (tmp_path / f"{name}.py").write_text(f"raise ModuleNotFoundError(name={name!r})")
    options = "--language", "ckb", "--corpus", corpus
    assert without_it("train", *options, "--system", "svm", "--out", "svm").returncode == 0
    assert "دهۆک" in without_it("ner", TEXT, "--model", "svm").stdout
    refused = without_it("compare", *options, "--system", "svm", "bilstm")
    assert (refused.returncode, refused.stderr) == (
        1,
        "Error: bilstm needs torch: install Hewal with its `neural` extra.\n",
    )


def test_an_encoders_folder_is_never_overwritten_or_taken_for_a_model(job, encoder):
    before = (encoder / "model.safetensors").read_bytes()
    for attempt in (
        lambda: job("svm").run().save(encoder),
        lambda: load("ckb").save(encoder),
        lambda: load("ckb", encoder),
    ):
        with pytest.raises(HewalError, match="not a model that Hewal trained"):
            attempt()
    assert (encoder / "model.safetensors").read_bytes() == before


def test_a_folder_holds_the_model_that_was_saved_last(job, tmp_path):
    for model in load("ckb").model, job("svm").run(), load("ckb").model:
        model.save(tmp_path)
        assert load("ckb", tmp_path).model.checksum == model.checksum


@pytest.mark.parametrize("keep", [0, 5, 100, -1])
def test_a_cut_file_is_called_damaged(job, tmp_path, keep):
    job("svm").run().save(tmp_path)
    file = tmp_path / "model.safetensors"
    file.write_bytes(file.read_bytes()[:keep])
    with pytest.raises(HewalError, match="damaged"):
        load("ckb", tmp_path)


def test_unusable_encoders(job, tmp_path):
    with pytest.raises(HewalError, match="only 2 layers"):
        job("morphobert:layers=3").run()
    with pytest.raises(HewalError, match="no folder"):
        job("transformer-crf", encoder=tmp_path / "missing").run()
    with pytest.raises(HewalError, match="can't be loaded"):
        job("transformer-crf", encoder=tmp_path).run()


def test_a_teacher_passes_on_what_the_crf_cannot_learn_from_the_corpus(store, tmp_path):
    # The paper's CRF has never seen these cities. The shipped recipe knows them from its word vectors.
    cities, others = (
        ["هەولێر", "دهۆک", "کەرکووک", "زاخۆ", "هەڵەبجە"],
        ["ماڵ", "بازاڕ", "کار", "قوتابخانە", "خەو", "شەڕ"],
    )
    said = "ئەو دوێنێ شەو چووە {} و نووست ."  # Last night he went to X and slept
    lines = [said.format(word) for word in (*(f"{city}|B-LOC" for city in cities), *others)]
    corpus = save(tmp_path / "corpus.txt", map(sentence, lines * 20))
    new = ["سلێمانی", "مووسڵ", "ڕانیە"]
    test = save(tmp_path / "test.txt", [sentence(said.format(f"{city}|B-LOC")) for city in new])
    options = "--language", "ckb", "--train", corpus, "--corpus", test, "--out", tmp_path / "out", "--news", store.root
    command = "compare", *options, "--system", "crf:recipe=paper", "--teacher", "crf", "--format", "json"
    assert "no ckb article" in hewal(*command, check=False).stderr
    texts = [f"{opening} {said.format(city)}" for city in new for opening in ("", "بەڵام", "پاشان", "ئینجا", "دواتر")]
    Articles(store).add([article(number, text) for number, text in enumerate(texts)])
    scores = {row["system"]: row["phrase_f1"] for row in json.loads(hewal(*command).stdout)}
    assert scores["crf:recipe=paper"] == 0
    assert scores["crf:recipe=paper taught by crf"] > 0.5
