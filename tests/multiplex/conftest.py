"""Small networks for the link prediction tests."""

import itertools

import numpy as np
import pandas as pd
import pytest

from hopscope.engine import multiplex


@pytest.fixture(scope="session")
def department():
    return multiplex.examples.department()


@pytest.fixture(scope="session")
def random_network():
    """Makes networks whose edges are placed at random, each pair with one chance."""

    def make(nodes, layers, chance, *, directed=False, seed=0):
        rng = np.random.default_rng(seed)
        ends = (itertools.permutations if directed else itertools.combinations)(range(nodes), 2)
        rows = [(layer, *pair) for pair in ends for layer in range(layers) if rng.random() < chance]
        edges = pd.DataFrame(rows, columns=["layer", "source", "target"])
        return multiplex.from_pandas(edges, range(nodes), directed, layers=range(layers))

    return make


@pytest.fixture
def published(data):
    return lambda key: next(dataset for dataset in multiplex.DATASETS if dataset.key == key).load()


@pytest.fixture
def no_cache(monkeypatch):
    monkeypatch.setenv("HOPSCOPE_CACHE_MB", "0")
