"""Counts and weights as probabilities, by a rule that the user picks."""

import numpy as np

from hopscope.engine.errors import InputError

__all__ = ["RULES", "NotProbabilitiesError", "apply_rule", "check_comparable"]

RULES = {"trials": "w / trials", "max": "w / max", "exponential": "1 − exp(−w / μ)"}


class NotProbabilitiesError(InputError):
    """The values need one of the `RULES`."""


def apply_rule(weights: np.ndarray, rule: str, trials: float | None, mu: float | None) -> np.ndarray:
    """μ is the mean of the positive weights unless it is given."""
    if rule not in RULES:
        raise InputError(f'"{rule}" is not a rule for weights. The rules are: {", ".join(RULES)}.')
    if rule == "trials":
        if trials is None or not trials > 0:
            raise InputError('The rule "trials" needs the number of trials, above 0.')
        return weights / trials
    if mu is not None and not mu > 0:
        raise InputError("μ must be above 0.")
    if not (weights > 0).any():
        return weights
    if rule == "max":
        return weights / weights.max()
    # Sorted, so that rounding does not depend on the order of the rows.
    return -np.expm1(-weights / (mu or np.sort(weights[weights > 0]).mean()))


def check_comparable(rule: str | None, mu: float | None) -> None:
    """Refuse a rule that would put two files on two scales, and so hide a difference or invent one."""
    if rule == "max" or (rule == "exponential" and not mu):
        remedy = 'Take the rule "trials", with the largest weight of both as the number of trials.'
        raise InputError(
            f"With p = {RULES[rule]}, each file would be scaled by its own weights, so the two cannot be compared. "
            + (remedy if rule == "max" else "Give one μ for both.")
        )
