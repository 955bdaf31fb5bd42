"""Commands that get corpora, train models and measure them."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from .options import format_option, language_option, store_option, workers_option

if TYPE_CHECKING:
    from ..models.conll import Sentence

REPORTS = ("scores", "tags", "folds", "nsurl", "errors", "examples", "confusion", "confidence", "thresholds")
_PATH = click.Path(exists=True, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)


class TakesManyPaths(click.Command):
    """Reads `--corpus a b` as `--corpus a --corpus b`, so that a shell pattern can follow the option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread, option = [], None
        for argument in args:
            if argument.startswith("-"):
                option = argument.partition("=")[0]
            elif option in ("--corpus", "--train") and spread[-1] != option:
                spread.append(option)
            spread.append(argument)
        return super().parse_args(ctx, spread)


_corpus_option = click.option(
    "--corpus", multiple=True, required=True, type=_PATH, metavar="PATH…", help="Labelled CoNLL files or folders."
)
_recipe_option = click.option(
    "--recipe",
    type=click.Choice(["shipped", "paper"], case_sensitive=False),
    help="The CRF's features: the shipped models', or the Sorani paper's.  [default: shipped]",
)
_seed_option = click.option(
    "--seed", type=click.IntRange(min=0), default=0, show_default=True, help="The same seed gives the same result."
)


@click.command(cls=TakesManyPaths)
@language_option(required=True)
@_corpus_option
@click.option("--out", required=True, type=_FOLDER, metavar="DIR", help="The folder to save the model in.")
@_recipe_option
@_seed_option
def train(language: str, corpus: tuple[Path, ...], out: Path, recipe: str | None, seed: int) -> None:
    """Train a model on labelled sentences.

    \b
    Example:
      hewal train --language ckb --corpus hewal-store/corpora/agackner mine.txt --out my-model
    """
    from tempfile import TemporaryFile

    from ..models import training
    from ..models.conll import as_printed
    from .terminal import say

    examples = [as_printed(sentence) for sentence in read_and_report(corpus, language)]
    # A folder that can't be written should fail now, not after the training.
    out.mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=out).close()
    tagger = training.train(examples, language, recipe or "shipped", seed=seed, progress=True)
    tagger.save(out)
    say(f"Saved the model {tagger.name} in {out}.")


@click.command(cls=TakesManyPaths)
@language_option(required=True)
@_corpus_option
@click.option("--model", type=_FOLDER, metavar="DIR", help="Test this model.  [default: the shipped one]")
@click.option("--folds", type=click.IntRange(2, 100), metavar="K", help="Cross-validate: train and test K times.")
@click.option(
    "--holdout",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    metavar="SHARE",
    help="Test on this share of the corpus, such as 0.2, after training on the rest.",
)
@click.option(
    "--train",
    "train_paths",
    multiple=True,
    type=_PATH,
    metavar="PATH…",
    help="Train on these files or folders, and test on the corpus. With --model: what that model was trained on.",
)
@click.option(
    "--split",
    type=click.Choice(["blocks", "sentences"], case_sensitive=False),
    help="Keep articles and neighbouring sentences together, or shuffle sentences as papers do.  [default: blocks]",
)
@click.option("--system", metavar="NAME", help="What to train: crf, or NSURL's baseline.  [default: crf]")
@_recipe_option
@click.option("--raw", is_flag=True, help="Tag text as a newspaper prints it, and score exact characters.")
@click.option("--label", "labels", multiple=True, metavar="X", help="Score only this label. Can be repeated.")
@click.option(
    "--report",
    "reports",
    multiple=True,
    type=click.Choice(REPORTS, case_sensitive=False),
    default=["scores"],
    help="Which table to print. Can be repeated.  [default: scores]",
)
@_seed_option
@workers_option
@format_option
def evaluate(
    language: str,
    corpus: tuple[Path, ...],
    model: Path | None,
    folds: int | None,
    holdout: float | None,
    train_paths: tuple[Path, ...],
    split: str | None,
    system: str | None,
    recipe: str | None,
    raw: bool,
    labels: tuple[str, ...],
    reports: tuple[str, ...],
    seed: int,
    workers: int | None,
    output_format: str,
) -> None:
    """Measure a model, or a way of training one, against labelled sentences.

    \b
    Examples:
      hewal evaluate --language ckb --corpus mine.txt --raw --report scores --report examples
      hewal evaluate --language ckb --corpus hewal-store/corpora/agackner --folds 10 --recipe paper
    """
    divides = bool(folds or holdout)
    trains = not model and (divides or bool(train_paths))
    if sum(map(bool, (folds, holdout, model or train_paths))) > 1:
        raise click.UsageError("Use only one of --folds, --holdout and --model or --train.")
    if split and not divides:
        raise click.UsageError("--split needs --folds or --holdout.")
    if not trains and (recipe or system not in (None, "crf")):
        raise click.UsageError(
            "--system and --recipe say what to train: add --folds, --holdout or --train, without --model."
        )
    if recipe and system not in (None, "crf"):
        raise click.UsageError("--recipe applies only to --system crf.")
    if len(reports) > 1 and output_format != "table":
        raise click.UsageError(f"--format {output_format} holds one table: ask for one --report.")

    from ..models import load
    from ..models.evaluation import splits
    from ..models.evaluation.reports import REPORTS, chosen_labels, rounded
    from ..models.evaluation.systems import Training
    from ..models.evaluation.trials import run_trials, try_tagger
    from .output import print_records
    from .terminal import say

    scored = chosen_labels(labels, language)
    sentences = read_and_report(corpus, language)
    if folds:
        parts = splits.folds(sentences, folds, split or "blocks", seed)
    elif holdout:
        parts = [splits.holdout(sentences, holdout, split or "blocks", seed)]
    else:
        parts = [splits.Split(read_and_report(train_paths, language) if train_paths else [], sentences)]
    if repeats := sum(part.repeats for part in parts):
        say(f"{repeats:,} of the {sum(len(part.test) for part in parts):,} test sentences also occur in training.")
    if trains:
        calibrate = not {"confidence", "thresholds"}.isdisjoint(reports)
        training = Training(language, system or "crf", recipe or "shipped", seed, calibrate)
        trials = run_trials(parts, training, raw=raw, workers=workers, progress=True)
    else:
        tagger = load(language, model)
        say(f"Testing the model {tagger.name}. The scores hold only if it wasn't trained on these sentences.")
        trials = [try_tagger(tagger, parts[0], language, raw=raw)]
    for report in reports:
        if len(reports) > 1:
            click.echo(f"\n{report}")
        rows = REPORTS[report]([trial.only(scored) for trial in trials])
        print_records(rounded(rows) if output_format == "table" else rows, output_format)


@click.group("corpus")
def corpus_group() -> None:
    """Get the public labelled corpora.

    \b
    Example:
      hewal corpus fetch
    """


@corpus_group.command()
@click.argument("names", nargs=-1, type=click.Choice(["agackner", "nsurl2019"], case_sensitive=False))
@click.option("--from", "source", type=_PATH, help="Use this local file or folder, packed or unpacked.")
@click.option("--base-url", metavar="URL", help="Download from this mirror of raw.githubusercontent.com.")
@click.option("--to", "folder", type=_FOLDER, metavar="DIR", help="Where to save them.  [default: STORE/corpora]")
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

    from ..models.fetch import STORE_FOLDER, UPSTREAM, fetch
    from ..warehouse.store import Store
    from .terminal import say

    folder = folder or Store.open(store, create=True).root / STORE_FOLDER
    for message in fetch(folder, names, source=source, base_url=base_url or UPSTREAM):
        say(message)


def read_and_report(paths: tuple[Path, ...], language: str) -> list["Sentence"]:
    from collections import Counter

    from ..models.conll import read_corpus
    from ..text.languages import find_language
    from .terminal import say

    repairs: Counter[str] = Counter()
    sentences = read_corpus(paths, find_language(language).labels, repairs)
    say(f"Read {len(sentences):,} sentences ({sum(len(each.words) for each in sentences):,} tokens).")
    for repair, count in repairs.most_common():
        say(f"  Repaired: {repair} ({count:,})")
    return sentences


COMMANDS: list[click.Command] = [train, evaluate, corpus_group]
