"""Files that are gzipped, or alone in a zip file, read as if they were unpacked."""

import errno
import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import IO, cast

from hopscope.engine.errors import InputError

__all__ = ["GZIP", "ZIP", "unpacked"]

GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
_WORKBOOK_PARTS = re.compile(r"\[Content_Types\]\.xml|content\.xml|xl/.*")
_NOT_DATA = re.compile(r"\..*|readme\b.*|licen[cs]e(\.txt|\.md)?|thumbs\.db|desktop\.ini", re.IGNORECASE)


@contextmanager
def unpacked(raw: IO[bytes], path: Path) -> Iterator[IO[bytes]]:
    """The content of `raw`, the open file at `path`. It is `raw` itself unless that is an archive."""
    magic = raw.read(len(ZIP))
    raw.seek(0)
    kind = "gzip" if magic.startswith(GZIP) else "zip"
    try:
        if magic.startswith(GZIP):
            yield cast(IO[bytes], gzip.GzipFile(fileobj=raw))
        elif magic == ZIP:
            with zipfile.ZipFile(raw) as archive:
                is_workbook = any(map(_WORKBOOK_PARTS.fullmatch, archive.namelist()))
                raw.seek(0)
                yield raw if is_workbook else _only_file(archive, path)
        else:
            yield raw
    except (zipfile.BadZipFile, EOFError, zlib.error, OSError) as error:
        # gzip raises an OSError with no number, and a zip's directory can send a seek astray.
        if getattr(error, "errno", None) not in (None, errno.EINVAL):
            raise
        raise InputError(f"{path.name} is a damaged or incomplete {kind} file.") from error


def _only_file(archive: zipfile.ZipFile, path: Path) -> IO[bytes]:
    names = [
        member.filename
        for member in archive.infolist()
        if not member.is_dir() and not _NOT_DATA.fullmatch(PurePosixPath(member.filename).name)
    ]
    if not names:
        raise InputError(f"{path.name} is a zip file with no data in it.")
    if len(names) > 1:
        shown = ", ".join(names[:5]) + (", …" if len(names) > 5 else "")
        raise InputError(
            f"{path.name} holds {len(names):,} files ({shown}). Unzip it, and choose among them."
        )
    if archive.getinfo(names[0]).compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        with suppress(RuntimeError):  # a password
            return archive.open(names[0])
    raise InputError(f"{path.name} has a password or an unusual compression. Unzip it first.")
