"""Taking what a page offers into a report: the question that comes first, and a refresh."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from hopscope.dashboard.lab import autosave, corner, parts
from hopscope.dashboard.reports import returning
from hopscope.dashboard.reports.adding import Offer
from hopscope.dashboard.shell import access
from hopscope.dashboard.widgets import errors_shown, plain
from hopscope.engine.errors import InputError
from hopscope.engine.reports import Item
from hopscope.lab import files, names, page_state
from hopscope.lab.analyses import Analysis
from hopscope.lab.permissions import Visitor
from hopscope.lab.reports import editing, reading
from hopscope.lab.reports.outline import Source
from hopscope.study import activity
from hopscope.study.storage import copies

__all__ = ["ask", "refresh"]

_USUAL_LINES, _MOST_LINES = 10, 200
_NEW = ""


@dataclass
class _Draft:
    """Ids that are drawn before the click, so that a second click adds nothing more."""

    entry: str = field(default_factory=names.new_token)
    new_report: str | None = None


def ask(offer: Offer) -> None:
    with parts.errors_toasted():
        _ask(offer, offer.make(_USUAL_LINES), _Draft())


def refresh(offer: Offer) -> None:
    """Replace the item that this page was opened from, and go back to its report."""
    if (visit := returning.visit(offer.page)) is None:
        return
    lines = visit.source.lines or _USUAL_LINES
    try:
        _put(editing.refresh, visit.report, visit.entry, offer, offer.make(lines), lines, None)
    except InputError as error:
        returning.go_back(visit, f"**{plain(visit.title)}** was not refreshed. {plain(error)}")
    returning.go_back(visit, f"**{plain(visit.title)}** is refreshed.")


@st.dialog("Add to report", width="medium")
def _ask(offer: Offer, item: Item, draft: _Draft) -> None:
    visitor, key = access.current(), f"report:{draft.entry}"
    reports = {one.id: one for one in reading.listed(visitor)}
    visit = returning.visit(offer.page)
    replaces = visit if visit and visit.source.key == offer.key and visit.report in reports else None
    words = {
        "title": st.text_input("Title", item.title, max_chars=editing.MOST_LETTERS, key=f"{key}:title"),
        "finding": st.text_area("Finding", item.finding, height="content", key=f"{key}:finding"),
    }
    for caution in item.cautions:
        st.warning(plain(caution), icon=":material/warning:")
    with st.container(horizontal=True):
        # One that somebody else owns is never the default: what goes into it is theirs to pass on.
        own = [one.id for one in reports.values() if one.owner == visitor.id]
        last = st.session_state.get("report:last")
        choices, labels = [*reports, _NEW], _labels(list(reports.values()))
        usual = last if last in own else next(iter(own), _NEW)
        report = st.selectbox(
            "Report", choices, choices.index(usual), labels.__getitem__, key=f"{key}:report"
        )
        lines = _USUAL_LINES
        if offer.rows > 1:
            most = min(offer.rows, _MOST_LINES)
            lines = st.number_input("Rows", 1, most, min(most, lines), key=f"{key}:lines", width=130)
    st.caption(f"{_kept(item)} It stays as it is now until you refresh it.")
    with st.container(horizontal=True):
        is_replacing = replaces is not None and st.button(
            "Replace the item you opened", type="primary", key=f"{key}:replace"
        )
        is_adding = st.button("Add", type="secondary" if replaces else "primary", key=f"{key}:add")
    with errors_shown():
        if is_replacing or is_adding:
            item = item if lines == _USUAL_LINES else offer.make(lines)
        if replaces and is_replacing:
            typed = {name: text for name, text in words.items() if text != getattr(item, name)}
            _put(editing.refresh, replaces.report, replaces.entry, offer, item, lines, typed)
            returning.go_back(replaces, f"**{plain(replaces.title)}** is replaced.")
        if is_adding:
            if report == _NEW:
                report = draft.new_report = draft.new_report or editing.create(access.acting())
            _put(editing.add_item, report, draft.entry, offer, item, lines, words)
            st.session_state["report:last"] = report
            name = f"**{plain(reports[report].name)}**" if report in reports else "a new report"
            st.toast(f"Added to {name}. It is on the Reports page.", icon=":material/check:")
            st.rerun()


def _labels(reports: list[Analysis]) -> dict[str, str]:
    labels = parts.told_apart({one.id: f"{one.name} ({corner.audience(one)})" for one in reports})
    return labels | {_NEW: "A new report"}


def _kept(item: Item) -> str:
    if item.player:
        held = "the frames, and the names and colours that the player shows"
    else:
        held = (
            "the picture"
            if item.chart
            else "these rows and the columns that show"
            if item.table
            else "the text"
        )
    return f"The report keeps {held}, with the settings and Python, and nothing else of your data."


def _put(
    store: Callable[..., None],
    report: str,
    entry: str,
    offer: Offer,
    item: Item,
    lines: int,
    words: dict[str, str] | None,
) -> None:
    visitor = access.acting()
    source = _source(offer, visitor, lines)
    if obstacle := reading.obstacle(source, visitor):
        raise InputError(obstacle)
    store(report, visitor, entry, item, source, words, offer.study)
    if source.study:
        activity.note(source.study, "exported", f"{item.title}, to a report", who=visitor.name)


def _source(offer: Offer, visitor: Visitor, lines: int) -> Source:
    state, refusal = autosave.shown_state(offer.page) if offer.state is None else dict(offer.state), ""
    try:
        files.check_passing_on(page_state.uploads_in(state), visitor)
    except InputError as error:
        refusal = str(error)
    work, visit = st.session_state.get(f"{offer.page}:open"), returning.visit(offer.page)
    analysis = getattr(work, "id", None) or (visit.source.analysis if visit else None)
    study = offer.study and copies.study_of(offer.study)
    return Source(offer.page, offer.key, state, visitor.id, time.time(), analysis, study, lines, refusal)
