"""Offering a section of a study's results for a report."""

from typing import Any

import streamlit as st

from hopscope.dashboard.reports import adding
from hopscope.engine.reports import Item, call
from hopscope.study.chapters import items
from hopscope.study.chapters.section import Section
from hopscope.study.results.analysis import Analysis
from hopscope.study.studies import StoredStudy

__all__ = ["offer"]

_KEPT = (
    "chapter",
    "unfinished",
    "outcome",
    "covers",
    "basis",
    "change",
    "effect",
    "correlation",
    "power",
    "cost",
)
_OF_THE_PLAN = ("outcome", "covers")


def offer(
    study: StoredStudy,
    mark: str | None,
    analysis: Analysis,
    section: Section,
    sources: list[str],
    options: dict[str, Any],
) -> None:
    """`options` are the `chapter`, `unfinished`, and the choices that `section` was made with."""

    def make(_: int) -> Item:
        choices = {name: value for name, value in options.items() if name not in ("chapter", "unfinished")}
        settings = {"Study": study.name, "Participants": sources, "Unfinished too": options["unfinished"]}
        settings |= {name.capitalize(): value for name, value in choices.items()}
        python = _python(study, section, sources, options["chapter"], options["unfinished"], choices)
        return items.aggregate(analysis, section, settings=settings, python=python)

    if mark and items.is_aggregate(section):
        state = {key: st.session_state[key] for name in _KEPT if (key := f"study.{name}") in st.session_state}
        state |= {"study.tab": "Report", "study.participants": ",".join(sources)}
        adding.offer(adding.Offer(f"study:{study.id}:{section.key}", make, study=mark, state=state))


def _python(
    study: StoredStudy,
    section: Section,
    sources: list[str],
    chapter: str,
    unfinished: bool,
    choices: dict[str, Any],
) -> str:
    plan = {name: value for name, value in choices.items() if name in _OF_THE_PLAN}
    others = {name: value for name, value in choices.items() if name not in plan}
    lines = [
        "from hopscope.study import report, studies\n",
        f"study = studies.find({study.name!r})",
        f"analysis = {call('report.analyse', 'study', repr(sources), unfinished=unfinished or None)}",
        *[f"analysis = {call('analysis.with_plan', **plan)}"] * bool(plan),
        f"sections = {call('report.sections', 'analysis', repr(chapter), **others)}",
        f"section = next(one for one in sections if one.key == {section.key!r})",
        "print(section.document or section.table)" if not section.findings else "print(*section.findings)",
    ]
    return "\n".join(lines)
