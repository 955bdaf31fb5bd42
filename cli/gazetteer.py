"""`hewal gazetteer`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .options import format_option, language_option, store_option

if TYPE_CHECKING:
    from ..warehouse.gazetteer.changes import Change

label_option = click.option("--label", metavar="X", help="Only the name under this label.  [default: all its labels]")
by_option = click.option("--by", "who", metavar="WHO", help="Who decides.  [default: $HEWAL_USER, else the login name]")


@click.group()
def gazetteer() -> None:
    """Keep the list of known entities.

    Queries show a decision at once. From the next `hewal tag`, accepted names are found where the model missed them.

    \b
    Example:
      hewal gazetteer accept "ڕێبین هەردی" --language ckb --label PER
    """


def decision_command(command: Callable[..., None]) -> click.Command:
    for add in (store_option, by_option, language_option(required=True)):
        command = add(command)
    return gazetteer.command()(click.argument("name")(command))


def decide(action: str, done: str, store: Path | None, *, create: bool = False, **arguments: Any) -> None:
    from ..warehouse.gazetteer import actions
    from ..warehouse.store import Store

    change = getattr(actions, action)(Store.open(store, create=create), **arguments)
    labels = ", ".join(dict.fromkeys(each.label or "every label" for each in change.decisions))
    first = change.decisions[0]
    report(done.format(name=f"{first.name} ({labels})", to=first.to_name, to_label=first.to_label or labels), change)


def report(done: str, change: "Change") -> None:
    from .terminal import printable

    mentions = f"{change.mentions:,} mention{'s' * (change.mentions != 1)}"
    click.echo(printable(f"{done}: {mentions} affected. This is change {change.number}."))


@decision_command
@label_option
@click.option("--english", metavar="NAME", help="Its name in English.")
@click.option("--outlet", metavar="SOURCE", help="The source whose own name this is; lists leave it out there.")
def accept(**arguments: Any) -> None:
    """Confirm that NAME is a real, whole name.

    \b
    Example:
      hewal gazetteer accept "ڕێبین هەردی" --language ckb --label PER --english "Rebin Hardi"
    """
    decide("accept", "Accepted {name}", create=True, **arguments)


@decision_command
@label_option
def reject(**arguments: Any) -> None:
    """Stop counting NAME, in any spelling and with any clitic.

    \b
    Example:
      hewal gazetteer reject "انتهای پیام" --language fa
    """
    decide("reject", "Rejected {name}", create=True, **arguments)


@decision_command
@click.argument("new_label")
@label_option
def relabel(**arguments: Any) -> None:
    """Count NAME under NEW_LABEL.

    \b
    Example:
      hewal gazetteer relabel سپاهان ORG --language fa --label LOC
    """
    decide("relabel", "Relabelled {name} as {to_label}", **arguments)


@decision_command
@click.argument("new_name")
@label_option
@click.option("--english", is_flag=True, help="NEW_NAME is its name in English.")
def rename(**arguments: Any) -> None:
    """Show the entity NAME as NEW_NAME. Its id stays.

    \b
    Example:
      hewal gazetteer rename بەغدا بەغداد --language ckb
    """
    decide("rename", "Renamed {name} to {to}", **arguments)


@decision_command
@click.argument("into")
@label_option
@click.option("--into-language", metavar="L", help="The language of INTO.  [default: wherever it is known]")
@click.option("--into-label", metavar="X", help="The label of INTO, if it has several or is a new name.")
def merge(**arguments: Any) -> None:
    """Count NAME, with its aliases, as INTO: a name in either language, a known English name or an entity id.

    \b
    Examples:
      hewal gazetteer merge "شاری قەڵا و منارە" Erbil --language ckb
      hewal gazetteer merge "ریبین هردی" "ڕێبین هەردی" --language fa --into-language ckb
    """
    from ..text.languages import find_language

    if arguments["into_language"]:
        arguments["into_language"] = find_language(arguments["into_language"]).code
    decide("merge", "Merged {name} into {to}", **arguments)


@decision_command
@label_option
def split(**arguments: Any) -> None:
    """Make NAME an entity of its own, where it was counted as an alias or as another name with a clitic.

    \b
    Example:
      hewal gazetteer split انگلستان --language fa
    """
    decide("split", "Split off {name}", **arguments)


@gazetteer.command()
@click.argument("change", type=click.IntRange(min=1), required=False)
@by_option
@store_option
def undo(change: int | None, who: str | None, store: Path | None) -> None:
    """Take back your latest change, or anyone's by its number. An import is one change.

    \b
    Example:
      hewal gazetteer undo
    """
    from ..warehouse.gazetteer import actions
    from ..warehouse.store import Store

    undone = actions.undo(Store.open(store), change, who=who)
    first, others = undone.decisions[0], len({each.key for each in undone.decisions}) - 1
    report(f"Undid change {first.change} ({first.action} {first.name}{f' and {others:,} more' * (others > 0)})", undone)


@gazetteer.command()
@format_option
@store_option
def history(output_format: str, store: Path | None) -> None:
    """List every decision, with who made it and when (UTC). In SQL it is `gazetteer_history`.

    \b
    Example:
      hewal gazetteer history --format csv
    """
    from ..warehouse.database import Warehouse
    from ..warehouse.store import Store
    from .output import print_records

    with Warehouse(Store.open(store)) as warehouse:
        print_records(warehouse.rows("FROM gazetteer_history ORDER BY change"), output_format)


@gazetteer.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@language_option("The language of rows that have none.")
@click.option("--label", metavar="X", help="The label of rows that have none.")
@by_option
@store_option
def import_(file: Path, store: Path | None, **arguments: Any) -> None:
    """Read decisions from a CSV or xlsx file with the columns that export writes. Only `name` is required.

    \b
    Example:
      hewal gazetteer import ministers.xlsx --language ckb --label PER
    """
    from ..warehouse.gazetteer.importing import import_file
    from ..warehouse.store import Store

    change = import_file(Store.open(store, create=True), file, **arguments)
    if names := len({(each.language, each.key) for each in change.decisions}):
        rejected = len({(each.language, each.key) for each in change.decisions if each.action == "reject"})
        report(f"Imported {names:,} name{'s' * (names != 1)} ({rejected:,} rejected)", change)
    else:
        click.echo("Nothing changed: the file has no decision that the gazetteer lacks.")


@gazetteer.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="The same as FILE.")
@format_option
@store_option
def export(file: Path | None, out: Path | None, output_format: str, store: Path | None) -> None:
    """Write the names that people decided on to a .csv or .xlsx FILE, or print them.

    \b
    Example:
      hewal gazetteer export names.xlsx
    """
    from ..warehouse.gazetteer.exporting import current_entries, export_file
    from ..warehouse.gazetteer.listing import Entry
    from ..warehouse.store import Store
    from .output import print_rows
    from .terminal import say

    if target := file or out:
        say(f"Wrote {export_file(Store.open(store), target):,} rows to {target}.")
    else:
        print_rows(Entry._fields, current_entries(Store.open(store)), output_format)


COMMANDS: list[click.Command] = [gazetteer]
