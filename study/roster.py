"""What a researcher does to one participant: exclude, erase, or let them resume elsewhere."""

import secrets
from typing import Any

import sqlalchemy as sa

from hopscope.engine.arguments import whole_number
from hopscope.engine.errors import InputError
from hopscope.study import activity, studies
from hopscope.study.running import answers, exclusions
from hopscope.study.storage import copies, database, schema
from hopscope.study.storage.tokens import hashed
from hopscope.study.studies import NotFound, StoredStudy

__all__ = ["ERASED", "erase", "exclude", "include", "remove_simulated", "resume_link"]

ERASED = "(erased)"
_people = schema.participants.c


def exclude(study: StoredStudy, number: int, reason: str) -> None:
    """Leave a participant out of reports, and free their place for a newcomer in the same condition and order.

    Their answers stay in the exports, marked, and they stay on the payment lists.

    Parameters
    ----------
    study : StoredStudy
        A study, such as `studies.find` gives.
    number : int
        The participant's number, as in the `participant` column of the exports.
    reason : str
        Why. It is kept in the exports' `excluded` column.

    Examples
    --------
    >>> from hopscope.study import exports, roster, simulation
    >>> from hopscope.study.drafts import Draft
    >>> study = Draft.bundled("demo").under_free_name().save()
    >>> simulation.simulate(study, 2)
    >>> roster.exclude(study, 2, "Too fast")
    >>> exports.table(study, "participants", ["simulated"]).excluded[1]
    'Too fast'
    """
    if not reason.strip():
        raise InputError("Give a reason for the exclusion. It is kept with the data.")
    if reason.strip() in (ERASED, *exclusions.REASONS):  # the report would not count it as done by hand
        raise InputError(f'"{reason.strip()}" is Hopscope\'s own mark. Give the reason in other words.')
    with database.writing() as connection:
        _change(connection, study, number, "excluded", excluded=answers.clean(reason.strip()))


def include(study: StoredStudy, number: int) -> None:
    """Undo an exclusion. If a newcomer has made up for it, whoever completed later is over the quota.

    Parameters
    ----------
    study : StoredStudy
        A study, such as `studies.find` gives.
    number : int
        The participant's number, as in the `participant` column of the exports.

    Examples
    --------
    >>> from hopscope.study import exports, roster, simulation
    >>> from hopscope.study.drafts import Draft
    >>> study = Draft.bundled("demo").under_free_name().save()
    >>> simulation.simulate(study, 2)
    >>> roster.exclude(study, 2, "Too fast")
    >>> roster.include(study, 2)
    >>> int(exports.table(study, "participants", ["simulated"]).excluded.count())
    0
    """
    with database.writing() as connection:
        _change(connection, study, number, "included again", excluded=None)


def erase(study: StoredStudy, number: int) -> None:
    """Delete a participant's answers, ids and times for good, with the copies that Hopscope made.

    Pay them first, since they leave the payment lists. A newcomer makes up for them. An empty entry stays, so
    that their browser cannot send anything again. If a backup is being made, this waits for it.

    Parameters
    ----------
    study : StoredStudy
        A study, such as `studies.find` gives.
    number : int
        The participant's number, as in the `participant` column of the exports.

    Raises
    ------
    InputError
        If another program keeps SQLite's journal, which holds a copy, in use for over two minutes.

    Examples
    --------
    >>> from hopscope.study import exports, roster, simulation
    >>> from hopscope.study.drafts import Draft
    >>> study = Draft.bundled("demo").under_free_name().save()
    >>> simulation.simulate(study, 2)
    >>> roster.erase(study, 1)
    >>> exports.answers(study, ["simulated"]).participant.unique().tolist()
    [2]
    """
    status = sa.case((_people.status.in_(("working", "idle")), "withdrawn"), else_=_people.status)
    blank: dict[str, Any] = {"external_id": None, "resume_hash": None, "device": None, "parameters": {}}
    blank |= {"plan": [], "position": 0, "started": 0, "last_seen": 0, "downtime": 0}
    with database.writing() as connection:
        person = _change(
            connection, study, number, "erased", **blank, status=status, erased=True, excluded=ERASED
        )
        stored = schema.answers.c
        theirs = (stored.study_id == study.id, stored.participant == person.number)
        connection.execute(sa.delete(schema.answers).where(*theirs))
    copies.purge()


def resume_link(study: StoredStudy, number: int, public_url: str) -> str:
    """A link that works once: the browser that opens it takes the participant's place from the old one.

    Parameters
    ----------
    study : StoredStudy
        A study, such as `studies.find` gives.
    number : int
        The participant's number, as in the `participant` column of the exports.
    public_url : str
        The address at which participants reach the server.

    Returns
    -------
    str
        The link. It replaces any earlier one for this participant.

    Examples
    --------
    >>> from hopscope.study import roster, simulation
    >>> from hopscope.study.drafts import Draft
    >>> study = Draft.bundled("demo").under_free_name().save()
    >>> simulation.simulate(study, 2)
    >>> roster.resume_link(study, 1, "https://lab.example.org").startswith("https://lab.example.org/?study=")
    True
    """
    code = secrets.token_hex(16)
    with database.writing() as connection:
        person = _change(connection, study, number, "made a link to resume for", resume_hash=hashed(code))
    parameters = {study.frozen.recruitment.id_parameter: person.external_id} if person.external_id else {}
    return study.link(public_url, pilot=person.source == "pilot", **parameters, resume=code)


def remove_simulated(study: StoredStudy) -> None:
    """Delete a study's simulated participants and their answers.

    Parameters
    ----------
    study : StoredStudy
        A study, such as `studies.find` gives.

    Examples
    --------
    >>> from hopscope.study import roster, studies, simulation
    >>> from hopscope.study.drafts import Draft
    >>> study = Draft.bundled("demo").under_free_name().save()
    >>> simulation.simulate(study, 2)
    >>> roster.remove_simulated(study)
    >>> studies.head_count(study)
    {}
    """
    simulated = (_people.study_id == study.id, _people.source == "simulated")
    with database.writing() as connection:
        studies.get(connection, study.id, lock=True)
        activity.record(connection, study.id, "removed the simulated participants")
        connection.execute(sa.delete(schema.participants).where(*simulated))


def _change(
    connection: sa.Connection, study: StoredStudy, number: int, action: str, **fields: Any
) -> sa.Row[Any]:
    # A number from a table is numpy's, which SQLite would take for bytes.
    number = whole_number(number, "A participant's number", 0, 2**31 - 1)
    studies.get(connection, study.id, lock=True)
    activity.record(connection, study.id, action, f"participant {number}")
    this = (_people.study_id == study.id, _people.number == number, ~_people.erased)
    change = sa.update(schema.participants).where(*this).values(**fields)
    if not (person := connection.execute(change.returning(schema.participants)).first()):
        raise NotFound(f'"{study.name}" has no participant {number}.')
    return person
