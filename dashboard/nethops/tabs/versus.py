"""Choosing the two networks to compare: layers or periods, groups of nodes, or a second network."""

from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hopscope.dashboard import picker
from hopscope.dashboard.nethops import data
from hopscope.dashboard.nethops.recipes import Recipe
from hopscope.dashboard.nethops.tabs.view import View
from hopscope.dashboard.shell import access
from hopscope.dashboard.shell.memory import remembered
from hopscope.dashboard.widgets import kept, plain
from hopscope.engine import nethops
from hopscope.engine.errors import InputError
from hopscope.engine.nethops.answers.comparison import LAYER, split_names
from hopscope.engine.nethops.data import storing

__all__ = ["FILE", "KEYS", "OTHER", "Two", "choose"]

OTHER = "nethops.other"
KEYS = ("nethops.versus", "nethops.first", "nethops.second", "nethops.other_data", f"{OTHER}.uploads")
FILE, _DATASET, _SPLIT = "file", "data set", "by "
_MOST_GROUPS = 50


@dataclass(frozen=True)
class Two:
    graphs: tuple[nethops.ProbabilisticGraph, nethops.ProbabilisticGraph]
    names: tuple[str, str]
    program: str
    """Python that goes on from `graph`, and gives `first` and `second`."""
    attribute: str | None = None
    """The one that makes the groups."""
    is_upload: bool = False
    are_inferred: bool = False
    """Whether each was inferred afresh, so that neither can be had from `graph`."""


def choose(view: View, details: DeltaGenerator) -> Two | None:
    """None until there are two. How a second file was read is shown in `details`."""
    observed = data.observed_layers()
    has_layers = len(observed or view.graph.layer_names) > 1
    ways = {_SPLIT + LAYER: "Two layers or periods"} if has_layers else {}
    for by in remembered(_groupings)(view.graph):
        ways.setdefault(_SPLIT + by, f"Two groups by {by}")
    ways |= {FILE: "With another file", _DATASET: "With a data set"}
    with (row := st.container(horizontal=True, vertical_alignment="bottom")):
        hint = "For periods in one file, choose their column as the layer column, where it says how the file was read."
        way = _box("Compare", ways, "nethops.versus", help=hint)
    if way == FILE:
        return _with_file(view, row, details)
    with row:
        if way == _SPLIT + LAYER and len(observed) > 1:
            return _two_inferred(view, observed)
        return _with_dataset(view) if way == _DATASET else _two_parts(view, way.removeprefix(_SPLIT))


def _groupings(graph: nethops.ProbabilisticGraph) -> list[str]:
    """The attributes that make a few groups, those with fewest first."""
    counts = {name: len(split_names(graph, name)) for name in graph.attributes}
    few = [name for name, count in counts.items() if 1 < count <= min(_MOST_GROUPS, len(graph.nodes) / 2)]
    return sorted(few, key=counts.__getitem__)


def _box(label: str, titles: dict[str, str], key: str, usual: int = 0, **options: Any) -> str:
    if st.session_state.get(key) not in titles:
        st.session_state[key] = list(titles)[usual]
    return st.selectbox(label, list(titles), format_func=titles.__getitem__, **options, **kept(key))


def _two_of(names: list[str]) -> list[str]:
    values = {name: name for name in names}
    return [
        _box(label, values, f"nethops.{label.lower()}", at) for at, label in enumerate(("First", "Second"))
    ]


def _two_inferred(view: View, layers: list[str]) -> Two:
    names = _two_of(layers)
    if view.graph is not view.unsettled:
        raise InputError("Each layer is inferred afresh, so take back the pairs that you set.")
    (first, one), (second, other) = (
        _cut_alike(view, *data.infer_layer(name, view.graph.directed), variable)
        for name, variable in zip(names, ("first", "second"), strict=True)
    )
    return Two((first, second), (names[0], names[1]), f"{one}\n{other}", are_inferred=True)


def _cut_alike(
    view: View, graph: nethops.ProbabilisticGraph, source: str, variable: str
) -> tuple[nethops.ProbabilisticGraph, str]:
    """The same layers and nodes as were chosen of the view's network, and Python that sets `variable` to that."""
    program, layers = f"{variable} = {source}", st.session_state.get("nethops.layers")
    if layers and graph.layer_names:
        graph, program = remembered(graph.only_layers)(layers), f"{program}.only_layers({layers!r})"
    shared = sorted(set(view.graph.nodes) & set(graph.nodes))
    if shared and st.session_state.get("nethops.part", "all") != "all":
        graph = remembered(graph.subgraph)(shared)
        program += f"\n{variable} = {variable}.subgraph(set(graph.nodes) & set({variable}.nodes))"
    return graph, program


def _two_parts(view: View, by: str) -> Two:
    chosen = _two_of(split_names(view.graph, by))
    parts = remembered(nethops.split)(view.graph, by, chosen)
    is_layer = by == LAYER and bool(view.graph.layer_names)
    first, second = (name if is_layer or not name[0].isdigit() else f"{by} {name}" for name in chosen)
    program = (
        f"parts = nethops.split(graph, {by!r})\nfirst, second = parts[{chosen[0]!r}], parts[{chosen[1]!r}]"
    )
    return Two((parts[chosen[0]], parts[chosen[1]]), (first, second), program, None if is_layer else by)


def _with_dataset(view: View) -> Two:
    titles = {key: dataset.title for key, dataset in nethops.DATASETS.items()}
    key = _box("Second", titles, "nethops.other_data", disabled=not access.current().has_all_pages)
    other = picker.reading(nethops.DATASETS[key].load)()
    return Two(
        (view.graph, other),
        (view.name, titles[key]),
        f"first, second = graph, {Recipe(None, key=key).source()}",
    )


def _with_file(view: View, row: DeltaGenerator, details: DeltaGenerator) -> Two | None:
    has_file = st.session_state.get(f"{OTHER}.uploads")
    with row.popover("The second file", icon=":material/upload:") if has_file else st.container():
        files = picker.files(
            OTHER, "Second network", help="It is read as the first was. Nodes match by label."
        )
    if not files:
        st.markdown(
            f"Upload a second network, to play it beside **{plain(view.name)}** and see how they differ."
        )
        return None
    if (found := data.read_like_first(files[0], view.graph, details)) is None:
        return None
    second, program = _cut_alike(view, *found, "second")
    name = "Part of " * (second is not found[0]) + files[0].name.removesuffix(storing.SUFFIX)
    return Two((view.graph, second), (view.name, name), f"first = graph\n{program}", is_upload=True)
