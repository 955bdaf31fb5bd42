"""The command that serves the web pages."""

from pathlib import Path

import click

from .options import store_option
from .terminal import say


@click.command()
@store_option
@click.option("--host", default="127.0.0.1", show_default=True, help="Any address but loopback needs a token.")
@click.option("--port", type=click.IntRange(0, 65535), default=8450, show_default=True, help="0 takes a free one.")
@click.option("--token", envvar="HEWAL_TOKEN", show_envvar=True, help="What visitors must give: 16 characters or more.")
@click.option(
    "--allow-host",
    "allowed_hosts",
    metavar="NAME",
    multiple=True,
    help="A name that visitors reach this server by, such as a proxy's. Needs a token.",
)
def serve(store: Path | None, host: str, port: int, token: str | None, allowed_hosts: tuple[str, ...]) -> None:
    """Serve the web pages for analysts and annotators.

    They show new articles and decisions as these arrive. Ctrl+C stops the server.

    \b
    hewal serve
    HEWAL_TOKEN=$(cat token.txt) hewal serve --host 0.0.0.0 --allow-host desk.example.org
    """
    from ..warehouse.store import Store
    from ..web import server

    server.serve(
        Store.open(store),
        host=host,
        port=port,
        token=token,
        allowed_hosts=allowed_hosts,
        announce=lambda address: say(f"Serving on {address}"),
    )


COMMANDS: list[click.Command] = [serve]
