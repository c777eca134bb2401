"""How fast a study answers a crowd, and how long its report takes. All participants are simulated.

HOPSCOPE_DATABASE_URL, if set, should name an empty database. HOPSCOPE_DATASETS or a network is needed.
"""

import os
import random
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import httpx
import numpy as np

from hopscope.study import exports, report, scoring, simulation, studies
from hopscope.study.drafts import Draft

CROWD, ANSWERS, PAUSE_SECONDS = 200, 6, 5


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


def take_part(client: httpx.Client, study: studies.StoredStudy) -> list[float]:
    """The waits for the next page, of one participant who answers at a steady pace."""
    headers = {"X-Participant": secrets.token_hex(16)}
    time.sleep(random.uniform(0, PAUSE_SECONDS))
    view, waits = client.post(f"/participate/{study.id}/join", json={}, headers=headers).json(), []
    fixed = {"balls": {"lowest": 2, "counts": [5, 10, 5]}, "percent": 40}
    for _ in range(ANSWERS):
        time.sleep(PAUSE_SECONDS)
        asked = [] if view["screen"]["kind"] == "feedback" else view["screen"]["questions"]
        answer = {one["id"]: fixed.get(one["type"]) or one["options"][0] for one in asked}
        body = {"position": view["position"], "answer": answer, "log": {"frames": list(range(50))}}
        start = time.perf_counter()
        view = client.post(f"/participate/{study.id}/answer", json=body, headers=headers).json()
        waits.append(time.perf_counter() - start)
    return waits


def crowd_times() -> None:
    study = studies.move(Draft.bundled("demo").under_free_name().save(), "live")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "hopscope", "serve", "--no-browser", "--port", str(port)]
    server = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    # A connection is made for each request, as the pause outlasts the server's keep-alive.
    transport = httpx.HTTPTransport(retries=8, limits=httpx.Limits(max_keepalive_connections=0))
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", transport=transport, timeout=60) as client:
            client.get(f"/participate/{study.id}/door")
            time.sleep(45)  # for the server to prepare its other pages
            with ThreadPoolExecutor(CROWD) as pool:
                waits = 1000 * np.array(list(pool.map(lambda _: take_part(client, study), range(CROWD))))
    finally:
        server.kill()
    stored = exports.table(study, "participants").pages_done.sum()
    print(f"\n| {CROWD} at once, answering every {PAUSE_SECONDS} s | median | 95% | slowest | stored |")
    figures = " | ".join(f"{wait:.0f}" for wait in np.percentile(waits, [50, 95, 100]))
    print(f"|---|---|---|---|---|\n| ms to the next page | {figures} | {stored:,} of {waits.size:,} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOPSCOPE_HOME"] = folder
        analysis_times()
        crowd_times()
