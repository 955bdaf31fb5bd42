import random

import pytest

from hewal.warehouse import articles, reviewed
from hewal.warehouse.gazetteer import actions
from hewal.warehouse.refresh import refresh
from hewal.warehouse.source_collections import set_collection
from hewal.warehouse.store import Store
from tests.questions.stores import MARK, Newsroom

# Invented people; Erbil with clitics and in old spelling; each outlet's own name; and what stays out of lists.
NAMES = {
    "ckb": "هەولێر|LOC هەولێرەوە|LOC هه‌ولێر|LOC بەغدا|LOC دهۆک|LOC کەرکووک|LOC ئێران|LOC ئارام_کاکەیی|PER کاکەیی|PER "
    "شیلان_مەحوی|PER رووداو|ORG یانەی_زێڕین|ORG دووشەممە|DATE کوردی|MISC",
    "fa": "اربیل|LOC اربيل|LOC بغداد|LOC تهران|LOC ایران|LOC نسرین_فرهمند|PER فرهمند|PER بهرام_نیکزاد|PER ایسنا|ORG "
    "باشگاه_زرین|ORG دوشنبه|DATE ده_درصد|PERCENT",
}
TOPICS = {"ckb": ["نەوت", "مووچە", "باران"], "fa": ["نفت", "حقوق", "باران"]}  # oil, salaries, rain
SOURCES = {"rudaw": "ckb", "kurdistan24": "ckb", "isna": "fa", "mehr": "fa"}


@pytest.fixture
def news(store):
    return Newsroom(store)


@pytest.fixture(scope="session")
def busy_store(tmp_path_factory):
    """Six weeks of random news in several segments, with copies, undated articles, reviews and decisions."""
    rng, room = random.Random(5), Newsroom(Store.open(tmp_path_factory.mktemp("busy") / "store", create=True))
    written = {"ckb": [], "fa": []}

    def line(language, day):
        names = NAMES[language].split() + NAMES[language].split()[3:4] * 8 * ((day or 0) >= 35)  # a late surge
        marks = [
            f"[{rng.choice(names).replace('_', ' ')}|{rng.choice(['0.4', '0.7', '0.95', 'gazetteer'])}]" for _ in "ab"
        ]
        if marks[0].startswith(("[هەولێر", "[اربیل")):  # so that something is related to Erbil under every filter
            marks[0] += " و [دهۆک|LOC|0.95]" if language == "ckb" else " و [تهران|LOC|0.95]"
        words = ["".join(rng.choices("بپتجخدزسشفگلمن", k=5)) for _ in range(6)]
        return " ".join([*words[:3], marks[0], rng.choice(TOPICS[language]), *marks[1 : rng.randint(1, 2)], *words[3:]])

    for _ in range(500):
        source = rng.choices(list(SOURCES), [3, 1, 4, 2])[0]
        language, day = SOURCES[source], rng.choice([None, None, *range(12), *range(14, 42)])
        text = "\n".join(line(language, day) for _ in range(rng.randint(1, 3)))
        text = rng.choice(written[language]) if written[language] and rng.random() < 0.15 else text
        written[language].append(text)
        about = {"source": source, "language": language, "section": rng.choice(["economy", "world", None])}
        title = line(language, day) if rng.random() < 0.3 else None
        room.write(text, day, title=title, url=f"https://news.example/{len(room.marked)}", **about)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(articles, "SEGMENT_ARTICLES", 180)
        store = room.tag()

    firsts = {its_id: MARK.sub(r"\1", each["text"]).split("\n")[0] for its_id, each in list(room.marked.items())[::25]}
    reviewed.publish(
        store,
        [
            reviewed.ReviewedSentence(its_id, "text", 0, len(first), first, [(0, 5, "ORG")] * (number % 2))
            for number, (its_id, first) in enumerate(firsts.items())
        ],
    )
    refresh(store)
    actions.merge(store, "باشگاه زرین", "یانەی زێڕین", "fa", into_language="ckb")  # the Golden Club
    actions.reject(store, "شیلان مەحوی", "ckb")
    set_collection(store, "kurdish", ["rudaw", "kurdistan24"])
    set_collection(store, "large", ["rudaw", "isna"])
    return store
