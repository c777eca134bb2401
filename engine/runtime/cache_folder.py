"""The cache's files: named by a hash, whole or absent, and within a size limit.

The cache only saves time, so a home that is full or read-only costs the entry and nothing else.
"""

import functools
import hashlib
import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import metadata
from pathlib import Path
from typing import IO

from filelock import FileLock

from hopscope.engine.errors import InputError
from hopscope.engine.runtime import home

__all__ = ["code_version", "entries", "limit", "locked", "mark_used", "path_of", "store"]

DEFAULT_LIMIT_MB = 2048


def limit() -> float:
    """The most bytes to keep. With none, the cache is off."""
    given = os.environ.get("HOPSCOPE_CACHE_MB") or DEFAULT_LIMIT_MB
    try:
        return max(float(given), 0) * 2**20
    except ValueError as error:
        raise InputError(f'HOPSCOPE_CACHE_MB must be a number of megabytes, not "{given}".') from error


def path_of(name: str, key: str) -> Path:
    """An entry's file. The code's version is in the name, so no edit or upgrade serves an outdated result."""
    named = hashlib.sha256(f"{code_version()}{key}".encode()).hexdigest()
    return home.location() / "cache" / f"{name}-{named[:32]}.npz"


@functools.cache
def code_version() -> str:
    """A hash of the engine's source, and of the version of each library that Hopscope requires."""
    hasher = hashlib.sha256()
    for parent, folders, files in os.walk(Path(__file__).parents[1]):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(files):
            hasher.update(Path(parent, name).read_bytes())
    for requirement in metadata.requires("hopscope") or []:
        if "extra ==" not in requirement:
            library = re.split(r"[^\w.-]", requirement)[0]
            hasher.update(f"{library} {metadata.version(library)}".encode())
    return hasher.hexdigest()


def entries() -> list[Path]:
    return list((home.location() / "cache").glob("*.*"))


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep others from computing this entry meanwhile."""
    with ExitStack() as held:
        with suppress(OSError):
            lock = home.folder("cache", "locks") / f"{path.stem}.lock"
            # Deleting a lock can let two in at once. They find the entry, or at worst both compute it.
            held.callback(_remove, lock)
            held.enter_context(FileLock(lock))
        yield


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def mark_used(path: Path) -> None:
    with suppress(OSError):
        os.utime(path)


def store(path: Path, write: Callable[[IO[bytes]], None]) -> None:
    """Write an entry, and let the least recently used ones go."""
    try:
        with home.replacing(home.folder("cache") / path.name) as file:
            write(file)
    except OSError as error:
        logging.getLogger(__name__).warning("A result was not cached: %s", error)
    found = []
    for entry in entries():
        with suppress(FileNotFoundError):  # another process may be evicting too
            found.append((entry.stat(), entry))
    room = limit()
    for stat, entry in sorted(found, key=lambda pair: -pair[0].st_mtime_ns):
        room -= stat.st_size
        if room < 0:
            _remove(entry)
