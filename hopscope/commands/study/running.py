"""The commands that check, launch, simulate and keep studies."""

from pathlib import Path
from typing import Annotated

import typer

from hopscope.commands.study.options import Name, NameOrFile, StudyFile, draft_of, stored_of, warn
from hopscope.commands.terminal import progress_bar, writing
from hopscope.engine.errors import InputError

app = typer.Typer()


@app.command()
def check(file: StudyFile) -> None:
    """Check a study file, and print each task's true answer. Nothing is stored."""
    from hopscope.study.results import tidy

    with progress_bar() as progress:
        version = draft_of(file).check(progress)
    questions = tidy.questions(version).dropna(subset=["task", "truth"])
    for (task, question), rows in questions.groupby(["task", "question"], sort=False):
        truths = rows.drop_duplicates(["network", "truth"])
        for row in truths.itertuples():
            print(
                f"{task}: {question} = {row.truth}" + f" (on {row.network})" * (truths.network.nunique() > 1)
            )
    warn(version.warnings)
    if version.refusals:
        raise InputError(" ".join(version.refusals))
    print("The study is ready to launch.")


@app.command()
def launch(
    study: NameOrFile,
    pilot: Annotated[bool, typer.Option("--pilot", help="Open it to pilot participants only.")] = False,
    public_url: Annotated[
        str, typer.Option(envvar="HOPSCOPE_PUBLIC_URL", help="The server's address, for the link.")
    ] = "http://localhost:8501",
) -> None:
    """Freeze a study, record its plan, open it and print its link. `hopscope serve` serves it."""
    from hopscope.study import studies
    from hopscope.study.studies import consent

    if not public_url.startswith(("http://", "https://")):
        raise InputError(f'--public-url must look like https://lab.example.org, not "{public_url}".')
    launched = studies.move(stored_of(study, may_replace_pilot=True), "pilot" if pilot else "live")
    warn([*launched.frozen.warnings, *consent.warnings(launched), *studies.address_warnings(public_url)])
    print(launched.link(public_url.rstrip("/"), pilot=pilot))


@app.command()
def close(name: Name) -> None:
    """Take no more participants. Those who are working may finish."""
    from hopscope.study import studies

    studies.move(studies.find(name), "closed")
    print(f'"{name}" is closed.')


@app.command("list")
def list_studies() -> None:
    """List the stored studies, with their states and participants."""
    from hopscope.study import studies

    for study in studies.listed():
        counts = ", ".join(f"{count:,} {source}" for source, count in studies.head_count(study).items())
        print(f"{study.name}\t{study.state}\t{counts or 'no participants'}")


@app.command()
def simulate(
    study: NameOrFile,
    participants: Annotated[int, typer.Option("--participants", "-n", help="How many to add.")] = 50,
    noise: Annotated[float, typer.Option(help="Their errors' standard deviation, in points.")] = 10,
    bias: Annotated[float, typer.Option(help="Their errors' mean, in points.")] = 0,
    effect: Annotated[
        list[str] | None,
        typer.Option(help="A factor on the noise in one condition or block, as in matrix=1.5. Repeatable."),
    ] = None,
    dropout: Annotated[float, typer.Option(help="The share who leave part of the way through.")] = 0,
    seed: int = 0,
) -> None:
    """Add simulated participants. Reports and exports leave them out unless asked."""
    from hopscope.study import simulation

    try:
        effects = {text.rpartition("=")[0]: float(text.rpartition("=")[2]) for text in effect or ()}
    except ValueError as error:
        raise InputError("Write an effect as a name and a factor, as in --effect matrix=1.5.") from error
    stored, crowd = stored_of(study, may_replace_pilot=False), simulation.Crowd(noise, bias, effects, dropout)
    with progress_bar() as progress:
        simulation.simulate(stored, participants, crowd, seed=seed, progress=progress)
    print(
        f"Added {participants:,} simulated participants. See: hopscope study report {stored.name} --simulated"
    )


@app.command()
@writing
def backup(file: Annotated[Path, typer.Argument(help="A new file, such as backup.sqlite.")]) -> None:
    """Copy all studies and answers into one file. The server may keep running."""
    from hopscope.study.storage.backup import back_up

    print(f"Backed up {back_up(file):,} answers to {file}.")


@app.command()
@writing
def restore(file: Annotated[Path, typer.Argument(help="A file that `backup` wrote.")]) -> None:
    """Fill an empty database, SQLite or Postgres, from a backup."""
    from hopscope.study.storage import backup

    print(f"Restored {backup.restore(file):,} answers.")
