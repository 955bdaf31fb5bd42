"""Commands that tag text."""

import sys
from pathlib import Path

import click

from ..errors import HewalError
from .options import format_option, language_option, store_option, workers_option

_MAX_INPUT_BYTES = 16 << 20


@click.command()
@click.option(
    "--model",
    "models",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="First make this model from `hewal train` the store's current one for its language.",
)
@workers_option
@store_option
@click.argument("beam_options", nargs=-1, type=click.UNPROCESSED, metavar="[-- BEAM_OPTIONS]")
def tag(models: tuple[Path, ...], workers: int | None, store: Path | None, beam_options: tuple[str, ...]) -> None:
    """Bring the mentions up to date.

    Tags new articles, then those that an earlier model or gazetteer saw. It is safe to stop it, or to run it twice.

    \b
    Examples:
      hewal tag
      hewal tag --model my-model
      hewal tag -- --runner=DaskRunner --dask_client_address=tcp://scheduler:8786
    """
    from ..pipeline import run
    from .terminal import say

    if beam_options and not beam_options[0].startswith("--"):
        raise click.UsageError(f"{beam_options[0]!r} is not a Beam option. To name a store, use --store.")
    for folder in models:
        from ..review.adoption import adopt
        from ..warehouse.store import Store

        tagger = adopt(Store.open(store), folder)
        say(f"The current model for {tagger.language} is {tagger.name}. `hewal models rollback` goes back.")
    say(str(run.tag(store, workers=workers, beam_options=beam_options, progress=True)))


@click.command()
@click.argument("text", required=False)
@language_option("ckb (Sorani) or fa (Farsi).  [default: detected]")
@click.option("--model", type=click.Path(path_type=Path), help="A model's folder.  [default: the one that `tag` uses]")
@store_option
@format_option
def ner(text: str | None, language: str | None, model: Path | None, store: Path | None, output_format: str) -> None:
    """Tag one text, from the argument or standard input (UTF-8, up to 16 MB).

    \b
    Example:
      hewal ner "مەسرور بارزانی لە هەولێر لەگەڵ شاندێکی ئەڵمانیا کۆبووەوە."
    """
    from ..models import load
    from ..models.folders import read_manifest
    from ..models.found import Mention
    from ..text.detect import detect_language
    from ..warehouse.models import current_model
    from ..warehouse.store import Store
    from .output import print_rows

    text = _standard_input() if text is None else text
    if not text.strip():
        raise HewalError("There is no text to tag: give it as an argument or on standard input.")
    language = language or (read_manifest(model).language if model else detect_language(text))
    if language is None:
        raise HewalError("The text doesn't look like Sorani or Farsi: if it is, add --language ckb or --language fa.")
    if not model and (store or Store.exists()):
        model = current_model(Store.open(store), language)
    mentions = [each._replace(confidence=round(each.confidence, 4)) for each in load(language, model).tag(text)]
    # A table is for reading; the other formats are for programs.
    brief = ["surface", "label", "confidence", "start_char", "end_char"]
    columns = brief if output_format == "table" else Mention._fields
    print_rows(columns, [[getattr(each, column) for column in columns] for each in mentions], output_format)


def _standard_input() -> str:
    content = sys.stdin.buffer.read(_MAX_INPUT_BYTES + 1)
    if len(content) > _MAX_INPUT_BYTES:
        raise HewalError("`hewal ner` takes up to 16 MB of text: use `hewal import` and `hewal tag` for more.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise HewalError(f"Standard input is not UTF-8 text (byte {error.start}).") from error


COMMANDS = [tag, ner]
