"""Subset exploration: slice a table, and find the subsets that behave alike."""

import importlib

import streamlit as st

from hopscope.dashboard.shell import extracts, navigation
from hopscope.dashboard.shell.memory import lasting
from hopscope.dashboard.subsets import (
    columns,
    data,
    explainer,
    extract,
    finder,
    findings,
    manager,
    projector,
    questions,
    reporting,
    saving,
    state,
    undo,
)
from hopscope.dashboard.widgets import actions, errors_shown, progress_bar, tab_bar
from hopscope.engine import subsets
from hopscope.engine.runtime.progress import silent
from hopscope.engine.subsets.exploration import Settings

TABS = {
    "Compare": explainer.show,
    "Unusual": findings.show,
    "Nearest": questions.neighbours,
    "Test": questions.consistency,
    "Records": questions.records,
}


def render() -> None:
    st.title("Subsets")
    sentence, choosing, saved = st.empty(), st.sidebar.container(), None
    if not extracts.withholds_records():  # a saved tree's features could be by person
        with st.sidebar, errors_shown():
            saved = saving.saved_tree()
    with choosing:
        choice = data.choose()
    day_first = saved.day_first if saved else st.session_state.get(extract.DAY_FIRST)
    if (loaded := data.load(choice, day_first)) is None:
        return
    if saved:
        saved.check(list(loaded.source.columns))
        if not saving.has_its_regions(saved, loaded):
            return
    saving.adopt(loaded, saved)
    settings = state.settings()
    with choosing:
        shows_columns = not extracts.withholds_records() and columns.switch(loaded)
    if shows_columns:
        columns.show(loaded, settings)
    with progress_bar() as progress:
        view = state.view(loaded, settings, progress, st.session_state.get(undo.TREE))
    st.session_state[undo.TREE] = view.tree.model_dump()
    with choosing:
        columns.notes(view)
    extract.offer(choice, loaded, view)
    reporting.note_table(choice, loaded, view)

    left, right = manager.beside_projector()
    with left:
        finder.show(view)
        manager.show(view)
        with actions("subsets:tree"):
            undo.buttons()
            saving.offer_save(loaded, view)
            manager.offer_summary(view)
    shown = None
    with right, errors_shown():
        shown = projector.show(view)
    if shown:
        sentence.markdown(projector.sentence(view, shown))

    navigation.let_picture_show()
    tabs = [tab for tab in TABS if tab != "Records" or not extracts.withholds_records()]
    TABS[tab_bar("subsets", tabs)](view, shown)


@lasting()
def warm_up() -> None:
    """Have the example ready, and then the libraries that a first click needs if that came from the cache."""
    view = state.view(data.from_dataset(subsets.DATASETS[0]), Settings(), silent, None)
    projector.project(view, silent)
    importlib.import_module("hopscope.engine.subsets.projection.decoders")
    importlib.import_module("sklearn.cluster")
