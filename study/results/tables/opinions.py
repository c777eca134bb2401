"""The answers that have no truth: choices, numbers and comments."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from hopscope.study import questions

if TYPE_CHECKING:
    from hopscope.study.results.analysis import Analysis

__all__ = ["comments", "numbers", "questionnaire", "respondents"]


def questionnaire(analysis: Analysis) -> pd.DataFrame:
    asked, conditions = _opinions(analysis, "tally")
    rows = []
    for key, group in asked.groupby(["block", "question"], sort=False):
        for answer, given in group.sort_values("value").groupby("answer", sort=False).condition:
            counts = [(given == name).sum() if given.notna().any() else None for name in conditions]
            rows.append((*key, answer, len(given), *counts))
    split = dict.fromkeys((f"in {name}" for name in conditions), "Int64")
    return pd.DataFrame(rows, columns=["part", "question", "answer", "answers", *split]).astype(split)


def numbers(analysis: Analysis) -> pd.DataFrame:
    asked, conditions = _opinions(analysis, "numbers")
    rows = []
    for key, group in asked.groupby(["block", "question"], sort=False):
        medians = group.groupby("condition").value.median().reindex(conditions)
        rows.append((*key, len(group), *group.value.agg(["min", "max", "median"]), *medians))
    split = [f"median in {name}" for name in conditions]
    return pd.DataFrame(rows, columns=["part", "question", "answers", "lowest", "highest", "median", *split])


def respondents(analysis: Analysis) -> pd.DataFrame:
    """By `part` and `question`: how many `people` answered, and the `fewest` in a condition in which any did."""
    asked = pd.concat(_opinions(analysis, one)[0] for one in ("tally", "numbers"))
    keys = ["block", "question"]
    fewest = asked.groupby([*keys, "condition"]).participant.nunique().groupby(keys).min()
    counts = pd.DataFrame({"people": asked.groupby(keys).participant.nunique()}).assign(fewest=fewest)
    return counts.rename_axis(["part", "question"])


def comments(analysis: Analysis) -> pd.DataFrame:
    written, _ = _opinions(analysis, "comments")
    return written[["participant", "question", "answer"]].reset_index(drop=True)


def _opinions(analysis: Analysis, summary: str) -> tuple[pd.DataFrame, list[str]]:
    """The answers that are not scored and that this table sums up, and the conditions to split them by."""
    asked = analysis.answers[analysis.answers.answer.notna() & (analysis.answers.block != "(consent)")]
    types = [name for name, kind in questions.TYPES.items() if kind.summary == summary]
    asked = asked[asked.type.isin(types) & (asked.task.isna() | asked.truth.isna())]
    # Two tasks may give one id to different questions.
    question = (asked.task + ", " + asked.question).fillna(asked.question)
    asked = asked.assign(question=(question + ": " + asked["item"]).fillna(question))
    is_split = len(analysis.version.conditions) > 1 and asked.condition.notna().any()
    return asked, analysis.version.conditions if is_split else []
