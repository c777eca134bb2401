"""The files that a researcher takes away."""

import streamlit as st

from hopscope.dashboard.study import copies, downloads, reporting
from hopscope.dashboard.widgets import errors_shown
from hopscope.study.studies import StoredStudy

__all__ = ["show"]


def show(study: StoredStudy) -> None:
    st.subheader("Data", anchor=False)
    st.caption("Tidy CSV tables of participants, scored answers and control events, with a codebook.")
    with st.container(horizontal=True, vertical_alignment="center"):
        sources = reporting.chosen_sources(study)
        ids = st.toggle(
            "Include external ids", help="They identify people, so they are left out unless you ask."
        )
    with st.container(horizontal=True):
        downloads.button(
            f"Everything, {' and '.join(sources)} (.zip)", study, "data.zip", sources, type="primary", ids=ids
        )
        for table in ("answers", "participants", "events", "codebook"):
            downloads.button(table.capitalize(), study, f"{table}.csv", sources, ids=ids)
    about = "Slice the scored answers by task, condition or participant. Guests never see this view."
    if st.button("Explore in Subsets", icon=":material/scatter_plot:", help=about, key="studies:explore"):
        with errors_shown():
            copies.explore(study, sources)

    st.subheader("Payment", anchor=False)
    st.caption(
        "The external ids of live participants who completed, to paste into the platform's bulk approval."
    )
    with st.container(horizontal=True):
        downloads.button("Approval list", study, "approvals.txt")
        if study.frozen.recruitment.bonus:
            downloads.button("Bonus list", study, "bonuses.txt")

    st.subheader("The study itself", anchor=False)
    st.caption("To preregister it, share it, or run it again elsewhere.")
    downloads.button("Study file and networks", study, "design.zip")
