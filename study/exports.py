"""Files to take away: tidy CSV tables with their codebook, and the lists by which participants are paid."""

import io
import zipfile
from collections.abc import Collection, Iterable
from decimal import ROUND_HALF_UP, Decimal
from itertools import groupby
from operator import itemgetter
from typing import Any

import pandas as pd

from hopscope.engine.errors import InputError
from hopscope.engine.runtime.progress import Progress, silent
from hopscope.engine.tables.spreadsheet import to_csv
from hopscope.study import questions, studies
from hopscope.study.design.frozen import Frozen
from hopscope.study.drafts import Draft
from hopscope.study.results import records, tidy
from hopscope.study.studies import StoredStudy

__all__ = [
    "TABLES",
    "answers",
    "approvals",
    "archive",
    "bonuses",
    "files",
    "payment_lists",
    "screened_out",
    "table",
]

TABLES = ("participants", "answers", "events", "questions", "codebook")


def answers(study: StoredStudy, sources: Collection[str] = ("live",)) -> pd.DataFrame:
    """The study's answers, scored: a row for each participant and question, without external ids.

    Everybody is in it, finished or not. Filter on `status`, `excluded` and `practice` before you analyse.

    Parameters
    ----------
    study : StoredStudy
        A study, such as `studies.find` gives.
    sources : collection of {"live", "pilot", "simulated"}, default ("live",)
        Which participants to take.

    Returns
    -------
    pandas.DataFrame
        Its columns are explained in ``table(study, "codebook")``.

    Examples
    --------
    >>> from hopscope.study import exports, simulation
    >>> from hopscope.study.drafts import Draft
    >>> study = Draft.bundled("demo").under_free_name().save()
    >>> simulation.simulate(study, 2)
    >>> answers = exports.answers(study, ["simulated"])
    >>> int(answers[answers.task == "path"].emd.count())
    2
    """
    return table(study, "answers", sources)


def table(
    study: StoredStudy, name: str, sources: Collection[str] = ("live",), *, with_ids: bool = False
) -> pd.DataFrame:
    """One of the tidy tables that an export holds.

    Parameters
    ----------
    study : StoredStudy
        A study, such as `studies.find` gives.
    name : {"participants", "answers", "events", "questions", "codebook"}
        The table. `events` has a row for each use of a control, and `codebook` explains every column.
    sources : collection of {"live", "pilot", "simulated"}, default ("live",)
        Which participants to take.
    with_ids : bool, default False
        Add the external ids and URL parameters, which identify people, to the participants' table.

    Returns
    -------
    pandas.DataFrame

    Examples
    --------
    >>> from hopscope.study import exports, simulation
    >>> from hopscope.study.drafts import Draft
    >>> study = Draft.bundled("demo").under_free_name().save()
    >>> simulation.simulate(study, 2)
    >>> exports.table(study, "participants", ["simulated"]).conditions.tolist()
    ['anchored', 'moving']
    """
    with_answers = name in ("answers", "events")
    with records.turn_for(study, sources if with_answers else ()):
        return table_of(study, name, records.load(study, sources, with_answers=with_answers), with_ids)


def files(
    study: StoredStudy,
    sources: Collection[str] = ("live",),
    *,
    with_ids: bool = False,
    progress: Progress = silent,
) -> dict[str, bytes]:
    """Every table as CSV, and the study file with its networks. All are read at one moment, so they agree.

    Parameters
    ----------
    study : StoredStudy
        A study, such as `studies.find` gives.
    sources : collection of {"live", "pilot", "simulated"}, default ("live",)
        Which participants to take.
    with_ids : bool, default False
        Add the external ids and URL parameters, which identify people, to the participants' table, and keep the
        completion codes and redirects in the study file.
    progress : callable, optional
        Called with the share that is done and a few words on what is being done.

    Returns
    -------
    dict of str to bytes
        Each file's content, by its name.

    Examples
    --------
    >>> from hopscope.study import exports, simulation
    >>> from hopscope.study.drafts import Draft
    >>> study = Draft.bundled("demo").under_free_name().save()
    >>> simulation.simulate(study, 2)
    >>> list(exports.files(study, ["simulated"]))[:3]
    ['participants.csv', 'answers.csv', 'events.csv']
    """
    with records.turn_for(study, sources, progress):
        found = records.load(study, sources, progress=progress)
        made = {f"{name}.csv": to_csv(table_of(study, name, found, with_ids)) for name in TABLES}
    draft = Draft.stored(study)
    design = (draft if with_ids else draft.without_codes()).as_files()
    # A network's file may well be called answers.csv.
    return made | {f"study/{name}" if design.keys() & made else name: one for name, one in design.items()}


def archive(contents: dict[str, bytes]) -> bytes:
    """Pack files into one ZIP archive.

    Parameters
    ----------
    contents : dict of str to bytes
        Each file's content, by its name, as `files` gives them.

    Returns
    -------
    bytes
        The archive.

    Examples
    --------
    >>> archive({"notes.txt": b"A pilot."})[:2]
    b'PK'
    """
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as zipped:
        for name, content in contents.items():
            zipped.writestr(name, content)
    return buffer.getvalue()


def approvals(study: StoredStudy, sources: Collection[str] = ("live",)) -> str:
    """Whom to pay in full: everybody who completed, whether or not they are excluded or over the quota.

    Parameters
    ----------
    study : StoredStudy
        A study, such as `studies.find` gives.
    sources : collection of {"live", "pilot", "simulated"}, default ("live",)
        Which participants to take.

    Returns
    -------
    str
        One external id a line, as Prolific's bulk approval takes them.

    Examples
    --------
    >>> from hopscope.study import exports, simulation
    >>> from hopscope.study.drafts import Draft
    >>> study = Draft.bundled("demo").under_free_name().save()
    >>> simulation.simulate(study, 2)
    >>> exports.approvals(study)  # simulated participants are not paid
    ''
    """
    return _listed(study, sources, "completed")


def screened_out(study: StoredStudy, sources: Collection[str] = ("live",)) -> str:
    """Whom to pay for the screening alone. Prolific requires this pay, which is less than the full reward.

    Parameters
    ----------
    study : StoredStudy
        A study, such as `studies.find` gives.
    sources : collection of {"live", "pilot", "simulated"}, default ("live",)
        Which participants to take.

    Returns
    -------
    str
        One external id a line.

    Examples
    --------
    >>> from hopscope.study import exports, simulation
    >>> from hopscope.study.drafts import Draft
    >>> study = Draft.bundled("demo").under_free_name().save()
    >>> simulation.simulate(study, 2)
    >>> exports.screened_out(study)
    ''
    """
    return _listed(study, sources, "screened_out")


def bonuses(study: StoredStudy, sources: Collection[str] = ("live",)) -> str:
    """The bonus of each participant who completed and earned one.

    It is `recruitment › bonus › most` times the mean merit of their answers to tasks, to the nearest
    hundredth. Halves go up. A pilot participant is paid by the rule of the version that they took.

    Parameters
    ----------
    study : StoredStudy
        A study, such as `studies.find` gives.
    sources : collection of {"live", "pilot", "simulated"}, default ("live",)
        Which participants to take.

    Returns
    -------
    str
        Lines of "id,amount", as Prolific's bulk bonus box takes them.

    Raises
    ------
    InputError
        If the study has no bonus rule.

    Examples
    --------
    >>> from hopscope.study import exports
    >>> from hopscope.study.drafts import Draft
    >>> draft = Draft.bundled("demo").with_fields(recruitment={"bonus": {"most": 1.5}})
    >>> exports.bonuses(draft.under_free_name().save())  # nobody has taken part yet
    ''
    """
    with records.turn_for(study, sources):
        found = records.load(study, sources)
    if not any(version.recruitment.bonus for version in (study.frozen, *found.versions.values())):
        raise InputError("The study has no bonus rule. It goes under recruitment › bonus.")
    versions = {person["number"]: found.versions[person["version_id"]] for person in found.participants}
    amounts = {
        number: _bonus(versions[number], rows)
        for number, rows in groupby(found.answers, itemgetter("participant"))
    }
    paid = _external_ids(found, "completed").items()
    return "".join(
        f"{external_id},{amounts[number]:.2f}\n" for number, external_id in paid if amounts[number]
    )


def payment_lists(study: StoredStudy, sources: Collection[str] = ("live",)) -> dict[str, bytes]:
    """The lists by which this study's participants are paid. They hold external ids.

    Parameters
    ----------
    study : StoredStudy
        A study, such as `studies.find` gives.
    sources : collection of {"live", "pilot", "simulated"}, default ("live",)
        Which participants to take.

    Returns
    -------
    dict of str to bytes
        `approvals.txt`, with `screened_out.txt` if the study screens, and `bonuses.txt` if it pays a bonus.

    Examples
    --------
    >>> from hopscope.study import exports, simulation
    >>> from hopscope.study.drafts import Draft
    >>> study = Draft.bundled("demo").under_free_name().save()
    >>> simulation.simulate(study, 2)
    >>> list(exports.payment_lists(study))
    ['approvals.txt']
    """
    makers = {"approvals.txt": approvals, "screened_out.txt": screened_out, "bonuses.txt": bonuses}
    return {name: makers[name](study, sources).encode() for name in lists_owed(study, sources)}


def lists_owed(study: StoredStudy, sources: Collection[str]) -> list[str]:
    """The names of `payment_lists`. A pilot's earlier versions may have screened, or promised a bonus."""
    versions = [study.frozen, *records.load(study, sources, with_answers=False).versions.values()]
    screens = any(version.can_end_as("screened_out") for version in versions)
    rewards = any(version.recruitment.bonus for version in versions)
    return ["approvals.txt", *["screened_out.txt"] * screens, *["bonuses.txt"] * rewards]


def _bonus(version: Frozen, rows: Iterable[dict[str, Any]]) -> Decimal:
    if (rule := version.recruitment.bonus) is None:
        return Decimal(0)
    marks = [
        questions.of(question).merit(question, row["scores"][question.id], rule)
        for row in rows
        if (step := version.steps[row["step"]]).kind == "task" and not step.practice
        for question in step.questions
        if question.id in row["scores"]
    ]
    # In decimal, since a binary fraction may lie just below the half that it stands for.
    hundredths = Decimal(str(rule.most)) * 100 * Decimal(str(round(sum(marks), 10))) / max(len(marks), 1)
    return hundredths.to_integral_value(ROUND_HALF_UP).scaleb(-2)


def _listed(study: StoredStudy, sources: Collection[str], status: str) -> str:
    found = records.load(study, sources, with_answers=False)
    return "".join(f"{external_id}\n" for external_id in _external_ids(found, status).values())


def _external_ids(found: records.Records, status: str) -> dict[int, str]:
    ended = (person for person in found.participants if person["status"] == status)
    return {person["number"]: person["external_id"] for person in ended if person["external_id"]}


def table_of(study: StoredStudy, name: str, found: records.Records, with_ids: bool = False) -> pd.DataFrame:
    """`table`, for records that are at hand."""
    match name:
        case "participants":
            return tidy.participants(found, with_ids=with_ids)
        case "answers":
            return tidy.answers(found)
        case "events":
            return tidy.events(found)
        case "questions":
            return tidy.questions(study.frozen)
        case "codebook":
            return tidy.codebook(study.frozen)
    raise studies.NotFound(f'There is no table "{name}". The tables are: {", ".join(TABLES)}.')
