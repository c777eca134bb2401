"""`hopscope hops`."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hopscope.commands.node_names import statistic_of
from hopscope.commands.terminal import check_outputs, pairs, progress_bar, say, show, writing
from hopscope.engine.errors import InputError
from hopscope.engine.runtime.outputs import save

if TYPE_CHECKING:
    from hopscope.engine.nethops import Hops

Option = typer.Option


@writing
def hops(
    file: Annotated[Path, typer.Argument(help="An edge list, matrix, set of samples, or graph file.")],
    out: Annotated[
        list[Path] | None,
        Option(
            help="A player (.html), an animation (.gif, .mp4), one frame (.svg, .pdf, .png) or statistics "
            "(.csv). Repeatable."
        ),
    ] = None,
    figure_out: Annotated[
        Path | None,
        Option(
            help="A figure for a paper (.pdf, .svg, .png): frames over the first --statistic's distribution."
        ),
    ] = None,
    grid: Annotated[int, Option(help="How many frames the figure has.")] = 6,
    width_mm: Annotated[float, Option(help="The figure's printed width.")] = 180,
    edges_out: Annotated[Path | None, Option(help="A CSV file for every frame's edges.")] = None,
    nodes_out: Annotated[
        Path | None, Option(help="A CSV file for every frame's communities and positions.")
    ] = None,
    directed: Annotated[
        bool | None, Option("--directed/--undirected", help="Default: as the file implies.")
    ] = None,
    column: Annotated[
        list[str] | None,
        Option(metavar="ROLE=NAME", help="Such as probability=score, or key=email for --nodes. Repeatable."),
    ] = None,
    rule: Annotated[
        str | None, Option(help="Turn weights into probabilities: trials, max or exponential.")
    ] = None,
    trials: Annotated[float | None, Option(help="The number of trials, for --rule trials.")] = None,
    mu: Annotated[float | None, Option(help="μ, for --rule exponential. Default: the mean weight.")] = None,
    nodes: Annotated[list[Path] | None, Option(help="A table of node attributes. Repeatable.")] = None,
    partitions: Annotated[Path | None, Option(help="For samples: frame, node, community, x, y.")] = None,
    layer: Annotated[list[str] | None, Option(help="Keep only this layer. Repeatable.")] = None,
    component: Annotated[int | None, Option(help="Keep one component: 1 is the largest.")] = None,
    around: Annotated[str | None, Option(metavar="NODE", help="Keep this node's neighbourhood.")] = None,
    radius: Annotated[int, Option(min=0, help="The neighbourhood's reach, in hops.")] = 2,
    top: Annotated[int | None, Option(help="Keep this many nodes of highest expected degree.")] = None,
    frames: Annotated[int | None, Option(help="Default: 150, or all ready samples.")] = None,
    seed: Annotated[int, Option(help="The same seed gives the same frames.")] = 0,
    dependence: Annotated[str, Option(help="independent, reciprocal or perceiver.")] = "independent",
    reciprocity: Annotated[float, Option(help="From 0 to 1, for --dependence reciprocal.")] = 1.0,
    layout: Annotated[str, Option(help="stress, or two_rows for a bipartite network.")] = "stress",
    colours: Annotated[str, Option(help="Match communities by consensus, or as in the paper.")] = "consensus",
    colour_by: Annotated[str | None, Option(metavar="ATTRIBUTE", help="Default: the community.")] = None,
    size_by: Annotated[str | None, Option(metavar="ATTRIBUTE")] = None,
    label_by: Annotated[str | None, Option(metavar="ATTRIBUTE")] = None,
    detail: Annotated[
        list[str] | None,
        Option(metavar="ATTRIBUTE", help="Also show this in the player's tooltips. Repeatable."),
    ] = None,
    view: Annotated[str, Option(help="animated, static, matrix or static_matrix.")] = "animated",
    alpha: Annotated[
        float | None, Option(help="Anchoring, from 0 to 1. Default: 0.8, or 1 where names show.")
    ] = None,
    seconds: Annotated[float, Option(help="How long each frame shows, from 0.1 to 2.")] = 0.5,
    hulls: Annotated[bool, Option("--hulls", help="Draw a hull around each community.")] = False,
    frame: Annotated[int, Option(min=1, help="The frame to start on, and that of a still.")] = 1,
    path: Annotated[tuple[str, str] | None, Option(metavar="FROM TO", help="Mark a shortest path.")] = None,
    pixels: Annotated[
        tuple[int, int],
        Option(metavar="WIDTH HEIGHT", help="The size of screen that a picture is laid out for."),
    ] = (960, 600),
    dark: Annotated[bool, Option("--dark", help="Draw pictures on a dark background.")] = False,
    statistic: Annotated[
        list[str] | None,
        Option(
            metavar="NAME[:NODE[:NODE]]", help="Summarise and check a statistic, such as shortest_path:3:6."
        ),
    ] = None,
) -> None:
    """Animate an uncertain network. With no output named, writes a player called after FILE."""
    from hopscope.engine import nethops
    from hopscope.engine.nethops.exports import check_figure, check_kind, validated
    from hopscope.engine.render.settings import Canvas, PlayerSettings

    outputs = [(target, check_kind(target)) for target in out or []]
    outputs += [(target, kind) for target, kind in ((edges_out, "edges"), (nodes_out, "nodes")) if target]
    if not outputs and not statistic and not figure_out:
        outputs = [(Path(f"{file.stem}.html"), "html")]
        check_outputs([outputs[0][0]], [given for given in (file, *(nodes or ()), partitions) if given])

    playing = {"view": view, "seconds": seconds, "hulls": hulls, "first_frame": frame - 1, "path": path}
    playing |= {} if alpha is None else {"alpha": alpha}
    canvas = {"pixels": pixels, "dark": dark}
    # These are refused now, and not after the work.
    validated(PlayerSettings, playing)
    validated(Canvas, canvas)
    if figure_out:
        check_figure(check_kind(figure_out), grid, width_mm)

    roles = dict(pairs(column, "--column probability=score"))
    graph = nethops.read(
        file, directed, nodes=nodes, partitions=partitions, columns=roles, rule=rule, trials=trials, mu=mu
    )
    graph = graph.only_layers(layer) if layer else graph
    graph = graph if component is None else graph.component(component)
    graph = graph if around is None else graph.neighbourhood(around, radius)
    graph = graph if top is None else graph.top_nodes(top)
    drawing: dict[str, Any] = {
        "colours": colours,
        "layout": layout,
        "dependence": dependence,
        "reciprocity": reciprocity,
    }
    with progress_bar() as progress:
        try:
            result = nethops.animate(graph, frames, seed, progress=progress, **drawing)
        except nethops.TooLargeError as error:
            raise InputError(f"{error} See --component, --around and --top.") from error
    say(*graph.notes, *graph.doubts, *result.notes)
    show(f"{len(result)} frames of {graph.summary()}.")
    measures = [statistic_of(option, graph.nodes) for option in statistic or []]
    for measure in measures:
        show(_summary(result, *measure))
    look = {"colour": colour_by, "size": size_by, "label": label_by, "details": detail}
    files: list[tuple[Path, str, dict[str, Any]]] = [(target, kind, canvas) for target, kind in outputs]
    if figure_out:
        figure = {"grid": grid, "width_mm": width_mm, "statistic": measures[0] if measures else ("edges",)}
        files.append((figure_out, check_kind(figure_out), figure))
    with warnings.catch_warnings(record=True) as notes:
        for target, kind, own in files:
            save(target, result.export(kind, file.stem, **look, **playing, **own))
            show(f"Wrote {target}")
    say(*dict.fromkeys(str(note.message) for note in notes))


def _summary(result: "Hops", name: str, *nodes: str) -> str:
    from hopscope.engine import nethops
    from hopscope.engine.nethops.answers import words
    from hopscope.engine.nethops.measuring import distribution

    check = nethops.check(result, name, *nodes)
    statistic, values = nethops.STATISTICS[name], result.statistic(name, *nodes)
    sentences = words.answer(statistic, values, nodes), distribution.describe(statistic, values)
    return f"{' '.join([name, *nodes])}: {' '.join(sentences)} {distribution.verdict(statistic, check)}"
