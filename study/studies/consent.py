"""Noticing a consent page that nobody has written yet."""

import functools

from hopscope.study.drafts import BUNDLED, Draft
from hopscope.study.studies.stored import StoredStudy

__all__ = ["warnings"]


def warnings(study: StoredStudy) -> list[str]:
    if Draft.stored(study).definition.consent not in _samples():
        return []
    return [
        "The consent page still has Hopscope's sample text, which names no researcher and no ethics approval."
    ]


@functools.cache
def _samples() -> set[str]:
    return {Draft.bundled(name).definition.consent for name in ("starter", *BUNDLED)}
