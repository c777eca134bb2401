"""Sections as items of a report: whole for the study's own, and only as aggregates for any other."""

from dataclasses import replace
from typing import Any

import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.reports import About, Item, making
from hopscope.study.chapters import summaries
from hopscope.study.chapters.section import Section
from hopscope.study.results.analysis import Analysis
from hopscope.study.results.tables import opinions

__all__ = ["aggregate", "is_aggregate", "whole"]

FEW = 10
"""A number that rests on fewer people than this says so."""
_P_VALUES = dict.fromkeys(("p", "p_value", "p_holm"), "%.2g")
_INDIVIDUAL = ("comments",)
_ONE_PERSONS_COLUMNS = ["lowest", "highest"]
_WITHOUT_ANSWERS = ("flow_chart", "flow", "methods", "plan")


def whole(analysis: Analysis, section: Section, **about: Any) -> Item:
    """`about` has further fields of `About`."""
    is_simulated = "simulated" in set(analysis.participants.source)
    finding = summaries.finding(section, analysis.version.primary_emd)
    rows = section.table
    cautions = tuple(f"Not as planned: {caution}" for caution in section.cautions)
    return making.described(
        About(section.title, finding, simulated=is_simulated, cautions=cautions, **about),
        note=section.text,
        document=section.document,
        chart=making.shown_figure(section.figure) if section.figure else None,
        table=None if rows.empty else making.shown_rows(rows, len(rows), _P_VALUES),
    )


def is_aggregate(section: Section) -> bool:
    return section.key not in _INDIVIDUAL


def aggregate(analysis: Analysis, section: Section, **about: Any) -> Item:
    """Without any one person's answers, and saying how few people a number rests on."""
    if not is_aggregate(section):
        raise InputError("These are single participants' words. A report takes only aggregates of a study.")
    rows = section.table.drop(columns=_ONE_PERSONS_COLUMNS, errors="ignore")
    if "answers" in rows and "question" in rows:
        questions = pd.MultiIndex.from_frame(rows[["part", "question"]])
        counts = opinions.respondents(analysis).reindex(questions).set_axis(rows.index)
        split = [name for name in rows if name.startswith(("in ", "median in "))]
        # The other conditions go too: taken from the total, they would give that one person's answer.
        rows[split] = rows[split].mask(counts.fewest == 1, axis="index")
        rows, sizes = rows[counts.people > 1], pd.concat([counts.people, counts.fewest])
    elif "n" in rows and section.key != "conditions":  # whose n adds up both groups
        rows, sizes = rows[rows.n > 1], rows.n
    else:
        sizes = pd.Series([_smallest_group(analysis, section)])
    cautions = ["Numbers that rest on one person are left out."] * int((sizes == 1).any())
    fewest = int(min(sizes[sizes > 1], default=sizes.max()))
    if fewest == 1:
        raise InputError("Part of this is one person's answer. A report takes only aggregates of a study.")
    if 0 < fewest < FEW:
        cautions.append(f"This rests on very few people: {fewest} in its smallest group.")
    item = whole(analysis, replace(section, table=rows), **about)
    source = f"From {analysis.described}." if len(analysis.participants) else ""
    changes = {"note": f"{source} {item.note}".strip(), "cautions": (*cautions, *item.cautions)}
    return item.model_copy(update=changes | ({"table": None} if item.chart else {}))


def _smallest_group(analysis: Analysis, section: Section) -> int:
    """How many people gave the answers behind its least supported number. 0 if it shows no answers."""
    if section.key in _WITHOUT_ANSWERS or analysis.participants.empty:
        return 0
    if section.key == "quartile_settings":
        return int(analysis.quartiles().n.min())
    if section.key == "power" or analysis.tasks.empty:
        return len(analysis.participants)
    cell = ["task", "block", "condition", *["network"] * (section.key == "pooled")]
    return int(analysis.tasks.groupby(cell, dropna=False).participant.nunique().min())
