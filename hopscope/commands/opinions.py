"""`hopscope opinions`."""

import typer

app = typer.Typer(help="Monitor, simulate and forecast opinions on a network.", no_args_is_help=True)
