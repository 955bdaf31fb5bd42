import random
from itertools import product

import pytest

from hewal.text.languages import LANGUAGES
from hewal.text.spelling import ZWNJ
from hewal.text.tokens import tokenise
from hewal.text.words import normalise

ARABIC = list(map(chr, range(0x600, 0x700)))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_letter_table_spells_as_the_rules_do(language):
    pairs = ["".join(pair) for pair in product([each for each in ARABIC if each.isalnum()], repeat=2)]
    rng, tricky = random.Random(0), [*"هەھہوؤرڕیيئاآبـ٢a\u0654ﻪ", ZWNJ]
    mixed = ["".join(rng.choices(rng.choice([ARABIC, tricky]), k=rng.randint(1, 5))) for _ in range(20_000)]
    tokens = tokenise([*(frame.format(pair) for frame in ("{}", "{}ن", "ن{}") for pair in pairs), *mixed], language)
    words = normalise(tokens)
    text = words.codes.tobytes().decode("utf-32-le")
    ours = [text[start:end] for start, end in zip(words.starts, words.ends, strict=True)]
    assert ours == LANGUAGES[language].normalise(tokens.words).split(" ")[:-1]
    assert (words.ends <= len(tokens.words)).mean() > 0.5  # most took the quick way
