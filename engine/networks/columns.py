"""The one vocabulary of columns, and what a column's cells look like."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from hopscope.engine.errors import InputError
from hopscope.engine.tables.header import NUMBER, plain_name
from hopscope.engine.tables.numbers import is_missing
from hopscope.engine.tables.reader import Table

__all__ = [
    "KEY",
    "KNOWN",
    "LAYER_LIKE",
    "ROLES",
    "SOURCE",
    "TARGET",
    "UNNAMED",
    "Columns",
    "checked",
    "has_ends",
    "kind_of",
    "natural_order",
    "overlap",
    "row_names",
    "sample",
    "several",
]

Columns: TypeAlias = Mapping[str, Any]
"""Role → the name of its column, several names for "ties" and "nominees", or None for no column."""


def _names(words: str) -> tuple[str, ...]:
    return tuple(words.split())


# Case, spaces and punctuation do not count in a name, and the first that a table has is taken.
SOURCE = _names("source from src sender ego node1 node_a source_id from_node_id origin tail u i")
TARGET = _names("target to dst receiver alter node2 node_b target_id to_node_id destination head v j")
ROLES = {
    "source": SOURCE,
    "target": TARGET,
    "probability": _names("probability p prob likelihood confidence combined_score"),
    "weight": _names("weight score value count strength influence frequency freq w n"),
    "layer": _names("layer layer_id relation"),
    "time": _names("time date timestamp datetime onset slice period wave year month week day"),
    "perceiver": _names("perceiver reporter informant respondent rater observer"),
    "frame": _names("frame sample draw iteration replicate simulation"),
    "hyperedge": _names("hyperedge hyperlink group"),
    "node": _names("node member vertex"),
}
LAYER_LIKE = _names("relationship interaction edge_type type kind network")
"""Names that may mean layers, or may only describe an edge."""
KEY = _names("node id node_id layer_id layer vertex index name actor label")
"""Names of the column that identifies the rows of a table of nodes or layers."""
KNOWN = (*(name for names in ROLES.values() for name in names), *LAYER_LIKE)
_OTHER_ROLES = ("ties", "nominees", "key", "label")

UNNAMED = re.compile(r"column 1|Unnamed: 0|\.\.\.1")
_DIGITS = re.compile("[0-9]+")
_COUNTERS = ("x", "id", "index", "row", "no", "edge", "edgeid")
_DATE = r"[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{2,4}(?:\b|T)"
_SAMPLE_ROWS = 10_000


def checked(columns: Columns | None) -> dict[str, Any]:
    """The user's choice of columns, with None for each role that is to have none."""
    if columns is not None and not isinstance(columns, Mapping):
        raise InputError('Give the columns by role, such as {"source": "caller", "target": "callee"}.')
    given = {role: None if name in (None, "") else name for role, name in (columns or {}).items()}
    if unknown := [role for role in given if role not in (*ROLES, *_OTHER_ROLES)]:
        roles = ", ".join([*ROLES, *_OTHER_ROLES])
        raise InputError(f'"{unknown[0]}" is not a role for a column. The roles are: {roles}.')
    # Either of the two stands in for the other, so choosing one rules the other out.
    return {"probability": None, "weight": None} | given if {"probability", "weight"} & {*given} else given


def several(table: Table, names: str | Sequence[str]) -> list[str]:
    """The columns that a list names, or a text with commas between them."""
    listed = names.split(",") if isinstance(names, str) else names
    return list(dict.fromkeys(table.require(str(name)) for name in listed))


def sample(table: Table) -> Table:
    """Rows from all through the table, few enough to look at closely."""
    step = len(table.data) // _SAMPLE_ROWS + 1
    return table if step == 1 else replace(table, data=table.data.iloc[np.arange(0, len(table.data), step)])


def has_ends(table: Table) -> bool:
    """Whether its columns name both a source and a target."""
    return bool(table.find(*SOURCE) and table.find(*TARGET))


def kind_of(table: Table, column: str) -> str:
    """What a column holds: "nothing", "flags" (0 and 1), "integers", "fractions", "dates" or "words"."""
    cells = sample(replace(table, data=table.data[[column]])).labels(column, empty_ok=True)
    cells = cells[~is_missing(cells)]
    if cells.empty:
        return "nothing"
    if cells.isin(["0", "1"]).all():
        return "flags"
    if cells.str.match(_DATE).all():
        return "dates"
    # A few words among numbers are slips, which get their own message when the numbers are read.
    if (numbers := cells[cells.str.fullmatch(f"[$€£]?{NUMBER.pattern}")]).size < cells.size / 2:
        return "words"
    return "fractions" if numbers.str.contains("[.,%]|[eE]-").any() else "integers"


def overlap(table: Table, one: str, other: str) -> float:
    """The share of two columns' labels that both have. The two ends of edges have many in common."""
    first, second = ({*table.labels(column, empty_ok=True).unique()} - {""} for column in (one, other))
    return len(first & second) / max(len(first | second), 1)


def row_names(table: Table) -> str | None:
    """The first column, if it only names or numbers the rows, as R, pandas and databases do."""
    if not table.has_header or not table.columns:
        return None
    first = table.columns[0]
    if UNNAMED.fullmatch(first):
        return first
    if plain_name(first) not in _COUNTERS or len(table.columns) < 3:
        return None
    numbers = table.labels(first, empty_ok=True)
    # In "id, best friend, age", the ids are nodes. So the next two columns must have a node in common.
    one, other = (table.labels(column, empty_ok=True) for column in table.columns[1:3])
    return (
        first
        if numbers.str.isdecimal().all() and numbers.is_unique and one.isin(other.unique()).any()
        else None
    )


def natural_order(labels: Iterable[str]) -> list[str]:
    """The distinct labels, sorted as people would: 2 before 10. No order of a file's rows changes it."""

    def key(label: str) -> str:
        is_number = label.isascii() and label.isdecimal()
        padded = label.zfill(24) if is_number else _DIGITS.sub(lambda digits: digits[0].zfill(24), label)
        return f"{padded}\0{label}"

    return sorted(dict.fromkeys(labels), key=key)
