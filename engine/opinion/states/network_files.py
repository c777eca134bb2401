"""The network of influence, from a file."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from hopscope.engine.networks import reading
from hopscope.engine.networks.columns import Columns
from hopscope.engine.networks.edge_table import EdgeTable
from hopscope.engine.networks.indexing import indexed, merged
from hopscope.engine.networks.shapes import nominations
from hopscope.engine.opinion.network import Network, of_distinct_edges
from hopscope.engine.tables.labels import doubts
from hopscope.engine.tables.text import file_path

__all__ = ["from_edge_table", "read_network"]


def read_network(
    path: str | Path, *, directed: bool | None = None, columns: Columns | None = None
) -> Network:
    """Read the network on which states change.

    In a directed network the source influences the target, and a matrix's row influences its columns. In a table
    of nominations, those who are named influence the respondent. A file's layers and times are joined.

    Parameters
    ----------
    path : str or Path
        An edge list, a matrix, or a file in any of the graph formats that the manual lists.
    directed : bool, optional
        By default as the file declares, and otherwise undirected.
    columns : dict, optional
        Columns by role, such as ``{"weight": "calls"}``, with None for a role that has none. It also settles a
        table that allows two readings.

    Returns
    -------
    Network
        The first of its `notes` says how the file was read.

    Raises
    ------
    InputError
        If the file cannot be read, or allows two readings. The message gives the `columns` for each.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder) / "ties.csv"
    ...     _ = path.write_text("source,target,age\\nAnn,Bo,31\\nBo,Cy,45\\n")
    ...     network = read_network(path)
    >>> print(network.notes[0])
    Read ties.csv as an edge list, undirected: source, target. Not used: age.
    """
    path = file_path(path, "A networkx graph goes straight to opinion.monitor and the like.")
    return from_edge_table(reading.read(path, columns), directed)


def from_edge_table(edges: EdgeTable, directed: bool | None) -> Network:
    directed = bool(edges.directed if directed is None else directed)
    edges = edges.without("layer", "time", "perceiver", "frame", *["probability"] * ("weight" in edges.roles))
    rows, weights = indexed(edges), None
    if role := edges.first_role("weight", "probability"):
        weights = rows.edges.rows.numbers(edges.roles[role], missing_ok=True)
        if not edges.has_row_numbers:  # in a graph file, as in networkx, an edge with no weight weighs 1
            weights = np.nan_to_num(weights, nan=1)
        if (bad := ~(weights >= 0)).any():
            raise rows.error(
                int(bad.argmax()), "a weight says how strong an influence is. It cannot be negative or empty."
            )
    nodes, ends = rows.nodes, rows.ends
    # States with no names follow the order of a matrix, or of any file that lists all its nodes.
    if len(edges.nodes) == len(nodes) and set(edges.nodes) == set(nodes):
        nodes, ends = list(edges.nodes), pd.Index(edges.nodes).get_indexer(nodes)[ends]
    is_turned = directed and edges.form == nominations.FORM
    found = merged(
        ends[:, ::-1] if is_turned else ends, len(nodes), directed, values=weights, mirrored=edges.mirrored
    )
    notes = (*edges.notes(directed), *doubts(nodes, "nodes"), *rows.notes, *found.notes)
    notes += ("Influence runs from those who are named to those who name them.",) * is_turned
    notes += ("Where rows give one edge different weights, it has the largest.",) * bool(found.conflict)
    return replace(of_distinct_edges(nodes, found, directed), notes=notes)
