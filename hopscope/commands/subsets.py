"""`hopscope subsets`."""

import typer

app = typer.Typer(help="Slice a table and find subsets that behave alike.", no_args_is_help=True)
