"""Tiny workloads for each job: a store to start from, a command, and what a clean run makes of them."""

import json
import shutil
from functools import cached_property

from hewal.review import labels
from hewal.review.queue import next_task
from hewal.warehouse.store import Store
from tests.collecting import server
from tests.pipeline.news import PLACES, news

from .processes import Process, run
from .readers import everything


def write_articles(path, numbers):
    records = [
        {"url": url(each.article_id), "published": f"2026-06-{1 + int(each.article_id) % 28:02}"}
        | {name: getattr(each, name) for name in ("source", "language", "title", "text")}
        for each in news(numbers.start, numbers.stop)
    ]
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


def url(number):
    return f"https://news.example/story/{number}"


class Job:
    def __init__(self, start, *arguments):
        self.start, self.arguments = start, arguments

    def fresh_store(self, root):
        return shutil.copytree(self.start, root) if self.start.exists() else root

    def begin(self, root, **options):
        return Process(*self.arguments, "--store", root, **options)

    def run(self, root, **options):
        return run(*self.arguments, "--store", root, **options)

    def trip(self, root, at=None, delay=0):
        return {"store": str(root), "counter": f"{root}.moments", "at": at, "delay": delay}

    @cached_property
    def before(self):
        return everything(self.start)

    @cached_property
    def done(self):
        """The store after a clean run."""
        root = self.fresh_store(self.start.with_name(f"{self.start.name}-{id(self)}"))
        self.run(root, trip=self.trip(root))
        return root

    @cached_property
    def after(self):
        after = everything(self.done)
        assert after != self.before, "the workload does nothing"
        return after

    @property
    def moments(self):
        return self.done.with_suffix(".moments").stat().st_size


class Jobs:
    """Each is prepared when a test first asks for it."""

    def __init__(self, folder, site):
        self.folder, self.site = folder, site
        site.answers.update(server.news(range(1, 9)))

    def __getitem__(self, name):
        return getattr(self, f"_{name}")

    @cached_property
    def tagged(self):
        root = self.folder / "tagged"
        run("import", write_articles(self.folder / "first.jsonl", range(30)), "--store", root)
        run("tag", "--store", root)
        return root

    @cached_property
    def full(self):
        """It has a file of every kind."""
        root = self._copy("full", self["tag"].done)
        self["crawl"].run(root)
        run("tag", "--store", root)
        store = Store.open(root)
        labels.save(store, next_task(store, "fa", "mina").sentence.sentence_id, "mina", [])
        return root

    def _copy(self, name, source=None):
        return shutil.copytree(source or self.tagged, self.folder / name)

    @cached_property
    def _crawl(self):
        return Job(self.tagged, "crawl", "mehr", "--base-url", self.site.url, "--delay", "0")

    @cached_property
    def _import(self):
        return Job(self.folder / "none", "import", write_articles(self.folder / "all.jsonl", range(70)))

    @cached_property
    def _tag(self):
        """One segment is stale, one was topped up, and one is new."""
        root = self._copy("behind")
        run("import", write_articles(self.folder / "more.jsonl", range(30, 50)), "--store", root)
        run("gazetteer", "accept", "باران باری", "--language", "ckb", "--label", "MISC", "--store", root)
        return Job(root, "tag", "--workers", "2")

    @cached_property
    def _review(self):
        root, sentences = self._copy("lent"), self.folder / "sentences.conll"
        run("review", "export", "--format", "conll", "--limit", "8", "--out", sentences, "--store", root)
        sentences.write_text(sentences.read_text().replace("-LOC", "-ORG"))
        return Job(root, "review", "import", sentences, "--annotator", "mina", "--reviewed")

    @cached_property
    def _retrain(self):
        corpus = self.folder / "corpus.conll"
        # X is a very beautiful place.
        sentences = (f"{place} B-LOC\nشوێنێکی O\nزۆر O\nجوانە O\n. O\n\n" for place in PLACES["ckb"])
        corpus.write_text("".join(sentences))
        return Job(self["review"].done, "retrain", "--language", "ckb", "--promote", "--corpus", corpus)

    @cached_property
    def _accept(self):
        return Job(self.tagged, "gazetteer", "accept", "رێبین ئەحمەد", "--language", "ckb", "--label", "PER")

    @cached_property
    def _remove(self):
        return Job(self.tagged, "remove", "--since", "2026-06-17", "--until", "2026-06-24", "--yes")
