"""Commands of the annotators' loop: exchanging sentences, retraining, model versions and backups."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import HewalError
from .modelling import TakesManyPaths, read_and_report
from .options import format_option, language_option, store_option
from .terminal import say

if TYPE_CHECKING:
    from ..warehouse.store import Store

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_NEW_FILE = click.Path(dir_okay=False, path_type=Path)
_FORMATS = click.Choice(["label-studio", "conll"], case_sensitive=False)
_REFUSALS_SHOWN = 50


@click.group()
def review() -> None:
    """Exchange sentences with annotators, and follow their work."""


@review.command("export")
@click.option("--format", "file_format", type=_FORMATS, default="label-studio", show_default=True)
@click.option("--out", required=True, type=_NEW_FILE, metavar="FILE", help="The file to write.")
@language_option("ckb (Sorani) or fa (Farsi).  [default: each that the store has]")
@click.option(
    "--limit", type=click.IntRange(1, 10_000), default=100, show_default=True, help="Sentences in each language."
)
@store_option
def export_sentences(file_format: str, out: Path, language: str | None, limit: int, store: Path | None) -> None:
    """Write the sentences that are most worth labelling, one to a task.

    They are kept for that file for 14 days, so a second export gives others. Label Studio's labelling config is
    written beside the file, with the ending .config.xml.

    \b
    Example:
      hewal review export --format label-studio --language ckb --out tasks.json
    """
    from contextlib import ExitStack

    from ..review.exchange import conll, label_studio
    from ..review.queue import lent_to_file
    from .output import replacing

    opened, config = _open(store), out.with_name(f"{out.stem}.config.xml")
    with ExitStack() as loans, replacing(out) as staged:
        lent = {each: loans.enter_context(lent_to_file(opened, each, limit)) for each in _languages(language)}
        if not (tasks := [task for its in lent.values() for task in its]):
            raise HewalError("There are no sentences left to label: `hewal run` or `hewal import` adds articles.")
        staged.write_text((conll if file_format == "conll" else label_studio).write(tasks), "utf-8")
        if has_config := file_format == "label-studio" and (out.is_file() or not out.exists()):
            config.write_text(label_studio.config([each for each, its in lent.items() if its]), "utf-8")
    say(f"Wrote {len(tasks):,} sentences to {out}, {sum(task.blind for task in tasks):,} of them without guesses.")
    if has_config:
        say(f"Paste {config} into the project's Settings, under Labeling Interface.")


@review.command("import")
@click.argument("file", type=_FILE)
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
    from ..review.exchange import conll, label_studio, receiving

    opened = _open(store)
    if (file_format or receiving.format_of(file)) == "conll":
        delivery = conll.read(opened, file, annotator, language, reviewed)
    else:
        delivery = label_studio.read(file, annotator, language)
    say(f"Imported {receiving.receive(opened, delivery):,} labelled sentences.")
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
    from ..review.labels import progress
    from .output import print_rows

    opened = _open(store)
    found = {language: progress(opened, language) for language in _languages(None)}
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
    from ..review.agreement import Pair, agreement
    from .output import print_rows

    opened = _open(store)
    rows = [(each, *pair) for each in _languages(language) for pair in agreement(opened, each)]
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
    from ..review import settings

    if share is not None:
        settings.set_double_share(_open(store), share)
    click.echo(f"{settings.double_share(_open(store)):g}")


@click.command(cls=TakesManyPaths)
@language_option("ckb (Sorani) or fa (Farsi).  [default: the corpus's, else each with reviewed work]")
@click.option(
    "--corpus",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    metavar="PATH…",
    help="The base corpus: labelled CoNLL files or folders.  [default: what `hewal corpus fetch` saved]",
)
@click.option("--promote/--no-promote", default=None, help="Decide yourself.  [default: promote if shown no worse]")
@store_option
def retrain(language: str | None, corpus: tuple[Path, ...], promote: bool | None, store: Path | None) -> None:
    """Train on the base corpus, the reviewed sentences and the gazetteer.

    Compares the new model with the current one on the held-out sample, and promotes it if it is no worse. With too
    few sentences to tell, it saves the model and leaves the choice to you.

    \b
    Examples:
      hewal retrain
      hewal retrain --language ckb --corpus agackner.txt
    """
    from ..models.conll import as_printed
    from ..review import corpora, retraining

    opened = _open(store)
    for each, paths in corpora.base_corpora(opened, language, corpus).items():
        material = retraining.gather(opened, each, list(map(as_printed, read_and_report(paths, each))))
        say(f"{each}: {material}")
        for line in retraining.retrain(opened, each, material, promote=promote, progress=True).report():
            say(line)


@click.group("models")
def models_group() -> None:
    """List the store's models, and choose the one that tags."""


@models_group.command("list")
@language_option()
@store_option
@format_option
def list_models(language: str | None, store: Path | None, output_format: str) -> None:
    """List the shipped and retrained models, with each one's F1 on the held-out sample when it was trained.

    \b
    Example:
      hewal models list
    """
    from ..warehouse import models
    from .output import print_rows

    opened, rows = _open(store), []
    facts, scores = ["trained_at", "trained_by", "reviewed", "compared_with"], ["current_f1", "new_f1"]
    for each in _languages(language):
        for name, about in ({models.SHIPPED: {}} | models.versions(opened, each)).items():
            figures = map((about.get("comparison") or {}).get, scores)
            rows.append([each, name, name == models.current_name(opened, each), *map(about.get, facts), *figures])
    print_rows(["language", "model", "current", *facts, "its_f1", "f1"], rows, output_format)


@models_group.command("promote")
@click.argument("model")
@language_option("Needed for `shipped`.")
@store_option
def promote_model(model: str, language: str | None, store: Path | None) -> None:
    """Make a model from `hewal models list` the current one.

    \b
    Examples:
      hewal models promote ckb-3f1c09a7d2be
      hewal models promote shipped --language fa
    """
    from ..models import load
    from ..text.languages import LANGUAGES
    from ..warehouse import models

    opened, language = _open(store), language or model.partition("-")[0]
    if language not in LANGUAGES:
        raise HewalError("Name a model from `hewal models list`, or `shipped` with --language.")
    if model in models.versions(opened, language):
        load(language, models.models_folder(opened) / language / model)  # a damaged one would stop all tagging
    models.promote(opened, language, model)
    say(f"The current model for {language} is {model}. `hewal tag` brings the mentions up to date.")


@models_group.command()
@language_option(required=True)
@store_option
def rollback(language: str, store: Path | None) -> None:
    """Go back to the model that was current before the latest promotion.

    \b
    Example:
      hewal models rollback --language ckb
    """
    from ..warehouse.models import roll_back

    model = roll_back(_open(store), language)
    say(f"The current model for {language} is {model}. `hewal tag` brings the mentions up to date.")


@click.command()
@click.argument("file", type=_NEW_FILE)
@store_option
def backup(file: Path, store: Path | None) -> None:
    """Save all human work in one zip file: decisions, labels, uploads, retrained models and settings.

    Articles are not in it. It is safe while annotators work and jobs run.

    \b
    Example:
      hewal backup hewal-work.zip
    """
    from ..review.backup import back_up
    from .output import replacing

    with replacing(file) as staged:
        names = back_up(_open(store), staged)
    say(f"Saved {file}: {_contents(names)}.")


@click.command()
@click.argument("file", type=_FILE)
@click.option("--replace", is_flag=True, help="Replace the store's own work, after backing it up in STORE/backups.")
@store_option
def restore(file: Path, replace: bool, store: Path | None) -> None:
    """Bring back the human work that `hewal backup` saved. The store may be new.

    \b
    Example:
      hewal restore hewal-work.zip
    """
    from ..review import backup

    names, kept = backup.restore(store, file, replace=replace)
    if kept:
        say(f"The work that was in the store is now in {kept}.")
    say(f"Restored {_contents(names)}. `hewal tag` brings the mentions up to date.")


def _contents(names: list[str]) -> str:
    return ", ".join(dict.fromkeys(name.partition("/")[0] for name in names)) or "no human work, as there is none yet"


def _open(path: Path | None) -> "Store":
    from ..warehouse.store import Store

    return Store.open(path)


def _languages(language: str | None) -> list[str]:
    from ..text.languages import LANGUAGES

    return [language] if language else list(LANGUAGES)


COMMANDS: list[click.Command] = [review, retrain, models_group, backup, restore]
