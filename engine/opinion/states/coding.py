"""From the labels or numbers in a file to the states −1, 0 and 1, or to values on a scale."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.opinion.history import STATE_NAMES
from hopscope.engine.opinion.states import scales
from hopscope.engine.opinion.states.gaps import MISSING
from hopscope.engine.tables.numbers import is_missing, parse_numbers
from hopscope.engine.tables.ratings import worded_scale
from hopscope.engine.wording import listing

__all__ = ["Coded", "Coding", "UnknownStates"]

_WORDS = {
    word: state
    for state, words in (
        (1, "for yes true pro positive agree support adopted active infected +"),
        (0, "neutral none undecided false inactive susceptible"),
        (-1, "against anti con negative disagree oppose recovered -"),
    )
    for word in words.split()
}


class UnknownStates(InputError):
    """The file's values do not say which state each one is."""


@dataclass(frozen=True)
class Coded:
    cells: np.ndarray
    """For each value, its state or `MISSING`; or on a scale, its number or NaN."""
    names: tuple[str, str, str] = STATE_NAMES
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Coding:
    """A state for each label, or thresholds for numbers. With neither, the values must speak for themselves."""

    mapping: Mapping[str, int] = field(default_factory=dict)
    above: float | None = None
    """Numbers above this are 1."""
    below: float | None = None
    """Numbers below this are −1."""
    missing: Sequence[str] = ()
    """Values that stand for no answer."""
    scale: bool = False
    """Whether the numbers are a scale, even where they could be codes."""
    changes_only: bool | None = None
    """Whether a gap means "no change", and not "not observed". None leaves it to be worked out."""

    def apply(self, values: Sequence[str], source: str) -> Coded:
        """Code the distinct `values` of the file called `source`. Letter case does not matter."""
        text = pd.Series(values, dtype="str")
        folded = text.str.lower()
        mapping = {str(label).lower(): state for label, state in self.mapping.items()}
        if not set(mapping.values()) <= {-1, 0, 1}:
            raise InputError("A label can be mapped to −1, 0 or 1 only.")
        numbers = parse_numbers(text)
        gaps = is_missing(text) & ~folded.isin(mapping).to_numpy()
        if np.isnan(numbers[~gaps]).all():
            # Among words, "none" is an answer, and "-" is one beside "+".
            gaps &= ~folded.isin(["none", "-" if (text == "+").any() else "none"]).to_numpy()
        no_answer = pd.Series([str(value).strip().lower() for value in self.missing], dtype="str")
        codes = parse_numbers(no_answer)
        gaps |= folded.isin(no_answer).to_numpy() | np.isin(numbers, codes[~np.isnan(codes)])
        if self.above is not None or self.below is not None:
            return self._by_thresholds(text, numbers, gaps, source)
        if not mapping and (scale := self._as_scale(folded, numbers, gaps, source)):
            return scale

        states = np.where(np.isin(numbers, [-1, 0, 1]), numbers, np.nan)
        words = _guess(
            sorted(set(folded[~gaps & np.isnan(numbers)])), np.isnan(numbers).all() and not mapping
        )
        named = folded.map(words | mapping).to_numpy(dtype=float)
        states = np.where(np.isnan(named), states, named)
        if len(unknown := text[np.isnan(states) & ~gaps]):
            raise UnknownStates(
                f"There are three states, −1, 0 and 1, but {source} holds other values: "
                f"{listing(unknown.tolist(), 6)}. To read it, map each value onto one of the three."
            )
        names, told = list(STATE_NAMES), []
        for state in (-1, 0, 1):
            if len(labels := text[(named == state) & ~gaps].groupby(folded).first()):
                names[state + 1] = " or ".join(labels[:3])
                told.append(f"{names[state + 1]} as {state}")
        notes = (f"Read {', '.join(told)}.",) if told and not mapping else ()
        return Coded(np.where(gaps, MISSING, states).astype(np.int8), (names[0], names[1], names[2]), notes)

    def _as_scale(
        self, folded: pd.Series, numbers: np.ndarray, gaps: np.ndarray, source: str
    ) -> Coded | None:
        if not (words := folded[np.isnan(numbers) & ~gaps]).empty:
            if len(words) == (~gaps).sum() and (ranks := worded_scale(words.unique().tolist())):
                told = ", ".join(f"{word} as {ranks[word]}" for word in sorted(ranks, key=ranks.__getitem__))
                return Coded(folded.map(ranks).mask(gaps).to_numpy(np.float32), notes=(f"Read {told}.",))
            if self.scale or len(np.unique(numbers[~np.isnan(numbers)])) > max(len(words), 3):
                raise UnknownStates(
                    f"A scale needs numbers, but {source} holds {listing(words.tolist(), 6)}. "
                    "Correct those cells, or name them as values that mean no answer."
                )
            return None
        levels = np.unique(numbers[~gaps])
        if not len(levels) or (np.isin(levels, [-1, 0, 1]).all() and not self.scale):
            return None
        scales.check_range(levels)
        if not self.scale and (doubt := scales.doubt_about(levels)):
            others = [f"{level:g}" for level in levels if level not in (-1, 0, 1)]
            raise UnknownStates(
                f"There are three states, −1, 0 and 1, but {source} holds other values: {listing(others, 6)}. "
                f"{doubt} Say which state each value is, which mean no answer, or that they are a scale."
            )
        return Coded(np.where(gaps, np.nan, numbers).astype(np.float32))

    def _by_thresholds(self, text: pd.Series, numbers: np.ndarray, gaps: np.ndarray, source: str) -> Coded:
        if len(words := text[np.isnan(numbers) & ~gaps]):
            raise InputError(f"A threshold needs numbers, but {source} holds {listing(words.tolist(), 6)}.")
        above = np.inf if self.above is None else self.above
        below = -np.inf if self.below is None else self.below
        if not below <= above:
            raise InputError("The lower threshold cannot be above the upper one.")
        states = (numbers > above).astype(np.int8) - (numbers < below)
        middle = "between" if np.isfinite([above, below]).all() else f"{above:g} or less"
        middle = f"{below:g} or more" if self.above is None else middle
        names = (f"below {below:g}", middle, f"above {above:g}")
        told = [f"{names[state + 1]} as {state}" for state in np.unique(states[~gaps])]
        alone = " That is every value, so no node can change: move the threshold." * (len(told) == 1)
        return Coded(np.where(gaps, MISSING, states), names, (f"Read {', '.join(told)}.{alone}",))


def _guess(words: list[str], may_pair: bool) -> dict[str, int]:
    known = {word: _WORDS[word] for word in words if word in _WORDS}
    if "no" in words:
        known["no"] = -1 if 0 in known.values() else 0
    others = [word for word in words if word not in known]
    if may_pair and len(others) == 2 and not any(known.values()):
        return known | {others[0]: -1, others[1]: 1}  # two camps: which is which changes no result
    return known
