"""Choosing what a page works on: a data set that comes with Hopscope, or the visitor's own files."""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

import streamlit as st

from hopscope.dashboard.shell import access, extracts, navigation, uploads
from hopscope.dashboard.shell.memory import remembered
from hopscope.dashboard.widgets import kept, plain, progress_bar
from hopscope.engine.datasets import DataSet
from hopscope.engine.errors import InputError
from hopscope.engine.runtime.progress import silent
from hopscope.lab import page_state
from hopscope.lab.files import size_in_words

if TYPE_CHECKING:
    from hopscope.engine.tables.reader import Table

__all__ = [
    "OWN_FILES",
    "chosen_dataset",
    "credit",
    "dataset",
    "dataset_title",
    "day_first",
    "files",
    "is_simulated",
    "made_from",
    "preview",
    "reading",
    "server_path",
]

Data = TypeVar("Data")
Arguments = ParamSpec("Arguments")
OWN_FILES = "own"
_LARGE_BYTES, _PACKING = 10_000_000, 10
_PACKED = (b"\x1f\x8b", b"PK", b"PAR1")  # gzip, workbooks and Parquet


def dataset(page: str, choices: Sequence[DataSet[Data]], label: str = "Data") -> DataSet[Data] | None:
    """The chosen data set, the first at first, or None for "Your own files"."""
    by_key = {choice.key: choice for choice in choices}
    titles = {key: choice.title for key, choice in by_key.items()} | {OWN_FILES: "Your own files…"}
    fixed = not access.current().has_all_pages
    key = st.selectbox(
        label, list(titles), format_func=titles.__getitem__, disabled=fixed, **kept(f"{page}.data")
    )
    st.session_state[f"{page}:data set"] = chosen = by_key.get(key)
    if chosen:
        st.caption(plain(chosen.description), help=plain(credit(page)))
    elif origin := _origin(page):
        simulated = " The data is simulated." * origin["simulated"]
        st.caption(plain(f"Made from “{origin['title']}”.{simulated}"), help=plain(credit(page)))
    return chosen


def chosen_dataset(page: str) -> DataSet | None:
    """The data set that the page last drew, or None if that was somebody's own files."""
    return st.session_state.get(f"{page}:data set")


def credit(page: str) -> str:
    """The citation and licence of the data set that the page's data is, or was made from."""
    return _origin(page).get("credit", "")


def is_simulated(page: str) -> bool:
    return _origin(page).get("simulated", False)


def made_from(page: str, to: str, made: list[str]) -> dict[str, Any]:
    """State for the page `to`, which keeps the credit and the mark of `page`'s data with the uploads `made` from it."""
    return {f"{to}.origin": origin | {"files": made}} if (origin := _origin(page)) else {}


def _origin(page: str) -> dict[str, Any]:
    if chosen := chosen_dataset(page):
        credit = f"{chosen.citation} Licence: {chosen.licence}."
        return {"title": chosen.title, "credit": credit, "simulated": chosen.simulated}
    state = navigation.state_of(page)
    origin = state.get(f"{page}.origin", {})
    return {} if set(page_state.uploads_in(state)).isdisjoint(origin.get("files", ())) else origin


def dataset_title(page: str) -> str | None:
    return chosen.title if (chosen := chosen_dataset(page)) else None


def files(key: str, label: str, *, several: bool = False, help: str | None = None) -> list[Path]:
    """An upload box, a choice of the files uploaded before, and those that were put on the page either way.

    `key` is "<page>.<name>". A path's name is the file's own, and its folder changes with its content.
    """
    visitor, state_key = access.current(), f"{key}.uploads"
    uploads.in_use().add(state_key)
    round_key = f"{key.replace('.', ':')}:round"
    box_key = f"{round_key}:{st.session_state.get(round_key, 0)}"

    def put(added: list[uploads.Upload]) -> None:
        if added:
            names = {upload.name for upload in added}
            others = [upload.id for upload in stored if several and upload and upload.name not in names]
            st.session_state[state_key] = [*others, *(upload.id for upload in added)]
        # A fresh box lets Streamlit drop its copy in memory.
        st.session_state[round_key] = st.session_state.get(round_key, 0) + 1

    def store() -> None:
        sent, saved = st.session_state[box_key], []
        try:
            for file in filter(None, sent if several else [sent]):
                saved.append(uploads.save(file.name, file.getbuffer(), access.acting()))
        except InputError as error:
            st.session_state[f"{round_key}:refusal"] = str(error)
        put(saved)

    def remove(upload: uploads.Upload) -> None:
        st.session_state[state_key] = [other for other in st.session_state[state_key] if other != upload.id]

    stored = [uploads.readable(identifier, visitor) for identifier in st.session_state.get(state_key, [])]
    # One element, since a box that moves is drawn anew, and loses the file that is arriving in it.
    with st.container(gap="xsmall"):
        if visitor.has_all_pages:
            most = uploads.most_mb(visitor)
            st.file_uploader(
                label,
                accept_multiple_files=several,
                help=help,
                key=box_key,
                on_change=store,
                max_upload_size=most,
            )
            if refusal := st.session_state.pop(f"{round_key}:refusal", None):
                st.error(plain(refusal), icon=":material/error:")
            if several or not stored:
                _earlier(
                    f"{box_key}:earlier", [one for one in uploads.listed(visitor) if one not in stored], put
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


def _earlier(key: str, found: list[uploads.Upload], put: Callable[[list[uploads.Upload]], None]) -> None:
    """A study's answers are not offered: they open from the study, which knows whom it may show them to."""
    by_id = {upload.id: upload for upload in found if upload.study is None}
    labels, seen = {}, Counter[str]()
    for upload in by_id.values():
        # A browser tells options apart by their labels.
        seen[upload.name] += 1
        older = f", older version {seen[upload.name] - 1}" if seen[upload.name] > 1 else ""
        labels[upload.id] = f"{upload.name} ({size_in_words(upload.size)}{older})"
    if labels:
        st.selectbox(
            "Earlier uploads",
            list(labels),
            None,
            labels.__getitem__,
            placeholder="Or one uploaded before…",
            label_visibility="collapsed",
            key=key,
            on_change=lambda: put([by_id[chosen]] if (chosen := st.session_state[key]) else []),
        )


def server_path(text: str) -> Path:
    """A path that the researcher typed. One that starts with an unknown user's ~ is merely not found."""
    return Path(os.path.expanduser(text)).absolute()  # noqa: PTH111


def reading(step: Callable[Arguments, Data], *paths: Path) -> Callable[Arguments, Data]:
    """A `remembered` step in reading these files, or a data set. With large files it takes its turn."""
    from hopscope.engine.tables.text import first_bytes

    size = sum(
        (_PACKING if first_bytes(path).startswith(_PACKED) else 1) * path.stat().st_size for path in paths
    )
    heavy = size > _LARGE_BYTES

    def call(*arguments: Arguments.args, **options: Arguments.kwargs) -> Data:
        with st.spinner("Reading…"), progress_bar() if heavy else nullcontext(silent) as waiting:
            return remembered(step, heavy=heavy, waiting=waiting)(*arguments, **options)

    return call


def day_first(key: str) -> bool | None:
    """The question for dates that fit both orders. The answer is kept under `key`."""
    orders = {True: "Day first (31/01/2018)", False: "Month first (01/31/2018)"}
    return st.radio(
        "Dates are written", list(orders), None, orders.__getitem__, horizontal=True, **kept(key, None)
    )


def preview(table: "Table", roles: Mapping[str, str]) -> None:
    """The first rows as they were read, with the role that each column in `roles` was given."""
    if extracts.withholds_records():
        return
    first = table.data.iloc[:5, :20]
    first = first.rename(columns={name: f"{name} → {role}" for name, role in roles.items() if name != role})
    st.dataframe(first.rename_axis("row"))
    st.caption(plain(" ".join([f"{table.name}: {len(table.data):,} rows.", *table.notes])))
