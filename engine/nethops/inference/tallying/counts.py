"""Counts, contact logs and groups, with the effort behind them."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.engine.errors import InputError
from hopscope.engine.nethops.inference.shapes import GROUPS
from hopscope.engine.nethops.inference.tally import Tally
from hopscope.engine.nethops.inference.tallying.rows import (
    Options,
    Rows,
    check_size,
    in_layers,
    layer_codes,
    with_effort,
)
from hopscope.engine.nethops.posterior import keys_of
from hopscope.engine.networks.columns import natural_order
from hopscope.engine.networks.edge_table import EdgeTable
from hopscope.engine.networks.indexing import indexed
from hopscope.engine.networks.shapes import matrix
from hopscope.engine.tables.dates import parse_dates
from hopscope.engine.tables.header import name_words
from hopscope.engine.tables.times import sort_keys

__all__ = ["tally_counts", "tally_groups"]

_PERIODS, _FINE_LOG, _HOUR = 100, 200, 3600
_CALENDAR = {"date", "day", "week", "month", "year", "wave", "period", "session"}


def tally_counts(rows: Rows) -> Tally:
    counts, effort = rows.numbers("count"), rows.numbers("effort", whole=False)
    effort = rows.numbers("trials") if effort is None else effort
    if "time" in rows.roles and effort is None and (counts is None or (counts == 1).all()):
        return _log(rows)
    effort = None if rows.options.effort is False else effort
    if counts is None:
        rows.assumed.append("Each row is one sighting of its pair.")
        keys, totals = rows.summed(np.ones(len(rows.ends)))
        effort = None if effort is None else rows.summed(effort)[1]
    else:
        keys, totals, effort = rows.summed_with(counts, effort)
    tally = rows.tally(keys, totals, effort, 1 if effort is None else None, "effort")
    if ((tally.exposure == 0) & (tally.counts > 0)).any():
        raise InputError(f"{rows.edges.name} has a pair that was seen, though its effort is 0.")
    if rows.options.effort and effort is None:
        if (sightings := _diagonal(rows, tally)) is not None:
            return with_effort(tally, sightings, "the two's sightings, on the diagonal")
        totals = np.bincount(tally.pairs.ravel(), tally.counts.repeat(2), rows.size)
        return with_effort(tally, totals, "the two's total counts")
    same = "Every pair was watched equally."
    assumed = same if effort is None else "Counts grow in proportion to effort."
    return replace(tally, assumptions=(*tally.assumptions, assumed))


def tally_groups(edges: EdgeTable, options: Options) -> Tally:
    """Two individuals are seen together once for each group that holds both."""
    if options.model != "counts" or options.directed:
        raise InputError(f'{edges.name} holds {GROUPS}, which takes the model "counts" and has no direction.')
    assumed: list[str] = []
    if edges.form == GROUPS:
        in_layers(edges, options.layers, assumed)
        cells = np.column_stack([edges.rows.numbers(column, missing_ok=True) for column in edges.nodes])
        if (odd := (cells != 0) & (cells != 1) & ~np.isnan(cells)).any():
            row, column = np.argwhere(odd)[0]
            raise edges.rows.error(
                row, f'"{edges.nodes[column]}" holds {cells[row, column]:g}, and not 0 or 1.'
            )
        nodes, (group, member) = natural_order([*edges.nodes, *options.nodes]), np.nonzero(cells == 1)
        member = pd.Index(nodes).get_indexer(pd.Index(edges.nodes))[member]
    else:
        nodes, group, member = _memberships(edges, options, assumed)
    shape = (group.max(initial=0) + 1, len(nodes))
    members = (sparse.csr_array((np.ones(len(group)), (group, member)), shape) > 0).astype(float)
    check_size(edges.name, len(nodes), members.sum(axis=1).max() ** 2 / 2)
    together = sparse.triu(members.T @ members, 1).tocoo()
    order, ones = np.lexsort(together.coords[::-1]), np.ones(len(nodes))
    pairs, counts = np.column_stack(together.coords)[order], together.data[order]
    assumed.append(
        f"Each of the {shape[0]:,} groups is one sighting of every pair in it. An empty cell is an absence."
    )
    tally = Tally(
        nodes, False, None, pairs, counts, np.ones(len(pairs)), ones, ones, np.multiply, (*assumed,)
    )
    if options.effort is False or not len(pairs):
        return tally
    return with_effort(tally, members.sum(axis=0), "the numbers of groups that the two were seen in")


def _memberships(
    edges: EdgeTable, options: Options, assumed: list[str]
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """From rows of group and member: the nodes, and each membership's group and node."""
    rows = indexed(edges, options.nodes, end_roles=("node", "node"))
    kept = in_layers(rows.edges, options.layers, assumed)
    if role := edges.first_role("probability", "weight"):  # a melted matrix lists absences too
        kept = kept & (rows.edges.rows.numbers(edges.roles[role], missing_ok=True) > 0)
    if not kept.any():
        raise InputError(f"{edges.name} has no group with a member.")
    groups = pd.DataFrame({"group": rows.categories("hyperedge")[1], "layer": layer_codes(rows.edges)})[kept]
    if "time" in edges.roles:
        # Groups may be numbered afresh each day. Times that differ from member to member are only a log's.
        timed = groups.assign(time=rows.categories("time")[1][kept])
        groups = timed if timed.duplicated(keep=False).mean() > 0.5 else groups
    return rows.nodes, groups.groupby(list(groups)).ngroup().to_numpy(), rows.ends[kept, 0]


def _is_from_sensors(column: str, times: list[str], ticks: np.ndarray) -> bool:
    """Whether the log's steps are so short that one encounter fills several. Days are sightings of their own."""
    if len(ticks) <= _FINE_LOG:
        return False
    if (dates := parse_dates(pd.Series(times, dtype="str"))).notna().all():
        return bool(dates.drop_duplicates().sort_values().diff().min().total_seconds() < _HOUR)
    return np.diff(ticks).min() < _HOUR and _CALENDAR.isdisjoint(name_words(column))


def _log(rows: Rows) -> Tally:
    """Encounters, with effort from how much of the time each person was around."""
    names, codes = rows.listed.categories("time")
    if (times := sort_keys(pd.Index(names))) is None:
        raise InputError(f'{rows.edges.name}: "{rows.roles["time"]}" holds neither numbers nor dates.')
    keys, when = (
        keys_of(rows.ends, rows.size, rows.directed),
        (times - times.min())[codes[rows.kept]] * 1.0,
    )
    order, starts = np.lexsort((when, keys)), np.ones(len(keys))
    if _is_from_sensors(rows.roles["time"], names, ticks := np.unique(when)):
        goes_on = (np.diff(keys[order]) == 0) & (np.diff(when[order]) < 1.5 * np.diff(ticks).min())
        starts[order[1:]] = ~goes_on
    merged = f"Records of a pair in consecutive steps are one encounter, which leaves {starts.sum():,.0f}."
    rows.assumed.append("Each row is one encounter." if starts.all() else merged)
    tally = rows.tally(*rows.summed(starts), None, 1, "effort")
    if rows.options.effort is False:
        return tally
    period = (when / (when.max() + 1e-300) * _PERIODS).astype(int).clip(max=_PERIODS - 1)
    around = np.zeros((rows.size, _PERIODS), dtype=bool)
    around[rows.ends, period[:, None]] = True
    return with_effort(
        tally, around.sum(axis=1), f"the numbers of periods, of {_PERIODS}, in which each appears"
    )


def _diagonal(rows: Rows, tally: Tally) -> np.ndarray | None:
    """Each one's own sightings, if a matrix has them: no pair can have more."""
    if rows.edges.form != matrix.FORM or rows.kept.all() or rows.directed:
        return None
    values = rows.listed.edges.rows.numbers(rows.roles["count"])
    own = np.bincount(rows.listed.ends[~rows.kept, 0], values[~rows.kept], rows.size)
    return own if (own[tally.pairs].min(axis=1) >= tally.counts).all() else None
