"""Choosing the network: a data set or files, how to read them, and which part to play."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hopscope.dashboard import network_file, picker
from hopscope.dashboard.nethops import inference, recipes
from hopscope.dashboard.nethops.recipes import Recipe
from hopscope.dashboard.shell import access, navigation
from hopscope.dashboard.shell.memory import remembered
from hopscope.dashboard.widgets import forget_on_change, kept, plain, progress_bar
from hopscope.engine import nethops
from hopscope.engine.datasets import DataSet
from hopscope.engine.nethops import limits
from hopscope.engine.nethops.data import storing, weights
from hopscope.engine.nethops.data.reading import expects, from_edge_table
from hopscope.engine.nethops.inference import shapes
from hopscope.engine.nethops.inference.inferring import from_observations
from hopscope.engine.networks.edge_table import EdgeTable
from hopscope.engine.networks.formats import open_file

__all__ = ["ROLES", "choose", "choose_part", "infer_layer", "observed_layers", "read_like_first"]

_FORMS = f"""\
**Upload a network in the sidebar.** {network_file.FORMATS}

| You have | Columns |
|---|---|
| An edge list | `source`, `target`, `probability`; `layer` if there are several |
| How often each pair was seen | `source`, `target`, `count`; `trials` or `effort` if it varies |
| A contact log | `time`, `source`, `target` |
| Who was in each group | A column of 0 and 1 for each individual |
| A survey of people's own ties | `respondent`, `source`, `target` |
| Measurements to correlate | A column for each variable |
| An adjacency matrix | The nodes' labels down the side and across the top |
| Ties as several people perceive them | `perceiver`, `source`, `target` |
| Samples from your own model | `frame`, `source`, `target` |
| A hypergraph | `hyperedge`, `node`, `probability` |
"""
ROLES = ("source", "target", "probability", "layer", "perceiver", "frame", "hyperedge", "node")
_DIRECTIONS = {"auto": "As the file implies", True: "Directed", False: "Undirected"}
_VALUES = {"auto": "As the file implies", "none": "Probabilities", "infer": "Observations, to infer from"}
_VALUES |= {key: f"Weights: assume p = {formula}" for key, formula in weights.RULES.items()}
_ABOUT_ONE_NETWORK = [
    f"nethops.{name}"
    for name in ("directed", "layers", "part", "component", "centre", "node0", "node1", "two_rows", "frames")
]
_HEAVY_CELLS = 2000
_PARTS = {
    "all": "All of it",
    "component": "A component",
    "neighbourhood": "A neighbourhood",
    "top": "The top nodes",
}


def choose(preview: DeltaGenerator) -> tuple[nethops.ProbabilisticGraph, str] | None:
    """The network and its name, or None until there is one. What a file holds is shown in `preview`."""
    with st.sidebar:
        dataset = picker.dataset("nethops", list(nethops.DATASETS.values()), "Network")
    if dataset:
        forget_on_change("nethops:network", dataset.key, *_ABOUT_ONE_NETWORK)
        return _built_in(dataset), dataset.title
    with st.sidebar:
        files = picker.files("nethops.network", "Network file")
        seconds = picker.files(
            "nethops.nodes",
            "Node table (optional)",
            several=True,
            help="A row of attributes for each node. For samples, also rows of frame, node, community, x and y.",
        )
    if not files:
        preview.markdown(_FORMS)
        return None
    path = files[0]
    forget_on_change("nethops:network", path, *_ABOUT_ONE_NETWORK)
    if path.suffix == storing.SUFFIX:
        graph = picker.reading(_unpacked, path)(path)
        recipes.record(Recipe(path))
        inference.warn(graph.doubts)
        if seconds:
            st.warning(plain(f"{path.name} is a finished network, so it takes no node table."))
        return graph, path.stem
    uploaded = _uploaded(path, seconds, preview)
    return None if uploaded is None else (uploaded, path.name)


def read_like_first(
    path: Path, like: nethops.ProbabilisticGraph, details: DeltaGenerator
) -> tuple[nethops.ProbabilisticGraph, str] | None:
    """A second network and the Python that gives it, or None while a question about it stands on the page.

    It has the first's choice of columns if it has the same ones, and the first's node tables if it shares a node.
    """
    if path.suffix == storing.SUFFIX:
        return picker.reading(_unpacked, path)(path), Recipe(path).graph_source()
    first = recipes.current()
    read_from = first.path if first.path and first.path.suffix != storing.SUFFIX else None
    options: dict[str, Any] = (first.options if read_from else {}) | {"directed": like.directed}
    weights.check_comparable(options.get("rule"), options.get("mu"))
    columns, nodes = options.pop("columns", {}), options.pop("nodes", None)
    is_alike = read_from and {*_opened(read_from).rows.columns} == {*_opened(path).rows.columns}
    choices = network_file.Choices(f"{_own(path)}.other_column.{{}}", ROLES, columns if is_alike else {})
    is_inferred = first.is_inferred if read_from else _looks_raw(path, choices.columns())

    def made(edges: EdgeTable) -> nethops.ProbabilisticGraph:
        if is_inferred:
            return _fitted(edges, options).graph
        return picker.reading(from_edge_table, path)(edges, **options)

    def convert(tables: list[EdgeTable]) -> nethops.ProbabilisticGraph:
        graph = made(tables[0])
        if nodes and not set(graph.nodes).isdisjoint(like.nodes):
            options["nodes"] = nodes
            graph = made(tables[0])
        return graph

    how: dict[str, Any] = (
        {"interpret": shapes.interpret} if is_inferred else {"expects": expects(options.get("rule"))}
    )
    graph = network_file.read([path], choices, convert, details=details, **how)
    recipe = Recipe(path, is_inferred, options | {"columns": choices.columns()})
    return None if graph is None else (graph, recipe.graph_source())


def observed_layers() -> list[str]:
    """The layers, periods or questions in the observations that the network was inferred from."""
    from hopscope.engine.nethops.inference.tallying import layer_names

    return remembered(layer_names)(_observed()) if recipes.current().is_inferred else []


def infer_layer(name: str, directed: bool) -> tuple[nethops.ProbabilisticGraph, str]:
    """The network that one of `observed_layers` gives by itself, and the Python for it."""
    first = recipes.current()
    recipe = replace(first, options=first.options | {"layers": [name], "directed": directed}, part="")
    return _fitted(_observed(), recipe.options).graph, recipe.graph_source()


def _observed() -> EdgeTable:
    if (recipe := recipes.current()).path is None:
        return picker.reading(_observations)(recipe.key)
    return picker.reading(shapes.interpret, recipe.path)(
        _opened(recipe.path), recipe.options["columns"], None
    )


def _opened(path: Path) -> EdgeTable:
    return picker.reading(open_file, path)(path)


def _own(path: Path) -> str:
    """Choices belong to one file: a rule for its counts must not quietly rescale the next one's probabilities."""
    return f"nethops.{path.parents[1].name[-8:]}"


def _built_in(dataset: DataSet[nethops.ProbabilisticGraph]) -> nethops.ProbabilisticGraph:
    if dataset.key not in nethops.OBSERVATIONS:
        recipes.record(Recipe(None, key=dataset.key))
        return picker.reading(dataset.load)()
    edges = picker.reading(_observations)(dataset.key)
    options = inference.settings(edges, f"nethops.{dataset.key}")
    return _inferred(edges, Recipe(None, True, options, dataset.key))


def _observations(key: str) -> EdgeTable:
    return shapes.interpret(open_file(nethops.OBSERVATIONS[key].fetch()))


def _uploaded(path: Path, seconds: list[Path], preview: DeltaGenerator) -> nethops.ProbabilisticGraph | None:
    own = _own(path)
    with st.sidebar:
        values, options = _reading_options(own)
    choices = network_file.Choices(f"{own}.column.{{}}", ROLES)
    # A view that was shared when a graph file's nodes went by their ids has every column, and no choice of names.
    if st.session_state.get(choices.key("source")):
        st.session_state.setdefault(choices.key("label"), network_file.NONE)

    def given() -> dict[str, Any]:
        return {"columns": choices.columns(), "nodes": seconds or None}

    def infer(tables: list[EdgeTable]) -> nethops.ProbabilisticGraph:
        settings = {"directed": options["directed"], **inference.settings(tables[0], own)}
        return _inferred(tables[0], Recipe(path, True, given() | settings))

    def read(tables: list[EdgeTable]) -> nethops.ProbabilisticGraph:
        recipes.record(Recipe(path, False, given() | options))
        graph = picker.reading(from_edge_table, path, *seconds)(tables[0], nodes=seconds, **options)
        st.caption(plain(" ".join(graph.notes)))
        is_plain = graph.observations is None and graph.hyperedges is None
        if len(graph.edges) and is_plain and graph.probability.min() == 1:
            _offer_prediction(options["directed"], choices)
        return graph

    shown: dict[str, Any] = {"nodes": seconds, "details": preview}
    if values == "infer" or (values == "auto" and _looks_raw(path, choices.columns())):
        return network_file.read([path], choices, infer, interpret=shapes.interpret, **shown)
    return network_file.read([path], choices, read, expects=expects(options["rule"]), **shown)


def _looks_raw(path: Path, columns: dict[str, Any]) -> bool:
    return picker.reading(shapes.looks_raw, path)(_opened(path), columns)


def _inferred(edges: EdgeTable, recipe: Recipe) -> nethops.ProbabilisticGraph:
    recipes.record(recipe)
    inferred = _fitted(edges, recipe.options)
    if recipe.path:
        st.caption(plain(" ".join(inferred.graph.notes)))
    python = f"from hopscope.engine import nethops\n\ninferred = {recipe.source()}\nprint(inferred.summary())"
    inference.show(inferred, python)
    return inferred.graph


def _fitted(edges: EdgeTable, options: dict[str, Any]) -> nethops.Inferred:
    options = {name: value for name, value in options.items() if name != "columns"}  # `edges` have those
    is_heavy = edges.rows.data.size > _HEAVY_CELLS or bool(options.get("nodes"))
    with progress_bar() as progress:
        return remembered(from_observations, heavy=is_heavy, waiting=progress)(
            edges, progress=progress, **options
        )


def _unpacked(path: Path) -> nethops.ProbabilisticGraph:
    return storing.from_bytes(path.read_bytes())


def _reading_options(own: str) -> tuple[str, dict[str, Any]]:
    """What the values are, and the arguments of `nethops.read`."""
    directed = st.selectbox(
        "Direction",
        list(_DIRECTIONS),
        format_func=_DIRECTIONS.__getitem__,
        **kept("nethops.directed", "auto"),
    )
    rule = st.selectbox(
        "The values are", list(_VALUES), format_func=_VALUES.__getitem__, **kept(f"{own}.rule")
    )
    options: dict[str, Any] = {
        "directed": None if directed == "auto" else directed,
        "rule": rule if rule in weights.RULES else None,
    }
    if rule == "trials":
        options["trials"] = st.number_input("Trials", min_value=1, value=None, **kept(f"{own}.rule_trials"))
    if rule == "exponential":
        mu = st.number_input(
            "μ", min_value=0.0, value=None, placeholder="The mean weight", **kept(f"{own}.rule_mu")
        )
        options["mu"] = mu
    return rule, options


def _offer_prediction(directed: bool | None, choices: network_file.Choices) -> None:
    """Where every edge is certain, what is left in doubt is the edges that the file lacks."""
    if not navigation.may_open("multiplex", access.current()):
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown("Every edge is certain, so all the frames are alike. Which links may be missing?")
        if st.button(
            "Predict its missing links", icon=":material/add_link:", type="primary", key="nethops:predict"
        ):
            state = {
                "multiplex.data": picker.OWN_FILES,
                "multiplex.network.uploads": st.session_state["nethops.network.uploads"],
                "multiplex.nodes.uploads": st.session_state.get("nethops.nodes.uploads", [])[:1],
                "multiplex.direction": {None: "auto", True: "directed", False: "undirected"}[directed],
                "multiplex.answered_column": choices.columns(),
            }
            navigation.open_page("multiplex", state)


def choose_part(graph: nethops.ProbabilisticGraph) -> nethops.ProbabilisticGraph:
    """The part to play. For a network past the limit, the choice is offered in the page itself."""
    too_large = len(graph.nodes) > limits.MAX_NODES or len(graph.edges) > limits.MAX_EDGES
    layers, size, centre = None, None, ""
    with st.container(border=True) if too_large else st.sidebar.expander("Part of the network"):
        if len(graph.layer_names) > 1:
            layers = st.multiselect(
                "Layers", graph.layer_names, placeholder="All", **kept("nethops.layers", [])
            )
        part = st.radio(
            "Play",
            list(_PARTS),
            format_func=_PARTS.__getitem__,
            horizontal=too_large,
            **kept("nethops.part", "all"),
        )
        if part == "component":
            size = st.number_input("Which, from the largest", min_value=1, **kept("nethops.component", 1))
        elif part == "top":
            size = st.number_input(
                "How many, by expected degree", 1, limits.MAX_NODES, 200, **kept("nethops.top")
            )
        elif part == "neighbourhood":
            centre = _centre(graph)
            size = st.number_input("Hops", 1, 20, 1, **kept("nethops.hops"))
    cut = {"component": f"component({size})", "top": f"top_nodes({size})"}
    cut["neighbourhood"] = f"neighbourhood({centre!r}, {size})"
    recipes.record_part(f".only_layers({layers!r})" * bool(layers) + (f".{cut[part]}" if part in cut else ""))
    return _part(graph, layers, part, size, centre)


def _centre(graph: nethops.ProbabilisticGraph) -> str:
    """The label of the node that was typed, by its label or by its name on screen."""
    column, busiest = st.session_state.get("nethops.label"), graph.expected_degree().argmax()
    names = graph.attributes[column].tolist() if column in graph.attributes else graph.nodes
    usual = names[busiest] or graph.nodes[busiest]
    if not (
        typed := st.text_input("Around the node", placeholder=usual, **kept("nethops.centre", "")).strip()
    ):
        return graph.nodes[busiest]
    return graph.nodes[names.index(typed)] if names.count(typed) == 1 and typed not in graph.nodes else typed


@remembered
def _part(
    graph: nethops.ProbabilisticGraph, layers: list[str] | None, part: str, size: int | None, centre: str
) -> nethops.ProbabilisticGraph:
    whole = graph.only_layers(layers) if layers else graph
    if size is None:
        return whole
    if part == "neighbourhood":
        return whole.neighbourhood(centre, size)
    return whole.component(size) if part == "component" else whole.top_nodes(size)
