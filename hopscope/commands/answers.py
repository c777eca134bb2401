"""`hopscope central`, `compare` and `measure-next`: questions put to uncertain networks."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hopscope.commands.node_names import statistic_of, two_nodes
from hopscope.commands.terminal import pairs, progress_bar, put, say, show, write_csv, writing
from hopscope.engine.errors import InputError

if TYPE_CHECKING:
    from hopscope.engine.nethops import ProbabilisticGraph

Option = typer.Option
File = Annotated[Path, typer.Argument(help="A network, as for hopscope hops.")]
Directed = Annotated[bool | None, Option("--directed/--undirected", help="Default: as the file implies.")]
Columns = Annotated[
    list[str] | None, Option(metavar="ROLE=NAME", help="Such as probability=score or layer=year. Repeatable.")
]
Rule = Annotated[str | None, Option(help="Turn weights into probabilities: trials, max or exponential.")]
Trials = Annotated[float | None, Option(help="The number of trials, for --rule trials.")]
Mu = Annotated[float | None, Option(help="μ, for --rule exponential. Default: the mean weight.")]
Nodes = Annotated[list[Path] | None, Option(help="A table of node attributes. Repeatable.")]
Layers = Annotated[list[str] | None, Option(help="Keep only this layer. Repeatable.")]
Dependence = Annotated[str, Option(help="independent, reciprocal or perceiver.")]
Statistic = Annotated[
    str,
    Option(metavar="NAME[:NODE[:NODE]]", help="Such as density, shortest_path:3:6 or betweenness_rank:3."),
]
Draws = Annotated[int | None, Option(help="How many networks to draw. Default: as many as are quick.")]
Seed = Annotated[int, Option(help="The same seed gives the same answer.")]
Table = Annotated[Path | None, Option(help="A CSV file for the whole table. Default: print its top.")]
Rows = Annotated[int, Option(min=1, help="How many rows to print.")]


@writing
def central(
    file: File,
    by: Annotated[
        str, Option(help="degree, betweenness, closeness, harmonic, eigenvector or pagerank.")
    ] = "betweenness",
    top: Annotated[int, Option(help="p_top is the chance of being among this many.")] = 5,
    out: Table = None,
    rows: Rows = 10,
    frames: Annotated[int | None, Option(help="Default: 150, or all ready samples.")] = None,
    seed: Seed = 0,
    dependence: Dependence = "independent",
    layer: Layers = None,
    directed: Directed = None,
    column: Columns = None,
    rule: Rule = None,
    trials: Trials = None,
    mu: Mu = None,
    nodes: Nodes = None,
) -> None:
    """Who is most central in an uncertain network, with rank intervals and the chance of being at the top."""
    from hopscope.engine import nethops
    from hopscope.engine.nethops.answers import words
    from hopscope.engine.nethops.measuring.centrality import check_request

    check_request(by, top)
    graph = _read(file, column, layer, directed=directed, rule=rule, trials=trials, mu=mu, nodes=nodes)
    model: dict[str, Any] = {"dependence": dependence}
    with progress_bar() as progress:
        hops = nethops.animate(graph, frames, seed, progress=progress, **model)
        table = hops.centrality(by, top, progress=progress)
    say(*hops.notes, *[words.WITHIN_REACH] * (by == "closeness"))
    show(words.leaders(table, by, top))
    put(table.reset_index().head(None if out else rows), out)


@writing
def compare(
    file: File,
    second: Annotated[
        Path | None, typer.Argument(help="Another network, which is read the same way.")
    ] = None,
    between: Annotated[
        tuple[str, str] | None,
        Option(metavar="FIRST SECOND", help="With one file, the layers, periods or groups to compare."),
    ] = None,
    by: Annotated[str, Option(help="With one file: layer, or a node attribute that makes groups.")] = "layer",
    statistic: Statistic = "density",
    out: Annotated[
        list[Path] | None,
        Option(help="The two side by side, as for hopscope hops: .html, .gif, .svg. Repeatable."),
    ] = None,
    changes_out: Annotated[
        Path | None, Option(help="A CSV file for every edge that may have changed.")
    ] = None,
    differences_out: Annotated[Path | None, Option(help="A CSV file for the statistic in each draw.")] = None,
    rows: Rows = 10,
    draws: Draws = None,
    seed: Seed = 0,
    dependence: Dependence = "independent",
    layer: Layers = None,
    directed: Directed = None,
    column: Columns = None,
    rule: Rule = None,
    trials: Trials = None,
    mu: Mu = None,
    nodes: Nodes = None,
) -> None:
    """Whether two uncertain networks differ: two files, or two layers, periods or groups of one."""
    import pandas as pd

    from hopscope.engine import nethops
    from hopscope.engine.nethops.answers import words
    from hopscope.engine.nethops.answers.comparison import split_names
    from hopscope.engine.nethops.data.weights import check_comparable
    from hopscope.engine.nethops.exports import check_kind
    from hopscope.engine.nethops.measuring.distribution import describe
    from hopscope.engine.wording import listing

    if "csv" in [check_kind(path) for path in out or []]:
        raise InputError("--out is for a picture. For a table, use --differences-out or --changes-out.")
    if second and (between or by != "layer"):
        raise InputError("Give either a second file, or --between and --by for two parts of one.")
    if second:
        check_comparable(rule, mu)
    reading = {"directed": directed, "rule": rule, "trials": trials, "mu": mu, "nodes": nodes}
    graphs = [_read(path, column, layer, **reading) for path in (file, second) if path]
    if second:
        names = [path.name if file.name != second.name else str(path) for path in (file, second)]
    else:
        if len(names := list(between or split_names(graphs[0], by))) != 2:
            raise InputError(
                f"Choose two with --between, or give a second file. They are: {listing(names, 20)}."
            )
        graphs = list(map(nethops.split(graphs[0], by, names).__getitem__, names))
    options: dict[str, Any] = {"names": names, "draws": draws, "seed": seed, "dependence": dependence}
    measure = statistic_of(statistic, graphs[0].nodes)
    with progress_bar() as progress:
        found = nethops.compare(graphs[0], graphs[1], *measure, progress=progress, **options)
        hops = found.animate(seed=seed, progress=progress) if out else None
    say(*found.notes)
    apart = words.as_difference(found.statistic)
    show(f"{found}\n{words.subtraction(found)}: {describe(apart, found.differences, 'draws')}")
    show(words.distance(found))
    put(found.distances.reset_index(), None)
    if found.sides.shared:
        show(words.changed(found))
    if changes_out or len(found.changes):
        put(found.changes.head(None if changes_out else rows), changes_out)
    if differences_out:
        values = {"first": found.first, "second": found.second, "difference": found.differences}
        write_csv(pd.DataFrame(values), differences_out)
    for path in out or []:
        assert hops is not None
        hops.save(path)
        show(f"Wrote {path}")


@writing
def measure_next(
    file: File,
    statistic: Statistic,
    present: Annotated[
        list[str] | None, Option(metavar="NODE:NODE", help="A known edge. Repeatable.")
    ] = None,
    absent: Annotated[
        list[str] | None, Option(metavar="NODE:NODE", help="A known non-edge. Repeatable.")
    ] = None,
    out: Table = None,
    rows: Rows = 10,
    draws: Draws = None,
    seed: Seed = 0,
    dependence: Dependence = "independent",
    layer: Layers = None,
    directed: Directed = None,
    column: Columns = None,
    rule: Rule = None,
    trials: Trials = None,
    mu: Mu = None,
    nodes: Nodes = None,
) -> None:
    """Which pairs to measure next, to be surer of a statistic."""
    from hopscope.engine import nethops
    from hopscope.engine.nethops.answers import words

    model: dict[str, Any] = {"dependence": dependence}
    graph = _read(file, column, layer, directed=directed, rule=rule, trials=trials, mu=mu, nodes=nodes)
    known = [[two_nodes(pair, graph.nodes) for pair in given or []] for given in (present, absent)]
    name, *about = statistic_of(statistic, graph.nodes)
    graph = nethops.settle(graph, known[0], known[1], **model)
    with progress_bar() as progress:
        table = nethops.measure_next(
            graph, name, *about, draws=draws, seed=seed, details=True, progress=progress, **model
        )
    show(table.attrs["answer"])
    show(words.next_pair(table, nethops.STATISTICS[name], about, directed=graph.directed))
    put(table.head(None if out else rows), out)


def _read(
    file: Path, column: list[str] | None, layers: list[str] | None, **options: Any
) -> "ProbabilisticGraph":
    from hopscope.engine import nethops

    graph = nethops.read(file, columns=dict(pairs(column, "--column probability=score")), **options)
    say(*graph.notes, *graph.doubts)
    return graph.only_layers(layers) if layers else graph
