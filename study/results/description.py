"""A study's design and planned analysis in words, for its preregistration and its methods paragraph."""

from collections import Counter
from collections.abc import Iterable

from hopscope.engine.wording import counted
from hopscope.study.design.frozen import BALLS, Frozen, Step
from hopscope.study.design.plan import Plan
from hopscope.study.results.primary import checks, contrasts
from hopscope.study.results.primary.outcome import NAMES
from hopscope.study.results.primary.wording import listing

__all__ = ["analysis", "apparatus", "design", "exclusions", "references"]

_VIEWS = {
    "animated": "animated node-link diagrams (NetHOPs; Zhang, Adar and Hullman 2022)",
    "static": "static node-link diagrams",
    "matrix": "animated adjacency matrices",
    "static_matrix": "static adjacency matrices",
    "image": "the study's own images",
    "video": "the study's own videos",
    "page": "the study's own interactive pages",
}
_SETTINGS = {
    "edge_opacity": "Edge opacity is",
    "tween": "Gliding between frames is",
    "hulls": "Community hulls are",
    "colours": "Node colours are",
    "labels": "Labels are",
}
"""These are told only where conditions differ in them."""
_ANSWERS = {
    "balls": f"a distribution of {BALLS} balls",
    "percent": "a probability",
    "choice": "a choice",
    "several": "several choices",
    "nodes": "a pick of nodes",
}
_ORDERS = {
    "fixed": "in a fixed order",
    "shuffled": "in a random order for each participant",
    "latin": "in the orders of a balanced Latin square",
}
_REFERENCES = {
    "Holm 1979": "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal "
    "of Statistics 6(2), 65–70.",
    "Satterthwaite 1946": "Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance "
    "components. Biometrics Bulletin 2(6), 110–114.",
    "Zhang, Adar and Hullman 2022": "Zhang, D., Adar, E. and Hullman, J. (2022). Visualizing uncertainty in "
    "probabilistic graphs with network hypothetical outcome plots (NetHOPs). IEEE TVCG 28(1), 443–453. "
    "doi:10.1109/TVCG.2021.3114679",
}


def design(version: Frozen) -> str:
    factors = [
        f"{name} ({', '.join(factor.levels)}) varies {factor.design} participants"
        for name, factor in version.factors.items()
        if len(factor.levels) > 1
    ]
    parts = [
        f"In this experiment, {listing(factors)}." if factors else "All participants get the same condition."
    ]
    designs = {factor.design for factor in version.factors.values() if len(factor.levels) > 1}
    if "between" in designs:
        parts.append("Each newcomer joins one of the smallest groups, at random.")
    if "within" in designs:
        parts.append("The order of conditions follows a balanced Latin square.")
    if version.rotation:
        parts.append(f"The networks {listing(version.rotation)} rotate over participants and conditions.")
    tasks, practice = _tasks(version), {step.task for step in _tasks(version, practice=True)}
    asked = {(step.task, one.type) for step in tasks for one in step.asked if one.id in step.truths}
    kinds = [
        f"{_ANSWERS.get(kind, f'a {kind}')} ({counted(n, 'task')})"
        for kind, n in sorted(Counter(k for _, k in asked).items())
    ]
    text = f"The study has {counted(len({step.task for step in tasks}), 'task')}"
    text += f", and {len(practice)} for practice with feedback" * bool(practice)
    parts.append(f"{text}; the scored answers are {listing(kinds)}." if kinds else f"{text}.")
    blocks = {step.part for step in tasks}
    runs = (run for run in version.runs if version.steps[next(iter(run.steps.values()))[0][0]].part in blocks)
    if orders := list(dict.fromkeys(_ORDERS[run.order] for run in runs)):
        parts.append(f"Tasks come {listing(orders, 'or')}.")
    if len({run.group for run in version.runs} - {None}) > 1:
        parts.append("The order of blocks is counterbalanced.")
    parts += [
        f'The block "{again}" asks the tasks of "{first}" again.' for again, first in version.repeats.items()
    ]
    if version.only_if:
        parts.append(f"Only some participants get {listing(list(version.only_if))}, by an earlier answer.")
    if rated := {step.task for step in tasks if any(one.id == "confidence" for one in step.asked)}:
        parts.append(f"Confidence is rated on five points in {counted(len(rated), 'task')}.")
    return " ".join(parts)


def apparatus(version: Frozen, software: str) -> str:
    tasks, screen = _tasks(version), version.screen
    parts = [
        f"The study runs in Hopscope {software}, in a web browser on a {listing(screen.devices, 'or')} with a "
        f"window of at least {screen.least_width} × {screen.least_height} pixels."
    ]
    drawn = [step for step in tasks if step.network and not step.stimulus]
    conditions: dict[str, dict[str, None]] = {}
    for step in (step for step in tasks if step.stimulus or step.network):
        view = step.stimulus.kind if step.stimulus else step.player["view"]
        conditions.setdefault(_VIEWS[view], {})[step.condition or ""] = None
    views = [
        view + f" in {listing(list(names))}" * (len(names) < len(version.conditions))
        for view, names in conditions.items()
    ]
    if views:
        parts.append(f"The stimuli are {listing(views)}.")
    if frames := [version.frames[step.network] for step in tasks if step.network]:
        parts.append(f"Each network has {_span(frames)} frozen frames.")
    if version.voice.language != "en":
        parts.append(f'The language of the study is "{version.voice.language}".')
    animated = [step for step in drawn if step.is_animated]
    node_link = [step for step in animated if step.player["view"] == "animated"]
    if animated:
        parts.append(f"The preset time of a frame, in seconds, is {_preset(animated, 'seconds')}.")
    if node_link:
        parts.append(f"The preset anchoring α is {_preset(node_link, 'alpha')}.")
    for name, words in _SETTINGS.items():
        if (
            len(
                {
                    _preset([s for s in drawn if s.condition == one], name)
                    for one in {s.condition for s in drawn}
                }
            )
            > 1
        ):
            parts.append(f"{words} {_preset(drawn, name)}.")
    if limits := [step.viewing.most_seconds for step in tasks if step.viewing and step.viewing.most_seconds]:
        where = "" if len(limits) == len(tasks) else " in some tasks"
        parts.append(f"The picture is taken away after {_span(limits)} s{where}.")
    return " ".join(parts)


def exclusions(version: Frozen, plan: Plan) -> str:
    rules, parts = plan.exclusions, []
    if version.can_end_as("screened_out"):
        parts.append("A screening ends the study for those who fail it.")
    checked = (step for step in version.steps.values() if step.fails_as == "failed_comprehension")
    if tries := [step.retry.tries if step.retry else 1 for step in checked]:
        parts.append(f"A comprehension check ends the study after {_span(tries)} failed tries.")
    if version.can_end_as("failed_attention"):
        parts.append(
            f"Failing {counted(version.recruitment.checks_to_fail, 'attention check')} ends the study."
        )
    declared = [
        text.format(limit)
        for limit, text in (
            (rules.least_task_seconds, "their median time on a task is below {:g} s"),
            (rules.most_hidden_seconds, "their tab is hidden for more than {:g} s over all tasks"),
            (rules.most_failed_checks, "they fail more than {:g} of the attention checks"),
        )
        if limit is not None
    ]
    if declared:
        parts.append(f"Participants are excluded if {listing(declared, 'or')}.")
    else:
        parts.append("No rule excludes anybody who completes the study.")
    parts.append(
        f"The answers of those who leave early {'count too' if plan.unfinished else 'do not count'}."
    )
    return " ".join(parts)


def analysis(version: Frozen, plan: Plan, scale: str | None = None) -> str:
    """`scale` says how the tasks were put on one scale, once that is known."""
    tasks, factors = checks.counted_tasks(version, plan), contrasts.factors_of(version, plan)[0]
    form = " that counts a ball's height (Zhang, Adar and Hullman 2022)" * (version.primary_emd != "emd")
    scores = {"emd": NAMES["emd"] + form, "wrong": "100 for a wrong answer and 0 for a right one"}
    outcome = {"seconds": "the logarithm of the response time"}.get(plan.outcome)
    if plan.outcome == "error":
        names = [scores.get(kind, NAMES[kind]) for kind in checks.error_measures(version, plan)]
        outcome = f"the error ({'; '.join(names)})"
    outcome = outcome or f"the {NAMES[plan.outcome]}{form * (plan.outcome == 'emd')}"
    if not tasks:
        return "No task has a score, so there is no primary analysis."
    parts = [
        f"The primary outcome is {outcome} in {listing(tasks) if plan.tasks else counted(len(tasks), 'task')}."
    ]
    parts.append("A task's questions are averaged.")
    if scale is not None:
        parts += filter(None, [scale])
    elif plan.outcome in ("error", "emd", "absolute_error", "signed_error") and len(tasks) > 1:
        parts.append(
            "If units or bin widths differ, each task is divided by its standard deviation over all conditions."
        )
    effects = contrasts.effects({name: factor.levels for name, factor in factors.items()}, plan.contrasts)
    if not effects:
        return " ".join([*parts, "There is nothing to compare, so it is only described."])
    within = any(factor.design == "within" for factor in factors.values())
    random = [
        "participants",
        *["their interactions with tasks and with the within-participant factors"] * within,
    ]
    if plan.covers == "similar_tasks":
        random += ["tasks", "their interactions with the factors"]
        scope = "Tasks are random, so conclusions are about tasks like these."
    else:
        scope = "Tasks are fixed and count equally, so conclusions are about these tasks."
    random += ["each task's rotated networks"] * (len(version.rotation) > 1)
    parts.append(
        f"The contrast{'s are' if len(effects) > 1 else ' is'} {listing([one.contrast for one in effects])}. "
        f"{'Each' if len(effects) > 1 else 'It'} is estimated by REML from the conditions that it compares, in a "
        f"linear mixed model with random intercepts for {listing(random)}, as far as the data tell them apart. "
        "A participant's variances are not bounded at zero. "
        f"{scope} Tests are two-sided t tests at 0.05 with approximate degrees of freedom (Satterthwaite 1946)."
    )
    if len({one.term for one in effects}) < len(effects):
        parts.append("The contrasts of one factor or interaction are corrected together (Holm 1979).")
    return " ".join([*parts, "Results by task are exploratory."])


def references(text: str) -> list[str]:
    """Those that the text cites."""
    return [reference for citation, reference in _REFERENCES.items() if citation in text]


def _tasks(version: Frozen, *, practice: bool = False) -> list[Step]:
    return [step for step in version.steps.values() if step.kind == "task" and step.practice == practice]


def _preset(steps: list[Step], name: str) -> str:
    """A setting's value, by condition if they differ."""
    conditions: dict[str, list[str]] = {}
    for condition in dict.fromkeys(step.condition or "" for step in steps):
        span = _span(step.player[name] for step in steps if step.condition == condition)
        conditions.setdefault(span, []).append(condition)
    return "; ".join(
        span + f" in {listing(names)}" * (len(conditions) > 1) for span, names in conditions.items()
    )


def _span(values: Iterable[float]) -> str:
    lowest, *_, highest = sorted(list(values) * 2)
    if isinstance(lowest, bool):
        return "on" if lowest else "on in some tasks" if highest else "off"
    return f"{lowest:g}" if lowest == highest else f"{lowest:g} to {highest:g}"
