"""Tables and projections held in memory for all visitors, within a budget.

Streamlit's own caches cannot show progress from inside, and know nothing of size.
"""

import gc
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

__all__ = ["forget_all", "remembered"]

Value = TypeVar("Value")
BUDGET_BYTES, MOST_ENTRIES = 2 * 2**30, 200

_entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
_computing: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
_guard = threading.Lock()


def remembered(
    key: tuple[Hashable, ...], compute: Callable[[], Value], size: Callable[[Value], int]
) -> Value:
    """What `compute` returns, once for all who ask. A key that extends another is forgotten along with it."""
    with _guard:
        turn = _computing.setdefault(key, threading.RLock())
    with turn:
        with _guard:
            if key in _entries:
                _entries.move_to_end(key)
                return _entries[key][0]
        value = compute()
        with _guard:
            _entries[key] = value, size(value)
            freed = _make_room(key)
    if freed > BUDGET_BYTES / 20:
        gc.collect()  # a table and its nodes refer to each other
    return value


def forget_all() -> None:
    """Drop everything, for when data has been erased."""
    with _guard:
        _entries.clear()
    gc.collect()


def _make_room(newest: tuple[Hashable, ...]) -> int:
    def extends(key: Any, other: Any) -> bool:
        return bool(key[: len(other)] == other)

    freed = 0
    for oldest in [key for key in _entries if not extends(newest, key)]:
        if len(_entries) > MOST_ENTRIES or sum(size for _, size in _entries.values()) > BUDGET_BYTES:
            freed += sum(_entries.pop(key)[1] for key in list(_entries) if extends(key, oldest))
    return freed
