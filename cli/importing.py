from pathlib import Path
from typing import Literal

import click

from .options import language_option, store_option


def _field_and_name(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise click.BadParameter(f"{wrong[0]!r} should be FIELD=NAME, as in text=story_body.")
    return {field: name for field, _, name in (pair.partition("=") for pair in pairs)}


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--source", metavar="NAME", help="The outlet, for rows that name none.  [default: from the URL]")
@language_option("ckb or fa, for rows that give none.  [default: detected]")
@click.option(
    "--column",
    "columns",
    metavar="FIELD=NAME",
    multiple=True,
    callback=_field_and_name,
    help="The column that holds text, title, url, id, source, language, published or section. FIELD= ignores one.",
)
@click.option(
    "--date-order",
    type=click.Choice(["dmy", "mdy", "ymd"], case_sensitive=False),
    help="How to read 03/07/2025; ymd is for Jalali 03/05/15.  [default: as the file's other dates show]",
)
@click.option("--time-zone", metavar="ZONE", help="The outlet's time zone, as in Asia/Kabul.  [default: its own]")
@click.option(
    "--rejects",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to list rejected rows.  [default: a new file in STORE/rejects]",
)
@store_option
def import_articles(
    paths: tuple[Path, ...],
    source: str | None,
    language: str | None,
    columns: dict[str, str],
    date_order: Literal["dmy", "mdy", "ymd"] | None,
    time_zone: str | None,
    rejects: Path | None,
    store: Path | None,
) -> None:
    """Add articles from files and folders.

    Reads JSON Lines, JSON, CSV, TSV, xlsx, Parquet and text files, and gzip of those that are text. Importing twice
    adds nothing. A rejected row is listed with its line and reason; the exit status is 1 if one was unreadable.

    \b
    Examples:
      hewal import archive.jsonl.gz
      hewal import exports/ --source isna --column text=story_body
    """
    from tqdm import tqdm

    from ..crawler.importing import Options, import_files
    from ..errors import HewalError
    from .terminal import say

    options = Options(source, language, columns, date_order, time_zone)
    with tqdm(desc="Importing", unit=" articles", disable=None, leave=False) as bar:
        summary = import_files(store, paths, options, rejects_file=rejects, on_article=bar.update)
    say(str(summary))
    for example in summary.examples.values():
        if example != summary.failure:
            say(f"  {example}")
    if summary.failure:
        raise HewalError(summary.failure)
    if summary.added:
        say("Next: `hewal tag`.")


COMMANDS: list[click.Command] = [import_articles]
