"""The command `serve`."""

from contextlib import suppress
from typing import Annotated

import typer

from logosdb_cli.command import database
from logosdb_cli.options import Db
from logosdb_cli.terminal import tell

commands = typer.Typer()


@commands.command()
def serve(
    db: Db = None,
    port: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, max=65535, help="Default: 8000, or the next free one. 0 takes any."
        ),
    ] = None,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS", help="Where to listen. Any but a loopback address needs a token."
        ),
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(metavar="SECRET", envvar="LOGOSDB_TOKEN", help="Every visitor must give it."),
    ] = None,
    timeout: Annotated[
        float,
        typer.Option(
            metavar="SECONDS", min=0.1, max=86_400, help="The time limit of a console query."
        ),
    ] = 30,
    max_rows: Annotated[
        int, typer.Option(metavar="N", min=1, help="The most rows that a console query gives.")
    ] = 10_000,
    browser: Annotated[
        bool,
        typer.Option("--browser/--no-browser", help="Open the page, when run on a desktop."),
    ] = True,
) -> None:
    """Explore sites, run Cypher and teach wrappers in a web page."""
    from logosdb.web import server as serving
    from logosdb.web.workers import Limits

    def announce(url: str) -> None:
        print(url, flush=True)
        tell("Serving. Press Ctrl-C to stop.")
        if browser:
            _open_in_browser(url)

    with database(db), suppress(KeyboardInterrupt):
        limits = Limits(seconds=timeout, rows=max_rows)
        serving.serve(db, host=host, port=port, token=token, limits=limits, on_ready=announce)


def _open_in_browser(url: str) -> None:
    """Not from a script, and not where a text browser would take over the terminal."""
    import os
    import sys
    import threading
    import webbrowser

    has_desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if has_desktop and sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
