import networkx as nx
import numpy as np
import pytest

from hopscope.engine import nethops
from hopscope.engine.nethops.measuring.statistics import CENTRALITIES


def checked(draft, **task):
    version = draft(parts=[{"kind": "block", "id": "tasks", "tasks": [{"id": "one", **task}]}]).check()
    assert not version.refusals
    return next(iter(version.steps["tasks/one/all"].truths.values()))


@pytest.mark.parametrize("name", [name + ending for name in CENTRALITIES for ending in ("", "_rank")])
def test_a_task_asks_for_the_distribution_of_a_centrality_or_rank(draft, edges_file, name):
    values = nethops.animate(nethops.read(edges_file), 60).statistic(name, "d")
    values, width = (values, 1) if name.endswith(("_rank", "degree", "betweenness")) else (100 * values, 5)
    balls = checked(draft, kind="distribution", statistic=name, nodes=["d"], bin_width=width).answer
    places = balls["lowest"] + width * np.arange(len(balls["counts"]))
    assert np.average(places, weights=balls["counts"]) == pytest.approx(values.mean(), abs=width)


def test_a_picked_node_is_right_where_it_is_the_most_central(draft, edges_file):
    asked = {"id": "who", "text": "Who?", "type": "nodes", "statistic": "betweenness"}
    truth = checked(draft, kind="own", title="Mine", network="net", questions=[asked])
    hops = nethops.animate(nethops.read(edges_file), 60)
    frames = [nx.betweenness_centrality(hops.frame(index)) for index in range(60)]
    for node, share in truth.shares.items():
        assert share == pytest.approx(np.mean([own[node] > max(own.values()) - 1e-9 for own in frames]))
