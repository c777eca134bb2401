"""Everything that a study has collected, read at one moment and scored."""

import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from hopscope.engine.errors import InputError
from hopscope.engine.progress import Progress, silent
from hopscope.study import database, scoring, studies, tables
from hopscope.study.frozen import Frozen
from hopscope.study.studies import StoredStudy

__all__ = ["SOURCES", "Records", "fingerprint", "head_count", "load"]

SOURCES = ("live", "pilot", "simulated")
_BATCH = 500


@dataclass(frozen=True)
class Records:
    """Rows of the participants and answers tables, and the versions that they refer to."""

    participants: list[dict[str, Any]]
    answers: list[dict[str, Any]]
    versions: dict[str, Frozen]


def load(
    study: StoredStudy,
    sources: Collection[str] = ("live",),
    *,
    with_answers: bool = True,
    progress: Progress = silent,
) -> Records:
    """Answers are scored here, once, and not when they arrive, so that no participant waits for it."""
    if unknown := set(sources) - set(SOURCES):
        raise InputError(f'There are no "{min(unknown)}" participants: choose from {", ".join(SOURCES)}.')
    people, stored = tables.participants.c, tables.answers.c
    chosen = (people.study_id == study.id, people.source.in_(sources))
    with database.reading() as connection:
        found = connection.execute(sa.select(tables.participants).where(*chosen).order_by(people.number))
        participants = [dict(row) for row in found.mappings()]
        query = sa.select(tables.answers).join(tables.participants).where(*chosen, sa.literal(with_answers))
        found = connection.execute(query.order_by(stored.participant, stored.position))
        answers = [dict(row) for row in found.mappings()]
        used = {person["version_id"] for person in participants}
        versions = {version_id: studies.frozen(version_id, connection) for version_id in used}

    for person in participants:
        idle_seconds = versions[person["version_id"]].recruitment.idle_minutes * 60
        if person["status"] == "working" and person["last_seen"] < time.time() - idle_seconds:
            person["status"] = "idle"
    steps = {person["number"]: versions[person["version_id"]].steps for person in participants}
    unscored = [row for row in answers if row["scores"] is None]
    for start in range(0, len(unscored), _BATCH):
        progress(start / len(unscored), "Scoring answers")
        batch = unscored[start : start + _BATCH]
        for row in batch:
            step = steps[row["participant"]][row["step"]]
            row["scores"] = scoring.score(step, row["answer"], row["log"].get("frames", ()))
        # A full disk must not stand between a researcher and their data.
        with suppress(database.Unavailable):
            _store_scores(study, batch)
    return Records(participants, answers, versions)


def head_count(study: StoredStudy) -> dict[str, int]:
    """How many participants each source has, for those that have any."""
    people = tables.participants.c
    query = sa.select(people.source, sa.func.count()).where(people.study_id == study.id)
    with database.reading() as connection:
        counts = {row[0]: row[1] for row in connection.execute(query.group_by(people.source))}
    return {source: counts[source] for source in SOURCES if source in counts}


def fingerprint(study: StoredStudy) -> int:
    """A number that changes when the study's participants or answers do."""
    people = tables.participants.c
    columns = (people.number, people.position, people.status, people.excluded, people.started)
    with database.reading() as connection:
        return hash(frozenset(connection.execute(sa.select(*columns).where(people.study_id == study.id))))


def _store_scores(study: StoredStudy, rows: list[dict[str, Any]]) -> None:
    stored = tables.answers.c
    same = [stored[name] == sa.bindparam(f"its_{name}") for name in ("participant", "position", "received")]
    change = sa.update(tables.answers).where(stored.study_id == study.id, *same)
    values = [
        {"scores": row["scores"]}
        | {f"its_{name}": row[name] for name in ("participant", "position", "received")}
        for row in rows
    ]
    with database.writing() as connection:
        studies.get(connection, study.id, lock=True)
        connection.execute(change, values)
