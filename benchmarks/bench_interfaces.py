"""How long each feature takes through Python and through its command, with the cache cold and warm.

The inputs are simulated, at a usual size and at ten times that. The kernels are compiled beforehand.
"""

import argparse
import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import inputs
import numpy as np

from hopscope.engine import multiplex, nethops, opinion, subsets

SCALES = (1, 10)


def shops(table):
    return table.slice("shop")


# Each page's reader and its files, then each feature's Python call on what was read, and its command.
PAGES = {
    "NetHOPs": (
        lambda: nethops.read("ties.csv"),
        {
            "player": (lambda graph: nethops.animate(graph).save("a.html"), "hops ties.csv"),
            "check": (
                lambda graph: nethops.check(nethops.animate(graph), "communities"),
                "hops ties.csv --statistic communities",
            ),
            "GIF": (
                lambda graph: nethops.animate(graph, 20).save("a.gif"),
                "hops ties.csv --frames 20 --out a.gif",
            ),
            "MP4": (
                lambda graph: nethops.animate(graph, 20).save("a.mp4"),
                "hops ties.csv --frames 20 --out a.mp4",
            ),
            "figure": (
                lambda graph: nethops.animate(graph, 20).save("a.pdf", grid=6),
                "hops ties.csv --frames 20 --figure-out a.pdf",
            ),
            "infer": (lambda _: nethops.infer("seen.csv", trials=3).check, "infer seen.csv --trials 3"),
            "central": (
                lambda graph: nethops.animate(graph).centrality("betweenness"),
                "central ties.csv --by betweenness",
            ),
            "compare": (
                lambda graph: str(nethops.compare(graph, nethops.read("later.csv"), "clustering")),
                "compare ties.csv later.csv --statistic clustering",
            ),
            "measure next": (
                lambda graph: nethops.measure_next(graph, "shortest_path", 150, 190),
                "measure-next ties.csv --statistic shortest_path:150:190",
            ),
        },
    ),
    "Subsets": (
        lambda: subsets.read("table.csv"),
        {
            "describe": (lambda table: table.summary(), "subsets describe table.csv"),
            "count": (
                lambda table: shops(table).feature("a"),
                "subsets count table.csv --by shop --feature a",
            ),
            "project": (
                lambda table: subsets.project(shops(table)).clusters(),
                "subsets project table.csv --by shop",
            ),
            "unusual": (lambda table: subsets.unusual([shops(table)]), "subsets unusual table.csv --by shop"),
        },
    ),
    "Links": (
        lambda: multiplex.read("layers.csv"),
        {
            "describe": (multiplex.layer_statistics, "links describe layers.csv"),
            "predict": (lambda net: multiplex.fit(net).top(reasons=True), "links predict layers.csv"),
            "MELL": (
                lambda net: multiplex.fit(net, "mell").top(reasons=True),
                "links predict layers.csv --method mell",
            ),
            "evaluate": (
                lambda net: multiplex.evaluate(net, "stack", repeats=1),
                "links evaluate layers.csv --method stack --repeats 1",
            ),
            "reliability": (multiplex.reliability, "links reliability layers.csv"),
            "forecast": (lambda net: multiplex.forecast(net).top(reasons=True), "links forecast layers.csv"),
            "backtest": (multiplex.backtest, "links backtest layers.csv"),
        },
    ),
    "Opinions": (
        lambda: opinion.read("friends.csv", "states.csv"),
        {
            "monitor": (opinion.monitor, "opinions monitor friends.csv states.csv"),
            "distance": (
                lambda history: opinion.distances.pairwise.distances_between(
                    history, *map(np.array, ([99], [100])), "snd"
                ),
                "opinions distance friends.csv states.csv --between 99 100",
            ),
            "simulate": (lambda history: opinion.simulate(history.network), "opinions simulate friends.csv"),
            "forecast": (
                lambda history: (opinion.forecast(history), opinion.backtest(history)),
                "opinions forecast friends.csv states.csv",
            ),
            "seeds": (lambda history: opinion.seeds(history.network), "opinions seeds friends.csv"),
        },
    ),
}


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def command(line):
    subprocess.run([sys.executable, "-m", "hopscope", *line.split()], check=True, capture_output=True)


def forget():
    shutil.rmtree(Path(os.environ["HOPSCOPE_HOME"]) / "cache", ignore_errors=True)


def timed(page, with_commands):
    """Each row's seconds. Python's features start from data that is read afresh, and not timed."""
    read, features = PAGES[page]
    forget()
    yield f"{page}: read", [seconds(read), seconds(read)] + [None] * 2
    for name, (call, line) in features.items():
        forget()
        times = [seconds(call, read()), seconds(call, read())]
        forget()
        times += [seconds(command, line), seconds(command, line)] if with_commands else [None] * 2
        yield f"{page}: {name}", times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", default=list(PAGES), help=f"any of {', '.join(PAGES)}")
    parser.add_argument("--python-only", action="store_true")
    options = parser.parse_args()
    print(f"`hopscope --help`: {min(seconds(command, '--help') for _ in range(5)):.2f} s\n")
    for scale in SCALES:
        Path(str(scale)).mkdir()
        with contextlib.chdir(str(scale)):
            inputs.write(scale)
    print("| Seconds | Python | again | Command | again | Python, × 10 | again | Command, × 10 | again |")
    print("|---" * 9 + "|")
    for page in options.pages:
        rows = {}
        for scale in SCALES:
            with contextlib.chdir(str(scale)):
                if scale == 1:
                    list(timed(page, with_commands=False))  # loads the libraries and the kernels
                for name, times in timed(page, not options.python_only):
                    rows.setdefault(name, []).extend(times)
        for name, times in rows.items():
            print(
                f"| {name} |",
                " | ".join("" if each is None else f"{each:.2f}" for each in times),
                "|",
                flush=True,
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["HOPSCOPE_HOME"] = str(Path(folder) / "home")
        main()
