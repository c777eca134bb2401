"""Which column says how likely an edge is: its probability, or who reported it."""

from dataclasses import replace

import numpy as np

from hopscope.engine.networks.columns import Columns, kind_of
from hopscope.engine.networks.edge_table import EdgeTable
from hopscope.engine.networks.indexing import coded
from hopscope.engine.networks.questions import AmbiguousColumns
from hopscope.engine.networks.roles import NUMBERS
from hopscope.engine.tables.header import plain_name
from hopscope.engine.tables.numbers import parse_numbers
from hopscope.engine.wording import listing

__all__ = ["with_values"]

# In these, a small number means a strong tie.
_NOT_PROBABILITIES = ("pvalue", "pval", "qvalue", "padj", "fdr", "distance", "dist", "cost")


def with_values(edges: EdgeTable, has_rule: bool) -> EdgeTable:
    """The edges with only the roles that NetHOPs uses, and their values, if any, as "probability"."""
    edges = edges.without("time")
    if "perceiver" in edges.roles:
        edges = edges.without("frame")
    role, observer = edges.first_role("probability", "weight"), edges.first_role("perceiver", "frame")
    if role and observer:
        edges = _values_or_observers(edges, role, observer, has_rule)
    column = edges.roles[role] if role else None
    if not role and not observer and "probability" not in edges.chosen:
        column = _unnamed_values(edges, has_rule)
    edges = edges.without("probability", "weight")
    return (
        replace(edges, roles={**edges.roles, "weight" if has_rule else "probability": column})
        if column
        else edges
    )


def _are_probabilities(edges: EdgeTable, column: str) -> bool:
    if kind_of(edges.rows, column) != "fractions":
        return False
    return not (np.abs(parse_numbers(edges.rows.data[column]) - 0.5) > 0.5).any()


def _values_or_observers(edges: EdgeTable, role: str, observer: str, has_rule: bool) -> EdgeTable:
    """A column such as "respondent" or "sample" may only say where an edge's probability came from."""
    column, who = edges.roles[role], edges.roles[observer]
    if edges.chosen.get(observer) or not (has_rule or _are_probabilities(edges, column)):
        return edges
    keys = np.zeros(len(edges.rows.data), dtype=np.int64)
    for part in filter(edges.roles.__contains__, (*edges.end_roles, "layer")):
        labels, codes = coded(edges.rows, edges.roles[part])
        keys = keys * len(labels) + codes
    if len(np.unique(keys)) == len(keys):
        return edges.without(observer)
    if role == "weight" and plain_name(who) == observer:
        return edges
    choices: dict[str, Columns] = {
        f'the share of "{who}" that list the edge': {observer: who},
        f'"{column}"': {observer: None},
    }
    if "layer" not in edges.roles:
        choices[f'"{column}", with a layer for each "{who}"'] = {"layer": who}
    raise AmbiguousColumns(
        edges.rows, f'{edges.name} has both "{column}" and "{who}". What is an edge\'s probability?', choices
    )


def _unnamed_values(edges: EdgeTable, has_rule: bool) -> str | None:
    """A column of any name that holds probabilities, or with a rule for weights, any numbers."""
    columns = [
        column
        for column in edges.spare_columns[:50]
        if plain_name(column) not in _NOT_PROBABILITIES
        and (kind_of(edges.rows, column) in NUMBERS if has_rule else _are_probabilities(edges, column))
    ]
    if len(columns) < 2:
        return next(iter(columns), None)
    role = "weight" if has_rule else "probability"
    choices: dict[str, Columns] = {f'"{column}"': {role: column} for column in columns[:8]}
    raise AmbiguousColumns(
        edges.rows,
        f"In {edges.name}, any of {listing(columns, 8)} could be the {role}. Which is it?",
        choices | ({} if has_rule else {"none: every edge is certain": {role: None}}),
    )
