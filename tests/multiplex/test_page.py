"""The link prediction page: its logic through AppTest, and what needs a reload or the player in a browser."""

import json
import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from hopscope.dashboard.multiplex import background
from hopscope.dashboard.shell import access, uploads
from hopscope.engine import multiplex
from hopscope.engine.runtime.jobs import Jobs

RESEARCHER = access.Visitor("researcher")
SCRIPT = """
from hopscope.dashboard.widgets import errors_shown
from hopscope.pages import multiplex
with errors_shown():
    multiplex.render()
"""


@pytest.fixture
def draw(monkeypatch):
    """Draws the page in a fresh session from its state alone, and waits for its jobs."""
    monkeypatch.setattr(access, "current", lambda: RESEARCHER)
    monkeypatch.setattr(background, "JOBS", Jobs())
    monkeypatch.setattr(background, "_PATIENCE_SECONDS", 300)

    def run(**state):
        app = AppTest.from_string(SCRIPT, default_timeout=600)
        for name, value in state.items():
            app.session_state[name if "." in name else f"multiplex.{name}"] = value
        assert not app.run().exception
        return app

    return run


def own(text):
    return {
        "data": "own",
        "multiplex.network.uploads": [uploads.save("ties.csv", text.encode(), RESEARCHER).id],
    }


def words(app):
    return " ".join(
        element.value for kind in (app.markdown, app.caption, app.error, app.warning) for element in kind
    )


def test_it_opens_on_the_examples_predictions_and_its_state_restores_it(draw, department):
    app = draw()
    pd.testing.assert_frame_equal(
        app.dataframe[0].value, multiplex.fit(department, missing_share=0.2).top(100, reasons=True)
    )
    assert "guesses" in words(app)
    app.multiselect("multiplex.layers").select("lunch")
    shown = app.selectbox("multiplex.node").select("Ada").run().dataframe[0].value
    assert set(shown["layer"]) == {"lunch"} and shown[["source", "target"]].eq("Ada").any(axis=1).all()
    state = {key: value for key, value in app.session_state.to_dict().items() if key.startswith("multiplex.")}
    pd.testing.assert_frame_equal(draw(**json.loads(json.dumps(state))).dataframe[0].value, shown)


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        ({"tab": "Reliability"}, "the probabilities came true"),
        ({"tab": "Doubtful links"}, "check them first"),
        ({"tab": "Compare methods", "methods": ["other-layers", "mell"], "shares": [0.8]}, "for MELL"),
        ({"tab": "Sensitivity", "method": "multitensor", "repeats": 1}, "hardly matters"),
        ({"tab": "Layers"}, "overlaps"),
        ({"tab": "Embedding", "method": "mell", "steps": 10}, "correlation of"),
        ({"data": "messages", "node": "Nobody"}, "likeliest in the next"),
        ({"data": "messages", "tab": "Back-test", "backtest_slices": 1}, "repeating the last slice"),
    ],
)
def test_each_tab_draws_its_result(draw, state, expected):
    app = draw(**state)
    assert expected in words(app) and not app.error


def test_own_files_with_few_edges_odd_names_or_a_bad_line(draw):
    rows = "".join(f"**bold**,<b>{node}</b>,={node + step}\n" for node in range(6) for step in (1, 2))
    app = draw(**own(f"layer,source,target\n{rows}"))
    assert "too few edges to evaluate" in words(app) and "**bold**" in app.get("plotly_chart")[0].proto.spec
    assert "<b>" not in json.dumps(json.loads(app.get("plotly_chart")[0].proto.spec))
    assert r"row 3\: \"target\" is empty" in words(
        draw(**own("layer,source,target\nwork,Ada,Bo\nwork,Cy,\n"))
    )


def test_own_files_get_a_ranking_until_the_share_is_stated(draw, department):
    app = draw(**own(department.to_pandas().to_csv(index=False)))
    pd.testing.assert_frame_equal(app.dataframe[-1].value, multiplex.fit(department).top(100, reasons=True))
    assert app.button("multiplex:watch").disabled and "This is a ranking" in words(app)
    app.number_input("multiplex.missing_percent").set_value(10).run()
    assert "probability" in app.dataframe[-1].value and not app.warning
    assert "contradict" in app.number_input("multiplex.missing_percent").set_value(70).run().warning[0].value


def test_the_examples_share_does_not_reach_the_next_network(draw, department):
    app = draw()
    for name, value in own(department.to_pandas().to_csv(index=False)).items():
        app.session_state[name if "." in name else f"multiplex.{name}"] = value
    assert "probability" not in app.run().dataframe[-1].value


def test_it_asks_about_those_who_sent_nothing(draw, survey):
    state = own(survey.observed.to_pandas().to_csv(index=False))
    app = draw(**state)
    assert "Did everyone answer" in words(app)
    shown = app.button("multiplex:They did not answer").click().run().dataframe[-1].value
    assert shown["source"].isin(survey.silent).all() and "probability" in shown
    assert "Did everyone answer" not in words(app) and "same pattern" in words(app)
    assert "Did everyone answer" not in words(
        draw(**state).button("multiplex:They really send no ties").click().run()
    )


def test_compare_methods_uses_the_expert_settings(draw, department):
    state = {"tab": "Compare methods", "method": "multitensor", "methods": ["multitensor"], "shares": [0.8]}
    shown = draw(**state, communities=2).dataframe[0].value["auc_all"]
    assert shown.equals(
        multiplex.evaluate(department, "multitensor", repeats=2, communities=2).summary["auc_all"]
    )


def as_a_guest_sees(app, draw):
    state = app.session_state.to_dict()
    own_state = {key: value for key, value in state.items() if key.startswith("multiplex.")}
    cut, files = state["extract"].cut({k: v for k, v in own_state.items() if not k.endswith(".uploads")}, [])
    for key, contents in files.items():
        cut[f"{key}.uploads"] = [uploads.save(*file, RESEARCHER).id for file in contents.items()]
    return draw(**cut), b"".join(content for contents in files.values() for content in contents.values())


@pytest.mark.slow
def test_a_guest_gets_the_same_predictions_from_only_what_they_rest_on(draw, survey):
    edges = survey.observed.to_pandas().assign(weight=lambda rows: rows.index % 7 + 1, remark="private")
    people = pd.DataFrame(
        {"id": range(61), "office": [*survey.office, 0], "phone": [f"tel{i}" for i in range(61)]}
    )
    checked = multiplex.fit(survey.observed, "other-layers", nonrespondents=survey.silent).top(5)
    state = own(edges.to_csv(index=False)) | {"direction": "directed", "nonrespondents": survey.silent}
    state["multiplex.network.uploads"].append(
        uploads.save("nodes.csv", people.to_csv(index=False).encode(), RESEARCHER).id
    )
    state["multiplex.non_edges.uploads"] = [
        uploads.save("no.csv", checked.to_csv(index=False).encode(), RESEARCHER).id
    ]
    app = draw(**state)
    guest, carried = as_a_guest_sees(app, draw)
    pd.testing.assert_frame_equal(guest.dataframe[-1].value, app.dataframe[-1].value)
    assert b"office" in carried and b"private" not in carried and b"tel7" not in carried


@pytest.mark.parametrize("period", ["day", "week", "month", "quarter"])
def test_a_guest_gets_the_same_slices(draw, department, period):
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(range(len(department.edges)), "D")
    rows = department.to_pandas().drop(columns="layer").assign(date=days.strftime("%Y-%m-%d"))[:280]
    app = draw(**own(rows.drop(index=[5, 6]).to_csv(index=False)), period=period, tab="Layers")
    pd.testing.assert_frame_equal(as_a_guest_sees(app, draw)[0].dataframe[-1].value, app.dataframe[-1].value)


def test_a_file_of_pairs_that_fails_is_in_sight(draw):
    pairs = uploads.save("pairs.csv", b"source,target\nnobody,else\n", RESEARCHER)
    app = draw(data="department", **{"multiplex.unobserved.uploads": [pairs.id]})
    assert "nobody" in app.error[0].value and app.sidebar.expander[0].proto.expanded


def test_a_time_column_makes_a_forecast(draw):
    months = multiplex.examples.messages().to_pandas().rename(columns={"layer": "date"})
    app = draw(**own(months.to_csv(index=False)), period="quarter")
    assert "Also in 2025Q4" in app.get("plotly_chart")[0].proto.spec


@pytest.fixture
def links_page(server, page):
    page.goto(server.login_url)
    page.goto(f"{server.url}/links")
    expect(page.get_by_text("likeliest to be missing")).to_be_visible(timeout=240_000)
    return page


@pytest.mark.browser
def test_predicted_links_open_as_nethops(links_page, server, department):
    links_page.get_by_role("button", name="Watch as NetHOPs").click()
    links_page.wait_for_url("**/playback*")
    expect(links_page.get_by_text("Each frame is one way it could be")).to_contain_text("4 layers")
    links_page.wait_for_url("**analysis=*")
    links_page.reload()
    expect(links_page.get_by_text("The data is simulated.")).to_be_visible()
    played = pd.read_csv(next(server.home.glob("uploads/*/file/simulated-predicted-links.csv"))).dropna()
    observed = department.has(department.locate(played))
    assert observed.sum() == len(department.edges) and (played["probability"][observed] == 1).all()
    assert played["probability"].to_numpy() == pytest.approx(
        multiplex.fit(department, missing_share=0.2).probability(played), abs=1e-3
    )
    assert played["probability"][~observed].sum() > 0.8 * len(department.edges) / 4


@pytest.mark.browser
def test_an_evaluation_survives_a_reload_and_can_be_stopped(links_page, drive):
    app = drive(links_page).choose("Method", "MELL").click("Compare methods", "radio")
    links_page.get_by_text("Expert settings").click()
    # At their highest, these leave the first row quick, and make the others outlast this test many times over.
    for name, value in {"Dimensions": "256", "Negatives": "32", "Training steps": "5000"}.items():
        app.settle()
        expect(links_page.get_by_text("Means of 2 repeats")).to_be_visible()
        links_page.get_by_role("spinbutton", name=name).fill(value)
        links_page.get_by_role("spinbutton", name=name).press("Enter")
    expect(links_page.get_by_text(re.compile(r"Row (?!1 )\d+ of 16"))).to_be_visible()
    links_page.reload()
    assert not links_page.get_by_text("of 16").inner_text().startswith("Row 1 ")
    expect(links_page.get_by_test_id("stDataFrame")).to_contain_text("Stack")  # the rows so far
    links_page.get_by_role("button", name="stop Stop").or_(
        links_page.get_by_role("button", name="Stop", exact=True)
    ).click()
    expect(links_page.get_by_role("button", name="Start again")).to_be_visible()


def test_a_node_table_of_any_name_brings_newcomers_whose_predictions_are_drawn(draw):
    ties = "source,target\n" + "".join(f"n{i},n{(i + step) % 30}\n" for i in range(30) for step in (1, 2, 3))
    people = "id,team\n" + "".join(f"n{i},{'ab'[i // 16]}\n" for i in range(32))
    table = {"multiplex.nodes.uploads": [uploads.save("people.csv", people.encode(), RESEARCHER).id]}
    app = draw(**own(ties), **table, newcomers=True)
    assert "32 nodes" in words(app)
    layout = json.loads(app.get("plotly_chart")[0].proto.spec)["layout"]
    assert not layout["title"]["subtitle"]["text"].startswith("0 ") and len(layout["shapes"]) > 1
