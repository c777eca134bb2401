"""`hopscope links`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hopscope.commands.terminal import pairs, progress_bar, put, say, writing
from hopscope.engine.errors import InputError

if TYPE_CHECKING:
    from hopscope.engine.multiplex import Multiplex
    from hopscope.engine.multiplex.prediction.missingness import Missingness

app = typer.Typer(help="Predict missing links in a multiplex network.", no_args_is_help=True)

_METHODS = (
    "stack, mell, mell-no-layer-vectors, multitensor, mtne, app, other-layers, degree-product or adamic-adar"
)

Files = Annotated[
    list[Path],
    typer.Argument(
        help="A table of layer, source and target; an .edges or .mpx file; or an edge list or matrix per layer."
    ),
]
Directed = Annotated[
    bool | None,
    typer.Option(
        "--directed/--undirected",
        help="Default: as the file says, or directed if only some pairs are listed both ways.",
    ),
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="ROLE=COLUMN", help="Name the layer, source or target column. Repeatable."
    ),
]
Method = Annotated[str, typer.Option(help=f"{_METHODS}.")]
Nodes = Annotated[Path | None, typer.Option(help="A table of the nodes, with their attributes.")]
MissingShare = Annotated[
    float | None, typer.Option(help="The share of all true links that the data lack. It gives probabilities.")
]
Nonrespondents = Annotated[
    list[str] | None, typer.Option("--nonrespondent", metavar="NODE", help="Who did not answer. Repeatable.")
]
SilentMissing = Annotated[
    bool, typer.Option("--silent-missing", help="Take all who receive ties but send none as non-respondents.")
]
Newcomers = Annotated[
    list[str] | None, typer.Option("--newcomer", metavar="NODE", help="A node with no ties yet. Repeatable.")
]
Unobserved = Annotated[Path | None, typer.Option(help="A table of the pairs that were not observed.")]
NonEdges = Annotated[Path | None, typer.Option(help="A table of the pairs that are known to have no link.")]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="NAME=VALUE", help="A method's setting, such as dimensions=64. Repeatable."
    ),
]
Top = Annotated[int, typer.Option(help="How many links to list.")]
Node = Annotated[str | None, typer.Option(help="Only links of this node.")]
Period = Annotated[str | None, typer.Option(help="Merge dates by hour, day, week, month, quarter or year.")]
DayFirst = Annotated[bool | None, typer.Option("--day-first/--month-first", help="For dates that fit both.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
Out = Annotated[Path | None, typer.Option(help="Write a CSV file instead of printing.")]


def _companions(files: list[Path]) -> list[Path]:
    from hopscope.engine.multiplex.data import reading

    return reading.looked_for(files)


@app.command()
@writing(companions=_companions)
def predict(
    files: Files,
    top: Top = 100,
    method: Method = "stack",
    layer: Annotated[str | None, typer.Option(help="Only links in this layer.")] = None,
    node: Node = None,
    missing_share: MissingShare = None,
    nonrespondents: Nonrespondents = None,
    silent_missing: SilentMissing = False,
    newcomers: Newcomers = None,
    unobserved: Unobserved = None,
    non_edges: NonEdges = None,
    settings: Settings = None,
    nodes: Nodes = None,
    directed: Directed = None,
    columns: Columns = None,
    seed: Seed = 0,
    out: Out = None,
) -> None:
    """Rank the likeliest missing links, with reasons. Say what the data lack to get probabilities."""
    from hopscope.engine.multiplex.prediction.fitting import fitted

    net = _open(files, nodes, directed, columns)
    missing = _missing(net, missing_share, nonrespondents, silent_missing, newcomers, unobserved, non_edges)
    with progress_bar() as progress:
        model = fitted(missing, method, seed, _settings(settings), progress)
        found = model.top(top, layer=layer, node=node, reasons=True, progress=progress)
    say(*model.notes, *model.doubts)
    if model.has_probabilities:
        say(f"The probabilities add up to {model.expected_links:,.0f} missing links.")
    else:
        recall = "recall: the share of the missing links that the list holds down to this row, measured on hidden ones."
        say(
            "score: times likelier than an average pair with no observed link.",
            *[recall] * ("recall" in found),
            "For probabilities, say what the data lack: --missing-share, --nonrespondent or --unobserved.",
        )
    put(found, out)


@app.command()
@writing(companions=_companions)
def spurious(
    files: Files,
    top: Top = 100,
    method: Method = "stack",
    layer: Annotated[str | None, typer.Option(help="Only edges in this layer.")] = None,
    settings: Settings = None,
    nodes: Nodes = None,
    directed: Directed = None,
    columns: Columns = None,
    seed: Seed = 0,
    out: Out = None,
) -> None:
    """Rank the observed edges that the rest of the network supports least."""
    from hopscope.engine import multiplex

    net = _open(files, nodes, directed, columns)
    with progress_bar() as progress:
        found = multiplex.spurious(
            net, top, method, seed, layer=layer, progress=progress, **_settings(settings)
        )
    put(found, out)


@app.command()
@writing(companions=_companions)
def evaluate(
    files: Files,
    methods: Annotated[
        list[str] | None,
        typer.Option("--method", help=f"all, {_METHODS}. Repeatable. Default: stack and mell."),
    ] = None,
    shares: Annotated[
        list[float] | None,
        typer.Option(
            "--share", help="The share to train on: 0.2, 0.4, 0.6 or 0.8 (the default). Repeatable."
        ),
    ] = None,
    repeats: Annotated[int, typer.Option(help="Five use each fifth of the edges in turn.")] = 5,
    split: Annotated[
        str, typer.Option(help="pair hides an arc with its reverse; arc is MELL's protocol.")
    ] = "pair",
    vary: Annotated[
        str | None, typer.Option(metavar="SETTING", help="Try one method at several values of a setting.")
    ] = None,
    workers: Annotated[int, typer.Option(help="Processes to use, or -1 for one per core.")] = 1,
    scheduler: Annotated[str | None, typer.Option(help="Run on the Dask cluster at this address.")] = None,
    each_run: Annotated[
        bool, typer.Option("--each-run", help="List every run, and not their means.")
    ] = False,
    settings: Settings = None,
    nodes: Nodes = None,
    directed: Directed = None,
    columns: Columns = None,
    seed: Seed = 0,
    out: Out = None,
) -> None:
    """Hide edges, and measure how well methods find them again."""
    from hopscope.engine import multiplex

    net, shares = _open(files, nodes, directed, columns), shares or [0.8]
    names = (
        list(multiplex.METHODS)
        if methods == ["all"]
        else methods or (["stack"] if vary else ["stack", "mell"])
    )
    if vary and len(names) * len(shares) > 1:
        raise InputError("--vary takes one --method and one --share.")
    with progress_bar() as progress:
        options: dict[str, Any] = {
            "repeats": repeats,
            "split": split,
            "seed": seed,
            "workers": workers,
            "scheduler": scheduler,
            "progress": progress,
        } | _settings(settings)
        if vary:
            found = multiplex.sensitivity(net, names[0], vary, share=shares[0], **options)
        else:
            found = multiplex.evaluate(net, names, shares, **options)
    summary = found.summary if out else found.summary.filter(regex="(?<!_sd)$")
    put(found.runs if each_run else summary, out)


@app.command()
@writing(companions=_companions)
def reliability(
    files: Files,
    method: Method = "stack",
    missing_share: MissingShare = None,
    nonrespondents: Nonrespondents = None,
    silent_missing: SilentMissing = False,
    newcomers: Newcomers = None,
    unobserved: Unobserved = None,
    non_edges: NonEdges = None,
    settings: Settings = None,
    nodes: Nodes = None,
    directed: Directed = None,
    columns: Columns = None,
    seed: Seed = 0,
    out: Out = None,
) -> None:
    """Check on hidden edges whether the probabilities come true."""
    from hopscope.engine.multiplex.evaluation.reliability_check import checked

    net = _open(files, nodes, directed, columns)
    missing = _missing(net, missing_share, nonrespondents, silent_missing, newcomers, unobserved, non_edges)
    with progress_bar() as progress:
        check = checked(missing, method, seed, _settings(settings), progress)
    say(*missing.doubts, check.summary)
    put(check.bands, out)


@app.command()
@writing(companions=_companions)
def describe(
    files: Files, nodes: Nodes = None, directed: Directed = None, columns: Columns = None, out: Out = None
) -> None:
    """Show how the files are read, with each layer's statistics."""
    from hopscope.engine import multiplex
    from hopscope.engine.multiplex.methods.registry import check_size

    net = _open(files, nodes, directed, columns)
    check_size(net)
    put(multiplex.layer_statistics(net), out)


@app.command()
@writing(companions=_companions)
def forecast(
    files: Files,
    top: Top = 100,
    node: Node = None,
    period: Period = None,
    day_first: DayFirst = None,
    nodes: Nodes = None,
    directed: Directed = None,
    columns: Columns = None,
    seed: Seed = 0,
    out: Out = None,
) -> None:
    """Take the layers as slices of time, and list the likeliest links of the next one."""
    from hopscope.engine import multiplex

    net = _open_slices(files, nodes, directed, columns, period, day_first)
    with progress_bar() as progress:
        found = multiplex.forecast(net, seed, progress=progress).top(
            top, node=node, reasons=True, progress=progress
        )
    put(found.drop(columns="layer"), out)


@app.command()
@writing(companions=_companions)
def backtest(
    files: Files,
    slices: Annotated[int, typer.Option(help="How many of the last slices to forecast.")] = 5,
    period: Period = None,
    day_first: DayFirst = None,
    nodes: Nodes = None,
    directed: Directed = None,
    columns: Columns = None,
    seed: Seed = 0,
    out: Out = None,
) -> None:
    """Forecast past slices of time from earlier ones, beside two simple baselines."""
    from hopscope.engine import multiplex

    net = _open_slices(files, nodes, directed, columns, period, day_first)
    with progress_bar() as progress:
        runs = multiplex.backtest(net, slices, seed, progress=progress)
    put(runs, out)


def _open(
    files: list[Path], nodes: Path | None, directed: bool | None, columns: list[str] | None
) -> "Multiplex":
    net = _announced(_read(files, nodes, directed, columns))
    if net.timed:
        say("Each time is taken as a layer. For the links of the next one, use hopscope links forecast.")
    return net


def _read(
    files: list[Path], nodes: Path | None, directed: bool | None, columns: list[str] | None
) -> "Multiplex":
    from hopscope.engine.multiplex.data import reading

    return reading.read(files, directed, nodes=nodes, columns=dict(pairs(columns, "--column layer=airline")))


def _open_slices(
    files: list[Path],
    nodes: Path | None,
    directed: bool | None,
    columns: list[str] | None,
    period: str | None,
    day_first: bool | None,
) -> "Multiplex":
    from hopscope.engine import multiplex
    from hopscope.engine.tables.dates import AmbiguousDates

    unsorted = _read(files, nodes, directed, columns)
    try:
        net = _announced(multiplex.in_time_order(unsorted, period, day_first=day_first))
    except AmbiguousDates as error:
        raise InputError(f"{error.cause} Add --day-first or --month-first.") from error
    say(f"The slices run from {net.layers[0]} to {net.layers[-1]}.")
    return net


def _announced(net: "Multiplex") -> "Multiplex":
    say(" ".join([f"{net.summary}.", *net.notes]))
    return net


def _missing(
    net: "Multiplex",
    share: float | None,
    nonrespondents: list[str] | None,
    silent_missing: bool,
    newcomers: list[str] | None,
    *tables: Path | None,
) -> "Missingness":
    from hopscope.engine.multiplex.prediction.missingness import Missingness, read_pairs, silent_nodes

    if silent_missing:
        if not (silent := silent_nodes(net)):
            raise InputError(
                "Every node that receives a tie also sends one."
                if net.directed
                else "--silent-missing needs a directed network: add --directed."
            )
        nonrespondents = [*(nonrespondents or []), *silent]
    given = (None if path is None else read_pairs(path) for path in tables)
    missing = Missingness.of(net, share, nonrespondents or None, newcomers, *given)
    if missing.question:
        say(f"{missing.question} --silent-missing does that.")
    return missing


def _settings(options: list[str] | None) -> dict[str, Any]:
    from hopscope.engine.multiplex.methods.settings import parsed

    return parsed(dict(pairs(options, "--set dimensions=64")))
