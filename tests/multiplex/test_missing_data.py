"""What a model says with and without a statement about the gaps, against the links that were really left out."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from hopscope.engine import multiplex, nethops
from hopscope.engine.errors import InputError
from hopscope.engine.multiplex.sampling.negatives import all_non_edges
from hopscope.engine.multiplex.sampling.patterns import patterns_of

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def non_edges(net):
    return net.to_pandas(np.vstack(list(all_non_edges(net))))


def is_link(whole, pairs):
    return whole.has(whole.locate(pairs))


def test_with_no_statement_there_is_a_ranking_and_no_probability(department):
    model, pairs = multiplex.fit(department), non_edges(department)
    top, scores = model.top(50), model.score(pairs)
    assert list(top.columns) == ["rank", "layer", "source", "target", "score", "recall"]
    assert top["score"].to_numpy() == pytest.approx(np.sort(scores)[::-1][:50], rel=1e-5)
    assert scores.mean() == pytest.approx(1, rel=0.1) and np.isinf(model.score(department.to_pandas())).all()
    for call in (lambda: model.probability(top), model.uncertain_edges, lambda: model.expected_links):
        with pytest.raises(InputError, match="give fit a missing_share"):
            call()


@pytest.mark.slow
def test_scores_and_recalls_come_true_when_few_links_are_missing():
    claimed, found = np.zeros(2), np.zeros(2)
    for seed in range(4):
        net, whole = (multiplex.examples.department(seed, share) for share in (0.08, 0))
        top, missing = multiplex.fit(net).top(150), len(whole.edges) - len(net.edges)
        claimed += top["score"].sum() * missing / net.non_edge_count, top["recall"].iloc[-1] * missing
        found += is_link(whole, top).sum()
    assert claimed == pytest.approx(found, rel=0.25)


def test_a_share_that_the_data_rule_out_is_contradicted_and_the_true_one_is_not():
    net = multiplex.examples.department(missing_share=0.02)
    with pytest.warns(UserWarning, match="contradict a missing share of 50%"):
        multiplex.fit(net, missing_share=0.5)
    assert not multiplex.fit(net, missing_share=0.02).doubts
    assert not multiplex.fit(multiplex.examples.department(missing_share=0.5), missing_share=0.5).doubts


@pytest.mark.slow
def test_nearly_complete_aarhus_contradicts_a_fifth(cases):
    net = multiplex.read(cases / "links" / "aarhus_2pc_hidden.csv")
    with pytest.warns(UserWarning, match="contradict"):
        multiplex.fit(net, missing_share=0.2)
    assert multiplex.fit(net, missing_share=0.01).top(50)["probability"].sum() < 4


def assert_comes_true(model, whole, tolerance=0.25):
    pairs, top = non_edges(model.net), model.top(100)
    assert model.probability(pairs).sum() == pytest.approx(model.expected_links, rel=1e-4)
    assert model.expected_links == pytest.approx(len(whole.edges) - len(model.net.edges), rel=tolerance)
    assert top["probability"].mean() == pytest.approx(is_link(whole, top).mean(), abs=0.15)


@pytest.mark.parametrize("method", ["stack", "other-layers"])
def test_nonrespondents_get_their_ties_and_nobody_else_does(survey, method):
    model = multiplex.fit(survey.observed, method, nonrespondents=survey.silent)
    assert_comes_true(model, survey.whole)
    assert model.top(10_000)["source"].isin(survey.silent).all() and len(model.top(10_000)) == 2 * 10 * 59


def test_the_check_hides_whole_respondents_and_foretells_the_outcome(survey):
    check = multiplex.reliability(survey.observed, nonrespondents=survey.silent)
    top = multiplex.fit(survey.observed, nonrespondents=survey.silent).top(check.guesses)
    assert check.hidden == len(survey.observed.edges) and check.bands["pairs"].sum() == 2 * 50 * 59
    assert check.right == pytest.approx(is_link(survey.whole, top).sum(), abs=12)


def test_those_who_send_nothing_are_noticed_until_there_is_an_answer(survey):
    assert multiplex.silent_nodes(survey.observed) == survey.silent
    with pytest.warns(UserWarning, match="10 nodes that sent none"):
        multiplex.fit(survey.observed, "degree-product")
    assert not multiplex.fit(survey.observed, "degree-product", nonrespondents=[]).has_probabilities
    with pytest.warns(UserWarning, match="ties sent by 30"):
        multiplex.fit(survey.observed, "degree-product", nonrespondents=[*survey.silent, 30])


@pytest.mark.slow
def test_lazegas_nonrespondents(cases, data):
    net = multiplex.read(cases / "links" / "lazega_edges_14_nonrespondents.csv")
    whole = multiplex.read(data / "multiplex" / "lazega" / "lazega_edges.csv", directed=True)
    silent = [2, 3, 5, 12, 17, 20, 31, 36, 38, 44, 45, 50, 55, 63]
    assert multiplex.silent_nodes(net) == list(map(str, silent))
    assert_comes_true(multiplex.fit(net, nonrespondents=silent), whole)


def test_in_an_undirected_survey_only_two_nonrespondents_can_have_an_unknown_tie():
    whole = multiplex.examples.planted(150, 2, 2000)
    silent = np.arange(0, 150, 3)
    net = whole.only(~np.isin(whole.edges[:, 1:], silent).all(axis=1))
    model = multiplex.fit(net, nonrespondents=[net.nodes[node] for node in silent])
    assert_comes_true(model, whole)
    assert np.isin(net.locate(model.top(10_000))[:, 1:], silent).all() and "undirected" in model.notes[0]


@pytest.mark.parametrize("columns", [["layer", "source", "target"], ["source", "target"]])
def test_scattered_unobserved_pairs_in_one_layer_or_in_all(survey, columns):
    whole = survey.whole
    pairs = pd.concat([whole.to_pandas(), non_edges(whole)])[columns].drop_duplicates()
    unobserved = pairs.sample(frac=0.2, random_state=0)
    net = whole.only(~np.isin(whole.edge_keys, whole.keys(whole.locate(unobserved, most=10**6))))
    assert_comes_true(multiplex.fit(net, unobserved=unobserved), whole)


@pytest.mark.parametrize("kind", ["nodes", "pairs"])
def test_holdouts_hide_what_they_test_and_take_no_unobserved_pair_for_a_non_edge(survey, kind):
    net, rng = survey.observed, np.random.default_rng(0)
    pairs = np.vstack(list(all_non_edges(net)))
    keys = net.keys(pairs[(pairs[:, 1] < 10) | (rng.random(len(pairs)) < 0.1)])
    pattern = {own.name: own for own in patterns_of(net, keys)}[kind]
    for _, holdout in pattern.holdouts(10, len(net.edges), 0):
        assert (
            not holdout.visible.has(holdout.pairs).any() and not np.isin(net.keys(holdout.pairs), keys).any()
        )
        assert np.array_equal(net.has(holdout.pairs), holdout.is_edge)
        assert kind == "pairs" or not np.isin(holdout.visible.edges[:, 1], holdout.pairs[:, 1]).any()


def test_a_share_and_nonrespondents_add_up(survey):
    alone, both = (
        multiplex.fit(survey.observed, nonrespondents=survey.silent, missing_share=share)
        for share in (None, 0.1)
    )
    assert both.expected_links - alone.expected_links == pytest.approx(
        len(survey.observed.edges) / 9, rel=0.2
    )
    top = both.top(2000, reasons=True)
    assert (
        top["probability"].is_monotonic_decreasing and not top.duplicated(["layer", "source", "target"]).any()
    )


def test_a_newcomers_ties_follow_from_its_attributes(survey):
    whole = replace(survey.whole, attributes=pd.DataFrame({"office": survey.office}).astype("str"))
    net = whole.only((whole.edges[:, 1:] >= 10).all(axis=1))
    stated = multiplex.fit(net, newcomers=survey.silent)
    assert_comes_true(stated, whole)
    pairs = stated.top(10_000)
    unstated = multiplex.fit(net)
    assert "name them as newcomers" in unstated.notes[0]
    for model in (stated, unstated):
        assert roc_auc_score(is_link(whole, pairs), model.score(pairs)) > 0.75
    assert unstated.score(non_edges(net)).mean() == pytest.approx(1, rel=0.15)
    assert stated.top(5, node=0, reasons=True)["reasons"].str.contains("both have office 0").all()


def test_known_non_edges_get_no_chance_and_give_none(department):
    checked = multiplex.fit(department).top(20)
    model = multiplex.fit(department, missing_share=0.1, non_edges=checked)
    assert not model.probability(checked).any()
    for top in (model.top(100), model.top(100, node=checked["source"][0])):
        assert top.merge(checked, on=["layer", "source", "target"]).empty
    assert not multiplex.fit(department, non_edges=checked).has_probabilities


def test_nodes_without_an_edge_in_a_layer_still_count_in_nethops(random_network, tmp_path):
    net = random_network(40, 2, 0.02)
    with warnings.catch_warnings(action="ignore"):
        edges = multiplex.fit(net, "adamic-adar", missing_share=0.01).uncertain_edges([0], least=0.5)
    edges.to_csv(tmp_path / "edges.csv", index=False)
    hops = nethops.animate(nethops.read(tmp_path / "edges.csv"), 2)
    assert hops.statistic("density")[0] == pytest.approx(net.layer_sizes[0] / net.pairs_per_layer)


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        (lambda net: {"nonrespondents": ["Nobody"]}, 'no node called "Nobody"'),
        (lambda net: {"newcomers": "Ada"}, "has no ties yet, but the edges have some for Ada"),
        (lambda net: {"non_edges": net.to_pandas()}, "listed as not linked in work"),
        (lambda net: {"unobserved": pd.DataFrame({"a": ["Ada"]})}, "source"),
        (lambda net: {"unobserved": non_edges(net)}, "Too little was observed"),
    ],
)
def test_statements_that_cannot_hold_are_refused(department, stated, message):
    with pytest.raises(InputError, match=message):
        multiplex.fit(department, **stated(department))


def test_no_score_gives_one_pair_most_of_the_missing_links(department):
    stratum = (model := multiplex.fit(department)).strata[0]
    beyond_all = stratum.calibration(np.array([1e6]))[0] / model._average
    assert beyond_all / department.non_edge_count < 0.25


def test_reasons_in_a_single_layer_do_not_name_it(department):
    ties = multiplex.from_pandas(department.to_pandas().assign(layer="everything"))
    reasons = " ".join(multiplex.fit(ties, "adamic-adar").top(30, reasons=True)["reasons"])
    assert "partners" in reasons and "everything" not in reasons and "in all" not in reasons


def test_recall_is_of_the_layers_that_are_listed():
    model = multiplex.fit(net := multiplex.examples.department())
    everything = model.top(20_000).set_index(["layer", "source", "target"]).recall
    own = [model.top(100, layer=name).set_index(["layer", "source", "target"]).recall for name in net.layers]
    assert all(one.is_monotonic_increasing for one in own)
    assert max((one - everything[one.index]).abs().max() for one in own) > 0.02
    assert "recall" not in model.top(5, node=net.nodes[0])
