"""Month names, in the spellings that Sorani, Farsi and English sources use."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .spelling import ZWNJ, Replacements

# One month a line: English, Farsi (French and English loans), then Sorani (Levantine names and English loans).
_GREGORIAN = """\
january jan ژانویه جنوری کانوونی-دووەم کانوونی-دووهەم کانون-الثانی جانیوەری مانگی-یەک
february feb فوریه فبروری شوبات شبات شباط فێبریوەری مانگی-دوو
march mar مارس مارچ ئازار ئادار آذار مارت مانگی-سێ
april apr آوریل اپریل نیسان ئەپریل ئاپریل مانگی-چوار
may مه می ئایار أیار مایس مای مانگی-پێنج
june jun ژوئن جون حوزەیران حوزێران حزیران مانگی-شەش
july jul ژوئیه جولای تەممووز تەمووز تموز مانگی-حەوت
august aug اوت آگوست اگست ئاب آب ئۆگست ئاگۆست مانگی-هەشت
september sep sept سپتامبر سپتمبر ئەیلوول أیلول سێپتەمبەر مانگی-نۆ
october oct اکتبر اکتوبر تشرینی-یەکەم تشرین-الأول ئۆکتۆبەر مانگی-دە
november nov نوامبر نومبر تشرینی-دووەم تشرینی-دووهەم تشرین-الثانی نۆڤەمبەر مانگی-یازدە مانگی-یانزە
december dec دسامبر دسمبر کانوونی-یەکەم کانون-الأول دیسەمبەر مانگی-دوازدە مانگی-دوانزە"""
# Iranian, its Latin spelling, Afghan, then Kurdish.
_JALALI = """\
فروردین farvardin حمل خاکەلێوە نەورۆز
اردیبهشت اردی-بهشت ordibehesht ثور گوڵان بانەمەڕ
خرداد khordad جوزا جۆزەردان
تیر tir سرطان پووشپەڕ
مرداد امرداد mordad اسد گەلاوێژ
شهریور shahrivar سنبله خەرمانان
مهر mehr میزان ڕەزبەر
آبان aban عقرب گەڵاڕێزان خەزەڵوەر
آذر azar قوس سەرماوەز
دی dey جدی بەفرانبار
بهمن bahman دلو ڕێبەندان
اسفند esfand حوت ڕەشەمە ڕەشەمێ"""

_letters = Replacements(
    dict.fromkeys("يىێئ", "ی")
    | dict.fromkeys("ەةھ", "ه")
    | dict.fromkeys("آأ", "ا")
    | {"ك": "ک", "ڕ": "ر", "ڵ": "ل", "ۆ": "و", ZWNJ: ""}
)
_ENDING = re.compile("(?:ماه|ی)$")  # مردادماه (the month of Mordad); ئایاری (May of)


class Month(NamedTuple):
    number: int
    jalali: bool


def fold(text: str) -> str:
    """Drops the spelling differences that no two months depend on."""
    return _letters(text).replace("وو", "و")


_MONTHS = {
    fold(name).replace("-", ""): Month(number, jalali)
    for jalali, table in [(False, _GREGORIAN), (True, _JALALI)]
    for number, line in enumerate(table.splitlines(), 1)
    for name in line.split()
}


def months_named(words: Sequence[str]) -> tuple[set[Month], list[str]]:
    """The months that these folded words name, and the words that are left."""
    months: set[Month] = set()
    others: list[str] = []
    position = 0
    while position < len(words):
        for length in (2, 1):
            name = "".join(words[position : position + length])
            if month := _MONTHS.get(name) or _MONTHS.get(_ENDING.sub("", name)):
                months.add(month)
                position += length
                break
        else:
            others.append(words[position])
            position += 1
    return months, others
