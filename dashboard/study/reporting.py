"""The report, on the page."""

import time
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hopscope.dashboard.reports import study_results
from hopscope.dashboard.study import downloads, memory
from hopscope.dashboard.widgets import (
    actions,
    chart,
    errors_shown,
    forget_on_change,
    kept,
    plain,
    progress_bar,
)
from hopscope.study import report, studies
from hopscope.study.chapters import planning
from hopscope.study.design.plan import COVERS, OUTCOMES
from hopscope.study.results.analysis import Analysis
from hopscope.study.studies import StoredStudy

__all__ = ["chosen_sources", "show", "wants_unfinished"]

# A browser paints nothing until it has drawn every chart that came together, so the one in view goes ahead.
_HEAD_START_SECONDS = 0.12
_SOURCES = "study.participants"
_PILOT, _STATED = "These answers, as a pilot", "A stated effect"
_OTHER_ANALYSES = (
    ("outcome", "Outcome", {"": "As planned", **OUTCOMES}),
    ("covers", "The conclusion covers", {"": "As planned", **COVERS}),
)


def chosen_sources(study: StoredStudy) -> list[str]:
    """Live participants once the study has gone live; before that the pilot's, or else the simulated ones."""
    counts = ({} if study.is_editable else {"live": 0}) | studies.head_count(study)
    forget_on_change("study:counted", (study.id, *counts), _SOURCES)
    usual, key = list(counts)[:1] or ["live"], "study:sources"
    chosen = [one for one in counts if one in st.session_state.get(_SOURCES, "").split(",")] or usual

    def store() -> None:
        # The usual choice is not stored, so that a bookmark goes on to the live participants when they come.
        st.session_state[_SOURCES] = "" if st.session_state[key] == usual else ",".join(st.session_state[key])

    if len(counts) > 1:
        if set(st.session_state.get(key, ())) != set(chosen):
            st.session_state[key] = chosen
        look = {"label_visibility": "collapsed", **kept(key)}
        st.pills("Participants", list(counts), selection_mode="multi", on_change=store, **look)
    return chosen


def wants_unfinished() -> bool:
    return st.toggle(
        "Unfinished too", help="Count those who left or are still working.", **kept("study.unfinished")
    )


def show(study: StoredStudy) -> None:
    if st.session_state.get("study.chapter") not in report.CHAPTERS:
        st.session_state["study.chapter"] = report.CHAPTERS[0]
    look = {"required": True, "label_visibility": "collapsed", **kept("study.chapter")}
    chapter = st.pills("Chapter", report.CHAPTERS, wrap=True, **look)
    with st.container(horizontal=True, vertical_alignment="center"):
        headline = st.container()
        sources = chosen_sources(study)
        unfinished = study.frozen.analysis.unfinished or wants_unfinished()
        about = "One file that opens offline."
        downloads.button("Report", study, "report.html", sources, help=about, unfinished=unfinished)
    mark = memory.marks().get(study.id)
    with progress_bar() as progress:
        results = memory.results(study, sources, unfinished, progress)
    analysis = results.analysis
    headline.caption(plain(report.headline(analysis)))

    choices = _planning(analysis) if chapter == "Planning" and analysis.tests else {}
    body = st.container()
    if chapter == "Result" and not analysis.tasks.empty:
        choices = _another_analysis(study)
    with body, errors_shown():
        sections = results.sections(chapter, **choices)
        if not sections:
            needs = chapter if len(analysis.participants) or chapter == "Planning" else "People"
            st.info(report.NEEDS[needs], icon=":material/info:")
        for section in sections:
            options = {"chapter": chapter, "unfinished": unfinished, **choices}
            with _section(study, sources, section, options):
                study_results.offer(study, mark, analysis, section, sources, options)
            if section is sections[0] and len(sections) > 2:
                time.sleep(_HEAD_START_SECONDS)
    if analysis.version.report_note and not analysis.participants.empty:
        st.caption(plain(analysis.version.report_note))


def _another_analysis(study: StoredStudy) -> dict[str, Any]:
    forget_on_change("study:analysed", study.id, "study.outcome", "study.covers")
    with st.expander("Try another analysis"):
        st.caption("It is marked as not planned, and the report that you download keeps to the plan.")
        columns = st.columns(2)
        chosen = {
            name: column.selectbox(
                label,
                list(names),
                format_func=names.__getitem__,
                **kept(f"study.{name}", ""),
            )
            for column, (name, label, names) in zip(columns, _OTHER_ANALYSES, strict=True)
        }
    return {name: value for name, value in chosen.items() if value}


def _planning(analysis: Analysis) -> dict[str, Any]:
    ways = [_PILOT] * planning.can_be_pilot(analysis) + [_STATED]
    way = _STATED
    if len(ways) > 1:
        way = st.segmented_control("Start from", ways, required=True, **kept("study.basis", _PILOT))
    first, second, third = st.columns(3, gap="large")
    choices: dict[str, Any] = {}
    if way == _PILOT:
        change = first.slider("Change worth finding (% of the mean)", 5, 100, 20, 5, **kept("study.change"))
        choices["change"] = change / 100
    else:
        about = "In standard deviations of one answer to one task. 0.2 is often called small, and 0.5 medium."
        label = "Effect worth finding (Cohen's d)"
        choices["effect"] = first.slider(label, 0.05, 1.5, 0.3, 0.05, help=about, **kept("study.effect"))
        about = "How alike one person's answers to two tasks are. A pilot measures it."
        choices["correlation"] = first.slider(
            "Correlation within a person", 0.0, 0.9, 0.3, 0.05, help=about, **kept("study.correlation")
        )
    choices["power"] = second.slider("Power (%)", 50, 99, 80, **kept("study.power")) / 100
    about = "Pay, bonus and the platform's fee, in your currency."
    choices["cost"] = third.number_input(
        "Cost of a participant", 0.0, 1e6, 3.0, 0.5, help=about, **kept("study.cost")
    )
    return choices


def _section(
    study: StoredStudy, sources: list[str], section: report.Section, options: dict[str, Any]
) -> DeltaGenerator:
    """Returns its row of buttons."""
    st.subheader(section.title, anchor=False)
    for finding in section.findings:
        st.markdown(f"**{plain(finding)}**" if section.figure else plain(finding))
    if section.cautions:
        listed = "".join(f"\n- {plain(caution)}" for caution in section.cautions)
        st.warning(f"**Not as planned**\n{listed}", icon=":material/edit_note:")
    st.caption(plain(section.text))
    if section.document:
        st.code(section.document, language=None, wrap_lines=True)
    if section.figure:
        row = chart(section.figure, key=f"study:chart:{section.key}")
        # A folded table is not sent, which spares the browser its grid.
        if (folded := st.expander("Table", key=f"study:table:{section.key}", on_change="rerun")).open:
            with folded:
                _table(study, sources, section, options)
        return row
    return (
        actions(f"study:{section.key}") if section.table.empty else _table(study, sources, section, options)
    )


def _table(
    study: StoredStudy, sources: list[str], section: report.Section, options: dict[str, Any]
) -> DeltaGenerator:
    formats = {
        name: st.column_config.NumberColumn(format="%.4f" if name in ("p", "p_value", "p_holm") else "%.2f")
        for name in section.table.select_dtypes("float").columns
    }
    height: Any = "content" if len(section.table) <= 30 else "auto"
    st.dataframe(section.table, hide_index=True, column_config=formats, placeholder="", height=height)
    with (row := actions(f"study:rows:{section.key}")):
        downloads.button("CSV", study, f"{section.key}.csv", sources, type="tertiary", **options)
    return row
