"""Invented Farsi news whose names are known, a small corpus in the same style, and an annotator who knows them."""

import random
import re

from hewal.models.conll import Sentence, as_printed
from hewal.models.conll import write_corpus as write_sentences
from hewal.models.examples import Span
from hewal.models.tags import bio_tags
from hewal.review import labels, queue
from hewal.warehouse import connect
from hewal.warehouse.articles import Articles
from tests.conftest import article

# Tehran, Shiraz, Tabriz, Isfahan; then invented people.
NAMES = dict.fromkeys(["تهران", "شیراز", "تبریز", "اصفهان"], "LOC")
NAMES |= dict.fromkeys(["علی رضایی", "مریم احمدی", "حسن کریمی", "زهرا موسوی"], "PER")
# A made-up company, whose name is a made-up verb to anyone who hasn't been told.
NEW_NAME = "پرنیافتند"
ALL_NAMES = NAMES | {NEW_NAME: "ORG"}
# Everyday words, which chance strings together so that no two sentences are alike.
WORDS = """کتاب مدرسه باران خانه بازار گندم جاده درخت کار مردم آب برق نان میوه هوا زمین باغ پل کارگر معلم قیمت
    برنامه طرح گزارش خبر تازه بزرگ کوچک خوب زیاد در از به با برای را این آن"""
VERBS = ["شد", "کرد", "گفت", "دارد", "است"]


def sentence(chance, names=NAMES):
    words = chance.sample(WORDS.split(), 7)
    for place, name in zip((5, 2), chance.sample(sorted(names), 2), strict=True):
        words.insert(place, name)
    return " ".join([*words, chance.choice(VERBS)]) + "."


def gold(text, names=ALL_NAMES):
    return tuple(Span(*found.span(), names[found[0]]) for found in re.finditer("|".join(names), text))


def corpus(count=60, names=NAMES):
    chance, found = random.Random("corpus"), []
    for _ in range(count):
        text = sentence(chance, names)[:-1] + " ."
        spans = [(text.count(" ", 0, a), text.count(" ", 0, b) + 1, label) for a, b, label in gold(text, names)]
        found.append(Sentence(tuple(text.split()), bio_tags(map(Span._make, spans), len(text.split()))))
    return found


def examples(count=60, names=NAMES):
    return list(map(as_printed, corpus(count, names)))


def write_corpus(path):
    with path.open("w", encoding="utf-8") as file:
        write_sentences(corpus(), file)
    return path


def add_news(store, count=200, sentences=4):
    chance = random.Random("news")
    texts = (" ".join(sentence(chance) for _ in range(sentences)) for _ in range(count))
    Articles(store).add([article(f"a{number}", text, "fa") for number, text in enumerate(texts)])


def label_next(store, annotator, spans=None):
    task = queue.next_task(store, "fa", annotator)
    labels.save(store, task.sentence.sentence_id, annotator, gold(task.sentence.text) if spans is None else spans)
    return task


def result(text, spans):
    values = ({"start": a, "end": b, "text": text[a:b], "labels": [label]} for a, b, label in spans)
    return [{"from_name": "label", "to_name": "text", "type": "labels", "value": value} for value in values]


def annotated(tasks, **fields):
    """The tasks as Label Studio exports them once someone has labelled them all."""
    return [
        task | {"id": number, "annotations": [annotation(task["data"]["text"]) | fields]}
        for number, task in enumerate(tasks, 1)
    ]


def annotation(text):
    stamps = {"updated_at": "2026-06-01T10:00:00.000000Z", "lead_time": 9.5}
    return {"completed_by": 1, "was_cancelled": False, "result": result(text, gold(text))} | stamps


def rows(store, query, *parameters):
    with connect(store) as connection:
        return connection.execute(query, parameters).fetchall()


def counted(store, sentence):
    """The mentions that queries see in a sentence."""
    query = """SELECT start_char - $2, end_char - $2, label, model FROM entity_mentions
        WHERE article_id = $1 AND field = 'text' AND sentence_start = $2 ORDER BY 1"""
    return rows(store, query, sentence.article_id, sentence.start)
