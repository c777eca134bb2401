"""Which column of a list of edges plays which role: as the user says, by its name, or by its place."""

import re
from dataclasses import replace
from typing import Literal, TypeAlias

import numpy as np

from hopscope.engine.errors import InputError
from hopscope.engine.networks.columns import (
    LAYER_LIKE,
    ROLES,
    SOURCE,
    TARGET,
    Columns,
    kind_of,
    overlap,
    row_names,
    sample,
)
from hopscope.engine.networks.edge_table import EdgeTable
from hopscope.engine.networks.questions import AmbiguousColumns
from hopscope.engine.tables.header import plain_name
from hopscope.engine.tables.reader import Table
from hopscope.engine.wording import listing

__all__ = ["NUMBERS", "Expects", "with_roles"]

Expects: TypeAlias = Literal["weights", "layers"] | None
"""What a caller knows of the column beside an edge's ends: it has a rule for weights, or it needs layers."""
NUMBERS = ("flags", "integers", "fractions")
_VALUES = ("probability", "weight")
_OF_EDGES = (*_VALUES, "layer", "time")
_OBSERVERS = ("perceiver", "frame")
_DIRECTIONS = ("directed", "undirected", "mutual")


def with_roles(edges: EdgeTable, given: Columns, expects: Expects) -> EdgeTable:
    """The roles that `given` and the format leave open are filled from the table's own columns."""
    found = _Roles(edges, given)
    is_plain = not edges.roles
    if edges.rows.has_header:
        found.by_name(*(("source", "target", *_OF_EDGES, *_OBSERVERS) if is_plain else _OF_EDGES))
        found.gephi_type()
        # Beside probabilities, a column such as "type" need not split the network.
        if expects == "layers" or (expects is None and not found.has(*_VALUES, *_OBSERVERS)):
            found.layer_like()
    if not found.hyperedges():
        found.ends(expects)
    if not edges.rows.has_header and is_plain:
        found.by_cells()
    elif expects == "layers" and is_plain:
        found.only_other_column()
    edges = replace(edges, roles=found.roles, chosen=given)
    return (
        edges.with_directions(_arcs(edges.rows, found.roles["direction"]))
        if found.has("direction")
        else edges
    )


def _arcs(table: Table, column: str) -> np.ndarray:
    """Which rows are directed, by Gephi's "Type"."""
    kinds = table.labels(column, empty_ok=True).str.lower()
    if (odd := ~kinds.isin([*_DIRECTIONS, ""])).any():
        raise table.error(
            int(odd.argmax()), f'"{column}" must be Directed or Undirected, as in the other rows.'
        )
    return (kinds == "directed").to_numpy()


class _Roles:
    """The roles found so far. None of its steps changes one that the user gave, or ruled out."""

    def __init__(self, edges: EdgeTable, given: Columns) -> None:
        self.table, self.given = sample(edges.rows), given
        chosen = {role: edges.rows.require(str(given[role])) for role in ROLES if given.get(role) is not None}
        if len({*chosen.values()}) < len(chosen):
            twice = next(column for column in chosen.values() if [*chosen.values()].count(column) > 1)
            raise InputError(f'The column "{twice}" can have only one role.')
        own = {r: c for r, c in edges.roles.items() if r not in given and c not in chosen.values()}
        self.roles, self.numbering = own | chosen, row_names(edges.rows)

    @property
    def free(self) -> list[str]:
        taken = {*self.roles.values(), self.numbering}
        return [column for column in self.table.columns if column not in taken]

    def has(self, *roles: str) -> bool:
        return any(role in self.roles for role in roles)

    def is_open(self, role: str) -> bool:
        return role not in self.roles and role not in self.given

    def named(self, *names: str) -> str | None:
        """A free column with one of these names, unless it is needed as one of an edge's ends."""
        free = self.free
        if len(free) <= 2 and not self.has("source", "target") and names not in (SOURCE, TARGET):
            return None
        return replace(self.table, data=self.table.data[free]).find(*names)

    def by_name(self, *roles: str) -> None:
        for role in filter(self.is_open, roles):
            if not (column := self.named(*ROLES[role])):
                continue
            if role in _VALUES and len(self.table.data) and kind_of(self.table, column) not in NUMBERS:
                continue
            # The table reader numbers a name that comes again: "weight (2)".
            twins = [
                c for c in self.free if re.fullmatch(rf"{re.escape(column)}( \(\d+\))?", c, re.IGNORECASE)
            ]
            if len(twins) > 1:
                raise AmbiguousColumns(
                    self.table,
                    f'{self.table.name} has {len(twins)} columns called "{column}". Which is the {role}?',
                    {f"column {self.table.columns.index(twin) + 1}": {role: twin} for twin in twins},
                )
            self.roles[role] = column

    def gephi_type(self) -> None:
        if column := self.named("type"):
            kinds = self.table.labels(column, empty_ok=True).str.lower()
            if kinds.isin(_DIRECTIONS).sum() > (kinds != "").sum() / 2:
                self.roles["direction"] = column

    def layer_like(self) -> None:
        if self.is_open("layer") and (column := self.named(*LAYER_LIKE)) and self._is_full(column):
            self.roles["layer"] = column

    def hyperedges(self) -> bool:
        """Whether the rows are the members of hyperedges."""
        if not self.has("source", "target"):
            for role in filter(self.is_open, ("hyperedge", "node")):
                if (column := self.table.find(*ROLES[role])) in self.free:
                    self.roles[role] = column
        if {"hyperedge", "node"} <= self.roles.keys():
            return True
        if self.given.get("hyperedge"):
            self.roles["node"] = self.table.require(*ROLES["node"])
            return True
        self.roles = {role: c for role, c in self.roles.items() if role not in ("hyperedge", "node")}
        return False

    def ends(self, expects: Expects) -> None:
        if not self.has("source", "target") and len(self.free) > 1:
            self.roles["source"], self.roles["target"] = self._named_pair() or self._by_place(expects)
        for role, other in (("source", "target"), ("target", "source")):
            if role not in self.roles and self.given.get(other) and self.free:
                self.roles[role] = self.free[0]
            elif role not in self.roles:
                columns = listing(self.table.columns, 50)
                raise InputError(f'{self.table.name} has no "{role}" column. Its columns are: {columns}.')

    def by_cells(self) -> None:
        """With no header, the two columns beside the ends hold what they look like."""
        place = self.table.columns.index
        for column in [column for column in self.free if place(column) < 4]:
            kind = kind_of(self.table, column)
            follows = place(column) == max(place(self.roles["source"]), place(self.roles["target"])) + 1
            role = {"dates": "time", "words": "layer", "fractions": "weight"}.get(kind)
            role = "weight" if kind in NUMBERS and follows else role
            if role and self.is_open(role) and (role != "layer" or follows or place(column) < 2):
                self.roles[role] = column

    def only_other_column(self) -> None:
        """Where layers are needed, they are in the only other column, if it repeats a few words."""
        if self.is_open("layer") and not self.has("time") and len(self.free) == 1:
            column = self.free[0]
            few = 1 < self.table.data[column].nunique() <= len(self.table.data) / 2
            if few and kind_of(self.table, column) == "words" and self._is_full(column):
                self.roles["layer"] = column

    def _is_full(self, column: str) -> bool:
        return bool((self.table.labels(column, empty_ok=True) != "").all())

    def _named_pair(self) -> tuple[str, str] | None:
        """Two columns such as gene_a and gene_b, or protein1 and protein2."""
        by_name = {plain_name(column): column for column in self.free} if self.table.has_header else {}
        for name, column in list(by_name.items())[:3]:
            partner = by_name.get(name[:-1] + {"1": "2", "a": "b"}.get(name[-1:], "?"))
            if partner and f"{name[:-1]}3" not in by_name and overlap(self.table, column, partner):
                return column, partner
        return None

    def _by_place(self, expects: Expects) -> tuple[str, str]:
        """The first two columns that could hold nodes, unless two others have more labels in common."""
        kinds = {column: kind_of(self.table, column) for column in self.free[:6]}
        names = [column for column, kind in kinds.items() if kind not in ("fractions", "dates", "nothing")]
        one, two, *rest = names if len(names) > 1 else self.free
        if not rest or self.free.index(rest[0]) != self.free.index(two) + 1:
            return one, two
        three = rest[0]
        is_settled = expects == "weights" or any(role in self.given for role in _OF_EDGES)
        if kinds.get(three) == "flags" or (is_settled and kinds.get(three) != "words"):
            return one, two
        pairs = [(one, two), (two, three), (one, three)][: 3 if kinds.get(three) == "words" else 2]
        shared = {pair: overlap(self.table, *pair) for pair in pairs}
        best = max(shared, key=shared.__getitem__)
        wants_layers = expects == "layers" and not self.has(*_OF_EDGES)
        if kinds.get(three) == "words":
            if shared[best] or is_settled or (self.table.has_header and not wants_layers):
                return best
            doubt = "which two of its columns hold the nodes"
        else:
            is_usual = best == (one, two) and not (wants_layers and kinds[one] == kinds[two] == "integers")
            follows_layer = best == (two, three) and kinds[one] == "words" and wants_layers
            if is_usual or follows_layer:
                return best
            doubt = "what its columns hold: whole numbers could be nodes, weights, layers or times"
        raise _unnamed(self.table, doubt, [one, two, *rest], numbers=kinds.get(three) != "words")


def _unnamed(table: Table, doubt: str, columns: list[str], *, numbers: bool) -> AmbiguousColumns:
    first, _, third, *more = columns
    choices: dict[str, Columns] = {
        "source, target, weight": {"weight": third},
        "source, target, layer": {"layer": third},
        "source, target, time": {"time": third},
        "layer, source, target": {"layer": first},
        "time, source, target": {"time": first},
    }
    if more:
        choices["source, target, weight, time"] = {"weight": third, "time": more[0]}
    offered = {reading: roles for reading, roles in choices.items() if numbers or "layer" in roles}
    return AmbiguousColumns(table, f"{table.name} does not say {doubt}. What are they, in order?", offered)
