import csv
import html
import io
import math
import zipfile

import numpy as np
import pytest
from scipy import stats

from hopscope.engine.errors import InputError
from hopscope.study import exports, report, roster, scoring, simulation
from hopscope.study.drafts import Draft
from hopscope.study.results import effects, inference, tidy
from hopscope.study.results.analysis import Analysis
from hopscope.study.results.tables.accuracy import ABSOLUTE_ERROR
from hopscope.study.simulation import Crowd

STILL = [{"name": name, "player": {"view": "static", "seconds": 0.1}} for name in ("a", "b")]
AGAIN = {"kind": "block", "id": "tuned", "repeat": "tasks", "controls": "free"}


def invented(version, count, crowd, seed=0):
    records = simulation.invent(version, count, crowd, seed=seed).scored()
    return Analysis(version, tidy.participants(records), tidy.answers(records))


@pytest.mark.parametrize(
    ("design", "factor"), [("between", 1), ("between", 1.5), ("within", 1), ("within", 1.5)]
)
@pytest.mark.slow
def test_intervals_cover_the_planted_effect_about_95_times_in_100(draft, fields, design, factor):
    """At this speed they take in every frame. The error is pure noise, so its mean size is the noise times √(2/π)."""
    block = fields["parts"][0] | {"tasks": fields["parts"][0]["tasks"][1:2]}
    version = draft(conditions=STILL, design=design, parts=[block]).check()
    runs, size = 250, 40 if design == "between" else 20
    pool = invented(version, runs * size, Crowd(noise=8, effects={"b": factor}))
    planted, everybody, covered, found = 8 * (factor - 1) * math.sqrt(2 / math.pi), pool.errors, 0, 0
    for _, errors in everybody.groupby((everybody.participant - 1) // size):
        (effect,) = effects.of_conditions(errors, version).itertuples()
        covered += effect.low <= planted <= effect.high
        found += effect.p_holm < 0.05
    assert 0.91 <= covered / runs <= 0.98
    assert found / runs <= 0.08 if factor == 1 else found / runs >= 0.15


def test_a_planted_effect_and_bias_are_found_and_no_other(draft, fields):
    version = draft(conditions=STILL, parts=[fields["parts"][0], AGAIN]).check()
    analysis = invented(version, 400, Crowd(bias=5, effects={"tuned": 0.5}))
    tuning = analysis.tuning_effects().query("task != 'likelier'")
    assert len(tuning) == 4 and (tuning.high < 0).all() and (tuning.p_holm < 0.01).all()
    assert not (analysis.condition_effects().p_holm < 0.05).any()
    assert np.abs(analysis.probabilities()["mean"] - 5).max() < 2
    top, bottom = analysis.quartiles().query("condition == 'a'").itertuples()
    assert top.n == bottom.n == 50 and top.emd < bottom.emd


def test_without_noise_all_error_comes_from_not_watching(draft):
    observer = invented(draft().check(), 30, Crowd(noise=0)).ideal_observer().set_index("measure")
    assert (observer.watched_too_little > 0).all()
    assert observer.misperceived["emd"] == 0 and observer.misperceived[ABSOLUTE_ERROR] <= 0.5


def test_tests_and_corrections_agree_with_scipy_and_with_tables():
    first, second = np.random.default_rng(0).normal([[0.5], [0]], [[1], [2]], (2, 200))
    welch = stats.ttest_ind(first, second[:90], equal_var=False)
    estimate = inference.difference(first, second[:90])
    assert estimate.p == pytest.approx(welch.pvalue)
    assert (estimate.low, estimate.high) == pytest.approx(tuple(welch.confidence_interval()), abs=0.03)
    assert inference.mean(first - second).p == pytest.approx(stats.ttest_rel(first, second).pvalue)
    holm = inference.holm([0.01, 0.04, np.nan, 0.03, 0.005])
    assert holm == pytest.approx([0.03, 0.06, np.nan, 0.06, 0.02], nan_ok=True)


@pytest.mark.parametrize(
    ("count", "dropout", "unfinished"),
    [(0, 0, False), (1, 0, False), (3, 1, False), (3, 1, True), (9, 0.5, True), (40, 0.2, False)],
)
def test_the_report_works_with_any_number_of_participants(draft, fields, count, dropout, unfinished):
    study = draft(conditions=[STILL[0], {"name": "b"}], parts=[*fields["parts"], AGAIN]).save()
    if count:
        simulation.simulate(study, count, Crowd(dropout=dropout))
    analysis = report.analyse(study, ["simulated"], unfinished=unfinished)
    page = report.to_html(analysis)
    completed = (analysis.everybody.status == "completed").sum()
    assert len(analysis.everybody) == count and len(analysis.participants) == (
        count if unfinished else completed
    )
    assert ("Nobody has completed" in page) == analysis.participants.empty
    assert ("Simulated answers say nothing" in page) != analysis.participants.empty
    assert "Nobody has completed" in report.headline(report.analyse(study))
    if count == 40:
        assert page.count("<section id=") == 17 and "confounded with practice" in page
        assert np.allclose(analysis.pooled().groupby(["block", "condition"])[["answers", "truth"]].sum(), 20)


@pytest.mark.parametrize("comment", ["=1+1", 'Two\nlines, "quoted"; <b>bold</b> </script>'])
def test_a_comment_comes_back_as_text(storage, launch, caller, comment):
    study = launch(conditions=[{"name": "<i>one</i>"}, {"name": "=two"}])
    for _ in range(2):
        caller(study).answer().answer().answer().answer().answer(comment=comment)
    assert exports.answers(study).answer.iloc[-1] == comment
    rows = list(
        csv.DictReader(io.StringIO(exports.files(study)["answers.csv"].decode("utf-8-sig"), newline=""))
    )
    assert rows[-1]["answer"] == ("'" + comment if comment[0] == "=" else comment)
    body = report.to_html(report.analyse(study)).partition("<body>")[2]
    assert f"<td>{comment}</td>" in html.unescape(body)
    assert "<b>" not in body and "<i>" not in body and "\\u003ci\\u003e" not in body


def test_exports_leave_out_ids_and_have_a_full_codebook(launch, caller):
    study = launch(recruitment={"bonus": {"most": 3, "points": 0.01, "bins": 50}})
    caller(study, PROLIFIC_PID="paid-one", SESSION_ID="session-one").finish()
    caller(study, PROLIFIC_PID="unfinished").answer().answer()
    assert not any(b"-one" in content for content in exports.files(study).values())
    assert b"paid-one" in exports.files(study, with_ids=True)["participants.csv"]
    # Of three questions, only the distribution is within these tolerances.
    assert (exports.approvals(study), exports.bonuses(study)) == ("paid-one\n", "paid-one,1.00\n")
    codebook = exports.table(study, "codebook")
    for name in ("participants", "answers", "events", "questions"):
        assert list(exports.table(study, name, with_ids=True)) == list(
            codebook[codebook.table == name].column
        )


def test_the_excluded_leave_the_report_and_stay_in_the_export(launch, caller):
    study = launch()
    for _ in range(2):
        caller(study).finish()
    roster.exclude(study, 1, "A bot")
    assert set(report.analyse(study).answers.participant) == {2}
    assert set(exports.answers(study).excluded.dropna()) == {"A bot"}


def test_a_simulation_names_what_is_wrong_with_it(draft):
    version = draft().check()
    for count, crowd, message in [(0, Crowd(), "from 1 to"), (5, Crowd(effects={"x": 2}), "are: all, tasks")]:
        with pytest.raises(InputError, match=message):
            simulation.invent(version, count, crowd)


def test_simulating_again_adds_other_people_and_not_clones(draft):
    first, second = draft().save(), draft().save()
    for study in (first, first, second):
        simulation.simulate(study, 5)
    times, others = (exports.answers(study, ["simulated"]).seconds.tolist() for study in (first, second))
    assert times[:25] == others != times[25:]


def test_answers_to_a_task_that_was_since_changed_are_not_pooled_with_the_new_ones(draft, fields):
    before = draft(parts=fields["parts"])
    simulation.simulate(before.save(), 6)
    fields["parts"][0]["tasks"][0]["statistic"] = "edges"
    study = before.with_fields(parts=fields["parts"]).save()
    assert set(report.analyse(study, ["simulated"]).distributions().n) == {6}
    simulation.simulate(study, 8)
    analysis = report.analyse(study, ["simulated"])
    assert set(analysis.distributions().n) == {8} and set(analysis.probabilities().n) == {14}
    assert "6 answered an earlier form of isolates" in report.headline(analysis)


def test_an_effect_without_exception_is_tested_exactly():
    wrong, right = np.full(8, 100.0), np.zeros(7)
    assert inference.difference(wrong, right).p == pytest.approx(2 / math.comb(15, 7))
    assert inference.mean(wrong).p == pytest.approx(stats.binomtest(8, 8).pvalue)
    assert math.isnan(inference.mean(right).p) and math.isnan(inference.difference(wrong, wrong).p)


def test_a_large_groups_interval_agrees_with_welchs():
    first, second = np.random.default_rng(0).exponential(1, (2, 3000))
    for size in (3000, 400):
        welch = stats.ttest_ind(first, second[:size], equal_var=False).confidence_interval()
        reach = welch.high - welch.low
        assert inference.difference(first, second[:size])[1:3] == pytest.approx(tuple(welch), abs=reach / 25)


def test_a_last_block_of_practice_does_not_rank_people(draft, fields):
    version = draft(parts=[fields["parts"][0], AGAIN | {"practice": True}]).check()
    assert invented(version, 8, Crowd()).quartiles().n.tolist() == [2, 2]


def test_the_questionnaire_is_counted_by_condition(launch, caller, fields):
    question = {"id": "ease", "type": "likert", "text": "Easy?", "options": ["No", "So-so", "Yes"]}
    study = launch(conditions=STILL, parts=[fields["parts"][1] | {"questions": [question]}])
    for number in range(1, 5):
        one = caller(study).answer()
        condition = exports.table(study, "participants").conditions[number - 1]
        one.answer(ease={"a": "Yes", "b": "No"}[condition])
    table = report.analyse(study).questionnaire()
    assert table[["answer", "answers", "in a", "in b"]].to_numpy().tolist() == [
        ["No", 2, 0, 2],
        ["Yes", 2, 2, 0],
    ]


@pytest.mark.parametrize("path", ["edges.csv", "data/edges.csv", "..\\data\\edges.csv"])
def test_a_downloaded_design_runs_again_wherever_its_files_lay(draft, tmp_path, path):
    study = draft(networks={"net": {"file": path, "frames": 60}}).save()
    zipfile.ZipFile(io.BytesIO(exports.archive(Draft.stored(study).as_files()))).extractall(tmp_path / "copy")
    assert Draft.read(tmp_path / "copy" / "study.yaml").check() == study.frozen


def test_no_view_is_favoured_unless_an_effect_is_planted(draft):
    conditions = [{"name": view, "player": {"view": view}} for view in ("animated", "static")]
    version = draft(conditions=conditions, player={"seconds": 2}).check()
    analysis = invented(version, 400, Crowd(noise=2))
    assert not (analysis.condition_effects().p_holm < 0.05).any()
    assert set(analysis.ideal_observer().condition) == {"animated"}


def test_a_task_edited_between_two_conditions_is_not_compared_as_one(draft, fields):
    before = draft(conditions=STILL)
    simulation.simulate(study := before.save(), 2)
    roster.exclude(study, 1, "So that only condition b has answered the first form")
    fields["parts"][0]["tasks"][0]["statistic"] = "edges"
    simulation.simulate(study := before.with_fields(parts=fields["parts"]).save(), 1)
    analysis = report.analyse(study, ["simulated"])
    assert set(analysis.participants.conditions) == {"a", "b"}
    assert set(analysis.condition_effects().task) == {"link", "likelier"}
    assert analysis.tasks.query("task == 'isolates'").question.tolist() == ["edges"]
    assert "1 answered an earlier form of isolates" in report.headline(analysis)


def test_a_changed_view_outdates_its_own_condition_and_a_changed_survey_its_own_question(draft, fields):
    before = draft(conditions=STILL)
    simulation.simulate(before.save(), 4)
    fields["parts"][1]["questions"][0]["text"] = "Anything else?"
    study = before.with_fields(conditions=[STILL[0], {"name": "b"}], parts=fields["parts"]).save()
    simulation.simulate(study, 2)
    analysis = report.analyse(study, ["simulated"])
    assert analysis.distributions().groupby("condition").n.first().to_dict() == {"a": 3, "b": 1}
    assert analysis.outdated.question.value_counts()["comment"] == 4


def test_answers_are_compared_by_the_design_under_which_they_were_given(draft):
    before = draft(conditions=STILL)
    simulation.simulate(study := before.save(), 10)
    effects = report.analyse(study, ["simulated"]).condition_effects()
    study = before.with_fields(design="within", conditions=[{"name": "c"}, {"name": "d"}]).save()
    assert len(effects) == 3 and report.analyse(study, ["simulated"]).condition_effects().equals(effects)


def pooled_figure(analysis):
    return next(one for one in report.sections(analysis, "Accuracy") if one.key == "pooled").figure


def test_conditions_with_different_networks_each_get_their_own_truth(draft):
    networks = {"net": {"file": "edges.csv", "frames": 60}, "club": {"dataset": "karate", "frames": 20}}
    task = {"kind": "distribution", "id": "edges", "statistic": "edges", "network": "net"}
    conditions = [*STILL, {"name": "other", "networks": {"net": "club"}}]
    parts = [{"kind": "block", "id": "tasks", "tasks": [task]}]
    version = draft(networks=networks, conditions=conditions, parts=parts).check()
    figure = pooled_figure(invented(version, 6, Crowd()))
    drawn = [{x: y for x, y in zip(bar.x, bar.y, strict=True) if y} for bar in figure.select_traces("bar")]
    truths = [version.steps[f"tasks/edges/{name}"].truths["edges"].answer for name in ("a", "other")]
    assert drawn == [scoring.as_balls(truth, 1) for truth in truths]
    assert [axis.title.text for axis in figure.select_xaxes()] == [
        "edges (links) in a, b",
        "edges (links) in other",
    ]


def test_the_pooled_line_is_zero_where_nobody_placed_a_ball(launch, caller):
    study = launch()
    for lowest in (20, 10**9):
        caller(study).answer().answer(isolates={"lowest": lowest, "counts": [10, 0, 0, 0, 10]}).finish()
    (line,) = pooled_figure(report.analyse(study)).select_traces("scatter")
    assert np.interp([10, 20, 21, 22, 23, 24, 25, 1000], line.x, line.y).tolist() == [0, 5, 0, 0, 0, 5, 0, 0]


def test_a_number_question_has_a_median_in_each_condition(launch, caller, fields):
    question = {"id": "age", "type": "number", "text": "Age?"}
    study = launch(conditions=STILL, parts=[fields["parts"][1] | {"questions": [question]}])
    ages = {"a": [20, 30], "b": [50, 70]}
    for number in range(4):
        one = caller(study).answer()
        one.answer(age=ages[exports.table(study, "participants").conditions[number]].pop())
    analysis = report.analyse(study)
    assert analysis.questionnaire().empty
    assert analysis.numbers().iloc[0, 2:].to_dict() == {
        **{"answers": 4, "lowest": 20, "highest": 70, "median": 40},
        **{"median in a": 25, "median in b": 60},
    }


def test_every_row_is_either_scored_or_left_out_for_a_reason(launch, caller):
    study = launch()
    for _ in range(2):
        caller(study).finish()
    caller(study).answer().answer()
    roster.exclude(study, 1, "A bot")
    analysis = report.analyse(study)
    assert analysis.scored.participant.tolist() == [2, 2, 2] and len(exports.answers(study)) == 12
    assert analysis.left_out == {
        "from pages and questions with no true answer about a network": 5,
        "from people who are excluded": 3,
        "from people who did not finish": 1,
    }
