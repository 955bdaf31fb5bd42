"""Bylines that are only an outlet's name, and sign-offs. Left in, they would top every trend."""

import re

from ...text.spelling import INVISIBLE, ZWNJ
from ..source import Source

_BLANK = f" \t\r\n\N{NO-BREAK SPACE}\N{ZERO WIDTH SPACE}{ZWNJ}{INVISIBLE}"
_GAP = f"[{_BLANK}]{{0,5}}"
_DASH = "[-–—]"
_BYLINE = re.compile(
    # رووداو دیجیتاڵ (Rudaw Digital), however it is mistyped, and رووداو - تەندروستی (Rudaw - Health)
    rf"[رڕ]ووداو{_GAP}(?:{_DASH}?{_GAP}د[یي]ج\w{{1,3}}ا[ڵل]|{_DASH}{_GAP}تەندروست[یي])(?!\w)[ \xa0]*(?:{_DASH}|:)?"
)
# انتهای پیام and پایان پیام (end of message), with any desk code after them
_END = rf"(?:انتها ?[یي]{{0,2}}|پا[یي]ان){_GAP}پ[یي]ام"
_SIGN_OFF_LINE = re.compile(rf"\n[{_BLANK}/*]{{0,9}}{_END}(?:[{_BLANK}/.*\d]{{0,30}}?|/[^\n]{{0,20}})(?=\n|\Z)")
_LAST_SIGN_OFF = re.compile(rf"(?:^|(?<=[.!؟)»\"])|\s(?=انتها))[{_BLANK}/]*{_END}[{_BLANK}/.*\d]*\Z")
_NEWS_CODE = r"[کك]د (?:خبر|مطلب) ?:? ?\d+"  # news code 123
_DESK_CODE = re.compile(r"(?:\n[\d /]{1,15}){1,2}\Z")
_TAIL = 80


def strip_boilerplate(text: str, source: Source) -> str:
    text = text.strip(_BLANK.replace(ZWNJ, ""))
    names = "|".join(map(re.escape, (source.name, *source.own_names)))
    # The first line may add a desk to the outlet's name: رووداو - وەرزش (Rudaw - Sport)
    if byline := _BYLINE.match(text) or re.match(rf"(?i:{names})(?: ?{_DASH} ?\w{{1,20}})?[ \xa0\r]*(?=\n|\Z)", text):
        text = text[byline.end() :].lstrip(_BLANK)
    text = re.sub(rf"\n(?:(?i:{names})|{_BYLINE.pattern}|{_NEWS_CODE})(?=\n|\Z)", "", text)
    if "یام" in text or "يام" in text:
        text = _SIGN_OFF_LINE.sub("", text)
    if sign_off := _LAST_SIGN_OFF.search(text, max(0, len(text) - _TAIL)):
        text = text[: sign_off.start()]
    if source.ends_with_desk_code and (code := _DESK_CODE.search(text, max(0, len(text) - _TAIL))):
        text = text[: code.start()]
    return text.strip()
