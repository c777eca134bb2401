"""The primary result in plain sentences."""

import math
from collections.abc import Sequence

from hopscope.study.results.primary.contrasts import Sides
from hopscope.study.results.primary.estimation import EffectTest
from hopscope.study.results.primary.outcome import DEVIATIONS, LOG_SECONDS, Outcome

__all__ = ["listing", "scale", "sentence"]

ALPHA = 0.05


def sentence(test: EffectTest, p: float) -> str:
    """What one effect came to. `p` is its p-value after any correction."""
    outcome, (first, *others) = test.outcome, test.effect.sides
    subject = f"the mean {outcome.name}"
    if outcome.unit == LOG_SECONDS or outcome.name.startswith("share"):
        subject = f"the {outcome.name}"
    if others:
        subject = f"the difference {first} in {outcome.name}"
        subject += "".join(f", taken as {sides}," for sides in others[:-1])
    sides = test.effect.sides[-1]
    if test.obstacle:
        return f"There is no test of {test.effect.contrast}: {test.obstacle}."
    estimate = test.estimate
    size, ends = abs(estimate.estimate), [estimate.low, estimate.high]
    scope = f"Over {'all ' * (test.tasks > 2)}{test.tasks} tasks" if test.tasks > 1 else "In the one task"
    if test.covers == "similar_tasks":
        scope = "For tasks like these"
    is_corrected = not math.isclose(p, estimate.p_value)
    evidence = _p(p) + " after Holm's correction" * is_corrected
    levels, against = _named(sides)
    if outcome.unit == LOG_SECONDS:
        change, *ends = (100 * math.expm1(value) for value in (estimate.estimate, *ends))
        size, unit = abs(change), "%"
    else:
        unit = f" {outcome.unit}".rstrip()
    # Two digits of the interval's width, and no more than it supports.
    digits = max(0, 1 - math.floor(math.log10(ends[1] - ends[0])))

    def signed(value: float) -> str:
        # Rounded to zero, it would hide the side of zero on which it lies.
        needed = -math.floor(math.log10(abs(value))) if 0 < abs(value) <= 0.5 * 10**-digits else digits
        return f"{value:+z,.{min(needed, digits + 3)}f}".replace("-", "−")

    interval = f"95% interval {signed(ends[0])} to {signed(ends[1])}{'%' * (unit == '%')}; {evidence}"
    if p >= ALPHA > estimate.p_value:  # or the interval would seem to contradict the sentence
        interval = f"uncorrected {interval}"
    compared = f"with {levels} than with {against}"
    if p >= ALPHA:
        found = signed(math.copysign(size, estimate.estimate))
        return f"{scope}, {subject} was not clearly different {compared}: {found}{unit} ({interval})."
    direction = "higher" if estimate.estimate > 0 else "lower"
    return f"{scope}, {subject} was {size:,.{digits}f}{unit} {direction} {compared} ({interval})."


def scale(outcome: Outcome) -> str:
    """How the tasks were put on one scale, where that needs saying."""
    if outcome.unit == LOG_SECONDS:
        return "Times are analysed as logarithms, so effects are ratios of geometric means."
    if outcome.unit != DEVIATIONS:
        return ""
    text = "The units or bin widths differ, so each score is divided by its standard deviation over all conditions."
    constant = [
        task for task in outcome.measured.task.unique() if task not in set(outcome.table.task.unique())
    ]
    return text + f" Left out, as everybody scored the same: {', '.join(constant)}." * bool(constant)


def listing(items: Sequence[str], last: str = "and") -> str:
    """
    >>> listing(["a", "b", "c"])
    'a, b and c'
    """
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def _named(sides: Sides) -> tuple[str, str]:
    return listing(sides.levels, "or"), listing(sides.against, "or")


def _p(p: float) -> str:
    if p < 0.001:
        return "p < 0.001"
    # Never rounded onto the threshold from below.
    return f"p = {p:.2f}" if p >= 0.1 else f"p = {min(p, 0.049) if p < ALPHA else p:.3f}"
