"""`infer`: from a table to a model, its fit and a graph."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hopscope.engine.arguments import real_number, seed_of, whole_number
from hopscope.engine.errors import InputError
from hopscope.engine.nethops.data.annotations import with_attributes
from hopscope.engine.nethops.graph import ProbabilisticGraph
from hopscope.engine.nethops.inference import shapes
from hopscope.engine.nethops.inference.result import Inferred
from hopscope.engine.networks import formats, node_tables, reading
from hopscope.engine.networks.columns import Columns
from hopscope.engine.networks.edge_table import EDGE_LIST, EdgeTable
from hopscope.engine.networks.node_tables import Keyed, NodeTable
from hopscope.engine.runtime.progress import Progress, part, silent
from hopscope.engine.tables.labels import as_labels
from hopscope.engine.tables.text import file_path
from hopscope.engine.wording import counted, listing

__all__ = ["from_observations", "infer"]

_STRUCTURE = {
    True: "Pairs with busy ends, common neighbours or short paths between them are likelier to be tied, as far as "
    "the data bear that out. Frames still draw edges one by one, so they tend to understate clustering.",
    False: "Before the data, every pair is as likely to be tied as any other.",
}
_MODEL_OF_OPTION = {"trials": "trials", "levels": "counts", "effort": "counts", "threshold": "correlation"}


def infer(
    table: str | Path | pd.DataFrame,
    trials: int | None = None,
    nodes: Iterable[object] | NodeTable | Sequence[NodeTable] | None = None,
    model: str | None = None,
    *,
    directed: bool | None = None,
    columns: Columns | None = None,
    layers: str | Sequence[str] | None = None,
    structure: bool = True,
    unseen: bool | None = None,
    effort: bool | None = None,
    levels: int | None = None,
    threshold: float | None = None,
    seed: int | None = 0,
    progress: Progress = silent,
) -> Inferred:
    """Infer each pair's probability of being tied from raw observations.

    Observations miss real ties and record false ones. A model of those errors is fitted to the data, so that a
    probability means what it says, and no rule for rescaling has to be assumed.

    Parameters
    ----------
    table : path or DataFrame
        Pairs with counts, a matrix of counts, a contact log, groups × individuals, people's reports, or
        measurements × variables.
    trials : int, optional
        How often each pair was measured. Beside a column "trials", it is for the pairs that the table lacks.
    nodes : list, path or DataFrame, optional
        The labels of all the nodes, with those never seen in a pair; or tables of their attributes.
    model : {"trials", "counts", "reports", "correlation", "partial_correlation"}, optional
        By default, as the table's shape suggests.
    directed : bool, optional
        By default, as the table implies.
    columns : dict, optional
        Columns by role, as for `read`, and also "count", "trials", "effort" and "trial".
    layers : str or list of str, optional
        The layers, or a survey's questions, that measure the network. By default all.
    structure : bool, default True
        Whether the network's own structure may inform the prior. By default it does, if the data bear it out.
    unseen : bool, optional
        Whether frames draw the pairs that were never seen. By default they do, unless the data cannot identify
        the model and those pairs would make up most of each frame.
    effort : bool, optional
        For "counts": whether to allow for some being watched more. By default, for logs, for groups and where
        there is a column "effort". True also uses a matrix's diagonal, or else each node's total count.
    levels : int, optional
        For "counts": how many rates there are, from 2 to 6. By default 2, or with 100 pairs seen, the best by BIC.
    threshold : float, optional
        For correlations: the size that makes an edge. By default, one that unrelated variables rarely reach.
    seed : int or None, default 0
        For the draws of the rates. None takes a fresh one.
    progress : callable, optional
        Called with the share done and what is being done.

    Returns
    -------
    Inferred
        With `graph`, `probability`, `rates`, `assumptions`, `doubts` and `check`.

    Examples
    --------
    >>> from hopscope.engine import nethops
    >>> seen = pd.DataFrame({"source": ["Ann", "Ann", "Bo"], "target": ["Bo", "Cy", "Di"], "count": [5, 1, 4]})
    >>> nethops.infer(seen, trials=5, nodes=["Ann", "Bo", "Cy", "Di", "Eve"])
    <Inferred: 5 nodes, about 2 edges, from pairs seen in some of their trials>

    References
    ----------
    Newman (2018), "Network structure from rich but noisy data", Nature Physics 14(6).

    Young, Cantwell and Newman (2020), "Bayesian inference of network structure from unreliable data", Journal of
    Complex Networks 8(6).

    Butts (2003), "Network inference, error, and informant (in)accuracy", Social Networks 25(2).

    De Bacco et al. (2023), "Latent network models to account for noisy, multiply reported social network data",
    JRSS A 186(3).
    """
    if isinstance(table, pd.DataFrame):
        opened = reading.opened_from_pandas(table)
    else:
        opened = formats.open_file(file_path(table, "Give a file or a DataFrame."))
    edges = replace(shapes.interpret(opened, columns, model), is_file=opened.is_file)
    options = {
        "layers": layers,
        "structure": structure,
        "unseen": unseen,
        "effort": effort,
        "levels": levels,
        "threshold": threshold,
    }
    return from_observations(edges, trials, nodes, model, directed, seed=seed, progress=progress, **options)


def from_observations(
    edges: EdgeTable,
    trials: int | None = None,
    nodes: Any = None,
    model: str | None = None,
    directed: bool | None = None,
    *,
    seed: int | None = 0,
    progress: Progress = silent,
    **options: Any,
) -> Inferred:
    """See `infer`. `edges` are from `shapes.interpret`."""
    from hopscope.engine.nethops.inference.models import correlations, counts, reports
    from hopscope.engine.nethops.inference.models import trials as repeated
    from hopscope.engine.nethops.inference.network import network_of, only_seen
    from hopscope.engine.nethops.inference.tallying import Options, tally_of

    suggestion, seed = shapes.suggest(edges, trials is not None), seed_of(seed)
    model, random = model or suggestion.model, np.random.default_rng(seed)
    _check_model(edges, model, {"trials": trials, **options})
    labels, tables = _nodes(edges, nodes)
    if "correlation" in model:
        if (threshold := options.get("threshold")) is not None:
            threshold = real_number(threshold, "The threshold", 0.001, 1)
        found = correlations.fit_correlations(edges, model != "correlation", threshold, random, progress)
        graph = _described(replace(found.graph, doubts=found.doubts), edges, tables, found.graph.notes)
        about = (suggestion.shape, found.assumptions, _rates_table(found.rates))
        return Inferred(graph, model, *about, None, False, graph, lambda: found.check)

    layers, levels = options.get("layers"), options.get("levels")
    layers = [layers] if isinstance(layers, str) else layers and [str(name) for name in layers]
    trials = None if trials is None else whole_number(trials, "The number of trials", 1, 10**9)
    levels = None if levels is None else whole_number(levels, "The number of levels", 2, counts.MOST_LEVELS)
    tally, notes = tally_of(edges, Options(model, trials, labels, directed, layers, options.get("effort")))
    if labels and not tables and (others := sorted(set(tally.nodes) - labels)):
        notes.append(
            f"Kept {counted(len(others), 'node')} that the list of nodes lacks: {listing(others, 3)}."
        )

    if barely := np.array(tally.nodes)[tally.is_barely_watched].tolist():
        notes.append(f"Barely watched, so their ties are mostly the prior's guess: {listing(barely, 3)}.")

    progress(0, "Fitting the rates")
    fitters = {"trials": repeated.fit_trials, "reports": reports.fit_reports}
    fit = counts.fit_counts(tally, random, levels) if model == "counts" else fitters[model](tally, random)
    graph, fit, uses_structure = network_of(
        fit, options.get("structure", True), random, part(progress, 0.2, 1)
    )
    low, high = np.quantile(fit.density, [0.05, 0.95]) * tally.all_pairs
    loose = f"The data barely identify the model: there could be from {low:,.0f} to {high:,.0f} ties."
    doubts = fit.doubts or (loose,) * bool(high > 2.5 * low and high > low + 20)
    seen = only_seen(graph, tally)
    hidden = graph.expected_degree().sum() / 2 - seen.probability.sum()
    is_drawn = not fit.doubts or hidden <= seen.probability.sum()
    is_drawn = is_drawn if options.get("unseen") is None else options["unseen"]
    if not is_drawn:
        doubts += (
            f"The frames hold only pairs that were seen, so their counts are lower bounds. The model would add "
            f"roughly {float(f'{hidden:.1g}'):,.0f} ties among the others.",
        )
    return Inferred(
        _described(replace(graph if is_drawn else seen, doubts=doubts), edges, tables, notes),
        model,
        suggestion.shape,
        (*tally.assumptions, *fit.assumptions, _STRUCTURE[uses_structure]),
        _rates_table(fit.rates()),
        fit.reporters(),
        uses_structure,
        graph,
        lambda: fit.check(np.random.default_rng(seed)),
    )


def _check_model(edges: EdgeTable, model: str, options: dict[str, Any]) -> None:
    if model not in shapes.MODELS:
        raise InputError(f'"{model}" is not a model. The models are: {", ".join(shapes.MODELS)}.')
    if ("correlation" in model) != (edges.form == shapes.MEASUREMENTS):
        wanted = shapes.MEASUREMENTS if "correlation" in model else "pairs or groups"
        raise InputError(f'The model "{model}" needs a table of {wanted}, which {edges.name} is not.')
    for option, own in _MODEL_OF_OPTION.items():
        if options.get(option) is not None and own not in model:
            raise InputError(
                f'The setting "{option}" belongs to the model "{own}", and this one is "{model}".'
            )


def _nodes(edges: EdgeTable, given: Any) -> tuple[set[str], list[Keyed]]:
    """The labels that were given, and the tables that they came from, if any."""
    if given is None:
        return set(), []
    is_one = isinstance(given, str | Path | pd.DataFrame) or not isinstance(given, Iterable)
    given = [given] if is_one else list(given)
    are_files = all(isinstance(one, str) and "." in one and os.path.isfile(one) for one in given)  # noqa: PTH113
    if not (is_one or are_files or any(isinstance(one, Path | pd.DataFrame) for one in given)):
        return set(as_labels(pd.Series(given))) - {""}, []
    key = edges.chosen.get("key")
    tables = node_tables.of(edges, given) if edges.roles else node_tables.keyed(given, edges.nodes, key)
    return {label for table in tables for label in table.keys}, tables


def _described(
    graph: ProbabilisticGraph, edges: EdgeTable, tables: list[Keyed], notes: Iterable[str]
) -> ProbabilisticGraph:
    """With its nodes' attributes, and notes that begin with how the table was read."""
    roles = {role: column for role, column in edges.roles.items() if edges.form == EDGE_LIST}
    read = ", ".join(role if column == role else f'{role} from "{column}"' for role, column in roles.items())
    form, way = (
        "pairs" if edges.form == EDGE_LIST else edges.form,
        "directed" if graph.directed else "undirected",
    )
    first = f"Read {edges.name if edges.is_file else 'the table'} as {form}, {way}{': ' * bool(read)}{read}."
    if not edges.roles and (unused := [column for column in edges.rows.columns if column not in graph.nodes]):
        first += f" Not used: {listing(unused, 5)}."
    noted = replace(graph, notes=(first, *edges.rows.notes, *notes))
    return replace(with_attributes(noted, edges, tables), sides=graph.sides)


def _rates_table(rates: dict[str, np.ndarray]) -> pd.DataFrame:
    from hopscope.engine.nethops.inference.models.fit import summarised

    rows = [summarised(draws) for draws in rates.values()]
    return pd.DataFrame(rows, pd.Index(list(rates), name="rate"))
