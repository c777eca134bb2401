"""The sidebar's choice of method and settings."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from hopscope.dashboard.multiplex import gaps
from hopscope.dashboard.widgets import kept
from hopscope.engine import multiplex
from hopscope.engine.multiplex import METHODS, Model, Multiplex
from hopscope.engine.multiplex.methods.settings import NUMBERS, SPLITS, Settings
from hopscope.engine.multiplex.prediction.fitting import fitted
from hopscope.engine.multiplex.prediction.missingness import Missingness
from hopscope.engine.runtime import cache
from hopscope.engine.runtime.progress import Progress

__all__ = ["Choice", "choose", "method_title"]


@dataclass(frozen=True)
class Choice:
    missing: Missingness
    method: str = "stack"
    seed: int = 0
    settings: dict[str, Any] = field(default_factory=dict)
    stated: dict[str, Any] = field(default_factory=dict)
    """What `missing` was made from, as `gaps.choose` gives it."""

    @property
    def net(self) -> Multiplex:
        return self.missing.net

    @property
    def training_key(self) -> tuple[Any, ...]:
        missing = (
            cache.digest(self.missing.unobserved),
            len(self.missing.unobserved) and self.missing.share is None,
        )
        return self.net.digest, self.net.timed, self.method, self.seed, self.settings, missing

    @property
    def key(self) -> tuple[Any, ...]:
        """All that a labelled, calibrated result depends on."""
        labels = cache.digest("\0".join((*self.net.nodes, *self.net.layers, *self.net.attributes.columns)))
        return *self.training_key, self.missing.digest, labels, self.missing.notes, self.missing.doubts

    def model(self, progress: Progress) -> Model:
        if self.net.timed:
            return multiplex.forecast(self.net, self.seed, progress=progress)
        return fitted(self.missing, self.method, self.seed, self.settings, progress)


def method_title(name: str) -> str:
    return METHODS[name].title


def choose(net: Multiplex) -> Choice:
    if net.timed:
        return Choice(Missingness.of(net, nonrespondents=[]))
    missing, stated = gaps.choose(net)
    method = st.selectbox("Method", list(METHODS), format_func=method_title, **kept("multiplex.method"))
    st.caption(METHODS[method].description)
    with st.expander("Expert settings"):
        settings = {name: _number(name) for name in METHODS[method].settings}
        if net.directed:
            titles = {"auto": "As the network suggests"} | SPLITS
            split = st.selectbox(
                "Arcs go missing",
                list(titles),
                format_func=titles.__getitem__,
                help="If they go missing one by one, an arc without its reverse is a strong sign of a gap.",
                **kept("multiplex.missing_by"),
            )
            settings["split"] = None if split == "auto" else split
        seed = st.number_input("Seed", 0, 2**31 - 1, 0, **kept("multiplex.seed"))
    changed = {name: value for name, value in settings.items() if value != getattr(Settings, name)}
    return Choice(missing, method, seed, changed, stated)


def _number(name: str) -> Any:
    number, default = NUMBERS[name], getattr(Settings, name)
    lowest, highest = type(default)(number.lowest), type(default)(number.highest)
    return st.number_input(number.title, lowest, highest, default, **kept(f"multiplex.{name}"))
