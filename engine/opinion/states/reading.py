"""A network and its states, from files."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.networks.columns import Columns
from hopscope.engine.opinion.history import History, check_size
from hopscope.engine.opinion.network import Network
from hopscope.engine.opinion.states.arrays import from_cells
from hopscope.engine.opinion.states.coding import Coding
from hopscope.engine.opinion.states.gaps import MISSING, is_gap
from hopscope.engine.opinion.states.network_files import read_network
from hopscope.engine.opinion.states.observations import Observations, observations, time_keys
from hopscope.engine.opinion.states.shapes import Shape, loosely, read_table
from hopscope.engine.runtime.progress import Progress, silent
from hopscope.engine.tables.text import file_paths
from hopscope.engine.tables.times import sequence_keys, unordered_note
from hopscope.engine.wording import listing

__all__ = ["read", "to_history", "values_of"]

_ADOPTION_NAMES = ("against", "not adopted", "adopted")


def read(
    network: str | Path | Network,
    states: str | Path | Sequence[str | Path],
    *,
    directed: bool | None = None,
    columns: Columns | None = None,
    shape: str | None = None,
    time: str | None = None,
    node: str | None = None,
    state: str | None = None,
    mapping: Mapping[str, int] | None = None,
    above: float | None = None,
    below: float | None = None,
    scale: bool = False,
    missing: Iterable[object] = (),
    changes_only: bool | None = None,
    never: object = None,
    day_first: bool | None = None,
    progress: Progress = silent,
) -> History:
    """Read a network, and its nodes' states over time, from files.

    What the files leave open is refused with a message, and what was assumed is in the result's `notes`.

    Parameters
    ----------
    network : path or Network
        A network file, or what `read_network` made of one.
    states : path or sequence of paths
        One or more tables of states that follow each other in time.
    directed : bool, optional
        Whether an edge's source influences its target, but not back. By default as the network's file declares.
    columns : dict, optional
        The columns of the network's file by role, as for `read_network`.
    shape : str, optional
        One of `SHAPES`. Worked out unless given.
    time, node, state : str, optional
        The columns that hold these. Worked out unless given.
    mapping : mapping, optional
        The state, −1, 0 or 1, of each label or code.
    above, below : float, optional
        Numbers over `above` become 1, and those under `below` −1. A scale needs neither.
    scale : bool
        Take the numbers as a scale even where they could be codes, as 1, 2 and 3 could.
    missing : iterable
        Values that stand for no answer, such as 99.
    changes_only : bool, optional
        True if the files list a node only when it changes, so that it starts neutral and a gap means "no change".
        False if a gap means "not observed". By default, true where hardly any entry repeats its node's last state.
    never : object, optional
        Among times of adoption, the one that means "did not adopt". If every node has a time, that is by default
        a code such as 99, or a 0 or last time with over twice the nodes of any other; "none" says that there is none.
    day_first : bool, optional
        Settles dates that fit both orders, such as 01/02/2015.
    progress : callable, optional
        Called with the share done and what is being done.

    Returns
    -------
    History

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     ties, views = pathlib.Path(folder, "ties.csv"), pathlib.Path(folder, "views.csv")
    ...     _ = ties.write_text("source,target\\nann,bo\\nbo,cy\\n")
    ...     _ = views.write_text("time,ann,bo,cy\\n1,for,neutral,against\\n2,for,for,against\\n")
    ...     read(ties, views).states.tolist()
    [[1, 0, -1], [1, 1, -1]]
    """
    files = file_paths(states, "States in a DataFrame go straight to opinion.monitor and the like.")
    graph = (
        network if isinstance(network, Network) else read_network(network, directed=directed, columns=columns)
    )
    wanted = Shape(shape, time, node, state)
    parts = [
        observations(read_table(file, graph, progress), graph, wanted, never, day_first) for file in files
    ]
    no_answer = [missing] if isinstance(missing, str | int | float) else missing
    coding = Coding(mapping or {}, above, below, tuple(map(str, no_answer)), scale, changes_only)
    return to_history(parts, graph, coding, day_first)


def values_of(parts: Sequence[Observations]) -> list[str]:
    """The distinct cells of these files."""
    return list(dict.fromkeys(value for part in parts for value in part.values))


def to_history(
    parts: Sequence[Observations], network: Network, coding: Coding, day_first: bool | None = None
) -> History:
    """Files of states as one series, in order of time."""
    source, is_adoption = " and ".join(part.source for part in parts), parts[0].shape.kind == "adoption"
    if len(parts) > 1 and any(part.shape.kind == "adoption" for part in parts):
        raise InputError("Times of adoption must all be in one file.")
    has_only_adopters = is_adoption and parts[0].codes[-1].all()
    nodes = parts[0].nodes.append([part.nodes for part in parts[1:]]).unique()
    fate = "taken never to adopt, since it lists only adopters" if has_only_adopters else "never observed"
    network, matching = _matched(network, nodes, source, fate)
    values = pd.Index(values_of(parts), dtype="str")
    coded = (Coding() if is_adoption else coding).apply(values.tolist(), source)
    times = parts[0].times.append([part.times for part in parts[1:]])
    check_size(len(times), len(network))

    gap = np.float32("nan") if coded.cells.dtype.kind == "f" else MISSING
    cells = np.full((len(times), len(network)), np.int8(0) if has_only_adopters else gap)
    rows = iter(cells)
    for part in parts:
        lookup = np.append(coded.cells[values.get_indexer(part.values)], gap)
        columns = network.labels.get_indexer(part.nodes)
        for codes in part.codes:
            next(rows)[columns] = lookup[codes]
    notes = [*network.notes, *(note for part in parts for note in part.notes), *matching, *coded.notes]
    if not is_adoption:
        keys = sequence_keys(times, time_keys(times, day_first))
        cells, times, ordering = _in_order(cells, times, keys, network, source)
        notes += ordering
    partial = parts[-1].shape.kind == "long" and (len(cells) < 2 or bool(is_gap(cells[-1]).any()))
    history = from_cells(
        network, cells, list(times), _ADOPTION_NAMES if is_adoption else coded.names, coding.changes_only
    )
    return replace(history, notes=(*notes, *history.notes), last_is_partial=partial)


def _matched(network: Network, nodes: pd.Index, source: str, fate: str) -> tuple[Network, list[str]]:
    """The network with the nodes that only the states name, and notes on the ids that do not match.

    `fate` says what becomes of the nodes that only the network names.
    """
    unknown = nodes[network.labels.get_indexer(nodes) < 0]
    unseen = network.labels[nodes.get_indexer(network.labels) < 0]
    near = unknown[loosely(unknown).isin(loosely(unseen))]
    if len(near):
        twin = unseen[loosely(unseen) == loosely(near[:1])[0]][0]
        raise InputError(
            f'{source} has the node "{near[0]}" where the network has "{twin}". Ids must match exactly, with their '
            f"leading zeros and letter case. These do not: {listing(near)}."
        )
    if len(unknown) > len(nodes) / 2:
        raise InputError(f"Most nodes of {source} are not in the network: {listing(unknown)}.")
    notes = []
    if len(unknown):
        notes.append(f"In {source} but not in the network, so kept with no edges: {listing(unknown)}.")
    if len(unseen):
        notes.append(f"In the network but not in {source}, so {fate}: {listing(unseen)}.")
    return (network.with_isolated(list(unknown)) if len(unknown) else network), notes


def _in_order(
    states: np.ndarray, times: pd.Index, keys: np.ndarray | None, network: Network, source: str
) -> tuple[np.ndarray, pd.Index, list[str]]:
    notes = []
    if keys is None:
        if 0 < len(odd := times[~times.str.contains(r"\d")]) < len(times) / 2:
            raise InputError(
                f"Among the times of {source} is {listing(odd)}, which has no place in their order."
            )
        keys = pd.factorize(times)[0]
        notes.append(unordered_note(times))
    elif (np.diff(keys) < 0).any():
        notes.append("The times were not in order, and have been sorted.")
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    repeats = np.setdiff1d(np.arange(len(times)), first)
    for row in repeats:
        kept, again = states[first[group[row]]], states[row]
        if (clash := (kept != again) & ~is_gap(kept) & ~is_gap(again)).any():
            node = network.labels[int(clash.argmax())]
            raise InputError(
                f"The time {times[row]} is repeated in {source}, with another state for the node {node}."
            )
        np.copyto(kept, again, where=is_gap(kept))
    if len(repeats):
        notes.append(f"Repeated times that agree are counted once: {listing(times[repeats].unique())}.")
    return states[first], times[first], notes
