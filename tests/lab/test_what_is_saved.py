"""Which files an analysis keeps, and when other files make another analysis."""

import pytest
from streamlit.testing.v1 import AppTest

from hopscope.dashboard.shell import access
from hopscope.lab import analyses, files
from hopscope.lab.permissions import OWNER, Visitor

ME = Visitor(OWNER)
SAVING = """
import streamlit as st
from hopscope.dashboard.lab import autosave
from hopscope.dashboard.shell import access
autosave.save(st.session_state.setdefault("work", autosave.Work(st.session_state["page"])), access.current())
"""


@pytest.fixture
def saved_after(monkeypatch):
    """Puts files in a page's boxes, one at a time. Gives the names of each analysis's files."""
    monkeypatch.setattr(access, "current", lambda: ME)

    def put(page, data, *steps):
        app = AppTest.from_string(SAVING)
        app.session_state["page"], app.session_state[f"{page}.data"] = page, data
        for box, name in steps:
            app.session_state[f"{page}.{box}.uploads"] = [files.save(name, name.encode(), ME).id]
            assert not app.run().exception
        states = [analyses.load(one.id, ME)[0] for one in analyses.listed(ME)]
        return sorted(
            sorted(files.find(ids[0]).name for key, ids in state.items() if key.endswith(".uploads"))
            for state in states
        )

    return put


def test_next_years_two_files_leave_last_years_analysis_as_it_was(saved_after):
    steps = [(box, f"{box}{year}") for year in (1, 2) for box in ("network", "nodes")]
    assert saved_after("nethops", "own", *steps) == [["network1", "nodes1"], ["network2", "nodes2"]]


@pytest.mark.parametrize(("page", "box"), [("nethops", "other"), ("multiplex", "unobserved")])
def test_a_file_beside_a_data_set_is_kept_and_one_that_it_hides_is_not(saved_after, page, box):
    assert saved_after(page, "a data set", ("network", "hidden"), (box, "beside")) == [["beside"]]
