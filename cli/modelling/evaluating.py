"""`hewal evaluate`."""

from pathlib import Path
from typing import Any

import click

from ..options import format_option, language_option, workers_option
from ..terminal import say
from .options import FOLDER, SYSTEM_NAMES, TakesMany, corpus_option, setting_options, settings_from, work_option
from .splitting import check_printable, print_tables, test_options, testing_from

REPORTS = ("scores", "tags", "folds", "nsurl", "errors", "examples", "confusion", "confidence", "thresholds")


@click.command(cls=TakesMany)
@language_option(required=True)
@corpus_option
@click.option(
    "--model",
    type=FOLDER,
    metavar="DIR",
    help="Test this model. --train then says what it was trained on.  [default: the shipped one]",
)
@test_options
@click.option("--system", metavar="NAME", help=f"What to train: {SYSTEM_NAMES} or baseline.  [default: crf]")
@setting_options
@work_option
@click.option(
    "--report",
    "reports",
    multiple=True,
    type=click.Choice(REPORTS, case_sensitive=False),
    default=["scores"],
    help="Which table to print. Can be repeated.  [default: scores]",
)
@workers_option
@format_option
def evaluate(
    language: str,
    model: Path | None,
    system: str | None,
    work: Path | None,
    reports: tuple[str, ...],
    workers: int | None,
    output_format: str,
    **options: Any,
) -> None:
    """Measure a model, or a way of training one, against labelled sentences.

    \b
    Examples:
      hewal evaluate --language ckb --corpus mine.txt --raw --report scores --report examples
      hewal evaluate --language ckb --corpus hewal-store/corpora/agackner --folds 10 --recipe paper
    """
    settings, testing = settings_from(options), testing_from(options)
    trains = not model and (testing.divides or bool(testing.train_paths))
    testing.check("--model or --train", model)
    if not trains and (settings.given or work or system not in (None, "crf")):
        raise click.UsageError(
            "--system and its settings say what to train: add --folds, --holdout or --train, without --model."
        )
    check_printable(reports, output_format)

    from ...models import load
    from ...models.evaluation.reports import REPORTS, chosen_labels
    from ...models.evaluation.trials import run_trials, try_tagger

    calibrate, scored = not {"confidence", "thresholds"}.isdisjoint(reports), chosen_labels(testing.labels, language)
    (training,) = settings.trainings([system or "crf"], language, calibrate=calibrate)
    parts = testing.read_splits(language, settings.seed)
    if trains:
        trials = run_trials(parts, training, raw=testing.raw, workers=workers, progress=True, work=work)
    else:
        tagger = load(language, model)
        say(f"Testing the model {tagger.name}. The scores hold only if it wasn't trained on these sentences.")
        trials = [try_tagger(tagger, parts[0], language, raw=testing.raw)]
    trials = [trial.only(scored) for trial in trials]
    print_tables({report: REPORTS[report](trials) for report in reports}, output_format)
