"""A member's edits to a draft study that they have not saved into it yet. Nobody else sees them."""

from collections.abc import Callable
from typing import Any

import sqlalchemy as sa

from hopscope.lab import page_state, schema
from hopscope.lab.permissions import Visitor
from hopscope.study.storage import database
from hopscope.study.storage.schema import studies

__all__ = ["change", "load"]

Edits = dict[str, Any]
_edits = schema.study_edits.c


def load(visitor: Visitor) -> dict[str, Edits]:
    """By study id."""
    query = sa.select(_edits.study_id, _edits.state).where(_edits.member_id == visitor.id)
    with database.reading() as connection:
        return {row.study_id: page_state.loads(row.state) for row in connection.execute(query)}


def change(visitor: Visitor, study_id: str, step: Callable[[Edits | None], Edits | None]) -> None:
    """Store what `step` makes of the stored edits. None forgets them, and so does deleting the study."""
    with database.writing() as connection:
        exists = connection.scalar(sa.select(studies.c.id).where(studies.c.id == study_id).with_for_update())
        theirs = (_edits.study_id == study_id, _edits.member_id == visitor.id)
        stored = connection.scalar(sa.select(_edits.state).where(*theirs))
        edits = step(page_state.loads(stored) if stored else None)
        connection.execute(sa.delete(schema.study_edits).where(*theirs))
        if exists and edits is not None:
            row = {"study_id": study_id, "member_id": visitor.id, "state": page_state.dumps(edits)}
            connection.execute(sa.insert(schema.study_edits), row)
