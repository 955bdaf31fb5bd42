import lxml.html
import openpyxl
import pytest

from hewal.errors import HewalError
from hewal.warehouse import articles
from hewal.warehouse.gazetteer import actions
from hewal.warehouse.watchlist import Watched, read_watchlist
from tests.questions.stores import ARAM, ERBIL, ERBIL_FA, command


def test_this_week_against_last(news, tmp_path, monkeypatch):
    monkeypatch.setattr(articles, "SEGMENT_ARTICLES", 4)
    news.write(ERBIL, 0)
    news.write("نەوت", 6, times=3)  # oil
    news.tag(model="old")
    news.write(f"<script>x</script> {ERBIL} {ARAM}", 7, times=3, url="javascript:x")
    news.write("نەوت", 13, url="https://news.example/1")
    news.write(ERBIL_FA, 12, language="fa")
    store = news.tag(model="new")
    actions.accept(store, "ئارام کاکەیی", "ckb", "PER")
    (tmp_path / "watch.txt").write_text("Erbil\nئارام کاکەیی\ntext: نەوت\nNowhereland\n")
    said = command(store, "report", tmp_path / "watch.txt", "--min-confidence", 0.5, "--out", tmp_path / "page.html")

    page = lxml.html.fromstring((tmp_path / "page.html").read_bytes())
    rows = [" ".join(" ".join(row.itertext()).split()) for row in page.xpath("//tr")]
    assert rows[1].endswith("Sorani 75.0% * 3 of 4 articles 25.0% * 1 of 4 articles +50.0 points")
    assert rows[2] == "Farsi 100.0% * 1 of 1 articles no articles"
    assert rows[4] == "Farsi not linked in Farsi"
    assert rows[5].endswith("-50.0 points")
    for words in (
        "mixes Sorani models",
        "no articles on 5 of its 7 days",
        "Nowhereland",
        "min confidence: 0.5",
        "old (4 articles)",
        "revision 1",
    ):
        assert words in page.text_content()
    assert "Nowhereland" in said.stderr
    assert page.xpath("//svg/rect") and page.xpath("//mark")[0].text == "هەولێر"
    assert not page.xpath("//script | //link | //*[@src]")
    assert {link for link in page.xpath("//@href") if not link.startswith("#")} == {"https://news.example/1"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.txt", "\N{ZERO WIDTH NO-BREAK SPACE}# cities\r\n Erbil \r\n\r\nErbil\r\nText : نەوت\r\n"),
        ("list.csv", "Watch list\n\nName;Phrase;Note\nErbil;;a\n;نەوت;\n"),
        ("headless.csv", 'sep=,\n"Erbil\n"\n"text: نەوت"\n'),
    ],
)
def test_watch_lists_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert read_watchlist(tmp_path / name) == [Watched("Erbil"), Watched(text="نەوت")]


def test_a_workbook_with_labels(tmp_path):
    book = openpyxl.Workbook()
    for row in (["ناو", "label"], ["سلێمانی", "loc"]):  # name
        book.active.append(row)
    book.save(tmp_path / "list.xlsx")
    assert read_watchlist(tmp_path / "list.xlsx") == [Watched("سلێمانی", label="LOC")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"\n", "0 names"), ("تهران".encode("cp1256"), "UTF-8"), (b"\n".join(b"%d" % n for n in range(201)), "201 names")],
)
def test_a_bad_watch_list_is_refused(tmp_path, content, cause):
    (tmp_path / "list.txt").write_bytes(content)
    with pytest.raises(HewalError, match=cause):
        read_watchlist(tmp_path / "list.txt")
