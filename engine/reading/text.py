"""Text files, plain or gzipped, as lines."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

import charset_normalizer

from hopscope.engine.errors import InputError

__all__ = ["first_bytes", "open_text", "read_line", "read_text"]

_SAMPLE_BYTES = 1 << 20
_MAX_LINE = 50_000_000
_ENCODINGS = {"utf_8": "utf-8-sig", "utf_16": "utf-16", "cp1252": "cp1252"}


def first_bytes(path: Path, count: int = 8) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(count)
    except OSError as error:
        raise InputError(f"{path.name} cannot be opened: {(error.strerror or '').lower()}.") from error


@contextmanager
def open_text(path: Path) -> Iterator[tuple[io.TextIOWrapper, IO[bytes]]]:
    """The file's text with its line ends as they are, and the file on disk, whose position shows progress."""
    zipped = first_bytes(path).startswith(b"\x1f\x8b")
    try:
        with path.open("rb") as raw:
            stream = cast(IO[bytes], gzip.GzipFile(fileobj=raw)) if zipped else raw
            sample = stream.read(_SAMPLE_BYTES) + stream.readline(_SAMPLE_BYTES)
            stream.seek(0)
            if len(sample) > _SAMPLE_BYTES:
                sample += b"\0" * (len(sample) % 2)  # the other half of a line end in UTF-16
            matches = charset_normalizer.from_bytes(
                sample, cp_isolation=list(_ENCODINGS), threshold=100, preemptive_behaviour=False
            )
            # The library's own ranking can prefer Windows-1252 to valid UTF-8.
            fitting = {
                name
                for match in matches
                for name in match.could_be_from_charset
                if "\0" not in str(match)[:-1]
            }
            encoding = next((codec for name, codec in _ENCODINGS.items() if name in fitting), None)
            if encoding is None:
                raise UnicodeError
            yield io.TextIOWrapper(stream, encoding=encoding, newline=""), raw
    except UnicodeError as error:
        raise InputError(f'{path.name} is not readable as text. Save it as "CSV UTF-8".') from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path.name} is a damaged or incomplete gzip file.") from error


def read_line(text: IO[str], path: Path) -> str:
    """The next line. A file with no line ends is refused before it fills the memory."""
    if len(line := text.readline(_MAX_LINE + 1)) > _MAX_LINE:
        raise InputError(f"{path.name} is not a table: it has a line of over {_MAX_LINE:,} characters.")
    return line


def read_text(path: str | Path, limit_mb: int = 200) -> str:
    """A whole file, for the formats that are not tables."""
    path = Path(path)
    with open_text(path) as (text, _):
        content = text.read(limit_mb * 2**20 + 1)
    if len(content) > limit_mb * 2**20:
        raise InputError(f"{path.name} holds more than {limit_mb} MB of text, the limit for its format.")
    if not content.strip():
        raise InputError(f"{path.name} is empty.")
    return content
