from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest

from hopscope.dashboard.shell import access, uploads
from hopscope.dashboard.study.editing import merging
from hopscope.engine import nethops
from hopscope.lab import members, page_state
from hopscope.study import drafts, simulation, studies
from hopscope.study.drafts import Draft
from hopscope.study.questions import TYPES

PAGE = """
from hopscope.dashboard.lab import study_page
from hopscope.pages import study
study_page.draw(study.render)
"""
OTHER_EDGES = b"source,target,probability\nx,y,0.5\ny,z,0.5\n"


@pytest.fixture(autouse=True)
def signed_in(monkeypatch, home):
    members.sign_in_owner("")
    monkeypatch.setattr(access, "current", lambda: access.Visitor("researcher"))


class Tab:
    """The researcher's page in one browser tab."""

    def __init__(self, section=None, state=None, address=None):
        self.page = AppTest.from_string(PAGE, default_timeout=120)
        self.page.query_params.update(address or {})
        for key, value in {"study.tab": "Design", **(state or {})}.items():
            self.page.session_state[key] = value
        self.run()
        if section:
            self.open(section)

    def run(self):
        assert not self.page.run().exception
        return self

    def widget(self, kind, label, index=-1):
        return [one for one in self.page.get(kind) if one.label.replace("\\", "") == label][index]

    def set(self, kind, label, value, index=-1):
        self.widget(kind, label, index).set_value(value)
        return self.run()

    def open(self, section):
        return self.pick("Edit", section, "radio")

    def pick(self, label, option, kind="selectbox"):
        box = self.widget(kind, label)
        shown = next(one for one in box.options if one.replace("\\", "") == option)
        box.set_value(shown)
        return self.run()

    def type(self, label, text):
        kind = "text_input" if any(one.label == label for one in self.page.text_input) else "text_area"
        self.widget(kind, label).set_value(text)
        return self.run()

    def press(self, label):
        [one for one in self.page.button if one.label.replace("\\", "") == label][-1].click()
        return self.run()

    def messages(self, kind):
        return " ".join(one.value for one in self.page.get(kind)).replace("\\", "")

    def save(self):
        assert not self.press("Save").messages("error")
        return stored()

    def upload(self, name, content):
        self.page.session_state["study.added_network.uploads"] = [
            uploads.save(name, content, access.current()).id
        ]
        return self.run()


def stored():
    return Draft.stored(studies.listed()[0]).definition


def task_ids():
    return [task.id for task in stored().blocks[0].tasks]


def test_looking_at_every_form_changes_nothing():
    demo = Draft.bundled("demo")
    demo = demo.with_fields(
        networks={key: one | {"frames": 30} for key, one in demo.fields["networks"].items()}
    )
    before, tab = demo.save(), Tab()
    for section in tab.widget("radio", "Edit").options:
        tab.open(section.replace("\\", ""))
    for task in tab.open("↳ tasks").widget("selectbox", "Task").options:
        tab.pick("Task", task)
    assert tab.save() == demo.definition and studies.listed() == [before]


def test_parts_can_be_added_moved_and_removed(draft):
    draft().save()
    tab = Tab()
    for kind in ("A block of tasks", "A page of text", "A survey, screening or attention check"):
        tab.open("Add a part").pick("Add", kind, "radio").press("Add it")
    tab.press("Remove the survey “survey-1”").open("↳ page-1").press("Earlier")
    tab.open("Add a part").pick("Add", "A second pass of tasks, with free controls", "radio").press("Add it")
    assert [part.id for part in tab.save().parts] == ["tasks", "page-1", "block-1", "tuned-1", "last"]


def test_a_task_takes_what_its_new_kind_needs(draft):
    draft().save()
    tab = Tab("↳ tasks").press("Add a task").pick("About", "Shortest path").pick("Second node", "f")
    assert tab.save().blocks[0].tasks[3].nodes == ["007", "f"]
    assert [
        len(event.nodes) for event in tab.pick("Kind", "Which is likelier?").save().blocks[0].tasks[3].events
    ] == [2, 2]


def test_a_control_acts_once_on_the_item_that_it_was_drawn_for(draft):
    draft().save()
    tab = Tab("↳ tasks").pick("Task", "2. link").press("Later")
    assert tab.widget("selectbox", "Task").options == ["1. isolates", "2. likelier", "3. link"]
    pressed = tab.widget("button", "Remove the task “link”").key
    tab.press("Remove the task “link”").save()
    assert task_ids() == ["isolates", "likelier"] and pressed not in {one.key for one in tab.page.button}


def test_undo_goes_back_step_by_step_also_past_a_save(draft):
    first = draft()
    first.save()
    tab = Tab().type("Title", "Changed").open("↳ tasks").press("Remove the task “isolates”")
    tab.press("Remove the task “link”").save()
    tab.press("Undo").save()
    assert task_ids() == ["link", "likelier"]
    assert tab.press("Undo").press("Undo").save() == first.definition
    assert tab.press("Redo").save().title == "Changed"


def test_typed_text_outlasts_other_tasks_sections_tabs_and_a_new_session(draft):
    draft().save()
    tab = Tab("↳ tasks").type("Note", "First note").pick("Task", "2. link").type("Note", "Second note")
    tab.open("Title and consent").widget("text_area", "Consent").set_value("Typed, then straight to Launch")
    tab.page.session_state["study.tab"] = "Preview"
    assert "not saved" in tab.run().messages("warning")
    saved = Tab().save()
    assert saved.consent == "Typed, then straight to Launch"
    assert [task.note for task in saved.blocks[0].tasks] == ["First note", "Second note", ""]


def test_options_come_back_with_their_type(draft):
    draft().save()
    tab = (
        Tab("↳ last")
        .pick("Type", "One choice")
        .type("Options, one a line", "Tea\nCoffee")
        .pick("Type", "Number")
    )
    assert tab.save().parts[1].questions[0].options == []
    assert tab.pick("Type", "Likert scale").save().parts[1].questions[0].options == ["Tea", "Coffee"]


def test_two_tabs_keep_each_others_changes(draft):
    draft().save()
    mine, other = Tab(), Tab()
    mine.widget("text_area", "Consent").set_value("My consent")
    other.type("Title", "Their title").open("↳ tasks").press("Later").save()
    saved = mine.save()
    assert (saved.consent, saved.title, task_ids()[0]) == ("My consent", "Their title", "link")
    assert mine.widget("text_input", "Title").value == "Their title"
    undone = mine.press("Undo").save()
    assert (undone.consent, undone.title) == ("Do take part.", "Their title")


@pytest.mark.parametrize(("choice", "note"), [("Keep mine", "Mine"), ("Take the saved one", "Theirs")])
def test_a_conflict_shows_both_texts_and_waits_for_a_choice(draft, choice, note):
    draft().save()
    mine = Tab("↳ tasks").type("Note", "Mine")
    Tab("↳ tasks").type("Note", "Theirs").save()
    assert "Nothing was saved" in mine.press("Save").messages("error")
    assert "Block “tasks”, task “isolates”, Note" in mine.messages("warning")
    assert mine.messages("code") == "Mine Theirs"
    assert mine.press(choice).save().blocks[0].tasks[0].note == note


def test_text_for_a_task_that_was_removed_elsewhere_is_not_lost(draft):
    draft().save()
    mine = Tab("↳ tasks").type("Note", "Mine")
    Tab("↳ tasks").press("Remove the task “isolates”").save()
    assert "(removed)" in mine.run().messages("code")
    assert mine.press("Keep mine").save().blocks[0].tasks[0].note == "Mine"


def test_a_study_file_with_a_mistake_stays_as_typed_and_keeps_its_comments(draft):
    source = studies.source_of(draft().save())
    tab = Tab("Study file").type("The whole study as YAML", f"# Mine\n{source}titel: x\n")
    assert "titel" in tab.press("Save").messages("error")
    assert "cannot be read yet" in tab.open("Viewing").messages("info")
    assert tab.open("Study file").widget("text_area", "The whole study as YAML").value.endswith("titel: x\n")
    tab.type("The whole study as YAML", f"# Mine\n{source}").save()
    assert studies.source_of(studies.listed()[0]) == f"# Mine\n{source}"


def test_a_mistake_is_named_as_the_form_names_it(draft):
    draft().save()
    tab = Tab("↳ tasks").type("Name", "two words").press("Save")
    assert tab.messages("error").startswith("Block “tasks”, task “two words”, Name: use up to 60 letters")


def test_edits_that_missed_the_launch_go_into_the_copy(draft):
    study = draft().save()
    tab = Tab().type("Consent", "Too late")
    studies.move(study, "live")
    assert tab.run().press("Copy as a new draft").save().consent == "Too late"
    assert Draft.stored(studies.find(study.name)).definition.consent == "Do take part."


def adding(name, content):
    return Tab("Networks").pick("The study's networks", "Add a network…").upload(name, content)


def test_a_second_file_or_network_of_one_name_leaves_the_first_alone(draft):
    before = draft().save().frozen
    tab = adding("edges.csv", OTHER_EDGES).type("Name", "net").press("Add this network")
    assert 'already has a network called "net"' in tab.messages("error")
    saved = tab.type("Name", "second").press("Add this network").save()
    study = studies.listed()[0]
    assert study.frozen.steps == before.steps
    assert studies.files_of(study)[saved.networks["second"].file] == OTHER_EDGES


def test_two_tabs_may_each_add_a_file_of_one_name(draft):
    draft().save()
    contents = {"mine": OTHER_EDGES, "theirs": OTHER_EDGES + b"x,z,0.1\n"}
    tabs = [
        adding("new.csv", one).type("Name", name).press("Add this network") for name, one in contents.items()
    ]
    tabs[1].save()
    saved, files = tabs[0].save(), studies.files_of(studies.listed()[0])
    assert {name: files[saved.networks[name].file] for name in contents} == contents


def test_unsaved_edits_of_two_tabs_are_both_there_after_a_reload(draft):
    draft().save()
    first, second = Tab("↳ tasks"), Tab("↳ tasks")
    first.type("Note", "From the first")
    second.pick("Task", "2. link").type("Note", "From the second")
    first.type("Name", "renamed").open("Title and consent").type("Title", "Both")
    saved = Tab().save()
    assert saved.title == "Both"
    assert [(task.id, task.note) for task in saved.blocks[0].tasks] == [
        ("renamed", "From the first"),
        ("link", "From the second"),
        ("likelier", ""),
    ]


@pytest.mark.parametrize(("ending", "title"), [("Save", "First"), ("Undo", "A small study")])
def test_one_tabs_save_or_undo_leaves_the_others_unsaved_edits(draft, ending, title):
    draft().save()
    first, second = Tab(), Tab()
    first.type("Title", "First")
    second.type("Consent", "Second")
    first.press(ending)
    saved = Tab().save()
    assert (saved.title, saved.consent) == (title, "Second")


def test_a_task_that_one_tab_saved_is_not_added_again_by_the_other(draft):
    draft().save()
    first, second = Tab("↳ tasks"), Tab()
    first.press("Add a task")
    second.type("Consent", "Second")
    tasks = first.save().blocks[0].tasks
    second.run()
    saved = Tab().save()
    assert (saved.blocks[0].tasks, saved.consent) == (tasks, "Second") and len(tasks) == 4


def test_the_address_of_a_report_brings_back_its_numbers(draft):
    study = draft().save()
    simulation.simulate(study, 6)
    studies.move(study, "live")
    tab = Tab(state={"study.tab": "Report"})
    assert set(tab.page.query_params) == {"name", "tab"}
    tab.set("button_group", "Participants", ["simulated"]).set("toggle", "Unfinished too", True)
    again = Tab(address=tab.page.query_params)
    assert "6 simulated" in again.messages("caption") and again.widget("toggle", "Unfinished too").value
    assert not Tab(address=tab.page.query_params | {"outcome": "x", "participants": "y"}).messages("error")


def test_a_live_study_with_no_arrivals_does_not_show_other_charts(draft):
    study = draft().save()
    simulation.simulate(study, 6)
    assert "From 6 simulated" in Tab(state={"study.tab": "Report"}).messages("caption")
    studies.move(study, "live")
    assert "Nobody has completed" in Tab(state={"study.tab": "Report"}).messages("caption")


edits = st.lists(
    st.tuples(st.sampled_from("abcdef"), st.sampled_from(["edit", "remove", "last"])), max_size=5
)


@given(edits, edits)
def test_a_merge_keeps_every_edit_or_names_it_as_a_conflict(my_edits, their_edits):
    def edited(edits, side):
        parts = {name: {merging.IDENTITY: name, "text": "old"} for name in "abcd"}
        for name, action in edits:
            if action == "edit":
                parts[name] = {merging.IDENTITY: name, "text": side}
            elif (part := parts.pop(name, None)) and action == "last":
                parts[name] = part
        return {"parts": list(parts.values())}

    sides, conflicts = [edited([], ""), edited(my_edits, "mine"), edited(their_edits, "theirs")], set()
    merged = merging.merged(*sides, lambda place, mine, theirs: conflicts.add(place[1]) or mine)
    assert len({part[merging.IDENTITY] for part in merged["parts"]}) == len(merged["parts"])
    for name in "abcdef":
        old, mine, theirs, new = (merging.value_at(one, ("parts", name, "text")) for one in (*sides, merged))
        assert (name in conflicts) == (len({old, mine, theirs}) == 3)
        assert new == (theirs if mine == old else mine)


def test_a_renamed_part_is_followed_by_those_that_refer_to_it(draft, fields):
    draft(parts=[*fields["parts"], {"kind": "block", "id": "again", "repeat": "tasks"}]).save()
    tab = Tab("↳ tasks")
    tab.widget("text_input", "Name", 0).set_value("first")
    assert tab.run().save().parts[2].repeat == "first"


def test_a_truth_can_come_from_an_uploaded_table_in_a_study_with_no_network(draft, fields):
    draft(parts=[fields["parts"][0] | {"tasks": fields["parts"][0]["tasks"][:1]}]).save()
    tab = Tab("↳ tasks").pick("Kind", "Your own questions").pick("Network", "(none)")
    tab.pick("Type", "Probability, 0 to 100").widget("file_uploader", "A table of draws").upload(
        "d.csv", b"x\n1\n2\n3\n4\n"
    )
    assert "with above or below" in tab.run().pick("Column", "x").messages("info")
    tab.set("number_input", "The event: above", 3).open("Networks").press("Remove the network “net”")
    assert not tab.save().networks
    assert studies.listed()[0].frozen.steps["tasks/isolates/all"].truths["question-1"].answer == 25


@pytest.mark.slow
def test_the_german_template_can_be_built_in_the_screens_alone():
    template = Draft.bundled("crossed")
    wanted, (page, training, check, block, last) = template.fields, template.fields["parts"]
    drafts.from_network(nethops.DATASETS["karate"].load(), frames=5)  # as New study does
    tab = (
        Tab(state={"study.preview_beside": False})
        .type("Title", wanted["title"])
        .type("Consent", wanted["consent"])
    )
    tab.open("Language").pick("Language", "German (machine-translated)").open("Networks")
    for name, network in list(wanted["networks"].items())[1:]:
        tab.pick("The study's networks", "Add a network…").upload(
            network["file"], template.files[network["file"]]
        )
        tab.pick("Rule for weights", "trials").set("number_input", "Trials", network["trials"])
        tab.type("Name", name).press("Add this network")

    tab.open("Conditions").set("multiselect", "Networks that rotate", ["a", "b", "c"])
    for index, level in enumerate(wanted["factors"][0]["levels"]):
        (tab.press("Add a condition") if index else tab).type("Name", level["name"])
        tab.pick("View", level.get("player", {}).get("view", "not set")).type(
            "Instructions", level["instructions"]
        )
    tab.press("Start from the template").pick("Design", "within").press("Cross with another factor")
    tab.set("text_input", "Name", "density", 0).type("Name", "sparse").pick("Level", "2. level-2").type(
        "Name", "dense"
    )
    for name in "abc":
        tab.pick(f"In place of {name}", f"{name}-dense")

    def ask(question):
        tab.type("Name", question["id"]).pick("Type", TYPES[question["type"]].title).type(
            "Text", question["text"]
        )
        for field in question.keys() & {"options", "rows"}:
            tab.type(f"{field.capitalize()}, one a line", "\n".join(question[field]))
        return tab

    tab.open("↳ instructions").type("Title", page["title"]).type("Text", page["text"])
    tab.open("↳ practice").set("text_input", "Name", training["id"], 0)
    tab.open("Add a part").pick("Add", "A survey, screening or attention check", "radio").pick(
        "After", "training"
    )
    tab.press("Add it").set("text_input", "Name", check["id"], 0).type("Title", check["title"])
    tab.pick("Purpose", "comprehension").pick("After a wrong answer, go back to", "instructions")
    ask(check["questions"][0]).type("Right answer", "50 von 100")

    old = [task.id for task in stored().blocks[1].tasks]
    tab.open("↳ tasks").set("toggle", "Confidence", True).press("Add a task").type("Name", "new")
    for name in old:
        tab.pick("Task", f"1. {name}").press(f"Remove the task “{name}”")
    tab.type("Name", "links").press("Add a task").type("Name", "link").pick("Kind", "How often? (0 to 100)")
    tab.pick("Second node", "12").pick("In c, for 12", "5").press("Add a task").type("Name", "likelier")
    tab.pick("Kind", "Which is likelier?").set("selectbox", "Node", "8", 0).set(
        "selectbox", "Second node", "9", 0
    )
    tab.pick("Node", "2").pick("Second node", "12").pick("In b, for 2", "3").pick("In b, for 12", "7").pick(
        "In c, for 2", "4"
    )
    for task in block["tasks"][3:]:
        tab.press("Add a task").type("Name", task["id"]).pick("Kind", "Your own questions")
        tab.type("Title", task["title"])
        ask(task["questions"][0])
    tab.pick("Second node", "7").pick("Node", "4")
    tab.set("number_input", "Ich wette: points if it happens", 10)
    for when in ("it happens", "not"):
        tab.set("number_input", f"Ich wette nicht: points if {when}", 4)

    tab.open("↳ questionnaire").type("Title", last["title"])
    ask(last["questions"][0]).pick("Question", "2. comments").set("toggle", "Required", True)
    ask(last["questions"][1]).press("Add a question")
    ask(last["questions"][2]).set("number_input", "Lowest", 0).set("number_input", "Highest", 10)
    tab.open("Networks").pick("The study's networks", "main").press("Remove the network “main”")
    tab.open("Viewing").pick("Colours", "no")
    tab.open("Recruitment").set("number_input", "Quota", 36).set("number_input", "Largest bonus", 2)
    tab.pick("Rule", "proper").save()
    assert studies.listed()[0].frozen.model_dump() == template.check().model_dump()


def test_a_mixed_design_is_built_in_the_forms(draft, fields):
    networks = {name: {"file": "edges.csv", "frames": 30, "seed": seed} for seed, name in enumerate("abAB")}
    task = {"kind": "distribution", "id": "degree", "network": "a", "statistic": "degree", "nodes": ["d"]}
    draft(networks=networks, parts=[fields["parts"][0] | {"tasks": [task]}]).save()
    tab = (
        Tab("Conditions").press("Add a condition").pick("Design", "within").press("Cross with another factor")
    )
    tab.pick("Level", "2. level-2").pick("In place of a", "A").pick("In place of b", "B")
    tab.widget("multiselect", "Networks that rotate").set_value(["a", "b"])
    table = tab.run().page.dataframe[0].value
    assert len(table) == 8 and set(table["1st"]) == {
        f"{view} on {name}" for view in ("animated", "static") for name in "abAB"
    }
    tab.open("↳ tasks").pick("In b, for d", "e").save()
    steps = studies.listed()[0].frozen.steps.values()
    assert {(step.network, step.title[-1]) for step in steps if step.task} == set(
        zip("aAbB", "ddee", strict=True)
    )


def test_unsaved_edits_of_format_1_come_back_and_merge():
    """As the database held them. Never regenerate the file."""
    folder = Path(__file__).parents[1] / "storage" / "format_1"
    study = Draft.read(folder / "study.yaml").with_fields(consent="Saved meanwhile.").save()
    kept = page_state.loads((folder / "unsaved.json").read_text(encoding="utf-8"))
    saved = Tab(state={"study.unsaved": {study.id: kept}}).save()
    assert (saved.title, saved.consent) == ("Typed, and not saved", "Saved meanwhile.")
    assert saved.blocks[0].tasks[0].note == "A note"


@pytest.mark.parametrize(
    ("statistic", "names"), [("isolates", ["animated", "static"]), ("communities", ["anchored", "moving"])]
)
def test_a_second_condition_gives_a_study_that_can_open(draft, statistic, names):
    task = {"kind": "distribution", "id": "count", "statistic": statistic}
    draft(parts=[{"kind": "block", "id": "tasks", "tasks": [task]}]).save()
    Tab("Conditions").press("Add a condition").save()
    assert (studies.listed()[0].frozen.conditions, studies.listed()[0].frozen.refusals) == (names, [])
