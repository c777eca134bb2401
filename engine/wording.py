"""Numbers and lists of things, in words."""

from collections.abc import Collection
from itertools import islice

__all__ = ["counted", "listing"]


def counted(count: int, noun: str, nouns: str = "") -> str:
    """`nouns` is a plural that does not just add an s.

    >>> counted(1, "node"), counted(1200, "node"), counted(2, "analysis", "analyses")
    ('1 node', '1,200 nodes', '2 analyses')
    """
    return f"1 {noun}" if count == 1 else f"{count:,} {nouns or noun + 's'}"


def listing(names: Collection[object], most: int = 12) -> str:
    """The first few of `names`, for a message."""
    shown = ", ".join(" ".join(str(name).split())[:40] for name in islice(names, most))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
