"""The report's numbers, each as a table."""

import copy
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.wording import counted
from hopscope.study.design import study_file
from hopscope.study.design.frozen import Frozen, Question
from hopscope.study.design.plan import Plan
from hopscope.study.results import effects, flow, revisions
from hopscope.study.results.history import History
from hopscope.study.results.primary import checks, estimation
from hopscope.study.results.primary.outcome import Outcome, measure
from hopscope.study.results.tables import accuracy, opinions, quartiles

__all__ = ["Analysis"]


class Analysis:
    """A study's results, from those who completed and are not excluded. `report.analyse` makes one.

    Practice is left out. `primary` is the main result, and the other methods each give one table of the report.

    Parameters
    ----------
    version : Frozen
        The study's current version.
    participants, answers : pandas.DataFrame
        Its tidy tables, as `exports.table` gives them.
    unfinished : bool, default False
        Also count those who left or are still working. The study's plan may say so too.
    seen : mapping of int to Frozen, optional
        By participant, the version that they saw, which in a pilot may be an earlier one.
    history : History, optional
        The recorded plan, and what has changed since.

    Attributes
    ----------
    participants, everybody : pandas.DataFrame
        Those who count, and all who answered the consent page.
    answers, tasks, scored : pandas.DataFrame
        The rows of the answers table that count, those of them from tasks, and those of these with a truth.
        Their `part` is called `block`.
    """

    def __init__(
        self,
        version: Frozen,
        participants: pd.DataFrame,
        answers: pd.DataFrame,
        *,
        unfinished: bool = False,
        seen: Mapping[int, Frozen] | None = None,
        history: History | None = None,
    ) -> None:
        self.current, self.history = version, history or History()
        unfinished = unfinished or version.analysis.unfinished
        statuses = ["completed", "working", "idle"] if unfinished else ["completed"]
        if unfinished:  # the study has applied its rules only to those who completed
            broken = participants.participant.map(self.history.rules_broken).astype("str")
            is_pending = participants.status.isin(statuses[1:]) & participants.excluded.isna()
            participants = participants.assign(excluded=participants.excluded.mask(is_pending, broken))
            excluded = answers.participant.map(participants.set_index("participant").excluded)
            answers = answers.assign(excluded=excluded)
        self.everybody, self.fates = participants, flow.fates(participants, statuses)
        self.participants = participants[self.fates == flow.ANALYSED]
        self._seen = {number: seen[number] if seen else version for number in self.participants.participant}
        # Answers are compared by the design under which they were given, whatever the draft says by now.
        last = self._seen[max(self._seen)] if self._seen else version
        self.version = version = last.model_copy(
            update=version.model_dump(include={"title", "published", "primary_emd", "report_note"})
        )
        if not checks.of_plan(version, self.current.analysis)[0]:
            version.analysis = self.current.analysis
        self.plan = version.analysis.model_copy(update={"unfinished": unfinished})
        kept = answers[answers.participant.isin(self.participants.participant) & ~answers.practice]
        kept = kept.rename(columns={"part": "block"})
        self.outdated = revisions.outdated(kept, self._seen)
        self.answers = kept.drop(self.outdated.index)
        self.tasks = self.answers[self.answers.task.notna()]
        self.scored = self.tasks[self.tasks.truth.notna()]
        self.left_out = _left_out(answers, self.scored.index, statuses)
        """How many rows of the answers table are not in `scored`, by the first reason that applies."""
        orders: dict[str, list[Any]] = {
            "task": [step.task for step in version.steps.values()],
            "question": [question.id for step in version.steps.values() for question in step.questions],
            "block": [step.part for step in version.steps.values()],
            "condition": version.conditions,
        }
        self._places = {
            name: {value: place for place, value in enumerate(dict.fromkeys(values))}
            for name, values in orders.items()
        }

    def primary(self) -> pd.DataFrame:
        """Each factor's effect on the primary outcome over all tasks, and then their interactions.

        Returns
        -------
        pandas.DataFrame
            A row for each contrast: its `term`, `estimate`, 95% interval from `low` to `high`, and `p_value`.
            `p_holm` is corrected over the contrasts of one term. `contrast` says what is taken from what, and
            `covers` whether the conclusion is about these tasks or similar ones. With too few answers for a test
            there is only the estimate, and with nothing to compare there is no row.

        Examples
        --------
        >>> from hopscope.study import report, simulation
        >>> from hopscope.study.drafts import Draft
        >>> study = Draft.bundled("demo").under_free_name().save()
        >>> simulation.simulate(study, 40, simulation.Crowd(effects={"moving": 3}))
        >>> effect = report.analyse(study, ["simulated"]).primary().iloc[0]
        >>> effect.contrast, bool(effect.low > 0)
        ('moving − anchored', True)
        """
        return estimation.table(self.tests)

    def with_plan(self, **changes: Any) -> Self:
        """The same answers under another primary analysis. The report marks it as not the planned one.

        Parameters
        ----------
        **changes
            Any of `outcome`, `tasks`, `covers` and `contrasts`, as in a study file's `analysis`.

        Returns
        -------
        Analysis

        Examples
        --------
        >>> from hopscope.study import report, simulation
        >>> from hopscope.study.drafts import Draft
        >>> study = Draft.bundled("demo").under_free_name().save()
        >>> simulation.simulate(study, 10)
        >>> report.analyse(study, ["simulated"]).with_plan(outcome="seconds").primary().unit.tolist()
        ['log seconds']
        """
        if fixed := changes.keys() - {"outcome", "tasks", "covers", "contrasts"}:
            raise InputError(
                f'Only outcome, tasks, covers and contrasts can be changed here, not "{min(fixed)}".'
            )
        other = copy.copy(self)
        other.plan = study_file.validate_as(Plan, self.plan.model_dump() | changes)
        if refusals := checks.of_plan(self.version, other.plan)[0]:
            raise InputError(" ".join(refusals))
        for name in ("outcome", "tests"):
            vars(other).pop(name, None)
        return other

    @cached_property
    def outcome(self) -> Outcome:
        """The primary outcome, on one scale. Its `table` has the model's rows."""
        return measure(self.tasks, self.version, self.plan)

    @cached_property
    def tests(self) -> list[estimation.EffectTest]:
        """The tests behind `primary`, each with its `formula` in lme4's notation and its `fit`."""
        return estimation.tests(self.outcome, self.plan)

    @property
    def described(self) -> str:
        """Such as "40 live and 6 pilot participants"."""
        *others, (source, count) = self.participants.source.value_counts().items()
        return " and ".join(
            [*(f"{n:,} {name}" for name, n in others), counted(count, f"{source} participant")]
        )

    @cached_property
    def errors(self) -> pd.DataFrame:
        """One `error` for each participant, task, block, condition and `measure`. Lower is better in all."""
        return accuracy.errors(self)

    @cached_property
    def ranked_block(self) -> str | None:
        """The block by which people are ranked: the last that repeats another, or else the last."""
        blocks = [step.part for step in self.version.steps.values() if step.task and not step.practice]
        return max(reversed(blocks), key=self.version.repeats.__contains__, default=None)

    def flow_chart(self) -> pd.DataFrame:
        """How many people reached each stage from consent to analysis, and how many then left in each way.

        Returns
        -------
        pandas.DataFrame
            `stage`, `then` and `participants`. `then` is empty in a stage's own row.

        Examples
        --------
        >>> from hopscope.study import report, simulation
        >>> from hopscope.study.drafts import Draft
        >>> simulation.simulate(study := Draft.bundled("demo").save_as_new(), 8)
        >>> analysis = report.analyse(study, ["simulated"])
        >>> analysis.flow_chart().stage.tolist()
        ['Answered the consent page', 'Consented', 'Completed', 'Analysed']
        """
        return flow.stages(self.fates, unfinished=self.plan.unfinished)

    def flow(self) -> pd.DataFrame:
        """What became of everybody who consented, by condition. Unequal drop-out shows here.

        Returns
        -------
        pandas.DataFrame
            A row for each `condition`, and a count for each status that occurs.

        Examples
        --------
        >>> from hopscope.study import report, simulation
        >>> from hopscope.study.drafts import Draft
        >>> simulation.simulate(study := Draft.bundled("demo").save_as_new(), 8)
        >>> analysis = report.analyse(study, ["simulated"])
        >>> analysis.flow().completed.tolist()
        [4, 4]
        """
        placed = self.everybody[self.everybody.status != "no_consent"]
        outcome = placed.status.mask(placed.excluded.notna(), "excluded")
        counts = pd.crosstab(placed.conditions.fillna("(none)"), outcome.str.replace("_", " "))
        return counts.rename_axis(index="condition", columns=None).reset_index()

    def distributions(self) -> pd.DataFrame:
        """The mean Earth Mover's Distance of each distribution task.

        Returns
        -------
        pandas.DataFrame
            By `task`, `block`, `condition` and `form` of EMD: `n`, the `mean`, its 95% bootstrap interval from `low`
            to `high`, and any `published` mean.

        Examples
        --------
        >>> from hopscope.study import report, simulation
        >>> from hopscope.study.drafts import Draft
        >>> simulation.simulate(study := Draft.bundled("demo").save_as_new(), 8)
        >>> analysis = report.analyse(study, ["simulated"])
        >>> analysis.distributions().form.unique().tolist()
        ['emd', 'emd_stacked']
        """
        return accuracy.distributions(self)

    def pooled(self) -> pd.DataFrame:
        """The pooled answer to each distribution task: the mean number of balls at each value, beside the truth's.

        An empty stretch between balls has a row of zeros at each end, so that a line through the rows is true.

        Returns
        -------
        pandas.DataFrame
            By `task`, `block`, `condition`, `network` and `value`: the balls of the `answers` and of the `truth`.

        Examples
        --------
        >>> from hopscope.study import report, simulation
        >>> from hopscope.study.drafts import Draft
        >>> simulation.simulate(study := Draft.bundled("demo").save_as_new(), 8)
        >>> analysis = report.analyse(study, ["simulated"])
        >>> round(float(analysis.pooled().query("task == 'path' and condition == 'moving'").answers.sum()))
        20
        """
        return accuracy.pooled(self)

    def probabilities(self) -> pd.DataFrame:
        """The bias of each probability question: the mean of answer minus truth, in points.

        Returns
        -------
        pandas.DataFrame
            By `task`, `question`, `block` and `condition`: `n`, the `mean`, and its 95% bootstrap interval from `low`
            to `high`.

        Examples
        --------
        >>> from hopscope.study import report, simulation
        >>> from hopscope.study.drafts import Draft
        >>> simulation.simulate(study := Draft.bundled("demo").save_as_new(), 8)
        >>> analysis = report.analyse(study, ["simulated"])
        >>> set(analysis.probabilities().n)
        {4}
        """
        return accuracy.probabilities(self)

    def comparisons(self) -> pd.DataFrame:
        """The percentage who answered rightly, in each task that is right or wrong.

        Each participant counts once, with their share of a task's questions. The interval is Wilson's, which holds
        up when nearly all do.

        Returns
        -------
        pandas.DataFrame
            By `task`, `block` and `condition`: `n`, the `mean`, and its 95% interval from `low` to `high`.

        Examples
        --------
        >>> from hopscope.study import report, simulation
        >>> from hopscope.study.drafts import Draft
        >>> simulation.simulate(study := Draft.bundled("demo").save_as_new(), 8)
        >>> analysis = report.analyse(study, ["simulated"])
        >>> analysis.comparisons().n.tolist()
        [4, 4]
        """
        return accuracy.comparisons(self)

    def condition_effects(self) -> pd.DataFrame:
        """Task by task, the difference between each two conditions that differ in one factor. It is exploratory.

        Returns
        -------
        pandas.DataFrame
            By `comparison`, block (`within`), `task` and `measure`: `n`, the `difference` in mean error, its 95%
            bootstrap interval from `low` to `high`, the t test's `p`, and `p_holm`, which is corrected over the whole
            table.

        Examples
        --------
        >>> from hopscope.study import report, simulation
        >>> from hopscope.study.drafts import Draft
        >>> simulation.simulate(study := Draft.bundled("demo").save_as_new(), 8)
        >>> analysis = report.analyse(study, ["simulated"])
        >>> analysis.condition_effects().comparison.unique().tolist()
        ['moving − anchored']
        """
        return effects.of_conditions(self.errors, self.version)

    def tuning_effects(self) -> pd.DataFrame:
        """Task by task, each person's change in error from a block to its repeat. It is confounded with practice.

        Returns
        -------
        pandas.DataFrame
            As `condition_effects`, with the condition in `within`.

        Examples
        --------
        >>> from hopscope.study import report, simulation
        >>> from hopscope.study.drafts import Draft
        >>> demo = Draft.bundled("demo")
        >>> parts = [*demo.fields["parts"], {"kind": "block", "id": "tuned", "repeat": "tasks", "controls": "free"}]
        >>> simulation.simulate(study := demo.with_fields(parts=parts).save_as_new(), 8)
        >>> analysis = report.analyse(study, ["simulated"])
        >>> analysis.tuning_effects().comparison.unique().tolist()
        ['tuned − tasks']
        """
        return effects.of_tuning(self.errors, self.version)

    def relative_tuning(self) -> pd.DataFrame:
        """The NetHOPs paper's figure: the mean of each person's relative change in summed `emd_stacked`, in %.

        A mean of ratios is biased upwards. Use it only to compare with the paper, and `tuning_effects` otherwise.

        Returns
        -------
        pandas.DataFrame
            By repeated `block` and `condition`: `n`, the `mean`, and its 95% bootstrap interval from `low` to `high`.

        Examples
        --------
        >>> from hopscope.study import report, simulation
        >>> from hopscope.study.drafts import Draft
        >>> demo = Draft.bundled("demo")
        >>> parts = [*demo.fields["parts"], {"kind": "block", "id": "tuned", "repeat": "tasks", "controls": "free"}]
        >>> simulation.simulate(study := demo.with_fields(parts=parts).save_as_new(), 8)
        >>> analysis = report.analyse(study, ["simulated"])
        >>> analysis.relative_tuning().condition.tolist()
        ['anchored', 'moving']
        """
        return accuracy.relative_tuning(self)

    def quartiles(self) -> pd.DataFrame:
        """The errors of the best and the worst quarter of each condition, ranked by their summed absolute scores.

        Returns
        -------
        pandas.DataFrame
            By `condition` and `quartile`: `n`, the mean EMD, and the size of the mean signed error.

        Examples
        --------
        >>> from hopscope.study import report, simulation
        >>> from hopscope.study.drafts import Draft
        >>> simulation.simulate(study := Draft.bundled("demo").save_as_new(), 8)
        >>> analysis = report.analyse(study, ["simulated"])
        >>> analysis.quartiles().quartile.tolist()
        ['top', 'bottom', 'top', 'bottom']
        """
        return quartiles.errors(self)

    def quartile_settings(self) -> pd.DataFrame:
        """How the best and the worst quarter had set the player when they answered.

        Returns
        -------
        pandas.DataFrame
            By `task`, `condition` and `quartile`: the mean of each setting, or for a switch the share who had it on.

        Examples
        --------
        >>> from hopscope.study import report, simulation
        >>> from hopscope.study.drafts import Draft
        >>> simulation.simulate(study := Draft.bundled("demo").save_as_new(), 8)
        >>> analysis = report.analyse(study, ["simulated"])
        >>> len(analysis.quartile_settings())
        16
        """
        return quartiles.settings(self)

    def ideal_observer(self) -> pd.DataFrame:
        """How much error comes from not watching long enough, and how much from misperceiving.

        The ideal observer counts perfectly in just the frames that a participant saw. Only animations have one.

        Returns
        -------
        pandas.DataFrame
            By `task`, `block`, `condition` and `measure`, the means of `frames_seen` and of three distances: `error`
            from the truth to the answer, `watched_too_little` from the truth to the ideal answer, and `misperceived`
            from there to the answer.

        Examples
        --------
        >>> from hopscope.study import report, simulation
        >>> from hopscope.study.drafts import Draft
        >>> simulation.simulate(study := Draft.bundled("demo").save_as_new(), 8)
        >>> analysis = report.analyse(study, ["simulated"])
        >>> bool(analysis.ideal_observer().eval("error <= watched_too_little + misperceived + 1e-6").all())
        True
        """
        return accuracy.ideal_observer(self)

    def questionnaire(self) -> pd.DataFrame:
        """How often each option was chosen, in the questions that are not scored.

        Returns
        -------
        pandas.DataFrame
            By `part`, `question` and `answer`: the count of `answers`, in all and in each condition.

        Examples
        --------
        >>> from hopscope.study import report, simulation
        >>> from hopscope.study.drafts import Draft
        >>> demo, survey = Draft.bundled("demo"), {"kind": "survey", "id": "about", "title": "About you"}
        >>> survey["questions"] = [{"id": "glasses", "type": "choice", "text": "Glasses?", "options": ["Yes", "No"]}]
        >>> simulation.simulate(study := demo.with_fields(parts=[survey]).save_as_new(), 8)
        >>> analysis = report.analyse(study, ["simulated"])
        >>> int(analysis.questionnaire().answers.sum())
        8
        """
        return opinions.questionnaire(self)

    def numbers(self) -> pd.DataFrame:
        """A summary of each question that takes a number or a ranking, and is not scored.

        Returns
        -------
        pandas.DataFrame
            By `part` and `question`: the count of `answers`, the `lowest`, the `highest`, and the `median` in all and
            in each condition.

        Examples
        --------
        >>> from hopscope.study import report, simulation
        >>> from hopscope.study.drafts import Draft
        >>> demo, survey = Draft.bundled("demo"), {"kind": "survey", "id": "about", "title": "About you"}
        >>> survey["questions"] = [{"id": "age", "type": "number", "text": "Your age?"}]
        >>> simulation.simulate(study := demo.with_fields(parts=[survey]).save_as_new(), 8)
        >>> analysis = report.analyse(study, ["simulated"])
        >>> analysis.numbers().answers.tolist()
        [8]
        """
        return opinions.numbers(self)

    def comments(self) -> pd.DataFrame:
        """What people wrote in their own words. It may name somebody.

        Returns
        -------
        pandas.DataFrame
            `participant`, `question` and `answer`.

        Examples
        --------
        >>> from hopscope.study import report, simulation
        >>> from hopscope.study.drafts import Draft
        >>> demo, survey = Draft.bundled("demo"), {"kind": "survey", "id": "about", "title": "About you"}
        >>> survey["questions"] = [{"id": "why", "type": "text", "text": "Why?"}]
        >>> simulation.simulate(study := demo.with_fields(parts=[survey]).save_as_new(), 8)
        >>> analysis = report.analyse(study, ["simulated"])
        >>> analysis.comments().answer[0]
        'A simulated answer.'
        """
        return opinions.comments(self)

    def question(self, answers: pd.DataFrame) -> Question:
        """The question that the first of these answers was given to, as that participant had it.

        Parameters
        ----------
        answers : pandas.DataFrame
            Rows of `answers` or `tasks`.

        Returns
        -------
        Question
            With its `text`, `unit` and `options`.

        Examples
        --------
        >>> from hopscope.study import report, simulation
        >>> from hopscope.study.drafts import Draft
        >>> simulation.simulate(study := Draft.bundled("demo").save_as_new(), 8)
        >>> analysis = report.analyse(study, ["simulated"])
        >>> analysis.question(analysis.tasks.query("task == 'path'")).unit
        'links'
        """
        first = answers.iloc[0]
        steps = self._seen[first.participant].steps.values()
        task = None if pd.isna(first.task) else first.task
        asked = (one for step in steps if (step.part, step.task) == (first.block, task) for one in step.asked)
        return next(one for one in asked if one.id == first.question)

    def ordered(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table in the study file's order, whatever order participants met things in.

        Parameters
        ----------
        table : pandas.DataFrame
            It is sorted by those of `task`, `question`, `block` and `condition` that it has.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> from hopscope.study import report, simulation
        >>> from hopscope.study.drafts import Draft
        >>> simulation.simulate(study := Draft.bundled("demo").save_as_new(), 8)
        >>> analysis = report.analyse(study, ["simulated"])
        >>> analysis.ordered(analysis.tasks).task[0]
        'communities'
        """
        keys = [name for name in self._places if name in table]
        return table.sort_values(
            keys,
            key=lambda cells: cells.map(self._places[cells.name]),
            kind="stable",
            ignore_index=True,
        )


def _left_out(answers: pd.DataFrame, kept: pd.Index, statuses: list[str]) -> dict[str, int]:
    others = answers.drop(kept)
    reasons = {
        "from pages and questions with no true answer about a network": others.task.isna()
        | others.truth.isna(),
        "from practice": others.practice,
        "from people who are excluded": others.excluded.notna(),
        "from people who did not finish": ~others.status.isin(statuses),
    }
    applies = [mask.to_numpy(dtype=bool) for mask in reasons.values()]
    return dict(Counter(np.select(applies, list(reasons), "from before a task was edited").tolist()))
