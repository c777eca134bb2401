"""The primary analysis and its power. All participants here are simulated."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from hopscope.engine.errors import InputError
from hopscope.study import power, report, simulation
from hopscope.study.results import tidy
from hopscope.study.results.analysis import Analysis
from hopscope.study.results.primary import estimation
from hopscope.study.results.primary.mixed_model import MixedModel
from hopscope.study.simulation import Crowd

PAIRS = [["007", "No"], ["007", "Zoë"], ["No", "Zoë"], ["Zoë", "d"], ["d", "e"], ["d", "f"]]
LINKS = [
    {"kind": "probability", "id": f"link{number}", "events": [{"statistic": "edge", "nodes": pair}]}
    for number, pair in enumerate(PAIRS)
]
TWO, THREE = ([{"name": name} for name in names] for names in ("ab", "abc"))


def links(count=6, **more):
    return [{"kind": "block", "id": "tasks", "tasks": LINKS[:count], **more}]


def invented(version, count, **crowd):
    unfinished = "dropout" in crowd
    records = simulation.invent(version, count, Crowd(**crowd)).scored()
    return Analysis(version, tidy.participants(records), tidy.answers(records), unfinished=unfinished)


def unbalanced():
    """A mixed design with skewed errors, from which a fifth of the rows are missing."""
    chance = np.random.RandomState(0)
    rows = pd.DataFrame(product(range(15), range(6), range(2)), columns=["participant", "task", "view"])
    rows["cell"] = 2 * (rows.participant < 6) + rows.view
    terms = [("participant",), ("participant", "view"), ("participant", "task"), ("task",), ("task", "cell")]
    effects = (chance.normal(0, 0.6, 200)[rows.groupby(list(term)).ngroup()] for term in terms)
    rows["value"] = chance.exponential(1, len(rows)) + sum(effects)
    return rows[chance.uniform(size=len(rows)) > 0.2], terms


def test_a_fit_agrees_with_lmertest():
    """The figures are contest()'s, from lmerTest 3.1.3, for the two main effects and the interaction."""
    rows, terms = unbalanced()
    fit = MixedModel(rows, ["cell"], terms).fit(rows.value.to_numpy(), signed=False)
    weights = np.array([[-0.5, 0.5, -0.5, 0.5], [-0.5, -0.5, 0.5, 0.5], [1, -1, -1, 1]])
    found = [(one.estimate, one.standard_error, one.df) for one in map(fit.estimate, weights)]
    expected = [
        (-0.182192, 0.385106, 15.2979),
        (-0.237803, 0.534566, 18.8036),
        (-0.0623624, 0.770185, 15.2933),
    ]
    assert np.array(found) == pytest.approx(np.array(expected), rel=1e-3)


def test_a_negative_variance_gives_the_exact_paired_test_where_lmertest_would_be_too_strict():
    rows = pd.DataFrame(product(range(10), range(6), range(2)), columns=["participant", "task", "cell"])
    noise = pd.Series(np.random.default_rng(0).normal(size=len(rows)))
    values = noise - 0.5 * noise.groupby([rows.participant, rows.cell]).transform("mean")
    model = MixedModel(rows, ["cell"], [("participant",), ("participant", "cell"), ("participant", "task")])
    found, bounded = (
        model.fit(values.to_numpy(), signed=one).estimate(np.array([1, -1])) for one in (True, False)
    )
    exact = stats.ttest_rel(*values.groupby([rows.cell, rows.participant]).mean().unstack().to_numpy())
    assert (found.p_value, found.df) == pytest.approx((exact.pvalue, 9), rel=1e-3)
    assert bounded.standard_error > 1.3 * found.standard_error


@pytest.mark.parametrize("design", ["between", "within"])
def test_with_complete_data_it_is_the_t_test_of_each_persons_mean(draft, design):
    analysis = invented(draft(conditions=TWO, design=design, parts=links()).check(), 41)
    means = analysis.tasks.groupby(["condition", "participant"]).absolute_error.mean()
    test = (stats.ttest_ind if design == "between" else stats.ttest_rel)(means["b"], means["a"])
    (row,) = analysis.primary().itertuples()
    assert (row.term, row.contrast, row.unit, row.covers) == ("condition", "b − a", "points", "these_tasks")
    expected = (*test.confidence_interval(), test.pvalue, test.df)
    assert (row.low, row.high, row.p_value, row.df) == pytest.approx(expected, rel=1e-3)


def test_the_report_opens_on_the_effect_over_all_tasks(draft):
    analysis = invented(draft(conditions=TWO, parts=links()).check(), 60, effects={"b": 1.5})
    main, other = report.sections(analysis, report.CHAPTERS[0])
    (row,) = analysis.primary().itertuples()
    assert main.findings[0].startswith(
        f"Over all 6 tasks, the mean absolute error was {row.estimate:.1f} points higher with b than with a"
    )
    assert "on these very tasks" in main.text and other.findings[0].startswith("For tasks like these")
    assert all(one.text.startswith("Exploratory") for one in report.sections(analysis, "Effects"))


@pytest.mark.slow
def test_main_effects_come_first_and_only_the_planted_one_is_found(draft):
    networks = {name: {"file": "edges.csv", "frames": 30, "seed": seed} for seed, name in enumerate("xyz")}
    factors = [
        {"name": "view", "design": "within", "levels": THREE},
        {"name": "group-size", "levels": [{"name": "low"}, {"name": "high"}]},
    ]
    parts = [{"kind": "block", "id": "tasks", "tasks": [task | {"network": "x"} for task in LINKS[:3]]}]
    version = draft(networks=networks, rotate=list("xyz"), factors=factors, parts=parts).check()
    analysis = invented(version, 72, effects={"c": 2}, dropout=0.2)
    found = analysis.primary()
    assert found.term.tolist() == ["view", "view", "group-size", *["view × group-size"] * 2]
    assert found.contrast[found.p_holm < 0.01].tolist() == ["c − a"]
    assert found.p_holm[1] == pytest.approx(2 * found.p_value[1]) and found.p_holm[2] == found.p_value[2]
    assert "(1 | task:rotation)" in analysis.tests[0].formula
    assert "the difference c − a in absolute error was not clearly" in report.conclusion(analysis)
    assert '<section id="power">' in report.to_html(analysis)


def test_a_declared_contrast_outcome_and_tasks_are_followed(draft):
    plan = {"outcome": "signed_error", "tasks": ["link0", "link1"]}
    plan["contrasts"] = [{"levels": ["c"], "against": ["a", "b"]}]
    analysis = invented(draft(conditions=THREE, parts=links(), analysis=plan).check(), 30)
    means = analysis.tasks.query("task in ['link0', 'link1']").groupby("condition").signed_error.mean()
    (row,) = analysis.primary().itertuples()
    assert (row.contrast, row.tasks) == ("c − mean(a, b)", 2)
    assert row.estimate == pytest.approx(means["c"] - (means["a"] + means["b"]) / 2)


def test_the_result_does_not_depend_on_a_tasks_unit(draft):
    analysis = invented(draft(conditions=TWO).check(), 40, noise=25, effects={"b": 2})
    measured = analysis.outcome.measured
    stretched = measured.assign(value=measured.value * np.where(measured.task == "isolates", 1000, 1))
    (test,) = estimation.tests(replace(analysis.outcome, measured=stretched), analysis.plan)
    assert (analysis.outcome.unit, test.tasks) == ("standard deviations", 3)
    assert test.estimate == pytest.approx(analysis.tests[0].estimate, rel=1e-4)


def test_right_or_wrong_answers_are_compared_in_percentage_points(draft):
    analysis = invented(draft(conditions=TWO).check(), 60, noise=40).with_plan(outcome="wrong")
    right = analysis.tasks.dropna(subset="correct").groupby("condition").correct.mean()
    (row,) = analysis.primary().itertuples()
    assert (row.unit, row.estimate) == ("percentage points", pytest.approx(100 * (right["a"] - right["b"])))
    assert (
        "has outcome: wrong, where the plan has error" in report.sections(analysis, "Result")[0].cautions[0]
    )


@pytest.mark.parametrize(("count", "why"), [(8, "at least 5 participants"), (20, "no spread")])
def test_no_test_is_claimed_where_the_data_cannot_give_one(draft, count, why):
    analysis = invented(draft(conditions=TWO, analysis={"outcome": "wrong"}).check(), count, noise=0)
    assert math.isnan(analysis.primary().p_value[0]) and why in report.conclusion(analysis)


def test_a_repeated_block_is_a_factor_and_one_condition_is_only_described(draft):
    again = {"kind": "block", "id": "tuned", "repeat": "tasks"}
    (row,) = (
        invented(draft(parts=[*links(3), again]).check(), 20, effects={"tuned": 0.3}).primary().itertuples()
    )
    assert (row.term, row.contrast) == ("pass", "tuned − tasks") and row.high < 0
    alone = invented(draft(parts=links(3)).check(), 8)
    (section,) = report.sections(alone, "Result")
    assert alone.primary().empty and section.table["mean"][0] == pytest.approx(
        alone.tasks.absolute_error.mean()
    )


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ({"tasks": ["nothing"]}, 'names "nothing"'),
        ({"outcome": "confidence"}, "none of its tasks gives"),
        ({"outcome": "emd", "tasks": ["link"]}, "none of its tasks gives"),
        ({"covers": "similar_tasks"}, "at least 5 tasks, and the analysis has 3"),
        ({"contrasts": [{"levels": ["a"], "against": ["z"]}]}, "The factors are: condition (a, b)"),
    ],
)
def test_a_plan_that_cannot_be_followed_keeps_the_study_from_opening(draft, plan, message):
    (refusal,) = draft(conditions=TWO, analysis=plan).check().refusals
    assert message in refusal


def test_times_are_compared_as_ratios_and_confidence_is_set_against_error(draft):
    version = draft(conditions=TWO, parts=links(confidence=True)).check()
    records = simulation.invent(version, 30).scored()
    answers = tidy.answers(records)
    answers["seconds"] *= np.where(answers.condition == "b", 2, 1)
    error = answers.groupby(["participant", "position"]).absolute_error.transform("max")
    answers["value"] = answers.value.mask(answers.question == "confidence", (5 - error // 4).clip(1))
    analysis = Analysis(version, tidy.participants(records), answers)
    effect, times, confidence = report.sections(analysis, "Time and confidence")
    assert (
        effect.table.low[0] < math.log(2) < effect.table.high[0] and "% higher with b" in effect.findings[0]
    )
    assert times.table["median"][0] == answers.query("task == 'link0' and condition == 'a'").seconds.median()
    assert confidence.findings[0].startswith("People were surer of their better answers")
    assert confidence.table.query("condition == 'a'")["mean"].is_monotonic_decreasing


@pytest.mark.parametrize(("design", "textbook"), [("between", [788, 128, 52]), ("within", [200, 34, 16])])
def test_one_task_needs_the_textbook_sample(draft, design, textbook):
    """For d = 0.2, 0.5 and 0.8 at 80%, in even numbers. Two answers that correlate at 0.5 differ with SD 1."""
    version = draft(conditions=TWO, design=design, parts=links(1)).check()
    found = [power.estimate(version, effect=d, correlation=0.75).needed() for d in (0.2, 0.5, 0.8)]
    assert [one.participants[0] for one in found] == textbook


def test_a_pilots_power_is_that_of_the_t_test_on_each_persons_mean(draft):
    version = draft(conditions=TWO, parts=links()).check()
    pilot = invented(version, 40)
    means = pilot.tasks.groupby(["condition", "participant"]).absolute_error.mean()
    shift = 0.3 * means.mean() / math.sqrt(means.groupby("condition").var().mean() * 2 / 25)
    curve = power.estimate(version, pilot=pilot, change=0.3, cost=2.5)
    (row,) = curve.at(50).itertuples()
    assert (row.power, row.cost) == pytest.approx(
        (stats.nct.sf(stats.t.isf(0.025, 48), 48, shift), 125), abs=1e-3
    )
    needed = int(curve.needed().participants[0])
    assert curve.at(needed - 2).power[0] < 0.8 <= curve.at(needed).power[0]
    assert curve.curve().power.is_monotonic_increasing


def test_for_similar_tasks_more_people_cannot_make_up_for_few_tasks(draft):
    version = draft(conditions=TWO, parts=links(), analysis={"covers": "similar_tasks"}).check()
    found = power.estimate(version, effect=0.5, task_spread=1)
    limit = stats.nct.sf(stats.t.isf(0.025, 5), 5, math.sqrt(6))  # a t test over the six tasks' own effects
    assert found.at(100_000).power[0] == pytest.approx(limit, abs=0.005)
    assert found.needed().participants.isna().all()


@pytest.mark.parametrize(
    ("options", "message"),
    [({}, "state the effect"), ({"effect": 0}, "effect of 0"), ({"effect": 1, "cost": -1}, "The cost")],
)
def test_power_says_what_it_lacks(draft, options, message):
    with pytest.raises(InputError, match=message):
        power.estimate(draft(conditions=TWO).check(), **options)


def test_a_pilot_of_another_design_is_refused(draft):
    pilot = invented(draft(conditions=TWO, parts=links()).check(), 12)
    with pytest.raises(InputError, match="not the study's"):
        power.estimate(draft(conditions=TWO, design="within", parts=links()).check(), pilot=pilot)


def test_a_sentence_gives_a_small_estimate_its_true_sign(draft):
    analysis = invented(draft(conditions=TWO).check(), 12)
    (test,) = analysis.tests
    vars(test)["estimate"] = test.estimate._replace(estimate=-0.03, low=-1.2, high=1.14, p_value=0.9)
    assert ": −0.03 standard deviations (95% interval −1.2 to +1.1;" in report.conclusion(analysis)
