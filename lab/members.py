"""The lab's members, and the invitations that sign them in. There are no passwords."""

import time
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from hopscope.engine.arguments import whole_number
from hopscope.engine.errors import InputError
from hopscope.lab import devices, guest_links, names, schema
from hopscope.lab.permissions import OWNER, Forbidden, Visitor, require_owner
from hopscope.study.storage import database
from hopscope.study.storage.tokens import hashed

__all__ = [
    "DEVICE_MINUTES",
    "INVITATION_DAYS",
    "MOST_MB",
    "Member",
    "accept",
    "add_device",
    "change",
    "invite",
    "invite_again",
    "invited_by",
    "listed",
    "remove",
    "sign_in_owner",
]

INVITATION_DAYS, DEVICE_MINUTES = 7, 15
DEFAULT_MB, MOST_MB = 5_000, 100_000_000
_members, _invitations = schema.members.c, schema.invitations.c


@dataclass(frozen=True)
class Member:
    id: str
    name: str
    limit_mb: int | None
    """How much their files may take. The owner's have no limit."""
    joined: float | None
    removed: float | None
    invitation_expires: float | None


def listed() -> list[Member]:
    """Everybody who was ever invited, the owner first."""
    columns = (_members.id, _members.name, _members.limit_mb, _members.joined, _members.removed)
    query = sa.select(*columns, _invitations.expires).outerjoin(schema.invitations)
    with database.reading() as connection:
        found = [Member(*row) for row in connection.execute(query)]
    return sorted(found, key=lambda one: (one.id != OWNER, one.removed is not None, one.name.casefold()))


def sign_in_owner(browser: str, device: str | None = None) -> str:
    """The id of a new device of the owner, who becomes a member on their first visit.

    A cookie of release 0.1 names no device. It is given the id `device`, unless the owner has signed out of all.
    """
    with database.writing() as connection:
        _one_at_a_time(connection)
        owner = connection.execute(sa.select(_members.signed_out).where(_members.id == OWNER)).first()
        if owner is None:
            now = time.time()
            connection.execute(
                sa.insert(schema.members).values(id=OWNER, name="Owner", invited=now, joined=now)
            )
        if device is None or owner is None or owner.signed_out is None:
            return devices.add(connection, OWNER, browser, device)
    return device


def invite(by: Visitor, name: str) -> str:
    """The token of an invitation for a new member. Inviting them twice before they join only renews it."""
    require_owner(by)
    name = names.tidy(name)
    with database.writing() as connection:
        if (known := _called(connection, name)) is None:
            member = names.new_token()
            row = {"id": member, "name": name, "limit_mb": DEFAULT_MB, "invited": time.time()}
            connection.execute(sa.insert(schema.members), row)
        elif known.joined is None and known.removed is None:
            member = known.id
        else:
            raise InputError(f"{known.name} is on the list already. Invite them again from there.")
        return _invitation(connection, member, INVITATION_DAYS * 86400)


def invite_again(by: Visitor, member: str) -> str:
    """A new invitation for somebody who has lost theirs or their devices, or who was removed."""
    require_owner(by)
    with database.writing() as connection:
        _update(connection, member, removed=None)
        return _invitation(connection, member, INVITATION_DAYS * 86400)


def add_device(by: Visitor) -> str:
    """The token of a short-lived invitation with which a member signs in another browser."""
    if not by.is_member:
        raise Forbidden("Only a member can add a device.")
    with database.writing() as connection:
        return _invitation(connection, by.id, DEVICE_MINUTES * 60)


def invited_by(token: str) -> str | None:
    """The name of the member whom this invitation would sign in. Looking does not use it up."""
    with database.reading() as connection:
        return connection.scalar(sa.select(_members.name).join(schema.invitations).where(*_is_open(token)))


def accept(token: str, browser: str, guest: str | None = None) -> tuple[str, str] | None:
    """Use an invitation up. Gives the ids of its member and their new device, to one caller only.

    If the browser was a `guest` until now, that guest's files, analyses and links become the member's.
    """
    with database.writing() as connection:
        used = sa.delete(schema.invitations).where(*_is_open(token)).returning(_invitations.member_id)
        if (member := connection.scalar(used)) is None:
            return None
        _update(connection, member, joined=sa.func.coalesce(_members.joined, time.time()))
        owners = (schema.uploads.c.owner, schema.analyses.c.owner, schema.guest_links.c.maker)
        for owner in owners if guest else ():
            connection.execute(sa.update(owner.table).where(owner == guest).values({owner: member}))
        return member, devices.add(connection, member, browser)


def change(by: Visitor, member: str, name: str, limit_mb: int | None) -> None:
    require_owner(by)
    name = names.tidy(name)
    limit = None if member == OWNER else whole_number(limit_mb, "The limit in MB", 0, MOST_MB)
    with database.writing() as connection:
        if (known := _called(connection, name)) and known.id != member:
            raise InputError(f"Somebody else is called {known.name}.")
        _update(connection, member, name=name, limit_mb=limit)


def remove(by: Visitor, member: str) -> None:
    """Sign them out everywhere and revoke their guest links. The owner looks after their work from now on."""
    require_owner(by)
    if member == OWNER:
        raise InputError("The lab's owner cannot be removed.")
    with database.writing() as connection:
        _update(connection, member, removed=time.time())
        devices.sign_out_everywhere(connection, member)
        guest_links.delete_where(connection, schema.guest_links.c.maker == member)


def _invitation(connection: sa.Connection, member: str, seconds: float) -> str:
    """It takes the place of any earlier one. Only its hash is stored."""
    token = names.new_token()
    _one_at_a_time(connection)
    connection.execute(sa.delete(schema.invitations).where(_invitations.member_id == member))
    row = {"member_id": member, "token_hash": hashed(token), "expires": time.time() + seconds}
    connection.execute(sa.insert(schema.invitations), row)
    return token


def _is_open(token: str) -> tuple[sa.ColumnElement[bool], ...]:
    return _invitations.token_hash == hashed(token), _invitations.expires > time.time()


def _called(connection: sa.Connection, name: str) -> sa.Row[Any] | None:
    _one_at_a_time(connection)
    rows = connection.execute(sa.select(schema.members)).all()
    return next((row for row in rows if row.name.casefold() == name.casefold()), None)


def _one_at_a_time(connection: sa.Connection) -> None:
    """SQLite has one writer anyway."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("LOCK TABLE members IN SHARE ROW EXCLUSIVE MODE")


def _update(connection: sa.Connection, member: str, **fields: Any) -> None:
    if not connection.execute(
        sa.update(schema.members).where(_members.id == member).values(**fields)
    ).rowcount:
        raise InputError("The lab has no such member.")
