"""How long a study's report takes. All participants are simulated.

HOPSCOPE_DATABASE_URL, if set, should name an empty database. HOPSCOPE_DATASETS or a network is needed.
"""

import os
import tempfile
import time
from collections.abc import Callable
from typing import Any

from hopscope.study import exports, report, scoring, simulation
from hopscope.study.drafts import Draft


def timed(name: str, work: Callable[..., Any], *arguments: Any) -> Any:
    cpu, wall = time.process_time(), time.perf_counter()
    result = work(*arguments)
    print(f"| {name} | {time.process_time() - cpu:.2f} | {time.perf_counter() - wall:.2f} |", flush=True)
    return result


def analysis_times() -> None:
    Draft.bundled("demo").check()
    scoring.emd_stacked({0: 1}, {1: 1})
    print("| the NetHOPs study | CPU s | wall s |\n|---|---|---|")
    for count in (50, 1000):
        study = timed("freeze and store", Draft.bundled("nethops").under_free_name().save)
        timed(f"{count:,} participants: simulate", simulation.simulate, study, count)
        timed(f"{count:,}: load, scoring every answer", report.analyse, study, ["simulated"])
        analysis = timed(f"{count:,}: load again", report.analyse, study, ["simulated"])
        timed(f"{count:,}: whole HTML report", report.to_html, analysis)
        timed(f"{count:,}: export", exports.files, study, ["simulated"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOPSCOPE_HOME"] = folder
        analysis_times()
