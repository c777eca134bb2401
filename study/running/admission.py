"""Who may start a study, and the condition and order that they get when they consent."""

import hmac
import random
import re
import time
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import BaseModel

from hopscope.study.design.frozen import Frozen
from hopscope.study.running import answers, assignment, places, screens
from hopscope.study.storage import schema
from hopscope.study.studies import StoredStudy

__all__ = ["EXTERNAL_ID", "Arrival", "admit", "next_number", "no_place", "refusal"]

_people = schema.participants.c
EXTERNAL_ID = re.compile(r"\w[\w .@+:-]{0,99}")
_LAST_NUMBER = sa.select(sa.func.max(_people.number)).where(_people.study_id == sa.bindparam("study"))
_WITH_ID = sa.select(_people.number).where(
    _people.study_id == sa.bindparam("study"),
    _people.source == sa.bindparam("source"),
    _people.external_id == sa.bindparam("id"),
)
_INSERT = sa.insert(schema.participants)


class Arrival(BaseModel):
    """How somebody came: the parameters of their link, and their kind of device."""

    parameters: dict[str, str] = {}
    device: Literal["desktop", "tablet", "phone"] | None = None

    @property
    def source(self) -> str:
        return "pilot" if "pilot" in self.parameters else "live"

    def external_id(self, version: Frozen) -> str | None:
        return self.parameters.get(version.recruitment.id_parameter, "").strip() or None


def refusal(
    connection: sa.Connection, study: StoredStudy, version: Frozen, arrival: Arrival
) -> dict[str, Any] | None:
    """The last page for a newcomer who may not start."""
    source, external_id = arrival.source, arrival.external_id(version)
    pilot_key = arrival.parameters.get("pilot", "").encode(errors="replace")
    if source == "pilot" and not hmac.compare_digest(pilot_key, study.pilot_key.encode()):
        return screens.notice(version, "no_id")
    # A platform's placeholder that was never filled in would make everybody one participant.
    if external_id and not EXTERNAL_ID.fullmatch(external_id):
        return screens.notice(version, "no_id")
    if external_id and connection.scalar(_WITH_ID, {"study": study.id, "source": source, "id": external_id}):
        return screens.notice(version, "known_id")
    if study.state == source == "live" and version.recruitment.require_id and not external_id:
        return screens.notice(version, "no_id")
    return no_place(connection, study, version, source, external_id)


def no_place(
    connection: sa.Connection, study: StoredStudy, version: Frozen, source: str, external_id: str | None
) -> dict[str, Any] | None:
    """The last page, if the study is not open or is full."""
    if not (study.state == "live" or study.state == source == "pilot"):
        return screens.notice(version, "closed" if study.state == "closed" else "not_open")
    if not places.has_room(connection, study, version, source):
        return screens.ending(study, version, "full", source, external_id)
    return None


def admit(
    connection: sa.Connection,
    study: StoredStudy,
    version: Frozen,
    token_hash: str,
    arrival: Arrival,
    *,
    consents: bool,
) -> dict[str, Any]:
    """Store a newcomer who has answered the consent page. Only one who agreed takes a place."""
    number, now = next_number(connection, study), time.time()
    arm, seat, plan = None, None, [version.consent_key]
    if consents:
        chance = random.Random(study.key(f"participant {number}"))
        taken = places.seats(connection, study, version, arrival.source)
        arm, seat = assignment.next_seat(version, taken, chance)
        plan = assignment.plan(version, arm, seat, chance)
    kept = (name for name in version.recruitment.keep_parameters if name in arrival.parameters)
    person = {
        "study_id": study.id,
        "number": number,
        "version_id": study.version_id,
        "source": arrival.source,
        "token_hash": token_hash,
        "external_id": arrival.external_id(version),
        "parameters": {name: answers.clean(arrival.parameters[name][:200]) for name in kept},
        "device": arrival.device if consents else None,
        "arm": arm,
        "seat": seat,
        "plan": plan,
        "position": 0,
        "status": "working",
        "erased": False,
        "started": now,
        "last_seen": now,
    }
    connection.execute(_INSERT, person)
    return person


def next_number(connection: sa.Connection, study: StoredStudy) -> int:
    return (connection.scalar(_LAST_NUMBER, {"study": study.id}) or 0) + 1
