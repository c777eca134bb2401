"""What the top of a file says about the rest: where its table starts, and whether it has a header."""

import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from hopscope.engine.errors import InputError
from hopscope.engine.tables.numbers import MISSING

__all__ = [
    "COMMENT",
    "NUMBER",
    "SAMPLE_ROWS",
    "Expected",
    "Layout",
    "count_known",
    "find_layout",
    "is_word",
    "name_words",
    "plain_name",
]

SAMPLE_ROWS = 200
NUMBER = re.compile(r"[+\-−]?(\d[\d.,]*|[.,]\d+)([eE][+-]?\d+)?\s?%?")
COMMENT = re.compile(r"[#%]+(\s|$)")
_STARTS_AS_NUMBER = re.compile(r"[+\-−]?[.,]?\d")
_YEAR = re.compile(r"(19|20)\d\d")
_IN_BRACKETS = re.compile(r"[(\[](?![\d.,]+.$).*[)\]]")
_NAME = re.compile(r"[^\W\d]")
# Units and answers, which also stand above numbers.
_NO_NAME = re.compile(
    r"[kmcµ]?[gmls]|min|sec|h|hours|days|years|yrs?|usd|eur|gbp|\w+/\w+|unknown|missing|refused|never",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Expected:
    """What a reader's caller knows of the table beforehand, and how large it may be."""

    header: bool | None
    known: Collection[str]
    several_columns: bool
    max_columns: int
    max_cells: float

    def check_size(self, name: str, columns: int, cells: int = 0) -> None:
        if columns > self.max_columns:
            raise InputError(f"{name} has {columns:,} columns; the limit is {self.max_columns:,} columns.")
        if cells > self.max_cells:
            raise InputError(
                f"{name} has more than {self.max_cells:,} cells, the limit for this kind of input."
            )


@dataclass(frozen=True)
class Layout:
    names: list[str]
    has_header: bool = True
    rows_before_data: int = 0
    notes: tuple[str, ...] = ()


def plain_name(name: str) -> str:
    """A column's name without case, spaces or punctuation, for comparing."""
    return re.sub(r"[\W_]+", "", name).casefold()


def name_words(name: str) -> list[str]:
    """`CommunityArea`, `community_area` and `Community Area` all give "community" and "area"."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def find_layout(rows: list[list[str]], expected: Expected, name: str, lines: Sequence[str] = ()) -> Layout:
    """The layout of the file called `name`, which starts with `rows`. `lines` are the same rows as text."""
    expected.check_size(name, min(map(len, filter(None, rows)), default=0))
    rows = [[cell.strip().lstrip("\ufeff") for cell in row] for row in rows]
    used = [index for index, row in enumerate(rows) if any(row)]
    if not used:
        raise InputError(f"{name} is empty.")
    if expected.header is not False and (names := _survey_monkey_names([rows[index] for index in used[:2]])):
        expected.check_size(name, len(names))
        note = f"Joined the two header rows of {name}, as SurveyMonkey writes them."
        return Layout(_unique(names), True, used[1] + 1, (note,))
    header, known = expected.header, {plain_name(column) for column in expected.known}
    body = [rows[index] for index in used if not COMMENT.match(rows[index][0])] or [rows[used[-1]]]
    filled = _commonest(sum(map(bool, row)) for row in body)
    width = _commonest(map(len, body))

    def names_columns(row: list[str]) -> bool:
        return count_known(row, known) > max(1, sum(map(bool, row)) / 2)

    # Netzschleuder and numpy write the header as a comment, whatever the columns after the first are called.
    top = next((index for index in used if not COMMENT.match(rows[index][0])), 0)
    commented = _uncommented(rows[top - 1]) if top and any(rows[top - 1]) else []
    if (
        len(commented) == width > 1
        and all(map(is_word, commented))
        and count_known(commented[:2], known) > (rows[top - 1][0] in "#%")
        and not count_known(rows[top], known)
    ):
        known |= {*map(plain_name, commented)}

    def starts_table(index: int) -> bool:
        row = rows[index]
        if names_columns(_uncommented(row)) and (len(_uncommented(row)) == width or row in body):
            return True
        blank_corner = not row[0] and index == used[0]
        if (COMMENT.match(row[0]) and row[0] != "#") or row[0].startswith(("sep=", "```")):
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
    while header is not False and not names_columns(_uncommented(rows[start])):
        signs = _signs_of_title(rows, start, lines)
        if not signs or not _header_follows(rows, start, surely=signs < 2):
            break
        start = used[used.index(start) + 1]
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
        if not (0 in _numeric_columns([first, *below], least=2) and all(is_word(rows[i][0]) for i in above)):
            start = next((index for index in above if not _is_title(rows[index])), start)
        if (
            len(below) > 1
            and _is_prose(rows, start, lines)
            and not any({*rows[start]} & {*row} for row in below)
        ):
            start = used[used.index(start) + 1]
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
    expected.check_size(name, width)
    notes = tuple(
        f"Passed over {count} line{'s' * (count > 1)} {where} in {name}."
        for count, where in (
            (used.index(start), "above the table"),
            (units, "of units or descriptions under the header"),
        )
        if count
    )
    if (
        has_header
        and not units
        and not names_columns(first)
        and _numeric_columns(below[1:])
        and _header_follows(rows, start, surely=True)
    ):
        notes += (
            f"Row {used[used.index(start) + 1] + 1} of {name} has words where the others have numbers. "
            "If it is the header, delete the row above it.",
        )
    return Layout(names, has_header, before_data, notes)


def _survey_monkey_names(top: list[list[str]]) -> list[str]:
    """A question stands over its first column only, and the row below names its options. Empty if not so."""
    if len(top) < 2 or plain_name(top[0][0]) != "respondentid" or any(top[1][:2]):
        return []
    names, question = [], ""
    for above, below in itertools.zip_longest(top[0], top[1], fillvalue=""):
        question = above or question
        names.append(above if below in ("", "Response", "Open-Ended Response") else f"{question} - {below}")
    return names


def _signs_of_title(rows: list[list[str]], start: int, lines: Sequence[str]) -> int:
    """How many things mark a row out as a title, though it is as wide as the table."""
    title, following = rows[start], [index for index in range(start + 1, len(rows)) if any(rows[index])][:3]
    if len(following) < 2:
        return 0
    below = [cell for cell in rows[following[0]] if cell]
    return sum(
        [
            following[0] > start + 1 and following[1] == following[0] + 1,
            _is_prose(rows, start, lines),
            any(cell.endswith(":") for cell in title),
            sum(bool(_STARTS_AS_NUMBER.match(cell) and _YEAR.search(cell)) for cell in title) == 1,
            title[0].istitle() and title[-1].islower() and len({cell[0].islower() for cell in below}) == 1,
        ]
    )


def _is_prose(rows: list[list[str]], start: int, lines: Sequence[str]) -> bool:
    """Whether this line, and none below it, has a space after a comma."""
    return (
        len(lines) == len(rows)
        and ", " in lines[start]
        and not any(", " in line for line in lines[start + 1 :])
    )


def _header_follows(rows: list[list[str]], start: int, *, surely: bool) -> bool:
    """Whether the next row could be a header. `surely` asks that its cells also differ in kind from those below."""
    header, *body = [row[:50] for row in rows[start + 1 :] if any(row)] or [[]]
    while header and not header[-1]:
        header = header[:-1]
    names = {*header}
    if not body or len(names) < len(header) or any(names & {*row} or len(row) < len(header) for row in body):
        return False
    numbers = [position for position, cell in enumerate(header) if NUMBER.fullmatch(cell)]
    if numbers and _names_years(header, body, numbers):
        return True
    if not all(is_word(cell) and _NAME.match(cell) for cell in header) or "ImportId" in body[0][0]:
        return False
    if numeric := _numeric_columns([row[: len(header)] for row in body], least=1):
        return not all(_NO_NAME.fullmatch(header[i]) for i in numeric)
    # Over names that each come once, a first record looks just like a header.
    columns = list(zip(*body, strict=False))[: len(header)]
    return not surely or all(len({*cells}) < 0.8 * len(cells) for cells in columns)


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


def _numeric_columns(rows: list[list[str]], least: int = 3) -> list[int]:
    """Among the first columns, those that hold only numbers or dates."""
    columns = itertools.zip_longest(*(row[:50] for row in rows), fillvalue="")
    filled = ([cell for cell in column if cell.lower() not in MISSING] for column in columns)
    return [
        i
        for i, cells in enumerate(filled)
        if len(cells) >= least and all(map(_STARTS_AS_NUMBER.match, cells))
    ]


def is_word(cell: str) -> bool:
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
    if numeric and {*first} <= {"", "-", "$", "€", "£"}:
        return 1
    above = [cell for i, cell in enumerate(first) if i in numeric and cell.lower() not in MISSING]
    beside = [cell for i, cell in enumerate(first) if i not in numeric and cell not in ("", "-")]
    # A bare % changes what the numbers mean, so it is left for the caller to stumble on.
    if not above or not all(map(is_word, above)) or set(above) == {"%"}:
        return 0
    return int(any(map(_IN_BRACKETS.fullmatch, above)) or all(map(_IN_BRACKETS.fullmatch, beside)))


def _commonest(values: Iterable[int]) -> int:
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value))


def count_known(row: list[str], known: Collection[str]) -> int:
    """Beside a number, a single letter such as u or v is a node and not a column's name."""
    shortest = 2 if any(map(NUMBER.fullmatch, row)) else 1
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
    named = count_known(first, known)
    if named > 1 or (named and not reappears and not all(map(NUMBER.fullmatch, first[2:] or ["x"]))):
        return True
    corner, *columns = first
    rows_named = [row[0] for row in below]
    is_whole = len(rows_named) == len(columns) > 1 or len(rows_named) > 50
    if is_whole and rows_named == columns[: len(rows_named)] and not NUMBER.fullmatch(corner):
        return True  # a matrix, whose columns are named as its rows are
    if numbers := [position for position, cell in enumerate(first) if NUMBER.fullmatch(cell)]:
        return _counts_columns(first, below) or _names_years(first, below, numbers)
    if not reappears:
        return True
    others = [row for row in below if row != first]  # files that were joined repeat their header
    words_over_numbers = sum(is_word(first[i]) for i in _numeric_columns(others) if i < len(first))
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
