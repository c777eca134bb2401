"""`hopscope links`."""

import typer

app = typer.Typer(help="Predict missing links in a multiplex network.", no_args_is_help=True)
