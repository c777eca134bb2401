"""The primary outcome: one value for each participant, task and cell of the design, all on one scale."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd

from hopscope.study.design.frozen import Factor, Frozen
from hopscope.study.design.plan import Plan
from hopscope.study.results.primary.checks import ERRORS
from hopscope.study.results.primary.contrasts import PASS, factors_of

__all__ = ["DEVIATIONS", "LOG_SECONDS", "NAMES", "Outcome", "measure", "values_of"]

DEVIATIONS, LOG_SECONDS = "standard deviations", "log seconds"
NAMES = {
    "emd": "Earth Mover's Distance",
    "absolute_error": "absolute error",
    "wrong": "share of wrong answers",
    "shortfall": "shortfall from a perfect score",
    "signed_error": "signed error",
    "seconds": "response time",
    "confidence": "confidence",
}
_UNITS = {
    "wrong": "percentage points",
    "shortfall": "percentage points",
    "seconds": LOG_SECONDS,
    "confidence": "scale points",
}
_KEYS = ["participant", "task", "cell", "rotation"]
_SHORTEST_SECONDS = 0.1


@dataclass(frozen=True)
class Outcome:
    """`measured` has a row for each participant, task, cell and measure, in the measure's own unit.

    `rotation` counts the networks that take turns in a task and condition. `unit` is that of `table`.
    """

    name: str
    unit: str
    factors: dict[str, Factor]
    measured: pd.DataFrame

    @cached_property
    def table(self) -> pd.DataFrame:
        """The model's rows. Where units differ, each task's values are divided by their standard deviation.

        That is taken over all conditions together. A scale that knew the conditions would bias the test.
        """
        rows = self.measured
        if self.unit == DEVIATIONS:
            spread = rows.groupby(["task", "measure"]).value.transform("std")
            rows = rows.assign(value=rows.value / spread)[spread > 1e-9]
        keys = [*_KEYS, *self.columns.values()]
        return rows.groupby(keys, sort=False).value.mean().reset_index()

    @property
    def columns(self) -> dict[str, str]:
        return _columns(self.factors)

    @property
    def levels(self) -> dict[str, list[str]]:
        return {name: factor.levels for name, factor in self.factors.items()}


def measure(answers: pd.DataFrame, version: Frozen, plan: Plan) -> Outcome:
    """The outcome that the plan names, from the answers to tasks (`Analysis.tasks`)."""
    factors, passes = factors_of(version, plan)
    kinds = ERRORS if plan.outcome == "error" else (plan.outcome,)
    place = ["block", "task", "condition", "network", "question"]
    is_first = ~answers.duplicated(["participant", "position", "question"])  # of a question's items
    given = pd.concat(
        answers[["participant", *place]]
        .assign(measure=kind, value=values_of(answers, kind, version))[is_first]
        .dropna(subset="value")
        for kind in kinds
    )
    asked = _asked(version, factors, passes)
    given = given.astype(dict.fromkeys(place, "str")).merge(
        asked.astype(dict.fromkeys(place, "str")), on=place
    )

    scales = given[["measure", "unit", "bin_width", "task"]].drop_duplicates()
    scales["unit"] = scales.measure.map(_UNITS).fillna(scales.unit)
    scales["task"] = scales.task.where(scales.unit == "", "")  # units without a name may differ
    scales["bin_width"] = scales.bin_width.where(scales.measure == "emd", 1)
    scales = scales.drop_duplicates()
    found = set(scales.measure) or {*kinds}
    name = NAMES[found.pop()] if len(found) == 1 else "error"
    keys = [*_KEYS, *_columns(factors).values(), "measure"]
    measured = given.groupby(keys, sort=False).value.mean().reset_index()
    return Outcome(name, scales.unit.iloc[0] if len(scales) == 1 else DEVIATIONS, factors, measured)


def values_of(answers: pd.DataFrame, kind: str, version: Frozen) -> pd.Series:
    """Each answer's value for one of `NAMES`, or NaN."""
    match kind:
        case "emd":
            return answers[version.primary_emd]
        case "wrong":
            return 100 * (1 - answers.correct.astype("float64"))
        case "shortfall":
            is_scored = answers[["emd", "absolute_error", "correct"]].notna().any(axis=1)
            return 100 * (1 - answers.reindex(columns=["score"]).score.mask(is_scored))
        case "seconds":
            return np.log(answers.seconds.clip(lower=_SHORTEST_SECONDS))
        case "confidence":
            return answers.value.where(answers.question == "confidence")
    return answers[kind]


def _asked(version: Frozen, factors: dict[str, Factor], passes: dict[tuple[str, str], str]) -> pd.DataFrame:
    """Each question that counts, with its unit and its place in the design."""
    cells = {cell: n for n, cell in enumerate(product(*(one.levels for one in factors.values())), 1)}
    steps = [one for one in version.steps.values() if one.kind == "task" and (one.part, one.task) in passes]
    networks: dict[tuple[str | None, ...], set[str | None]] = {}
    for step in steps:
        networks.setdefault((step.task, step.condition), set()).add(step.network)
    rows = []
    for step in steps:
        levels = {PASS: passes[step.part, step.task or ""]} | version.levels[step.condition or ""]
        cell = tuple(levels[name] for name in factors)
        rotation = sorted(networks[step.task, step.condition], key=str).index(step.network) + 1
        where = (step.part, step.task, step.condition, step.network, cells[cell], rotation, *cell)
        for question in step.questions:
            unit = "points" if question.type == "percent" else question.unit
            rows.append((*where, question.id, unit, question.bin_width))
    place = ["block", "task", "condition", "network", "cell", "rotation", *_columns(factors).values()]
    return pd.DataFrame(rows, columns=[*place, "question", "unit", "bin_width"])


def _columns(factors: dict[str, Factor]) -> dict[str, str]:
    """Each factor's column, under a name that is free and that R takes in a formula."""
    names = {name: f"f_{name}" for name in factors if re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name)}
    return {name: names.get(name, f"f_{number}") for number, name in enumerate(factors, 1)}
