"""What each chart and table says in a report: its finding, and the Python that gives it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from hopscope.dashboard.describing import described
from hopscope.dashboard.multiplex.options import Choice, method_title
from hopscope.engine.multiplex import MEASURES, Multiplex, Reliability
from hopscope.engine.multiplex.methods.settings import NUMBERS, SPLITS
from hopscope.engine.multiplex.temporal import backtesting
from hopscope.engine.percentages import percent
from hopscope.engine.reports import About, call
from hopscope.engine.wording import counted, listing

__all__ = [
    "Filters",
    "backtest",
    "comparison",
    "doubtful",
    "embedding",
    "layer_statistics",
    "overlap",
    "panel",
    "ranking",
    "reliability",
    "sensitivity",
    "similarity",
]

_MELL = 'Matsuno and Murata (2018), "MELL: Effective Embedding Method for Multiplex Networks".'
_PAPERS = {
    "mell": _MELL,
    "mell-no-layer-vectors": _MELL,
    "multitensor": "De Bacco, Power, Larremore and Moore (2017), Physical Review E 95, 042317.",
}
_OURS = "Link prediction by Hopscope."


class Filters(NamedTuple):
    layers: list[str]
    node: str | None
    links: int


def ranking(choice: Choice, filters: Filters, found: pd.DataFrame) -> About:
    where = "in the next slice" if choice.net.timed else "to be missing"
    of = f" of {filters.node}" * bool(filters.node) + f" in {listing(filters.layers, 4)}" * bool(
        filters.layers
    )
    finding = f"First among the links{of} that are likeliest {where} is {_first(choice.net, found)}."
    return _predicted(choice, filters, "Predicted links", finding)


def panel(choice: Choice, filters: Filters, title: str, drawn: pd.DataFrame, own: np.ndarray) -> About:
    """`own` marks the rows of `drawn` that are on this panel."""
    where = f"{title[0].lower()}{title[1:]}" if choice.net.timed else f"in {title}"
    links = counted(len(drawn), "likeliest link") + f" of {filters.node}" * bool(filters.node)
    finding = f"Of the {links}, {own.sum():,} {'is' if own.sum() == 1 else 'are'} {where}"
    finding += f", starting with {_first(choice.net, drawn[own], layer=False)}." if own.any() else "."
    part = f"result['layer'] == {title!r}"
    if choice.net.timed:
        part = "~" * title.startswith("Not") + "net.has(net.locate(result.assign(layer=net.layers[-1])))"
    part = f"result = result[{part}]"
    return _predicted(choice, filters._replace(links=len(drawn)), f"Predicted links: {title}", finding, part)


def doubtful(choice: Choice, layer: str | None, count: int, found: pd.DataFrame) -> About:
    finding = (
        f"The observed link{f' in {layer}' * bool(layer)} that the rest of the network supports least is "
        f"{_pair(choice.net, found.iloc[0], layer is None)}, though a true link can be surprising too."
    )
    line = call(
        "multiplex.spurious",
        "net",
        count=count,
        method=choice.method,
        seed=choice.seed,
        layer=layer,
        **choice.settings,
    )
    return _about(choice, "Doubtful links", finding, [f"result = {line}"], {"Layer": layer, "Links": count})


def reliability(choice: Choice, check: Reliability) -> About:
    lines = [
        *_stated(choice, "check", "multiplex.reliability"),
        "print(check.summary)",
        "result = check.bands",
    ]
    return _about(choice, "Do the probabilities come true?", check.summary, lines, _gaps(choice))


def backtest(choice: Choice, runs: pd.DataFrame, measure: str, words: str, count: int) -> About:
    means = runs.groupby("method")[measure].mean()
    ours, frequent, repeated = (
        percent(means[method]) if measure == "precision" else f"{means[method]:.3f}"
        for method in (backtesting.FORECAST, backtesting.FREQUENT, backtesting.LAST_AGAIN)
    )
    finding = (
        f"Over {counted(runs['slice'].nunique(), 'past slice')}, the mean {words} was {ours} for the forecast, "
        f"{frequent} for picking frequent and recent links, and {repeated} for repeating the last slice."
    )
    if means.isna().any():
        finding = f"The {words} cannot be measured on these slices."
    line = f"result = {call('multiplex.backtest', 'net', slices=count, seed=choice.seed)}"
    return _about(choice, "Back-test of the forecast", finding, [line], {"Slices to test on": count})


def comparison(
    choice: Choice, options: dict[str, Any], summary: pd.DataFrame, measure: str, part: str
) -> About:
    """`options` are those of `multiplex.evaluate`, and `part` is the attribute of its result that is shown."""
    share = options["shares"][-1]
    rows = summary[summary["training_share"] == share].sort_values(measure, ascending=False)
    first, *others = (f"{row[measure]:.3f} for {method_title(row['method'])}" for _, row in rows.iterrows())
    finding = f"Trained on {share:.0%} of the edges, the {_words(measure)} is {first}"
    finding += f", the highest of {len(rows)} methods, and {others[0]}." if others else "."
    settings = {"Methods": ", ".join(map(method_title, options["methods"])), "Method": None}
    lines = [f"result = {call('multiplex.evaluate', 'net', **options)}.{part}"]
    title = f"Methods compared: {_words(measure)}"
    return _about(
        choice, title, finding, lines, settings | _protocol(choice.net, options), options["methods"], options
    )


def sensitivity(choice: Choice, options: dict[str, Any], summary: pd.DataFrame, measure: str) -> About:
    setting, title = options["setting"], NUMBERS[options["setting"]].title
    worst, best = summary.loc[summary[measure].idxmin()], summary.loc[summary[measure].idxmax()]
    finding = (
        f"Across {len(summary)} values of “{title}”, the {_words(measure)} of {method_title(choice.method)} runs "
        f"from {worst[measure]:.3f} (at {worst[setting]:g}) to {best[measure]:.3f} (at {best[setting]:g})."
    )
    lines = [f"result = {call('multiplex.sensitivity', 'net', **options)}.summary"]
    return _about(
        choice, f"Sensitivity to “{title}”", finding, lines, _protocol(choice.net, options), numbers=options
    )


def layer_statistics(net: Multiplex, statistics: pd.DataFrame) -> About:
    largest = statistics.loc[statistics["edges"].idxmax()]
    finding = (
        f"No layer has more edges than “{largest['layer']}”, with {largest['edges']:,} of {len(net.edges):,}."
    )
    return _counted("The layers", finding, "multiplex.layer_statistics(net)")


def overlap(net: Multiplex, shares: np.ndarray) -> About:
    names, most = _closest(net, shares)
    finding = f"{names} overlap most: {percent(most)} of the edges that are in either are in both."
    return _counted(
        "Overlap of the layers",
        finding if most else "No two layers share an edge.",
        "multiplex.edge_overlap(net)",
    )


def embedding(mell: Choice, nodes: pd.DataFrame, variances: np.ndarray) -> About:
    finding = (
        f"These two dimensions hold {percent(variances.sum())} of the variance in MELL's vectors of "
        f"{len(nodes):,} nodes."
    )
    lines = [*_stated(mell, "model", "multiplex.fit"), "result, variances = multiplex.projected(model)"]
    return _about(mell, "MELL's embedding of the nodes", finding, lines, {})


def similarity(mell: Choice, cosines: np.ndarray) -> About:
    names, most = _closest(mell.net, cosines)
    finding = f"MELL's vectors for {names} are the most alike (cosine {most:.2f}), which need not mean shared edges."
    lines = [*_stated(mell, "model", "multiplex.fit"), "result = multiplex.layer_similarity(model)"]
    return _about(mell, "Similarity of MELL's layer vectors", finding, lines, {})


def _predicted(choice: Choice, filters: Filters, title: str, finding: str, *after: str) -> About:
    top = call(
        "model.top", count=filters.links, layer=filters.layers or None, node=filters.node, reasons=True
    )
    fitting = _stated(choice, "model", "multiplex.fit")
    if choice.net.timed:
        fitting = [f"model = {call('multiplex.forecast', 'net', seed=choice.seed)}"]
    settings = {"Layers": ", ".join(filters.layers), "Node": filters.node, "Links": filters.links}
    return _about(choice, title, finding, [*fitting, f"result = {top}", *after], _gaps(choice) | settings)


def _stated(choice: Choice, variable: str, function: str) -> list[str]:
    """A call that takes the method, and all that was said of the data's gaps."""
    stated = dict(choice.stated)
    files = [f"{name}=read_pairs({path.name!r})" for name, path in stated.pop("files", {}).items()]
    line = call(function, "net", *files, method=choice.method, seed=choice.seed, **stated, **choice.settings)
    imports = ["from hopscope.engine.multiplex.prediction.missingness import read_pairs"] * bool(files)
    return [*imports, f"{variable} = {line}"]


def _about(
    choice: Choice,
    title: str,
    finding: str,
    lines: Sequence[str],
    settings: dict[str, Any],
    methods: Sequence[str] = (),
    numbers: dict[str, Any] | None = None,
) -> About:
    numbers = choice.settings if numbers is None else numbers
    changed = {NUMBERS[name].title: value for name, value in numbers.items() if name in NUMBERS}
    papers = dict.fromkeys(_PAPERS.get(method, _OURS) for method in methods or [choice.method])
    settings = {"Method": method_title(choice.method)} | settings | changed
    return described(
        "multiplex", title, finding, lines, settings, seed=choice.seed, citation=" ".join(papers)
    )


def _counted(title: str, finding: str, expression: str) -> About:
    return described("multiplex", title, finding, [f"result = {expression}"], {}, seed=None, citation="")


def _gaps(choice: Choice) -> dict[str, Any]:
    share, unobserved = choice.missing.share, len(choice.missing.unobserved)
    return {
        "True links that the data lack": share and percent(share),
        "Pairs not observed": unobserved or None,
    }


def _protocol(net: Multiplex, options: dict[str, Any]) -> dict[str, Any]:
    return {"Repeats": options["repeats"], "Hidden": SPLITS[options["split"]] if net.directed else None}


def _words(measure: str) -> str:
    return MEASURES[measure].replace("Average", "average").removesuffix(", MELL's protocol")


def _first(net: Multiplex, found: pd.DataFrame, *, layer: bool = True) -> str:
    row = found.iloc[0]
    pair = _pair(net, row, layer and not net.timed)
    if "probability" in row:
        return f"{pair}, with a probability of {percent(row['probability'])}"
    return f"{pair}, at {row['score']:,.1f} times the chance of an average pair with no link"


def _pair(net: Multiplex, row: pd.Series, with_layer: bool) -> str:
    ends = f"{row['source']} {'→' if net.directed else '–'} {row['target']}"
    return ends + f" ({row['layer']})" * (with_layer and len(net.layers) > 1)


def _closest(net: Multiplex, values: np.ndarray) -> tuple[str, float]:
    one, other = np.triu_indices(len(net.layers), 1)
    best = int(np.nanargmax(values[one, other]))
    return f"“{net.layers[one[best]]}” and “{net.layers[other[best]]}”", float(values[one[best], other[best]])
