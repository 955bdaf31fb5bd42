import numpy as np
import pytest

from hewal.models.found import Found, trimmed
from hewal.text.tokens import tokenise
from hewal.text.words import normalise


@pytest.mark.parametrize(
    "tagged, left",
    [
        ("«a b»،", ["a b"]),
        ("(a)", ["a"]),
        ("a (b)", ["a (b)"]),
        ("a (b)،", ["a (b)"]),
        ("a (b) c", ["a (b) c"]),
        ("a - (b c", ["a"]),
        ("a (b) c (d", ["a (b) c"]),
        ("- «", []),
        pytest.param("a" * 1001, [], id="too long"),
    ],
)
def test_a_name_has_no_loose_punctuation(tagged, left):
    tokens = tokenise([tagged], "fa")
    whole = Found(tokens, ["PER"], np.array([[0, 0, len(tokens.word_ids), 0]], np.int32), np.ones(1, np.float32))
    assert [each.surface for each in trimmed(whole, normalise(tokens)).mentions()] == left
