"""The options that say what to train, and on what."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from ..options import stacked

if TYPE_CHECKING:
    from ...models.systems.settings import Training

PATH = click.Path(exists=True, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
SYSTEM_NAMES = "crf, svm, bilstm, bilstm-crf, char-bilstm-crf, transformer-crf, morphobert, ensemble"


class TakesMany(click.Command):
    """Reads `--corpus a b` as `--corpus a --corpus b`, so that a shell pattern can follow an option shown with `…`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread, option = [], None
        many = {each.opts[0] for each in self.params if (getattr(each, "metavar", None) or "").endswith("…")}
        for argument in args:
            if argument.startswith("-"):
                option = argument.partition("=")[0]
            elif option in many and spread[-1] != option:
                spread.append(option)
            spread.append(argument)
        return super().parse_args(ctx, spread)


corpus_option = click.option(
    "--corpus", multiple=True, required=True, type=PATH, metavar="PATH…", help="Labelled CoNLL files or folders."
)
setting_options = stacked(
    click.option(
        "--recipe",
        type=click.Choice(["shipped", "paper"], case_sensitive=False),
        help="The CRF's features: the shipped models', or the Sorani paper's.  [default: shipped]",
    ),
    click.option(
        "--encoder", metavar="NAME", help="A Hugging Face name or folder.  [default: FacebookAI/xlm-roberta-base]"
    ),
    click.option("--layers", type=int, metavar="N", help="Keep only the encoder's first layers.  [default: all]"),
    click.option("--epochs", type=float, metavar="N", help="A network's passes over the corpus.  [default: its own]"),
    click.option(
        "--teacher", metavar="SYSTEM", help="Train this first, and let the CRF also learn from its labels of news."
    ),
    click.option(
        "--news",
        type=FOLDER,
        metavar="STORE",
        help="The store whose articles the teacher labels.  [default: the usual one]",
    ),
    click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same result."),
)
work_option = click.option(
    "--work", type=FOLDER, metavar="DIR", help="Keep models and checkpoints here, to reuse them and to resume."
)


class Settings(NamedTuple):
    """The values of `setting_options`."""

    recipe: str | None
    encoder: str | None
    layers: int | None
    epochs: float | None
    teacher: str | None
    news: Path | None
    seed: int

    @property
    def given(self) -> list[str]:
        return [name for name, value in self._asdict().items() if value is not None and name != "seed"]

    def trainings(self, systems: Sequence[str], language: str, *, calibrate: bool) -> list["Training"]:
        """With a teacher, each CRF is taught. An option that no system would use is taken for a mistake."""
        from ...models.systems import SYSTEMS
        from ...models.systems.settings import read_training

        found = [read_training(each, language, self._asdict(), calibrate=calibrate) for each in systems]
        if self.teacher:
            teacher = read_training(self.teacher, language, self._asdict(), calibrate=False)
            found = [each._replace(teacher=teacher) if each.system == "crf" else each for each in found]
        elif self.news:
            raise click.UsageError("--news needs --teacher.")
        used = {name for each in found for part in each.parts() for name in SYSTEMS[part.system].settings}
        for name in self.given:
            if name not in (*used, "news"):
                takers = " and ".join(system for system, each in SYSTEMS.items() if name in each.settings)
                raise click.UsageError(f"--{name} applies only to --system {takers}.")
        if self.teacher:
            from ...models.teaching import enough
            from ...warehouse.articles import texts_in
            from ...warehouse.store import Store

            texts = enough(texts_in(Store.open(self.news), language))
            found = [each._replace(unlabelled=texts) if each.teacher else each for each in found]
        return found


def settings_from(options: dict[str, Any]) -> Settings:
    return Settings(*map(options.pop, Settings._fields))
