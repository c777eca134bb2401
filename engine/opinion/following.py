"""Reading a file of states while another program is still adding to it."""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from hopscope.engine.errors import InputError
from hopscope.engine.opinion.history import History

__all__ = ["GrowingFile"]

_NOT_LINES = (b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"\xff\xfe", b"\xfe\xff")


class GrowingFile:
    """The complete steps of a file. Half a line waits for its end, and a time in long rows for its last row."""

    def __init__(self, path: str | Path, read: Callable[[Path], History]) -> None:
        self.path, self._read = Path(path), read
        self._version: tuple[int, int] | None = None
        self._history: History | None = None

    def latest(self) -> History | None:
        """The series so far: the same object until the file changes, and None until it has a state."""
        try:
            status = self.path.stat()
            if (version := (status.st_size, status.st_mtime_ns)) == self._version:
                return self._history
            content = self.path.read_bytes()
        except OSError as error:
            raise InputError(
                f"{self.path.name} cannot be opened: {(error.strerror or '').lower()}."
            ) from error
        if not content.startswith(_NOT_LINES):
            content = content[: max(content.rfind(b"\n"), content.rfind(b"\r")) + 1]
        if content.startswith(_NOT_LINES) or len(content.strip()[: 1 << 24].splitlines()) > 2:
            with tempfile.TemporaryDirectory() as folder:
                (snapshot := Path(folder) / self.path.name).write_bytes(content)
                history = self._read(snapshot)
            if history.last_is_partial:
                history = replace(history, states=history.states[:-1], times=history.times[:-1])
            self._history = history if len(history.states) else None
        self._version = version
        return self._history
