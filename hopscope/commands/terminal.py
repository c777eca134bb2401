"""What the commands share: a progress bar."""

from collections.abc import Iterator
from contextlib import contextmanager

from hopscope.engine.progress import Progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, where that is a terminal. It goes away when the work ends."""
    from rich import console, progress

    errors = console.Console(stderr=True)
    columns = (progress.TextColumn("{task.description}", markup=False), progress.BarColumn())
    with progress.Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("Reading", total=1)
        yield lambda done, doing: bar.update(task, completed=done, description=doing)
