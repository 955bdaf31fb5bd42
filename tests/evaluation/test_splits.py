import pytest
from hypothesis import given
from hypothesis import strategies as st

from hewal.errors import HewalError
from hewal.models.evaluation.splits import folds, holdout

from .corpora import sentence


def numbered(count, document=lambda index: None):
    return [sentence(str(index), document(index)) for index in range(count)]


@given(st.integers(10, 300), st.integers(2, 10), st.sampled_from(["blocks", "sentences"]), st.integers(0, 200))
def test_each_sentence_is_tested_once_and_never_by_a_model_that_saw_it(size, count, split, length):
    corpus = numbered(size, lambda index: str(index // length) if length else None)
    parts = folds(corpus, count, split)
    assert sorted(each for part in parts for each in part.test) == sorted(corpus)
    for part in [*parts, holdout(corpus, 1 / count, split)]:
        assert part.train and part.test
        assert sorted(part.train + part.test) == sorted(corpus)


def test_blocks_keep_neighbours_and_articles_together():
    for part in folds(numbered(800), 10):
        assert len(part.test) == 80
        assert len({int(each.words[0]) // 40 for each in part.test}) == 2
    for part in folds(numbered(800, lambda index: str(index // 53)), 5):
        assert {each.document for each in part.train}.isdisjoint(each.document for each in part.test)


@pytest.mark.parametrize(("share", "size"), [(0.2, 200), (0.3, 300)])
def test_the_papers_splits(share, size):
    assert len(holdout(numbered(1000), share, "sentences").test) == size


def test_the_seed_decides_the_folds():
    corpus = numbered(800)
    assert folds(corpus, 5, seed=1) == folds(corpus, 5, seed=1) != folds(corpus, 5, seed=2)


def test_more_folds_than_sentences():
    with pytest.raises(HewalError, match="too few"):
        folds(numbered(3), 4)
