"""Shows names bare and in today's letters, so that they can be typed into a query."""

import pyarrow as pa

from ...text.languages import LANGUAGES
from ...text.spelling import INVISIBLE, ZWNJ
from ..arrow import pc

_GAP = f"[ \N{NO-BREAK SPACE}{ZWNJ}]"
# In this order: the language that a rule is for, if only one, what to find and what to put there.
_RULES = [
    (None, f"[{INVISIBLE}]", ""),
    (None, '[«»“”"]', " "),  # a mention ends before its closing quote mark
    (None, r"\(([^()]*)$", r" \1"),
    (None, "[يى]", "ی"),
    (None, "ك", "ک"),
    ("ckb", f"ه{ZWNJ}", "ە"),  # the old spelling of the vowel, which has no non-joiner at a word's end
    ("ckb", "([^اەۆێ])ه( |$)", r"\1ە\2"),
    (None, "ھ", "ه"),
    ("fa", f"(?:(ه){_GAP}+ی|\N{ARABIC KASRA})$", r"\1"),  # a written ezafe
    (None, f"{ZWNJ}{{2,}}", ZWNJ),
    (None, f"{_GAP}{{2,}}|\N{NO-BREAK SPACE}", " "),
    (None, f"^{_GAP}|{_GAP}$", ""),
]


def tidy_names(keys: pa.Table) -> pa.Array:
    """The `name` column, which stays null where `surface` is tidy as it is."""
    names = pc.coalesce(keys["name"], keys["surface"]).combine_chunks()
    languages, untidy = keys["language"].combine_chunks(), pa.repeat(False, len(keys))
    for code in LANGUAGES:
        own = pc.equal(languages, code)
        any_rule = "|".join(pattern for language, pattern, _ in _RULES if language in (None, code))
        untidy = pc.replace_with_mask(untidy, own, pc.match_substring_regex(names.filter(own), any_rule))
    names, languages = names.filter(untidy), languages.filter(untidy)
    for language, pattern, replacement in _RULES:
        replaced = pc.replace_substring_regex(names, pattern, replacement)
        names = pc.if_else(pc.equal(languages, language), replaced, names) if language else replaced
    return pc.replace_with_mask(keys["name"].combine_chunks(), untidy, names)
