"""A sentence for each section that has no finding of its own. Each is read off the table, and tests nothing."""

from collections.abc import Callable

import pandas as pd

from hopscope.engine.wording import counted
from hopscope.study.chapters.section import Section

__all__ = ["finding"]

_LABELS = ("condition", "block", "question", "quartile")


def finding(section: Section, form: str) -> str:
    """`form` is the study's primary form of the EMD."""
    if section.findings:
        return "\n\n".join(section.findings)
    if section.table.empty or section.key not in _SENTENCES:
        return ""
    table = section.table
    return _SENTENCES[section.key](table[table.form == form] if "form" in table else table)


def _place(table: pd.DataFrame, row: pd.Series) -> str:
    """A row in words, by the labels that tell it from the others."""
    within = [str(row[name]) for name in _LABELS if name in table and table[name].nunique() > 1]
    return f"{row.task} ({', '.join(within)})" if within else str(row.task)


def _span(table: pd.DataFrame, subject: str, column: str, form: str) -> str:
    if (table := table.dropna(subset=column)).empty:
        return ""
    low, high = (table.loc[place] for place in (table[column].idxmin(), table[column].idxmax()))
    least, most = (form.format(row[column]).replace("-", "−") for row in (low, high))
    if least == most:
        return f"{subject} was {least} in {_place(table, low) if len(table) == 1 else 'every task'}."
    return f"{subject} ranged from {least} in {_place(table, low)} to {most} in {_place(table, high)}."


def _pooled(table: pd.DataFrame) -> str:
    cells = ["task", "block", "condition", "network"]
    shared = table.assign(shared=table[["answers", "truth"]].min(axis=1))
    sums = shared.groupby(cells, sort=False, dropna=False)[["shared", "truth"]].sum().reset_index()
    sums["overlap"] = 100 * sums.shared / sums.truth
    return _span(sums, "The overlap of the mean answer with the truth", "overlap", "{:.0f}%")


def _relative_tuning(table: pd.DataFrame) -> str:
    changes = ", ".join(
        f"{row.mean:+.1f}%".replace("-", "−") + f" ({row.condition})" * (len(table) > 1)
        for row in table.itertuples()
    )
    return f"The mean relative change in error on the second pass was {changes}."


def _quartiles(table: pd.DataFrame) -> str:
    sizes = sorted(set(table.n))
    size = counted(sizes[0], "participant") if len(sizes) == 1 else f"{sizes[0]} to {sizes[-1]} participants"
    return f"The best and the worst quarter of a condition have {size} each."


def _ideal_observer(table: pd.DataFrame) -> str:
    larger = int((table.misperceived > table.watched_too_little).sum())
    return f"Misperception was the larger part of the error in {larger} of the {counted(len(table), 'case')} shown."


def _flow_chart(table: pd.DataFrame) -> str:
    first, last = table.participants.iloc[[0, -1]]
    return f"Of {first:,} who answered the consent page, {last:,} {'was' if last == 1 else 'were'} analysed."


def _flow(table: pd.DataFrame) -> str:
    counts = table.drop(columns="condition").sum()
    return f"Of {counts.sum():,} who took a place, {counts.get('completed', 0):,} completed and are not excluded."


def _questions(table: pd.DataFrame) -> str:
    return (
        f"These are the answers to {counted(len(table.drop_duplicates(['part', 'question'])), 'question')}."
    )


_SENTENCES: dict[str, Callable[[pd.DataFrame], str]] = {
    "distributions": lambda table: _span(
        table, "In each task's own unit, the mean distance", "mean", "{:.2f}"
    ),
    "pooled": _pooled,
    "probabilities": lambda table: _span(table, "The mean error", "mean", "{:+z.1f} points"),
    "comparisons": lambda table: _span(table, "The share of right choices", "mean", "{:.3g}%"),
    "scores": lambda table: _span(table, "The mean score", "mean", "{:.3g}%"),
    "relative_tuning": _relative_tuning,
    "quartiles": _quartiles,
    "quartile_settings": lambda table: _span(table, "A quarter's mean anchoring α", "alpha", "{:.2f}"),
    "ideal_observer": _ideal_observer,
    "response_times": lambda table: _span(table, "The median time to answer", "median", "{:.0f} s"),
    "confidence": lambda table: "Too few people varied in their confidence to say how it goes with accuracy.",
    "flow_chart": _flow_chart,
    "flow": _flow,
    "questionnaire": _questions,
    "numbers": _questions,
}
