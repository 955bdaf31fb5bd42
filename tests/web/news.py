"""A small store whose every count is known, and ways to read a page."""

import csv
import io

import lxml.html

from hewal.warehouse.source_collections import set_collection
from tests.questions.stores import ARAM, BAGHDAD, DUHOK, ERBIL, ERBIL_FA, TEHRAN, Newsroom

MARKUP = "<img src=x onerror=alert(1)>\"'</title></script>{{7*7}}"
FORMULA = "=SUM(A1)"
# A story long enough to be known again when another agency prints it.
STORY = f"{TEHRAN} " + " ".join(f"خبر{first}{second}" for first in "بپتجخدرز" for second in "اورنمسلز")


def fill(store):
    """1 June 2026 is day 0. No article has day 3."""
    room = Newsroom(store)
    for day in (0, 1, 2, 4):
        room.write(f"{ERBIL} و {BAGHDAD}", day, section="politics")  # Erbil and Baghdad
        room.write(f"{TEHRAN} قیمت نفت", day, language="fa", section="economy")  # Tehran, the price of oil
    room.write("لە [هەولێرەوە|LOC|0.4] هات", 1, section="sport")  # came from Erbil
    room.write("باران", 2, times=4)  # rain
    room.write(f"سفر به {ERBIL_FA}", 4, language="fa", source="isna")  # a journey to Erbil
    room.write(f"{DUHOK} و {ARAM}", 20, times=9)
    room.write(f"{ERBIL} بێ ڕێکەوت", None)  # undated
    for source in ("mehr", "isna"):
        room.write(STORY, 5, language="fa", source=source, article_id=f"story-{source}")
    room.write(
        f"😀 سەردانی {ERBIL} کرد.\n\n😀😀 ئاکرێ جوانە و {BAGHDAD} دوورە.",  # Akre is left untagged
        5,
        title=f"هەواڵی {DUHOK}",
        article_id="emoji",
        url="https://rudaw.example/1",
    )
    room.write("[ڕێکخراوی سەوز|ORG] و [ڕێکخراوی سەوز|PER]", 5, times=2)  # one name, two meanings
    room.write(
        f"{MARKUP} [{MARKUP}|ORG] [{FORMULA}|PER]",
        6,
        times=2,
        title=MARKUP,
        source=MARKUP,
        section=MARKUP,
        url="javascript:alert(1)",
    )
    room.tag()
    set_collection(store, "agencies", ["mehr", "isna"])
    return store


def read(response, status=200):
    assert response.status_code == status, response.text
    assert response.text.endswith("</html>")
    return lxml.html.fromstring(response.text)


def words(element):
    return " ".join(element.text_content().split())


def table(page, panel):
    rows = page.cssselect(f"#{panel} tr")
    return [[text for cell in row.findall("td") if (text := words(cell))] for row in rows if row.findall("td")]


def csv_rows(content):
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
