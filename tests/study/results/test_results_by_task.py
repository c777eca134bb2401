"""The exploratory tables keep tasks apart, count people, and have every scored task."""

import io
import zipfile

import pytest

from hopscope.dashboard.study import downloads
from hopscope.engine.errors import InputError
from hopscope.study import exports, report, roster, simulation
from hopscope.study.drafts import Draft
from hopscope.study.results import tidy
from hopscope.study.results.analysis import Analysis
from hopscope.study.studies import consent


def own_tasks(**questions):
    tasks = [
        {"kind": "own", "id": name, "title": name, "network": "net", "questions": asked}
        for name, asked in questions.items()
    ]
    return [{"kind": "block", "id": "tasks", "tasks": tasks}]


def section(analysis, chapter, key):
    return next(one for one in report.sections(analysis, chapter) if one.key == key)


def test_two_tasks_questions_of_one_name_stay_apart_and_one_person_is_no_aggregate(launch, caller):
    asked = [{"id": "question-1", "type": "number", "text": "How much?"}]
    study = launch(parts=own_tasks(wait=asked, pay=asked))
    caller(study).answer().answer(**{"question-1": 5}).answer(**{"question-1": 90})
    analysis = report.analyse(study, "live")
    assert analysis.numbers()[["question", "median"]].to_numpy().tolist() == [
        ["wait, question-1", 5],
        ["pay, question-1", 90],
    ]
    with pytest.raises(InputError, match="one person's answer"):
        report.item(analysis, section(analysis, "People", "numbers"))


def test_right_choices_count_each_person_once(launch, caller):
    asked = [
        {"id": name, "type": "choice", "text": "Which?", "options": [*"abc"], "key": "a"} for name in "wxyz"
    ]
    study = launch(parts=own_tasks(quiz=asked))
    for answer in "ab":
        caller(study).answer().answer(w=answer)
    row = report.analyse(study).comparisons().iloc[0]
    assert (row["n"], row["mean"]) == (2, 87.5) and row["low"] < 30


def invented(name, count):
    version = Draft.bundled(name).check()
    answers = simulation.invent(version, count).scored()
    return Analysis(version, tidy.participants(answers), tidy.answers(answers))


def test_picking_nodes_has_its_accuracy_and_its_effects():
    analysis = invented("crossed", 12)
    scores = (
        section(analysis, "Accuracy", "scores").table.query("task == 'hub'").set_index("condition")["mean"]
    )
    given = (
        analysis.tasks.query("task == 'hub'")
        .dropna(subset="score")
        .groupby(["condition", "participant"])
        .score
    )
    assert scores.to_dict() == pytest.approx((100 * given.first().groupby("condition").mean()).to_dict())
    assert "hub" in set(analysis.condition_effects().task)
    truths = tidy.questions(analysis.version).dropna(subset="truth")
    assert truths.groupby(["part", "task", "question", "network"]).truth.nunique().max() == 1


def test_a_difference_between_groups_rests_on_the_smaller():
    analysis = invented("demo", 6)
    item = report.item(analysis, section(analysis, "Effects", "conditions"))
    assert item.cautions == ("This rests on very few people: 3 in its smallest group.",)


def test_somebody_who_declined_took_no_place_even_once_erased(launch, caller):
    study = launch()
    caller(study).answer(consent="I do not agree")
    caller(study).finish()
    roster.erase(study, 1)
    analysis = report.analyse(study)
    assert analysis.flow_chart().then.dropna().tolist() == ["did not consent"]
    assert analysis.flow().drop(columns="condition").sum().to_dict() == {"completed": 1}


def test_completion_codes_go_only_to_an_editor_who_asks(launch):
    study = launch(recruitment={"endings": {"completed": {"code": "WORTH5"}}})

    def has_code(file, **query):
        with zipfile.ZipFile(io.BytesIO(downloads.content(study, file, query))) as packed:
            found = any(b"WORTH5" in packed.read(name) for name in packed.namelist())
        assert found == bool(downloads.restricted(file, query))
        return found

    assert not has_code("data.zip") and not has_code("design.zip")
    assert has_code("data.zip", ids="True") and has_code("design.zip", codes="True")
    assert not any(b"WORTH5" in content for content in exports.files(study).values())


def test_the_sample_consent_is_noticed(launch):
    assert consent.warnings(Draft.bundled("demo").save()) and not consent.warnings(launch())
