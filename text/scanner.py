"""The kernel that cuts UTF-8 text into tokens and sentences. `tokens.py` states its rules."""

import unicodedata
from functools import cache

import numpy as np

from .compiled import BASE, kernel, part
from .language import Language
from .spelling import INVISIBLE, PRESENTATION_FORMS, QUOTES, VOWEL_MARKS, ZWNJ

MAX_SENTENCE_TOKENS = 1000  # a longer one is cut, so that decoding needs a fixed amount of memory

# Kinds of character. A token starts at LETTER or above.
SPACE, LINE_END, SKIPPED, HIDDEN, MARK, LETTER, LATIN, DIGIT, SYMBOL, CLOSER, STOP = range(11)
_KIND = 15
_JOINS_DIGITS, _JOINS_LATIN, _ABBREVIATES = 16, 32, 64
_LETTER_NAME = 3  # the most letters in a piece of an acronym


@cache
def character_kinds(language: Language) -> np.ndarray:
    """The kind of each character of the Basic Multilingual Plane. Those beyond it, such as emoji, are symbols."""
    kinds = np.full(0x10000, LETTER, np.uint8)
    by_category = {"L": LETTER, "M": MARK, "Z": SPACE, "C": SPACE}
    for code in [*range(0x3040), *range(0xFB00, 0x10000)]:  # the rest is East Asian script
        category = unicodedata.category(chr(code))
        kind = DIGIT if category == "Nd" else by_category.get(category[0], SYMBOL)
        kinds[code] = LATIN if kind == LETTER and (code < 0x2B0 or 0x1E00 <= code < 0x1F00) else kind

    def codes(characters: str) -> list[int]:
        return list(map(ord, characters))

    for form, plain in PRESENTATION_FORMS.items():
        kinds[ord(form)] = MARK if plain[-1] in VOWEL_MARKS else LETTER
    kinds[codes(INVISIBLE)] = HIDDEN
    kinds[codes(ZWNJ)] = MARK
    kinds[codes("\n\r\v\f\x85\N{LINE SEPARATOR}\N{PARAGRAPH SEPARATOR}")] = LINE_END
    kinds[codes(QUOTES + ")]}")] = CLOSER
    kinds[codes(".!?؟\N{ARABIC FULL STOP}")] = STOP
    kinds[codes(language.separators)] = SKIPPED
    kinds[codes(".,/:-،\N{ARABIC DECIMAL SEPARATOR}\N{ARABIC THOUSANDS SEPARATOR}")] |= _JOINS_DIGITS
    kinds[codes(".:/@-_?=&%#~+")] |= _JOINS_LATIN
    kinds[codes(".")] |= _ABBREVIATES
    return kinds


@part
def _read(data: np.ndarray, at: int) -> tuple[int, int]:
    """The character at a byte, and where the next one starts. Unsigned indexes spare a check for negative ones."""
    first = np.int64(data[np.uint64(at)])
    if first < 0x80:
        return first, at + 1  # pyright: ignore[reportReturnType]
    second = data[np.uint64(at + 1)] & 0x3F
    if first < 0xE0:
        return (first & 0x1F) << 6 | second, at + 2  # pyright: ignore[reportReturnType]
    if first < 0xF0:
        return (first & 0x0F) << 12 | second << 6 | data[np.uint64(at + 2)] & 0x3F, at + 3  # pyright: ignore[reportReturnType]
    return 0xFFFD, at + 4


@part
def _end_of_letters(data: np.ndarray, kinds: np.ndarray, at: int, limit: int, hashed: np.uint64) -> tuple:
    """Where a run of letters ends, the hash of the token so far, and the number of letters."""
    end, letters = at, 0
    while at < limit:
        code, at = _read(data, at)
        kind = kinds[np.uint64(code)]
        if kind == LETTER:
            letters += 1
        elif kind == HIDDEN:
            continue
        elif kind != MARK:
            break
        end, hashed = at, hashed * BASE + np.uint64(code)
    return end, hashed, letters


@part
def _end_of_address(data: np.ndarray, kinds: np.ndarray, at: int, limit: int) -> int:
    """Where a number, a Latin word or an address ends."""
    end, latin, joiners, joins = at, False, 0, _JOINS_DIGITS | _JOINS_LATIN
    while at < limit and joiners <= 3:
        code, at = _read(data, at)
        kind = kinds[code]
        if kind == HIDDEN:
            continue
        if kind in (LATIN, DIGIT):
            between_digits = joins & _JOINS_DIGITS and joiners == 1 and kind == DIGIT and not latin
            if joiners and not (between_digits or (joins & _JOINS_LATIN and (latin or kind == LATIN))):
                break
            end, latin, joiners, joins = at, latin or kind == LATIN, 0, _JOINS_DIGITS | _JOINS_LATIN
        elif kind & joins:
            joiners, joins = joiners + 1, joins & kind
        else:
            break
    return end


@part
def _end_of_acronym(data: np.ndarray, kinds: np.ndarray, at: int, limit: int) -> int:
    """Where two or more short words end that each follow a full stop with no space, or 0."""
    end, pieces, dotted = 0, 0, False
    while at < limit:
        code, after = _read(data, at)
        if kinds[code] == LETTER and dotted:
            after, _, letters = _end_of_letters(data, kinds, at, limit, np.uint64(0))
            if letters > _LETTER_NAME:
                break
            end, pieces, dotted = after, pieces + 1, False
        elif kinds[code] & _ABBREVIATES and not dotted:
            dotted = True
        elif kinds[code] != HIDDEN:
            break
        at = after
    return end if pieces >= 2 else 0


@part
def _hash_bytes(data: np.ndarray, start: int, end: int) -> np.uint64:
    hashed = np.uint64(1)
    for at in range(start, end):
        hashed = hashed * BASE + np.uint64(data[at])
    return hashed


@kernel
def scan(data: np.ndarray, offsets: np.ndarray, kinds: np.ndarray, take_endings: bool, split: bool,
         spans: np.ndarray, hashes: np.ndarray, sentences: np.ndarray) -> tuple[int, int]:  # fmt: skip
    """Fills each token's bytes and hash, and each sentence's first token, text, and bytes. Counts both."""
    count = sentence = 0
    for text in range(len(offsets) - 1):
        at, limit = offsets[text], offsets[text + 1]
        after_space = last_end = acronym_end = at
        full_at, stopped, previous = count, False, 0
        while at < limit:
            code, end = _read(data, at)
            flags = kinds[np.uint64(code)]
            kind = flags & _KIND
            if kind < LETTER:
                if kind <= LINE_END:
                    after_space = end
                    if kind == LINE_END and split:
                        full_at = count
                elif kind == SKIPPED and after_space < last_end:  # a closing quote belongs to its sentence
                    sentences[sentence - 1, 3] = end
                at = end
                continue
            if flags & _ABBREVIATES:
                if at >= acronym_end and 0 < previous <= _LETTER_NAME and after_space < last_end:
                    acronym_end = _end_of_acronym(data, kinds, at, limit)
                if at < acronym_end:
                    at = end
                    continue
            letters = 0
            if kind == LETTER:
                end, hashed, letters = _end_of_letters(data, kinds, at, limit, np.uint64(2))
            elif kind <= DIGIT:
                end = _end_of_address(data, kinds, at, limit)
                hashed, letters = _hash_bytes(data, at, end), end - at if kind == LATIN else 0
                if take_endings:
                    end, hashed, _ = _end_of_letters(data, kinds, end, limit, hashed)
            else:
                hashed = _hash_bytes(data, at, end)
            touching = after_space < last_end
            if count >= full_at or (stopped and kind != STOP and not (kind == CLOSER and touching)):
                sentences[sentence, 0], sentences[sentence, 1] = count, text
                sentences[sentence, 2] = at if touching else after_space
                sentence, full_at, stopped = sentence + 1, count + MAX_SENTENCE_TOKENS, False
            if kind == STOP and split and not (previous == 1 and flags & _ABBREVIATES):
                stopped = True
            spans[np.uint64(count), 0], spans[np.uint64(count), 1], hashes[np.uint64(count)] = at, end, hashed
            sentences[np.uint64(sentence - 1), 3] = end
            count, previous = count + 1, letters
            at = last_end = end
    sentences[sentence, 0] = count
    return count, sentence
