"""What the top of a file says about the rest: its separator, where its table starts, and its header."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from hopscope.engine.reading.numbers import MISSING

__all__ = ["SPACES", "Layout", "find_layout", "find_separator", "plain_name", "split_lines"]

SPACES = " "
_NUMBER = re.compile(r"[+\-\u2212]?(\d[\d.,]*|[.,]\d+)([eE][+-]?\d+)?\s?%?")
_DATE_AND_TIME = re.compile(r"\S+ \d+:\d\d")
_COMMENT = re.compile(r"[#%]+(\s|$)")
_STARTS_AS_NUMBER = re.compile(r"[+\-\u2212]?[.,]?\d")
_YEAR = re.compile(r"(19|20)\d\d")
_IN_BRACKETS = re.compile(r"[(\[](?![\d.,]+.$).*[)\]]")


@dataclass(frozen=True)
class Layout:
    names: list[str]
    has_header: bool
    rows_before_data: int
    title_rows: int
    unit_rows: int = 0
    """Rows between the header and the data, which only describe the columns."""
    sheet: str | None = None
    """Which sheet was read, if a workbook has several that are filled."""


def plain_name(name: str) -> str:
    """A column's name without case, spaces or punctuation, for comparing."""
    return re.sub(r"[\W_]+", "", name).casefold()


def split_lines(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def find_separator(lines: list[str]) -> str:
    """The separator that gives most of `lines` one number of cells."""
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?', lines[0].rstrip("\r\n"), re.IGNORECASE)):
        return declared[1]
    lines = [line[:100_000] for line in lines if line.strip() and not _COMMENT.match(line)]

    def agreement(separator: str) -> float:
        try:
            widths = Counter(len(row) for row in split_lines(lines, separator))
        except csv.Error:
            return 0
        return max((count for width, count in widths.items() if width > 1), default=0) / max(
            widths.total(), 1
        )

    scores = {separator: agreement(separator) for separator in ("\t", ";", ",", "|")}
    best = max(scores, key=scores.__getitem__)
    spaced = agreement(SPACES)
    words = [word for line in lines[len(lines) // 2 :] for word in line.split()]
    only_decimal_commas = all(re.fullmatch(r"[^,]*|[+-]?\d+,\d+%?", word) for word in words)
    if (
        len(lines) > 1
        and len(lines[0].split()) == 1
        and all(_DATE_AND_TIME.match(line) for line in lines[1:])
    ):
        spaced = 0  # one column of times
    if (scores[best] < 0.3 and spaced >= 0.6) or (best == "," and only_decimal_commas and spaced >= 0.6):
        return SPACES
    return best if scores[best] >= 0.3 else "\t"


def find_layout(rows: list[list[str]], header: bool | None, known: Collection[str]) -> Layout | None:
    """The layout of a table that starts with `rows`, or None if they are all empty."""
    rows = [[cell.strip().lstrip("\ufeff") for cell in row] for row in rows]
    used = [index for index, row in enumerate(rows) if any(row)]
    if not used:
        return None
    known = {plain_name(name) for name in known}
    body = [rows[index] for index in used if not _COMMENT.match(rows[index][0])] or [rows[used[-1]]]
    filled = _commonest(sum(map(bool, row)) for row in body)
    width = _commonest(map(len, body))

    def names_columns(row: list[str]) -> bool:
        return _count_known(row, known) > max(1, sum(map(bool, row)) / 2)

    def starts_table(index: int) -> bool:
        row = rows[index]
        if names_columns(_uncommented(row)) and (len(_uncommented(row)) == width or row in body):
            return True
        blank_corner = not row[0] and index == used[0]
        if _COMMENT.match(row[0]) and row[0] != "#":
            return False
        if row[0] == "#" and (len(row) != width or any(rows[i][0] == "#" for i in used if i != index)):
            return False
        return sum(map(bool, row)) + (blank_corner or (not row[0] and len(row) > 2)) >= filled and (
            len(row) <= width or not any(len(rows[i]) == width and names_columns(rows[i]) for i in used)
        )

    start = next((index for index in used if starts_table(index)), used[0])
    # A title can have as many cells as the table, but then the real header follows it.
    if not names_columns(_uncommented(rows[start])):
        start = next((index for index in used[:10] if index > start and names_columns(rows[index])), start)
    first = _uncommented(rows[start]) if names_columns(_uncommented(rows[start])) else rows[start]
    below = [rows[index] for index in used if index > start]
    has_header = _is_header(first, below, known) if header is None else header
    above = [index for index in used if index < start]
    if (
        above
        and header is not False
        and len(rows[above[-1]]) == width - 1 > 1
        and not _is_header(first, below, known)
    ):
        # R leaves the corner cell out of a table with row names.
        start, first, has_header = above[-1], ["", *rows[above[-1]]], True
    elif not has_header:
        start = next((index for index in above if not _is_title(rows[index])), start)
    elif len(first) == width - 1 and _has_row_names(below, width):
        first = ["", *first]

    if has_header:
        width = max(width, len(first))
    else:
        width = max(len(row) for row in body if len(row) <= width or not _is_title(row))
    data = [first] * has_header + [rows[index] for index in used if index >= start + has_header]
    width = min(width, max(position + 1 for row in data for position, cell in enumerate(row) if cell))
    names = _unique([*first, *[""] * width][:width] if has_header else [""] * width)
    units = _count_unit_rows(data[1:], width) if has_header else 0
    before_data = used[used.index(start) + units] + has_header
    return Layout(names, has_header, before_data, sum(index < start for index in used), units)


def _has_row_names(rows: list[list[str]], width: int) -> bool:
    """Whether the cell that the header lacks is R's corner, and not the name of a last column of weights."""
    if (
        any(len(row) != width for row in rows)
        or len({row[0] for row in rows}) < len(rows)
        or not any(row[-1] for row in rows)
    ):
        return False
    return width > 3 or all(
        row[0] == str(number) and not re.fullmatch(r"0?[.,]\d+", row[-1])
        for number, row in enumerate(rows, start=1)
    )


def _numeric_columns(rows: list[list[str]]) -> list[int]:
    """Among the first columns, those that hold only numbers or dates."""
    columns = itertools.zip_longest(*(row[:50] for row in rows), fillvalue="")
    filled = ([cell for cell in column if cell.lower() not in MISSING] for column in columns)
    return [
        i for i, cells in enumerate(filled) if len(cells) > 2 and all(map(_STARTS_AS_NUMBER.match, cells))
    ]


def _is_word(cell: str) -> bool:
    return cell.lower() not in MISSING and not _STARTS_AS_NUMBER.match(cell)


def _count_unit_rows(rows: list[list[str]], width: int) -> int:
    """Units, Markdown's line under a header, or the two rows of questions and ids that Qualtrics adds."""
    if len(rows) < 2:
        return 0
    if rows[1][0].startswith('{"ImportId"'):
        return 2
    first = [*rows[0], *[""] * width][: min(width, 50)]
    if all(re.fullmatch("(:?-{3,}:?)?", cell) for cell in first):
        return 1
    numeric = _numeric_columns(rows[1:])
    above = [cell for i, cell in enumerate(first) if i in numeric and cell.lower() not in MISSING]
    beside = [cell for i, cell in enumerate(first) if i not in numeric and cell not in ("", "-")]
    # A bare % changes what the numbers mean, so it is left for the caller to stumble on.
    if not above or not all(map(_is_word, above)) or set(above) == {"%"}:
        return 0
    return int(any(map(_IN_BRACKETS.fullmatch, above)) or all(map(_IN_BRACKETS.fullmatch, beside)))


def _commonest(values: Iterable[int]) -> int:
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value))


def _count_known(row: list[str], known: Collection[str]) -> int:
    """Beside a number, a single letter such as u or v is a node and not a column's name."""
    shortest = 2 if any(map(_NUMBER.fullmatch, row)) else 1
    return sum(len(cell) >= shortest and plain_name(cell) in known for cell in row)


def _uncommented(row: list[str]) -> list[str]:
    first = row[0].lstrip("#% ")
    return row[1:] if row[0] and not first else [first, *row[1:]]


def _is_title(row: list[str]) -> bool:
    return row[0].startswith(("#", "%", "sep=", "```")) or (" " in row[0] and not any(row[1:]))


def _is_header(first: list[str], below: list[list[str]], known: Collection[str]) -> bool:
    if not first[0] and any(row[0] for row in below):
        return True
    reappears = any(cell and cell in row for row in below for cell in first[:8])
    named = _count_known(first, known)
    if named > 1 or (named and not reappears and not all(map(_NUMBER.fullmatch, first[2:] or ["x"]))):
        return True
    corner, *columns = first
    rows_named = [row[0] for row in below]
    is_whole = len(rows_named) == len(columns) > 1 or len(rows_named) > 50
    if is_whole and rows_named == columns[: len(rows_named)] and not _NUMBER.fullmatch(corner):
        return True  # a matrix, whose columns are named as its rows are
    if numbers := [position for position, cell in enumerate(first) if _NUMBER.fullmatch(cell)]:
        return _counts_columns(first, below) or _names_years(first, below, numbers)
    if not reappears:
        return True
    others = [row for row in below if row != first]  # files that were joined repeat their header
    words_over_numbers = sum(_is_word(first[i]) for i in _numeric_columns(others) if i < len(first))
    return words_over_numbers > (len(others) == len(below))


def _counts_columns(first: list[str], below: list[list[str]]) -> bool:
    """Whether the row is the 0, 1, 2 that pandas writes over unnamed columns, and not an edge from 0 to 1."""
    if len(first) < 2 or not below or any(cell != str(position) for position, cell in enumerate(first)):
        return False
    diagonal = [row[i] for i, row in enumerate(below) if i < len(row)]
    is_matrix = len(below) == len(diagonal) == len(first) > 2 and set(diagonal) <= {"0", "0.0"}
    return len(first) > 4 or is_matrix or not any(cell.isdecimal() for row in below for cell in row[:2])


def _names_years(first: list[str], below: list[list[str]], numbers: list[int]) -> bool:
    """Whether it is a header such as Country, 2019, 2020."""
    under = [row[i] for row in below for i in numbers[:50] if i < len(row)]
    return (
        1 < len(numbers) < len(first)
        and all(_YEAR.fullmatch(first[i]) for i in numbers)
        and not any(row[0] == first[0] for row in below)
        and sum(bool(_YEAR.fullmatch(cell)) for cell in under) < len(under) / 4
    )


def _unique(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    unique: dict[str, None] = {}
    for position, name in enumerate(names, start=1):
        name = numbered = name or f"column {position}"
        while numbered in unique:
            seen[name] += 1
            numbered = f"{name} ({seen[name] + 1})"
        unique[numbered] = None
    return list(unique)
