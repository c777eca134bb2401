"""Piloting, going live and closing."""

import streamlit as st

from hopscope.dashboard.shell import access
from hopscope.dashboard.study import downloads, memory, platforms
from hopscope.dashboard.widgets import errors_shown, plain
from hopscope.engine.errors import InputError
from hopscope.study import preregistration, studies
from hopscope.study.design.frozen import Frozen
from hopscope.study.design.rules import MOST_PLACES
from hopscope.study.running import screens
from hopscope.study.studies import StoredStudy, consent

__all__ = ["problems", "show"]

_STATES = {
    "draft": "This is a draft: its links do not work yet. A pilot lets you and your colleagues try it first.",
    "pilot": "The pilot is open. Its answers are kept apart, and you can still edit the study.",
    "live": "The study is live.",
    "closed": "The study is closed to newcomers. Whoever has consented may finish.",
}


def problems(study: StoredStudy, version: Frozen | None = None) -> None:
    """Those of the stored version, or of an edit of it."""
    version = version or study.frozen
    for refusal in version.refusals:
        st.error(plain(refusal), icon=":material/block:")
    if study.is_editable and (warnings := version.warnings):
        st.warning("  \n".join(map(plain, warnings)), icon=":material/warning:")


def show(study: StoredStudy) -> None:
    problems(study)
    st.write(_STATES[study.state])
    _buttons(study)
    _plan(study)
    if study.state == "pilot":
        _pilot_link(study)
    if study.state == "live":
        _warn_of_address()
        platforms.show(study)
    if not study.is_editable:
        _quota(study)
    if study.state == "live":
        with st.expander("Try it without adding to the data"):
            _pilot_link(study)
        return
    with st.expander("The live study's link and completion codes"):
        platforms.show(study)
    if st.button(
        "Delete this study", icon=":material/delete:", type="tertiary", key=f"study:delete:{study.id}"
    ):
        _delete(study)


def _plan(study: StoredStudy) -> None:
    if (
        study.frozen.refusals
        or not (folded := st.expander("The plan, to preregister", key="study:plan", on_change="rerun")).open
    ):
        return
    with folded:
        if recorded := preregistration.recorded(study):
            st.caption(f"Recorded on {recorded.date}, with SHA-256 `{recorded.sha256}`.")
        elif study.is_editable:
            st.caption(
                "Going live records this text with a hash. Change it under Design › Analysis, and see how many "
                "participants it needs under Report › Planning."
            )
        st.code(preregistration.text(study), language=None, wrap_lines=True)
        downloads.button("Preregistration", study, "preregistration.md")


def _pilot_link(study: StoredStudy) -> None:
    platforms.link(study.link(access.public_url(), pilot=True))
    code = screens.code(study, study.frozen, "completed", "pilot")
    st.caption(f"This link has codes of its own, {code} for completing, and redirects nobody.")


def _warn_of_address() -> None:
    for warning in studies.address_warnings(access.public_url()):
        st.warning(plain(warning), icon=":material/warning:")


def _buttons(study: StoredStudy) -> None:
    # Each keeps its place, so that the second half of a double click cannot undo the first.
    if study.is_editable:
        moves = {"pilot": "Start a pilot", "draft": "Stop the pilot"}
    else:
        moves = {"closed": "Close the study", "live": "Open it again"}
    is_refused = bool(study.frozen.refusals)
    with st.container(horizontal=True):
        for state, label in moves.items():
            is_off = state == study.state or (is_refused and state != "draft")
            if st.button(label, disabled=is_off, key=f"study:to:{study.id}:{state}"):
                studies.move(study, state)
                st.rerun()
        if study.is_editable and st.button(
            "Go live…", type="primary", disabled=is_refused, key=f"study:launch:{study.id}"
        ):
            _go_live(study)


def _quota(study: StoredStudy) -> None:
    # The key holds the stored quota, so that a change made elsewhere shows here.
    key = f"study:quota:{study.id}:{study.quota}"
    help = "How many completed participants you want. Lowering it turns nobody out."
    with st.form(f"{key}:form", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.session_state.setdefault(key, study.quota)
        quota = st.number_input(
            "Quota", 1, MOST_PLACES, value=None, placeholder="no limit", help=help, width=180, key=key
        )
        if st.form_submit_button("Set the quota"):
            studies.set_quota(study, quota)
            st.toast("The quota is set.")
            st.rerun()


@st.dialog("Go live")
def _go_live(study: StoredStudy) -> None:
    st.write(
        f"This freezes the wording, frames and true answers of **{plain(study.name)}** for good. "
        "Its analysis plan is recorded with a hash. Only the quota can change later."
    )
    st.write(
        f"It takes newcomers until {study.quota:,} have completed."
        if study.quota
        else "It has no quota, so it takes everybody who has the link until you close it."
    )
    for warning in consent.warnings(study):
        st.warning(warning, icon=":material/warning:")
    _warn_of_address()
    with errors_shown():
        if st.button("Freeze and go live", type="primary", key=f"study:freeze:{study.version_id}"):
            if studies.find(study.name).version_id != study.version_id:
                raise InputError(
                    "The study has just been edited elsewhere. Close this, and look at it again."
                )
            studies.move(study, "live")
            st.rerun()


@st.dialog("Delete this study")
def _delete(study: StoredStudy) -> None:
    counts = ", ".join(f"{count:,} {source}" for source, count in studies.head_count(study).items())
    people = f", with its participants ({counts}) and their answers" if counts else ""
    st.write(f"**{plain(study.name)}** is deleted for good{people}.")
    typed = st.text_input("To confirm, type its name", key=f"study:confirm:{study.id}")
    with errors_shown():
        if st.button("Delete", type="primary", key=f"study:deleted:{study.id}"):
            if typed.strip() != study.name:
                raise InputError(f'Nothing was deleted. The study\'s name is "{study.name}".')
            with st.spinner("Deleting…"):
                studies.delete(study)
                memory.forget_erased()
            st.rerun()
