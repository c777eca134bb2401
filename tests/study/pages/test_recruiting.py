"""The Launch and Participants tabs."""

from urllib.parse import parse_qsl, urlsplit

from streamlit.testing.v1 import AppTest

from hopscope.dashboard.shell import access
from hopscope.study import exports, studies
from hopscope.study.drafts import Draft


def opened(tab):
    script = f"""
from hopscope.dashboard.study import {tab}
from hopscope.study import studies
{tab}.show(studies.listed()[0])
"""
    return AppTest.from_string(script, default_timeout=120).run()


def button(page, label):
    return next(one for one in page.button if one.label == label)


def test_every_link_that_launch_offers_is_accepted(launch, caller):
    study = launch(recruitment={"require_id": True})
    page = opened("recruiting")
    links = [page.code[0].value.replace("{{%PROLIFIC_PID%}}", "5f3a")]
    assert page.table[0].value.Code["Completed"] == study.code(study.frozen, "completed")
    page.segmented_control("study.platform").set_value("SONA").run()
    links.append(page.code[0].value.replace("%SURVEY_CODE%", "4711"))
    page.segmented_control("study.platform").set_value("Your own link").run()
    links += page.text_area[0].set_value("P 1\n\nb@example.org").run().code[0].value.splitlines()
    for link in links:
        caller(study, **dict(parse_qsl(urlsplit(link).query))).finish()
    assert exports.approvals(study).splitlines() == ["5f3a", "4711", "P 1", "b@example.org"]
    assert "cannot be an id" in page.text_area[0].set_value("#1").run().error[0].value


def test_a_second_click_on_close_does_not_open_the_study_again(launch):
    launch()
    page = opened("recruiting")
    page.button[0].click().run()
    assert (page.button[0].label, page.button[0].disabled) == ("Close the study", True)
    assert studies.listed()[0].state == "closed"


def test_a_mistyped_name_deletes_nothing_and_says_so(draft):
    draft(name="mine").save()
    page = opened("recruiting")
    button(page, "Delete this study").click().run().text_input[0].set_value("mien")
    button(page, "Delete this study").click()  # AppTest has no fragments, so this keeps the dialog open
    assert "Nothing was deleted" in button(page, "Delete").click().run().error[0].value
    assert studies.listed()


def test_an_action_reaches_the_participant_it_was_drawn_for_and_nobody_after(launch, caller, monkeypatch):
    monkeypatch.setattr(access, "current", lambda: access.Visitor("researcher"))
    study = launch()
    for name in "ab":
        caller(study, PROLIFIC_PID=name).finish()
    page = opened("people")
    page.selectbox[0].select("2 (b)").run()
    assert "Give a reason" in button(page, "Exclude").click().run().run().error[0].value
    caller(study, PROLIFIC_PID="c").finish()
    button(page, "Erase for good").click().run()
    assert exports.approvals(study) == "a\nc\n" and not page.error
    assert (page.selectbox[0].options, page.selectbox[0].value) == (["1 (a)", "3 (c)"], None)
    assert "Erase for good" not in [one.label for one in page.button]


def test_going_live_says_what_would_be_regretted():
    Draft.bundled("demo").with_fields(recruitment={}).save()
    page = button(opened("recruiting"), "Go live…").click().run()
    assert "sample text" in page.warning[0].value and "no quota" in page.markdown[-1].value
