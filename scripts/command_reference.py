"""Prints docs/commands.md from the commands' own help: python scripts/command_reference.py > docs/commands.md"""

from collections.abc import Iterator

import click

from hewal.cli.main import hewal

_OPENING = """# Commands

This page repeats each command's `--help`. Rows go to standard output, and progress and logs to standard error.
A failure gives one sentence and a non-zero exit status.
The store is `--store`, else `HEWAL_STORE`, else `./hewal-store`.
"""


def _sections(command: click.Command, context: click.Context) -> Iterator[str]:
    if context.parent:
        level = "#" * len(context.command_path.split())
        yield f"{level} {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for name, each in sorted(command.commands.items()):
            yield from _sections(each, click.Context(each, context, name))


if __name__ == "__main__":
    print(_OPENING, *_sections(hewal, click.Context(hewal, info_name="hewal", terminal_width=110)), sep="\n", end="")
