"""Results kept on disk by content, parameters and version. Pages, commands and Python share them."""

import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import numpy as np

from hopscope.engine.runtime import cache_folder
from hopscope.engine.runtime.heavy_queue import TURNS
from hopscope.engine.runtime.progress import Progress, silent

__all__ = ["Arrays", "cached", "digest"]

Arrays = dict[str, np.ndarray]
_MANIFEST = "_manifest"


def digest(*parts: Any) -> str:
    """A hash of arrays, bytes, text, numbers and None, and of lists, tuples and dicts of them."""
    hasher = hashlib.sha256()

    def feed(part: Any) -> None:
        if isinstance(part, np.ndarray) and part.dtype.kind not in "OT":
            hasher.update(f"array{part.dtype.str}{part.shape}".encode())
            hasher.update(np.ascontiguousarray(part).reshape(-1).view(np.uint8).data)
        elif isinstance(part, np.ndarray):
            feed(part.tolist())
        elif isinstance(part, bytes):
            hasher.update(b"bytes%d:" % len(part))
            hasher.update(part)
        elif isinstance(part, dict):
            feed(sorted(part.items()))
        elif isinstance(part, list | tuple):
            hasher.update(f"[{len(part)}:".encode())
            for item in part:
                feed(item)
        elif part is None or isinstance(part, str | int | float | np.generic):
            hasher.update(f"{part!r},".encode())
        else:
            raise TypeError(f"A cache key cannot hold a {type(part).__name__}.")

    feed(parts)
    return hasher.hexdigest()[:32]


def cached(
    name: str, key: Any, compute: Callable[[], Arrays], *, heavy: bool = False, progress: Progress = silent
) -> Arrays:
    """What `compute` returns, computed once for each `name` and `key` however many ask at the same time.

    `key` holds everything that the result depends on, in a form that `digest` takes. The arrays cannot
    hold Python objects, because nothing is ever unpickled. Work is `heavy` if it takes seconds or hundreds
    of megabytes: on a server it waits its turn, and tells `progress` so.
    """
    if not (limit := cache_folder.limit()):
        with TURNS.taken(heavy, progress):
            return compute()
    path = cache_folder.path_of(name, digest(key))
    if (arrays := _load(path)) is not None:
        return arrays
    # The turn comes before the lock, so that nobody waits in line with a lock that running work needs.
    with TURNS.taken(heavy, progress, unless=path.exists), cache_folder.locked(path):
        arrays = _load(path)
        if arrays is None:
            arrays = compute()
            if sum(array.nbytes for array in arrays.values()) < limit:
                cache_folder.store(path, functools.partial(_write, arrays))
    return arrays


def _manifest(arrays: Arrays) -> str:
    """An archive's checksums cover an array only if it is listed, and read to its end."""
    return digest({name: (array.dtype.str, array.shape) for name, array in arrays.items()})


def _write(arrays: Arrays, file: IO[bytes]) -> None:
    np.savez(file, allow_pickle=False, **arrays, **{_MANIFEST: np.array(_manifest(arrays))})


def _load(path: Path) -> Arrays | None:
    """An entry's arrays, or None if it is absent or damaged."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as entry:
            arrays = dict(entry)
    except Exception:  # zipfile, zlib and numpy's parser of headers each have errors of their own
        return None
    if str(arrays.pop(_MANIFEST, "")) != _manifest(arrays):
        return None
    cache_folder.mark_used(path)
    return arrays
