"""The top of the page: which study shows, and starting a new one."""

import threading
from pathlib import Path
from typing import Any

import streamlit as st

from hopscope.dashboard import picker
from hopscope.dashboard.shell import access
from hopscope.dashboard.study import network_form
from hopscope.dashboard.study.editing.unsaved import UNSAVED
from hopscope.dashboard.widgets import errors_shown, kept, plain, progress_bar
from hopscope.engine.errors import InputError
from hopscope.engine.tables.text import read_text
from hopscope.lab import study_roles
from hopscope.study import archive, drafts, simulation
from hopscope.study.design import networks, study_file
from hopscope.study.design.definition import Network
from hopscope.study.drafts import Draft
from hopscope.study.studies import StoredStudy

__all__ = ["show", "state_for", "switch_to"]

_BADGES = {"draft": "gray", "pilot": "orange", "live": "green", "closed": "violet"}
_EXAMPLE_CROWD = simulation.Crowd(effects={"moving": 1.6}, dropout=0.08)
_making_example = threading.Lock()


def show() -> StoredStudy:
    listed = {study.name: study for study in study_roles.listed(access.current()) or _example()}
    st.session_state.update(st.session_state.pop("study:next", {}))
    top, notice = st.container(horizontal=True, vertical_alignment="center"), st.empty()
    if st.session_state.get("study.name") not in listed:
        if missing := st.session_state.get("study.name"):
            notice.warning(
                f"The study **{plain(missing)}** has been deleted, or is not shared with you. This is another one.",
                icon=":material/lock:",
            )
        st.session_state["study.name"] = study_roles.usual(access.current(), list(listed.values())).name
    with top:
        st.title("User studies", width="content")
        st.space("stretch")
        name = st.selectbox(
            "Study", list(listed), label_visibility="collapsed", width=220, **kept("study.name")
        )
        study = listed[name]
        st.markdown(f":{_BADGES[study.state]}-badge[{study.state}]", width="content")
        if st.button("New study", icon=":material/add:", key="study:new"):
            network_form.forget("study.new")
            _new_study()
    return study


def state_for(study: StoredStudy, tab: str = "Preview") -> dict[str, Any]:
    """What `navigation.open_page("study", ...)` takes to open a study. Unsaved edits to others stay."""
    return {"study.name": study.name, "study.tab": tab, UNSAVED: st.session_state.get(UNSAVED, {})}


def switch_to(study: StoredStudy, tab: str = "Preview") -> None:
    # A widget's value cannot be set once it is drawn, so the next run sets it.
    st.session_state["study:next"] = state_for(study, tab)
    st.rerun()


def _example() -> list[StoredStudy]:
    with _making_example:  # a second tab waits for the first one's
        if not study_roles.listed(access.current()):
            simulation.simulate(Draft.bundled("demo").save_as_new(), 60, _EXAMPLE_CROWD)
    return study_roles.listed(access.current())


@st.dialog("New study", width="medium")
def _new_study() -> None:
    ways = {"From a network": _from_network, "Ready-made": _ready_made, "From a study file": _from_file}
    ways["From an archive"] = _from_archive
    way = st.segmented_control(
        "Start", list(ways), default="From a network", required=True, label_visibility="collapsed"
    )
    with errors_shown():
        if study := ways[way]():
            switch_to(study)


def _from_network() -> StoredStudy | None:
    st.caption("You get a draft with consent, practice and tasks that suit the network, all yours to change.")
    source, files = network_form.source("study.new")
    if source is None:
        return None
    graph = networks.graph_of(study_file.validate_as(Network, source), files)
    st.caption(f"{graph.summary()}.")
    name = st.text_input(
        "Name", Path(source.get("file") or source["dataset"]).stem, help="Participants never see it."
    )
    if not st.button("Make the draft", type="primary"):
        return None
    with progress_bar() as progress:
        return drafts.from_network(graph, name=name, progress=progress)


def _ready_made() -> StoredStudy | None:
    key = st.radio(
        "Study", list(drafts.BUNDLED), format_func=drafts.BUNDLED.__getitem__, label_visibility="collapsed"
    )
    return _saved(Draft.bundled(key))


def _from_file() -> StoredStudy | None:
    paths = picker.files(
        "study.new_file",
        "A study file (.yaml), with the network files and images that it names",
        several=True,
    )
    chosen = [path for path in paths if path.suffix.lower() in (".yaml", ".yml")]
    if not paths:
        return None
    if len(chosen) != 1:
        raise InputError("Exactly one of the files should be a study file, ending in .yaml.")
    files = {path.name: path.read_bytes() for path in paths}
    return _saved(Draft.parse(read_text(chosen[0], limit_mb=2), files, chosen[0].name))


def _from_archive() -> StoredStudy | None:
    paths = picker.files("study.new_archive", "An archive (.zip) from Export, yours or a published one")
    st.caption("You get the study with its answers and report, and a draft of it for a replication.")
    if not paths or not st.button("Import", type="primary"):
        return None
    with progress_bar() as progress:
        imported = archive.load(paths[0], progress=progress)
    if imported.problem:
        st.toast(plain(imported.problem), duration="long")
    switch_to(imported.study, "Report")
    return None


def _saved(draft: Draft) -> StoredStudy | None:
    if not st.button("Make the draft", type="primary"):
        return None
    with progress_bar() as progress:
        return draft.save_as_new(progress)
