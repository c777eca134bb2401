"""What a guest link carries of somebody's own table: the columns that are attributes, without their records."""

import io
from pathlib import PurePath
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from hopscope.dashboard.shell import extracts
from hopscope.dashboard.subsets.data import Choice, Data
from hopscope.dashboard.subsets.state import View
from hopscope.engine.runtime.progress import silent
from hopscope.engine.wording import listing

__all__ = ["DAY_FIRST", "offer"]

DAY_FIRST = "subsets.extract_day_first"
"""In a link's state, the order of the dates, which a guest is not asked about again."""
_MOST_NAMED = 30


def offer(choice: Choice, data: Data, view: View) -> None:
    table = view.table
    shown = [
        name for name, role in table.roles.items() if role.kind != "left out" or name in table.attributes
    ]

    def cut(state: dict[str, Any], _: list[str]) -> tuple[dict[str, Any], extracts.Files]:
        parts = [
            pa.Table.from_pandas(part[shown], preserve_index=False) for part in data.source.parts(silent)
        ]
        parquet.write_table(pa.concat_tables(parts, promote_options="permissive"), file := io.BytesIO())
        files = {"subsets.table": {f"{PurePath(data.source.name).stem}.parquet": file.getvalue()}}
        if choice.regions:
            files["subsets.regions"] = {choice.regions.name: choice.regions.read_bytes()}
        state = {key: value for key, value in state.items() if key != "subsets.column"}
        for key in ("subsets.roles", "subsets.cuts"):
            state[key] = {name: value for name, value in state.get(key, {}).items() if name in shown}
        return state | {"subsets.columns": shown, DAY_FIRST: data.day_first}, files

    words = f"This tree's subsets, with their summaries of {listing(shown, _MOST_NAMED)}"
    words += ", and the file of regions" * bool(choice.regions)
    extracts.offer(extracts.Extract(f"{words}. The guest cannot list records or slice further", cut))
