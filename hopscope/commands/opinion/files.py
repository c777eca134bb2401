"""What the commands read and write, with the options that they share for it."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from hopscope.commands.terminal import pairs, progress_bar, say, show, write_csv
from hopscope.engine.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from hopscope.engine.opinion import History, Network

NetworkFile = Annotated[Path, Argument(metavar="NETWORK", help="An edge list, a matrix or a graph file.")]
StatesFile = Annotated[
    Path, Argument(metavar="STATES", help="A wide table, long rows, or times of adoption.")
]
Out = Annotated[Path | None, Option(help="Write the table to this CSV file.")]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]


def _states_option(*names: str, help: str, metavar: str | None = None) -> Any:
    return Option(*names, help=help, metavar=metavar, rich_help_panel="How to read the states")


_Column = Annotated[
    str | None, _states_option(metavar="COLUMN", help="That column. Worked out if not given.")
]


@dataclass(frozen=True)
class NetworkReader:
    """The options for reading a network. `reading` puts them on a command."""

    directed: Annotated[
        bool | None,
        Option(
            "--directed/--undirected",
            help="Whether an edge's source influences its target, but not back. Default: as the file declares.",
        ),
    ] = None
    reverse: Annotated[
        bool,
        Option(
            "--reverse", help="Each edge's target influences its source, as in a list of who follows whom."
        ),
    ] = False
    columns: Annotated[
        list[str] | None,
        Option("--column", metavar="ROLE=NAME", help="Of the network, such as weight=calls. Repeatable."),
    ] = None

    def network(self, path: Path) -> "Network":
        from hopscope.engine import opinion

        columns = dict(pairs(self.columns, "--column weight=calls"))
        if self.reverse and self.directed is False:
            raise InputError("An undirected network has no direction to --reverse.")
        network = opinion.read_network(path, directed=self.reverse or self.directed, columns=columns)
        return network.reversed() if self.reverse else network


@dataclass(frozen=True)
class Reader(NetworkReader):
    """The options for reading a network and its states."""

    shape: Annotated[
        str | None, _states_option(help="times, nodes, long or adoption. Worked out if not given.")
    ] = None
    time: _Column = None
    node: _Column = None
    state: _Column = None
    mapping: Annotated[
        list[str] | None, _states_option("--map", metavar="LABEL=STATE", help="Such as agree=1. Repeatable.")
    ] = None
    above: Annotated[float | None, _states_option(help="Numbers above this are state 1.")] = None
    below: Annotated[float | None, _states_option(help="Numbers below this are state -1.")] = None
    scale: Annotated[bool, _states_option("--scale", help="The numbers are a scale, not codes.")] = False
    missing: Annotated[list[str] | None, _states_option(help="A value that means no answer. Repeatable.")] = (
        None
    )
    changes_only: Annotated[
        bool | None,
        _states_option("--changes-only/--panel", help="Whether a gap means no change, or not observed."),
    ] = None
    never: Annotated[str | None, _states_option(help='The time of adoption that means "never".')] = None
    day_first: Annotated[
        bool | None, _states_option("--day-first/--month-first", help="For dates that fit both.")
    ] = None

    def on(self, network: Path) -> Callable[[Path], "History"]:
        """A function that reads files of states on this network."""
        from hopscope.engine import opinion
        from hopscope.engine.opinion.states.coding import UnknownStates
        from hopscope.engine.tables.dates import AmbiguousDates

        as_given = (
            "shape",
            "time",
            "node",
            "state",
            "above",
            "below",
            "scale",
            "changes_only",
            "never",
            "day_first",
        )
        options = {name: getattr(self, name) for name in as_given}
        options |= {"mapping": numbers(self.mapping, int, "--map", "agree=1"), "missing": self.missing or ()}
        graph = self.network(network)

        def read(states: Path) -> "History":
            try:
                with progress_bar() as progress:
                    return opinion.read(graph, states, progress=progress, **options)
            except UnknownStates as error:
                raise InputError(f"{error} See --map, --missing, --scale, --above and --below.") from error
            except AmbiguousDates as error:
                raise InputError(f"{error.cause} Add --day-first or --month-first.") from error

        return read

    def history(self, network: Path, states: Path) -> "History":
        history = self.on(network)(states)
        say(*history.notes)
        return history


def reading(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command an option for each field of its first parameter's class, and passes them as that object."""
    first, *own = inspect.signature(command).parameters.values()
    shared = list(inspect.signature(first.annotation).parameters.values())

    @functools.wraps(command)
    def with_reader(**given: Any) -> None:
        reader = first.annotation(**{option.name: given.pop(option.name) for option in shared})
        command(reader, **given)

    with_reader.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    with_reader.__annotations__ = {option.name: option.annotation for option in (*own, *shared)}
    return with_reader


def numbers(
    pairs: list[str] | None, convert: Callable[[str], Any], option: str, example: str
) -> dict[str, Any]:
    try:
        return {name.strip(): convert(value) for name, value in (pair.rsplit("=", 1) for pair in pairs or ())}
    except ValueError as error:
        raise InputError(f"{option} takes a name and a number, as in {option} {example}.") from error


def write(table: "pd.DataFrame", out: Path | None) -> None:
    from hopscope.engine.tables.spreadsheet import to_csv

    if out:
        write_csv(table, out)
    else:
        show(to_csv(table).decode("utf-8-sig").replace("\r\n", "\n").removesuffix("\n"))
