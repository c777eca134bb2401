"""Layers that stand for times, put in order and merged into days, weeks, months, quarters or years."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.multiplex.methods.registry import MAX_LAYERS
from hopscope.engine.multiplex.network import Multiplex
from hopscope.engine.tables.dates import instants, parse_dates
from hopscope.engine.tables.epochs import DAY_NUMBERS
from hopscope.engine.tables.times import sequence_keys, sort_keys, unordered_note
from hopscope.engine.wording import counted

__all__ = ["PERIODS", "in_time_order"]

PERIODS = {"hour": "h", "day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_COMFORTABLE = 60
_UNIX_SECONDS = (1e8, 1e10)
_LEAST_MILLISECONDS = 3e11  # above times written as 202503010900
_SECONDS = "seconds"
_CLOCK_PERIODS = {"hour": 3600, "day": 86_400, "week": 604_800}
_CLOCK_START = "2001-01-01"  # a Monday, so that weeks count from 0 too
_LEEWAY = 0.1  # of a period


def in_time_order(net: Multiplex, period: str | None = None, *, day_first: bool | None = None) -> Multiplex:
    """Take the layers as slices of time: sort them, and merge dates into periods.

    A last period that the data stop short of is left out, with a note, since it would look like a collapse.

    Parameters
    ----------
    net : Multiplex
        Layers whose labels are not dates, numbers or numbered names keep their order.
    period : {"hour", "day", "week", "month", "quarter", "year"}, optional
        By default, more than 60 dates are merged by the shortest period that leaves at most 60 slices.
        With one of the first three, plain numbers that span a period are taken as seconds. Otherwise numbers
        such as 45658 are taken as a spreadsheet's day numbers.
    day_first : bool, optional
        For dates such as 01/02/2025, where no other date settles the order.

    Returns
    -------
    Multiplex

    Examples
    --------
    >>> from hopscope.engine import multiplex
    >>> months = multiplex.examples.messages()
    >>> multiplex.in_time_order(months, "quarter").layers
    ('2025Q1', '2025Q2', '2025Q3', '2025Q4')
    """
    if period is not None and period not in PERIODS:
        raise InputError(f'There is no period "{period}". The periods are: {", ".join(PERIODS)}.')
    labels = pd.Series(net.layers, dtype="str")
    numbers = pd.to_numeric(labels, errors="coerce")
    seconds = numbers / 1000 if numbers.min() > _LEAST_MILLISECONDS else numbers
    if seconds.between(*_UNIX_SECONDS).all():
        dates = pd.to_datetime(seconds, unit="s")
    else:
        dates = parse_dates(labels, day_first)
    if dates.notna().all():
        if period is None and len(labels) > _COMFORTABLE:
            period = next((name for name in PERIODS if _span(dates, name) <= _COMFORTABLE), "year")
        return _merged(net, dates, period) if period else _reordered(net, instants(dates, labels).argsort())
    if numbers.between(0, _UNIX_SECONDS[1]).all():
        if period and np.ptp(numbers) >= _CLOCK_PERIODS.get(period, np.inf):
            return _merged(net, pd.to_datetime(numbers, unit="s", origin=_CLOCK_START), period, _SECONDS)
        if period and DAY_NUMBERS.fits(numbers.to_numpy()):
            return _merged(net, pd.Series(DAY_NUMBERS.dates(numbers.to_numpy())), period, DAY_NUMBERS.name)
        if period is None and len(labels) > MAX_LAYERS:
            raise InputError(
                f"There are {len(labels):,} different times, and the limit is {MAX_LAYERS} slices. "
                f"If they are seconds or {DAY_NUMBERS.name}, choose a period to merge them by."
            )
    # Among school years, 2011/12 passes for a month, and 2012/13 is no typing error.
    are_seasons = labels.str.fullmatch(r"\d{4}[-/]\d\d").all()
    if period or (dates.notna().mean() > 0.5 and numbers.isna().any() and not are_seasons):
        raise InputError(f'The time "{labels[dates.isna()].iloc[0]}" is not a date, such as 2025-03-31.')
    times = pd.Index(labels)
    if (keys := sequence_keys(times, sort_keys(times))) is None:
        return replace(net, timed=True, notes=(*dict.fromkeys([*net.notes, unordered_note(times)]),))
    return _reordered(net, np.argsort(keys, kind="stable"))


def _span(dates: pd.Series, period: str) -> int:
    return (dates.max().to_period(PERIODS[period]) - dates.min().to_period(PERIODS[period])).n + 1


def _reordered(net: Multiplex, order: np.ndarray) -> Multiplex:
    return _relayered(net, [net.layers[layer] for layer in order], np.argsort(order))


def _merged(net: Multiplex, dates: pd.Series, period: str, taken_as: str = "") -> Multiplex:
    """`taken_as` says what plain numbers were read as. Seconds count from the start of a log, and have no date."""
    if _span(dates, period) > MAX_LAYERS:
        raise InputError(
            f"By {period} there are {_span(dates, period):,} slices, and the limit is {MAX_LAYERS}. "
            "Choose a longer period."
        )
    slices = pd.period_range(dates.min(), dates.max(), freq=PERIODS[period])
    names = [f"week of {one.start_time:%Y-%m-%d}" if period == "week" else str(one) for one in slices]
    if taken_as == _SECONDS:
        first = pd.Period(_CLOCK_START, PERIODS[period])
        names = [f"{period} {(one - first).n + 1}" for one in slices]
    merged = _relayered(net, names, slices.get_indexer(dates.dt.to_period(PERIODS[period])))
    notes = [*net.notes, f"The times are {taken_as and f'taken as {taken_as}, and '}merged by {period}."]
    if _ends_early(dates, period):
        notes.append(
            f"The data stop before the end of the last slice, {names[-1]}. It is left out, with its "
            f"{counted(int(merged.layer_sizes[-1]), 'edge')}, and is the slice that a forecast is for."
        )
        merged = replace(merged.only(merged.edges[:, 0] < len(names) - 1), layers=merged.layers[:-1])
    return replace(merged, notes=tuple(notes))


def _ends_early(dates: pd.Series, period: str) -> bool:
    """Whether the last period's dates stop sooner than the others' do. Weekly data may always stop on Friday."""
    last = dates.groupby(dates.dt.to_period(PERIODS[period])).max()
    start, end = last.index.start_time, last.index.end_time
    unused = ((end - pd.DatetimeIndex(last).tz_localize(None)) / (end - start)).to_numpy()
    return len(last) > 1 and unused[-1] > np.quantile(unused[:-1], 0.75) + _LEEWAY


def _relayered(net: Multiplex, names: list[str], new_index: np.ndarray) -> Multiplex:
    edges = np.column_stack([new_index[net.edges[:, 0]], net.edges[:, 1:]])
    return replace(net, layers=tuple(names), timed=True).with_edges(edges, net.weights)
