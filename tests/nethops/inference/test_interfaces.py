"""Inference on the page, in a guest link and from the command."""

import json

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest
from typer.testing import CliRunner

from hopscope.commands import tree
from hopscope.dashboard.shell import access
from hopscope.engine import nethops
from hopscope.engine.nethops.data import storing
from hopscope.lab import files
from hopscope.lab.permissions import OWNER, Visitor

ME = Visitor(OWNER)
PAGE = """
import streamlit as st
from hopscope.dashboard.nethops import data, extract, recipes
whole, name = data.choose(st.container())
st.session_state["graph"] = graph = data.choose_part(whole)
st.session_state["python"] = recipes.program()
extract.offer(graph, name, {}, {})
"""


@pytest.fixture
def opened(monkeypatch):
    monkeypatch.setattr(access, "current", lambda: ME)

    def open_page(name, content, **state):
        app = AppTest.from_string(PAGE, default_timeout=120)
        state = {
            "nethops.data": "own",
            **state,
            "nethops.network.uploads": [files.save(name, content, ME).id],
        }
        for key, value in state.items():
            app.session_state[key] = value
        assert not app.run().exception
        return app

    return open_page


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def test_counts_open_inferred_and_the_pages_python_rebuilds_the_graph(opened, seen, write, monkeypatch):
    app = opened("seen.csv", seen.to_csv(index=False).encode(), **{"nethops.part": "top", "nethops.top": 30})
    assert labelled(app.selectbox, "Model").options[0] == "A mixture of rates (suggested)"
    labelled(app.number_input, "Out of how many trials?").set_value(3).run()
    assert any("Trials are independent" in text.value for text in app.markdown)
    monkeypatch.chdir(write(seen.to_csv(index=False), "seen.csv").parent)
    exec(app.session_state["python"], made := {"nethops": nethops})
    assert len(made["graph"].nodes) == 30
    np.testing.assert_allclose(
        made["graph"].expected_degree(), app.session_state["graph"].expected_degree(), rtol=1e-3
    )

    labelled(app.selectbox, "The values are").set_value("max").run()
    assert (
        any("Assumed that p" in text.value for text in app.caption)
        and not app.session_state["graph"].posterior
    )


def test_a_guest_gets_the_doubts_and_none_of_the_observations(opened):
    named = np.random.default_rng(0).integers(20, size=(90, 2))
    survey = pd.DataFrame({"respondent": named[:, 0], "source": named[:, 0], "target": named[:, 1]})
    app = opened("survey.csv", survey.assign(type=["secret", "other"] * 45).to_csv(index=False).encode())
    questions = labelled(app.multiselect, "Questions")
    questions.set_value(["secret"]).run()
    state, cut = app.session_state["extract"].cut({questions.key: ["secret"]}, [])
    ((name, content),) = cut["nethops.network"].items()
    graph = storing.from_bytes(content)
    assert "secret" not in json.dumps([state, graph.notes, graph.doubts]) and graph.observations is None
    guest = opened(name, content)
    assert guest.session_state["graph"].fingerprint == app.session_state["graph"].fingerprint
    assert guest.warning[0].value == app.warning[0].value and "cannot identify" in guest.warning[0].value


def test_the_command_writes_a_network_that_the_others_read(seen, write, monkeypatch):
    monkeypatch.chdir(write(seen.to_csv(index=False), "seen.csv").parent)
    result = CliRunner().invoke(tree.app, ["infer", "seen.csv", "--trials", "3"])
    assert result.exit_code == 0 and "hit rate" in result.output and "cannot test the model" in result.output
    assert nethops.read("seen.npz").summary() in result.output
    assert CliRunner().invoke(tree.app, ["infer", "seen.csv", "--out", "pairs.csv"]).exit_code == 0
    assert list(pd.read_csv("pairs.csv")) == ["source", "target", "probability"]


def test_a_failed_check_goes_with_the_graph_to_a_guest(opened):
    app = opened("counts.csv", b"source,target,count\na,b,900\nb,c,3\nc,d,90000\nd,e,40\n")
    _, cut = app.session_state["extract"].cut({}, [])
    assert "fits its data poorly" in storing.from_bytes(*cut["nethops.network"].values()).doubts[-1]


def test_a_failed_check_goes_with_the_graph_into_its_file(tmp_path):
    counts = pd.DataFrame({"source": [*"abcd"], "target": [*"bcde"], "count": [900, 3, 90000, 40]})
    nethops.infer(counts).save(tmp_path / "ties.npz")
    assert "fits its data poorly" in nethops.read(tmp_path / "ties.npz").doubts[-1]


def test_playing_a_saved_network_tells_of_its_doubts(seen, tmp_path):
    nethops.infer(seen.assign(count=1), trials=1).save(file := tmp_path / "seen.npz")
    arguments = ["hops", str(file), "--frames", "2", "--out", str(tmp_path / "seen.html")]
    assert "cannot identify" in CliRunner().invoke(tree.app, arguments).output
