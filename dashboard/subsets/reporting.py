"""What each chart and table says in a report: its finding, and the Python that gives it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from hopscope.dashboard.describing import described, note_reading, note_step
from hopscope.dashboard.subsets.data import Choice, Data
from hopscope.dashboard.subsets.state import View
from hopscope.engine.percentages import percent
from hopscope.engine.reports import About, call
from hopscope.engine.subsets import Card, Consistency, Group, Projection, Records, Slicing
from hopscope.engine.subsets.explain.profiles import Profile
from hopscope.engine.wording import counted, listing

__all__ = [
    "card",
    "consistency",
    "consistency_finding",
    "headline",
    "neighbours",
    "note_table",
    "projection",
    "records",
    "unusual",
    "verdict",
    "whereabouts",
]

_PAPER = 'After "Exploring Multi-dimensional Data via Subset Embedding" (2021).'
_OURS = "The method is Hopscope's own."
Node = Slicing | Records


def note_table(choice: Choice, data: Data, view: View) -> None:
    """Keep the Python that reads the table as the page has."""
    read = call("subsets.read", path=choice.path, regions=choice.regions, day_first=data.day_first)
    note_reading("subsets", "table", f"table = {read}")
    settings, hidden = view.settings, _hidden(view)
    roles = {n: r.model_dump(exclude_defaults=True) for n, r in settings.roles.items() if n not in hidden}
    cuts = [
        f"{n!r}: {call('Cut', **cut.model_dump())}" for n, cut in settings.cuts.items() if n not in hidden
    ]
    if roles or cuts or (data.regions and settings.region_column):
        given = ["table.source", "regions=table.regions", *[f"cuts={{{', '.join(cuts)}}}"] * bool(cuts)]
        column = settings.region_column if data.regions else None
        imports = ["from hopscope.engine.subsets.slicing.attributes import Cut"] * bool(cuts)
        again = call("subsets.Table", *given, roles=roles or None, region_column=column)
        note_step("subsets", *imports, f"table = {again}")


def projection(view: View, drawn: Projection, groups: Sequence[Group]) -> About:
    count, by = len(drawn.positions), " and ".join(slicing.name for slicing in drawn.slicings)
    if count == 1 or not drawn.inputs.features:
        finding = f"Nothing tells the {counted(count, 'subset')} by {by} apart."
    elif drawn.could_be_chance:
        finding = f"The {count:,} subsets by {by} differ no more than chance would make them."
    elif groups:
        sizes = listing([sum(len(at) for _, at in group.members) for group in groups], 8)
        finding = (
            f"By their likeness, the {count:,} subsets by {by} fall into {len(groups)} clusters (of {sizes})."
        )
    else:
        finding = f"Of these {count:,} subsets by {by}, those that behave alike lie close."
    settings, lines = view.settings, [*_projected(view, drawn), "result = projection.points"]
    if settings.clustering != "none":
        clusters = call("projection.clusters", method=settings.clustering, size=settings.cluster_size)
        lines[-1] += f".assign(cluster={clusters} + 1)"
    shown = _layout(drawn) | {"Clusters": settings.clustering}
    return described(
        "subsets", f"Subsets by {by}", finding, lines, shown, seed=settings.seed, citation=_PAPER
    )


def card(nodes: Sequence[Slicing | Group], shown: Card) -> About:
    lines, names = _written(nodes)
    lines += [f"result = subsets.compare([{', '.join(names)}], [{shown.feature!r}])[0].table()"]
    values = np.array([profile.values for profile in shown.profiles])
    known = ~np.isnan(values)
    high, low = np.where(known, values, -np.inf), np.where(known, values, np.inf)
    if len(values) > 1 and (is_shared := known.sum(axis=0) > 1).any():
        at = int(np.where(is_shared, high.max(axis=0) - low.min(axis=0), -1).argmax())
        most, least = shown.profiles[high[:, at].argmax()], shown.profiles[low[:, at].argmin()]
        gap = f"the widest gap{_at(shown, at)}: {_value(shown, most, at)}, against {_value(shown, least, at)}"
        finding = f"On {shown.feature} ({verdict(shown)}), {'there is no gap' if most is least else gap}."
    else:
        node, at = map(int, np.unravel_index(high.argmax(), high.shape))
        highest = _value(shown, shown.profiles[node], at)
        finding = f"On {shown.feature}, the highest value{_at(shown, at)}: {highest}."
    compared = {"Compared": listing([node.name for node in nodes])}
    return described("subsets", shown.feature, finding, lines, compared, seed=None, citation=_PAPER)


def verdict(shown: Card) -> str:
    if shown.beyond_chance < 0.01:
        return "within chance" if shown.beyond_chance <= 0 else "barely beyond chance"
    return f"differs {percent(shown.beyond_chance)} beyond chance"


def whereabouts(nodes: Sequence[Slicing | Group], shown: Card) -> About:
    held = listing([f"{profile.subsets:,} in {profile.name}" for profile in shown.profiles], 20)
    lines, names = _written(nodes)
    lines += ["from hopscope.engine.subsets.explain.cards import whereabouts"]
    lines += [f"result = whereabouts([{', '.join(names)}]).table()"]
    finding = f"Of the regions by {shown.feature}, there are {held}."
    return described("subsets", "Where they lie", finding, lines, {}, seed=None, citation="")


def headline(finding: pd.Series) -> str:
    """What stands out in a row of `subsets.unusual`, after the subset's name."""
    return (
        f"({finding.slicing}): {finding.feature} is {finding.bin} in {percent(finding.share)} of "
        f"{finding.records:,} records, against {percent(finding.share_elsewhere)} elsewhere"
    )


def unusual(view: View, slicings: Sequence[Slicing], fewest: int, ranked: pd.DataFrame) -> About:
    first = ranked.iloc[0]
    finding = f"The most unusual subset is {first.subset} {headline(first)}."
    if not first.score > 0:
        finding = "No subset lies further from the others than is usual for its slicing."
    lines, names = _written(slicings)
    search = call("subsets.unusual", f"[{', '.join(names)}]", min_size=fewest, features=_features(view))
    settings = {"Fewest records": fewest}
    return described(
        "subsets",
        "Unusual subsets",
        finding,
        [*lines, f"result = {search}"],
        settings,
        seed=None,
        citation=_OURS,
    )


def neighbours(view: View, drawn: Projection, point: int, rows: pd.DataFrame) -> About:
    subset, nearest = drawn.points.subset.iloc[point], rows.iloc[0]
    finding = (
        f"The subset most like {subset} is {nearest.subset} ({nearest.slicing}), at {nearest.distance:.2f} times "
        "the median distance between subsets."
    )
    lines = [*_projected(view, drawn), f"result = projection.neighbours({point})"]
    title, seed = f"Subsets nearest to {subset}", view.settings.seed
    return described("subsets", title, finding, lines, _layout(drawn), seed=seed, citation=_PAPER)


def consistency_finding(group: Group, result: Consistency, held_out: bool) -> tuple[str, str]:
    """The verdict, and what it rests on."""
    return "More alike than chance" if result.p_value < 0.05 else "Not shown to be more alike than chance", (
        f"(p = {result.p_value:.2g}): {group.name}, on {'the held-out half' if held_out else 'all'} of the "
        f"records, against {len(result.by_chance):,} random groups."
    )


def consistency(view: View, group: Group, result: Consistency, held_out: bool) -> About:
    lines, (name,) = _written([group])
    test = call("subsets.consistency_test", name, features=_features(view), held_out=held_out, seed=0)
    lines += [f"test = {test}", "print(test.p_value)", "result = test.by_chance"]
    finding = " ".join(consistency_finding(group, result, held_out))
    settings = {
        "Group chosen": "on the other half" if held_out else "before the data were seen, its analyst says"
    }
    return described("subsets", "Is the group real?", finding, lines, settings, seed=0, citation=_OURS)


def records(node: Records, first: pd.DataFrame) -> About:
    lines, (name,) = _written([node])
    finding = f"{node.name} has {counted(len(node), 'record')}"
    finding += "." if node is node.table else f", {percent(len(node) / node.table.length)} of the table."
    lines += [f"result = {name}.records({len(first)})"]
    return described("subsets", f"Records: {node.name}", finding, lines, {}, seed=None, citation="")


def _written(nodes: Sequence[Node]) -> tuple[list[str], list[str]]:
    """Lines that make these nodes from `table`, and the variable of each."""
    lines: list[str] = []
    variables: dict[int, str] = {}

    def variable(node: Node) -> str:
        if node is node.table:
            return "table"
        if id(node) not in variables:
            source, kind = expression(node), "group" if isinstance(node, Group) else "by"
            variables[id(node)] = f"{kind}_{sum(name.startswith(kind) for name in variables.values()) + 1}"
            lines.append(f"{variables[id(node)]} = {source}")
        return variables[id(node)]

    def expression(node: Any) -> str:
        if isinstance(node, Slicing):
            return f"{variable(node.parent)}.slice({node.attribute.name!r})"
        if isinstance(first := nodes[0], Group) and len(nodes) == 2 and node is first.rest:
            return f"{variable(first)}.rest"
        parts = [
            f"{variable(each)}.select({[each.labels[at] for at in held]!r}" for each, held in node.members
        ]
        if len(parts) == 1:
            return f"{parts[0]}, name={node.name!r})"
        return f"subsets.Group({' + '.join(f'{part}).members' for part in parts)}, name={node.name!r})"

    return lines, [variable(node) for node in nodes]


def _projected(view: View, drawn: Projection) -> list[str]:
    lines, names = _written(drawn.slicings)
    layout = view.settings.layout | {"features": _features(view)}
    return [*lines, "projection = " + call("subsets.project", f"[{', '.join(names)}]", **layout)]


def _layout(drawn: Projection) -> dict[str, Any]:
    return {
        "Alike in": "all features" if drawn.mode == "network" else "any feature",
        "Features": listing(list(drawn.inputs.features)),
        "Records": "half, with the rest held out" if drawn.held_out else None,
    }


def _hidden(view: View) -> set[str]:
    """The columns that the visitor has left out, which a report does not name."""
    left_out = {name for name, role in view.settings.roles.items() if role.kind == "left out"}
    return left_out - set(view.table.attributes)


def _features(view: View) -> list[str] | None:
    """A program does not name the columns that were left out, so it names the features that stay."""
    chosen = view.settings.features
    return view.table.default_features if chosen is None and _hidden(view) else chosen


def _at(shown: Card, position: int) -> str:
    return f" is at {shown.by.labels[position]}" if shown.by else " is this"


def _value(shown: Card, profile: Profile, position: int) -> str:
    value = profile.values[position]
    if shown.is_distribution:
        amount = f"{percent(value, 1)} of records"
    else:
        amount = f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
        amount += " for the average subset" * (shown.statistic != "mean")
    return f"{amount} in “{profile.name}”"
