"""A study's records as tidy tables. `codebook.py` says what the columns hold."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa

from hopscope.study.design.frozen import Frozen, Question, Step, Truth
from hopscope.study.questions import of as type_of
from hopscope.study.results.codebook import COLUMNS
from hopscope.study.running import assignment

if TYPE_CHECKING:
    from hopscope.study.results.records import Records

__all__ = ["answers", "codebook", "events", "participants", "questions"]

_ARROW = {"str": pa.large_string(), "Int64": pa.int64(), "boolean": pa.bool_()}
_PART = 2000
_Truths = dict[tuple[str, str], dict[str | None, str | None]]
_SETTINGS = {"seconds": "frame_seconds"} | {
    name: name for name in ("view", "alpha", "edge_opacity", "hulls", "colours", "labels")
}


def participants(records: Records, *, with_ids: bool = False) -> pd.DataFrame:
    rows = [
        _who(person)
        | {
            "conditions": " → ".join(_conditions(records, person)) or None,
            "over_quota": person.get("over_quota", False),
            "pages_done": person["position"],
            "pages": len(person["plan"]),
            "device": person["device"],
            "started": person["started"] or None,
            "last_seen": person["last_seen"] or None,
            "minutes": round((person["last_seen"] - person["started"]) / 60, 2)
            if person["started"]
            else None,
            "version": f"v{person['version_id'][:8]}",
            "external_id": person["external_id"],
            "parameters": json.dumps(person["parameters"], ensure_ascii=False),
        }
        for person in records.participants
    ]
    table = _table("participants", rows)
    return table if with_ids else table.drop(columns=["external_id", "parameters"])


def answers(records: Records) -> pd.DataFrame:
    """A row for each question that a participant answered, with its scores and how it was viewed."""
    people = {person["number"]: person for person in records.participants}
    truths = {key: _truths(version) for key, version in records.versions.items()}
    places: dict[tuple[str, int | None, str], dict[str, Any]] = {}
    pages: list[dict[str, Any]] = []
    rows, page_of_row = [], []
    for stored in records.answers:
        person, log, key = people[stored["participant"]], stored["log"], stored["step"]
        step = records.versions[person["version_id"]].steps[key]
        if (place := (person["version_id"], person["arm"], key)) not in places:
            places[place] = _place(records, person, step)
        page = {**log, **places[place], **_who(person), "position": stored["position"]}
        page["received"] = stored["received"]
        if "view" in page:
            page |= _viewing(step.player, log)
        own = _question_rows(step, stored, truths[person["version_id"]]) or [{}]
        rows += own
        page_of_row += [len(pages)] * len(own)
        pages.append(page)
    # What a page's questions share is converted once, and then repeated.
    kinds = _kinds("answers") | dict.fromkeys(_factor_columns(*records.versions.values()), "str")
    of_question = list(kinds)[list(kinds).index("question") : list(kinds).index("seconds")]
    shared = _arrow(pages, {name: kind for name, kind in kinds.items() if name not in of_question})
    asked = _arrow(rows, {name: kinds[name] for name in of_question})
    table = shared.take(pa.array(page_of_row, pa.int64()))
    for name, column in zip(of_question, asked.columns, strict=True):
        table = table.append_column(name, column)
    return _frame(table, kinds)


def _question_rows(step: Step, stored: dict[str, Any], truths: _Truths) -> list[dict[str, Any]]:
    rows = []
    for question in step.asked:
        kind, scores = type_of(question), stored["scores"].get(question.id, {})
        true, given = truths.get((stored["step"], question.id), {}), stored["answer"][question.id]
        ideal = kind.as_text(question, scores["ideal"]) if "ideal" in scores else None
        for own in [{}] if given is None else kind.rows(question, given):
            truth = true.get(own.get("item"), true.get(None))
            rows.append(
                {
                    **scores,
                    **own,
                    "question": question.id,
                    "type": question.type,
                    "truth": truth,
                    "ideal": ideal,
                }
            )
    return rows


def events(records: Records) -> pd.DataFrame:
    """A row for each use of one of the player's controls."""
    people = {person["number"]: person for person in records.participants}
    rows = []
    for stored in records.answers:
        person = people[stored["participant"]]
        step = records.versions[person["version_id"]].steps[stored["step"]]
        page = _who(person) | {"position": stored["position"], "part": step.part, "task": step.task}
        for change in stored["log"].get("changes", ()):
            rows.append(page | change | {"value": json.dumps(change.get("value"))})
    return _table("events", rows)


def questions(version: Frozen) -> pd.DataFrame:
    rows = [
        {
            "part": step.part,
            "task": step.task,
            "question": question.id,
            "text": question.text,
            "options": json.dumps(question.options, ensure_ascii=False) if question.options else None,
            "rows": json.dumps(question.rows, ensure_ascii=False) if question.rows else None,
            "truth": _as_text(question, step.truths.get(question.id)),
            "network": step.network,
        }
        for step in version.steps.values()
        for question in step.asked
    ]
    return _table("questions", rows).drop_duplicates(ignore_index=True)


def codebook(version: Frozen) -> pd.DataFrame:
    rows = [(table, name, meaning) for table in COLUMNS for name, (_, meaning) in COLUMNS[table].items()]
    meaning = "The level of this factor. Empty for a within-factor on a page that is shown once."
    rows += [("answers", name, meaning) for name in _factor_columns(version)]
    return pd.DataFrame(rows, columns=["table", "column", "meaning"])


def _as_text(question: Question, truth: Truth | None) -> str | None:
    return None if truth is None else type_of(question).as_text(question, truth.answer)


def _truths(version: Frozen) -> _Truths:
    """By step and question: the whole truth under None, and each item's own under its name."""
    truths = {}
    for key, step in version.steps.items():
        for question in (question for question in step.asked if question.id in step.truths):
            truth, kind = step.truths[question.id], type_of(question)
            items = kind.rows(question, truth.answer) if kind.has_listed_key else []
            truths[key, question.id] = {row.get("item"): row["answer"] for row in items}
            truths[key, question.id][None] = _as_text(question, truth)
    return truths


def _factor_columns(*versions: Frozen) -> list[str]:
    """A study with one factor has it in the column `condition`."""
    return list(
        dict.fromkeys(f"factor_{name}" for one in versions if len(one.factors) > 1 for name in one.factors)
    )


def _levels(version: Frozen, conditions: list[str]) -> dict[str, str]:
    """The levels that these conditions share."""
    found = {name: {version.levels[one][name] for one in conditions} for name in version.factors}
    return {f"factor_{name}": levels.pop() for name, levels in found.items() if len(levels) == 1}


def _place(records: Records, person: dict[str, Any], step: Step) -> dict[str, Any]:
    """The columns that are the same for everybody in this person's arm."""
    met = _conditions(records, person)
    row = {"part": step.part, "task": step.task, "network": step.network, "practice": step.practice}
    row |= {"condition": step.condition or (met[0] if len(met) == 1 else None), "changes": None}
    row |= _levels(records.versions[person["version_id"]], [step.condition] if step.condition else met)
    return row | {column: step.player[name] for name, column in _SETTINGS.items() if step.scenes}


def _who(person: dict[str, Any]) -> dict[str, Any]:
    return {
        "participant": person["number"],
        "source": person["source"],
        "status": person["status"],
        "excluded": person["excluded"],
    }


def _conditions(records: Records, person: dict[str, Any]) -> list[str]:
    arm = person["arm"]
    return [] if arm is None else assignment.arms(records.versions[person["version_id"]])[arm]


def _viewing(presets: dict[str, Any], log: dict[str, Any]) -> dict[str, Any]:
    row = {"changes": 0, "picture_problems": 0, "frames_seen": len(set(log.get("frames", ())))}
    for change in log.get("changes", ()):
        name, value = change["control"], change.get("value")
        row["picture_problems" if name == "problem" else "changes"] += 1
        if name in _SETTINGS and _is_like(value, presets[name]):
            row[_SETTINGS[name]] = value
    return row | {"achieved_frame_seconds": log.get("frame_seconds")}


def _is_like(value: Any, preset: Any) -> bool:
    """A log is the browser's word, and one odd value must not break everybody's table."""
    if isinstance(preset, bool):
        return isinstance(value, bool)
    return not isinstance(preset, str) and type(value) in (int, float) and 0 <= value <= 2


def _kinds(name: str) -> dict[str, str]:
    return {column: kind for column, (kind, _) in COLUMNS[name].items()}


def _table(name: str, rows: list[dict[str, Any]]) -> pd.DataFrame:
    return _frame(_arrow(rows, _kinds(name)), _kinds(name))


def _arrow(rows: list[dict[str, Any]], kinds: dict[str, str]) -> pa.Table:
    schema = pa.schema({column: _ARROW.get(kind, pa.float64()) for column, kind in kinds.items()})
    # In parts, since each conversion holds the interpreter, and participants are waiting for it.
    parts = (rows[start : start + _PART] for start in range(0, len(rows), _PART))
    batches = (pa.RecordBatch.from_struct_array(pa.array(part, pa.struct(schema))) for part in parts)
    return pa.Table.from_batches(batches, schema).combine_chunks()


def _frame(table: pa.Table, kinds: dict[str, str]) -> pd.DataFrame:
    nullable = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
    frame = table.select(list(kinds)).to_pandas(types_mapper=nullable.get)
    for column in (column for column, kind in kinds.items() if kind.startswith("datetime")):
        # Whole milliseconds convert at once, where fractions of seconds are taken one by one.
        milliseconds = (frame[column] * 1000 // 1).astype("Int64")
        frame[column] = pd.to_datetime(milliseconds, unit="ms", utc=True).astype(kinds[column])
    return frame
