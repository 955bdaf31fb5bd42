"""Commands that look after a store."""

import click

COMMANDS: list[click.Command] = []
