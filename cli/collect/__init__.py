"""Commands that collect news and watch over the collecting."""

import click

from . import crawling, demo, sources, status

COMMANDS: list[click.Command] = [demo.demo, crawling.crawl, crawling.run, status.status, sources.sources]
