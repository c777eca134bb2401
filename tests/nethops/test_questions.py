"""The answers on the page and in the commands."""

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest
from typer.testing import CliRunner

from hopscope.commands.tree import app as commands
from hopscope.dashboard import components
from hopscope.dashboard.nethops import downloads
from hopscope.dashboard.reports import adding
from hopscope.dashboard.shell import access, uploads
from hopscope.engine import nethops, reports
from hopscope.engine.errors import InputError
from hopscope.engine.nethops.answers import words
from hopscope.engine.nethops.data import storing
from hopscope.pages.nethops import TABS

RESEARCHER = access.Visitor("researcher")
SCRIPT = "from hopscope.pages import nethops\nnethops.render()"
FILES = {
    "network": "source,target,p\n1,2,0.9\n2,3,0.8\n1,3,0.4\n3,4,0.7\n4,5,0.6\n5,6,0.9\n4,6,0.5\n",
    "nodes": "node,who,team\n1,Ann,red\n2,Bo,red\n3,Cy,red\n4,Di,blue\n5,Ed,blue\n6,Ed,blue\n",
    "other": "source,target,p\n1,2,0.1\n2,3,0.8\n3,7,0.5\n",
}


@pytest.fixture
def charts(monkeypatch):
    drawn = {}
    monkeypatch.setattr(
        components, "mount", lambda module, **options: drawn.update({module: options["data"]})
    )
    return drawn


@pytest.fixture
def draw(monkeypatch, charts):
    monkeypatch.setattr(access, "current", lambda: RESEARCHER)

    def run(files=FILES, **state):
        app = AppTest.from_string(SCRIPT, default_timeout=600)
        for name, text in files.items():
            state[f"{name}.uploads"] = [uploads.save(f"{name}.csv", text.encode(), RESEARCHER).id]
        for name, value in {"data": "own", "frames": 40, **state}.items():
            app.session_state[f"nethops.{name}"] = value
        assert not app.run().exception
        return app

    return run


def text(app):
    return "\n".join(block.value for block in app.markdown).replace("\\", "")


def test_nodes_are_chosen_and_named_as_on_screen(draw, charts, write):
    app = draw(label="who", statistic="shortest_path", node0="1", node1="3")
    assert app.selectbox("nethops.node0").options == ["Ann", "Bo", "Cy", "Di", "Ed (5)", "Ed (6)"]
    lengths = nethops.animate(nethops.read(write(FILES["network"])), 40).statistic("shortest_path", 1, 3)
    assert words.answer(nethops.STATISTICS["shortest_path"], lengths, ["Ann", "Cy"]) in text(app)
    assert charts["histogram"]["marks"] == {"path": ["1", "3"]}


def test_a_neighbourhood_is_around_a_name_on_screen(draw):
    app = draw(label="who", part="neighbourhood", centre="Ann")
    assert app.selectbox("nethops.label").value == "who" and "3 nodes, 3 possible edges" in text(app)


def test_a_central_node_leads_to_what_would_settle_its_rank(draw, charts):
    app = draw(label="who", tab="Who is central", places=2)
    rows = charts["intervals"]["rows"]
    assert sum(row["chance"] for row in rows) == pytest.approx(2) and len(rows[0]["frames"]) == 40
    assert f"the rank of {rows[0]['name']} by betweenness" in text(
        app.button("nethops:settle-rank").click().run()
    )


def test_setting_the_advised_pair_changes_the_answer_until_it_is_taken_back(draw, charts):
    app = draw(label="who", tab="Measure next", node0="1", node1="3")
    assert "Measure Ann – Cy next" in text(app)
    app.button("nethops:best:('1', '3'):Present").click().run()
    assert "takes 1 step in 100% of networks" in text(app) and "nothing to measure" in text(app)
    assert [series["name"] for series in charts["histogram"]["series"]] == ["These 40 frames", "Before"]
    assert "Measure Ann – Cy next" in text(app.button("nethops:unset:('1', '3')").click().run())


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        ({"tab": "Watch"}, 3),
        ({"tab": "Who is central", "part": "top", "top": 5}, 3),
        ({"tab": "Compare", "versus": "by team"}, 3),
        ({"tab": "Compare", "versus": "file", "compare_statistic": "degree"}, 4),
        ({"tab": "Measure next", "settled": [["1", "2", False]]}, 3),
    ],
)
def test_every_result_goes_into_a_report_with_python_that_runs(
    draw, monkeypatch, write, tmp_path, state, expected
):
    abouts = []
    monkeypatch.setattr(adding, "player", lambda scene, settings, about, key: abouts.append(about()))
    monkeypatch.setattr(adding, "chart", lambda figure, about, key: abouts.append(figure().data and about()))
    monkeypatch.setattr(adding, "table", lambda rows, about, key, **options: abouts.append(about()))
    assert not draw(label="who", seed=3, **state).error and len(abouts) == expected
    for name, content in FILES.items():
        write(content, f"{name}.csv")
    monkeypatch.chdir(tmp_path)
    for about in abouts:
        exec(about.python, made := {})
        assert about.seed == 3 and about.finding and about.citation
        if "comparison" in made and "values" in made:
            assert f"{max(made['comparison'].p_greater, made['comparison'].p_less):.0%}" in about.finding


def test_a_guest_link_carries_the_second_network_only_while_it_shows(draw):
    state = {"nethops.first": "red", "nethops.settled": [["1", "2", True], ["1", "Secret", True]]}
    kept, files = draw(tab="Compare", versus="file").session_state["extract"].cut(state, [])
    assert storing.from_bytes(*files["nethops.other"].values()).summary() == "7 nodes, 3 possible edges"
    kept, files = draw().session_state["extract"].cut(state, [])
    assert kept == {"nethops.settled": [["1", "2", True]]} and list(files) == ["nethops.network"]


def compared(draw, monkeypatch, write, files, **state):
    """The page, and what its player would say of itself in a report. The files are where its Python looks."""
    abouts = []
    monkeypatch.setattr(adding, "player", lambda scene, settings, about, key: abouts.append(about()))
    app = draw(files, tab="Compare", compare_statistic="edges", **state)
    for name, content in files.items():
        monkeypatch.chdir(write(content, f"{name}.csv").parent)
    return app, abouts


def test_a_second_file_is_read_and_cut_as_the_first_was(draw, monkeypatch, write):
    header = "source,target,layer,p,sure\n"
    files = {
        "network": f"{header}a,b,x,0.5,1\nb,c,x,0.5,1\na,c,y,0.5,1\n",
        "other": f"{header}a,b,x,0.5,1\nb,c,y,0.5,1\n",
        "nodes": "node,team\na,red\nb,red\nc,red\nd,red\n",
    }
    app, abouts = compared(draw, monkeypatch, write, files, versus="file")
    app.multiselect("nethops.layers").set_value(["x"])
    next(box for box in app.selectbox if ".column.prob" in str(box.key)).set_value("sure")
    assert "greater in Part of network.csv in 100% of draws" in text(app.run())
    exec(abouts[-1].python, made := {})
    assert (made["second"].nodes, made["second"].probability.tolist()) == (list("abcd"), [1])


def test_layers_of_observations_are_inferred_apart_and_a_guest_gets_both(draw, monkeypatch, write):
    rows = [
        f"{a},{(a + step) % 12},{year},9"
        for year, steps in ((1, [1]), (2, [1, 2]))
        for step in steps
        for a in range(12)
    ]
    app, abouts = compared(
        draw, monkeypatch, write, {"network": "\n".join(["source,target,layer,count", *rows])}
    )
    exec(abouts[-1].python, made := {})
    assert made["comparison"].differences.mean() == pytest.approx(-12, abs=0.5)
    state, files = app.session_state["extract"].cut({"nethops.versus": "by layer", "nethops.first": "1"}, [])
    shared = [
        storing.from_bytes(*files[box].values()).summary() for box in ("nethops.network", "nethops.other")
    ]
    assert shared == ["12 nodes, about 12 edges", "12 nodes, about 24 edges"]
    assert state["nethops.versus"] == "file" and "nethops.first" not in state


def test_a_report_shows_a_models_doubts_beside_the_finding(draw, monkeypatch, write):
    counts = "source,target,count\na,b,3\nb,c,2\n"
    _, abouts = compared(draw, monkeypatch, write, {"network": counts, "other": counts}, versus="file")
    (caution,) = reports.table(pd.DataFrame({"a": [1]}), abouts[-1]).cautions
    assert "cannot identify" in caution


def test_a_comparison_offers_no_statistics_of_the_two_together(draw, monkeypatch):
    offered = []
    monkeypatch.setattr(downloads, "download", lambda label, *rest, **options: offered.append(label))
    for tab, count in (("Watch", 4), ("Compare", 0)):
        app = draw(tab=tab)
        app.session_state["nethops:downloads"] = True
        offered.clear()
        app.run()
        assert "Edges (CSV)" in offered
        assert sum("statistics" in label or "Figure" in label for label in offered) == count


@pytest.mark.parametrize("edges", ["a,b,1\n", "a,b,0\n", "a,b,0.01\nc,d,0.01\n"])
def test_every_tab_takes_the_least_that_a_file_can_hold(draw, edges):
    files = dict.fromkeys(("network", "other"), f"source,target,p\n{edges}")
    for tab in TABS:
        assert not draw(files, tab=tab).error


def run(*arguments):
    result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize("rule", ["max", "exponential"])
def test_two_files_of_weights_are_never_scaled_apart(write, rule):
    texts = [f"source,target,weight\na,b,{k}\nb,c,{2 * k}\n" for k in (1, 2)]
    paths = [write(text, f"{number}.csv") for number, text in enumerate(texts)]
    with pytest.raises(InputError, match="scaled by its own weights"):
        run("compare", *paths, "--rule", rule)
    assert "greater in 1.csv" in run("compare", *paths, "--rule", "exponential", "--mu", 2)


def test_the_commands_take_nodes_whose_names_hold_colons(write):
    ties = write("source,target,p\nGO:1,GO:2,0.5\nGO:2,x,0.5\nGO:1,x,0.5\nGO,1:x,0.5\n", "terms.csv")
    assert "GO:1" in run("hops", ties, "--statistic", "degree:GO:1", "--frames", 20)
    assert "GO:2" in run("measure-next", ties, "--statistic", "shortest_path:GO:1:GO:2", "--absent", "GO:2:x")
    with pytest.raises(InputError, match='"GO" and "1:x" or "GO:1" and "x"'):
        run("hops", ties, "--statistic", "edge:GO:1:x")
    with pytest.raises(InputError, match='no node called "GO:9"'):
        run("hops", ties, "--statistic", "edge:GO:2:GO:9")


def test_the_commands_give_pythons_answers(write, tmp_path):
    first, nodes, second = (write(content, f"{name}.csv") for name, content in FILES.items())
    graph, out = nethops.read(first), tmp_path / "out.csv"
    assert "in the top 2" in run("central", first, "--by", "pagerank", "--top", 2, "--out", out)
    assert pd.read_csv(out).p_top.tolist() == pytest.approx(
        nethops.animate(graph).centrality("pagerank", 2).p_top.tolist()
    )

    said = run(
        "compare", first, second, "--statistic", "edges", "--out", tmp_path / "two.html", "--changes-out", out
    )
    found = nethops.compare(graph, nethops.read(second), "edges", names=[first.name, second.name])
    assert (
        str(found) in said
        and len(pd.read_csv(out)) == len(found.changes)
        and (tmp_path / "two.html").exists()
    )
    with pytest.raises(InputError, match="--differences-out"):
        run("compare", first, second, "--out", out)
    assert "greater in red" in run("compare", first, "--nodes", nodes, "--by", "team")
    with pytest.raises(InputError, match="--between"):
        run("compare", first, "--nodes", nodes, "--by", "who")

    assert "Measure 1 – 3 next" in run("measure-next", first, "--statistic", "shortest_path:1:3")
    assert "1 step in 100%" in run(
        "measure-next", first, "--statistic", "shortest_path:1:3", "--present", "3:1"
    )
