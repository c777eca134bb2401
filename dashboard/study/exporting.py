"""The files that a researcher takes away."""

from collections.abc import Sequence
from typing import NoReturn

import pandas as pd
import streamlit as st

from hopscope.dashboard import picker
from hopscope.dashboard.shell import access, navigation, uploads
from hopscope.dashboard.study import downloads, memory, reporting, team
from hopscope.dashboard.widgets import errors_shown, progress_bar
from hopscope.engine.errors import InputError
from hopscope.engine.tables.spreadsheet import to_csv
from hopscope.study import exports
from hopscope.study.results import records
from hopscope.study.studies import StoredStudy

__all__ = ["show"]

# What people typed stays out, and so do the columns that only repeat others.
_COLUMNS = [
    *("task", "condition", "part", "question", "participant", "view"),
    *("emd", "signed_error", "absolute_error", "correct", "score", "seconds", "frames_seen", "changes"),
    *("alpha", "frame_seconds", "hulls"),
]
_PAYMENT_LISTS = {
    "approvals.txt": ("Approval list", "Everybody who completed."),
    "screened_out.txt": (
        "Screened-out list",
        "They are owed pay for the screening. Prolific pays it if their code is set up as Launch says.",
    ),
    "bonuses.txt": ("Bonus list", None),
}


def show(study: StoredStudy) -> None:
    is_editor = team.may_edit(study)
    st.subheader("Data", anchor=False)
    st.caption("Tidy CSV tables of participants, scored answers and control events, with a codebook.")
    with st.container(horizontal=True, vertical_alignment="center"):
        sources = reporting.chosen_sources(study)
        ids = is_editor and st.toggle(
            "Include external ids", help="They identify people, so they are left out unless you ask."
        )
    with st.container(horizontal=True):
        downloads.button(
            f"Everything, {' and '.join(sources)} (.zip)", study, "data.zip", sources, type="primary", ids=ids
        )
        for table in ("answers", "participants", "events", "codebook"):
            downloads.button(table.capitalize(), study, f"{table}.csv", sources, ids=ids)
    exploring = st.container()

    if is_editor:
        _payment(study)

    st.subheader("To publish", anchor=False)
    st.caption(
        "One archive for OSF: the study with its networks and frames, de-identified data, the report, and scripts "
        "in R and Python that give the main result. Any Hopscope can import it, under New study."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        button = st.container(width="content")
        about = "Comments, and your reasons for exclusions. Read them first: they may name somebody."
        free_text = st.toggle("Include free text", help=about)
        with button:
            downloads.button("Archive for OSF", study, "archive.zip", sources, free_text=free_text)

    st.subheader("The study itself", anchor=False)
    st.caption("To preregister it, share it, or run it again elsewhere.")
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.button("Preregistration", study, "preregistration.md")
        button = st.container(width="content")
        about = "And the redirects. They earn money or credit, so leave them out of what you publish."
        codes = is_editor and st.toggle("Include completion codes", help=about)
        with button:
            downloads.button("Study file and networks", study, "design.zip", codes=codes)
    with exploring, errors_shown():  # last, since scoring a large study would hold up the downloads
        _offer_subsets(study, sources)


def _payment(study: StoredStudy) -> None:
    st.subheader("Payment", anchor=False)
    people = records.load(study, ["live", "pilot"], with_answers=False).participants
    is_pilot_paid = any(one["source"] == "pilot" and one["external_id"] for one in people)
    for source in ["live", *["pilot"] * is_pilot_paid]:
        st.caption(f"The external ids of {source} participants, to paste into the platform's bulk boxes.")
        with st.container(horizontal=True):
            for file in exports.lists_owed(study, [source]):
                label, about = _PAYMENT_LISTS[file]
                downloads.button(label + " (pilot)" * (source == "pilot"), study, file, [source], help=about)
    finished = (one for one in people if one["source"] == "live" and one["status"] == "completed")
    if nameless := sum(not (one["external_id"] or one["erased"]) for one in finished):
        st.warning(
            f"{nameless:,} completed without an external id, and so cannot be on a list. Pay them by their code.",
            icon=":material/warning:",
        )


def _offer_subsets(study: StoredStudy, sources: Sequence[str]) -> None:
    """The report's own answers, so that the two cannot disagree."""
    with st.container(horizontal=True, vertical_alignment="center"):
        about = "Slice the scored answers by task, condition or participant. Guests never see this view."
        is_asked = st.button(
            "Explore in Subsets", icon=":material/scatter_plot:", help=about, key="study:explore"
        )
        unfinished = reporting.wants_unfinished()
    mark = memory.marks()[study.id]
    with progress_bar() as progress:
        analysis = memory.results(study, sources, unfinished, progress).analysis
    if analysis.left_out:
        rows = len(analysis.scored)
        reasons = "; ".join(f"{count:,} {reason}" for reason, count in analysis.left_out.items())
        total = rows + sum(analysis.left_out.values())
        st.caption(
            f"Subsets gets the {rows:,} scored answers of the report, of {total:,} rows. Left out: {reasons}."
        )
    if is_asked:
        _explore(analysis.scored, f"{study.name}-{'-'.join(sources)}-answers.csv", mark)


def _explore(answers: pd.DataFrame, name: str, mark: str) -> NoReturn:
    """Open the answers on the Subsets page, as a file that can never be shared."""
    if answers.empty:
        raise InputError("There are no scored answers to explore yet.")
    kinds = [column for column in ("source", "status") if answers[column].nunique() > 1]
    table = answers.rename(columns={"block": "part"})[[*_COLUMNS, *kinds]].dropna(axis=1, how="all")
    table["participant"] = "P" + table["participant"].astype("str")  # a name, not a quantity
    upload = uploads.save(name, to_csv(table), access.current(), study=mark)
    navigation.open_page("subsets", {"subsets.data": picker.OWN_FILES, "subsets.table.uploads": [upload.id]})
