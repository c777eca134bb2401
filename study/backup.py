"""Backups. Whatever the database, a backup is one SQLite file that shows one moment."""

import shutil
import tempfile
from pathlib import Path

import sqlalchemy as sa

from hopscope.engine.errors import InputError
from hopscope.engine.reading.text import first_bytes
from hopscope.study import database, tables
from hopscope.study.database import Database

__all__ = ["back_up", "restore"]


def back_up(path: str | Path) -> int:
    """Write every study to a new file, while the server runs or not. Returns the number of answers."""
    path = Path(path)
    if path.exists():
        raise InputError(f"{path.name} exists already. Choose a new name for the backup.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        partial = Path(folder) / "backup.sqlite"
        target = Database(database.sqlite_url(partial))
        try:
            answers = _copy(database.current(), target)
            target.scrub()
        finally:
            target.engine.dispose()
        partial.chmod(0o600)
        partial.replace(path)
    return answers


def restore(path: str | Path) -> int:
    """Fill an empty database from a backup, of this release or an earlier one. Returns as `back_up` does."""
    path = Path(path)
    if not first_bytes(path, 16).startswith(b"SQLite format 3"):
        raise InputError(f"{path.name} is not a backup made by hopscope study backup.")
    with tempfile.TemporaryDirectory() as folder:
        # Opening a database migrates it, and the backup must stay as it is.
        source = Database(database.sqlite_url(Path(shutil.copyfile(path, Path(folder) / "backup.sqlite"))))
        try:
            return _copy(source, database.current())
        finally:
            source.engine.dispose()


def _copy(source: Database, target: Database) -> int:
    with source.reading() as old, target.writing() as new:
        if new.scalar(sa.select(tables.studies.c.id).limit(1)):
            raise InputError("The database already holds studies. Restore into an empty one.")
        for table in tables.metadata.sorted_tables:
            rows = old.execute(sa.select(table).execution_options(yield_per=500))
            for batch in rows.mappings().partitions():
                new.execute(sa.insert(table), [dict(row) for row in batch])
        return new.execute(sa.select(sa.func.count()).select_from(tables.answers)).scalar_one()
