"""Stores whose mentions are known exactly: a text marks them as `[surface|LABEL]` or `[surface|LABEL|confidence]`."""

import re
from datetime import date, timedelta

import numpy as np
import pyarrow as pa
from click.testing import CliRunner

from hewal.cli.main import hewal
from hewal.text.keys import entity_key
from hewal.text.sketch import sketch_texts
from hewal.warehouse import mentions
from hewal.warehouse.articles import Articles, read_segment
from hewal.warehouse.database import Warehouse
from hewal.warehouse.refresh import refresh
from hewal.warehouse.schema import MENTIONS
from tests.conftest import article

MARK = re.compile(r"\[([^|\]]+)\|(\w+)(?:\|([\w.]+))?\]")
MONDAY = date(2026, 6, 1)

ERBIL, BAGHDAD, DUHOK, KIRKUK = "[هەولێر|LOC]", "[بەغدا|LOC]", "[دهۆک|LOC]", "[کەرکووک|LOC]"
ERBIL_FA, TEHRAN = "[اربیل|LOC]", "[تهران|LOC]"
ARAM = "[ئارام کاکەیی|PER]"  # an invented person


def day(number):
    return None if number is None else MONDAY + timedelta(number)


class Newsroom:
    def __init__(self, store):
        self.store, self.marked, self.waiting = store, {}, []

    def write(self, text, on=0, *, times=1, title=None, article_id=None, **fields):
        for _ in range(times):
            its_id = article_id or f"a{len(self.marked):05}"
            self.marked[its_id] = {"title": title or "", "text": text}
            plain = {"title": title and MARK.sub(r"\1", title)}
            self.waiting.append(article(its_id, MARK.sub(r"\1", text), day=day(on), **plain, **fields))
        return its_id

    def tag(self, *, finish=True, model="test-1"):
        Articles(self.store).add(self.waiting)
        self.waiting = []
        for segment in self.store.segments():
            tagged = self.tagged(segment, model)
            if not tagged.replaces or (tagged.replaces.generation, tagged.replaces.articles) != (
                tagged.stamp.generation,
                tagged.stamp.articles,
            ):
                assert mentions.publish(self.store, tagged)
        if finish:
            refresh(self.store)
        return self.store

    def tagged(self, segment, model="test-1"):
        table, generation = read_segment(self.store, segment)
        articles = table.to_pylist()
        found = [(row, each) for row, its in enumerate(articles) for each in self._mentions(its, model)]
        stamp = mentions.Stamp(generation, len(table), {"ckb": model, "fa": model}, {})
        sketches = np.concatenate(
            [np.empty((0, 16), np.uint32)] + [sketch_texts([each["text"]], each["language"]) for each in articles]
        )
        table_of_mentions = pa.Table.from_pylist([each for _, each in found], MENTIONS)
        rows = np.array([row for row, _ in found], np.int32)
        replaces = mentions.read_stamp(self.store, segment)
        return mentions.Tagged(segment, stamp, replaces, table, table_of_mentions, rows, sketches)

    def _mentions(self, stored, model):
        for field, marked in self.marked[stored["article_id"]].items():
            plain = stored[field]
            for mark in MARK.finditer(marked):
                start = len(MARK.sub(r"\1", marked[: mark.start()]))
                end = plain.find("\n", start)
                from_gazetteer = mark[3] == "gazetteer"
                yield stored | {
                    "field": field,
                    "start_char": start,
                    "end_char": start + len(mark[1]),
                    "sentence_start": plain.rfind("\n", 0, start) + 1,
                    "sentence_end": len(plain) if end < 0 else end,
                    "surface": mark[1],
                    "label": mark[2],
                    "entity_key": entity_key(mark[1], stored["language"]),
                    "confidence": None if from_gazetteer else float(mark[3] or 0.9),
                    "model": "gazetteer" if from_gazetteer else model,
                }


def ask(store, question, *arguments, **options):
    with Warehouse(store) as warehouse:
        return question(warehouse, *arguments, **options)


def cells(answer, *columns):
    return [tuple(row[column] for column in columns) if columns[1:] else row[columns[0]] for row in answer.rows]


def command(store, *arguments, **options):
    """Runs a command in this process, which is quicker. A HewalError is raised, not printed."""
    return CliRunner().invoke(hewal, [*map(str, arguments), "--store", store.root], catch_exceptions=False, **options)
