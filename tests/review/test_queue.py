import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from hewal.errors import HewalError
from hewal.models import training
from hewal.review import labels, loans, queue, settings
from hewal.review.copies import Seen
from hewal.review.records import CHOSEN, RANDOM, is_held_out
from hewal.review.selection import RULE, choose
from hewal.warehouse.articles import Articles
from tests.conftest import article

from .work import examples, label_next, rows


def lend(store, count):
    with queue.lent_to_file(store, "fa", count) as tasks:
        return tasks


def test_the_shares_are_kept_and_show_no_guesses(news):
    settings.set_double_share(news, 0.25)
    tasks = lend(news, 100)
    texts = dict(rows(news, "SELECT article_id, text FROM articles"))
    assert sum(task.sentence.purpose == RANDOM for task in tasks) == 20
    assert sum(task.sentence.readers == 2 for task in tasks) == 25
    for sentence, spans, blind in tasks:
        assert texts[sentence.article_id].startswith(sentence.text, sentence.start)
        assert is_held_out(sentence.article_id) == (sentence.purpose == RANDOM)
        assert blind == (sentence.purpose != CHOSEN or sentence.readers == 2)
        assert not (blind and spans)
    assert any(task.spans for task in tasks)


@pytest.mark.parametrize("share", [-0.1, 1.5, float("nan")])
def test_a_share_is_a_fraction(store, share):
    with pytest.raises(HewalError, match="between 0 and 1"):
        settings.set_double_share(store, share)


def test_near_copies_and_other_languages_are_left_out(store):
    # "The price of wheat in the market of … rose by n per cent on this day"; then a different sentence.
    formula = "قیمت گندم در بازار {} در این روز {} درصد بیشتر از سال گذشته شد."
    texts = [formula.format(city, number) for number, city in enumerate(["تهران", "شیراز", "تبریز"] * 4)]
    texts += [texts[0].replace("ی", "ي"), "Read more at the site of our agency.", "1 2 3 4 5 6"]
    texts += [other := "معلمان این مدرسه برای کودکان کتاب خریدند."]
    Articles(store).add([article(number, text, "fa") for number, text in enumerate(texts)])
    first, second = label_next(store, "Ava"), label_next(store, "Ava")
    assert other in (first.sentence.text, second.sentence.text)
    assert queue.next_task(store, "fa", "Ava") is None
    assert queue.next_task(store, "ckb", "Ava") is None


def test_doubt_and_variety_decide():
    tagger = training.train(examples(), "fa", "paper", calibrate=False)
    known = [example.text for example in examples()]
    # Ten sentences about one unknown place, and one about another that looks much the same.
    places = ["ونداده"] * 10 + ["وندابه"]
    hosts = [text for text in known if "تهران" in text or "شیراز" in text][: len(places)]
    doubtful = [re.sub("تهران|شیراز", place, text, count=1) for place, text in zip(places, hosts, strict=True)]
    texts = [text for text in known if text not in hosts] + doubtful

    def chosen_places(rule):
        return {places[doubtful.index(texts[at])] for at in choose(tagger, texts, 4, Seen("fa"), rule)}

    assert chosen_places(RULE) == set(places) != chosen_places(RULE._replace(repeat=1))


def test_people_at_work_together_share_only_what_needs_two_readers(news):
    settings.set_double_share(news, 0.5)

    def work(name):
        return [label_next(news, name).sentence for _ in range(6)]

    with ThreadPoolExecutor(3) as pool:
        done = [each for theirs in pool.map(work, ["Ava", "Baran", "Dara"]) for each in theirs]
    assert all(done.count(each) <= each.readers for each in done)
    assert any(done.count(each) == 2 for each in done)
    assert rows(news, "SELECT count(*), count(DISTINCT (sentence_id, annotator)) FROM labels") == [(18, 18)]


def test_a_sentence_is_held_until_it_is_skipped_or_abandoned(news, monkeypatch):
    first = queue.next_task(news, "fa", "Ava")
    assert queue.next_task(news, "fa", " Ava ") == first != queue.next_task(news, "fa", "Baran")
    queue.skip(news, first.sentence.sentence_id, "Ava")
    assert queue.next_task(news, "fa", "Ava") != first
    assert labels.undo(news, "fa", "Ava") == first == queue.next_task(news, "fa", "Ava")

    later = time.time() + loans.AT_A_PAGE + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert queue.next_task(news, "fa", "Dara") == first


def test_files_get_different_sentences_and_a_failed_one_keeps_none(news):
    settings.set_double_share(news, 0)
    with pytest.raises(OSError, match="full"), queue.lent_to_file(news, "fa", 5) as failed:
        raise OSError("the disk is full")
    first, second = lend(news, 5), lend(news, 5)
    assert first == failed and not set(first) & set(second)
    assert queue.next_task(news, "fa", "Ava") not in first + second
