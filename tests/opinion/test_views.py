"""Views drawn from the page's keys alone, as a shared link draws them."""

import json

import pytest
from streamlit.testing.v1 import AppTest

from hopscope.dashboard import components
from hopscope.dashboard.shell import access, uploads
from hopscope.engine import opinion

SCRIPT = """
from hopscope.dashboard.widgets import errors_shown
from hopscope.pages import opinion
with errors_shown():
    opinion.render()
"""
RESEARCHER = access.Visitor("researcher")
TIES = "source,target\na,b\nb,c\nc,d\n"


@pytest.fixture
def draw(monkeypatch):
    monkeypatch.setattr(access, "current", lambda: RESEARCHER)
    monkeypatch.setattr(components, "mount", lambda *arguments, **options: None)

    def drawn(network=None, states=None, **state):
        app = AppTest.from_string(SCRIPT, default_timeout=300)
        for name, text in (("network", network), ("states", states)):
            if text:
                state |= {"data": "own", f"{name}.uploads": [upload(f"{name}.csv", text)]}
        for name, value in state.items():
            app.session_state[f"opinion.{name}"] = value
        assert not app.run().exception
        return app

    return drawn


def upload(name, text):
    return uploads.save(name, text.encode(), RESEARCHER).id


def says(app, words):
    return any(
        words in text.value.replace("\\", "")
        for text in (*app.markdown, *app.caption, *app.warning, *app.error)
    )


@pytest.mark.parametrize(
    ("state", "sign"),
    [
        ({"step": "3"}, "No alarm"),
        ({"simulation": {"model": "cascade", "steps": 5}}, "ranking"),
        ({"tab": "Detectors", "simulation": {"model": "voter", "steps": 60}}, "the brighter"),
        ({"tab": "Detectors", "simulation": {"model": "voter", "steps": 60}, "known": ["9"]}, "1 known"),
        (
            {"tab": "Detectors", "simulation": {"model": "voter", "steps": 90}, "plant": True},
            "known anomalies",
        ),
        ({"tab": "Spread"}, "Changes follow the ties (p = 0.001)"),
        ({"tab": "Distances", "measures": ["jaccard"], "matrix": True}, "How far"),
        ({"tab": "Forecast", "method": "analogues", "horizon": 2}, "In 2 steps"),
        ({"tab": "Seeds", "seed_model": "polar_wave", "seeds": 3, "rivals": "1, 2"}, "the 3 ringed"),
    ],
)
def test_a_view_is_drawn_from_its_keys(draw, state, sign):
    app = draw(**state)
    assert says(app, sign) and not app.error
    kept = {name: app.session_state[f"opinion.{name}"] for name in state}
    assert json.loads(json.dumps(kept)) == state


def test_codes_are_asked_about_until_each_has_its_state(draw):
    app = draw(TIES, "time,a,b,c,d\n1,1,2,3,3\n2,2,1,3,1\n")
    assert says(app, "could be codes")
    app.session_state["opinion.map.2"], app.session_state["opinion.map.3"] = "0", "+1"
    assert says(app.run(), "Say which state each of these is, too: 1.")
    app.session_state["opinion.map.1"] = "−1"
    assert says(app.run(), "4 nodes at 2 times") and not app.warning


def test_unclear_dates_are_settled_on_the_page(draw):
    app = draw(TIES, "time,a,b,c,d\n01/02/2015,1,0,0,1\n02/01/2015,1,1,0,1\n")
    assert says(app, "could be 2 January or 1 February")
    app.radio(key="opinion.day_first").set_value(True).run()
    assert app.selectbox(key="opinion:step shown").options == ["01/02/2015"]


def test_the_monitor_stays_only_on_a_step_that_somebody_chose(draw):
    app = draw(TIES, "time,a,b,c,d\n1,0,0,0,0\n2,1,0,0,0\n3,1,0,0,0\n")
    files = app.session_state["opinion.states.uploads"]
    app.session_state["opinion.states.uploads"] = [*files, upload("more.csv", "time,a,b,c,d\n4,-1,1,1,1\n")]
    assert app.run().selectbox(key="opinion:step shown").value == "4"
    app.selectbox(key="opinion:step shown").set_value("2").run()
    assert app.run().selectbox(key="opinion:step shown").value == app.session_state["opinion.step"] == "2"


def test_a_simulation_says_where_it_starts(draw):
    files = (TIES, "time,a,b,c,d\n1,0,0,0,0\n2,1,0,0,0\n")
    assert says(draw(*files, tab="Simulate"), "starts from the states at 2")
    assert says(draw(*files, tab="Simulate", model="voter"), "the opinions in the data play no part")


def test_the_nodes_behind_a_step_are_counted_and_all_are_offered(draw):
    step = opinion.monitor(opinion.DATASETS[0].load()).query("alarm and reason == 'locality'").iloc[0]
    app = draw(step=str(step.name))
    behind, choice = len(step["nodes"]), app.get_by_key("opinion:nodes shown")
    assert choice.options[0] == f"The {behind} least expected of {step['counted']}"
    assert app.dataframe[0].value["node"].tolist() == step["nodes"]
    assert len(choice.set_value("counted").run().dataframe[0].value) == step["counted"]
    assert len(draw(step=str(step.name), nodes="all").dataframe[0].value) == step["changes"]


PAIR = "source,target\na,b\n"
SMALLEST = {
    "one time": (PAIR, "time,a,b\n1,1,-1\n"),
    "one change": (PAIR, "time,a,b\n1,1,-1\n2,1,1\n"),
    "no change": (TIES, "time,a,b,c,d\n1,0,0,0,0\n2,0,0,0,0\n3,0,0,0,0\n4,0,0,0,0\n"),
    "all change": (TIES, "time,a,b,c,d\n1,1,0,0,-1\n2,-1,1,1,1\n3,0,0,0,0\n4,1,1,0,0\n"),
    "a scale with gaps": (TIES, "time,a,b,c,d\n1,1,2,5,\n2,2,2,4,\n3,3,,4,1\n"),
}
ONLY_ONE = "states at two times or more"


@pytest.mark.parametrize(
    ("files", "view", "sign"),
    [
        *(
            ("one time", {"tab": tab}, ONLY_ONE)
            for tab in ("Monitor", "Spread", "Play", "Forecast", "Detectors")
        ),
        ("one time", {"tab": "Simulate"}, "starts from the states at 1"),
        ("one time", {"tab": "Seeds"}, "reach **1 of 2 nodes**"),
        ("one time", {"tab": "Long run"}, "they end up agreeing"),
        (
            "one time",
            {"simulation": {"model": "voter", "steps": 1, "start": "last", "rate": 0}},
            "No node ever",
        ),
        ("one change", {}, "One node changed: too few to judge"),
        ("one change", {"tab": "Spread"}, "no clear sign that changes follow the ties (p = 1)"),
        ("one change", {"tab": "Forecast"}, "too short to test"),
        ("one change", {"tab": "Play", "playing": "forecast"}, "1 step after 2"),
        ("one change", {"tab": "Detectors", "known": ["2"]}, "both anomalous and ordinary"),
        ("one change", {"tab": "Seeds", "seeds": 50}, "from 1 to 2, not 50"),
        ("no change", {}, "No node ever changes"),
        ("no change", {"tab": "Spread"}, "no spread to test"),
        ("no change", {"tab": "Forecast"}, "about **0 nodes**"),
        ("no change", {"tab": "Detectors"}, "the brighter"),
        ("no change", {"tab": "Detectors", "plant": True}, "at least 10 changes"),
        ("all change", {"step": "4"}, "Two nodes changed: too few to judge"),
        ("all change", {"tab": "Detectors", "known": ["2"]}, "1 known"),
        ("all change", {"tab": "Distances", "measures": []}, "How far"),
        ("all change", {"tab": "Seeds", "seed_model": "polar_wave", "rivals": "a, b"}, "the 1 ringed"),
        ("a scale with gaps", {"step": "3"}, "One node changed"),
        ("a scale with gaps", {"tab": "Play"}, "three bands: below 3, 3, above 3"),
        ("a scale with gaps", {"tab": "Forecast"}, "In 1 step"),
        ("a scale with gaps", {"tab": "Spread"}, "lay the way that it moved"),
    ],
)
def test_the_least_that_a_file_can_hold(draw, files, view, sign):
    app = draw(*SMALLEST[files], **view)
    assert says(app, sign) and all(sign in error.value.replace("\\", "") for error in app.error)


def test_the_distances_of_a_tiny_series(draw):
    app = draw(*SMALLEST["all change"], tab="Distances", matrix=True)
    assert app.dataframe[-1].value["Hamming"].tolist() == [4, 4, 2] and not app.error


def test_a_followed_files_columns_are_chosen_on_the_page(draw, tmp_path):
    log = tmp_path / "log.csv"
    rows = (f"{node},{at},{int(at > place)},-1" for at in range(4) for place, node in enumerate("abcd"))
    log.write_text("\n".join(["pupil,visit,smokes,mood", *rows, ""]))
    app = draw(TIES, follow=str(log))
    assert says(app, "Say which columns of log.csv hold the time and the state")
    app.selectbox(key="opinion.time_column").set_value("visit")
    app.selectbox(key="opinion.state_column").set_value("smokes").run()
    reopened = draw(TIES, follow=str(log), time_column="visit", state_column="smokes")
    for view in (app, reopened):
        assert says(view, "4 nodes at 4 times") and not view.error
        assert view.selectbox(key="opinion.state_column").value == "smokes"
