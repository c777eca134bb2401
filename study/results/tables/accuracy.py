"""How far the answers lie from the truth, task by task."""

from __future__ import annotations

import json
from collections import Counter
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from hopscope.study.results import inference
from hopscope.study.results.primary.checks import ERRORS
from hopscope.study.results.primary.outcome import values_of

if TYPE_CHECKING:
    from hopscope.study.results.analysis import Analysis

__all__ = [
    "comparisons",
    "distributions",
    "errors",
    "ideal_observer",
    "pooled",
    "probabilities",
    "relative_tuning",
    "scores",
]

ABSOLUTE_ERROR, WRONG, SHORTFALL = "absolute error (points)", "wrong choices (%)", "shortfall (%)"
_CELL = ["task", "block", "condition"]
_INTERVAL = ["mean", "low", "high"]


def errors(analysis: Analysis) -> pd.DataFrame:
    tasks, version = analysis.tasks[~_is_further_item(analysis)], analysis.version
    names = {
        "emd": version.primary_emd,
        "absolute_error": ABSOLUTE_ERROR,
        "wrong": WRONG,
        "shortfall": SHORTFALL,
    }
    keys = tasks[[*_CELL, "participant"]]
    long = pd.concat(
        keys.assign(measure=names[kind], error=values_of(tasks, kind, version)) for kind in ERRORS
    )
    groups = long.dropna(subset="error").groupby([*_CELL, "measure", "participant"], sort=False)
    return analysis.ordered(groups.error.mean().reset_index())


def distributions(analysis: Analysis) -> pd.DataFrame:
    balls = analysis.tasks[analysis.tasks.type == "balls"]
    table = pd.concat(
        _means(analysis, balls, _CELL, form).assign(form=form) for form in ("emd", "emd_stacked")
    )
    if analysis.version.published:
        table["published"] = [
            analysis.version.published.get(task, {}).get(block, np.nan) if form == "emd_stacked" else np.nan
            for task, block, form in zip(table.task, table.block, table.form, strict=True)
        ]
    return table[[*_CELL, "form", *table.columns.drop([*_CELL, "form"])]].reset_index(drop=True)


def pooled(analysis: Analysis) -> pd.DataFrame:
    rows, columns = [], [*_CELL, "network", "participant", "question", "answer", "truth"]
    for _, task in analysis.tasks.loc[analysis.tasks.type == "balls", columns].groupby("task", sort=False):
        cells = {
            cell: (_mean_balls(group.answer), _mean_balls(group.truth))
            for cell, group in task.groupby([*_CELL, "network"], sort=False, dropna=False)
        }
        filled = {value for sides in cells.values() for side in sides for value in side}
        width, lowest, highest = analysis.question(task).bin_width, min(filled), max(filled)
        beside = {round(value + step, 9) for value in filled for step in (-width, width)}
        values = sorted(filled | {value for value in beside if lowest < value < highest})
        rows += [
            (*cell, value, given.get(value, 0.0), true.get(value, 0.0))
            for cell, (given, true) in cells.items()
            for value in values
        ]
    return analysis.ordered(pd.DataFrame(rows, columns=[*_CELL, "network", "value", "answers", "truth"]))


def probabilities(analysis: Analysis) -> pd.DataFrame:
    percents = analysis.tasks[analysis.tasks.type == "percent"]
    return _means(analysis, percents, ["task", "question", "block", "condition"], "signed_error")


def comparisons(analysis: Analysis) -> pd.DataFrame:
    # One person's answers are not independent, so each person counts once.
    people = analysis.errors[analysis.errors.measure == WRONG].eval("right = 1 - error / 100")
    table = people.groupby(_CELL, sort=False).right.agg(n="size", mean="mean").reset_index()
    share, pull = table["mean"], 1.959964**2 / table.n
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    table["low"], table["high"] = ((share + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1))
    table[_INTERVAL] *= 100
    return analysis.ordered(table)


def scores(analysis: Analysis) -> pd.DataFrame:
    """The mean score, in per cent, of each task that can be partly right."""
    people = analysis.errors[analysis.errors.measure == SHORTFALL].eval("score = 100 - error")
    return _means(analysis, people, _CELL, "score")


def relative_tuning(analysis: Analysis) -> pd.DataFrame:
    balls = analysis.tasks[analysis.tasks.type == "balls"]
    wide = balls.pivot(index=["condition", "participant", "task"], columns="block", values="emd_stacked")
    rows = []
    for second, first in analysis.version.repeats.items():
        both = wide.reindex(columns=[first, second]).dropna().groupby(["condition", "participant"]).sum()
        both = both[both[first] > 0]
        for condition, changes in (100 * (both[second] / both[first] - 1)).groupby("condition"):
            rows.append((second, condition, len(changes), *inference.mean(changes.to_numpy())[:3]))
    return pd.DataFrame(rows, columns=["block", "condition", "n", *_INTERVAL])


def ideal_observer(analysis: Analysis) -> pd.DataFrame:
    seen = analysis.tasks[analysis.tasks.sampling_error.notna()]
    parts = seen[[*_CELL, "participant"]].assign(
        measure=np.where(seen.type == "balls", "emd", ABSOLUTE_ERROR),
        frames_seen=seen.frames_seen.astype("float64"),
        error=seen.emd.fillna(seen.absolute_error),
        watched_too_little=seen.sampling_error.abs(),
        misperceived=seen.perception_error.abs(),
    )
    return analysis.ordered(
        parts.groupby([*_CELL, "measure"], sort=False).mean().drop(columns="participant").reset_index()
    )


def _is_further_item(analysis: Analysis) -> pd.Series:
    """A question with several items has its scores on each of their rows."""
    return analysis.tasks.duplicated(["participant", "position", "question"])


def _means(analysis: Analysis, answers: pd.DataFrame, keys: list[str], column: str) -> pd.DataFrame:
    rows = [
        (*key, len(values), *inference.mean(values.to_numpy())[:3])
        for key, values in answers.groupby(keys, sort=False)[column]
    ]
    return analysis.ordered(pd.DataFrame(rows, columns=[*keys, "n", *_INTERVAL]))


def _mean_balls(texts: pd.Series) -> dict[float, float]:
    total = Counter[str]()
    for balls in json.loads(f"[{','.join(texts.tolist())}]"):
        for value, count in balls.items():
            total[value] += count
    return {float(value): count / len(texts) for value, count in total.items()}
