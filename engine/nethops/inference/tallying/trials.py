"""Pairs seen in some of their trials."""

import numpy as np
import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.nethops.inference.shapes import flag_columns
from hopscope.engine.nethops.inference.tally import Tally
from hopscope.engine.nethops.inference.tallying.rows import Rows, layer_codes
from hopscope.engine.nethops.posterior import keys_of
from hopscope.engine.wording import listing

__all__ = ["tally_trials"]


def tally_trials(rows: Rows) -> Tally:
    """Counts out of a number of trials; or a row or a column for each trial."""
    given, counts, trials = rows.options.trials, rows.numbers("count"), rows.numbers("trials")
    occasion = rows.edges.first_role("trial", "frame", "time", "perceiver") if trials is None else None
    if counts is None and not occasion and len(flags := flag_columns(rows.edges)) > 1:
        table = rows.listed.edges.rows
        cells = np.column_stack([table.numbers(column, missing_ok=True) for column in flags])[rows.kept]
        counts, trials = np.nansum(cells, axis=1), np.isfinite(cells).sum(axis=1) * 1.0
        rows.assumed.append(f"Each of these columns is a trial: {listing(flags, 8)}.")
    elif occasion and (counts is None or counts.max() <= 1):
        return _by_occasion(rows, occasion, counts)
    elif trials is None and given is None:
        if counts is not None and counts.max() > 1:
            raise InputError(f"{rows.edges.name} has counts, but out of how many trials? Give their number.")
        # With rows of 0 and 1 each row is a trial, and with no values the table is one measurement.
        given, trials = (None, np.ones(len(counts))) if counts is not None and not counts.all() else (1, None)
        if given:
            return rows.tally(*rows.summed(np.ones(len(rows.ends)), once=True), None, 1, "trial")
    keys, totals, trials = rows.summed_with(np.ones(len(rows.ends)) if counts is None else counts, trials)
    tally = rows.tally(keys, totals, trials, given, "trial")
    if (over := tally.counts > tally.exposure).any():
        pair, seen, most = (own[over.argmax()] for own in (tally.pairs, tally.counts, tally.exposure))
        first, second = (rows.nodes[end] for end in pair)
        raise InputError(
            f"{rows.edges.name}: {first} and {second} were seen {seen:g} times in {most:g} trials."
        )
    return tally


def _by_occasion(rows: Rows, role: str, flags: np.ndarray | None) -> Tally:
    names, occasion = rows.listed.categories(role)
    occasion = occasion[rows.kept]
    lists = occasion + len(names) * layer_codes(rows.listed.edges)[rows.kept]
    if rows.options.layers:  # other layers may have had trials of their own
        names = [names[code] for code in np.unique(occasion)]
    if not rows.is_mirrored(np.ones(len(lists)) if flags is None else flags):
        rows.find_direction(lists)
    table = pd.DataFrame({"key": keys_of(rows.ends, rows.size, rows.directed), "occasion": occasion})
    once = table.assign(seen=1.0 if flags is None else flags).groupby(["key", "occasion"])["seen"].max()
    pairs = once.groupby("key").agg(["sum", "size"])
    trials = rows.options.trials or len(names)
    if trials < len(names):
        raise InputError(
            f'{rows.edges.name} has {len(names):,} values of "{rows.roles[role]}", not {trials}.'
        )
    rows.assumed.append(f'Each "{rows.roles[role]}" is a trial.')
    keys, counts = pairs.index.to_numpy(), pairs["sum"].to_numpy()
    if flags is None or flags.all():
        return rows.tally(keys, counts, None, trials, "trial")
    return rows.tally(keys, counts, pairs["size"].to_numpy(float), rows.options.trials, "trial")
