"""Answers on a rating scale that are written in words."""

import numpy as np

__all__ = ["worded_scale"]

_MIDDLE = ("neutral", "undecided", "neither", "neither agree nor disagree", "neither support nor oppose")
_SIDES = {"agree": 1, "support": 1, "approve": 1, "disagree": -1, "oppose": -1, "disapprove": -1}
_STRENGTHS = {"slightly": 1, "somewhat": 2, "": 3, "strongly": 4}


def worded_scale(words: list[str]) -> dict[str, int] | None:
    """Ranks about 0 for answers such as "strongly agree", or None unless all are of that kind and some graded."""
    strengths = {}
    for word in words:
        adverb, _, verb = word.rpartition(" ")
        if word in _MIDDLE:
            strengths[word] = 0
        elif verb in _SIDES and adverb in _STRENGTHS:
            strengths[word] = _SIDES[verb] * _STRENGTHS[adverb]
        else:
            return None
    grades = sorted({0, *map(abs, strengths.values())})
    ranks = {
        word: int(np.sign(strength)) * grades.index(abs(strength)) for word, strength in strengths.items()
    }
    return ranks if set(grades) - {0, _STRENGTHS[""]} else None
