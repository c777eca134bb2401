"""Making a guest link to the view that is showing, with a list of all that it carries."""

import streamlit as st

from hopscope.dashboard import picker
from hopscope.dashboard.lab import autosave, parts, routes
from hopscope.dashboard.lab.autosave import Work
from hopscope.dashboard.shell import extracts
from hopscope.dashboard.shell.extracts import Extract
from hopscope.dashboard.widgets import plain
from hopscope.engine.errors import InputError
from hopscope.lab import files, guest_links, names, page_state
from hopscope.lab.page_state import State
from hopscope.lab.permissions import Visitor

__all__ = ["choose_days", "show"]

_LIFETIMES = {1: "1 day", 7: "7 days", 30: "30 days", guest_links.DAYS: "90 days", 365: "1 year"}


def choose_days(key: str) -> int:
    days = list(_LIFETIMES)
    return st.selectbox(
        "Lasts", days, days.index(guest_links.DAYS), _LIFETIMES.__getitem__, key=key, width=120
    )


def show(work: Work, name: str | None, visitor: Visitor) -> None:
    st.markdown("**With an outsider**")
    state = autosave.shown_state(work.page)
    sources = page_state.uploads_in(state)
    files.check_passing_on(sources, visitor)
    whole = [upload.name for upload in map(files.find, sources) if upload] + page_state.server_paths(state)
    if not whole and state.get(f"{work.page}.data") == picker.OWN_FILES:
        raise InputError("There is nothing to show a guest yet.")

    with st.container(horizontal=True):
        usual = name or autosave.title(work.page, state)
        label = st.text_input(
            "Name of the link", placeholder=usual, max_chars=names.MOST_LETTERS, key="share:name"
        )
        days = choose_days("share:days")
    listing, extract = st.container(border=True), extracts.offered() if whole else None
    # A tick is about these files, and must not carry over to others.
    columns, is_whole = _ticks(extract, f"share:{sources}:{whole}") if whole else ([], False)
    contents = _contents(extract, columns, whole, is_whole)
    listing.markdown(
        f"The link carries:\n- {plain(contents or 'Nothing yet: this view can be shared only with its whole files')}"
        "\n- Your settings and selection, as they are now"
    )
    draft = parts.link_draft("share:draft", (page_state.dumps(state), label, days, columns, is_whole))
    token, place = draft.token, st.empty()
    if not draft.is_made:
        if not place.button("Make a link", key="share:make", type="primary", disabled=not contents):
            return
        if extract and not is_whole:
            state = _cut(work.page, extract, state, columns, visitor, token)
        guest_links.create(
            label.strip() or usual,
            work.page,
            state,
            guest_links.parent_for(visitor),
            maker=visitor.id,
            days=days,
            token=token,
            contents=contents,
            has_records=is_whole or not whole,
            sources=sources,
        )
        draft.is_made = True
    with place.container():
        parts.copyable(routes.link_address(token))


def _ticks(extract: Extract | None, key: str) -> tuple[list[str], bool]:
    """What goes beyond the view: other columns, and whether the whole files do."""
    place, is_whole = st.container(), False
    if extract is None or extract.offers_whole_files:
        is_whole = st.checkbox("Include the raw records: the whole files", key=f"{key}:whole")
    if is_whole or extract is None or not extract.other_columns:
        return [], is_whole
    chosen = place.multiselect(
        "Other columns to include", extract.other_columns, placeholder="None", key=f"{key}:columns"
    )
    return chosen, False


def _contents(extract: Extract | None, columns: list[str], whole: list[str], is_whole: bool) -> str:
    if not whole:
        return "A data set that comes with Hopscope"
    if is_whole:
        return f"Every row and column of {', '.join(whole)}"
    if extract is None:
        return ""
    return extract.shown + (f", and also {', '.join(columns)}" if columns else "")


def _cut(
    page: str, extract: Extract, state: State, columns: list[str], visitor: Visitor, token: str
) -> State:
    """The state of the same view on files that hold nothing else."""
    bare = {
        key: value
        for key, value in state.items()
        if not key.endswith(".uploads") and key not in page_state.SERVER_PATHS
    }
    bare[f"{page}.data"] = picker.OWN_FILES  # a data set that had a file beside it is cut like any other
    with st.spinner("Copying what the view shows…"):
        state, boxes = extract.cut(bare, columns)
        for box, made in boxes.items():
            state[f"{box}.uploads"] = [
                files.save(name, content, visitor, link=token).id for name, content in made.items()
            ]
    return state | picker.made_from(page, page, page_state.uploads_in(state))
