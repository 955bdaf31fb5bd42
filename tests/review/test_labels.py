import signal
import subprocess
import sys

import pytest
from sklearn.metrics import cohen_kappa_score

from hewal.errors import HewalError
from hewal.models import training
from hewal.pipeline.run import tag
from hewal.review import agreement, corrections, labels, queue, retraining, settings
from hewal.review.records import token_offsets, token_tags
from hewal.warehouse import models
from hewal.warehouse.articles import Articles
from hewal.warehouse.gazetteer import actions
from tests.conftest import article

from .work import counted, examples, gold, label_next, rows


def reviewed(spans):
    return [(*span, "review") for span in spans]


def test_a_label_overrides_every_model_until_it_is_undone(news, tmp_path):
    sentence = queue.next_task(news, "fa", "Ava").sentence
    spans = [(0, sentence.text.index(" "), "ORG")]
    for _ in range(2):  # as a browser does when the answer is lost
        labels.save(news, sentence.sentence_id, "Ava", spans)
    assert counted(news, sentence) == reviewed(spans)
    query = "SELECT annotator, spans[1].surface, status, now() - labelled_at < INTERVAL 1 HOUR FROM labels"
    assert rows(news, query) == [("Ava", sentence.text.split()[0], "reviewed", True)]

    other = training.train(examples(), "fa", "paper", calibrate=False)
    other.save(tmp_path / "model")
    models.add_version(news, "fa", other.name, tmp_path / "model", {})
    models.promote(news, "fa", other.name)
    assert tag(news, workers=1).retagged == 200
    assert counted(news, sentence) == reviewed(spans)

    assert labels.undo(news, "fa", "Baran") is None
    assert labels.undo(news, "fa", "Ava").spans == tuple(spans)
    assert {model for *_, model in counted(news, sentence)} == {other.name}
    assert rows(news, "FROM labels") == []


@pytest.mark.parametrize(
    ("annotator", "spans", "message"),
    [
        ("Ava", [(0, 900, "PER")], "doesn't fit"),
        ("Ava", [(-1, 2, "PER")], "doesn't fit"),
        ("Ava", [("0", 2, "PER")], "whole numbers"),
        ("Ava", [(0, 2, "MISC")], "not one of Farsi's labels"),
        ("Ava", [(0, 9, "PER"), (1, 12, "LOC")], "overlap"),
        (" ", [], "needs a name"),
    ],
)
def test_a_faulty_label_is_refused(news, annotator, spans, message):
    with pytest.raises(HewalError, match=message):
        corrections.correct(news, "a1", "text", 0, annotator, spans, 0)
    assert labels.progress(news, "fa").sentences == 0


def test_a_label_survives_a_kill_right_after_its_commit(news):
    sentence = queue.next_task(news, "fa", "Ava").sentence
    script = """import os, signal, sys
from hewal.review import labels
from hewal.warehouse.store import Store
labels.publish = lambda store: os.kill(os.getpid(), signal.SIGKILL)
labels.save(Store.open(sys.argv[1]), sys.argv[2], "Ava", [(0, 2, "PER")])"""
    assert subprocess.run([sys.executable, "-c", script, news.root, sentence.sentence_id]).returncode == -signal.SIGKILL
    assert queue.next_task(news, "fa", "Ava").sentence != sentence
    assert counted(news, sentence) == reviewed([(0, 2, "PER")])


def test_a_disagreement_neither_counts_nor_trains_until_it_is_settled(news):
    settings.set_double_share(news, 1)
    done = [label_next(news, "Ava").sentence for _ in range(3)]
    disputed, right = done[0], gold(done[0].text)
    other = (right[0], right[1]._replace(label="ORG"))
    assert [label_next(news, "Baran", spans).sentence for spans in (other, None, None)] == done

    ours, theirs = (
        [tag for each, spans in zip(done, all_spans, strict=True) for tag in token_tags(spans, token_offsets(each))]
        for all_spans in ([gold(each.text) for each in done], [other, *(gold(each.text) for each in done[1:])])
    )
    figures = [("Ava", "Baran", 3, pytest.approx(cohen_kappa_score(ours, theirs)), pytest.approx(5 / 6))]
    assert agreement.agreement(news, "fa") == figures
    assert agreement.disagreements(news, "fa") == [(disputed, {"Ava": right, "Baran": other})]
    assert "review" not in {model for *_, model in counted(news, disputed)}
    assert disputed.text not in dict(retraining.gather(news, "fa", []).reviewed)

    agreement.settle(news, disputed.sentence_id, "Ava", other)
    with pytest.raises(HewalError, match="isn't in dispute"):
        agreement.settle(news, disputed.sentence_id, "Dara", right)
    assert counted(news, disputed) == reviewed(other)
    assert dict(retraining.gather(news, "fa", []).reviewed)[disputed.text] == other
    assert agreement.agreement(news, "fa") == figures and not agreement.disagreements(news, "fa")
    assert rows(news, "SELECT status, count(*) FROM labels GROUP BY 1 ORDER BY 1") == [("agreed", 4), ("settled", 2)]


def test_corrections_build_on_each_other_but_never_overwrite(news):
    query = "SELECT article_id, start_char FROM mentions WHERE surface = 'تهران' AND sentence_start > 0 LIMIT 1"
    ((article_id, position),) = rows(news, query)

    def opened():
        return corrections.sentence_at(news, article_id, "text", position)

    def correct(name, spans, seen):
        corrections.correct(news, article_id, "text", position, name, spans, seen.revision)

    first = opened()
    assert first.spans == tuple(each[:3] for each in counted(news, first.sentence))
    actions.reject(news, "تهران", "fa")
    assert len(opened().spans) == len(first.spans) - 1

    correct("Ava", [(0, 2, "PER")], first)
    second = opened()
    correct("Baran", [], second)
    assert second.spans == ((0, 2, "PER"),) and counted(news, first.sentence) == []
    correct("Dara", [(0, 2, "ORG")], second)
    assert agreement.disagreements(news, "fa")[0].readings == {"Baran": (), "Dara": ((0, 2, "ORG"),)}
    assert agreement.agreement(news, "fa") == []


def test_a_removed_article_takes_its_sentences_along(news):
    gone = label_next(news, "Ava").sentence
    corrections.correct(news, "a1" if gone.article_id != "a1" else "a2", "text", 0, "Ava", [], 0)
    Articles(news).remove([gone.article_id])
    labels.forget(news, [gone.article_id])
    assert rows(news, "SELECT kind FROM labels") == [("correction",)]
    with pytest.raises(HewalError, match="removed"):
        labels.save(news, gone.sentence_id, "Ava", [])


def test_a_new_spelling_joins_its_entity_at_once(store):
    Articles(store).add([article(1, "ئەوان لە هەولێرەوەن.")])  # They are from Erbil.
    tag(store, workers=1)
    corrections.correct(store, "1", "text", 0, "Ava", [(9, 18, "LOC")], 0)  # a span that no tagger gives
    assert rows(store, "SELECT surface, name FROM entity_mentions") == [("هەولێرەوە", "هەولێر")]
