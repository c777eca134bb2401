"""Study data as files. They come from a route that asks for a member's cookie, never from Streamlit."""

from collections.abc import Collection, Mapping
from typing import Literal
from urllib.parse import urlencode

import streamlit as st
from pydantic import BaseModel, Field, ValidationError

from hopscope.dashboard.study import memory
from hopscope.engine.errors import InputError
from hopscope.engine.tables.spreadsheet import to_csv
from hopscope.study import archive, exports, preregistration, report
from hopscope.study.drafts import Draft
from hopscope.study.studies import StoredStudy

__all__ = ["button", "content", "restricted"]

_WITHOUT_IDS = ("data.zip", "design.zip", "report.html", "preregistration.md", "archive.zip")


class _Options(BaseModel):
    sources: str = "live"
    ids: bool = False
    codes: bool = False
    free_text: bool = False
    unfinished: bool = False
    chapter: str = ""
    change: float = Field(0.2, ge=0.01, le=1)
    power: float = Field(0.8, ge=0.5, le=0.99)
    effect: float | None = None
    correlation: float = 0.3
    cost: float | None = None
    outcome: str | None = None
    covers: str | None = None


def button(
    label: str,
    study: StoredStudy,
    file: str,
    sources: Collection[str] = ("live",),
    *,
    type: Literal["primary", "secondary", "tertiary"] = "secondary",
    help: str | None = None,
    **options: object,
) -> None:
    address = f"research/{study.id}/{file}?{urlencode({'sources': ','.join(sources), **options})}"
    st.link_button(label, address, icon=":material/download:", type=type, help=help)


def restricted(file: str, query: Mapping[str, str]) -> str:
    """What it holds that is for the study's editors only, if anything. A new kind of file is, until it is listed."""
    options = _options(query)
    if options.ids or not (file.endswith(".csv") or file in _WITHOUT_IDS):
        return "external ids"
    return "completion codes" if options.codes else ""


def _options(query: Mapping[str, str]) -> _Options:
    try:
        return _Options.model_validate(dict(query))
    except ValidationError as error:
        raise InputError("This download's address is damaged.") from error


def content(study: StoredStudy, file: str, query: Mapping[str, str]) -> bytes | str:
    options = _options(query)
    sources, name = options.sources.split(","), file.removesuffix(".csv")
    match file:
        case "data.zip":
            return exports.archive(exports.files(study, sources, with_ids=options.ids))
        case "design.zip":
            draft = Draft.stored(study)
            return exports.archive((draft if options.codes else draft.without_codes()).as_files())
        case "report.html":
            return report.to_html(memory.results(study, sources, options.unfinished).analysis)
        case "archive.zip":
            return archive.pack(study, sources, free_text=options.free_text)
        case "preregistration.md":
            return preregistration.text(study)
        case "approvals.txt":
            return exports.approvals(study, sources)
        case "screened_out.txt":
            return exports.screened_out(study, sources)
        case "bonuses.txt":
            return exports.bonuses(study, sources)
    if options.chapter in report.CHAPTERS:
        results = memory.results(study, sources, options.unfinished)
        choices = options.model_dump(
            exclude={"sources", "ids", "codes", "free_text", "unfinished", "chapter"}, exclude_unset=True
        )
        for section in results.sections(options.chapter, **choices):
            if section.key == name:
                return to_csv(section.table)
    return to_csv(exports.table(study, name, sources, with_ids=options.ids))
