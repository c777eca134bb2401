"""Changing a report. Each change is made to the stored outline, so people who work on different parts never clash."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal

import sqlalchemy as sa

from hopscope.engine.errors import InputError
from hopscope.engine.reports import Item
from hopscope.lab import analyses, files, schema
from hopscope.lab.permissions import Forbidden, Visitor
from hopscope.lab.reports import outline
from hopscope.lab.reports.outline import Entry, Source
from hopscope.study.storage import copies

__all__ = ["MOST_LETTERS", "add_item", "add_words", "create", "move", "refresh", "remove", "reword"]

MOST_PARTS, MOST_ITEM_MB, MOST_LETTERS = 200, 25, 5000
_items = schema.report_items.c


def create(visitor: Visitor, name: str = outline.UNTITLED) -> str:
    return analyses.create(visitor, outline.PAGE, name, outline.state_of([]), is_named=True)


def add_words(
    report: str, visitor: Visitor, entry: str, kind: Literal["heading", "text"], before: str | None
) -> None:
    """An empty heading or text, with the id `entry`, `before` another part or at the end. A repeat does nothing."""
    with _changing(report, visitor) as (_, entries):
        _insert(entries, Entry(entry, kind), before)


def add_item(
    report: str,
    visitor: Visitor,
    entry: str,
    item: Item,
    source: Source,
    words: dict[str, str] | None = None,
    mark: str | None = None,
) -> None:
    """Put `item` at the end, with the id `entry`. A repeat does nothing.

    `mark` is that of the study whose result it is, as it was before the answers were read.
    """
    content = _checked(item, report, visitor)
    with _changing(report, visitor) as (connection, entries):
        if _insert(entries, Entry(entry, "item", _own(words or {}, item), source), None):
            _store(connection, report, entry, content, mark)


def refresh(
    report: str,
    visitor: Visitor,
    entry: str,
    item: Item,
    source: Source,
    words: dict[str, str] | None = None,
    mark: str | None = None,
) -> None:
    """Put `item` in place of an earlier one. Typed words stay, unless `words` replace them."""
    content, saved = _checked(item, report, visitor), analyses.find(report, visitor)
    with _changing(report, visitor) as (connection, entries):
        old = entries[place := _place(entries, entry)]
        if old.source is None or not (old.source.maker == visitor.id or (saved and saved.is_managed)):
            raise Forbidden("Only whoever added an item, or the report's owner, can refresh it.")
        earlier = _stored(connection, report, entry)
        is_changed = earlier is None or _result(earlier) != _result(Item.from_bytes(content))
        kept = {name: text for name, text in old.words.items() if name not in (words or {})}
        is_stale = "finding" in kept and (old.is_stale or is_changed)
        entries[place] = Entry(entry, "item", kept | _own(words or {}, item), source, is_stale)
        _delete(connection, report, entry)
        _store(connection, report, entry, content, mark)


def reword(report: str, visitor: Visitor, entry: str, name: str, text: str, *, seen: str | None) -> None:
    """Type one of an entry's `words` over what was `seen` there. Without any, an item goes back to its own."""
    with _changing(report, visitor) as (connection, entries):
        old = entries[place := _place(entries, entry)]
        typed = _own({name: text}, _stored(connection, report, entry))
        if old.words.get(name) not in (seen, typed.get(name)):
            raise analyses.ChangedMeanwhile("Somebody else changed these words while you had them open.")
        others = {other: words for other, words in old.words.items() if other != name}
        entries[place] = replace(old, words=others | typed, is_stale=old.is_stale and name != "finding")


def move(report: str, visitor: Visitor, entry: str, before: str | None) -> None:
    """Put a part `before` another, or at the end. A repeat does nothing."""
    with _changing(report, visitor) as (_, entries):
        if before != entry:
            _insert(entries, entries.pop(_place(entries, entry)), before)


def remove(report: str, visitor: Visitor, entry: str) -> None:
    with _changing(report, visitor) as (connection, entries):
        entries[:] = [other for other in entries if other.id != entry]
        _delete(connection, report, entry)


@contextmanager
def _changing(report: str, visitor: Visitor) -> Iterator[tuple[sa.Connection, list[Entry]]]:
    with analyses.changing(report, visitor, outline.PAGE) as (connection, state):
        entries = outline.entries_of(state)
        yield connection, entries
        state.update(outline.state_of(entries))


def _place(entries: list[Entry], entry: str) -> int:
    if entry not in (known := [one.id for one in entries]):
        raise analyses.ChangedMeanwhile("That part has been removed from the report.")
    return known.index(entry)


def _insert(entries: list[Entry], entry: Entry, before: str | None) -> bool:
    if entry.id in (known := [one.id for one in entries]):
        return False
    if len(entries) >= MOST_PARTS:
        raise InputError(f"A report holds up to {MOST_PARTS} parts. Start another.")
    entries.insert(known.index(before) if before in known else len(entries), entry)
    return True


def _result(item: Item) -> tuple[object, ...]:
    return item.finding, item.chart, item.table, item.player and item.player.scene


def _own(words: dict[str, str], item: Item | None) -> dict[str, str]:
    """Those that say something else than the item does, as text that either database can hold."""
    tidy = {
        name: re.sub(r"[\x00-\x08\x0b-\x1f\ud800-\udfff]", "", text).strip() for name, text in words.items()
    }
    own = {name: text for name, text in tidy.items() if text and text != getattr(item, name, None)}
    if (letters := max(map(len, own.values()), default=0)) > MOST_LETTERS:
        raise InputError(
            f"This is not saved: it has {letters:,} letters, and a text may have {MOST_LETTERS:,}."
        )
    return own


def _checked(item: Item, report: str, visitor: Visitor) -> bytes:
    """An item counts towards the storage of the report's owner."""
    size = files.size_in_words(len(content := item.to_bytes()))
    if len(content) > MOST_ITEM_MB * 10**6:
        raise InputError(
            f"This takes {size}, and an item may take {MOST_ITEM_MB} MB. Show fewer frames or nodes."
        )
    if saved := analyses.find(report, visitor):
        whose = "you have" if saved.owner == visitor.id else "the report's owner has"
        files.check_room(Visitor(saved.owner), len(content), "This", whose)
    return content


def _stored(connection: sa.Connection, report: str, entry: str) -> Item | None:
    content = connection.scalar(
        sa.select(_items.content).where(_items.holder == report, _items.entry == entry)
    )
    return Item.from_bytes(content) if content else None


def _store(connection: sa.Connection, report: str, entry: str, content: bytes, mark: str | None) -> None:
    if mark is not None:
        copies.check_current(connection, mark)
    row = {"holder": report, "entry": entry, "study": mark, "size": len(content), "content": content}
    connection.execute(sa.insert(schema.report_items), row)


def _delete(connection: sa.Connection, report: str, entry: str) -> None:
    connection.execute(sa.delete(schema.report_items).where(_items.holder == report, _items.entry == entry))
