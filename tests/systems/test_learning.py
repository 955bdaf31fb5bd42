import shutil

import numpy as np
import pytest

from hewal.errors import HewalError
from hewal.models import load
from hewal.models.conll import as_printed
from hewal.models.opening import tagger_of
from hewal.models.systems import SYSTEMS
from hewal.models.systems.neural import fitting
from hewal.text.tokens import tokenise
from hewal.text.words import normalise
from tests.evaluation.corpora import sentence, visits

from .conftest import EXAMPLES

TRAINABLE = [name for name in SYSTEMS if name != "baseline"]
NETWORKS = [name for name, system in SYSTEMS.items() if "epochs" in system.settings]
UNSEEN = [each for each in map(as_printed, visits(200)) if each not in EXAMPLES][:30]


def share_right(tagger):
    found = [[(m.start_char, m.end_char, m.label) for m in tagger.tag(each.text)] for each in UNSEEN]
    return np.mean([spans == list(each.spans) for spans, each in zip(found, UNSEEN, strict=True)])


@pytest.mark.parametrize("system", TRAINABLE)
def test_each_system_learns_and_is_the_same_once_saved(system, job, tmp_path):
    tagger = tagger_of(job(system).run())
    assert share_right(tagger) == 1
    tagger.save(tmp_path)
    again, texts = load("ckb", tmp_path), [each.text for each in UNSEEN]
    assert (again.name, again.tag_many(texts)) == (tagger.name, tagger.tag_many(texts))
    assert [path.name for path in tmp_path.iterdir()] == ["model.npz" if system == "crf" else "model.safetensors"]


@pytest.mark.parametrize("system", NETWORKS)
def test_a_network_that_is_hardly_trained_is_wrong(system, job):
    assert share_right(tagger_of(job(system, epochs=0.01).run())) < 0.5


@pytest.mark.parametrize("system", TRAINABLE)
def test_odd_text_gives_exact_offsets_and_probabilities(system, job):
    texts = ["", " \n", "ء", "\N{ZERO WIDTH JOINER} 😀 [CLS] <s>", "ب" * 5000, "دهۆک " * 1500, f"😀 {UNSEEN[0].text}"]
    tagger = tagger_of(job(system).run())
    rows = tagger.tag_many(texts).to_pylist()
    assert rows
    assert all(texts[row["row"]][row["start_char"] : row["end_char"]] == row["surface"] for row in rows)
    assert all(0 <= row["confidence"] <= 1 for row in rows)
    assert (tagger.tag(""), len(tagger.tag_many([]))) == ([], 0)
    assert np.isfinite(tagger.certainty(texts)).all()


@pytest.mark.parametrize("system", NETWORKS)
def test_a_sentence_scores_the_same_beside_longer_ones(system, job):
    def scores(*texts):
        tokens = tokenise(texts, "ckb")
        return tagger.scores(tokens, normalise(tokens))[: tokens.bounds[1]]

    tagger = tagger_of(job(system).run())
    assert scores("شیلان گەیشتە دهۆک", "شاری هەولێر " * 4) == pytest.approx(scores("شیلان گەیشتە دهۆک"), abs=0.15)


def test_a_long_sentence_is_windowed_not_cut(job):
    far = [as_printed(sentence("گەیشتە " * (55 + at) + "دهۆک|B-LOC" + " شاری" * at)) for at in range(32)]
    text = "گەیشتە " * 170 + "دهۆک"
    for system in ("bilstm", "transformer-crf"):
        (mention,) = tagger_of(job(system, far, epochs=30).run()).tag(text)
        assert (mention.surface, mention.end_char) == ("دهۆک", len(text))


@pytest.mark.parametrize("system", ["bilstm-crf", "char-bilstm-crf", "transformer-crf"])
def test_no_name_starts_with_an_inside_tag(system, job):
    tagger = tagger_of(job(system).run())
    tokens = tokenise(["کەریم", "شاری کەریم عومەر", "دهۆک ئەحمەد"], "ckb")  # family names, always I-PER in training
    tags = [tagger.model.tags[tag] for tag in tagger.explain(tokens, normalise(tokens)).tags]
    before = ["O" if at in tokens.bounds else tags[at - 1] for at in range(len(tags))]
    assert [(a, b) for a, b in zip(before, tags, strict=True) if b[0] == "I" and a[2:] != b[2:]] == []


@pytest.mark.parametrize("system", NETWORKS)
def test_a_resumed_training_ends_as_an_unbroken_one(system, job, tmp_path, monkeypatch):
    steps, learn = [], fitting._Learner.learn

    def counted(*arguments):
        steps.append(1)
        if len(steps) == stop_at:
            raise KeyboardInterrupt
        learn(*arguments)

    monkeypatch.setattr(fitting._Learner, "learn", counted)
    stop_at = None
    whole = job(system, EXAMPLES[:34], tmp_path / "whole", epochs=3).run()
    stop_at, total = len(steps) + 5, len(steps)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fitting, "_CHECKPOINT_SECONDS", 0)
        patch.setattr(fitting, "_CHECKPOINT_SHARE", float("inf"))
        job(system, EXAMPLES[:34], tmp_path, epochs=3).run()
    assert job(system, EXAMPLES[:34], tmp_path, epochs=3).run().checksum == whole.checksum
    assert len(steps) == 2 * total + 1
    assert job(system, EXAMPLES[:34], tmp_path, epochs=3, seed=1).run().checksum != whole.checksum


def test_a_damaged_checkpoint_is_named(job, tmp_path):
    stopped = job("bilstm", work=tmp_path)
    stopped.folder.mkdir()
    stopped.checkpoint.write_bytes(b"junk")
    with pytest.raises(HewalError, match=r"checkpoint .* is damaged"):
        stopped.run()


def test_an_ensemble_reuses_its_members_and_counts_their_time(job, monkeypatch):
    members = [job("bilstm"), job("bilstm-crf")]
    for member in members:
        member.run()
    monkeypatch.setattr(fitting._Learner, "learn", None)
    for whole in job("bilstm+bilstm-crf"), job("bilstm+bilstm-crf"):
        assert share_right(tagger_of(whole.run())) == 1
        assert whole.seconds >= sum(member.seconds for member in members) - 0.01 > 0


def test_an_ensembles_scores_are_its_members_weighted_mean(job):
    tokens = tokenise([UNSEEN[0].text], "ckb")
    systems = "bilstm", "crf:recipe=paper", "bilstm:weight=3+crf:recipe=paper"
    one, other, both = (tagger_of(job(each).run()).scores(tokens, normalise(tokens)) for each in systems)
    mean = (3 * one + other) / 4
    assert (both - both[:, :1])[1:] == pytest.approx((mean - mean[:, :1])[1:], abs=1e-3)


def test_a_model_needs_its_encoder_no_longer(job, encoder, tmp_path):
    copy = shutil.copytree(encoder, tmp_path / "encoder")
    model = job("transformer-crf", encoder=copy, layers=1).run()
    model.save(tmp_path / "model")
    shutil.rmtree(copy)
    assert share_right(load("ckb", tmp_path / "model")) == 1
    assert not any("layer.1" in name for name in model.tensors)
    assert str(tmp_path).encode() not in (tmp_path / "model/model.safetensors").read_bytes()


def test_a_corpus_with_one_kind_of_name(job):
    cities = [as_printed(sentence(f"شاری {city}|B-LOC .")) for city in ("دهۆک", "سنە") * 10]
    assert [each.surface for each in tagger_of(job("svm", cities).run()).tag("شاری سنە.")] == ["سنە"]
