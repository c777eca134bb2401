"""The chapters that look at each task. They are exploratory."""

from collections.abc import Iterator

import pandas as pd
import plotly.graph_objects as go

from hopscope.engine.wording import counted
from hopscope.study.chapters import figures
from hopscope.study.chapters.section import Section
from hopscope.study.results.analysis import Analysis
from hopscope.study.results.tables.accuracy import scores

__all__ = ["accuracy", "effects", "ideal_observer", "quartiles"]

_INTERVALS = "Lines are 95% intervals, over participants."


def accuracy(analysis: Analysis) -> Iterator[Section]:
    form = analysis.version.primary_emd
    yield Section(
        "distributions",
        "Distance from the true distribution",
        f"How far each participant's 20 balls are from the true ones, on average: 0 is perfect. {_INTERVALS}",
        analysis.distributions(),
        lambda table: figures.dots(table[table.form == form], x=f"Mean {form}, in the task's unit"),
    )
    balls = analysis.tasks[analysis.tasks.type == "balls"].drop_duplicates("task")
    units = {task: analysis.question(answers).unit for task, answers in balls.groupby("task")}
    yield Section(
        "pooled",
        "The pooled answer over the truth",
        "Bars are the true balls, and lines the mean of everybody's balls.",
        analysis.pooled(),
        lambda table: figures.pooled(table, units),
    )
    yield Section(
        "probabilities",
        "Error in probabilities",
        f"Right of zero, people thought that the event happens more often than it does. {_INTERVALS}",
        analysis.probabilities(),
        lambda table: figures.dots(table, x="Answer minus truth (points)", rows=("task", "question")),
    )
    yield Section(
        "comparisons",
        "Right choices",
        "Where there are two options, guessing gives 50%. Lines are 95% Wilson intervals, over participants.",
        analysis.comparisons(),
        lambda table: figures.dots(table, x="Right choices (%)"),
    )
    yield Section(
        "scores",
        "Scores",
        f"The tasks that can be partly right, such as picking nodes: 100 is perfect. {_INTERVALS}",
        scores(analysis),
        lambda table: figures.dots(table, x="Mean score (%)"),
    )


def effects(analysis: Analysis) -> Iterator[Section]:
    def draw(table: pd.DataFrame) -> go.Figure:
        series = ("comparison", "within")
        return figures.dots(table, x="Difference in ", series=series, value="difference", panels="measure")

    def section(key: str, title: str, text: str, table: pd.DataFrame) -> Section:
        tested, found = table.p_holm.notna().sum(), (table.p_holm < 0.05).sum()
        finding = f"After Holm's correction, {found} of {counted(tested, 'test')} had p below 0.05."
        findings = [finding if tested else "There are too few answers to test any task."] * (not table.empty)
        return Section(key, title, text, table, draw, findings)

    advice = f"{_INTERVALS} One task has little power: judge an effect by the main result."
    table = analysis.condition_effects()
    text = f"Left of zero, the condition that is named first had the smaller error. {advice}"
    yield section("conditions", "Effect of condition, by task", text, table)
    table = analysis.tuning_effects()
    text = (
        f"Mean paired differences: left of zero, the second pass had the smaller error. {advice} "
        "Tuning is confounded with practice, because the tuned pass always comes second."
    )
    yield section("tuning", "Effect of tuning, by task", text, table)
    yield Section(
        "relative_tuning",
        "Replication of the paper's tuning figure",
        "The mean of each person's relative change in summed emd_stacked, in per cent. The paper reports "
        "−3.9 (−12.0 to +4.1). A mean of ratios is biased upwards even where nothing changed, so use this "
        "only to compare with the paper, and judge tuning by the paired differences.",
        analysis.relative_tuning(),
    )


def quartiles(analysis: Analysis) -> Iterator[Section]:
    yield Section(
        "quartiles",
        "The best and the worst quarter",
        f"Participants are ranked within their condition by summed absolute scores in the block "
        f'"{analysis.ranked_block}". The groups are picked by these scores, so chance alone sets them apart.',
        analysis.quartiles(),
    )

    def draw(table: pd.DataFrame) -> go.Figure:
        names = {"alpha": "anchoring α", "frame_seconds": "seconds a frame", "edge_opacity": "edge opacity"}
        names |= {name: f"share with {name} on" for name in ("hulls", "colours", "labels")}
        long = table.rename(columns=names).melt(["task", "condition", "quartile"], value_name="mean")
        spread = long.groupby(["variable", "task", "condition"])["mean"].transform("nunique")
        long = long[long.variable.isin([names["alpha"], *long.variable[spread > 1]])]
        return figures.dots(long, x="Mean ", series=("quartile", "condition"), panels="variable")

    steps = (step for step in analysis.version.steps.values() if step.part == analysis.ranked_block)
    if any(step.player and "labels" not in step.player["hidden"] for step in steps):
        text = "The settings with which each quarter gave its answers. The chart leaves out those that never differ."
        yield Section(
            "quartile_settings", "How they set the player", text, analysis.quartile_settings(), draw
        )


def ideal_observer(analysis: Analysis) -> Iterator[Section]:
    def draw(table: pd.DataFrame) -> go.Figure:
        parts = {"watched_too_little": "did not watch long enough", "misperceived": "misperceived"}
        keys = ["task", "block", "condition", "measure"]
        long = table.rename(columns=parts).melt(keys, list(parts.values()), "cause", "mean")
        rows = ["task", *(name for name in keys[1:3] if table[name].nunique() > 1)]
        return figures.dots(long, x="Mean ", rows=rows, series=["cause"], panels="measure")

    yield Section(
        "ideal_observer",
        "Watched too little, or misperceived?",
        "An ideal observer counts perfectly, in just the frames that a participant saw. Its distance from the "
        "truth is the cost of not watching longer, and the participant's distance from it is misperception. "
        "The two can partly cancel, so they may add up to more than the error.",
        analysis.ideal_observer(),
        draw,
    )
