"""What each player, chart and table says in a report: its finding, and the Python that gives it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from hopscope.dashboard.describing import described
from hopscope.engine import opinion
from hopscope.engine.opinion import Forecast, History, SpreadTest
from hopscope.engine.opinion.anomalies import monitoring
from hopscope.engine.opinion.forecasting import futures
from hopscope.engine.opinion.spread.long_run import LongRun
from hopscope.engine.percentages import percent
from hopscope.engine.reports import About, call
from hopscope.engine.wording import counted, listing

__all__ = [
    "alarms",
    "backtest",
    "changes_ahead",
    "detectors",
    "distance_matrix",
    "distances",
    "forecast",
    "holders",
    "likeliest",
    "long_run",
    "nodes",
    "seeds",
    "simulation",
    "spread",
    "state",
    "timeline",
]

_AMELKIN = 'After Amelkin (2014), "Information Dynamics in Social Networks".'
_SND = "SND is reconstructed from descriptions of Amelkin, Bogdanov and Singh (2017)."
_OURS = "The method is Hopscope's own."


def timeline(steps: pd.DataFrame) -> About:
    return _monitored("Anomaly scores", monitoring.summary(steps, _rate()), "result = steps")


def alarms(steps: pd.DataFrame, listed: pd.DataFrame, is_ranking: bool) -> About:
    top = listed.iloc[int(listed["score"].argmax())]
    which = (
        f"{counted(len(steps), 'step')}, too few for alarms" if is_ranking else counted(len(listed), "alarm")
    )
    finding = f"Of {which}, the highest score is at {top.name}: {_clause(top['explanation'])}"
    line = "steps.sort_values('score', ascending=False)" if is_ranking else "steps[steps['alarm']]"
    return _monitored("Steps by their score" if is_ranking else "Alarms", finding, f"result = {line}")


def state(history: History, row: int, step: pd.Series) -> About:
    """The network at `row`, which is before or after this step of the monitor."""
    finding = f"At {history.times[row]}, {_held(history, row)}; in {_named(step)}, "
    line = f"result = history.known({row})  # −1, 0 or 1 for each node"
    return _monitored(f"The network at {history.times[row]}", finding + _clause(step["explanation"]), line)


def nodes(row: int, step: pd.Series, count: int) -> About:
    finding = (
        f"This lists {count:,} of {counted(len(step['involved']), 'node')} involved in {_named(step)}, where "
    )
    return _monitored(
        f"Nodes behind the step to {step.name}",
        finding + _clause(step["explanation"]),
        f"nodes = steps['involved'].iloc[{row - 1}][:{count}]",
        f"result = history.to_pandas().iloc[[{row - 1}, {row}]][nodes].T",
    )


def holders(history: History) -> About:
    """For the player of what happened."""
    finding = f"At {history.times[0]}, {_held(history, 0)}; at {history.times[-1]}, {_held(history, -1)}."
    return _about("States over time", finding, ["result = history.to_pandas()"], {}, None, "")


def spread(found: SpreadTest) -> About:
    finding = f"{found.verdict} That cannot tell influence from likeness between neighbours."
    lines = ["test = opinion.spread_test(history, seed=0)", "print(test.verdict)", "result = test.shuffled"]
    return _about(
        "Does it spread along the ties?", finding, lines, {"Shuffles": len(found.shuffled)}, 0, _OURS
    )


def forecast(ahead: Forecast, method: str, tested: pd.DataFrame | None, title: str) -> About:
    low, middle, high = changes_ahead(ahead)
    finding = (
        f"In {counted(ahead.horizon, 'step')}, about {counted(middle, 'node')} will be in another state than now "
        f"({low:,} to {high:,} in nine futures out of ten)"
    )
    return _forecast(ahead, method, tested, title, finding, "ahead.futures")


def likeliest(ahead: Forecast, method: str, tested: pd.DataFrame | None, rows: pd.DataFrame) -> About:
    first = rows.iloc[0]
    finding = (
        f"No node is likelier than “{first['node']}” to be in another state in {counted(ahead.horizon, 'step')}: "
        f"it is in {percent(first['p_change'])} of the futures"
    )
    ranked = "ahead.table().sort_values('p_change', ascending=False, kind='stable')"
    return _forecast(ahead, method, tested, "Nodes likeliest to change", finding, ranked)


def changes_ahead(ahead: Forecast) -> list[int]:
    """How many nodes end in another state: the 5th, 50th and 95th percentiles of the futures."""
    changes = (ahead.futures != ahead.history.states[-1]).sum(axis=1)
    return [round(count) for count in np.percentile(changes, [5, 50, 95])]


def backtest(tested: pd.DataFrame, method: str, horizon: int) -> About:
    finding = futures.verdict(tested, method).replace("this forecast", f"“{opinion.FORECASTS[method]}”")
    lines = [f"result = {call('opinion.backtest', 'history', horizon=horizon, seed=0)}"]
    return _about("Back-test of the forecasts", finding, lines, {"Steps ahead": horizon}, 0, _AMELKIN)


def distances(values: pd.DataFrame, measures: Sequence[str]) -> About:
    peaks = (f"at {column.idxmax()} by {name} ({_number(column.max())})" for name, column in values.items())
    finding = (
        f"The largest step is {', and '.join(peaks)}."
        if values.any(axis=None)
        else "No step changes anything."
    )
    each = f"{{one: opinion.step_distances(history, measure=one) for one in {list(measures)!r}}}"
    lines = ["import pandas as pd", f"result = pd.DataFrame({each})"]
    return _about("Distances between steps", finding, lines, {}, None, _paper(measures))


def distance_matrix(square: pd.DataFrame, measure: str) -> About:
    one, other = np.unravel_index(np.nanargmax(values := square.to_numpy()), square.shape)
    title = opinion.MEASURES[measure].title
    finding = (
        f"By {title}, no two times are further apart than {square.index[one]} and {square.columns[other]} "
        f"({_number(values[one, other])})."
    )
    lines = [f"result = {call('opinion.distance_matrix', 'history', measure=measure)}"]
    return _about("Distances between all times", finding, lines, {"Distance": title}, None, _paper([measure]))


def detectors(
    options: Mapping[str, Any],
    keys: Mapping[str, str],
    planting: float | None,
    rows: pd.DataFrame,
    known: int,
) -> About:
    """`options` are those of `opinion.detect`, `keys` has the detectors by title after the monitor, and
    `planting` is the share of steps that got an anomaly. `rows` are the scores, or AUCs if any are `known`.
    """
    lines = []
    if planting:
        lines += [f"history = opinion.plant(history, share={planting}, seed=0)"]
    lines += [
        f"scores = {{{next(iter(keys))!r}: {_monitor_call()}['score']}}",
        f"for title, detector in {list(keys.items())[1:]!r}:",
        f"    scores[title] = {call('opinion.detect', 'history', 'None', 'detector', **options)}['score']",
    ]
    if known:
        best = rows.loc[rows["AUC"].idxmax()]
        finding = (
            f"On {known:,} {'planted' if planting else 'known'} anomal{'y' if known == 1 else 'ies'}, no detector has "
            f"a higher AUC than “{best['detector']}” ({best['AUC']:.2f}), which catches "
            f"{percent(best['caught at 5%'])} of them with false alarms at 5% of ordinary steps."
        )
        fair = "planting.comparable(history)" if planting else "slice(None)"
        lines += ["from hopscope.engine.opinion.anomalies import planting"] * bool(planting)
        lines += [
            f"fair, anomalous = {fair}, {call('history.anomalous_at', times=options['anomalies'])}",
            "result = {title: opinion.roc(one[fair], anomalous[fair]) for title, one in scores.items()}",
        ]
    else:
        tops = pd.Series(
            [column.idxmax() for _, column in rows.dropna(axis=1, how="all").items()]
        ).value_counts()
        finding = (
            f"The step to {tops.index[0]} is the oddest for {tops.iloc[0]} of {rows.shape[1]} detectors."
        )
        finding = finding if tops.iloc[0] > 1 else "No two detectors agree on which step is the oddest."
        lines += ["import pandas as pd", "result = pd.DataFrame(scores)"]
    settings = {
        "Distance": opinion.MEASURES[options["measure"]].title,
        "False alarm rate": f"{_rate() * 100:g}%",
    }
    seed, citation = 0 if planting else None, _paper([options["measure"]])
    return _about("Detectors compared", finding, lines, settings, seed, citation, simulated=bool(planting))


def simulation(run: History, settings: Mapping[str, Any], lines: Sequence[str]) -> About:
    title = opinion.MODELS[settings["model"]].title
    finding = f"After {counted(len(run.changes), 'simulated step')} of the model “{title}”, {_held(run, -1)}."
    shown = {name.capitalize(): value for name, value in settings.items() if name not in ("model", "seed")}
    shown["Anomalies"] = ", ".join(settings["anomalies"])
    lines = [*lines, "result = history.to_pandas()"]
    return _about(f"Simulation: {title}", finding, lines, shown, settings["seed"], _AMELKIN, simulated=True)


def seeds(history: History, chosen: pd.DataFrame, options: Mapping[str, Any]) -> About:
    """`chosen` has the nodes by their names, and `options` are those of `opinion.seeds`."""
    model = opinion.MODELS[options["model"]].title
    first = f"{counted(len(chosen), 'node')} ({listing(chosen['node'].tolist(), 3)})"
    finding = (
        f"In the model “{model}”, an opinion that starts at {first} can be expected "
        f"to reach {chosen['spread'].iloc[-1]:,.0f} of {len(history.network):,} nodes."
    )
    settings = {
        "Spreading by": model,
        "Seeds": options["count"],
        "Chance per edge": options.get("probability"),
    }
    settings["The rival's seeds"] = listing(options.get("rivals", []))
    lines = [f"result = {call('opinion.seeds', 'history.network', **options, seed=0)}"]
    return _about("The best nodes to win first", finding, lines, settings, 0, _AMELKIN)


def long_run(limit: LongRun, rows: pd.DataFrame) -> About:
    first, outcome = rows.iloc[0], "consensus" if limit.consensus else "final mean"
    finding = (
        f"If everyone keeps averaging their neighbours, no node weighs more in the {outcome} than “{first['node']}”: "
        f"{percent(first['weight'], 1)}, where equal weights would be {percent(1 / len(rows), 1)}."
    )
    line = (
        "result = opinion.long_run(history.network, history.states[-1]).weights.sort_values(ascending=False)"
    )
    return _about("Whose opinion counts most", finding, [line], {}, None, _AMELKIN)


def _forecast(
    ahead: Forecast, method: str, tested: pd.DataFrame | None, title: str, finding: str, result: str
) -> About:
    """A forecast never travels without what its back-test says."""
    if tested is None:
        finding += ", by a forecast that the series is too short to test."
    else:
        finding += f", by a forecast that {'beat' if futures.wins(tested, method) else 'did not beat'} "
        finding += "“nothing changes” at past times."
    made = call("opinion.forecast", "history", method=method, horizon=ahead.horizon, seed=0)
    settings = {
        "Method": opinion.FORECASTS[method],
        "Steps ahead": ahead.horizon,
        "Futures": len(ahead.futures),
    }
    return _about(title, finding, [f"ahead = {made}", f"result = {result}"], settings, 0, _AMELKIN)


def _monitored(title: str, finding: str, *lines: str) -> About:
    settings = {"False alarm rate": f"{_rate() * 100:g}%"}
    return _about(title, finding, [f"steps = {_monitor_call()}", *lines], settings, None, _OURS)


def _about(
    title: str,
    finding: str,
    lines: Sequence[str],
    settings: Mapping[str, Any],
    seed: int | None,
    citation: str,
    *,
    simulated: bool = False,
) -> About:
    if (run := st.session_state.get("opinion.simulation")) and st.session_state["opinion.tab"] != "Simulate":
        simulated, settings = True, {"Simulated by": opinion.MODELS[run["model"]].title, **settings}
    return described(
        "opinion", title, finding, lines, settings, seed=seed, citation=citation, simulated=simulated
    )


def _rate() -> float:
    return st.session_state["opinion.rate"]


def _monitor_call() -> str:
    return call("opinion.monitor", "history", false_alarm_rate=_rate())


def _paper(measures: Sequence[str]) -> str:
    return f"{_AMELKIN} {_SND}" if "snd" in measures else _AMELKIN


def _named(step: pd.Series) -> str:
    """An explanation alone would read as an alarm."""
    return f"the step to {step.name} ({'an alarm' if step['alarm'] else 'no alarm'})"


def _held(history: History, row: int) -> str:
    states = history.known(row)
    counts = [(np.count_nonzero(states == side - 1), name) for side, name in enumerate(history.state_names)]
    parts = [f"{count:,} “{name}”" for count, name in counts if count]
    return (
        f"the nodes are {' and '.join(filter(None, (', '.join(parts[:-1]), *parts[-1:]))) or 'not seen yet'}"
    )


def _clause(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
