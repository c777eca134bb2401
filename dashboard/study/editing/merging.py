"""A study's fields as a tree whose list items keep their identity, and the three-way merge of two edits of it."""

import secrets
from collections.abc import Callable, Iterator
from typing import Any

__all__ = [
    "FILES",
    "IDENTITY",
    "NAMED_BY",
    "SET_ASIDE",
    "Fields",
    "Place",
    "assigned",
    "identified",
    "merged",
    "renumbered",
    "steps_to",
    "value_at",
    "without_marks",
]

Fields = dict[str, Any]
Place = tuple[str, ...]
"""The way to a value: field names, and for the items of a list their identities, which outlast moves and renames."""

NAMED_BY = {
    "parts": "id",
    "tasks": "id",
    "questions": "id",
    "conditions": "name",
    "factors": "name",
    "levels": "name",
}
IDENTITY = "(identity)"
FILES = "(files)"
"""At the top: the hash of each file's content, by its name."""
SET_ASIDE = "(set aside)"
"""In a question: what was typed for another type, in case the researcher turns back to it."""


def identified(fields: Fields, like: Fields | None = None) -> Fields:
    """The fields with an identity on each list item: that of its namesake in `like`, or a new one."""
    found = dict(fields)
    for listed in (name for name in NAMED_BY if name in fields):
        name = NAMED_BY[listed]
        known = {item.get(name): item for item in (like or {}).get(listed, ())}
        pairs = ((item, known.get(item.get(name), {})) for item in fields[listed])
        found[listed] = [
            identified(item, namesake) | {IDENTITY: namesake.get(IDENTITY) or secrets.token_hex(4)}
            for item, namesake in pairs
        ]
    return found


def renumbered(fields: Fields, old: Fields, new: Fields) -> Fields:
    """The fields with their items' identities changed as from `old` to `new`, which differ in nothing else."""
    found = dict(fields)
    for listed in (name for name in NAMED_BY if name in fields and name in old):
        twins = {one[IDENTITY]: (one, twin) for one, twin in zip(old[listed], new[listed], strict=True)}
        pairs = ((item, twins.get(item[IDENTITY], (item, item))) for item in fields[listed])
        found[listed] = [renumbered(item, *both) | {IDENTITY: both[1][IDENTITY]} for item, both in pairs]
    return found


def without_marks(value: Any) -> Any:
    """What a study file would hold."""
    if isinstance(value, dict):
        marks = (IDENTITY, FILES, SET_ASIDE)
        return {name: without_marks(inner) for name, inner in value.items() if name not in marks}
    return [without_marks(item) for item in value] if isinstance(value, list) else value


def steps_to(fields: Any, place: tuple[str | int, ...]) -> Iterator[tuple[str | int, Any]]:
    """Each key on the way, with its value, or None from where the way ends. A number is a position in a list."""
    for key in place:
        if isinstance(fields, list):
            fields = dict(enumerate(fields)) if isinstance(key, int) else _by_identity(fields)
        fields = fields.get(key) if isinstance(fields, dict) else None
        yield key, fields


def value_at(fields: Fields, place: Place) -> Any:
    return [fields, *(value for _, value in steps_to(fields, place))][-1]


def assigned(tree: Any, place: Place, value: Any) -> Any:
    """A copy with `value` at `place`. None removes what is there, and with it a group of settings left empty."""
    if not place:
        return value
    key, rest = place[0], place[1:]
    if isinstance(tree, list):
        items = (assigned(item, rest, value) if item[IDENTITY] == key else item for item in tree)
        return [item for item in items if item is not None]
    inner = assigned((tree or {}).get(key), rest, value)
    changed = {name: one for name, one in ((tree or {}) | {key: inner}).items() if one is not None}
    return changed or None


def merged(
    base: Any, mine: Any, theirs: Any, settle: Callable[[Place, Any, Any], Any], place: Place = ()
) -> Any:
    """Both sides' changes to `base`. `settle(place, mine, theirs)` decides where they clash."""
    if mine == base:
        return theirs
    if theirs in (base, mine):
        return mine
    are_two_networks = base is None and place[:-1] == (
        "networks",
    )  # added under one name, and not to be mixed
    if isinstance(mine, dict) and isinstance(theirs, dict) and not are_two_networks:
        base, names = base or {}, dict.fromkeys([*mine, *theirs])
        values = {
            name: merged(base.get(name), mine.get(name), theirs.get(name), settle, (*place, name))
            for name in names
        }
        return {name: value for name, value in values.items() if value is not None}
    if (
        place[-1] in NAMED_BY
        and place[0] != "analysis"
        and isinstance(mine, list)
        and isinstance(theirs, list)
    ):
        sides = [_by_identity(side or []) for side in (base, mine, theirs)]
        items = merged(sides[0], sides[1], sides[2], settle, place)
        return [items[key] for key in _merged_order(*map(list, sides)) if key in items]
    return settle(place, mine, theirs)


def _by_identity(items: list[Fields]) -> Fields:
    return {item[IDENTITY]: item for item in items if isinstance(item, dict) and IDENTITY in item}


def _merged_order(base: list[str], mine: list[str], theirs: list[str]) -> list[str]:
    """My order if I moved anything, or else theirs. The other side's own items follow what they followed there."""
    moved = [key for key in mine if key in base] != [key for key in base if key in mine]
    order, other = (mine, theirs) if moved else (theirs, mine)
    for index, key in enumerate(other):
        if key not in order:
            order.insert(order.index(other[index - 1]) + 1 if index else 0, key)
    return order
