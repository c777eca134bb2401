"""The editor's forms for own pictures, languages and the way through a study."""

import pytest
from streamlit.testing.v1 import AppTest

from hopscope.dashboard.shell import access
from hopscope.study import studies

SCRIPT = """
import streamlit as st
from hopscope.dashboard.study.editing import flow_form, forms, language_form, stimulus_form, working_copy
from hopscope.dashboard.widgets import errors_shown
from hopscope.study import studies

study = forms.Form(working_copy.of(studies.listed()[0]))
listed = lambda name: [study.at(name, one["(identity)"]) for one in study.value[name]]
conditions, parts = listed("conditions"), listed("parts")
with errors_shown():
    for condition, files in zip(conditions, st.session_state.pop("uploads", ())):
        stimulus_form.add(condition.at("stimulus"), files)
    if st.button("Save"):
        study.copy.save()
stimulus_form.show(conditions[0])
language_form.show(study)
flow_form.only_if(parts[-1])
"""


@pytest.fixture
def editor(draft, fields, monkeypatch):
    monkeypatch.setattr(access, "current", lambda: access.Visitor("researcher"))
    question = {"id": "expert", "type": "choice", "text": "An expert?", "options": ["Yes", "No"]}
    about = {"kind": "survey", "id": "about", "title": "About", "questions": [question]}
    draft(conditions=[{"name": "a"}, {"name": "b"}], parts=[about, *fields["parts"]]).save()
    return AppTest.from_string(SCRIPT, default_timeout=120).run()


def widget(widgets, label):
    return next(one for one in widgets if one.label == label)


def saved(page):
    assert not widget(page.button, "Save").click().run().exception and not page.error
    return studies.listed()[0]


def test_the_template_a_language_and_a_branch_are_set_in_the_screens(editor):
    widget(editor.button, "Start from the template").click().run()
    widget(editor.selectbox, "Language").set_value("de").run()
    widget(editor.text_input, "I do not agree").set_value("Nein").run()
    widget(editor.selectbox, "It depends on").set_value("about › expert").run()
    widget(editor.multiselect, "Show it after any of").set_value(["Yes"]).run()
    version = saved(editor).frozen
    assert (
        version.steps["tasks/link/a"].stimulus.kind == "page" and not version.steps["tasks/link/b"].stimulus
    )
    assert version.steps["(consent)"].questions[0].options == ["Ich stimme der Teilnahme zu", "Nein"]
    assert version.only_if["last"].answers == ["Yes"]


def test_an_upload_replaces_no_file_of_another_condition_or_of_a_network(editor):
    editor.session_state["uploads"] = [{"index.html": b"first"}, {"index.html": b"second"}]
    study = saved(editor.run())
    shown = [
        studies.scene(study.version_id, study.frozen.steps[f"tasks/link/{one}"].stimulus.key) for one in "ab"
    ]
    assert shown == [b"first", b"second"]
    editor.session_state["uploads"] = [{"edges.csv": b"other"}]
    assert "another file called" in editor.run().error[0].value
