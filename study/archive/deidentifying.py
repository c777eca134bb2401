"""What is taken out of a study before it is published."""

from typing import Any

from hopscope.study import questions
from hopscope.study.archive.contents import Person
from hopscope.study.design.frozen import Step
from hopscope.study.results.records import Records
from hopscope.study.roster import ERASED
from hopscope.study.running.exclusions import REASONS

__all__ = ["BLANK", "records"]

BLANK: dict[str, Any] = {"external_id": None, "parameters": {}}
_LONG_AGO = 365 * 86400


def records(found: Records, *, free_text: bool) -> Records:
    """Without ids and dates, and unless it is asked for, without anything that a person typed.

    A recruiting platform knows when each person took part. So everybody ends in 1971, a second after the one
    before, which keeps their durations and their order.
    """
    order = sorted(found.participants, key=lambda person: person["last_seen"])
    shifts = {one["number"]: _LONG_AGO + rank - one["last_seen"] for rank, one in enumerate(order)}
    people = {}
    for stored in found.participants:
        person = {name: stored[name] for name in (*Person.model_fields, "over_quota")} | BLANK
        if not person["erased"]:
            person["started"] = round(stored["started"] + shifts[person["number"]], 2)
            person["last_seen"] = round(stored["last_seen"] + shifts[person["number"]], 2)
        if person["status"] == "working":
            person["status"] = "idle"
        if person["status"] == "no_consent":
            person["device"] = None
        if not free_text and person["excluded"] not in (None, ERASED, *REASONS):
            person["excluded"] = "By hand"
        people[person["number"]] = person
    rows = []
    for stored in found.answers:
        person = people[stored["participant"]]
        row = stored | {"received": round(stored["received"] + shifts[person["number"]], 2)}
        if person["status"] == "no_consent":
            row["log"] = {}
        elif not free_text:
            step = found.versions[person["version_id"]].steps[row["step"]]
            row |= {"answer": _untyped(step, row["answer"]), "log": _unworded(row["log"])}
        rows.append(row)
    return Records(list(people.values()), rows, found.versions)


def _untyped(step: Step, answer: dict[str, Any]) -> dict[str, Any]:
    """A right answer in words becomes its key, so that checks are marked as before."""
    kept = dict(answer)
    for question in (question for question in step.asked if question.type == "text"):
        truth = step.truths.get(question.id)
        is_right = (
            truth and questions.of(question).scores(question, answer[question.id], truth, None)["correct"]
        )
        kept[question.id] = truth.answer if truth and is_right else None
    return kept


def _unworded(log: dict[str, Any]) -> dict[str, Any]:
    """A replay's timeline holds what was typed, and so may a search, or the events of a study's own page."""
    kept = {name: value for name, value in log.items() if name != "timeline"}
    if "changes" in log:
        kept["changes"] = [
            change if isinstance(change.get("value"), int | float) else change | {"value": None}
            for change in log["changes"]
        ]
    return kept
