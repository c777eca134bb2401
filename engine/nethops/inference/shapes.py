"""What kind of observations a table holds, and so which model suits it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.nethops.data.reporting import names_own_ties
from hopscope.engine.networks import reading
from hopscope.engine.networks.columns import UNNAMED, Columns, checked, has_ends, kind_of, overlap
from hopscope.engine.networks.edge_table import EdgeTable
from hopscope.engine.networks.roles import NUMBERS
from hopscope.engine.networks.shapes import SHAPES, matrix
from hopscope.engine.tables.header import plain_name
from hopscope.engine.tables.numbers import is_missing, parse_numbers
from hopscope.engine.tables.reader import Table

__all__ = [
    "GROUPS",
    "MEASUREMENTS",
    "MODELS",
    "Suggestion",
    "interpret",
    "looks_raw",
    "models_for",
    "suggest",
]

MODELS = {
    "trials": "Hit and false-alarm rates",
    "counts": "A mixture of rates",
    "reports": "Each reporter's reliability",
    "correlation": "Correlations",
    "partial_correlation": "Partial correlations",
}
GROUPS, MEASUREMENTS = "groups × individuals", "measurements × variables"
_NAMES = {
    "count": ("count", "counts", "k", "seen", "times_seen", "hits", "successes", "observed", "detections"),
    "trials": ("trials", "n_trials", "attempts", "tests", "tested", "opportunities", "n"),
    "effort": ("effort", "exposure", "hours", "observation_time"),
    "trial": ("trial", "round", "run", "experiment", "measurement", "occasion", "session", "survey"),
}
_ROW_NAMES = ("id", "group", "flock", "event", "sample", "subject", "participant", "time", "date", "day", "x")
_NOT_COUNTS = ("score", "strength", "influence", "distance", "cost", "rank", "rating", "year")
_MOST_WAVES, _SAMPLE_ROWS = 20, 200


@dataclass(frozen=True)
class Suggestion:
    """A model, and what the table was taken for. `is_raw` is False if it can also be played as it is."""

    model: str
    shape: str
    is_raw: bool = True


def interpret(opened: EdgeTable, columns: Columns | None = None, model: str | None = None) -> EdgeTable:
    """As `reading.interpret`, with the roles "count", "trials", "effort" and "trial".

    In a table of groups or measurements, `nodes` are the columns that hold numbers.
    """
    own = {role: name for role, name in dict(columns or {}).items() if role in _NAMES}
    given = checked({role: name for role, name in dict(columns or {}).items() if role not in own})
    if not opened.roles and not (given.get("source") or given.get("target")):
        if wide := _wide(opened.rows, model):
            return wide
        opened = replace(opened, rows=_with_blank_corner(opened.rows))
    # Columns of 0 and 1 are trials here, and not layers.
    edges = reading.interpret(opened, {"ties": None, **given})
    if "hyperedge" in edges.roles:
        return edges
    roles = dict(edges.roles)
    if value := given.get("probability") or given.get("weight"):
        own.setdefault("count", value)
    for role, names in _NAMES.items():
        taken = {column for other, column in roles.items() if other not in ("weight", "probability")}
        free = replace(edges.rows, data=edges.rows.data.head(0).drop(columns=list(taken)))
        if role in own:
            column = own[role] and edges.rows.require(str(own[role]))
        else:
            column = free.find(*names) or (role == "count" and _value_column(edges, given))
        roles |= {role: column} if column else {}
    roles = {role: column for role, column in roles.items() if role not in ("weight", "probability")}
    return replace(edges, roles=roles)


def suggest(edges: EdgeTable, has_trials: bool = False) -> Suggestion:
    """For a table from `interpret`."""
    roles, count = edges.roles, edges.roles.get("count")
    if edges.form == MEASUREMENTS:
        return Suggestion("correlation", MEASUREMENTS)
    if edges.form == GROUPS or "hyperedge" in roles:
        return Suggestion("counts", GROUPS, edges.form == GROUPS and not edges.categories)
    kind = kind_of(edges.rows, count) if count else None
    if "perceiver" in roles and kind in (None, "flags"):
        if names_own_ties(edges):
            return Suggestion("reports", "people's reports of their own ties")
        return Suggestion("reports", "everyone's reports on every pair", False)
    is_count = kind == "integers" and edges.scale == 1 and plain_name(count or "") not in _NOT_COUNTS
    if has_trials or "trials" in roles:
        return Suggestion("trials", "pairs seen in some of their trials", is_count or kind == "flags")
    if "trial" in roles or "frame" in roles:
        model = "counts" if kind == "integers" else "trials"
        return Suggestion(
            model, "repeated measurements of one network", "frame" not in roles and kind != "fractions"
        )
    if kind not in (None, "flags") or "effort" in roles:
        return Suggestion("counts", "a count for each pair", is_count)
    if not count and len(flag_columns(edges)) > 1:
        return Suggestion("trials", "pairs with a column for each trial", False)
    repeats = edges.rows.data.groupby([roles["source"], roles["target"]]).size()
    if "time" in roles:
        is_log = edges.rows.data[roles["time"]].nunique() > _MOST_WAVES
        if is_log or edges.rows.data.duplicated([roles["source"], roles["target"], roles["time"]]).any():
            return Suggestion("counts", "a contact log", bool(repeats.max() > 1))
        return Suggestion("trials", "repeated measurements of one network", False)
    if repeats.max() > 1 and "layer" not in roles:
        return Suggestion("trials" if count else "counts", "a row for each observation", False)
    return Suggestion("trials", "one measurement of a network", False)


def looks_raw(opened: EdgeTable, columns: Columns | None = None) -> bool:
    """Whether the table holds observations that would mislead, or be refused, if they were played as they are."""
    try:
        edges = interpret(opened, columns)
        names = (edges.roles.get("count", ""),)
        return (
            suggest(edges).is_raw and edges.rows.find("probability", "p", "prob", "confidence") not in names
        )
    except InputError:
        return False


def models_for(edges: EdgeTable) -> list[str]:
    if edges.form == GROUPS or "hyperedge" in edges.roles:
        return ["counts"]
    return [model for model in MODELS if ("correlation" in model) == (edges.form == MEASUREMENTS)]


def flag_columns(edges: EdgeTable) -> list[str]:
    return [column for column in edges.spare_columns[:200] if kind_of(edges.rows, column) == "flags"]


def _value_column(edges: EdgeTable, given: Columns) -> str | None:
    """The column of weights or probabilities, or else the only other one that holds numbers."""
    if role := edges.first_role("probability", "weight"):
        return edges.roles[role]
    if "weight" in given or edges.first_role("time", "perceiver", "frame"):
        return None
    others = {plain_name(name) for names in _NAMES.values() for name in names}
    spare = [column for column in edges.spare_columns[:50] if plain_name(column) not in others]
    numeric = [column for column in spare if kind_of(edges.rows, column) in NUMBERS]
    return numeric[0] if len(numeric) == len(spare) == 1 and not numeric[0].lower().endswith("id") else None


def _with_blank_corner(table: Table) -> Table:
    """A table such as plants × pollinators is a matrix, though its first column has a name."""
    if len(table.columns) < 6 or not table.has_header or has_ends(table):
        return table
    if kind_of(table, table.columns[0]) != "words" or not table.data[table.columns[0]].is_unique:
        return table
    if any(kind_of(table, column) not in NUMBERS for column in table.columns[1:6]):
        return table
    return replace(table, data=table.data.rename(columns={table.columns[0]: "column 1"}))


def _sample(table: Table) -> pd.DataFrame:
    """The first rows, and for each column that is empty there, as a late arrival's is, its first filled row."""
    top, rest = table.data.iloc[:_SAMPLE_ROWS], table.data.iloc[_SAMPLE_ROWS:]
    empty = [column for column in table.columns if len(rest) and is_missing(top[column].astype("str")).all()]
    firsts = {int(is_missing(rest[column].astype("str")).argmin()) for column in empty}
    return pd.concat([top, rest.iloc[sorted(firsts)]])


def _wide(table: Table, model: str | None) -> EdgeTable | None:
    """The table, if it has a column for each individual or variable. A square one is a matrix."""
    is_asked = model in ("correlation", "partial_correlation")
    if not is_asked and (len(table.columns) < 3 or len(table.data) < 3 or has_ends(table)):
        return None
    if not is_asked and any(shape.read(table, {}) for shape in SHAPES if shape is not matrix):
        return None
    cells = pd.Series(_sample(table).to_numpy(object).ravel()).replace({True: 1, False: 0}).astype("str")
    values = parse_numbers(cells).reshape(-1, len(table.columns))
    filled = (~is_missing(cells)).reshape(values.shape).sum(axis=0)
    is_number = np.isfinite(values).sum(axis=0) > filled / 2
    is_flag = is_number & (np.isnan(values) | (values == 0) | (values == 1)).all(axis=0)
    is_whole = (np.nan_to_num(values) % 1 == 0).all(axis=0)

    first = table.columns[0]
    has_corner = table.has_header and bool(UNNAMED.fullmatch(first))
    is_id = (
        is_flag[1:].any()
        or plain_name(first).endswith("id")
        or (np.diff(values[:_SAMPLE_ROWS, 0]) == 1).all()
    )
    is_counter = is_whole[0] and not is_flag[0] and table.data[first].is_unique and is_id
    has_names = not is_number[0] or has_corner or is_counter
    has_names = has_names or (plain_name(first) in _ROW_NAMES and is_whole[0] and not is_flag[0])
    is_used = is_number & np.r_[not has_names, np.ones(len(table.columns) - 1, dtype=bool)]
    used = [column for column, one in zip(table.columns, is_used, strict=True) if one]
    if is_asked:
        return EdgeTable(table, form=MEASUREMENTS, nodes=used)

    could_be_ends = (is_whole & ~is_flag)[:2].all() and is_number[0] == is_number[1]
    is_scale = (
        len(used) >= 5 and table.has_header and is_number[0] and np.nanmax(values[:, 1], initial=0) <= 11
    )
    if could_be_ends and not is_scale and (len(used) < 5 or overlap(table, *table.columns[:2])):
        return None
    if len(used) < 3 or len(used) == len(table.data):
        return None
    if is_flag[is_used].all():
        # With names on both sides, it can also be played as a bipartite network.
        named = {first: ()} if has_corner and not is_number[0] else {}
        return EdgeTable(table, form=GROUPS, nodes=used, categories=named)
    numbers = np.nan_to_num(values[:, is_used])
    if numbers.min() >= 0 and has_corner and (numbers.max() <= 1 or is_whole[is_used].all()):
        return None
    if numbers.min() >= 0 and not is_number[0] and is_whole[is_used].all() and (numbers == 0).mean() > 0.25:
        return None
    if (~is_whole[is_used]).sum() >= 3 or (len(used) >= 5 and table.has_header):
        return EdgeTable(table, form=MEASUREMENTS, nodes=used)
    return None
