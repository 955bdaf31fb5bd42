import json
from dataclasses import replace

import apache_beam as beam
import duckdb
import pyarrow.parquet as pq
import pytest

from hewal.models import load
from hewal.pipeline import steps
from hewal.pipeline.graph import TagSegments
from hewal.pipeline.plan import Task, backlog, plan
from hewal.pipeline.run import tag
from hewal.warehouse import connect
from hewal.warehouse.articles import Articles
from hewal.warehouse.schema import MENTIONS
from hewal.warehouse.store import Store
from tests.conftest import article, hewal
from tests.pipeline.news import news, rows


@pytest.fixture
def tagged(store):
    Articles(store).add(news(0, 50))
    tag(store, workers=2)
    return store


def promote_another_model(store, language):
    folder = store.root / "models" / language
    replace(load(language).crf, calibration=(0.5, 0.0)).save(folder / "other")
    (folder / "current").write_text("other")
    return load(language, folder / "other").name


def test_mentions_are_the_taggers_own_and_point_at_their_surface(tagged):
    taggers = {language: load(language) for language in ("ckb", "fa")}
    expected = [
        (each.article_id, field, *map(str, mention[:7]))
        for each in news(0, 50)
        for field in ("title", "text")
        for mention in taggers[each.language].tag(getattr(each, field) or "")
        if getattr(each, field)[mention.start_char : mention.end_char] == mention.surface
    ]
    columns = "article_id, field, start_char, end_char, sentence_start, sentence_end, surface, label, entity_key"
    assert rows(tagged, columns=columns) == sorted(expected)
    assert len(expected) > 150
    assert pq.read_table(tagged.root / "mentions").schema.equals(MENTIONS)


def test_the_steps_are_named():
    pipeline = beam.Pipeline(runner="FnApiRunner")
    _ = pipeline | beam.Create([]) | TagSegments()
    assert [step.full_label for step in pipeline.transforms_stack[0].parts[1].parts] == [
        f"TagSegments/{name}" for name in ("Read", "Tokenise", "Normalise", "Tag", "Write")
    ]


def test_only_outstanding_work_is_done_and_small_runs_equal_one_large_one(tagged, tmp_path):
    sealed = tagged.mentions_path(1).stat().st_mtime_ns
    assert str(tag(tagged)) == "Nothing to tag."
    Articles(tagged).add(news(40, 65))
    assert sum(backlog(tagged).values()) == 15
    assert (tag(tagged).articles, backlog(tagged)) == (15, {})
    assert tagged.mentions_path(1).stat().st_mtime_ns == sealed
    at_once = Store.open(tmp_path / "at-once", create=True)
    Articles(at_once).add(news(0, 65))
    tag(at_once, workers=1)
    assert rows(tagged) == rows(at_once)


def test_a_new_model_retags_its_own_language_while_queries_keep_their_snapshot(tagged):
    before, reader = rows(tagged, columns="language, model, article_id"), connect(tagged)
    name = promote_another_model(tagged, "fa")
    Articles(tagged).add(news(50, 51))
    first = tag(tagged, catch_up=1)
    assert (first.articles, first.postponed) == (1, 1)
    rest = tag(tagged)
    assert first.retagged + rest.retagged == sum(each.language == "fa" for each in news(0, 50))
    assert "model has changed" in str(rest)
    assert {row[:2] for row in rows(tagged, columns="language, model")} == {("ckb", load("ckb").name), ("fa", name)}
    assert reader.sql("SELECT language, model, article_id FROM mentions ORDER BY ALL").fetchall() == before


def test_a_slow_task_never_overwrites_newer_mentions(store, tmp_path):
    Articles(store).add(news(0, 5))
    [work] = steps.read(Task(store, 1, plan(store).tools, tmp_path))
    Articles(store).add(news(5, 10))
    tag(store)
    newer = rows(store)
    steps.write(steps.tag(steps.normalise_words(steps.tokenise_texts(work))))
    assert rows(store) == newer


def test_a_mended_article_never_has_mentions_of_its_old_text(tagged):
    mended = news(3, 4)[0]._replace(text="لە کەرکووک باران باری.", title=None, language="ckb")  # It rained in Kirkuk

    def surfaces():
        return [surface for each, surface in rows(tagged, columns="article_id, surface") if each == "3"]

    Articles(tagged).replace([mended])
    assert surfaces() == []
    tag(tagged)
    assert surfaces() == sorted(each.surface for each in load("ckb").tag(mended.text)) != []


def test_articles_with_no_names_and_emptied_segments_are_done_too(store):
    Articles(store).add([article(1, "..."), article(2, "", "fa")])
    assert (tag(store).articles, rows(store)) == (2, [])
    Articles(store).remove(["1", "2"])
    tag(store)
    assert plan(store).new == plan(store).stale == []


@pytest.mark.parametrize(
    "text",
    ["ه" * 1_000_000, "هەولێر" * 150_000, "هەولێر " * 150_000, "a\0b " * 1000, "a.b" * 300_000, "\u200f" * 500_000],
    ids=["one word", "no spaces", "no sentence ends", "NUL", "one address", "only marks"],
)
def test_a_freak_article_does_not_block_its_segment(store, text):
    Articles(store).add([article("freak", text), *news(0, 3)])
    assert tag(store).articles == 4
    tables = " JOIN ".join(f"'{store.root}/{table}/*.parquet'" for table in ("mentions", "articles"))
    tagged = duckdb.connect().sql(f"SELECT DISTINCT article_id FROM {tables} USING (article_id)").fetchall()
    assert {"0", "1", "2"} <= {each for (each,) in tagged}


def test_the_command_reports_in_one_line(store):
    Articles(store).add(news(0, 3))
    result = hewal("tag", "--store", store.root)
    assert (result.stdout, result.stderr.strip()) == ("", f"Tagged 3 articles: {len(rows(store))} mentions.")
    assert "Beam can't use" in _error(store, "--", "--runner=Nonesuch")


def _error(store, *arguments):
    Articles(store).add(news(3, 4))
    result = hewal("tag", "--store", store.root, *arguments, check=False)
    assert result.returncode == 1
    return result.stderr


def test_ner_reads_standard_input_and_detects_the_language():
    text = "😀 سارا احمدی از تهران به شیراز رفت و در آنجا ماند."  # Sara Ahmadi went from Tehran to Shiraz
    found = json.loads(hewal("ner", "--format", "json", input=text).stdout)
    assert [(text[each["start_char"] : each["end_char"]], each["label"]) for each in found] == [
        ("سارا احمدی", "PER"),
        ("تهران", "LOC"),
        ("شیراز", "LOC"),
    ]
