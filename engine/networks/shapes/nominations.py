"""A survey's nominations: a row for each respondent, with columns such as friend1, friend2 and friend3."""

import re
from collections import defaultdict
from dataclasses import replace

import pandas as pd

from hopscope.engine.networks.columns import KEY, ROLES, SOURCE, TARGET, Columns, row_names, several
from hopscope.engine.networks.edge_table import EdgeTable, declared
from hopscope.engine.networks.questions import AmbiguousColumns
from hopscope.engine.tables.numbers import is_missing
from hopscope.engine.tables.reader import Table
from hopscope.engine.wording import counted

FORM = "nominations"
_NUMBERED = re.compile(r"(.*?[^\W\d_])[\W_]*\d{1,2}")


def read(table: Table, given: Columns) -> EdgeTable | None:
    """Several sets of such columns, such as friend1… and advice1…, are layers."""
    if chosen := given.get("nominees"):
        columns = several(table, chosen)
        return _edges(table, _respondent(table, columns, given), _by_question(columns))
    if "nominees" in given or given.get("target") or not table.has_header or table.find(*TARGET):
        return None
    top = replace(table, data=table.data.head(200))
    # As many numbered columns as rows are a matrix.
    questions = {
        question: columns
        for question, columns in _by_question(table.columns).items()
        if 1 < len(columns) < min(len(table.columns), 100)
        and (len(columns) != len(table.data) or table.find("id"))
    }
    numbered = [column for columns in questions.values() for column in columns]
    if not questions or len(numbered) == len(table.columns):
        return None
    respondent = _respondent(table, numbered, given)
    ids = table.labels(respondent, empty_ok=True)
    questions = {question: c for question, c in questions.items() if _name_people(top, c, ids)}
    if not questions or not ids.is_unique:
        return None
    if len(columns := [column for columns in questions.values() for column in columns]) == 2:
        if respondent == "column 1":
            return None
        raise AmbiguousColumns(
            table,
            f'In {table.name}, "{respondent}" could name respondents, or only number the rows.',
            {
                f'"{respondent}" nominates the other two': {"nominees": columns},
                f'edges from "{columns[0]}" to "{columns[1]}"': {"source": columns[0], "target": columns[1]},
            },
        )
    return _edges(table, respondent, questions)


def _by_question(columns: list[str]) -> dict[str, list[str]]:
    questions = defaultdict(list)
    for column in columns:
        questions[match[1] if (match := _NUMBERED.fullmatch(column)) else column].append(column)
    return questions


def _respondent(table: Table, nominees: list[str], given: Columns) -> str:
    others = replace(table, data=table.data.drop(columns=nominees))
    if given.get("source") or not others.columns:
        return others.require(str(given.get("source") or "id"))
    unnamed = [column for column in others.columns if column != row_names(table)] or others.columns
    return others.find(*SOURCE, *ROLES["perceiver"], *KEY) or unnamed[0]


def _name_people(table: Table, columns: list[str], ids: pd.Series) -> bool:
    """Nominees are mostly respondents themselves, and unlike ratings on a scale, differ within a row."""
    named = pd.concat([table.labels(column, empty_ok=True) for column in columns])
    filled = (~is_missing(named) & (named != "0")).sum()
    named = named[named.isin(ids)].reset_index()
    return bool(len(named) > filled / 4 and named.duplicated().mean() < 0.05)


def _edges(table: Table, respondent: str, questions: dict[str, list[str]]) -> EdgeTable:
    ids = table.labels(respondent)
    parts = [
        pd.DataFrame({"source": ids, "target": table.labels(column, empty_ok=True), "layer": question})
        for question, columns in questions.items()
        for column in columns
    ]
    rows = pd.concat(parts).sort_index(kind="stable")
    is_named = rows["target"].isin(ids) | ~is_missing(rows["target"])
    rows = rows[is_named].drop(columns=["layer"] * (len(questions) == 1))
    used = [respondent, *(column for columns in questions.values() for column in columns)]
    people = table.data.drop(columns=used).assign(node=ids)
    edges = declared(table.name, FORM, rows, people, directed=True, categories={"layer": list(questions)})
    # The respondents' column keeps its name, which the user may have given as the source.
    data = edges.rows.data.rename(columns={"source": respondent})
    listed = replace(edges.rows, data=data, notes=table.notes, verbatim=(respondent, "target", "layer"))
    edges = replace(edges, rows=listed, roles={**edges.roles, "source": respondent})
    if len(absent := rows["target"][~rows["target"].isin(ids)].unique()):
        return edges.with_note(
            f'Kept {counted(len(absent), "nominee")} with no row, such as "{absent[0]}". '
            'If that means "nobody", leave those cells empty.'
        )
    return edges
