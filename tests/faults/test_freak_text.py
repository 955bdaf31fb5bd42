"""Every process here is held to a cap on memory, and to one on CPU time that quadratic work would pass."""

import json

import pytest

from hewal.warehouse.articles import MAX_ARTICLE_BYTES

from .jobs import url, write_articles
from .processes import run
from .readers import everything

MILLION = 1_000_000
SENTENCE = "سارا احمدی از تهران به شیراز رفت. "  # Sara Ahmadi went from Tehran to Shiraz.
PARAGRAPH = SENTENCE + "هوا سرد بود و باران می‌بارید. " * 30  # It was cold, and it was raining.
FREAKS = {
    "10 MB": PARAGRAPH * (10 * MILLION // len(PARAGRAPH.encode())),
    "at the limit": SENTENCE * (MAX_ARTICLE_BYTES // len(SENTENCE.encode())),
    "one word": "ه" * MILLION,
    "no spaces": "تهرانشیراز" * (MILLION // 10),
    "no sentence ends": "تهران " * (MILLION // 6),
    "one name": "سازمان ملی "
    + "انرژی اتمی " * (MILLION // 12),  # the National Atomic Energy Atomic Energy… Organisation
    "only sentence ends": "." * MILLION + "؟\n" * (MILLION // 4),
    "one number": "۱," * (MILLION // 2),
    "only joiners": "ه" + "\N{ZERO WIDTH NON-JOINER}\N{ARABIC FATHA}" * (MILLION // 3),
    "NUL": f"\0{SENTENCE}\0تهر\0ان\0",
    "lone surrogates": f"\ud83d{SENTENCE}\udc00 تهران\ud800",
}


@pytest.mark.parametrize("language", ["ckb", "fa"])
def test_freak_articles_are_tagged_or_refused_and_block_no_other(jobs, tmp_path, language):
    root, path = tmp_path / "store", write_articles(tmp_path / "freaks.jsonl", range(30))
    with path.open("a") as file:
        for name, text in FREAKS.items():
            print(json.dumps({"url": url(name), "language": language, "text": text}), file=file)
    result = run("import", path, "--store", root, status=1)
    [rejects] = (root / "rejects").iterdir()
    lines = [json.loads(line)["line"] for line in rejects.read_text().splitlines()]
    assert [list(FREAKS)[line - 31] for line in lines] == ["10 MB", "NUL", "lone surrogates"]
    assert "Added 38 articles" in result.stderr
    assert "Tagged 38 articles" in run("tag", "--store", root).stderr
    assert run("check", "--store", root).stdout == ""

    usual = "SELECT count(*) AS n FROM mentions JOIN articles USING (article_id) WHERE regexp_matches(url, '/\\d+$')"
    counted = json.loads(run("sql", usual, "--format", "json", "--store", root).stdout)
    assert counted == [{"n": len(everything(jobs.tagged)["mentions"])}]
    for question in ["top"], ["candidates"], ["context", "تهران", "--language", "fa"]:
        assert len(run(*question, "--store", root).stdout) < MILLION


@pytest.mark.parametrize("name", sorted(FREAKS.keys() - {"lone surrogates", "at the limit"}))
def test_ner_takes_freak_text(name):
    result = run("ner", "--language", "fa", "--format", "json", stdin=FREAKS[name].encode())
    found = json.loads(result.stdout)
    assert all(FREAKS[name][each["start_char"] : each["end_char"]] == each["surface"] for each in found)
    assert found or SENTENCE not in FREAKS[name]


def test_ner_refuses_what_is_not_text_or_too_long():
    broken = FREAKS["lone surrogates"].encode(errors="surrogatepass")
    assert "not UTF-8" in run("ner", stdin=broken, status=1).stderr
    assert "16 MB" in run("ner", stdin=FREAKS["10 MB"].encode() * 2, status=1).stderr
    # This is how Python hands on an argument whose bytes are not UTF-8.
    assert "تهران" in run("ner", broken.decode(errors="surrogateescape"), "--language", "fa").stdout
