"""`hewal compare`."""

from pathlib import Path
from typing import Any

import click

from ..options import format_option, language_option, workers_option
from ..terminal import say
from .options import FOLDER, SYSTEM_NAMES, TakesMany, corpus_option, setting_options, settings_from, work_option
from .splitting import check_printable, print_tables, test_options, testing_from

TABLES = ("overall", "labels", "tags", "folds", "nsurl", "t-tests")


@click.command(cls=TakesMany)
@language_option(required=True)
@corpus_option
@click.option(
    "--system",
    "systems",
    multiple=True,
    required=True,
    metavar="NAME…",
    help=f"Any of {SYSTEM_NAMES} and baseline. Each may have settings of its own, as in crf:recipe=paper.",
)
@test_options
@setting_options
@click.option(
    "--out",
    type=FOLDER,
    default="hewal-comparison",
    show_default=True,
    metavar="DIR",
    help="Where to save every table, the chart and, without --work, the models.",
)
@work_option
@click.option(
    "--report",
    "reports",
    multiple=True,
    type=click.Choice(TABLES, case_sensitive=False),
    help="Which table to print. Can be repeated.  [default: overall, and as a table also t-tests]",
)
@workers_option
@format_option
def compare(
    language: str,
    systems: tuple[str, ...],
    out: Path,
    work: Path | None,
    reports: tuple[str, ...],
    workers: int | None,
    output_format: str,
    **options: Any,
) -> None:
    """Train and test several systems on the same splits: ten folds, unless you say otherwise.

    Running it again reuses the models that are finished, and resumes the others.

    \b
    Examples:
      hewal compare --language ckb --corpus hewal-store/corpora/agackner --system crf crf:recipe=paper svm
      hewal compare --language fa --corpus mine.txt --holdout 0.2 --system crf transformer-crf:epochs=1
    """
    settings, testing = settings_from(options), testing_from(options)
    if not (testing.divides or testing.train_paths):
        testing = testing._replace(folds=10)
    testing.check("--train")
    check_printable(reports, output_format)

    from ...models.evaluation import chart, comparison
    from ...models.evaluation.reports import chosen_labels
    from ...models.evaluation.trials import run_trials
    from ...models.systems.jobs import check_installed
    from ..output import replacing, save_rows

    scored = chosen_labels(testing.labels, language)
    trainings = settings.trainings(systems, language, calibrate=False)
    # Teaching is compared with its absence.
    trainings = {str(how): how for each in trainings for how in (each._replace(teacher=None, unlabelled=()), each)}
    for training in trainings.values():
        check_installed(training)
    parts, trials = testing.read_splits(language, settings.seed), {}
    out.mkdir(parents=True, exist_ok=True)
    for name, training in trainings.items():
        say(f"Trying {name}.")
        found = run_trials(
            parts, training, raw=testing.raw, workers=workers, progress=True, work=work or out / "models"
        )
        trials[name] = [trial.only(scored) for trial in found]
    tables = {name: make(trials) for name, make in comparison.TABLES.items()}
    for name, rows in tables.items():
        save_rows(list(rows[0]) if rows else [], [list(row.values()) for row in rows], out / f"{name}.csv")
    with replacing(out / "chart.png") as staged:
        chart.draw(tables["overall"], staged)
    shown = reports or ["overall", *["t-tests"] * (output_format == "table" and len(trials) > 1)]
    print_tables({name: tables[name] for name in shown}, output_format)
    say(f"Saved every table and chart.png in {out}.")
