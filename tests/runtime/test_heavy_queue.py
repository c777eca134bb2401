"""Heavy work waits its turn. Light and cached work never does."""

import queue
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest

from hopscope.engine import nethops
from hopscope.engine.errors import InputError
from hopscope.engine.runtime import cache
from hopscope.engine.runtime.heavy_queue import TURNS, Turns
from hopscope.engine.runtime.processes import fan_out
from hopscope.study import exports, report, simulation
from hopscope.study.drafts import Draft
from hopscope.study.results import records

PATIENCE = 60


@pytest.fixture
def pool(monkeypatch):
    monkeypatch.setattr(TURNS, "at_once", 1)
    pool = ThreadPoolExecutor(12)
    yield pool
    pool.shutdown(wait=False)


def one():
    return {"value": np.array(1)}


class Work:
    """A heavy computation that lasts until it is let go."""

    def __init__(self, pool, key, then=one):
        self.started, self.go, self.messages, self.then = (
            threading.Event(),
            threading.Event(),
            queue.Queue(),
            then,
        )
        self.future = pool.submit(cache.cached, "work", key, self.compute, heavy=True, progress=self.report)

    def report(self, done, doing):
        self.messages.put(doing)

    def compute(self):
        self.started.set()
        assert self.go.wait(PATIENCE)
        return self.then()

    def finish(self):
        self.go.set()
        return self.future.result(PATIENCE)


def running(pool, key="running", then=one):
    work = Work(pool, key, then)
    assert work.started.wait(PATIENCE)
    return work


def test_ten_guests_go_in_order_and_are_told_their_places(pool):
    TURNS.at_once = 2
    works = [running(pool, 0), running(pool, 1)]
    for place in range(1, 9):
        works.append(Work(pool, 1 + place))
        assert works[-1].messages.get(timeout=PATIENCE).endswith(f"number {place} in line")
    for done in range(8):
        assert [work.started.is_set() for work in works[done + 2 :]] == [False] * (8 - done)
        works[done + 1].finish()  # the first goes on throughout, and holds nobody up
        assert works[done + 2].started.wait(PATIENCE)
    works[0].finish(), works[-1].finish()


def test_light_and_cached_work_pass_the_line(pool):
    cache.cached("work", "known", one, heavy=True)
    work = running(pool)
    assert pool.submit(cache.cached, "work", "known", pytest.fail, heavy=True).result(PATIENCE) == one()
    assert pool.submit(cache.cached, "work", "light", one).result(PATIENCE) == one()
    assert not work.future.done()
    work.finish()


def test_whoever_wants_the_same_result_leaves_the_line_when_it_is_there(pool):
    first, other = running(pool, "same"), Work(pool, "other")
    other.messages.get(timeout=PATIENCE)
    second = Work(pool, "same")
    second.messages.get(timeout=PATIENCE)
    first.finish()
    assert second.future.result(PATIENCE) == one() and not second.started.is_set()
    other.finish()


def test_nested_work_does_not_deadlock_with_the_locks(pool):
    def inner():
        return cache.cached("inner", 0, one, heavy=True)

    def light():
        return cache.cached("light", 0, inner)

    work = running(pool, then=lambda: light() and cache.cached("inner", 1, one, heavy=True))
    waiting = pool.submit(cache.cached, "inner", 1, one, heavy=True)
    assert pool.submit(light).result(PATIENCE) == work.finish() == waiting.result(PATIENCE)


def test_a_full_line_refuses_and_leaving_it_frees_the_place(pool):
    turns = Turns(1, waiting=1)

    def take(progress):
        with turns.taken(True, progress):
            return "ran"

    def try_another_and_leave(done, doing):
        with pytest.raises(InputError, match="busy"):
            pool.submit(take, pytest.fail).result(PATIENCE)
        raise InterruptedError

    with turns.taken(True):
        for _ in range(2):
            with pytest.raises(InterruptedError):
                pool.submit(take, try_another_and_leave).result(PATIENCE)
    assert take(pytest.fail) == "ran"


def test_a_large_network_waits_and_a_small_one_plays(pool):
    def animate(nodes):
        def leave_if_waiting(done, doing):
            if doing.startswith("Waiting"):
                raise InterruptedError

        graph = nx.cycle_graph(nodes)
        nx.set_edge_attributes(graph, 0.5, "p")
        return nethops.animate(nethops.from_networkx(graph, probability="p"), progress=leave_if_waiting)

    work = running(pool)
    with pytest.raises(InterruptedError):
        animate(2000)
    assert len(animate(30)) == 150
    work.finish()


def test_one_visitor_leaving_spares_the_processes_of_another(pool):
    begun = threading.Event()

    def leave(done, doing):
        if done:
            raise InterruptedError

    staying = pool.submit(
        fan_out, time.sleep, [(0.2,)] * 20, workers=2, progress=lambda done, _: done and begun.set()
    )
    assert begun.wait(PATIENCE)
    with pytest.raises(InterruptedError):
        fan_out(time.sleep, [(0.2,)] * 2000, workers=2, progress=leave)
    assert staying.result(PATIENCE) == [None] * 20


@pytest.mark.parametrize(
    "work",
    [
        lambda study, progress: report.analyse(study, ["simulated"], progress=progress),
        lambda study, progress: exports.files(study, ["simulated"], progress=progress),
        lambda study, progress: simulation.simulate(study, 4, progress=progress),
    ],
)
def test_work_on_a_large_study_waits_its_turn_and_on_a_small_one_does_not(pool, monkeypatch, work):
    simulation.simulate(study := Draft.bundled("demo").save(), 4)
    other, messages = running(pool), queue.Queue()
    pool.submit(work, study, lambda done, doing: None).result(PATIENCE)
    monkeypatch.setattr(records, "_HEAVY_PAGES", 10)
    large = pool.submit(work, study, lambda done, doing: messages.put(doing))
    assert "number 1 in line" in messages.get(timeout=PATIENCE) and not large.done()
    other.finish()
    large.result(PATIENCE)
