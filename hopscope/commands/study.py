"""`hopscope study`."""

import typer

app = typer.Typer(help="Check, launch and analyse user studies.", no_args_is_help=True)
