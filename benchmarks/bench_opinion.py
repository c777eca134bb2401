"""Opinion distances, monitoring, simulation and seeds beside their peers. Needs the `peers` extra."""

import heapq
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import ndlib.models.epidemics as epidemics
import ndlib.models.opinions as opinions
import networkx as nx
import numpy as np
import ot
import pandas as pd
from cynetdiff.utils import networkx_to_ic_model
from ndlib.models.ModelConfig import Configuration
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from hopscope.engine import opinion
from hopscope.engine.opinion import Network

os.environ["HOPSCOPE_CACHE_MB"] = "0"


class Timed(NamedTuple):
    result: Any
    cpu: float
    wall: float


def timed(work: Callable[[], Any], repeats: int = 1) -> Timed:
    cpu, wall = time.process_time(), time.perf_counter()
    results = [work() for _ in range(repeats)]
    return Timed(results[-1], (time.process_time() - cpu) / repeats, (time.perf_counter() - wall) / repeats)


def report(task: str, ours: Timed, peer: str = "", theirs: Timed | None = None, remark: str = "") -> None:
    against = f"{theirs.cpu:.3g} / {theirs.wall:.3g} | {theirs.cpu / ours.cpu:,.1f}×" if theirs else " | "
    print(f"| {task} | {ours.cpu:.3g} / {ours.wall:.3g} | {peer} | {against} | {remark} |", flush=True)


def snd_by_pot(network: Network, before: np.ndarray, after: np.ndarray, dense: bool) -> float:
    """From all pairs' distances, or from one search per changed node after cancelling the mass that stays."""
    total, (senders, receivers) = 0.0, network.arcs.T
    for side in (-1, 1):
        for x, y in ((before, after), (after, before)):
            costs = np.where(
                (x[senders] == -side) | (x[receivers] == -side), 16, np.where(x[senders] == side, 1, 8)
            )
            graph = sparse.csr_array((costs.astype(float), (senders, receivers)), network.matrix.shape)
            p, q = (x == side).sum(), (y == side).sum()
            one, other = (x == side) / p, (y == side) / q
            if dense:
                work = ot.emd2(one, other, dijkstra(graph), numItermax=10**9)
            else:
                givers, takers = np.flatnonzero(one > other), np.flatnonzero(one < other)
                if len(givers) <= len(takers):
                    distances = np.array([dijkstra(graph, indices=node)[takers] for node in givers])
                else:
                    turned = graph.T.tocsr()
                    distances = np.column_stack([dijkstra(turned, indices=node)[givers] for node in takers])
                work = ot.emd2((one - other)[givers], (other - one)[takers], distances, numItermax=10**9)
            total += max(p, q) * work + abs(p - q)
    return total / 2


def distances() -> None:
    for size, dense, repeats in ((1000, True, 3), (100_000, False, 1)):
        network, random = (
            opinion.as_network(nx.barabasi_albert_graph(size, 3, seed=0)),
            np.random.default_rng(0),
        )
        before = random.choice([-1, 0, 1], size, p=[0.1, 0.8, 0.1])
        after, changing = (
            before.copy(),
            random.choice(np.flatnonzero(before == 0), size // 100, replace=False),
        )
        after[changing] = random.choice([-1, 1], len(changing))
        ours = timed(partial(opinion.distance, network, before, after), repeats**2)
        theirs = timed(partial(snd_by_pot, network, before, after, dense), repeats)
        gap = f"values differ by {abs(ours.result / theirs.result - 1):.0e}"
        report(f"SND, {size:,} nodes", ours, "all pairs + POT" if dense else "Dijkstra + POT", theirs, gap)


def monitoring() -> None:
    opinion.monitor(opinion.simulate(opinion.clustered_network(100, 2), steps=3))
    for size in (10_000, 100_000):
        history = opinion.simulate(opinion.clustered_network(size, size // 250), steps=300, rate=0.03)
        fresh = Network(history.network.nodes, history.network.matrix)  # so that finding communities counts
        report(f"monitor, {size:,} nodes × 300 steps", timed(partial(opinion.monitor, fresh, history.states)))
    with tempfile.TemporaryDirectory() as folder:
        edges, states = Path(folder) / "edges.csv", Path(folder) / "states.csv"
        pd.DataFrame(history.network.edges + 1, columns=["source", "target"]).to_csv(edges, index=False)
        history.by_node().to_csv(states, index=False)
        # A child's peak memory counts that of the process that started it, so a small one stands between.
        measure = (
            "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True, check=True);"
            "used = resource.getrusage(resource.RUSAGE_CHILDREN); print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
        )
        command = [
            sys.executable,
            "-c",
            measure,
            sys.executable,
            "-m",
            "hopscope",
            "opinions",
            "monitor",
            edges,
            states,
        ]
        run = timed(partial(subprocess.check_output, command))
        cpu, kilobytes = map(float, run.result.split())
        report(
            "the same by command, from CSV files",
            Timed(None, cpu, run.wall),
            remark=f"{kilobytes / 2**20:.2f} GB at most",
        )


def by_ndlib(kind: type, graph: nx.Graph, first: np.ndarray, steps: int, **settings: float) -> Timed:
    """Setting the model up is not counted, and neither is keeping each step's states."""
    model, configuration = kind(graph, seed=0), Configuration()
    configuration.add_model_initial_configuration("Infected", np.flatnonzero(first == 1).tolist())
    for name, value in settings.items():
        if name == "edge":
            for edge in graph.edges:
                configuration.add_edge_configuration("threshold", edge, value)
        elif name == "node":
            for node in graph:
                configuration.add_node_configuration("threshold", node, value)
        else:
            configuration.add_model_parameter(name, value)
    model.set_initial_status(configuration)
    run = timed(lambda: model.iteration_bunch(steps + 1, node_status=False))
    return run._replace(result=sum(status != 0 for status in model.status.values()))


def simulators(graph: nx.Graph, network: Network) -> None:
    first = np.zeros(len(graph), dtype=np.int8)
    first[np.random.default_rng(0).choice(len(graph), 200, replace=False)] = 1
    contests = (
        ("cascade", 20, {"probability": 0.1}, epidemics.IndependentCascadesModel, 20, {"edge": 0.1}),
        ("threshold", 20, {"threshold": 0.25, "variety": 0}, epidemics.ThresholdModel, 20, {"node": 0.25}),
        (
            "sir",
            50,
            {"infection": 0.03, "recovery": 0.05},
            epidemics.SIRModel,
            50,
            {"beta": 0.03, "gamma": 0.05},
        ),
        # NDlib's voter updates one node an iteration, so both do 1,000 updates.
        ("voter", 10, {"rate": 0.01, "stubborn": 0}, opinions.VoterModel, 1000, {}),
    )
    for model, steps, settings, kind, iterations, theirs in contests:
        (run := partial(opinion.simulate, network, model, steps, first=first, **settings))()
        ours, peer = timed(run, 100), by_ndlib(kind, graph, first, iterations, **theirs)
        reached = f"{np.count_nonzero(ours.result.states[-1]):,} and {peer.result:,} nodes reached"
        report(f"{model}, 10,000 nodes, {steps} steps", ours, "NDlib", peer, reached)


def seeds(graph: nx.Graph, network: Network, chance: float = 0.05) -> None:
    model = networkx_to_ic_model(graph.to_directed(), activation_prob=chance, rng=0)[0]

    def gain(chosen: list[int], node: int, runs: int = 1000) -> float:
        return model.compute_marginal_gains(chosen, [node], runs)[1]

    def celf() -> list[int]:
        chosen: list[int] = []
        heapq.heapify(queue := [(-gain([], node), node, 0) for node in graph])
        while len(chosen) < 10:
            _, node, tried_with = heapq.heappop(queue)
            if tried_with == len(chosen):
                chosen.append(node)
            else:
                heapq.heappush(queue, (-gain(chosen, node), node, len(chosen)))
        return chosen

    opinion.seeds(nx.path_graph(3), 1)
    ours, theirs = (
        timed(lambda: opinion.seeds(network, 10, probability=chance)["node"].tolist(), 3),
        timed(celf),
    )
    spreads = (model.compute_marginal_gains(run.result, [], 20_000)[0] for run in (ours, theirs))
    report(
        "10 seeds, 10,000 nodes",
        ours,
        "CELF on cynetdiff",
        theirs,
        "spreads {:.1f} and {:.1f}".format(*spreads),
    )


if __name__ == "__main__":
    print(
        "| task | Hopscope, CPU / wall s | peer | its CPU / wall s | faster by | remark |\n|---|---|---|---|---|---|"
    )
    scale_free = nx.barabasi_albert_graph(10_000, 3, seed=0)
    simulators(scale_free, opinion.as_network(scale_free))
    seeds(scale_free, opinion.as_network(scale_free))
    monitoring()
    distances()
