"""The plan that going live records, its exclusion rules, and what the report says of both."""

import hashlib

import pytest
import sqlalchemy as sa

from hopscope.study import exports, preregistration, report, roster, simulation, studies
from hopscope.study.results import history
from hopscope.study.running import participation
from hopscope.study.storage import database, schema

GIVEN = {"balls": {"lowest": 0, "counts": [20]}, "percent": 40}
TWO = [{"name": "still", "player": {"alpha": 1}}, {"name": "loose", "player": {"alpha": 0.2, "hulls": True}}]


def main_result(study, sources=("live",), **options):
    return report.sections(report.analyse(study, sources, **options), "Result")[0]


def test_going_live_records_the_plan_once(storage, draft):
    plan = {"hypothesis": "Loose nodes mislead.", "exclusions": {"least_task_seconds": 2.5}}
    study = studies.set_quota(draft(conditions=TWO, analysis=plan).save(), 40)
    assert preregistration.recorded(studies.move(study, "pilot")) is None
    preview = preregistration.text(study)
    recorded = preregistration.recorded(study := studies.move(study, "live"))
    assert (recorded.text, recorded.sha256) == (preview, hashlib.sha256(preview.encode()).hexdigest())
    for fact in (
        "Loose nodes mislead.",
        "stops at 40",
        "below 2.5 s",
        "loose − still",
        "1 in still; 0.2 in loose",
    ):
        assert fact in preview
    assert "Community hulls are off in still; on in loose" in preview
    study = studies.move(studies.set_quota(studies.move(study, "closed"), 80), "live")
    assert preregistration.recorded(study) == recorded


def test_the_plan_tells_other_frames_apart(draft):
    first, second = (draft(networks={"net": {"file": "edges.csv", "seed": seed}}).save() for seed in (0, 1))
    assert preregistration.text(first) != preregistration.text(second)


def test_a_study_that_was_live_before_plans_were_recorded_claims_none(launch, caller):
    caller(study := launch(conditions=TWO)).finish()
    with database.writing() as connection:
        connection.execute(sa.delete(schema.plans))
    study = studies.move(studies.move(study, "closed"), "live")
    assert "It is no preregistration" in preregistration.text(study)
    assert "not fixed in advance" in main_result(study).text


def test_whoever_finishes_over_the_quota_is_no_departure_from_the_plan(launch, caller):
    study = launch(recruitment={"quota": 1})
    late = caller(study).answer()
    with database.writing() as connection:
        connection.execute(sa.update(schema.participants).values(status="idle"))
    caller(study).finish()
    late.finish()
    analysis = report.analyse(study)
    assert len(analysis.participants) == 2 and not history.departures(analysis)


def test_the_report_marks_what_was_changed_after_going_live(launch, caller):
    study = launch(conditions=TWO, recruitment={"quota": 2})
    for _ in range(2):
        caller(study).finish()
    section = main_result(study)
    assert not section.cautions and "This follows the plan" in section.text
    assert preregistration.recorded(study).sha256[:16] in section.text

    studies.set_quota(study, 9)
    roster.exclude(study, 1, "An outlier")
    simulation.simulate(study, 2)
    section = main_result(study, ["live", "simulated"], unfinished=True)
    assert "This departs from the plan" in section.text
    marks = (
        "unfinished: true",
        "Simulated participants are pooled",
        "from 2 to 9",
        "has 2",
        "excluded by hand",
    )
    for mark, caution in zip(marks, section.cautions, strict=True):
        assert mark in caution
    assert "1 participant excluded by hand" in report.methods_text(report.analyse(study))


def test_the_flow_chart_and_the_methods_account_for_everybody(draft):
    study = draft(conditions=TWO, analysis={"exclusions": {"least_task_seconds": 20}}).save()
    simulation.simulate(study, 40, simulation.Crowd(dropout=0.2))
    analysis = report.analyse(study, ["simulated"])
    everybody = analysis.everybody
    left, fast = (everybody.status == "idle").sum(), (everybody.excluded == "Rule: too fast").sum()
    assert left and fast and analysis.tasks.groupby("participant").seconds.median().min() >= 20
    assert analysis.flow_chart().fillna("").to_numpy().tolist() == [
        ["Answered the consent page", "", 40],
        ["Consented", "", 40],
        ["Consented", "left before the end", left],
        ["Completed", "", 40 - left],
        ["Completed", "excluded as too fast", fast],
        ["Analysed", "", 40 - left - fast],
    ]
    methods = report.methods_text(analysis)
    assert f"{40 - left - fast} simulated participants were analysed" in methods
    assert f"excluded as too fast: {fast}" in methods and "Satterthwaite, F. E." in methods
    assert "Holm" not in methods


@pytest.mark.parametrize("planned", [False, True])
def test_the_rules_reach_those_who_left_when_their_answers_count(draft, planned):
    plan = {"unfinished": planned, "exclusions": {"least_task_seconds": 20}}
    study = draft(conditions=TWO, analysis=plan).save()
    simulation.simulate(study, 30, simulation.Crowd(dropout=1))
    analysis = report.analyse(study, ["simulated"], unfinished=not planned)
    assert analysis.tasks.groupby("participant").seconds.median().min() >= 20
    assert "excluded as too fast" in set(analysis.flow_chart().then)
    assert bool(report.sections(analysis, "Result")[0].cautions) != planned


@pytest.mark.parametrize(
    ("log", "choice", "reason"),
    [
        ({"seconds": 1.9}, "Yes", "Rule: too fast"),
        ({"seconds": 9, "hidden_seconds": 4}, "Yes", "Rule: tab hidden"),
        ({"seconds": 9}, "No", "Rule: checks failed"),
        ({"seconds": 2, "hidden_seconds": 3}, "Yes", None),
        ("a damaged log", "Yes", None),
    ],
)
def test_a_rule_excludes_at_the_end_and_frees_the_place(storage, launch, caller, fields, log, choice, reason):
    question = {"id": "awake", "type": "choice", "text": "Say yes.", "options": ["Yes", "No"], "key": "Yes"}
    check = {
        "kind": "survey",
        "id": "check",
        "title": "Check",
        "purpose": "attention",
        "questions": [question],
    }
    rules = {"least_task_seconds": 2, "most_hidden_seconds": 10, "most_failed_checks": 0}
    study = launch(
        parts=[fields["parts"][0], check], analysis={"exclusions": rules}, recruitment={"quota": 1}
    )
    one = caller(study, PROLIFIC_PID="paid").answer()
    for position in (1, 2, 3):
        screen = participation.state(study.id, one.token)["screen"]
        given = {q["id"]: GIVEN.get(q["type"]) or q["options"][0] for q in screen["questions"]}
        participation.answer(study.id, one.token, position, given, log)
    participation.answer(study.id, one.token, 4, {"awake": choice})
    assert exports.table(study, "participants").excluded.dropna().tolist() == [reason] * bool(reason)
    assert exports.approvals(study) == "paid\n"
    assert (caller(study).view["screen"]["kind"] == "consent") == bool(reason)
    if reason:
        roster.include(study, 1)
        assert main_result(study).cautions == ["1 participant put back after breaking a declared rule."]
