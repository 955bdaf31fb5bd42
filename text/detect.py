"""Tells Sorani from Farsi, and both from their neighbours, by letting each word's spelling vote."""

import re
import unicodedata
from functools import lru_cache

from .spelling import INVISIBLE, VOWEL_MARKS, ZWNJ, Replacements

# A long text is sampled at a few places, then at more before it is turned away: it may quote Arabic or English.
_SAMPLE, _PLACES = 110, (3, 30)
_LONGEST_WORD = 40

# A vote is one integer with a 16-bit counter for each outcome, so that `sum` tallies them all at once.
_SORANI, _FARSI, _EITHER, _NEIGHBOUR, _THIS_SCRIPT, _OTHER_SCRIPT = _COUNTERS = [1 << 16 * at for at in range(6)]
_UNMARKED_RUN = 6  # Arabic seldom goes this many words without showing itself

_visible = Replacements(dict.fromkeys(INVISIBLE + VOWEL_MARKS, ""))
_one_keyboard = Replacements({"ي": "ی", "ك": "ک"})
_ARABIC_SCRIPT = re.compile(f"[\u0621-\u064a\u066e-\u06d3\u06d5\u06ee-\u06ef\u06fa-\u06ff\u0750-\u077f{ZWNJ}]+")

# Frequent words that one language has and the others lack. They are spelled with the Farsi yeh and kaf.
_FREQUENT_WORDS = {
    _SORANI: "ئه ئهو ئهم ههر بوو دوای لهسهر لهگهل نییه ههیه",
    _FARSI: """در از را این است با برای آن آنها خود بر نیز شد شده شود شوند شدند کرده کند کنند کردند کنید کنیم بود بوده
        بودند باشد دارد دارند داشت دهد گفت خواهد باید نیست هستند نمی می های ها اند شما اگر رسید رفت آمد یافت درباره
        روز کشور استان تهران""",
    _EITHER: "که کرد یک تا هم داد چه سال ماه جهان مردم همه خانه",
    # Arabic, then Urdu, Pashto, and Kurmanji in this script.
    _NEIGHBOUR: """فی على إلى الى إلی عن أن إن أو التی الذی الذین هذا هذه ذلک تلک مع کان کانت قد وقد لقد لم لن لا قال
        وقال قالت وفی فیه فیها لها بها منذ عند عندما حتى هو هی ثم هل کیف لماذا أنه بأن کما لکن
        اور کا کو  په د  ژ ل ژی یێن یێ ژبۆ دناڤ دگەل""",
}
# The first pattern that a word matches gives its vote.
_SPELLINGS = [
    (5 * _NEIGHBOUR, "[ٹڈڑںےۓټډړږښګڼۍېځڅۇۈڭۋٻڀٺٽٿڄڃڇڊڌڍڏڙڳڱڻ]"),  # Urdu, Pashto, Uyghur, Sindhi
    (3 * _SORANI, "[ەێۆڕڵ]|^ئ[اهیىو]"),
    (3 * _NEIGHBOUR, "\N{ARABIC LETTER HEH GOAL}"),  # Urdu
    # Old Sorani spells ە as ه and a non-joiner. Farsi does that only at a joint, as in خانه‌ها (houses).
    (3 * _SORANI, f"^[^نبسمی]?ه{ZWNJ}(?!های?$|ای?$)|ه{ZWNJ}.*ه{ZWNJ}|ه{ZWNJ}(?:کان[یى]?|وه)$"),
    (1 * _SORANI, f"ه{ZWNJ}$|وو"),
    (2 * _FARSI, f"(?<!ه){ZWNJ}.|های$|{ZWNJ}(?:ها|ای)$"),
    (1 * _EITHER, f"[پچژگ{ZWNJ}]"),
    (2 * _NEIGHBOUR, "ة$|إ|^أ|^(?:[بوف]?ال|لل)..."),  # Arabic
]
_VOTES = {word: 3 * vote for vote, words in _FREQUENT_WORDS.items() for word in words.split()}
_VOTES |= {"به": _FARSI, "له": _SORANI + _NEIGHBOUR, "من": _NEIGHBOUR}  # each is a word of another language too
_PATTERNS = [(vote, re.compile(pattern).search) for vote, pattern in _SPELLINGS]


def detect_language(text: str) -> str | None:
    """`ckb`, `fa`, or None for any other language and for text that shows none."""
    for places in _PLACES:
        step = len(text) // places
        if step <= _SAMPLE:
            return _count_votes(text.split())
        starts = range((step - _SAMPLE) // 2, step * places, step)
        samples = (text[start : start + _SAMPLE].split() for start in starts)
        # The words at the ends of a sample are cut.
        if language := _count_votes([word for sample in samples for word in sample[1:-1] or sample]):
            return language
    return None


def _count_votes(words: list[str]) -> str | None:
    tally = sum(map(_vote, words))
    sorani, farsi, either, neighbour, this_script, other_script = [tally // counter % 65536 for counter in _COUNTERS]
    if this_script <= other_script / 2 or sorani + farsi + either + this_script // _UNMARKED_RUN <= neighbour:
        return None
    # Most Sorani words have a letter of its own, so a trace of them is Farsi.
    return "ckb" if sorani > farsi + this_script // 5 else "fa"


@lru_cache(maxsize=1 << 16)
def _vote(token: str) -> int:
    plain = _visible(unicodedata.normalize("NFKC", token[:_LONGEST_WORD]))
    typed = max(_ARABIC_SCRIPT.findall(plain), key=len, default="")
    if not typed:
        return _OTHER_SCRIPT if any(map(str.isalpha, plain)) and "/" not in plain else 0
    word = _one_keyboard(typed)
    vote = _VOTES.get(word)
    if vote is None:
        vote = next((vote for vote, search in _PATTERNS if search(word)), None)
    if vote is None:
        # Arabic keyboards lack these two letters.
        vote = _EITHER if "ی" in typed or "ک" in typed else 0
    return vote + _THIS_SCRIPT
