"""A real server on loopback, under a crowd of simulated participants, guests and restarts.

It needs Linux and Chromium. HOPSCOPE_DATABASE_URL, if set, should name an empty database.
"""

import argparse
import itertools
import os
import random
import secrets
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import networkx as nx
import numpy as np
import psutil
import sqlalchemy as sa
from playwright.sync_api import Browser, sync_playwright

from hopscope.dashboard import links
from hopscope.engine.nethops.limits import MAX_NODES
from hopscope.study import database, studies, tables
from hopscope.study.drafts import Draft

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from conftest import App, Server

ANSWERS, PAUSE_SECONDS, SOAK_CACHE_MB = 7, 5, 20
Running = Callable[[], bool]


def post(client: httpx.Client, path: str, token: str, body: dict) -> dict:
    """Send until the server answers, with the waits of the participant's page."""
    for attempt in range(30):
        try:
            return client.post(path, json=body, headers={"X-Participant": token}).raise_for_status().json()
        except httpx.TransportError:
            time.sleep(min(0.25 * 2**attempt, 4) * random.uniform(0.5, 1.5))
    raise TimeoutError(path)


def take_part(client: httpx.Client, study: studies.StoredStudy, number: int) -> list[float]:
    """The waits for the next page, of one participant who answers at a steady pace."""
    token, waits = secrets.token_hex(16), []
    time.sleep(random.uniform(0, PAUSE_SECONDS))
    view = post(client, f"/participate/{study.id}/join", token, {})
    fixed = {"balls": {"lowest": 2, "counts": [5, 10, 5]}, "percent": 40}
    for position in range(ANSWERS):
        time.sleep(PAUSE_SECONDS)
        assert view["position"] == position, view
        asked = [] if view["screen"]["kind"] == "feedback" else view["screen"]["questions"]
        answer = {one["id"]: fixed.get(one["type"]) or one["options"][0] for one in asked}
        log = {"frames": list(range(50)), "seconds": number}  # the number shows whose answer a row holds
        start = time.perf_counter()
        body = {"position": position, "answer": answer, "log": log}
        view = post(client, f"/participate/{study.id}/answer", token, body)
        waits.append(time.perf_counter() - start)
    return waits


def crowd(name: str, server: Server, study: studies.StoredStudy, size: int, meanwhile: Callable) -> None:
    """Print a row for `size` participants, while `meanwhile` runs with a way to ask whether they still are."""
    # A connection is made for each request, as the pause outlasts the server's keep-alive.
    limits, start = httpx.Limits(max_keepalive_connections=0), time.monotonic()
    client = httpx.Client(base_url=server.url, limits=limits, trust_env=False, timeout=15)
    with client, ThreadPoolExecutor(size) as pool:
        futures = [pool.submit(take_part, client, study, number) for number in range(size)]
        note = meanwhile(lambda: not all(future.done() for future in futures)) or ""
        waits = 1000 * np.array([future.result() for future in futures])
    with database.reading() as connection:
        rows = connection.execute(sa.select(tables.answers).where(tables.answers.c.study_id == study.id))
        stored = Counter((row.log["seconds"], row.position) for row in rows)
    assert stored == Counter(itertools.product(range(size), range(ANSWERS))), "Answers are lost or doubled."
    figures = " | ".join(f"{wait:,.0f}" for wait in np.percentile(waits, [50, 95, 100]))
    seconds = time.monotonic() - start
    print(f"| {name}{note} | {seconds:.0f} | {figures} | {stored.total():,} of {waits.size:,} |", flush=True)


def live_study() -> studies.StoredStudy:
    return studies.move(Draft.bundled("demo").under_free_name().save(), "live")


def resident_mb(server: Server) -> float:
    process = psutil.Process(server.process.pid)
    return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]) / 2**20


def network_file(server: Server, nodes: int, seed: int) -> Path:
    """A random network that the cache has not seen."""
    edges = nx.powerlaw_cluster_graph(nodes, 4, 0.3, seed).edges
    path = server.home / f"network-{seed}.csv"
    path.write_text(
        "source,target,p\n" + "".join(f"{a},{b},{random.uniform(0.2, 1):.2f}\n" for a, b in edges)
    )
    return path


def guest(browser: Browser, server: Server) -> App:
    visit = App(browser.new_page())
    visit.page.set_default_timeout(120_000)
    return visit.open(f"{server.url}/login?token={links.create('A simulated guest').token}")


def with_guests(server: Server, browser: Browser, count: int) -> None:
    """Each guest animates the largest network allowed, and then another, for as long as the crowd answers."""
    guests = [guest(browser, server).open(f"{server.url}/playback") for _ in range(count)]
    files = (network_file(server, MAX_NODES, seed) for seed in itertools.count())

    def upload(visit: App) -> None:
        box = visit.page.get_by_test_id("stFileUploader").filter(has_text="Network file")
        box.locator("input[type=file]").set_input_files(next(files))
        visit.page.get_by_test_id("stProgress").wait_for()

    def analyse(running: Running) -> str:
        peak, waiting, busy = 0.0, 0, []
        while running():
            time.sleep(1)
            peak = max(peak, resident_mb(server))
            bars = [" ".join(each.page.get_by_test_id("stProgress").all_inner_texts()) for each in guests]
            waiting = max(waiting, sum("Waiting" in bar for bar in bars))
            busy.append(any(bars))
            for visit in guests:
                if visit.page.locator("[data-test-script-state=notRunning]").count():
                    upload(visit)
        return f" (at work {np.mean(busy):.0%} of the time, {waiting} in line, {peak:,.0f} MB at the peak)"

    for visit in guests:
        visit.choose("Network", "Your own files")
    for visit in guests:
        upload(visit)
    crowd(f"100, while {count} animate {MAX_NODES:,} nodes", server, live_study(), 100, analyse)
    for visit in guests:
        visit.page.close()


def load(server: Server, browser: Browser, guests: int) -> None:
    def restart(running: Running) -> None:
        for _ in range(3):
            time.sleep(9)
            assert running()
            server.kill()
            server.start()

    print("| participants | seconds | median ms | 95% | slowest | stored once |\n|---|---|---|---|---|---|")
    study = live_study()
    crowd("200, from the moment of a start", server.start(), study, 200, lambda _: None)
    crowd("200, through three kills and restarts", server, live_study(), 200, restart)
    with_guests(server, browser, guests)


def soak(server: Server, browser: Browser, minutes: float) -> None:
    """One new guest after another opens every analysis page, and uploads a new network."""
    server.environment["HOPSCOPE_CACHE_MB"] = str(SOAK_CACHE_MB)
    server.start()
    print(f"| minutes | guests | resident MB | cache MB, of {SOAK_CACHE_MB} |\n|---|---|---|---|")
    start, visits = time.monotonic(), 0
    while time.monotonic() - start < 60 * minutes:
        visit, visits = guest(browser, server), visits + 1
        for title in ("Subsets", "Link prediction", "Opinions", "NetHOPs"):
            visit.click(title, "link")
        visit.choose("Network", "Your own files").upload("Network file", network_file(server, 300, visits))
        visit.page.close()
        cache = sum(path.stat().st_size for path in (server.home / "cache").glob("*.npz")) / 2**20
        elapsed = (time.monotonic() - start) / 60
        print(f"| {elapsed:.1f} | {visits} | {resident_mb(server):,.0f} | {cache:.1f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--guests", type=int, default=1, help="how many run the heaviest analysis")
    parser.add_argument("--soak", type=float, metavar="MINUTES", help="watch the server's memory instead")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        os.environ["HOPSCOPE_HOME"] = folder
        chromium = os.environ.get("HOPSCOPE_CHROMIUM") or shutil.which("chromium")
        opened, served = playwright.chromium.launch(executable_path=chromium), Server(folder)
        try:
            soak(served, opened, options.soak) if options.soak else load(served, opened, options.guests)
        finally:
            served.kill()
