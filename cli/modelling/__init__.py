"""Commands that get corpora, train models and measure them."""

import click

from . import comparing, corpora, evaluating, training

COMMANDS: list[click.Command] = [training.train, evaluating.evaluate, comparing.compare, corpora.corpus_group]
