"""Choosing a network, and showing how its files were read."""

from dataclasses import replace
from typing import Any

import streamlit as st

from hopscope.dashboard import describing, network_file, picker
from hopscope.dashboard.shell.memory import remembered
from hopscope.dashboard.widgets import forget_on_change, kept, plain
from hopscope.engine import multiplex
from hopscope.engine.multiplex import Multiplex
from hopscope.engine.multiplex.data import reading
from hopscope.engine.multiplex.data.building import build
from hopscope.engine.multiplex.methods import registry
from hopscope.engine.multiplex.temporal import slices
from hopscope.engine.reports import call

__all__ = ["choose"]

_FORMATS = (
    "A table with the columns layer, source and target, or one file for each layer. With a time column in place "
    f"of the layer, the next slice of time is predicted. {network_file.FORMATS} "
    "Files whose names end in nodes or layers give labels and attributes."
)
_COLUMNS = network_file.Choices("multiplex.{}_column", ("layer", "source", "target", "time", "weight"))
_DIRECTIONS = {"auto": "Automatic", "directed": "Directed", "undirected": "Undirected"}
_KINDS = {"auto": "Automatic", "ties": "Kinds of tie", "times": "Slices of time"}
_ABOUT_ONE_NETWORK = [
    f"multiplex.{name}" for name in ("layers", "node", "node_name", "date_order", "direction")
] + _COLUMNS.keys
_DATE_ORDERS = {"auto": "Automatic", "day": "Day first", "month": "Month first"}


def choose() -> Multiplex | None:
    """The network that the sidebar asks for, or None until there are files."""
    with st.sidebar:
        if chosen := picker.dataset("multiplex", multiplex.DATASETS, "Network"):
            paths, node_table = [], []
        else:
            paths = picker.files("multiplex.network", "Edge files", several=True, help=_FORMATS)
            about = "A row for each node, with any label, coordinates and attributes."
            node_table = picker.files("multiplex.nodes", "Node table (optional)", help=about)
    if chosen:
        forget_on_change("multiplex:network", chosen.key, *_ABOUT_ONE_NETWORK)
        describing.note_reading("multiplex", "net")
        return _introduced(chosen.title, picker.reading(chosen.load)())
    if not paths:
        st.info(f"Add your files in the sidebar. {_FORMATS}", icon=":material/upload_file:")
        return None
    forget_on_change("multiplex:network", paths[0], *_ABOUT_ONE_NETWORK)
    direction = _option(
        "Direction",
        _DIRECTIONS,
        "multiplex.direction",
        "As the file declares. Otherwise directed if some pairs are listed both ways and others one way.",
    )
    kind = _option(
        "Layers are", _KINDS, "multiplex.kind", "Slices of time, if their column has a name such as date."
    )
    files, lists = reading.edge_files(paths), reading.companions(paths)
    lists["nodes"] = [*node_table, *lists["nodes"]]
    directed, convert = {"directed": True, "undirected": False}.get(direction), picker.reading(build, *paths)
    net = network_file.read(
        files,
        _COLUMNS,
        lambda tables: convert(tables, directed, lists["nodes"], lists["layers"]),
        expects=reading.expects(files),
        nodes=lists["nodes"],
    )
    if net is None:
        return None
    given = {"nodes": next(iter(node_table), None), "columns": _COLUMNS.columns() or None}
    read = call("multiplex.read", paths=paths, directed=directed, **given)
    describing.note_reading("multiplex", "net", f"net = {read}")
    if kind == "times" or (kind == "auto" and net.timed):
        period = _option(
            "Merge dates by",
            {"auto": "Automatic"} | {p: p.title() for p in slices.PERIODS},
            "multiplex.period",
        )
        order = _option("Dates such as 01/02/2025", _DATE_ORDERS, "multiplex.date_order")
        merging: dict[str, Any] = {
            "period": None if period == "auto" else period,
            "day_first": {"day": True, "month": False}.get(order),
        }
        net = picker.reading(multiplex.in_time_order, *paths)(net, **merging)
        describing.note_step("multiplex", f"net = {call('multiplex.in_time_order', 'net', **merging)}")
    elif net.timed:
        net = remembered(replace)(net, timed=False)
        describing.note_step(
            "multiplex", "from dataclasses import replace", "net = replace(net, timed=False)"
        )
    registry.check_size(net)
    return _introduced("Your network", net)


def _introduced(name: str, net: Multiplex) -> Multiplex:
    st.caption(plain(" ".join([f"{name} · {net.summary}.", *net.notes])))
    return net


def _option(label: str, titles: dict[str, str], key: str, help: str | None = None) -> str:
    return st.sidebar.selectbox(
        label, list(titles), format_func=titles.__getitem__, help=help, **kept(key, "auto")
    )
