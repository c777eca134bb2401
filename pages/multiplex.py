"""Link prediction: the links that a network with several layers is likeliest to be missing."""

import streamlit as st

from hopscope.dashboard import picker
from hopscope.dashboard.multiplex import (
    accuracy,
    comparison,
    data,
    doubtful,
    drawing,
    extract,
    gaps,
    options,
    predictions,
    structure,
)
from hopscope.dashboard.shell.memory import lasting, remembered
from hopscope.dashboard.widgets import tab_bar
from hopscope.engine import multiplex
from hopscope.engine.multiplex.prediction.missingness import Missingness
from hopscope.engine.runtime.progress import silent

TABS = {
    "Predictions": predictions.show,
    "Doubtful links": doubtful.show,
    "Reliability": accuracy.reliability,
    "Compare methods": comparison.methods,
    "Sensitivity": comparison.sensitivity,
    "Layers": structure.layers,
    "Embedding": structure.embedding,
}
TIMED_TABS = {"Next slice": predictions.show, "Back-test": accuracy.backtest, "Layers": structure.layers}


def render() -> None:
    st.title("Link prediction")
    if (net := data.choose()) is None:
        return
    with st.sidebar:
        choice = options.choose(net)
    if st.session_state["multiplex.data"] == picker.OWN_FILES or choice.stated.get("files"):
        extract.offer(choice.missing)
    gaps.ask(choice.missing)

    tabs = TIMED_TABS if net.timed else TABS
    tabs[tab_bar("multiplex", tabs)](choice)


@lasting()
def warm_up() -> None:
    """Have the example's predictions, layout and accuracy ready."""
    net = remembered(multiplex.DATASETS[0].load)()
    choice = options.Choice(Missingness.of(net, multiplex.examples.MISSING_SHARE))
    drawing.canvas(choice.net, choice.net.locate(predictions.ranked(choice, [], None, 1, silent).links))
    accuracy.checked(choice, silent)
