"""The same observations give the same network in any layout, and a bad table is refused with its cause."""

import itertools

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from hopscope.engine import nethops
from hopscope.engine.errors import InputError
from hopscope.engine.nethops.inference import shapes, tallying
from hopscope.engine.networks import reading
from hopscope.engine.networks.formats import open_file

NAMES = [f"n{number}" for number in range(12)]
PAIRS = pd.DataFrame(itertools.combinations(NAMES, 2), columns=["source", "target"])
RANDOM = np.random.default_rng(0)
SEEN = RANDOM.random((len(PAIRS), 4)) < np.where(RANDOM.random((len(PAIRS), 1)) < 0.3, 0.8, 0.05)
COUNTS = PAIRS.assign(count=SEEN.sum(axis=1))
LONG = pd.concat(PAIRS.assign(trial=trial, seen=SEEN[:, trial] * 1) for trial in range(4))
MATRIX = nx.to_pandas_adjacency(nx.from_pandas_edgelist(COUNTS, edge_attr="count"), weight="count", dtype=int)
GROUPS = (
    pd.DataFrame(RANDOM.random((30, 12)) < np.tile([[0.6, 0.05], [0.05, 0.6]], (15, 6)), columns=NAMES) * 1
)


def chances(table, **options):
    return nethops.infer(table, **options).probability(PAIRS)


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (COUNTS.query("count > 0").iloc[::-1], {"trials": 4, "nodes": NAMES}),
        (COUNTS.assign(trials=4), {}),
        (COUNTS.set_axis(["bird_a", "bird_b", "k"], axis=1).assign(n=4), {}),
        (COUNTS.rename(columns={"count": "x"}).assign(y=4), {"columns": {"count": "x", "trials": "y"}}),
        (pd.concat([COUNTS, COUNTS.rename(columns={"source": "target", "target": "source"})]), {"trials": 4}),
        (MATRIX, {"trials": 4}),
        (LONG, {}),
        (LONG.drop(columns="trial"), {}),
        (LONG.query("seen == 1").drop(columns="seen"), {"nodes": NAMES}),
        (PAIRS.join(pd.DataFrame(SEEN * 1, columns=["mon", "tue", "wed", "thu"])), {}),
    ],
    ids=range(10),
)
def test_trials_in_any_layout(table, options):
    np.testing.assert_allclose(chances(table, **options), chances(COUNTS, trials=4), atol=1e-3)


def test_groups_in_any_layout(tmp_path):
    expected = chances(GROUPS)
    group, member = np.nonzero(GROUPS)
    GROUPS.to_csv(tmp_path / "numbered.csv")
    for table in (
        tmp_path / "numbered.csv",
        GROUPS.astype(bool),
        GROUPS.assign(place="wood").set_axis([f"flock {i}" for i in range(30)]).rename_axis("flock"),
        pd.DataFrame({"group": group, "member": np.array(NAMES)[member]}),
    ):
        np.testing.assert_allclose(chances(table), expected, atol=1e-3)
    together = pd.DataFrame(GROUPS.T @ GROUPS)
    np.testing.assert_allclose(chances(together, effort=True), expected, atol=1e-3)


def test_a_logs_consecutive_records_are_one_encounter():
    rows = COUNTS.loc[COUNTS.index.repeat(COUNTS["count"] * 2), ["source", "target"]]
    log = pd.concat(rows.assign(time=100 * np.arange(len(rows)) + step) for step in (0, 20, 40))
    inferred = nethops.infer(log, nodes=NAMES, effort=False)
    assert inferred.shape == "a contact log"
    np.testing.assert_allclose(
        inferred.probability(PAIRS), chances(COUNTS.assign(count=COUNTS["count"] * 2)), atol=1e-3
    )


def test_a_pair_that_was_never_measured_has_the_prior():
    inferred = nethops.infer(COUNTS.assign(trials=4).iloc[1:], structure=False)
    assert inferred.probability(PAIRS)[0] == pytest.approx(inferred.rates["estimate"].iloc[2], abs=1e-3)
    assert any("never measured" in assumption for assumption in inferred.assumptions)


def test_a_survey_can_be_cut_to_some_of_its_questions():
    ties = COUNTS.query("count > 1").drop(columns="count").assign(respondent=lambda own: own["source"])
    survey = pd.concat([ties.assign(type="lend"), PAIRS.assign(respondent=PAIRS["source"], type="greet")])
    assert (chances(survey, layers="lend")[COUNTS["count"] <= 1] < 0.5).all()
    with pytest.raises(InputError, match=r'no layer "borrow".*greet, lend'):
        nethops.infer(survey, layers=["borrow"])


@pytest.mark.parametrize(
    ("text", "is_raw"),
    [
        ("source,target,count\na,b,3\nb,c,1\n", True),
        ("time,source,target\n" + "".join(f"{i},a,n{i % 4}\n" for i in range(30)), True),
        (GROUPS.to_csv(index=False), True),
        (pd.DataFrame(RANDOM.normal(size=(9, 4)), columns=list("wxyz")).to_csv(index=False), True),
        (pd.DataFrame(RANDOM.integers(1, 6, (40, 6)), columns=list("ABCDEF")).to_csv(index=False), True),
        ("source,target,p\na,b,0.3\nb,c,1\n", False),
        ("source,target,probability\na,b,30\nb,c,90\n", False),
        ("protein1 protein2 combined_score\nAnn Bo 150\nBo Cy 999\n", False),
        ("source,target,weight\na,b,2.5\nb,c,1.5\n", False),
        ("source,target\na,b\nb,c\na,b\n", False),
        ("1,2,0.5,0.1,0.3\n2,3,0.2,0.7,0.9\n3,1,0.4,0.6,0.8\n3,4,0.4,0.6,0.8\n", False),
        ("perceiver,source,target\nAnn,a,b\nAnn,b,c\nBo,a,b\nCy,c,a\n", False),
        ("frame,source,target\n1,a,b\n1,b,c\n2,a,b\n", False),
        ((MATRIX / 4).to_csv(), False),
        ((MATRIX > 1).astype(int).to_csv(), False),
        (GROUPS.set_axis([f"event {i}" for i in range(30)]).to_csv(), False),
    ],
    ids=range(16),
)
def test_only_what_cannot_be_played_as_it_is_counts_as_raw(write, text, is_raw):
    assert shapes.looks_raw(open_file(write(text))) == is_raw


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (COUNTS, {"trials": 2}, "seen [34] times in 2 trials"),
        (COUNTS, {"model": "trials"}, "out of how many trials"),
        (COUNTS, {"trials": 0}, "whole number"),
        (COUNTS, {"model": "magic"}, "not a model"),
        (COUNTS, {"model": "correlation"}, "1 column of numbers"),
        (COUNTS, {"threshold": 0.5}, 'belongs to the model "correlation"'),
        (COUNTS.assign(count=-1), {}, "row 1.*whole number"),
        (COUNTS.assign(count=0.5), {}, "row 1.*whole number"),
        (COUNTS.assign(count=0), {}, "nothing to infer"),
        (COUNTS.assign(effort=0), {}, "its effort is 0"),
        (COUNTS.iloc[:0], {}, "no nodes|nothing to infer"),
        (COUNTS, {"nodes": range(20_000)}, "up to 10,000 nodes"),
        (GROUPS, {"model": "reports"}, 'takes the model "counts"'),
        ([1, 2], {}, "a file or a DataFrame"),
    ],
    ids=range(14),
)
def test_bad_input_is_refused_with_its_cause(table, options, cause):
    with pytest.raises(InputError, match=cause):
        nethops.infer(table, **options)


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("rows", [1, 3, 66])
@pytest.mark.parametrize(
    "options", [{}, {"trials": 3}, {"model": "counts"}, {"model": "reports"}], ids=range(4)
)
def test_degenerate_tables_give_probabilities_and_a_doubt(rows, count, options):
    inferred = nethops.infer(PAIRS.iloc[:rows].assign(count=count), **options)
    assert np.isfinite(inferred.graph.expected_degree()).all() and inferred.summary()
    assert inferred.doubts or rows == 3


@pytest.mark.parametrize(("name", "ids"), [("patient_no", range(101, 131)), ("Mouse ID", range(900, 0, -30))])
def test_a_column_of_ids_is_no_variable(name, ids):
    table = pd.DataFrame(np.random.default_rng(0).standard_normal((30, 4)), columns=list("wxyz"))
    table.insert(0, name, ids)
    assert nethops.infer(table).graph.nodes == list("wxyz")


def tallied(table, model, layers=None):
    edges = shapes.interpret(reading.opened_from_pandas(table))
    return tallying.tally_of(edges, tallying.Options(model, None, (), None, layers, None))[0]


def counts_of(tally):
    return {
        "".join(tally.nodes[end] for end in pair): count
        for pair, count in zip(tally.pairs, tally.counts, strict=True)
    }


@pytest.mark.parametrize(
    ("column", "times", "count"),
    [
        ("date", pd.date_range("2024-01-01", periods=300).astype("str"), 300),
        ("day", range(300), 300),
        ("time", pd.date_range("2024-01-01", periods=300, freq="20s").astype("str"), 1),
        ("time", range(0, 6000, 20), 1),
    ],
)
def test_only_a_sensors_consecutive_records_are_one_encounter(column, times, count):
    assert counts_of(tallied(pd.DataFrame({column: times, "source": "a", "target": "b"}), "counts")) == {
        "ab": count
    }


def test_groups_are_told_apart_by_time_and_layer_and_a_zero_is_an_absence():
    rows = pd.DataFrame({"date": ["2024-01-01"] * 3 + ["2024-01-02"] * 2, "group": 1, "member": [*"abccd"]})
    assert counts_of(tallied(rows, "counts")) == {"ab": 1, "ac": 1, "bc": 1, "cd": 1}
    assert counts_of(tallied(rows.assign(value=[1, 1, 0, 1, 1]), "counts")) == {"ab": 1, "cd": 1}
    assert counts_of(tallied(rows.assign(layer=[*"xxxyy"]), "counts", ["y"])) == {"cd": 1}


def test_a_layer_has_only_its_own_trials():
    rows = pd.DataFrame({"layer": [*"xxxyyy"], "session": range(6), "source": "a", "target": "b"})
    assert tallied(rows, "trials", ["x"]).exposure.tolist() == [3]


def test_direction_and_symmetry_hold_in_layers_and_trials():
    arcs = pd.DataFrame({"source": [*"abb"], "target": [*"bac"], "count": [5, 2, 1]})
    assert counts_of(tallied(pd.concat([arcs.assign(layer=name) for name in "xy"]), "counts")) == {
        "ab": 10,
        "ba": 4,
        "bc": 2,
    }
    both = pd.DataFrame({"source": [*"abbc"], "target": [*"bacb"], "count": [5, 5, 1, 1]})
    assert counts_of(tallied(pd.concat([both.assign(layer=name) for name in "xy"]), "counts")) == {
        "ab": 10,
        "bc": 2,
    }
    for rows, directed in ((arcs, True), (both, False)):
        waves = pd.concat([rows.drop(columns="count").assign(trial=trial) for trial in range(3)])
        assert tallied(waves, "trials").directed == directed


def test_a_species_that_was_never_seen_stays_on_its_side(write):
    visits = pd.DataFrame([[3, 0, 0], [0, 2, 0]], ["rose", "thyme"], ["bee", "fly", "moth"])
    graph = nethops.infer(write(visits.to_csv())).graph
    assert dict(zip(graph.nodes, graph.sides, strict=True)) == {
        "bee": 1,
        "fly": 1,
        "moth": 1,
        "rose": 0,
        "thyme": 0,
    }


def test_an_animal_that_is_first_seen_late_is_a_node():
    sheet = pd.concat([GROUPS] * 10, ignore_index=True).replace(0, np.nan)
    sheet.loc[:250, "n11"] = np.nan
    assert "n11" in tallied(sheet, "counts").nodes


def with_gaps(matrix):
    """Nobody watched n0, or n1 with n2."""
    matrix = matrix.astype(float)
    matrix.loc["n0"] = matrix["n0"] = matrix.loc["n1", "n2"] = matrix.loc["n2", "n1"] = np.nan
    return matrix


@pytest.mark.parametrize("half", [False, True])
@pytest.mark.parametrize(("role", "amount", "options"), [("trials", 4, {"trials": 4}), ("effort", 1, {})])
def test_a_matrixs_gaps_were_not_measured(tmp_path, half, role, amount, options):
    measured = (PAIRS["source"] != "n0") & ~((PAIRS["source"] == "n1") & (PAIRS["target"] == "n2"))
    listed = COUNTS.assign(count=COUNTS["count"] * measured, **{role: amount * measured})
    matrix = with_gaps(MATRIX).where(np.tri(12, dtype=bool) | (not half))
    matrix.to_csv(tmp_path / "seen.csv", na_rep="NA")
    for table in (matrix, tmp_path / "seen.csv"):
        inferred = nethops.infer(table, **options)
        assert "Empty cells mean not measured, for 12 pairs." in inferred.assumptions
        np.testing.assert_allclose(inferred.probability(PAIRS), chances(listed), atol=1e-3)


def test_effort_leaves_a_gap_unmeasured():
    inferred = nethops.infer(with_gaps(MATRIX), effort=True, structure=False)
    never_seen = inferred.probability(COUNTS.query("count == 0 and source not in ['n0', 'n1']"))
    assert inferred.probability([("n1", "n2")])[0] > never_seen.max()


def test_a_matrix_with_no_zeros_leaves_them_empty():
    np.testing.assert_allclose(
        chances(MATRIX.where(MATRIX > 0), trials=4), chances(COUNTS, trials=4), atol=1e-3
    )


def test_one_empty_cell_of_two_leaves_a_pair_measured():
    source, target = COUNTS.query("count == 0").iloc[0, :2]
    matrix = MATRIX.astype(float)
    matrix.loc[source, target] = np.nan
    np.testing.assert_allclose(chances(matrix, trials=4), chances(COUNTS, trials=4), atol=1e-3)
