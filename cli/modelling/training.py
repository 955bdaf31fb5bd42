"""`hewal train`."""

from pathlib import Path
from typing import Any

import click

from ..options import language_option, workers_option
from ..terminal import say
from .corpora import read_and_report
from .options import FOLDER, SYSTEM_NAMES, TakesMany, corpus_option, setting_options, settings_from, work_option

_UNFINISHED = ".unfinished"


@click.command(cls=TakesMany)
@language_option(required=True)
@corpus_option
@click.option("--out", required=True, type=FOLDER, metavar="DIR", help="The folder to save the model in.")
@click.option("--system", metavar="NAME", default="crf", show_default=True, help=f"One of {SYSTEM_NAMES}.")
@setting_options
@work_option
@workers_option
def train(
    language: str,
    corpus: tuple[Path, ...],
    out: Path,
    system: str,
    work: Path | None,
    workers: int | None,
    **options: Any,
) -> None:
    """Train a model on labelled sentences.

    If a network's training is stopped, the same command resumes it.

    \b
    Examples:
      hewal train --language ckb --corpus hewal-store/corpora/agackner mine.txt --out my-model
      hewal train --language fa --corpus mine.txt --system transformer-crf --epochs 2 --out my-model
    """
    from shutil import rmtree
    from tempfile import TemporaryFile

    from ...models.conll import as_printed
    from ...models.folders import check_replaceable, model_name
    from ...models.systems.jobs import Job, check_installed

    (training,) = settings_from(options).trainings([system], language, calibrate=True)
    check_installed(training)
    examples = [as_printed(sentence) for sentence in read_and_report(corpus, language)]
    # A folder that can't be written should fail now, not after the training.
    check_replaceable(out)
    out.mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=out).close()
    model = Job(training, examples, work or out / _UNFINISHED, progress=True).run()
    model.save(out)
    rmtree(out / _UNFINISHED, ignore_errors=True)
    say(f"Saved the model {model_name(language, model.checksum)} in {out}.")
