import pandas as pd
import pytest

from hopscope.engine import opinion


@pytest.fixture
def saved(tmp_path):
    """A simulated series, and the files of its network and its states."""
    history = opinion.simulate(
        opinion.clustered_network(400, 4), steps=90, anomalies="local", rate=0.6, stubborn=0.3
    )
    edges, states = tmp_path / "edges.csv", tmp_path / "states.csv"
    pd.DataFrame(history.network.edges + 1, columns=["source", "target"]).to_csv(edges, index=False)
    history.to_pandas().to_csv(states)
    return history, edges, states
