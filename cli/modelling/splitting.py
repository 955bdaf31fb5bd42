"""The options that say how systems are tested, which `evaluate` and `compare` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from ..options import stacked
from ..terminal import say
from .corpora import read_and_report
from .options import PATH

if TYPE_CHECKING:
    from ...models.evaluation.splits import Split

test_options = stacked(
    click.option("--folds", type=click.IntRange(2, 100), metavar="K", help="Cross-validate: train and test K times."),
    click.option(
        "--holdout",
        type=click.FloatRange(0, 1, min_open=True, max_open=True),
        metavar="SHARE",
        help="Test on this share of the corpus, such as 0.2, after training on the rest.",
    ),
    click.option(
        "--train",
        "train_paths",
        multiple=True,
        type=PATH,
        metavar="PATH…",
        help="Train on these files or folders, and test on the corpus.",
    ),
    click.option(
        "--split",
        type=click.Choice(["blocks", "sentences"], case_sensitive=False),
        help="Keep articles and neighbouring sentences together, or shuffle sentences as papers do.  [default: blocks]",
    ),
    click.option("--raw", is_flag=True, help="Tag text as a newspaper prints it, and score exact characters."),
    click.option("--label", "labels", multiple=True, metavar="X", help="Score only this label. Can be repeated."),
)


class Testing(NamedTuple):
    """The values of `corpus_option` and `test_options`."""

    corpus: tuple[Path, ...]
    folds: int | None
    holdout: float | None
    train_paths: tuple[Path, ...]
    split: str | None
    raw: bool
    labels: tuple[str, ...]

    @property
    def divides(self) -> bool:
        return bool(self.folds or self.holdout)

    def check(self, others: str, model: Path | None = None) -> None:
        if sum(map(bool, (self.folds, self.holdout, model or self.train_paths))) > 1:
            raise click.UsageError(f"Use only one of --folds, --holdout and {others}.")
        if self.split and not self.divides:
            raise click.UsageError("--split needs --folds or --holdout.")

    def read_splits(self, language: str, seed: int) -> list["Split"]:
        from ...models.evaluation import splits

        sentences = read_and_report(self.corpus, language)
        if self.folds:
            parts = splits.folds(sentences, self.folds, self.split or "blocks", seed)
        elif self.holdout:
            parts = [splits.holdout(sentences, self.holdout, self.split or "blocks", seed)]
        else:
            parts = [splits.Split(read_and_report(self.train_paths, language) if self.train_paths else [], sentences)]
        if repeats := sum(part.repeats for part in parts):
            say(f"{repeats:,} of the {sum(len(part.test) for part in parts):,} test sentences also occur in training.")
        return parts


def testing_from(options: dict[str, Any]) -> Testing:
    return Testing(*map(options.pop, Testing._fields))


def check_printable(reports: tuple[str, ...], output_format: str) -> None:
    if len(reports) > 1 and output_format != "table":
        raise click.UsageError(f"--format {output_format} holds one table: ask for one --report.")


def print_tables(tables: dict[str, list[dict]], output_format: str) -> None:
    from ...models.evaluation.reports import rounded
    from ..output import print_records

    for name, rows in tables.items():
        if len(tables) > 1:
            click.echo(f"\n{name}")
        print_records(rounded(rows) if output_format == "table" else rows, output_format)
