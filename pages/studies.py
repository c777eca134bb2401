"""The researcher's page: a study, from draft to report."""

import streamlit as st

from hopscope.dashboard.study import choosing, editor, exporting, people, preview, recruiting, reporting
from hopscope.dashboard.widgets import kept
from hopscope.study import records, scoring
from hopscope.study.drafts import Draft

TABS = {
    "Design": editor.show,
    "Preview": preview.show,
    "Launch": recruiting.show,
    "Participants": people.show,
    "Report": reporting.show,
    "Export": exporting.show,
}


def render() -> None:
    study = choosing.show()
    if "studies.tab" not in st.session_state:
        st.session_state["studies.tab"] = "Report" if records.head_count(study) else "Preview"
    tab = st.segmented_control(
        "Section", list(TABS), required=True, label_visibility="collapsed", **kept("studies.tab")
    )
    TABS[tab](study)


def warm_up() -> None:
    Draft.bundled("demo").check()
    scoring.emd_stacked({0: 1}, {1: 1})
