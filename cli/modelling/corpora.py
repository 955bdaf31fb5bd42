"""`hewal corpus`, and reading a corpus for the other commands."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..options import store_option
from .options import FOLDER, PATH

if TYPE_CHECKING:
    from ...models.conll import Sentence


@click.group("corpus")
def corpus_group() -> None:
    """Get the public labelled corpora.

    \b
    Example:
      hewal corpus fetch
    """


@corpus_group.command()
@click.argument("names", nargs=-1, type=click.Choice(["agackner", "nsurl2019"], case_sensitive=False))
@click.option("--from", "source", type=PATH, help="Use this local file or folder, packed or unpacked.")
@click.option("--base-url", metavar="URL", help="Download from this mirror of raw.githubusercontent.com.")
@click.option("--to", "folder", type=FOLDER, metavar="DIR", help="Where to save them.  [default: STORE/corpora]")
@store_option
def fetch(
    names: tuple[str, ...], source: Path | None, base_url: str | None, folder: Path | None, store: Path | None
) -> None:
    """Download AgaCKNER (Sorani) and NSURL-2019 (Farsi), and verify their checksums.

    Neither states a licence. NSURL's training set is a RAR archive, which needs the program bsdtar.

    \b
    Examples:
      hewal corpus fetch
      hewal corpus fetch nsurl2019 --from ~/Downloads/NSURL-Persian-NER
    """
    if source and base_url:
        raise click.UsageError("Use --from or --base-url, not both.")

    from ...models.fetch import STORE_FOLDER, UPSTREAM, fetch
    from ...warehouse.store import Store
    from ..terminal import say

    folder = folder or Store.open(store, create=True).root / STORE_FOLDER
    for message in fetch(folder, names, source=source, base_url=base_url or UPSTREAM):
        say(message)


def read_and_report(paths: tuple[Path, ...], language: str) -> list["Sentence"]:
    from collections import Counter

    from ...models.conll import read_corpus
    from ...text.languages import find_language
    from ..terminal import say

    repairs: Counter[str] = Counter()
    sentences = read_corpus(paths, find_language(language).labels, repairs)
    say(f"Read {len(sentences):,} sentences ({sum(len(each.words) for each in sentences):,} tokens).")
    for repair, count in repairs.most_common():
        say(f"  Repaired: {repair} ({count:,})")
    return sentences
