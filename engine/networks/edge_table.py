"""The one form that every network file, DataFrame and networkx graph is brought to."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from hopscope.engine.networks.columns import ROLES, Columns, row_names
from hopscope.engine.tables.header import plain_name
from hopscope.engine.tables.labels import plain_text
from hopscope.engine.tables.reader import Table
from hopscope.engine.wording import listing

__all__ = ["EDGE_LIST", "EdgeTable", "declared"]

EDGE_LIST = "an edge list"


@dataclass(frozen=True, eq=False)
class EdgeTable:
    """A network as it was read, with all its columns, before any engine has checked or merged its rows."""

    rows: Table
    roles: Mapping[str, str] = field(default_factory=dict)
    """Role → column. It is empty for a table that has only been opened."""
    form: str = EDGE_LIST
    """What the file was read as, in words."""
    directed: bool | None = None
    """What the file itself says, if it does."""
    nodes: Sequence[str] = ()
    """The nodes that it names outside its rows, in its own order."""
    attributes: Table | None = None
    """A row for each node, named in the column "node"."""
    ids: Mapping[str, str] = field(default_factory=dict)
    """Id → name, where the nodes have been given their names."""
    categories: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By column, the layers or perceivers that the file declares, though they may have no row."""
    chosen: Columns = field(default_factory=dict)
    """The roles that the user gave."""
    scale: float = 1
    """The value that stands for a probability of 1."""
    mirrored: bool = False
    """Whether the format itself lists an undirected edge both ways, as a matrix does."""
    gaps: np.ndarray | None = None
    """The cells left empty in a matrix that writes its zeros, as pairs of positions in `nodes`."""
    has_row_numbers: bool = True
    """Whether the rows' numbers are the file's, and so worth naming in an error."""
    is_file: bool = True

    @property
    def name(self) -> str:
        return self.rows.name

    @property
    def end_roles(self) -> tuple[str, str]:
        """Where hyperedges cannot be used, their members are joined to them as in a bipartite network."""
        return ("hyperedge", "node") if "hyperedge" in self.roles else ("source", "target")

    @property
    def spare_columns(self) -> list[str]:
        """The columns with no role, less one that only numbers the rows."""
        taken = {*self.roles.values(), row_names(self.rows)}
        return [column for column in self.rows.columns if column not in taken]

    def first_role(self, *roles: str) -> str | None:
        return next((role for role in roles if role in self.roles), None)

    def without(self, *roles: str) -> "EdgeTable":
        """The same rows, for an engine that has no use for these roles."""
        return replace(self, roles={role: c for role, c in self.roles.items() if role not in roles})

    def with_note(self, note: str) -> "EdgeTable":
        return replace(self, rows=replace(self.rows, notes=(*self.rows.notes, note)))

    def with_directions(self, is_arc: np.ndarray) -> "EdgeTable":
        """Directed if any row is an arc. The other rows then go both ways."""
        if is_arc.all() or not is_arc.any():
            return replace(self, directed=bool(is_arc.any()))
        return self.with_both_ways(~is_arc)

    def with_both_ways(self, undirected: np.ndarray) -> "EdgeTable":
        """As a directed network, in which these rows are listed again the other way round."""
        data, (source, target) = self.rows.data, (self.roles[end] for end in self.end_roles)
        turned = data[undirected].rename(columns={source: target, target: source})
        both = replace(self.rows, data=pd.concat([data, turned]))
        return replace(self, rows=both, directed=True, mirrored=True)

    def notes(self, directed: bool) -> tuple[str, ...]:
        """One line on how the file was read, and then what the reader passed over."""
        shown = {
            role: self.roles[role]
            for role in ROLES
            if role in self.roles and (self.form == EDGE_LIST or self.roles[role] not in ("source", "target"))
        }
        parts = [
            role if plain_name(column) == role else f'{role} from "{column}"'
            for role, column in shown.items()
        ]
        spare, notes = self.spare_columns, self.rows.notes
        if self.gaps is not None:
            rows = listing([self.nodes[row] for row in np.unique(self.gaps[:, 0])], 5)
            notes += (f"Empty cells are read as no tie. They are in the rows of: {rows}.",)
        if not self.is_file and not spare and parts == list(shown):
            return notes
        name = self.name if self.is_file else self.name[0].lower() + self.name[1:]
        line = f"Read {name} as {self.form}, {'directed' if directed else 'undirected'}"
        line += f": {', '.join(parts)}." if parts else "."
        return (line + f" Not used: {listing(spare, 5)}." * bool(spare), *notes)


def declared(
    name: str, form: str, data: pd.DataFrame, nodes: Iterable[str] | pd.DataFrame = (), **fields: Any
) -> EdgeTable:
    """The edges of a format that names its own parts: a column called after a role has that role.

    `nodes` lists the nodes, or has a column "node" beside their attributes. Labels are taken as they stand.
    """
    ends = {end: plain_text(data[end].astype("str")) for end in ("source", "target")}
    rows = Table(name, data.assign(**ends), verbatim=("source", "target", "layer", "perceiver"))
    listed = nodes if isinstance(nodes, pd.DataFrame) else pd.DataFrame({"node": list(nodes)})
    listed = listed.assign(node=plain_text(listed["node"].astype("str")))
    attributes = replace(Table.from_pandas(listed, name), verbatim=("node",))
    return EdgeTable(
        rows,
        fields.pop("roles", None) or {role: role for role in ROLES if role in data},
        form,
        nodes=listed["node"].tolist(),
        attributes=attributes if len(listed) and len(listed.columns) > 1 else None,
        **fields,
    )
