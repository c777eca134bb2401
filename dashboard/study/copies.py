"""Copies of a study's answers outside its database: opening one in the subset explorer, and purging them."""

from collections.abc import Sequence
from typing import NoReturn

from hopscope.dashboard import access, navigation, picker, uploads
from hopscope.dashboard.study import reporting
from hopscope.dashboard.subsets import memory
from hopscope.engine.errors import InputError
from hopscope.engine.reading.spreadsheet import to_csv
from hopscope.study import exports
from hopscope.study.studies import StoredStudy

__all__ = ["explore", "forget"]

# What people typed stays out, and so do the columns that only repeat others.
_COLUMNS = [
    *("task", "condition", "part", "question", "participant", "view"),
    *("emd", "signed_error", "absolute_error", "correct", "seconds", "frames_seen", "changes"),
    *("alpha", "frame_seconds", "hulls"),
]


def explore(study: StoredStudy, sources: Sequence[str]) -> NoReturn:
    """Open the scored answers on the Subsets page, as a file that can never be shared."""
    answers = exports.answers(study, sources)
    scored = answers["view"].notna() & answers["question"].notna() & ~answers["practice"].fillna(False)
    if not scored.any():
        raise InputError("There are no scored answers to explore yet.")
    table = answers.loc[scored, _COLUMNS].dropna(axis=1, how="all")
    table["participant"] = "P" + table["participant"].astype("str")  # a name, not a quantity
    name = f"{study.name}-{'-'.join(sources)}-answers.csv"
    upload = uploads.save(name, to_csv(table), access.current(), study=study.id)
    navigation.open_page("subsets", {"subsets.data": picker.OWN_FILES, "subsets.table.uploads": [upload.id]})


def forget(study: StoredStudy) -> None:
    """After an erasure, drop whatever was made from the study's answers, on disk and in memory."""
    reporting.forget()
    for upload in uploads.listed():
        if upload.study == study.id:
            uploads.delete(upload)
    memory.forget_all()
