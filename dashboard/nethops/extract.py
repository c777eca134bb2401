"""What a guest link to a view carries: the part that is playing, with the attributes that are drawn."""

import re
from dataclasses import replace
from typing import Any

from hopscope.dashboard.shell import extracts
from hopscope.engine.nethops import ProbabilisticGraph
from hopscope.engine.nethops.data import storing

__all__ = ["offer"]

# The extract is the part itself, as it was read, with no other attributes to offer.
_ABOUT_THE_WHOLE = {
    f"nethops.{name}"
    for name in ("directed", "layers", "part", "component", "centre", "hops", "top", "details")
}
_EXTENSION = re.compile(r"\.[A-Za-z]\w*$")  # and not the year of a period such as 03.2020
_ABOUT_ITS_FILE = re.compile(r"nethops\.[0-9a-f]{8}\.")


def offer(graph: ProbabilisticGraph, name: str, appearance: dict[str, Any], drawing: dict[str, Any]) -> None:
    drawn = [column for column in graph.attributes if column in appearance.values()]
    given = graph.observations
    if given and given.kind == "perceiver" and drawing.get("dependence") != "perceiver":
        given = None  # the frames show only what the perceivers report together

    def cut(state: dict[str, Any], columns: list[str]) -> tuple[dict[str, Any], extracts.Files]:
        shown = replace(graph, attributes=graph.attributes[[*drawn, *columns]], observations=given, notes=())
        strangers = {key for key in ("nethops.node0", "nethops.node1") if state.get(key) not in graph.nodes}
        kept = {key: value for key, value in state.items() if key not in _ABOUT_THE_WHOLE | strangers}
        kept = {key: value for key, value in kept.items() if not _ABOUT_ITS_FILE.match(key)}
        return kept, {
            "nethops.network": {
                _EXTENSION.sub("", name.replace("/", "-")) + storing.SUFFIX: storing.to_bytes(shown)
            }
        }

    words = [f"{graph.summary()}, with their names and probabilities"]
    words += ["how sure the fitted model is of them, but none of the observations"] if graph.posterior else []
    words += [f"each node's {', '.join(drawn)}"] if drawn else []
    words += ["each perceiver's own report" if given.kind == "perceiver" else "every sample"] if given else []
    others = [column for column in graph.attributes if column not in drawn]
    extracts.offer(extracts.Extract("; ".join(words), cut, others))
