"""The `hopscope` command."""

import sys

import typer

from hopscope import __version__
from hopscope.commands import hops, links, opinions, serve, study, subsets
from hopscope.engine.errors import InputError

app = typer.Typer(
    help="Watch uncertain networks, and test them on people. With no command, opens the app.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(serve.serve)
app.command()(serve.prepare)
app.command()(hops.hops)
app.add_typer(study.app, name="study")
app.add_typer(subsets.app, name="subsets")
app.add_typer(links.app, name="links")
app.add_typer(opinions.app, name="opinions")


def main() -> None:
    arguments = sys.argv[1:]
    if arguments == ["--version"]:
        print(__version__)
        return
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "--help"):
        arguments = ["serve", *arguments]
    try:
        app(arguments, prog_name="hopscope")
    except (InputError, OSError) as error:
        named = isinstance(error, OSError) and error.filename
        message = (
            f"{error.filename}: {error.strerror}." if isinstance(error, OSError) and named else str(error)
        )
        print("Error:", " ".join(message.splitlines()), file=sys.stderr)
        sys.exit(2)
