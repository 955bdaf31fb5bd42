"""`hewal retrain`, and `hewal models` for the versions that it saves."""

from pathlib import Path

import click

from ...errors import HewalError
from ..modelling.corpora import read_and_report
from ..modelling.options import TakesMany
from ..options import format_option, language_option, store_option
from ..terminal import say
from .options import languages, open_store


@click.command(cls=TakesMany)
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
    from ...models.conll import as_printed
    from ...review import corpora, retraining

    opened = open_store(store)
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
    from ...warehouse import models
    from ..output import print_rows

    opened, rows = open_store(store), []
    facts, scores = ["trained_at", "trained_by", "reviewed", "compared_with"], ["current_f1", "new_f1"]
    for each in languages(language):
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
    from ...models import load
    from ...text.languages import LANGUAGES
    from ...warehouse import models

    opened, language = open_store(store), language or model.partition("-")[0]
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
    from ...warehouse.models import roll_back

    model = roll_back(open_store(store), language)
    say(f"The current model for {language} is {model}. `hewal tag` brings the mentions up to date.")
