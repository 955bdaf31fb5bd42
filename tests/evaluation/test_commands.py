import json

import pytest
from click.testing import CliRunner

from hewal.cli.modelling import evaluating
from hewal.errors import HewalError
from hewal.models.evaluation import reports
from tests.conftest import hewal

from .corpora import save, sentence, visits


@pytest.fixture
def corpus(tmp_path):
    return save(tmp_path / "corpus.txt", visits(60), " ")


def evaluate(*arguments):
    arguments = ["--language", "ckb", *map(str, arguments)]
    return CliRunner().invoke(evaluating.evaluate, arguments, catch_exceptions=False)


def rows(*arguments):
    return json.loads(evaluate(*arguments, "--format", "json").stdout)


def test_a_trained_model_is_saved_and_measured(tmp_path, corpus):
    more = save(tmp_path / "more.txt", visits(5))
    trained = hewal("train", "--language", "ckb", "--corpus", corpus, more, "--out", tmp_path / "model")
    assert "Read 65 sentences" in trained.stderr
    # The corpus calls the city an organisation, so the model is right about one name in two.
    test = save(tmp_path / "test.txt", [sentence("ئازاد|B-PER کەریم|I-PER گەیشتە شاری دهۆک|B-ORG .")])
    for mode in ([], ["--raw"]):
        found = {row["label"]: row for row in rows("--corpus", test, "--model", tmp_path / "model", *mode)}
        assert list(found) == ["LOC", "ORG", "PER", "micro", "macro"]
        assert (found["micro"]["phrase_f1"], found["micro"]["token_f1"]) == (0.5, pytest.approx(2 / 3, abs=1e-3))
    assert rows("--corpus", test, "--model", tmp_path / "model", "--label", "pers")[-2]["phrase_f1"] == 1
    every = [f"--report={name}" for name in reports.REPORTS]
    printed = evaluate("--corpus", test, "--model", tmp_path / "model", "--train", corpus, *every).stdout
    assert all(word in printed for word in (*evaluating.REPORTS, "unseen", "min_confidence"))


def test_folds_in_parallel_give_what_one_worker_gives(corpus):
    options = "--corpus", corpus, "--folds", 3, "--recipe", "paper", "--report", "confidence"
    parallel = hewal("evaluate", "--language", "ckb", *options, "--workers", 2, "--format", "json")
    assert json.loads(parallel.stdout) == rows(*options, "--workers", 1)
    assert json.loads(parallel.stdout)[-1]["mentions"] == 120


@pytest.mark.parametrize("protocol", [["--folds", 4], ["--holdout", 0.3, "--split", "sentences"]])
def test_nothing_is_learned_from_the_test_side(tmp_path, protocol):
    unique = save(tmp_path / "unique.txt", [sentence(f"name{index}|B-PER .") for index in range(20)])
    options = "--corpus", unique, "--system", "baseline", "--workers", 1
    assert rows(*options, *protocol)[-2]["phrase_f1"] == 0
    assert rows(*options, "--train", unique)[-2]["phrase_f1"] == 1
    assert "20 of the 20 test sentences also occur in training" in evaluate(*options, "--train", unique).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--folds 3 --model m", "only one of"),
        ("--folds 3 --holdout 0.2", "only one of"),
        ("--split blocks", "--split needs"),
        ("--recipe paper", "say what to train"),
        ("--system baseline", "say what to train"),
        ("--folds 2 --system baseline --recipe paper", "only to --system crf"),
        ("--folds 2 --system svm --epochs 3", "only to --system bilstm and"),
        ("--folds 2 --system svm --teacher bilstm", "only to --system crf"),
        ("--folds 2 --news somewhere", "needs --teacher"),
        ("--report scores --report errors --format csv", "one table"),
    ],
)
def test_options_that_would_be_ignored_are_refused(corpus, options, message):
    result = evaluate("--corpus", corpus, *options.split())
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [("--folds 2 --system oracle", "use one of crf, svm"), ("--label MONEY", "no label 'MONEY'")],
)
def test_unknown_names(corpus, options, message):
    with pytest.raises(HewalError, match=message):
        evaluate("--corpus", corpus, *options.split())


def test_the_baseline_is_near_its_published_score(shared):
    nsurl = shared / "data/ner/nsurl2019"
    options = "--train", nsurl / "train", "--corpus", nsurl / "test-gold", "--system", "baseline", "--report", "nsurl"
    total = json.loads(hewal("evaluate", "--language", "fa", *options, "--format", "json").stdout)[-1]
    assert (total["classes"], total["domain"]) == (7, "total")
    assert total["phrase_f1"] == pytest.approx(0.363, abs=0.02)
