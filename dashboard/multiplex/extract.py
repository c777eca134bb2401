"""What a guest link carries of somebody's own network: its edges, and the attributes that the stack uses."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from hopscope.dashboard.shell import extracts
from hopscope.dashboard.shell.memory import remembered
from hopscope.engine.multiplex import Multiplex
from hopscope.engine.multiplex.methods.stack import attributes
from hopscope.engine.multiplex.prediction.missingness import Missingness
from hopscope.engine.tables.dates import parse_dates
from hopscope.engine.tables.spreadsheet import to_csv
from hopscope.engine.wording import listing

__all__ = ["offer"]


def offer(missing: Missingness) -> None:
    net, used = missing.net, _used_attributes(missing.net)
    shown = net.summary + " with their weights" * net.is_weighted
    shown += f", and the nodes' {listing(used, attributes.MAX_ATTRIBUTES)}" * bool(used)
    given = {"unobserved": missing.unobserved, "non_edges": missing.absent}
    pairs = {name: keys for name, keys in given.items() if st.session_state.get(f"multiplex.{name}.uploads")}
    extracts.offer(extracts.Extract(shown, partial(_cut, net, used, pairs)))


@remembered
def _used_attributes(net: Multiplex) -> list[str]:
    return [attribute.name for attribute in attributes.usable(net)]


def _cut(
    net: Multiplex, used: list[str], pairs: dict[str, np.ndarray], state: dict[str, Any], _: list[str]
) -> tuple[dict[str, Any], extracts.Files]:
    nodes = pd.concat([pd.DataFrame({"id": net.nodes}), net.attributes[used]], axis=1)
    if net.coordinates is not None:
        nodes[["longitude", "latitude"]] = net.coordinates
    ends = net.edges
    if net.sides is not None and (net.sides >= 0).all():
        nodes["bipartite"] = net.sides
    elif net.sides is not None:  # the reader knows the sides by which column a node is in
        ends = np.where(net.sides[ends[:, 1:2]] == 1, ends[:, [0, 2, 1]], ends)
    edges = net.to_pandas(ends).rename(columns={"layer": "time" if net.timed else "layer"})
    if net.weights is not None:
        edges["weight"] = net.weights
    tables = {"ties": edges, "ties_nodes": nodes, "ties_layers": pd.DataFrame({"id": net.layers})}
    files = {"multiplex.network": {f"{name}.csv": to_csv(table) for name, table in tables.items()}}
    for name, keys in pairs.items():
        files[f"multiplex.{name}"] = {f"{name}.csv": to_csv(net.to_pandas(net.pairs(keys)))}

    state = {key: value for key, value in state.items() if not key.endswith("_column")}
    state |= {"multiplex.direction": "directed" if net.directed else "undirected", "multiplex.kind": "auto"}
    # The slices are merged already. Only those still named by dates would be merged further unless told.
    if (
        state.get("multiplex.period", "auto") != "auto"
        and parse_dates(pd.Series(net.layers, dtype="str")).isna().any()
    ):
        state["multiplex.period"] = "auto"
    return state, files
