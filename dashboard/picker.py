"""Choosing what a page works on: a data set that comes with Hopscope, or the visitor's own files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import streamlit as st

from hopscope.dashboard import access, uploads
from hopscope.dashboard.widgets import kept, plain
from hopscope.engine.datasets import DataSet
from hopscope.engine.errors import InputError

if TYPE_CHECKING:
    from hopscope.engine.reading.tables import Table

__all__ = ["OWN_FILES", "dataset", "files", "preview"]

Data = TypeVar("Data")
OWN_FILES = "own"


def dataset(page: str, choices: Sequence[DataSet[Data]], label: str = "Data") -> DataSet[Data] | None:
    """The chosen data set, the first at first, or None for "Your own files"."""
    by_key = {choice.key: choice for choice in choices}
    titles = {key: choice.title for key, choice in by_key.items()} | {OWN_FILES: "Your own files…"}
    fixed = not access.current().has_all_pages
    key = st.selectbox(
        label, list(titles), format_func=titles.__getitem__, disabled=fixed, **kept(f"{page}.data")
    )
    if chosen := by_key.get(key):
        credit = f"{plain(chosen.citation)} Licence: {plain(chosen.licence)}."
        st.caption(plain(chosen.description), help=credit)
    return chosen


def files(key: str, label: str, *, several: bool = False, help: str | None = None) -> list[Path]:
    """An upload box, and the files that were put in it. They outlast a visit to another page.

    `key` is "<page>.<name>". A path's name is the file's own, and its folder changes with its content.
    """
    visitor, state_key = access.current(), f"{key}.uploads"
    uploads.in_use().add(state_key)
    round_key = f"{key.replace('.', ':')}:round"
    box_key = f"{round_key}:{st.session_state.get(round_key, 0)}"

    def store() -> None:
        added = st.session_state[box_key]
        saved = [
            uploads.save(file.name, file.getbuffer(), visitor)
            for file in (added if several else [added])
            if file
        ]
        names = {upload.name for upload in saved}
        others = [upload.id for upload in stored if several and upload and upload.name not in names]
        st.session_state[state_key] = [*others, *(upload.id for upload in saved)]
        # A fresh box lets Streamlit drop its copy in memory.
        st.session_state[round_key] = st.session_state.get(round_key, 0) + 1

    def remove(upload: uploads.Upload) -> None:
        st.session_state[state_key] = [other for other in st.session_state[state_key] if other != upload.id]

    stored = [uploads.readable(identifier, visitor) for identifier in st.session_state.get(state_key, [])]
    if visitor.has_all_pages:
        most = None if visitor.is_researcher else uploads.MOST_GUEST_MB
        st.file_uploader(
            label,
            accept_multiple_files=several,
            help=help,
            key=box_key,
            on_change=store,
            max_upload_size=most,
        )
    for upload in filter(None, stored):
        st.button(
            plain(upload.name),
            icon=":material/close:",
            help="Take this file off the page.",
            key=f"{round_key}:{upload.id}",
            on_click=remove,
            args=(upload,),
            disabled=not visitor.has_all_pages,
        )
    if not all(stored):
        st.session_state[state_key] = [upload.id for upload in stored if upload]
        raise InputError("A file that this view used has been deleted.")
    return [upload.path for upload in stored if upload]


def preview(table: "Table", roles: Mapping[str, str]) -> None:
    """The first rows as they were read, with the role that each column in `roles` was given."""
    first = table.data.iloc[:5, :20]
    first = first.rename(columns={name: f"{name} → {role}" for name, role in roles.items() if name != role})
    st.dataframe(first.rename_axis("row"))
    st.caption(plain(" ".join([f"{table.name}: {len(table.data):,} rows.", *table.notes])))
