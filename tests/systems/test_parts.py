from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from hewal.errors import HewalError
from hewal.models.systems.neural.encoders import Encoder, download
from hewal.models.systems.neural.layers import BiLstm, Transitions
from hewal.models.systems.neural.morphemes import AFFIXES, morphemes
from hewal.models.systems.neural.windows import Windows
from hewal.models.systems.settings import read_training
from hewal.models.training import shipped_clusters


@given(st.lists(st.lists(st.integers(1, 16), min_size=1, max_size=90), max_size=5), st.integers(16, 60))
def test_one_window_answers_for_each_token(sentences, longest):
    bounds, sizes = np.cumsum([0, *map(len, sentences)]), np.array([size for each in sentences for size in each], int)
    windows = Windows(bounds, sizes, longest)
    assert [token for _, _, first, last in windows.rows for token in range(first, last)] == list(range(len(sizes)))
    for start, end, first, last in windows.rows:
        assert start <= first < last <= end
        assert sizes[start:end].sum() <= longest
        assert not any(start < bound < end for bound in bounds)
    for batches in windows.by_size(100), windows.shuffled(3, np.random.default_rng(0)):
        assert sorted(row for batch in batches for row in batch.tolist()) == windows.rows.tolist()


def test_the_crf_loss_is_that_of_summing_every_valid_path():
    torch.manual_seed(0)
    layer, scores = Transitions(["O", "B-PER", "I-PER"]), torch.randn(2, 4, 3)
    layer.scores.data.normal_()
    gold, lengths = torch.tensor([[1, 2, 0, 1], [0, 1, 1, 1]]), [4, 2]

    def score(row, path):
        return sum(scores[row, at, tag] + (layer.scores[path[at - 1], tag] if at else 0) for at, tag in enumerate(path))

    expected = 0
    for row, length in enumerate(lengths):
        valid = [path for path in product(range(3), repeat=length) if "02" not in "".join(map(str, path))]
        expected += torch.stack([score(row, path) for path in valid]).logsumexp(0) - score(row, gold[row, :length])
    mask = torch.arange(4) < torch.tensor(lengths)[:, None]
    assert layer.loss(scores, gold, mask).item() == pytest.approx(expected.item(), abs=1e-4)


def test_the_bilstm_is_pytorchs_on_a_sequence_without_padding():
    ours, theirs = BiLstm(3, 5, 0.1).eval(), torch.nn.LSTM(3, 5, batch_first=True, bidirectional=True)
    back = {f"{name}_reverse": each for name, each in ours.back.state_dict().items()}
    theirs.load_state_dict(ours.onward.state_dict() | back)
    inputs, mask = torch.randn(2, 6, 3), torch.arange(6) < torch.tensor([[6], [4]])
    assert torch.allclose(ours(inputs, mask)[1, :4], theirs(inputs[1:, :4])[0][0], atol=1e-5)
    assert not torch.allclose(
        ours.train()(inputs, mask).repeat(9, 1, 1), torch.cat([ours(inputs, mask) for _ in range(9)])
    )


def test_a_words_vector_is_that_of_its_first_subword_as_transformers_reads_the_sentence(encoder):
    from transformers import AutoTokenizer

    model, settings, tables = download(str(encoder), None)
    layer, words = Encoder(settings, tables, model).eval(), ["شاری", "دهۆکی", "کەریمە", "سنە"]
    described = {name: torch.from_numpy(each) for name, each in layer.describe(words).items()}
    ours = layer(described, torch.tensor([[0, 1, 2, 3], [2, 3, 3, 3]]), torch.arange(4) < torch.tensor([[4], [2]]))
    for row, sentence in enumerate([words, words[2:]]):
        encoded = AutoTokenizer.from_pretrained(encoder)(sentence, is_split_into_words=True, return_tensors="pt")
        firsts = [encoded.word_ids().index(word) for word in range(len(sentence))]
        assert torch.allclose(ours[row, : len(sentence)], model(**encoded)[0][0, firsts], atol=1e-4)


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("fa", ["کتاب های شان", "ایران ی", "ایران", "تهران", ""]),  # their books, Iranian, Iran, Tehran
        ("ckb", ["هەولێر دا", "کوردستان", "عێراق یش"]),  # in Erbil, Kurdistan, Iraq too
    ],
)
def test_morphemes(language, expected):
    words = [each.replace(" ", "") for each in expected]
    assert morphemes(words, AFFIXES[language], shipped_clusters(language).words) == expected


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" SVM ", "svm"),
        ("crf:recipe=Shipped", "crf"),
        ("bilstm", "bilstm:epochs=2"),
        ("morphobert: Layers=3, epochs=0.5,", "morphobert:layers=3,epochs=0.5"),
        ("ensemble", "crf+char-bilstm-crf:epochs=2+transformer-crf:epochs=2,weight=12"),
        ("svm+svm+svm", "svm+svm:seed=1+svm:seed=2"),
    ],
)
def test_systems_as_users_write_them(typed, meant):
    training = read_training(typed, "fa", {"epochs": 2})
    assert str(training) == meant
    assert read_training(meant, "fa") == training


@pytest.mark.parametrize(
    "typed",
    ["", "crf+", "svm:epochs=1", "bilstm:epochs", "bilstm:epochs=0", "bilstm:epochs=nan", "morphobert:layers=1.5",
     "crf:recipe=best", "crf:seed=-1", "crf+baseline", "ensemble:epochs=1"],
)  # fmt: skip
def test_mistyped_systems_are_refused(typed):
    with pytest.raises(HewalError):
        read_training(typed, "fa")
