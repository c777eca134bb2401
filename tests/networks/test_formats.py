"""What each format declares is kept: weights, layers, times, sides and attributes."""

import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hopscope.engine import multiplex, nethops, opinion
from hopscope.engine.errors import InputError
from hopscope.engine.networks import reading
from hopscope.engine.networks.indexing import merged
from hopscope.study.design import networks as study_networks
from hopscope.study.design.definition import Network


def rows(net):
    return set(net.to_pandas().itertuples(index=False, name=None))


def probabilities(graph):
    return {
        (graph.nodes[a], graph.nodes[b]): p for (a, b), p in zip(graph.edges, graph.probability, strict=True)
    }


@pytest.mark.parametrize("kind", ["graphml", "gexf", "gml", "pajek"])
@pytest.mark.parametrize("directed", [False, True])
def test_what_networkx_writes_comes_back(tmp_path, kind, directed):
    graph = nx.relabel_nodes(nx.gnm_random_graph(30, 25, seed=1, directed=directed), "Zoë {}".format)
    draw = random.Random(0)
    nx.set_edge_attributes(graph, {edge: draw.randint(1, 9) / 10 for edge in graph.edges}, "weight")
    getattr(nx, f"write_{kind}")(graph, tmp_path / "network")
    network = opinion.read_network(tmp_path / "network")
    assert (network.nodes, network.directed) == (list(graph), directed)
    np.testing.assert_array_equal(network.matrix.toarray(), nx.to_numpy_array(graph))


@pytest.mark.parametrize(
    "content",
    [
        "dl n=3 labels embedded\ndata:\nAnn Bo Cy\nBo .5 0 .7\nAnn 0 .5 0\nCy 0 .7 0\n",
        "DL N=3 FORMAT=LOWERHALF DIAGONAL=ABSENT\nLABELS:\nAnn Bo Cy\nDATA:\n.5\n0 .7\n",
        "dl n = 3\nlabels:\nAnn,Bo,Cy\nformat = upperhalf\ndata:\n0 .5 0\n0 .7\n0\n",
        "dl n=3 format=edgelist1\nlabels embedded:\ndata:\nAnn Bo .5\nBo Cy .7\n",
        'dl n=3, format=el1\nlabels:\n"Ann" Bo Cy\ndata:\n1 2 .5\n2 3 .7\n',
        "% a comment\n*Network x\n*Vertices 3\n1 Ann\n2 Bo\n3 Cy\n*Matrix\n0 .5 0\n0 0 .7\n0 0 0\n",
    ],
)
def test_matrices_and_lists_go_by_label(write, content):
    assert probabilities(nethops.read(write(content))) == {("Ann", "Bo"): 0.5, ("Bo", "Cy"): 0.7}


@pytest.mark.parametrize(
    "content",
    [
        "dl n=3 nm=3\nlabels:\na b c\nlevel labels:\nkin trade war\ndata:\n0 1 0 1 0 0 0 0 0\n0 0 0 0 0 1 0 1 0\n"
        + "0 " * 9,
        '*Vertices 3\n1 a\n2 b\n3 c\n*Edges :1 "kin"\n1 2\n*Edgeslist :2 "trade"\n2 3\n*Edges :3 "war"\n',
    ],
)
def test_relations_are_layers(write, content):
    net = multiplex.read(write(content))
    assert (net.layers, rows(net)) == (("kin", "trade", "war"), {("kin", "a", "b"), ("trade", "b", "c")})
    assert nethops.read(write(content)).probability.tolist() == [1, 1]


def test_a_matrix_for_each_node_is_its_view(write):
    graph = nethops.read(write("dl n=2 nm=2\ndata:\n0 1\n0 0\n0 0\n0 0\n"))
    assert (graph.observations.names, probabilities(graph)) == (["1", "2"], {("1", "2"): 0.5})


@pytest.mark.parametrize(
    "content",
    [
        "dl nr=2 nc=3\nrow labels:\na b\ncol labels:\nx y z\ndata:\n1 0 0\n0 1 1\n",
        "*Vertices 5 2\n1 a\n2 b\n3 x\n4 y\n5 z\n*Matrix\n1 0 0\n0 1 1\n",
    ],
)
def test_two_modes(write, content):
    graph = nethops.read(write(content))
    assert (set(probabilities(graph)), graph.sides.tolist()) == (
        {("a", "x"), ("b", "y"), ("b", "z")},
        [0, 0, 1, 1, 1],
    )


def test_gephi_leaves_out_a_weight_of_1_and_may_change_one_over_time(write):
    edges = '<edge source="a" target="b" weight="0.4"/><edge source="b" target="c"/>'
    document = '<gexf xmlns="http://gexf.net/1.3"><graph><edges>{}</edges></graph></gexf>'
    assert nethops.read(write(document.format(edges))).probability.tolist() == [0.4, 1]
    values = "".join(f'<attvalue for="weight" value="{w}" start="{t}"/>' for t, w in ((2001, 2), (2002, 5)))
    net = multiplex.read(
        write(document.format(f'<edge source="a" target="b"><attvalues>{values}</attvalues></edge>'))
    )
    assert (net.timed, net.layers, net.weights.tolist()) == (True, ("2001", "2002"), [2, 5])


def test_among_all_pairs_a_count_of_zero_is_no_tie(write):
    pairs = "".join(f"{a},{b},{3 * (b == a + 1)},{2 * (b == 3)}\n" for b in range(4) for a in range(b))
    net = multiplex.read(write("ego,alter,calls,visits\n" + pairs))
    assert (net.layers, net.weights.tolist()) == (("calls", "visits"), [3, 3, 3, 2, 2, 2])


def test_strings_scores_are_scaled_once(write):
    path = write("protein1 protein2 combined_score\na b 150\nb c 900\n")
    for options in ({}, {"rule": "trials", "trials": 1000, "columns": {"probability": "combined_score"}}):
        assert nethops.read(path, **options).probability.tolist() == [0.15, 0.9]


def test_a_muxviz_label_may_have_spaces(write):
    write("layerID layerLabel\n1 Air France\n2 KLM\n", "x_layers.txt")
    write("nodeID nodeLabel nodeLong nodeLat\n1 Paris Orly 2.4 48.7\n2 Oslo 11.1 60.2\n", "x_nodes.txt")
    net = multiplex.read(write("1 1 2 1\n", "x_multiplex.edges"))
    assert (net.layers, rows(net)) == (("Air France", "KLM"), {("Air France", "Oslo", "Paris Orly")})
    assert net.coordinates.tolist() == [[11.1, 60.2], [2.4, 48.7]]


def test_every_column_and_attribute_is_kept(write):
    text = "#ACTOR ATTRIBUTES\nrole,STRING\n#EDGE ATTRIBUTES\nsince,NUMERIC\n#ACTORS\na,PhD\n#EDGES\na,b,work,2019\n"
    edges = reading.read(write(text, "x.mpx"))
    assert edges.rows.data["since"].tolist() == ["2019"]
    assert multiplex.read(write(text, "x.mpx")).attributes.to_dict("list") == {"role": ["PhD", ""]}
    survey = multiplex.read(write("id,age,pal1,pal2,boss1,boss2\n1,30,2,3,3,\n2,40,1,,3,\n3,50,,,,\n"))
    assert (survey.layers, survey.layer_sizes.tolist()) == (("pal", "boss"), [3, 2])
    assert survey.attributes["age"].tolist() == ["30", "40", "50"]


def test_names_replace_ids_except_in_a_study_whose_tasks_use_the_ids(write):
    graph = nx.Graph([("n0", "n1", {"p": 0.5})])
    nx.set_node_attributes(graph, {"n0": "Bo", "n1": "Ann"}, "name")
    path = write("\n".join(nx.generate_graphml(graph)), "x.graphml")
    named = nethops.read(path, nodes=write("id,age\nn0,30\nn1,40\n", "people.csv"))
    assert (named.nodes, named.attributes["age"].tolist()) == (["Ann", "Bo"], ["40", "30"])
    for columns, nodes in (({}, ["n0", "n1"]), ({"label": "name"}, ["Ann", "Bo"])):
        network = Network(file="x.graphml", columns=columns)
        assert study_networks.graph_of(network, {"x.graphml": path.read_bytes()}).nodes == nodes


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.net", "*Vertices 2\n*Edges\n1 3\n", "row 3: a vertex is a number from 1 to 2"),
        ("x.net", "*Vertices 99999999999\n", "up to 2,000,000"),
        ("x.csv", "Source,Target,Type\na,b,Directed\nb,c,Directed\nc,d,Drected\n", "row 4: .* Undirected"),
        ("x.sif", "a pp b\nb c\n", 'row 2: an edge is "node interaction node"'),
        ("x.dl", "dl n=2 format=blockmatrix\ndata:\n", "Export it from UCINET"),
        ("x.dl", "dl n=2 format=edgelist1\ndata:\n1 3\n", 'row 3: "3" is not one of the 2 nodes'),
        ("x.gexf", '<gexf><graph><edges><edge source="a"/></edges></graph></gexf>', "has no 'target'"),
        ("x.txt", "1 2 {}\n2 3 {'weight': }\n", "row 2: it needs two nodes"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(write, name, content, message):
    with pytest.raises(InputError, match=message):
        reading.read(write(content, name))


@given(st.lists(st.tuples(*[st.integers(0, 4)] * 4), min_size=1), st.booleans())
def test_repeats_become_one_edge_with_the_largest_value(listed, directed):
    expected = {}
    for layer, *ends, value in listed:
        if ends[0] != ends[1]:
            expected.setdefault((layer, *(ends if directed else sorted(ends))), set()).add(value)
    table = np.array(listed)
    found = merged(table[:, 1:3], 5, directed, table[:, 0], table[:, 3].astype(float))
    kept = sorted([*edge, max(values)] for edge, values in expected.items() if max(values))
    assert np.column_stack([found.layers, found.ends, found.values]).tolist() == kept
    assert bool(found.conflict) == any(len(values) > 1 for values in expected.values())


@pytest.mark.parametrize("names", [(None, None), ("plant", "insect")])
def test_a_dataframe_with_other_labels_on_each_side_is_bipartite(names):
    visits = pd.DataFrame([[0.5, 0, 0.2], [0, 0.9, 0]], ["rose", "iris"], ["bee", "fly", "moth"])
    graph = nethops.from_pandas(visits.rename_axis(index=names[0], columns=names[1]))
    assert probabilities(graph) == {("bee", "rose"): 0.5, ("moth", "rose"): 0.2, ("fly", "iris"): 0.9}


@pytest.mark.parametrize("ends", [("source", "target"), ("left", "right")])
def test_numbered_nodes_beside_named_edges_are_an_edge_list(ends):
    edges = pd.DataFrame([[1, 2, 0.5], [2, 3, 0.7]], ["first", "second"], [*ends, "probability"])
    graph = nethops.from_pandas(edges, columns=dict(zip(("source", "target"), ends, strict=True)))
    assert probabilities(graph) == {("1", "2"): 0.5, ("2", "3"): 0.7}


def test_a_matrix_names_the_rows_with_gaps(write):
    graph = nethops.read(write(",Ann,Bo,Cy\nAnn,,.5,0\nBo,NA,NA,NA\nCy,.2,0,\n"))
    assert "Empty cells are read as no tie. They are in the rows of: Bo." in graph.notes
