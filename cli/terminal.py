"""Keeps article text and names from acting on a terminal."""

import re

import click

# Control characters, and the direction overrides that would reorder the rest of a line.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _ACTIVE.sub(" ", text)


def say(message: str) -> None:
    """Prints one line of progress or summary. Standard output is kept for rows."""
    click.echo(printable(message), err=True)
