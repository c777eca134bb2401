"""Lay the sources out in .typecheck/ as they install, since mypy cannot follow setuptools' package-dir."""

import shutil
from pathlib import Path

root = Path(__file__).resolve().parents[1]
package = root / ".typecheck" / "hopscope"
shutil.rmtree(package, ignore_errors=True)
package.mkdir(parents=True)
for source in [
    *(root / "hopscope").iterdir(),
    *(root / n for n in ("pages", "dashboard", "study", "engine")),
]:
    (package / source.name).symlink_to(source)
