"""What the user knows about the gaps in the data. Without it there can be a ranking, but no probabilities."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from hopscope.engine.arguments import real_number
from hopscope.engine.errors import InputError
from hopscope.engine.multiplex.methods.registry import check_size
from hopscope.engine.multiplex.network import Multiplex
from hopscope.engine.runtime import cache
from hopscope.engine.tables import reader
from hopscope.engine.wording import counted, listing

__all__ = ["MAX_UNOBSERVED", "Missingness", "all_pairs_of", "read_pairs", "silent_nodes"]

MAX_UNOBSERVED = 5_000_000


@dataclass(frozen=True, eq=False)
class Missingness:
    """`unobserved` and `absent` are the sorted keys of pairs that nobody looked at, and of known non-edges."""

    net: Multiplex
    share: float | None
    unobserved: np.ndarray
    absent: np.ndarray
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    """Where the data speak against what was stated."""
    untied: tuple[int, ...] = ()
    """The nodes with no ties that nothing was stated about."""
    question: str = ""
    """About the nodes that look like non-respondents, if nothing was stated about who answered."""

    @classmethod
    def of(
        cls,
        net: Multiplex,
        missing_share: float | None = None,
        nonrespondents: Iterable[object] | None = None,
        newcomers: Iterable[object] | None = None,
        unobserved: pd.DataFrame | None = None,
        non_edges: pd.DataFrame | None = None,
    ) -> "Missingness":
        """The arguments are those of `fit`."""
        check_size(net)
        share = None if missing_share is None else real_number(missing_share, "The missing share", 0, 1)
        if share in (0, 1):
            raise InputError("The share of missing links must be above 0 and below 1, such as 0.2.")
        notes: list[str] = []
        doubts: list[str] = []
        absent, given = _pairs(net, non_edges), _pairs(net, unobserved)
        if (linked := net.has(absent)).any():
            layer, source, target = net.to_pandas(absent[linked]).iloc[0]
            raise InputError(
                f"{source} and {target} are listed as not linked in {layer}, but the edges link them."
            )
        if count := int(net.has(given).sum()):
            doubts.append(f"Of the pairs listed as unobserved, {count:,} have an edge, which is kept.")
        new = _nodes(net, newcomers)
        if (tied := new[net.degrees[:, new].any(axis=0)]).size:
            raise InputError(f"A newcomer has no ties yet, but the edges have some for {_named(net, tied)}.")
        silent = _nodes(net, nonrespondents)
        alone = np.setdiff1d(
            np.flatnonzero(~net.degrees.any(axis=0)), np.r_[new, silent, given[:, 1:].ravel()]
        )
        if len(alone) and len(net.attributes.columns):
            notes.append(
                f"There are no ties for {_named(net, alone)}, so few are expected. "
                "If they are new, name them as newcomers."
            )
        unanswered = _unanswered(net, silent, notes, doubts)
        keys = net.keys(net.non_edges(np.vstack([given, unanswered, all_pairs_of(net, new)])))
        question = _question(net) if nonrespondents is None and unobserved is None else ""
        known = net.keys(net.non_edges(absent))
        return cls(
            net,
            share,
            keys[~np.isin(keys, known)],
            known,
            tuple(notes),
            tuple(doubts),
            tuple(alone.tolist()),
            question,
        )

    @property
    def gives_probabilities(self) -> bool:
        return self.share is not None or len(self.unobserved) > 0

    @cached_property
    def digest(self) -> str:
        return cache.digest(self.share, self.unobserved, self.absent)


def silent_nodes(net: Multiplex) -> list[str]:
    """The nodes that receive ties but send none, in any layer. In a survey, they probably did not answer.

    Parameters
    ----------
    net : Multiplex
        An undirected or bipartite network has no such nodes.

    Returns
    -------
    list of str
        Their labels, ready for the `nonrespondents` of `fit`.

    Examples
    --------
    >>> from hopscope.engine import multiplex
    >>> ties = pd.DataFrame({"source": ["Ada", "Bo", "Bo"], "target": ["Bo", "Ada", "Cy"]})
    >>> multiplex.silent_nodes(multiplex.from_pandas(ties, directed=True))
    ['Cy']
    """
    if not net.directed or net.sides is not None:
        return []
    return [net.nodes[node] for node in np.setdiff1d(net.edges[:, 2], net.edges[:, 1])]


def read_pairs(path: Path) -> pd.DataFrame:
    """A file with the columns source, target and perhaps layer."""
    table = reader.read(path, known=("layer", "source", "target"))
    roles = ["layer"] * (table.find("layer") is not None) + ["source", "target"]
    return pd.DataFrame({role: table.labels(table.require(role)) for role in roles})


def _question(net: Multiplex) -> str:
    """Where most nodes send nothing, as among genes or web pages, the data are hardly a survey."""
    if not 0 < len(silent := silent_nodes(net)) <= len(np.unique(net.edges[:, 1])):
        return ""
    return (
        f"Ties go to {counted(len(silent), 'node')} that sent none: {listing(silent, 5)}. "
        "If that is because they did not answer, name them as non-respondents."
    )


def _unanswered(net: Multiplex, nodes: np.ndarray, notes: list[str], doubts: list[str]) -> np.ndarray:
    """The pairs that only these non-respondents could have reported."""
    if net.directed:
        sent = np.diff(net.arcs.indptr).reshape(net.shape)[:, nodes] > 0
        if sent.any():
            doubts.append(
                f"The edges have ties sent by {_named(net, nodes[sent.any(axis=0)])}, who cannot be "
                "non-respondents throughout. Only the layers in which they sent none count as unobserved."
            )
        pairs = _grid(net, nodes, np.arange(len(net.nodes)))
        return pairs[~sent[pairs[:, 0], np.searchsorted(nodes, pairs[:, 1])]]
    named = net.degrees[:, nodes].any(axis=0)
    among = _grid(net, nodes[named], nodes[named])
    if named.any():
        notes.append(
            "The network is undirected, so a respondent's word settles a tie, and only the pairs of two "
            "non-respondents are unobserved. If each row says who named whom, read it as directed."
        )
    if count := int(net.has(among).sum()) // 2:
        doubts.append(f"The data have {counted(count, 'edge')} between two non-respondents.")
    return np.vstack([among, all_pairs_of(net, nodes[~named])])


def all_pairs_of(net: Multiplex, nodes: np.ndarray) -> np.ndarray:
    pairs = _grid(net, nodes, np.arange(len(net.nodes)))
    return np.vstack([pairs, pairs[:, [0, 2, 1]]]) if net.directed else pairs


def _grid(net: Multiplex, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    _check_count(len(net.layers) * len(sources) * len(targets))
    return net.between(np.arange(len(net.layers)), sources, targets)


def _pairs(net: Multiplex, table: pd.DataFrame | None) -> np.ndarray:
    if table is None or (isinstance(table, pd.DataFrame) and table.empty):
        return np.empty((0, 3), dtype=np.int64)
    return net.distinct(net.locate(table, most=MAX_UNOBSERVED))


def _check_count(count: int) -> None:
    if count > MAX_UNOBSERVED:
        raise InputError(f"That makes {count:,} unobserved pairs, and the limit is {MAX_UNOBSERVED:,}.")


def _nodes(net: Multiplex, labels: Iterable[object] | None) -> np.ndarray:
    several = [] if labels is None else labels if pd.api.types.is_list_like(labels) else [labels]
    return np.unique(net.index("node", [str(label) for label in several]))


def _named(net: Multiplex, nodes: np.ndarray) -> str:
    return listing([net.nodes[node] for node in nodes], 5)
