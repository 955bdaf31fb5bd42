import json
import random
import shutil

import pytest

from hewal.errors import HewalError
from hewal.jobs.demo.site import Story, feed, nastooh_page
from hewal.models import training
from hewal.models.examples import Example, words_in
from hewal.pipeline.run import tag
from hewal.review import corrections, queue, retraining
from hewal.review.records import RANDOM, is_held_out
from hewal.warehouse import models
from hewal.warehouse.gazetteer import actions
from tests.collecting.server import NOW, Server, mehr_at
from tests.conftest import hewal

from .work import ALL_NAMES, NAMES, NEW_NAME, annotated, examples, rows, sentence, write_corpus


def label_by_file(run, path, count):
    run("review", "export", "--language", "fa", "--out", path, "--limit", count)
    path.write_text(json.dumps(annotated(json.loads(path.read_text()))))
    assert run("review", "import", path).exit_code == 0


def retrain(store, base, **options):
    return retraining.retrain(store, "fa", retraining.gather(store, "fa", base), recipe="paper", **options)


def test_nothing_held_out_is_trained_on(news, run, tmp_path):
    label_by_file(run, tmp_path / "tasks.json", 20)
    with queue.lent_to_file(news, "fa", 7) as tasks:
        (drawn,) = (sentence for sentence, *_ in tasks if sentence.purpose == RANDOM and sentence.readers == 1)
    corrections.correct(news, drawn.article_id, "text", drawn.start, "Ava", [], 0)  # with the guesses in view
    actions.accept(news, NEW_NAME, "fa", "ORG")

    sample = retraining.gather(news, "fa", []).sample
    copy = Example(sample[0][0].text.replace(".", " بود."), ())
    material = retraining.gather(news, "fa", [*examples(5), copy])
    assert len(sample) == 4 and all(is_held_out(each.article_id) and each != drawn for each, _ in sample)
    assert material.base == examples(5) and material.names == [(NEW_NAME, "ORG")]
    trainable = rows(news, "SELECT text FROM labels WHERE NOT held_out")
    assert len(trainable) == 16 and {(each.text,) for each in material.reviewed} == set(trainable)


def test_the_shipped_models_lessons_never_contradict_people(news):
    def lessons(base):
        return retraining.gather(news, "fa", base).lessons

    def taught(base):
        return {text[start:end] for text, spans in lessons(base) for start, end, _ in spans}

    base = examples(150)
    accepted, relabelled, *others = sorted(taught(base) & NAMES.keys())
    assert words_in(base) <= words_in(lessons(base)) < words_in(base) + 15
    held_out = [text for name, text in rows(news, "SELECT article_id, text FROM articles") if is_held_out(name)]
    assert held_out and not any(each.text in text for each in lessons(base) for text in held_out)

    actions.accept(news, accepted, "fa", "ORG")
    assert sorted(taught(examples(150, NAMES | {relabelled: "ORG"})) & NAMES.keys()) == others != []


def test_only_a_model_that_is_no_worse_is_promoted(news, run, tmp_path):
    wrong = dict.fromkeys(NAMES, "ORG")
    weak = retrain(news, examples(20, wrong), promote=True)
    label_by_file(run, tmp_path / "tasks.json", 250)

    better = retrain(news, examples())
    found = better.comparison
    assert found.sentences == 50 and found.current_f1 == 0 and found.new_f1 > 0.9 and found.low > 0.8
    assert models.current_name(news, "fa") == better.model and "95% interval" in better.report()[0]
    assert "nothing new" in retrain(news, examples()).report()[0]

    worse = retrain(news, examples(300, wrong))
    assert worse.comparison.low < worse.comparison.difference < worse.comparison.high < 0
    assert models.current_name(news, "fa") == better.model
    assert list(models.versions(news, "fa")) == [weak.model, better.model, worse.model]

    assert run("models", "promote", worse.model).exit_code == 0
    listed = json.loads(run("models", "list", "--language", "fa", "--format", "json").stdout)
    assert [each["model"] for each in listed if each["current"]] == [worse.model]
    (models.current_model(news, "fa") / "model.npz").write_bytes(b"damaged")
    assert [models.roll_back(news, "fa") for _ in range(3)] == [better.model, weak.model, "shipped"]
    assert models.current_model(news, "fa") is None
    assert "nothing to roll back" in str(run("models", "rollback", "--language", "fa").exception)
    assert "damaged" in str(run("models", "promote", worse.model).exception)
    assert "no model" in str(run("models", "promote", "fa-../..").exception)


def test_a_promotion_made_during_training_stands(news, monkeypatch):
    rival, train = retrain(news, examples(10), promote=False).model, training.train

    def overtaken(*arguments, **options):
        models.promote(news, "fa", rival)
        return train(*arguments, **options)

    monkeypatch.setattr(training, "train", overtaken)
    with pytest.raises(HewalError, match="promoted meanwhile"):
        retrain(news, examples(20), promote=True)
    assert models.current_name(news, "fa") == rival


def test_without_a_corpus_nothing_changes(news, run, tmp_path):
    corpus = write_corpus(tmp_path / "corpus.txt")
    assert "no base corpus" in str(run("retrain").exception)
    assert "in Farsi, not Sorani" in str(run("retrain", "--language", "ckb", "--corpus", corpus).exception)
    assert not models.models_folder(news).exists()

    (fetched := news.root / "corpora/nsurl2019/train").mkdir(parents=True)
    shutil.copy(corpus, fetched)
    assert "nothing new to learn" in str(run("retrain").exception)
    corrections.correct(news, "a1", "text", 0, "Ava", [], 0)
    assert "too few sentences to tell" in run("retrain").stderr
    assert len(models.versions(news, "fa")) == 1 and models.current_model(news, "fa") is None


def test_the_whole_loop(store, run, tmp_path):
    """From a crawl to a name that was missed, and is then found in articles that nobody reviewed."""
    chance = random.Random("site")
    stories = {
        f"/news/{number}/slug": Story(f"خبر {number}", [sentence(chance, ALL_NAMES) for _ in range(6)], "استان", NOW)
        for number in range(1, 41)
    }
    with Server({"/rss": feed(stories)} | {path: nastooh_page(each) for path, each in stories.items()}) as site:
        hewal("crawl", *mehr_at(site, store))

    def here(*arguments):
        outcome = run(*arguments, store=store.root)
        assert outcome.exit_code == 0, outcome.exception
        return outcome

    def found_by_the_model():
        query = "SELECT count(*) FROM entity_mentions WHERE surface = ? AND label = 'ORG' AND model LIKE 'fa-%'"
        return rows(store, query, NEW_NAME)[0][0]

    here("retrain", "--corpus", corpus := write_corpus(tmp_path / "corpus.txt"), "--promote")
    assert tag(store, workers=1).articles == 40 and found_by_the_model() == 0

    label_by_file(here, tmp_path / "tasks.json", 20)
    assert "too few sentences to tell" in here("retrain", "--corpus", corpus).stderr
    here("models", "promote", list(models.versions(store, "fa"))[-1])
    here("tag")
    written = sum(NEW_NAME in text for story in stories.values() for text in story.paragraphs)
    ((labelled,),) = rows(store, "SELECT count(*) FROM labels WHERE contains(text, ?)", NEW_NAME)
    assert found_by_the_model() == written - labelled > 20

    here("models", "rollback", "--language", "fa")
    here("tag")
    assert found_by_the_model() == 0
