"""Everything that a study has collected, read at one moment and scored."""

import gc
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any, Self

import sqlalchemy as sa

from hopscope.engine.errors import InputError
from hopscope.engine.runtime.heavy_queue import TURNS
from hopscope.engine.runtime.progress import Progress, silent
from hopscope.study import questions, studies
from hopscope.study.design.frozen import Frozen, Step
from hopscope.study.running import exclusions, places
from hopscope.study.storage import database, schema
from hopscope.study.studies import SOURCES, StoredStudy

__all__ = ["Records", "fingerprint", "load", "turn", "turn_for"]

_BATCH = 1000
_HEAVY_PAGES = 3000


@dataclass(frozen=True)
class Records:
    """Rows of the participants and answers tables, and the versions that they refer to."""

    participants: list[dict[str, Any]]
    answers: list[dict[str, Any]]
    versions: dict[str, Frozen]

    def scored(
        self, keep: Callable[[list[dict[str, Any]]], None] = lambda _: None, progress: Progress = silent
    ) -> Self:
        """Fill in the scores that are missing, and hand each batch of those rows to `keep`."""
        version_of = {one["number"]: one["version_id"] for one in self.participants}

        def page(row: dict[str, Any]) -> tuple[str, str]:
            return version_of[row["participant"]], row["step"]

        pending, done = [row for row in self.answers if row["scores"] is None], 0
        # Answers to one page are scored together. They are kept in their own order, which is that on the disk.
        for (version, key), group in groupby(sorted(pending, key=page), page):
            progress(done / len(pending), "Scoring answers")
            _score(self.versions[version].steps[key], rows := list(group))
            done += len(rows)
        for start in range(0, len(pending), _BATCH):
            keep(pending[start : start + _BATCH])
        return self

    def rules_broken(self) -> dict[int, str]:
        """By participant, the exclusion rule that their answers break, if they break one."""
        versions = {one["number"]: self.versions[one["version_id"]] for one in self.participants}
        found = {
            number: exclusions.reason(versions[number], rows)
            for number, rows in groupby(self.answers, itemgetter("participant"))
            if exclusions.applies(versions[number])
        }
        return {number: reason for number, reason in found.items() if reason}


def load(
    study: StoredStudy,
    sources: Collection[str] = ("live",),
    *,
    with_answers: bool = True,
    progress: Progress = silent,
) -> Records:
    """Answers are scored here, once, and not when they arrive, so that no participant waits for it."""
    people, stored = schema.participants.c, schema.answers.c
    chosen = _among(study, sources)
    with database.reading() as connection:
        found = connection.execute(sa.select(schema.participants).where(*chosen).order_by(people.number))
        participants = [dict(row) for row in found.mappings()]
        query = sa.select(schema.answers).join(schema.participants).where(*chosen, sa.literal(with_answers))
        found = connection.execute(query.order_by(stored.participant, stored.position))
        names = list(found.keys())
        answers = [dict(zip(names, row, strict=True)) for row in found.all()]
        used = {person["version_id"] for person in participants}
        versions = {version_id: studies.frozen(version_id, connection) for version_id in used}
        # All live participants have the study's last version, and its quota may have changed meanwhile.
        study = studies.get(connection, study.id)
        over = places.over_quota(participants, studies.frozen(study.version_id, connection), study.quota)

    for person in participants:
        person["over_quota"] = person["number"] in over
        if places.is_idle(person, versions[person["version_id"]]):
            person["status"] = "idle"
    return Records(participants, answers, versions).scored(lambda rows: _store_scores(study, rows), progress)


@contextmanager
def turn(pages: int, progress: Progress = silent) -> Iterator[None]:
    """Work on this many answered pages may take seconds, and on a server waits in line with other such work."""
    with TURNS.taken(pages > _HEAVY_PAGES, progress):
        # The rows are many and hold no cycles, and looking for some would take a sixth of the time.
        pauses = pages > _HEAVY_PAGES and gc.isenabled()
        if pauses:
            gc.disable()
        try:
            yield
        finally:
            if pauses:
                gc.enable()


def turn_for(
    study: StoredStudy, sources: Collection[str], progress: Progress = silent
) -> AbstractContextManager[None]:
    """The `turn` for work on all these participants' answers."""
    people = schema.participants.c
    query = sa.select(sa.func.sum(people.position))
    with database.reading() as connection:
        pages = connection.scalar(query.where(*_among(study, sources)))
    return turn(pages or 0, progress)


def fingerprint(study: StoredStudy, *, unfinished: bool) -> int:
    """A number that changes when the study's report would. Only with `unfinished` does each answer count."""
    people, unfinished = schema.participants.c, unfinished or study.frozen.analysis.unfinished
    columns = [people.number, people.status, people.excluded, people.started, *[people.position] * unfinished]
    with database.reading() as connection:
        return hash(frozenset(connection.execute(sa.select(*columns).where(people.study_id == study.id))))


def _among(study: StoredStudy, sources: Collection[str]) -> tuple[sa.ColumnElement[bool], ...]:
    sources = [sources] if isinstance(sources, str) else sources
    if unknown := set(sources) - set(SOURCES):
        raise InputError(f'There are no "{min(unknown)}" participants: choose from {", ".join(SOURCES)}.')
    return schema.participants.c.study_id == study.id, schema.participants.c.source.in_(sources)


def _score(step: Step, rows: list[dict[str, Any]]) -> None:
    answers, frames = [row["answer"] for row in rows], [row["log"].get("frames", ()) for row in rows]
    # The moment of arrival, to the microsecond, is stored and nobody can steer it.
    lots = [f"{row['participant']} {row['received']!r}" for row in rows]
    for row, scores in zip(rows, questions.score_all(step, answers, frames, lots), strict=True):
        row["scores"] = scores


def _store_scores(study: StoredStudy, rows: list[dict[str, Any]]) -> None:
    stored = schema.answers.c
    same = [stored[name] == sa.bindparam(f"its_{name}") for name in ("participant", "position", "received")]
    change = sa.update(schema.answers).where(stored.study_id == study.id, *same)
    values = [
        {
            "scores": row["scores"],
            "its_participant": row["participant"],
            "its_position": row["position"],
            "its_received": row["received"],
        }
        for row in rows
    ]
    # A full disk must not stand between a researcher and their data.
    with suppress(database.Unavailable), database.writing() as connection:
        studies.get(connection, study.id, lock=True)
        connection.execute(change, values)
