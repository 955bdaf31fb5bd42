"""Gathers the commands. Their modules import the libraries only when a command runs, so `--help` is instant."""

import gc
import os
import sys

import click

from ..errors import HewalError
from . import candidates, collect, gazetteer, importing, modelling, operating, questions, reviewing, serving, tagging
from .terminal import printable


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="hewal")
def hewal() -> None:
    """Turn Sorani Kurdish and Farsi news into tables of who, where and what.

    New here? Run `hewal demo`.
    """


for module in (collect, importing, tagging, questions, candidates, gazetteer, modelling, reviewing, serving, operating):
    for command in module.COMMANDS:
        hewal.add_command(command)


def main() -> None:
    # Hewal runs its own threads; OpenBLAS would start idle ones that spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # By default the collector would walk the libraries' million objects again and again.
    gc.set_threshold(100_000, 20)
    sys.setswitchinterval(0.0002)  # a thread that comes back from a kernel would wait 5 ms for the GIL
    try:
        hewal(prog_name="hewal")
    except (HewalError, OSError) as error:
        sys.exit(f"Error: {printable(_cause(error))}")


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno) + (f": {error.filename}" if error.filename else ".")
    return str(error)
