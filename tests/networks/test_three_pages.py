"""The same files give the same network on the three pages, and the same question where there is one."""

import gzip
import itertools
import json

import networkx as nx
import pytest
from streamlit.testing.v1 import AppTest

from hopscope.dashboard.shell import access, uploads
from hopscope.engine import multiplex, nethops, opinion
from hopscope.engine.errors import InputError
from hopscope.study.design.definition import Network
from hopscope.study.design.networks import graph_of

RESEARCHER = access.Visitor("researcher")
PATH = {"Ann-Bo", "Bo-Cy", "Cy-Di"}
ARCS = {"Bo>Ann", "Ann>Bo", "Bo>Cy", "Di>Cy"}
GEXF = """<gexf xmlns="http://www.gexf.net/1.3" version="1.3"><graph defaultedgetype="undirected" mode="dynamic">
<nodes><node id="0" label="Ann"/><node id="1" label="Bo"/><node id="2" label="Cy"/><node id="3" label="Di"/></nodes>
<edges><edge source="0" target="1" weight="0.5"><spells><spell start="1" end="2"/><spell start="4"/></spells></edge>
<edge source="1" target="2" start="2"/><edge source="2" target="3" weight="0.2"/></edges></graph></gexf>"""
NAMED = nx.path_graph(["n0", "n1", "n2", "n3"])
nx.set_node_attributes(NAMED, dict(zip(NAMED, ["Ann", "Bo", "Cy", "Di"], strict=True)), "name")
DYADS = "ego,alter,lunch,gym\n" + "".join(
    f"{a},{b},{int({a, b} in ({'Ann', 'Bo'}, {'Bo', 'Cy'}))},{int({a, b} == {'Cy', 'Di'})}\n"
    for a, b in itertools.product(["Ann", "Bo", "Cy", "Di"], repeat=2)
)
FILES = {
    "plain.csv": ("from,to\nAnn,Bo\nBo,Cy\nCy,Di\nBo,Ann\nDi,Di\n", PATH),
    "words.csv": ("source,target,strength\nAnn,Bo,weak\nBo,Cy,strong\nCy,Di,weak\n", PATH),
    "matrix.csv": (",Ann,Bo,Cy,Di\nAnn,0,1,0,0\nBo,1,0,1,0\nCy,0,0,0,0\nDi,0,0,1,0\n", ARCS),
    "dyads.csv": (DYADS, PATH),
    "logical.csv": (DYADS.replace(",1", ",TRUE").replace(",0", ",FALSE"), PATH),
    "nominations.csv": ("name,pal1,pal2,pal3,age\nAnn,Bo,,,9\nBo,Ann,Cy,,8\nCy,,,,9\nDi,Cy,,,7\n", ARCS),
    "gephi.csv": ("Source,Target,Type\nAnn,Bo,Undirected\nBo,Cy,Directed\nDi,Cy,Directed\n", ARCS),
    "cytoscape.csv": ("SUID,interaction,name\n1,pp,Ann (pp) Bo\n2,pd,Bo (pd) Cy\n3,pp,Cy (pp) Di\n", PATH),
    "string.txt": ("protein1 protein2 combined_score\nAnn Bo 150\nBo Ann 150\nBo Cy 999\nCy Di 400\n", PATH),
    "netzschleuder.csv": (
        "# source, target, km, airline, stops\nAnn,Bo,9,ZB,0\nBo,Cy,8,QA,0\nCy,Di,7,ZB,1\n",
        PATH,
    ),
    "snap.txt": ("# Directed graph: x.txt\n# FromNodeId\tToNodeId\nBo\tAnn\nAnn\tBo\nBo\tCy\nDi\tCy\n", ARCS),
    "spells.csv": ("onset,terminus,tail,head\n0.5,1.5,1,2\n1.5,2.5,2,3\n", {"1-2", "2-3"}),
    "tij.dat": ("20 7 8\n40 8 9\n40 7 8\n100 9 7\n", {"7-8", "8-9", "7-9"}),
    "out.bipartite": ("% bip unweighted\n% 2 2 1\n1 1 \n2 1 \n", {"left 1-right 1", "left 2-right 1"}),
    "out.arcs": ("% asym positive\n1 2\n2 1\n3 2\n", {"1>2", "2>1", "3>2"}),
    "x.edges": ("1 1 2 1\n1 2 3 1\n2 3 4 1\n", {"1-2", "2-3", "3-4"}),
    "x.sif": ("Bo pp Ann Cy\nCy pd Di\n", PATH),
    "x.mpx": ("#LAYERS\nasks,DIRECTED\n#EDGES\nAnn,Bo,meets\nBo,Cy,asks\nDi,Cy,asks\n", ARCS),
    "x.net": (
        '*Vertices 4\n1 "Ann"\n2 Bo\n3 "Cy" 0.1 0.2\n4 "Di"\n*Arcs\n2 3 1\n4 3\n*Edges\n1 2 0.5\n',
        ARCS,
    ),
    "x.gexf": (GEXF, PATH),
    "x.graphml": ("\n".join(nx.generate_graphml(NAMED)), PATH),
    "igraph.gml": (
        'Creator "igraph"\ngraph\n[\n'
        + "".join(f'node [ id {i} name "{name}" ]\n' for i, name in enumerate(["Ann", "Bo", "Cy", "Di"]))
        + "".join(f"edge [ source {i} target {i + 1} ]\n" for i in (0, 1, 1, 2))
        + "]",
        PATH,
    ),
    "gephi.dl": (
        "dl\nformat = fullmatrix\nn = 4\nlabels:\nAnn,Bo,Cy,Di\ndata:\n0 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0",
        PATH,
    ),
    "list.dl": (
        "dl n=4 format=nodelist1\nlabels:\nAnn,Bo,Cy,Di\nlabels embedded\ndata:\nBo Ann Cy\nAnn Bo\nDi Cy",
        ARCS,
    ),
}
SCRIPT = """
import streamlit as st
from hopscope.dashboard.{page} import data
st.session_state["result"] = {call}
"""
CALLS = {"nethops": "(data.choose(st.container()) or [None])[0]", "multiplex": "data.choose()"}


def ties(network):
    way = (
        -1 if any(note.startswith("Influence runs from those who are named") for note in network.notes) else 1
    )
    pairs = [[network.nodes[end] for end in edge[-2:][::way]] for edge in network.edges]
    return {">".join(pair) if network.directed else "-".join(sorted(pair)) for pair in pairs}


@pytest.fixture
def draw(monkeypatch):
    monkeypatch.setattr(access, "current", lambda: RESEARCHER)

    def run(page, name, content, nodes, state=()):
        app = AppTest.from_string(
            SCRIPT.format(page=page, call=CALLS.get(page, "data.choose()")), default_timeout=120
        )
        states = "time,node,state\n" + "".join(f"{t},{n},{t % 2}\n" for t in (1, 2) for n in nodes)
        files = {"network": (name, content)} | (
            {"states": ("states.csv", states)} if page == "opinion" else {}
        )
        app.session_state[f"{page}.data"] = "own"
        for kind, (file, text) in files.items():
            app.session_state[f"{page}.{kind}.uploads"] = [uploads.save(file, text.encode(), RESEARCHER).id]
        for key, value in dict(state).items():
            app.session_state[key] = value
        assert not app.run().exception
        return app

    return run


def shown(app):
    result = app.session_state["result"]
    return getattr(result, "network", result)


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * bool(i % 4)) for i, name in enumerate(FILES)]
)
@pytest.mark.slow
def test_a_file_is_one_network_on_every_page(draw, name):
    content, expected = FILES[name]
    nodes = {node for tie in expected for node in tie.replace(">", "-").split("-")}
    for page in ("nethops", "multiplex", "opinion"):
        app = draw(page, name, content, nodes)
        assert (set(shown(app).nodes), ties(shown(app))) == (nodes, expected), page
        assert any(f"Read {name} as" in caption.value.replace("\\", "") for caption in app.caption), page


@pytest.mark.parametrize("name", FILES)
def test_python_reads_it_the_same_gzipped_with_windows_line_ends(tmp_path, name):
    content, expected = FILES[name]
    (path := tmp_path / f"{name}.gz").write_bytes(
        gzip.compress(content.replace("\n", "\r\n").encode("utf-8-sig"))
    )
    for read in (nethops.read, multiplex.read, opinion.read_network):
        assert ties(read(path)) == expected


@pytest.mark.parametrize("page", ["nethops", "multiplex", "opinion"])
def test_a_question_shows_the_rows_and_its_answer_is_kept(draw, page):
    file = ("flags.csv", "from,to,lunch,gym\nAnn,Bo,1,0\nBo,Cy,0,0\nCy,Di,0,1\n", ["Ann", "Bo", "Cy", "Di"])
    app = draw(page, *file)
    assert shown(app) is None and app.dataframe[0].value["lunch"].tolist() == ["1", "0", "0"]
    next(button for button in app.button if "no tie" in button.label).click().run()
    assert ties(shown(app)) == {"Ann-Bo", "Cy-Di"}
    state = {key: value for key, value in app.session_state.to_dict().items() if key.startswith(f"{page}.")}
    app = draw(page, *file, json.loads(json.dumps(state)))
    assert ties(shown(app)) == {"Ann-Bo", "Cy-Di"}
    next(button for button in app.button if button.label == "Ask me again").click().run()
    next(button for button in app.button if "Every row" in button.label).click().run()
    assert ties(shown(app)) == PATH


def test_a_study_keeps_the_answer_and_the_names(monkeypatch):
    monkeypatch.setattr(access, "current", lambda: RESEARCHER)
    script = "import streamlit as st\nfrom hopscope.dashboard.study import network_form\n"

    def form(name, content):
        app = AppTest.from_string(script + "st.session_state['result'] = network_form.source('study.new')")
        app.session_state["study.new_network.uploads"] = [uploads.save(name, content.encode(), RESEARCHER).id]
        return app.run(timeout=120)

    def graph(app):
        fields, files = app.session_state["result"]
        return graph_of(Network(**fields), files)

    assert ties(graph(form("x.graphml", FILES["x.graphml"][0]))) == PATH
    app = form("twice.csv", "source,target,p,p\na,b,0.1,0.9\n")
    assert app.session_state["result"] == (None, {})
    next(button for button in app.button if button.label == "Column 4").click().run(timeout=120)
    assert graph(app).probability.tolist() == [0.9]


def test_a_view_that_was_shared_with_a_graph_files_ids_keeps_them(draw):
    content = FILES["x.graphml"][0]
    own = f"nethops.{uploads.save('x.graphml', content.encode(), RESEARCHER).id[-8:]}.column"
    stored = {f"{own}.{role}": "—" for role in ("perceiver", "frame", "layer", "hyperedge", "node")}
    stored |= {f"{own}.source": "source", f"{own}.target": "target"}
    assert shown(draw("nethops", "x.graphml", content, [], stored)).nodes == list(NAMED)


@pytest.mark.parametrize(
    ("name", "nodes", "edges"),
    [
        *(
            (name, 8, 10)
            for name in ("cytoscape.sif", "cytoscape_edge_table.csv", "contacts_tij.dat", "spells.csv")
        ),
        *((name, 8, 10) for name in ("igraph.gml", "igraph.graphml", "igraph.net", "string_export.tsv")),
        *(
            (name, 8, 10)
            for name in ("netz_edges.csv", "netz_routes.csv", "plain_edges.csv", "canvas_edges.csv")
        ),
        *((name, 3, 3) for name in ("gephi_13.gexf", "gephi_default_weight.gexf", "two-relations.dl")),
        *((name, 3, 2) for name in ("embedded-row-order.dl", "gephi-matrix.dl", "repeated_edge.gml")),
        ("dyads_three_ties.csv", 8, 10),
        ("gephi_directed.csv", 8, 12),
        ("labels-then-embedded.dl", 4, 2),
        ("nominations_wide.csv", 6, 18),
        ("nominations_wide_gaps.csv", 6, 12),
        ("out.konect_bipartite", 7, 8),
    ],
)
def test_files_as_other_tools_export_them(cases, name, nodes, edges):
    found = [read(cases / "files" / name) for read in (nethops.read, multiplex.read, opinion.read_network)]
    assert [len(network.nodes) for network in found] == [nodes] * 3 and len(ties(found[0])) == edges
    assert ties(found[0]) == ties(found[1]) == ties(found[2])


def test_the_hospitals_contacts_have_their_published_counts(data):
    path = data / "observations" / "hospital_lyon_contacts.dat.gz"
    graph = nethops.read(path)
    assert (len(graph.nodes), len(graph.edges), len(multiplex.read(path).edges)) == (75, 1139, 32424)
    assert graph.attributes["group"].value_counts().to_dict() == {"PAT": 29, "NUR": 27, "MED": 11, "ADM": 8}


@pytest.mark.parametrize("read", [nethops.read, multiplex.read, opinion.read_network])
def test_an_unknown_role_or_column_is_named(write, read):
    with pytest.raises(InputError, match='"colour" is not a role'):
        read(write("a,b\nx,y\n"), columns={"colour": "a"})
    with pytest.raises(InputError, match=r'no "sure" column.*c19'):
        read(
            write(",".join(f"c{i}" for i in range(20)) + "\n" + "x," * 19 + "y\n"), columns={"source": "sure"}
        )
