"""`hewal review`: sentences out to annotators, labels back, and how their work is going."""

from pathlib import Path

import click

from ...errors import HewalError
from ..options import format_option, language_option, store_option
from ..terminal import say
from .options import FILE, NEW_FILE, languages, open_store

_FORMATS = click.Choice(["label-studio", "conll"], case_sensitive=False)
_REFUSALS_SHOWN = 50


@click.group()
def review() -> None:
    """Exchange sentences with annotators, and follow their work."""


@review.command("export")
@click.option("--format", "file_format", type=_FORMATS, help="[default: conll for FILE.conll, else label-studio]")
@click.option("--out", required=True, type=NEW_FILE, metavar="FILE", help="The file to write.")
@language_option("ckb (Sorani) or fa (Farsi).  [default: each that the store has]")
@click.option(
    "--limit", type=click.IntRange(1, 10_000), default=100, show_default=True, help="Sentences in each language."
)
@store_option
def export_sentences(file_format: str | None, out: Path, language: str | None, limit: int, store: Path | None) -> None:
    """Write the sentences that are most worth labelling, one to a task.

    They are kept for that file for 14 days, so a second export gives others. Label Studio's labelling config is
    written beside the file, with the ending .config.xml.

    \b
    Example:
      hewal review export --format label-studio --language ckb --out tasks.json
    """
    from contextlib import ExitStack

    from ...review.exchange import conll, formats, label_studio
    from ...review.queue import lent_to_file
    from ..output import replacing

    opened, config = open_store(store), out.with_name(f"{out.stem}.config.xml")
    file_format = file_format or ("conll" if out.suffix.lower() == ".conll" else "label-studio")
    formats.check_replaceable(opened, out)
    with ExitStack() as loans, replacing(out) as staged:
        lent = {each: loans.enter_context(lent_to_file(opened, each, limit)) for each in languages(language)}
        if not (tasks := [task for its in lent.values() for task in its]):
            raise HewalError("There are no sentences left to label: `hewal run` or `hewal import` adds articles.")
        staged.write_text((conll if file_format == "conll" else label_studio).write(tasks), "utf-8")
        if has_config := file_format == "label-studio" and (out.is_file() or not out.exists()):
            config.write_text(label_studio.config([each for each, its in lent.items() if its]), "utf-8")
    blind = sum(task.blind for task in tasks)
    say(f"Wrote {len(tasks):,} sentence{'s' * (len(tasks) != 1)} to {out}, {blind:,} without guesses.")
    if has_config:
        say(f"Paste {config} into the project's Settings, under Labeling Interface.")


@review.command("import")
@click.argument("file", type=FILE)
@click.option("--format", "file_format", type=_FORMATS, help="[default: label-studio for JSON, else conll]")
@click.option("--annotator", metavar="NAME", help="Who labelled it.  [default: Label Studio's user, else you]")
@click.option("--reviewed", is_flag=True, help="CoNLL: a person has checked every sentence, changed or not.")
@language_option("Of sentences that Hewal didn't export.  [default: detected]")
@store_option
def import_labels(
    file: Path, file_format: str | None, annotator: str | None, reviewed: bool, language: str | None, store: Path | None
) -> None:
    """Add labels from Label Studio's JSON export or from a CoNLL file.

    Importing twice changes nothing, and a guess that nobody reviewed is never taken. A faulty task is named and
    refused, the rest is kept, and the exit status is 1.

    \b
    Examples:
      hewal review import project-1.json
      hewal review import sentences.conll --annotator Shilan --reviewed
    """
    from ...review.exchange import formats, receiving

    opened = open_store(store)
    delivery = formats.read(opened, file, file_format, annotator, language, reviewed)
    added = receiving.receive(opened, delivery)
    say(f"Imported {added:,} labelled sentence{'s' * (added != 1)}.")
    for reason, count in delivery.passed_over.items():
        say(f"  Passed over {count:,}: {reason}.")
    for refusal in delivery.refused[:_REFUSALS_SHOWN]:
        say(f"  {refusal[:400]}")
    if refused := len(delivery.refused):
        which = "those above" if refused <= _REFUSALS_SHOWN else f"the first {_REFUSALS_SHOWN} are above"
        raise HewalError(f"Refused {refused:,} ({which}) and kept the rest: mend them, and import the file again.")


@review.command("status")
@store_option
@format_option
def review_status(store: Path | None, output_format: str) -> None:
    """Count the reviewed sentences, those in the held-out sample and those in dispute.

    \b
    Example:
      hewal review status
    """
    from ...review.labels import progress
    from ..output import print_rows

    opened = open_store(store)
    found = {language: progress(opened, language) for language in languages(None)}
    rows = [(language, each.sentences, each.held_out, each.disputed) for language, each in found.items()]
    print_rows(["language", "sentences", "held_out", "disputed"], rows, output_format)


@review.command("agreement")
@language_option()
@store_option
@format_option
def show_agreement(language: str | None, store: Path | None, output_format: str) -> None:
    """Show Cohen's kappa and span F1 for each two annotators.

    \b
    Example:
      hewal review agreement --language ckb
    """
    from ...review.agreement import Pair, agreement
    from ..output import print_rows

    opened = open_store(store)
    rows = [(each, *pair) for each in languages(language) for pair in agreement(opened, each)]
    print_rows(["language", *Pair._fields], rows, output_format)


@review.command("share")
@click.argument("share", type=float, required=False)
@store_option
def set_share(share: float | None, store: Path | None) -> None:
    """Show or set the share of sentences that go to two annotators, from 0 to 1.

    \b
    Example:
      hewal review share 0.25
    """
    from ...review import settings

    if share is not None:
        settings.set_double_share(open_store(store), share)
    click.echo(f"{settings.double_share(open_store(store)):g}")
