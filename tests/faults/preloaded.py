"""What every forked job starts with: the libraries, the compiled kernels and small segments."""

import importlib

from hewal.warehouse import articles

from .processes import SEGMENT_ARTICLES

articles.SEGMENT_ARTICLES = SEGMENT_ARTICLES

for name in "cli.main", "crawler.importing", "jobs.check", "pipeline.graph", "review.retraining", "warehouse.questions":
    importlib.import_module(f"hewal.{name}")
importlib.import_module("sklearn_crfsuite")
importlib.import_module("pytest")  # multiprocessing runs the main script again in each process

for language in ("ckb", "fa"):
    importlib.import_module("hewal.models").load(language).tag_many(["هەولێر تهران"])
    importlib.import_module("hewal.warehouse.entities.lexicon").lexicon(language)
