"""Asking what the data lack, which no method can tell from the data."""

from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from hopscope.dashboard import picker
from hopscope.dashboard.shell.memory import remembered
from hopscope.dashboard.widgets import forget_on_change, kept, plain
from hopscope.engine.multiplex import Multiplex, examples, silent_nodes
from hopscope.engine.multiplex.prediction.missingness import Missingness, read_pairs
from hopscope.engine.runtime import cache
from hopscope.engine.wording import counted, listing

__all__ = ["MOST_LISTED_NODES", "ask", "choose"]

_PAIR_FILES = {"unobserved": "Pairs that were not observed", "non_edges": "Pairs known to have no link"}
_SHARE, _UNANSWERED = "multiplex.missing_percent", "multiplex.nonrespondents"
_ALL_ANSWERED, _NEW = "multiplex.all_answered", "multiplex.newcomers"
MOST_LISTED_NODES = 5000


def choose(net: Multiplex) -> tuple[Missingness, dict[str, Any]]:
    """The sidebar's questions, whose answers belong to one network. They also come as `multiplex.fit` takes them."""
    files = [f"multiplex.{name}.uploads" for name in _PAIR_FILES]
    subject = cache.digest("\0".join((*net.nodes, *net.layers)), st.session_state.get("multiplex.data"))
    forget_on_change("multiplex:gaps", subject, _SHARE, _UNANSWERED, _ALL_ANSWERED, _NEW, *files)
    # Only of the simulated example do we know the answer.
    known = (
        round(100 * examples.MISSING_SHARE)
        if st.session_state.get("multiplex.data") == "department"
        else None
    )
    share = st.number_input(
        "Of 100 true links, how many do the data lack?",
        1,
        80,
        None,
        placeholder="I do not know",
        help="Links that were forgotten, or lost by chance. The data cannot tell how many, so probabilities need "
        "your answer. It scales them, and leaves their order as it is.",
        **kept(_SHARE, known),
    )
    st.session_state[_UNANSWERED] = unanswered = st.session_state.get(_UNANSWERED, [])
    alone = [net.nodes[node] for node in np.flatnonzero(~net.degrees.any(axis=0))]
    with st.expander("Who was not observed", expanded=any(map(st.session_state.get, [_UNANSWERED, *files]))):
        unanswered = st.multiselect(
            "Who did not answer?",
            net.nodes if len(net.nodes) <= MOST_LISTED_NODES else [],
            placeholder="Nobody",
            accept_new_options=len(net.nodes) > MOST_LISTED_NODES,
            help="In a survey: the ties that they would have named are unknown, and not absent.",
            **kept(_UNANSWERED),
        )
        new = bool(alone) and st.checkbox(
            f"Predict all ties of the {counted(len(alone), 'node')} with none",
            help=plain(f"For newcomers, or nodes that nobody looked at: {listing(alone, 5)}."),
            **kept(_NEW, False),
        )
        boxes = {
            name: picker.files(
                f"multiplex.{name}", label, help="A table of source, target and perhaps layer."
            )
            for name, label in _PAIR_FILES.items()
        }
    stated = {
        "missing_share": share and share / 100,
        "nonrespondents": unanswered or ([] if st.session_state.get(_ALL_ANSWERED) else None),
        "newcomers": alone if new else None,
        "files": {name: paths[0] for name, paths in boxes.items() if paths},
    }
    return _missingness(net, **stated), stated


@remembered
def _missingness(
    net: Multiplex,
    missing_share: float | None,
    nonrespondents: list[str] | None,
    newcomers: list[str] | None,
    files: dict[str, Path],
) -> Missingness:
    tables = (read_pairs(files[name]) if name in files else None for name in _PAIR_FILES)
    return Missingness.of(net, missing_share, nonrespondents, newcomers, *tables)


def ask(missing: Missingness) -> None:
    """Above the results: about the nodes that look like non-respondents, until there is an answer."""
    if not missing.question:
        return
    silent = silent_nodes(missing.net)
    with st.container(border=True):
        st.markdown(
            f":material/help: **Did everyone answer?** Ties go to {counted(len(silent), 'node')} that sent none: "
            f"{plain(listing(silent, 5))}. If they did not answer, their ties are the ones to predict."
        )
        with st.container(horizontal=True):
            for label, answer in (
                ("They did not answer", {_UNANSWERED: silent}),
                ("They really send no ties", {_ALL_ANSWERED: True}),
            ):
                st.button(label, key=f"multiplex:{label}", on_click=st.session_state.update, args=(answer,))
