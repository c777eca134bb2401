"""A table's columns, their roles, and the attributes that follow from them."""

import difflib
import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pydantic import ValidationError

from hopscope.engine.errors import InputError
from hopscope.engine.runtime.progress import Progress, silent
from hopscope.engine.subsets.data.columns import Column
from hopscope.engine.subsets.data.regions import Regions
from hopscope.engine.subsets.data.roles import Role, guess, possible_kinds
from hopscope.engine.subsets.slicing import attributes as encoding
from hopscope.engine.subsets.slicing.attributes import MISSING, OTHER, Attribute, Cut
from hopscope.engine.tables.header import name_words, plain_name

__all__ = ["EncodedTable", "Roles", "Source"]

Roles = Mapping[str, Role | str | Mapping[str, Any]]


@dataclass(frozen=True, eq=False)
class Source:
    """What was read. `parts` goes through the original again, for the columns that were not kept."""

    name: str
    length: int
    columns: dict[str, Column]
    parts: Callable[[Progress], Iterable[pd.DataFrame]]
    notes: tuple[str, ...] = ()
    private: bool = False
    """Whether nothing computed from it may be written to the cache."""

    @property
    def bytes(self) -> int:
        return sum(
            c.values.nbytes + (0 if c.codes is None else c.codes.nbytes) for c in self.columns.values()
        )

    @functools.cached_property
    def guesses(self) -> dict[str, tuple[Role, str | None]]:
        return {name: guess(column) for name, column in self.columns.items()}


class EncodedTable:
    """What all the subsets of a table share. `Table` has the meaning of the arguments."""

    def __init__(
        self,
        source: Source,
        roles: Roles,
        regions: Regions | None,
        region_column: str | None,
        cuts: Mapping[str, Cut],
        progress: Progress,
    ) -> None:
        # Counts are small and stay with their nodes. Lists of rows are large, so only the latest are kept.
        self.remembered_rows = functools.lru_cache(6)(lambda find_rows: find_rows())
        self.source, self.length, self.regions = source, source.length, regions
        chosen = {self.column(name).name: self._checked(name, role) for name, role in roles.items()}
        self.cuts = {n: cut for n, cut in cuts.items() if cut.kind in possible_kinds(self.column(n))}
        """How each column of numbers is divided."""
        self.roles = {name: role for name, (role, _) in source.guesses.items()} | chosen
        for name, cut in self.cuts.items():
            if cut.kind != self.roles[name].kind:
                self.roles[name] = chosen[name] = self.roles[name].model_copy(update={"kind": cut.kind})
        self.notes = [*source.notes]
        self.notes += [note for name, (_, note) in source.guesses.items() if note and name not in chosen]
        self.attributes: dict[str, Attribute] = {}
        for done, (name, column) in enumerate(source.columns.items()):
            progress(done / len(source.columns), f"Encoding {name}")
            self._add(column, self.roles[name])
        self._add_places(self.column(region_column).name if region_column else None)

    def attribute(self, name: str) -> Attribute:
        if found := _lookup(name := str(name), self.attributes):
            return self.attributes[found]
        if column := _lookup(name, self.source.columns):
            if parts := [other for other in self.attributes if other.startswith(f"{column}:")]:
                raise InputError(f'"{column}" is a date. Name a part of it: {", ".join(parts)}.')
            raise InputError(
                self.source.guesses[column][1] or f'"{column}" is not an attribute. Give it another role.'
            )
        raise _unknown("attribute", name, self.attributes)

    def column(self, name: str) -> Column:
        if found := _lookup(name := str(name), self.source.columns):
            return self.source.columns[found]
        raise _unknown("column", name, self.source.columns)

    @property
    def default_features(self) -> list[str]:
        """Every attribute with several bins, except calendar dates, whose parts are features already."""
        return [
            name for name, each in self.attributes.items() if len(each.labels) > 1 and not each.determines
        ]

    @functools.cached_property
    def held_out(self) -> np.ndarray:
        """A random half of the rows, always the same, so that no seed can be tried until a test passes."""
        return np.random.default_rng(2021).integers(2, size=self.length, dtype=bool)

    def source_rows(self, rows: np.ndarray, progress: Progress = silent) -> Iterator[pd.DataFrame]:
        """The original records at these ascending positions, part by part."""
        start = 0
        for part in self.source.parts(progress):
            first, last = np.searchsorted(rows, [start, start + len(part)])
            yield part.iloc[rows[first:last] - start]
            if last == len(rows):
                return
            start += len(part)

    def _checked(self, name: str, role: Role | str | Mapping[str, Any]) -> Role:
        column = self.column(name)
        if not isinstance(role, Role):
            guessed = self.source.guesses[column.name][0].model_dump()
            try:
                role = Role(**guessed | ({"kind": role} if isinstance(role, str) else dict(role)))
            except ValidationError as error:
                fault = error.errors()[0]
                raise InputError(f'The role of "{name}", {fault["loc"][0]}: {fault["msg"]}.') from error
        if role.kind not in (kinds := possible_kinds(column)):
            raise InputError(f'"{name}" cannot be read as "{role.kind}". It can be: {", ".join(kinds)}.')
        return role

    def _add(self, column: Column, role: Role) -> None:
        if role.kind == "left out" or column.missing.all():
            return
        self.notes += column.notes
        for attribute in encoding.encode(column, role, self._cut(column, role)):
            self.attributes[attribute.name] = attribute
            if OTHER in attribute.labels:
                kept = attribute.labels.index(OTHER)
                self.notes.append(f'"{column.name}" keeps its {kept} commonest values; the rest are {OTHER}.')

    def _cut(self, column: Column, role: Role) -> Cut | None:
        if column.content != "number":
            return None
        if column.name not in self.cuts or self.cuts[column.name].kind != role.kind:
            self.cuts[column.name] = encoding.cut_of(column, role)
        return self.cuts[column.name]

    def _add_places(self, region_column: str | None) -> None:
        named = self.regions is not None and self._name_regions(self.regions, region_column)
        latitudes, longitudes = (
            [
                self.source.columns[name]
                for name, role in self.roles.items()
                if role.kind == kind and name in self.cuts
            ]
            for kind in ("latitude", "longitude")
        )
        pairs = list(zip(latitudes, longitudes, strict=False))
        for lone in (*latitudes[len(pairs) :], *longitudes[len(pairs) :]):
            self._add(lone, Role(kind="number"))
        for latitude, longitude in pairs:
            shared = [word for word in name_words(latitude.name) if word in name_words(longitude.name)]
            name = " ".join([*shared, "place"]).capitalize()
            while name in self.attributes:
                name += " (map)"
            if named and not shared:
                continue  # the named regions already say where each record is
            extent = (*self.cuts[longitude.name].edges, *self.cuts[latitude.name].edges)
            place = encoding.from_coordinates(
                name, latitude, longitude, self.roles[latitude.name], self.regions or extent
            )
            if not any(place.outlines or []):
                raise InputError(f'No point of "{latitude.name}" and "{longitude.name}" lies in any region.')
            self.attributes[name] = place
        if self.regions and not named and not pairs:
            raise InputError(
                "No column matches a property of the regions, and the table has no coordinates. "
                "Say which column names the regions."
            )

    def _name_regions(self, regions: Regions, wanted: str | None) -> bool:
        """Put on the map the column that is wanted, or else those whose values are the regions' own."""
        named = False
        for name in [wanted] if wanted else [n for n, role in self.roles.items() if role.kind != "left out"]:
            column = self.source.columns[name]
            if column.codes is None or (not wanted and len(column.values) > 2 * len(regions.outlines)):
                continue
            role = self.roles[name].model_copy(update={"kind": "category", "bins": len(column.values) + 1})
            attribute = next(encoding.encode(column, role, None))
            found = regions.match(attribute.labels)
            matched, labels = (found >= 0).sum(), len(set(attribute.labels) - {MISSING})
            # Any small numbers match some region's number, so those must match nearly all regions.
            needed = 0.8 * max(labels, len(regions.outlines) if column.content == "number" else 0)
            if matched >= (1 if wanted else max(needed, 1)):
                self.attributes[name], named = encoding.on_map(attribute, regions, found), True
                self.notes = [note for note in self.notes if not note.startswith(f'"{name}" keeps')]
                if matched < labels:
                    self.notes.append(f'{labels - matched} of the values of "{name}" are not on the map.')
        if wanted and not named:
            raise InputError(f'No value of "{wanted}" matches a property of the regions.')
        return named


def _lookup(name: str, names: Iterable[str]) -> str | None:
    alike = [other for other in names if other == name or plain_name(other) == (plain_name(name) or None)]
    return name if name in alike else next(iter(alike), None)


def _unknown(what: str, name: str, names: Iterable[str]) -> InputError:
    names = list(names)
    close = difflib.get_close_matches(name, names, n=1)
    hint = f'Did you mean "{close[0]}"?' if close else f"There are: {', '.join(names[:20]) or 'none'}."
    return InputError(f'There is no {what} "{name}". {hint}')
