import errno
import os
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from hopscope.engine.runtime import cache_folder
from hopscope.engine.runtime.cache import cached, digest


class Counting:
    def __init__(self, size=1000):
        self.calls, self.size = 0, size

    def __call__(self):
        self.calls += 1
        time.sleep(0.02)
        return {"values": np.arange(self.size)}


def test_people_who_ask_at_once_cause_one_computation():
    compute, together = Counting(), threading.Barrier(6)

    def ask(_):
        together.wait()
        return cached("test", "key", compute)["values"].sum()

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(ask, range(6))) == {499500}
    assert compute.calls == 1


def test_different_results_never_wait_for_each_other_and_leave_no_lock(home):
    together = threading.Barrier(100, timeout=30)

    def ask(key):
        return int(cached("test", key, lambda: {"arrival": np.array(together.wait())})["arrival"])

    with ThreadPoolExecutor(100) as pool:
        assert sorted(pool.map(ask, range(100))) == list(range(100))
    assert not list(home.rglob("*.lock"))


@pytest.mark.parametrize(
    "damage", [lambda b: b[:100], lambda b: b"", lambda b: b[:4000] + b"\xff" + b[4001:]]
)
def test_a_damaged_entry_is_recomputed(home, damage):
    compute = Counting()
    cached("test", 1, compute)
    (entry,) = (home / "cache").glob("*.npz")
    entry.write_bytes(damage(entry.read_bytes()))
    assert cached("test", 1, compute)["values"].sum() == 499500
    assert compute.calls == 2


@pytest.mark.filterwarnings("ignore")
def test_no_flipped_byte_changes_a_result(home):
    right = {"first": np.arange(700), "second": np.array([[1.5, 2.5]])}
    cached("test", 1, lambda: right)
    (entry,) = (home / "cache").glob("*.npz")
    whole = entry.read_bytes()
    for at in [*range(200), *range(5700, len(whole))]:  # all but the middle of the first array
        entry.write_bytes(whole[:at] + bytes([whole[at] ^ (1 << at % 8)]) + whole[at + 1 :])
        assert digest(cached("test", 1, lambda: right)) == digest(right), at


def test_a_read_only_home_serves_what_it_has_and_computes_the_rest(monkeypatch):
    def refuse(*arguments, **options):
        raise OSError(errno.EROFS, "Read-only file system")

    compute = Counting()
    cached("test", 1, compute)
    for module, name in [(os, "utime"), (os, "open"), (os, "mkdir"), (tempfile, "NamedTemporaryFile")]:
        monkeypatch.setattr(module, name, refuse)
    assert cached("test", 1, compute)["values"].sum() == 499500 and compute.calls == 1
    assert cached("test", 2, compute)["values"].sum() == 499500 and compute.calls == 2


def test_no_result_outlives_an_upgrade_of_a_library(monkeypatch):
    before, version = cache_folder.code_version(), cache_folder.metadata.version
    monkeypatch.setattr(cache_folder.metadata, "version", lambda n: "99" if n == "plotly" else version(n))
    assert cache_folder.code_version.__wrapped__() != before


@pytest.mark.slow
def test_a_kernel_follows_its_callees_and_constants_in_other_files(tmp_path):
    (tmp_path / "loops").mkdir()
    start = "from hopscope.engine.runtime.kernels import kernel\n"
    (tmp_path / "loops" / "outer.py").write_text(
        f"{start}from loops import inner\nfrom loops.limits import BASE\n"
        "@kernel\ndef total():\n    return BASE + inner.part()\n"
    )

    def run(base, part):
        (tmp_path / "loops" / "limits.py").write_text(f"BASE = {base}")
        (tmp_path / "loops" / "inner.py").write_text(f"{start}@kernel\ndef part():\n    return {part}\n")
        script = "from loops.outer import total; print(total(), len(total.stats.cache_hits))"
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).split()

    assert [run(100, 1), run(100, 1)] == [["101", "0"], ["101", "1"]]
    assert [run(100, 20), run(3000, 20)] == [["120", "0"], ["3020", "0"]]


@pytest.mark.slow
def test_a_cached_kernel_runs_without_the_compiler_being_loaded(tmp_path):
    (tmp_path / "words.py").write_text(
        "import numpy as np\nfrom hopscope.engine.runtime.kernels import kernel\n"
        "@kernel\ndef total():\n    return {'one': 1, 'two': 2}['two'] + np.ones(3).sum()\n"
    )
    script = [sys.executable, "-c", "from words import total; print(total(), len(total.stats.cache_hits))"]
    runs = [subprocess.check_output(script, cwd=tmp_path, text=True).split() for _ in range(2)]
    assert runs == [["5.0", "0"], ["5.0", "1"]]


def test_the_least_recently_used_entries_go_first(home, monkeypatch):
    monkeypatch.setenv("HOPSCOPE_CACHE_MB", "1")
    favourite = Counting(40_000)
    for key in range(6):
        cached("test", "favourite", favourite)
        cached("test", key, Counting(40_000))
    assert favourite.calls == 1
    assert sum(entry.stat().st_size for entry in (home / "cache").glob("*.npz")) <= 2**20


def test_keys_that_differ_have_different_digests():
    keys = [
        1,
        1.0,
        "1",
        b"1",
        [1],
        [[1]],
        ["a", "b"],
        ["a,b"],
        None,
        np.zeros(2),
        np.zeros((2, 1)),
        np.zeros(2, int),
    ]
    assert len({digest(key) for key in keys}) == len(keys)
