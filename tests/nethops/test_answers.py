"""Comparing, choosing what to measure and settling, against sums over every possible network."""

import itertools

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from hopscope.engine import nethops
from hopscope.engine.errors import InputError
from hopscope.engine.nethops.answers import words
from hopscope.engine.nethops.measuring import distribution

TIES = {"AB": 0.9, "BE": 0.7, "AC": 0.5, "CD": 1, "DE": 0.8, "AE": 0.15, "BC": 0.5, "EF": 0.5}


def network(ties, directed=False, **options):
    rows = pd.DataFrame([(*pair, p) for pair, p in ties.items()], columns=["source", "target", "p"])
    return nethops.from_pandas(rows, directed, **options)


def samples(*frames):
    rows = [(number, *pair) for number, pairs in enumerate(frames, 1) for pair in pairs.split()]
    return nethops.from_pandas(
        pd.DataFrame(rows, columns=["frame", "source", "target", "layer"][: len(rows[0])])
    )


def worlds(ties):
    """Every network that the ties allow, and the chance of each."""
    present = np.array(list(itertools.product([False, True], repeat=len(ties))))
    chances = np.where(present, list(ties.values()), 1 - np.array(list(ties.values()))).prod(axis=1)
    graphs = [nx.empty_graph(sorted(set("".join(ties)))) for _ in present]
    for graph, own in zip(graphs, present, strict=True):
        graph.add_edges_from(map(tuple, itertools.compress(ties, own)))
    return present, chances, graphs


def betweenness_rank(graph):
    values = pd.Series(nx.betweenness_centrality(graph)).round(9)
    return values.rank(ascending=False)["C"]


@pytest.mark.parametrize(
    ("request_", "measure"),
    [
        (("shortest_path", "A", "E"), lambda graph: nx.shortest_path_length(graph, "A").get("E", 5)),
        (("betweenness_rank", "C"), betweenness_rank),
        (("components",), nx.number_connected_components),
    ],
)
def test_a_gain_is_the_variance_that_knowing_the_pair_removes(request_, measure):
    present, chances, graphs = worlds(TIES)
    values, table = np.array(list(map(measure, graphs))), nethops.measure_next(network(TIES), *request_)
    variance = np.cov(values, aweights=chances, ddof=0)
    assert list(table) == ["source", "target", "gain"] and len(table) == len(TIES) - 1
    assert table.gain.round(9).is_monotonic_decreasing
    for source, target, gain in table.itertuples(index=False):
        known = present[:, list(TIES).index(source + target)]
        left = sum(
            chances[own].sum() * np.cov(values[own], aweights=chances[own], ddof=0) for own in (known, ~known)
        )
        assert gain == pytest.approx(variance - left, abs=0.025 * variance)


def test_gains_for_a_count_of_edges_are_exact_however_few_the_draws(karate):
    table = nethops.measure_next(karate, "edges", draws=50, details=True)
    np.testing.assert_allclose(table.gain, table.probability * (1 - table.probability))
    table = nethops.measure_next(karate, "degree", 3, draws=50, details=True)
    at_node = (table[["source", "target"]] == "3").any(axis=1)
    np.testing.assert_allclose(table.gain, at_node * table.probability * (1 - table.probability), atol=1e-12)


def test_in_ready_samples_a_pair_tells_of_those_that_come_with_it():
    graph = samples("AB BC CD", "CD", "AB BC CD", "CD")
    table = nethops.measure_next(graph, "edges")
    np.testing.assert_allclose(table.gain, [1, 1])
    assert nethops.animate(nethops.settle(graph, [("B", "A")])).statistic("edges").tolist() == [3, 3]


def test_with_nothing_in_doubt_there_is_nothing_to_measure():
    table = nethops.measure_next(network({"AB": 1, "BC": 1}), "density", details=True)
    assert table.empty and "nothing to measure" in words.next_pair(table, nethops.STATISTICS["density"], [])


def test_settling_changes_only_that_pair():
    before = nethops.animate(network(TIES))
    after = nethops.animate(nethops.settle(before.graph, [("E", "A")], [("A", "B")]))
    assert after.statistic("edge", "A", "E").all() and not after.statistic("edge", "A", "B").any()
    assert (after.present != before.present).any(axis=0).sum() == 2


def test_settling_an_arc_tells_of_its_reverse():
    graph, model = network({"AB": 0.4, "BA": 0.6}, True), {"dependence": "reciprocal", "reciprocity": 0.5}
    assert nethops.settle(graph, [["A", "B"]], **model).probability == pytest.approx([1, 0.32 / 0.4])
    assert nethops.settle(graph, absent=[("A", "B")], **model).probability == pytest.approx([0, 0.28 / 0.6])


def test_a_difference_has_the_distribution_that_the_probabilities_give():
    first, second = {"AB": 0.9, "BC": 0.6, "AC": 0.5}, {"AB": 0.2, "BC": 0.6, "AC": 0.6}
    found = nethops.compare(network(first), network(second), "density")
    (one, p, _), (other, q, _) = worlds(first), worlds(second)
    apart, chances = one.mean(axis=1)[:, None] - other.mean(axis=1), np.outer(p, q)
    assert found.p_greater == pytest.approx(chances[apart > 0].sum(), abs=0.04)
    assert found.p_less == pytest.approx(chances[apart < 0].sum(), abs=0.04)
    assert found.differences.mean() == pytest.approx(0.2, abs=0.03)
    changes = found.changes
    assert changes[["source", "target", "only_in"]].values.tolist() == [
        ["A", "B", "first"],
        ["A", "C", "second"],
    ]
    np.testing.assert_allclose(changes.probability, [0.9 * 0.8, 0.5 * 0.6])
    assert f"greater in the first in {found.p_greater:.0%} of draws" in str(found)


def test_a_network_is_as_far_from_itself_as_uncertainty_makes_it(karate):
    found = nethops.compare(karate, karate, "edges")
    assert found.p_greater == pytest.approx(found.p_less, abs=0.08) and found.changes.empty
    expected = (2 * karate.probability * (1 - karate.probability)).sum()
    assert found.distances.loc["edit", ["between", "within"]].tolist() == pytest.approx(
        [expected] * 2, rel=0.08
    )


def test_distances_between_certain_networks_are_those_of_their_matrices():
    one, other = nx.gnp_random_graph(300, 0.03, seed=1), nx.gnp_random_graph(40, 0.3, seed=2)
    found = nethops.compare(nethops.from_networkx(one), nethops.from_networkx(other), draws=2)
    spectra = [np.linalg.eigvalsh(nx.to_numpy_array(graph))[-10:] for graph in (one, other)]
    expected = [len(set(one.edges) ^ set(other.edges)), np.linalg.norm(spectra[0] - spectra[1])]
    np.testing.assert_allclose(found.distances[["between", "within"]].T, [expected, [0, 0]], atol=1e-8)
    assert found.differences == pytest.approx(nx.density(one) - nx.density(other))
    assert "260 nodes" in found.notes[0]


def test_the_frames_side_by_side_are_the_draws_that_were_measured():
    found = nethops.compare(network(TIES), network({"AB": 0.5, "BZ": 0.5}), "edges", names=["then", "now"])
    hops = found.animate(30)
    counts = [hops.present[:, hops.graph.layers == side].sum(axis=1) for side in (0, 1)]
    assert (counts[0] - counts[1] == found.differences[:30]).all()
    assert hops.nodes == list("ABCDEFZ") and hops.scene().layer_names == ["then", "now"]


def test_no_path_is_longer_than_any_path():
    found = nethops.compare(
        network({"AB": 0.5, "BC": 1}), network({"AB": 1, "BC": 1}), "shortest_path", "A", "C"
    )
    assert found.p_greater == pytest.approx(0.5, abs=0.05) and found.p_less == 0
    assert distribution.bins(words.as_difference(found.statistic), found.differences).names == [
        "0",
        "no path",
    ]


def test_layers_of_the_same_samples_are_compared_sample_by_sample():
    layers = nethops.split(samples("ABx BCx ACx ABy BCy", "ABx BCx ABy", "ABx"))
    found = nethops.compare(layers["x"], layers["y"], "edges")
    assert (found.differences == 1).all() and found.changes.probability.tolist() == pytest.approx([1 / 3] * 3)


def test_periods_and_groups_come_from_one_file(write, karate):
    file = write("source,target,year,p\na,b,2019,0.2\na,b,2020,0.9\nb,c,2020,1\n")
    years = nethops.split(nethops.read(file, columns={"layer": "year"}))
    assert nethops.compare(years["2020"], years["2019"], "edges").p_greater == pytest.approx(0.98, abs=0.02)
    clubs = nethops.compare(*nethops.split(karate, "club").values(), nx.number_of_nodes, draws=5)
    assert (
        clubs.first.tolist() == [17] * 5
        and clubs.changes.empty
        and list(clubs.distances.index) == ["spectral"]
    )


@pytest.mark.parametrize(
    ("name", "values", "sentence"),
    [
        (
            "shortest_path",
            [1, 2, 2, 3, np.inf],
            "The path from Ann to node 7 takes at most 2 steps in 60% of networks.",
        ),
        ("shortest_path", [1, 1, 2], "The path from Ann to node 7 takes 1 step in 67% of networks."),
        ("degree_rank", [1, 2.5, 4], "The rank of Ann by degree is 2.5 or better in 67% of networks."),
        ("density", [0.1, 0.13904, 0.2], "The density is at most 14% in 67% of networks."),
        ("edge", [0, 0, 1, 0], "Ann has an edge to node 7 in 25% of networks."),
    ],
)
def test_the_answer_is_stated_in_words(name, values, sentence):
    assert words.answer(nethops.STATISTICS[name], np.array(values), ["Ann", "7"]) == sentence


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda graph: nethops.compare(graph, network(TIES, True)), "Only the second is directed"),
        (lambda graph: nethops.compare(graph, network({"AB": 1}), "degree", "C"), '"C" in the second'),
        (lambda graph: nethops.compare(graph, "b.csv"), "not an uncertain network"),
        (lambda graph: nethops.measure_next(graph, "colour", "A"), "not a number"),
        (lambda graph: nethops.measure_next(graph, "edges", draws=1), "number of draws"),
        (lambda graph: nethops.settle(graph, [("A", "F")]), "cannot be present"),
        (lambda graph: nethops.settle(graph, [("A", "B")], [("B", "A")]), "cannot be absent"),
        (lambda graph: nethops.settle(graph, ("A", "B")), "list of pairs"),
        (lambda graph: nethops.split(graph), "no layers"),
    ],
)
def test_a_wrong_request_says_what_is_wrong(ask, message):
    with pytest.raises(InputError, match=message):
        ask(network(TIES))


def test_a_bar_of_differences_starts_at_zero():
    values = np.arange(-25, 12) / 30 + 1e-13
    bins = distribution.bins(words.as_difference(nethops.STATISTICS["density"]), values)
    assert (
        bins.names[bins.indices[0][25]] == "0 to 6.67" and bins.names[bins.indices[0][24]] == "-10 to -3.33"
    )
    assert bins.indices[0].max() == len(bins.names) - 1


def test_an_inferred_graph_is_compared_measured_and_settled_with_its_unseen_pairs():
    random, club = np.random.default_rng(0), nx.karate_club_graph()
    rows = [
        (a, b, random.binomial(3, 0.6 if club.has_edge(a, b) else 0.02))
        for a, b in nx.complete_graph(34).edges
    ]
    inferred = nethops.infer(
        pd.DataFrame(rows, columns=["source", "target", "count"]).query("count > 0"), trials=3
    )
    graph, unseen = inferred.graph, next((a, b) for a, b, count in rows if not count)
    found = nethops.compare(graph, nethops.from_networkx(club, "weight", rule="max"), "edges")
    assert found.first.mean() == pytest.approx(graph.expected_degree().sum() / 2, rel=0.03)
    assert len(found.changes) > 78 and len(found.animate(10)) == 10
    table = nethops.measure_next(graph, "degree", 0, draws=2000)
    assert (table[["source", "target"]].head(3) == "0").any(axis=1).all()
    assert nethops.animate(nethops.settle(graph, [unseen]), 20).statistic("edge", *unseen).all()


def test_a_pair_in_several_layers_adds_one_to_a_degree_and_a_period_tells_of_its_idle_nodes():
    rows = [(2019, "a", "b", 0.5), (2020, "a", "b", 0.5), (2020, "b", "c", 0.2)]
    graph = nethops.from_pandas(pd.DataFrame(rows, columns=["layer", "source", "target", "p"]))
    assert graph.expected_degree() == pytest.approx([0.75, 0.95, 0.2])
    notes = nethops.compare(*nethops.split(graph).values(), "density", names=["2019", "2020"]).notes
    assert notes == ["A layer keeps every node, so 2019 has 1 node with no possible edge."]
