"""How much a candidate's own words say that it is one name, whatever its counts."""

from functools import cache
from pathlib import Path

from ..entities.builtin import built_in
from ..entities.clitics import GRAMMARS
from ..entities.lexicon import lexicon
from ..entities.names import NAME_LABELS, Name, name_key, name_keys

_UNLIKELY, _DOUBTFUL = 0.1, 0.5
_DEFINITE = ("ەکان", "ەکە")  # Sorani "the", which names don't take
_PLURAL = ("کان", "کە", "ان")  # plurals, and "the" after a vowel: many names end like these too


def plausibility(name: str, language: str) -> float:
    if _is_common(name, language) or _is_list(name, language):
        return _UNLIKELY
    # کۆمپانیاکانی نەوت (the oil companies) is no name, though هێزەکانی سووریای دیموکرات (the SDF) is.
    return _DOUBTFUL if language == "ckb" and " " in name and name.split()[0].endswith("کانی") else 1


def _is_common(name: str, language: str) -> bool:
    """A common word, or a phrase such as گرووپە چەکدارەکان (the armed groups) that no one body or place bears."""
    key = name_key(name, language)
    forms = [key, *GRAMMARS[language].stems(key)]
    if not _common_words(language).isdisjoint(forms):
        return True
    words = lexicon(language)
    if name_key(name.split()[-1], language) in words.names:
        return False
    if any(form.endswith(_DEFINITE) for form in forms):
        return True
    return " " not in name and any(form.removesuffix(end) in words.common for form in forms for end in ("", *_PLURAL))


def _is_list(name: str, language: str) -> bool:
    """A known name, "and", and more: پارتی و یەکێتی (the KDP and the PUK)."""
    first, conjunction, _ = name.partition(" و ")
    key = name_key(first, language)
    return bool(conjunction) and any(Name(language, label, key) in built_in().spellings for label in NAME_LABELS)


@cache
def _common_words(language: str) -> frozenset[str]:
    lines = Path(__file__).with_name("common_words.txt").read_text(encoding="utf-8").splitlines()
    listed = [word for line in lines if line.startswith(f"{language}:") for word in line.partition(":")[2].split("|")]
    return frozenset(name_keys(listed, language))
