"""How long each page's main job takes through Python, the command and the page, with the cache cold and warm.

The inputs are simulated, at a usual size and at ten times that. The kernels are compiled beforehand.
"""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from hopscope.engine import multiplex, nethops, opinion, subsets

HOPSCOPE = [sys.executable, "-m", "hopscope"]
RESULT = "canvas, .js-plotly-plot"


def ties(n, seed):
    return nx.to_pandas_edgelist(nx.powerlaw_cluster_graph(n, 3, 0.5, seed=seed))


def write_inputs(scale):
    """Each job's size in words, its Python call and its command."""
    random, n, rows = np.random.default_rng(scale), 200 * scale, 300_000 * scale
    edges = ties(n, scale)
    edges.assign(p=random.uniform(0.2, 1, len(edges)).round(2)).to_csv("ties.csv", index=False)
    pd.concat(edges.sample(frac=0.6, random_state=k).assign(layer=f"L{k}") for k in range(4)).to_csv(
        "layers.csv", index=False
    )
    table = {name: random.choice([f"{name}{i}" for i in range(12)], rows) for name in "abcdef"}
    pd.DataFrame({"shop": random.choice([f"s{i}" for i in range(80)], rows), **table}).to_csv(
        "table.csv", index=False
    )
    ties(5 * n, scale).to_csv("friends.csv", index=False)
    states = np.cumsum(random.random((5 * n, 200)) < 0.02, axis=1) % 3 - 1
    pd.DataFrame(states).rename_axis("node").to_csv("states.csv")
    return {
        f"NetHOPs, {n:,} nodes": (lambda: nethops.animate(nethops.read("ties.csv")), "hops ties.csv"),
        f"Subsets, {rows:,} rows": (
            lambda: subsets.project(subsets.read("table.csv").slice("shop")),
            "subsets project table.csv --by shop",
        ),
        f"Links, {n:,} nodes in 4 layers": (
            lambda: multiplex.fit(multiplex.read("layers.csv")).top(100),
            "links predict layers.csv",
        ),
        f"Opinions, {5 * n:,} nodes × 200 steps": (
            lambda: opinion.monitor(opinion.read("friends.csv", "states.csv")),
            "opinions monitor friends.csv states.csv",
        ),
    }


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command(arguments):
    return lambda: subprocess.run([*HOPSCOPE, *arguments.split()], check=True, capture_output=True)


def time_jobs(home):
    for call, _ in write_inputs(1).values():
        call()  # loads the libraries
    print("| Seconds, from the file | Python | again | Command | again |\n|---|---|---|---|---|")
    for scale in (1, 10):
        for name, (call, arguments) in write_inputs(scale).items():
            times = []
            for work in (call, command(arguments)):
                shutil.rmtree(home / "cache", ignore_errors=True)
                times += [seconds(work), seconds(work)]
            print(f"| {name} |", " | ".join(f"{each:.2f}" for each in times), "|", flush=True)


def time_pages(browser, login):
    def opening(page, title):
        page.get_by_role("link", name="Sharing").click()
        page.get_by_text("Uploaded files").wait_for()
        page.locator(RESULT).first.wait_for(state="detached")
        start = time.perf_counter()
        page.get_by_role("link", name=title).click()
        page.wait_for_function(
            f"[...document.querySelectorAll('{RESULT}, .stBidiComponent')].some(e => e.offsetHeight > 99)"
        )
        return time.perf_counter() - start

    print("\n| Seconds from the click to the first picture | A new visitor | Coming back |\n|---|---|---|")
    for title in ("NetHOPs", "User studies", "Subsets", "Link prediction", "Opinions"):
        for _ in range(2):  # the first visitor warms the server
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.goto(login)
            times = []
            for _ in range(2):
                times.append(opening(page, title))
                page.locator("[data-test-script-state=notRunning]").wait_for()
            page.close()
        print(f"| {title} | {times[0]:.2f} | {times[1]:.2f} |", flush=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["HOPSCOPE_HOME"] = str(home := Path(folder) / "home")
        print(f"`hopscope --help`: {min(seconds(command('--help')) for _ in range(5)):.2f} s\n")
        time_jobs(home)
        command("prepare")()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = str(probe.getsockname()[1])
        with (
            subprocess.Popen(
                [*HOPSCOPE, "--no-browser", "--port", port], stdout=subprocess.PIPE, text=True
            ) as server,
            sync_playwright() as playwright,
        ):
            try:
                login = next(found[0] for line in server.stdout if (found := re.search(r"http\S+", line)))
                time.sleep(15)  # its own warm-up
                time_pages(playwright.chromium.launch(executable_path=shutil.which("chromium")), login)
            finally:
                server.kill()


if __name__ == "__main__":
    main()
