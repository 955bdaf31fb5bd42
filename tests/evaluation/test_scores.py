import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import classification_report
from sklearn.metrics import precision_recall_fscore_support

from hewal.errors import HewalError
from hewal.models.conll import Sentence, as_printed, as_tokens
from hewal.models.evaluation.answers import answer, compare
from hewal.models.evaluation.nsurl import Baseline
from hewal.models.evaluation.reports import REPORTS
from hewal.models.evaluation.scores import score_labels, score_tags
from hewal.models.evaluation.trials import Trial
from hewal.models.examples import Span

from .corpora import any_tag, sentence

TAG_PAIRS = st.lists(st.lists(st.tuples(any_tag, any_tag), min_size=1, max_size=10), min_size=1, max_size=5).filter(
    lambda corpus: any(gold != "O" for pairs in corpus for gold, _ in pairs)
)


def answered(gold, guessed, confidence=None, document=None):
    guesses = [(span, confidence) for span in as_tokens(sentence(guessed)).spans]
    return compare(sentence(gold, document), guesses, raw=False)


def answers_of(corpus):
    for pairs in corpus:
        gold, guessed = (Sentence(("w",) * len(pairs), tags) for tags in zip(*pairs, strict=True))
        yield compare(gold, [(span, None) for span in as_tokens(guessed).spans], raw=False)


def report(name, *folds, seen=None):
    return REPORTS[name]([Trial("fa", list(answers), seen) for answers in folds])


@given(TAG_PAIRS)
def test_phrase_scores_equal_seqevals(corpus):
    gold, guessed = ([[pair[side] for pair in pairs] for pairs in corpus] for side in (0, 1))
    expected = classification_report(gold, guessed, output_dict=True, zero_division=0)
    del expected["weighted avg"]
    assert {
        label: [row[column] for column in ("phrase_precision", "phrase_recall", "phrase_f1", "names")]
        for label, row in score_labels(list(answers_of(corpus))).items()
    } == {label.removesuffix(" avg"): pytest.approx(list(row.values())) for label, row in expected.items()}


@given(TAG_PAIRS)
def test_token_scores_equal_scikit_learns(corpus):
    def clean(tags):
        pairs = zip(["O", *tags], tags, strict=False)
        return [f"B{tag[1:]}" if tag[0] == "I" and before[2:] != tag[2:] else tag for before, tag in pairs]

    gold, guessed = ([tag for pairs in corpus for tag in clean([pair[side] for pair in pairs])] for side in (0, 1))
    answers, tags = list(answers_of(corpus)), sorted({*gold, *guessed} - {"O"})
    for average in ("micro", "macro", "weighted"):
        expected = precision_recall_fscore_support(gold, guessed, labels=tags, average=average, zero_division=0)
        assert list(score_tags(answers)[average].values())[1:] == pytest.approx(expected[:3])
    assert score_labels(answers)["micro"]["token_f1"] == score_tags(answers)["micro"]["f1"]


def test_folds_give_a_mean_and_a_deviation():
    rows = report("scores", [answered("a|B-PER", "a|B-PER")], [answered("a|B-PER b|B-LOC", "a b")])
    assert [(row["label"], row["names"], row["phrase_f1"], row["phrase_f1_sd"]) for row in rows] == [
        ("LOC", 1, 0, None),
        ("PER", 2, 0.5, pytest.approx(0.5**0.5)),
        ("micro", 3, 0.5, pytest.approx(0.5**0.5)),
        ("macro", 3, 0.5, pytest.approx(0.5**0.5)),
    ]


def test_raw_mode_wants_exact_characters_but_ignores_quotes_at_the_edges():
    labelled = sentence("«|B-ORG ab|I-ORG »|I-ORG cd|B-LOC")  # «ab» cd
    found = compare(labelled, [(Span(1, 4, "ORG"), None), (Span(5, 6, "LOC"), None)], raw=True)
    assert found.gold == (Span(1, 3, "ORG"), Span(5, 7, "LOC"))
    assert [row["phrase_f1"] for row in score_labels([found]).values()][:2] == [0, 1]


def test_two_guesses_inside_one_gold_token_count_once():
    found = compare(sentence("ab_cd|B-LOC e"), [(Span(0, 2, "LOC"), 0.9), (Span(3, 7, "PER"), 0.2)], raw=False)
    assert found.guesses == {Span(0, 5, "LOC"): 0.9, Span(6, 7, "PER"): 0.2}


def test_raw_mode_tags_an_article_as_one_text():
    corpus = [sentence("x ، a|B-PER", "1"), sentence("a|B-PER .", "1"), sentence("a|B-PER"), sentence("y a|B-PER")]
    given_texts = []

    class Watched(Baseline):
        def tag_many(self, texts):
            given_texts.extend(texts)
            return super().tag_many(texts)

    answers = answer(Watched(map(as_printed, corpus)), corpus, raw=True)
    assert given_texts == ["x، a\na.", "a", "y a"]
    assert [list(each.guesses) for each in answers] == [list(as_printed(each).spans) for each in corpus]


def test_the_baseline_takes_the_longest_unambiguous_name_and_merges_neighbours():
    names = [
        "a|B-LOC",
        "a|B-ORG b|I-ORG",
        "a|B-ORG b|I-ORG c|I-ORG d|I-ORG",
        "e|B-PER",
        "f|B-PER",
        "g|B-PER",
        "g|B-LOC",
    ]
    expected = sentence("a|B-ORG b|I-ORG c a|B-LOC e|B-PER f|I-PER g")
    [found] = answer(Baseline(as_tokens(sentence(name)) for name in names), [expected], raw=False)
    assert found.tags(found.guesses) == expected.tags


def test_nsurls_table():
    inside = answered("a|B-PER b|B-PER c|B-LOC d|B-DATE", "a|B-PER b|B-PER c d|B-DATE", document="gold/A-1.gold")
    outside = answered("a|B-PER", "a", document="gold/B-1.gold")
    assert [(row["classes"], row["domain"], row["phrase_f1"]) for row in report("nsurl", [inside, outside])] == [
        (3, "in-domain", 0.5),
        (3, "out-of-domain", 0),
        (3, "total", 0.4),
        (7, "in-domain", 6 / 7),
        (7, "out-of-domain", 0),
        (7, "total", 6 / 8),
    ]


def test_mistakes_are_sorted_by_kind_and_by_whether_the_name_was_seen():
    answers = [answered("a|B-PER b|B-LOC c|I-LOC d|B-ORG e|B-PER f", "a|B-PER b|B-LOC c d|B-LOC e f|B-ORG")]
    seen = frozenset(["a", "bc"])
    assert [list(row.values()) for row in report("errors", answers, seen=seen)] == [
        ["seen", 2, 1, 1, 0, 0, 0, 0.5],
        ["unseen", 2, 0, 0, 1, 1, 1, 0],
        ["all", 4, 1, 1, 1, 1, 1, 0.25],
    ]
    assert [row["group"] for row in report("errors", answers)] == ["all"]
    assert [(row["kind"], row["name"], row["guess"], row["times"]) for row in report("examples", answers * 2)] == [
        ("boundary", "b c", "b", 2),
        ("type", "d", "d", 2),
        ("missed", "e", None, 2),
        ("spurious", None, "f", 2),
    ]
    assert [list(row.values()) for row in report("confusion", answers)] == [
        ["LOC", 1, 0, 0, 0],
        ["ORG", 1, 0, 0, 0],
        ["PER", 0, 0, 1, 1],
        ["O", 0, 1, 0, 0],
    ]


def test_confidence_is_set_against_how_often_it_is_right():
    def guesses(confidence, right, wrong):
        return [answered(gold, "a|B-PER", confidence) for gold in ["a|B-PER"] * right + ["a|B-LOC"] * wrong]

    answers = guesses(0.9, 9, 1) + guesses(0.6, 2, 3) + guesses(1.0, 5, 0)
    assert [(row["band"], row["mentions"], row["right"], row["gap"]) for row in report("confidence", answers)] == [
        ("0.55-0.65", 5, 0.4, pytest.approx(0.2)),
        ("0.85-0.95", 10, 0.9, pytest.approx(0)),
        ("0.95-1.00", 5, 1, 0),
        ("all", 20, 0.8, pytest.approx(0.05)),
    ]
    rows = {row["min_confidence"]: (row["precision"], row["recall"]) for row in report("thresholds", answers)}
    assert (rows[0], rows[0.9], rows[0.99]) == ((0.8, 0.8), (14 / 15, 0.7), (1, 0.25))
    with pytest.raises(HewalError, match="no confidence"):
        report("confidence", guesses(None, 1, 0))


@pytest.mark.parametrize("name", REPORTS)
def test_a_corpus_without_names_has_no_score_above_zero(name):
    rows = report(name, [answered("a", "a")], [answered("b", "b")], seen=frozenset())
    assert not any(value for row in rows for column, value in row.items() if column.endswith(("f1", "recall")))
