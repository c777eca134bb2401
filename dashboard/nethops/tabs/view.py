"""What the tabs share: the network as it was chosen, its player, and how a result describes itself."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hopscope.dashboard import picker, player
from hopscope.dashboard.nethops import downloads
from hopscope.dashboard.reports import adding
from hopscope.dashboard.shell.memory import remembered
from hopscope.dashboard.widgets import progress_bar
from hopscope.engine import nethops
from hopscope.engine.render.settings import PlayerSettings
from hopscope.engine.reports import About, call

__all__ = ["NETHOPS", "PLAYER", "View", "beside", "marked", "share_bar"]

PLAYER = "nethops:player"
NETHOPS = (
    "Zhang, Adar and Hullman (2022), Visualizing uncertainty in probabilistic graphs with network hypothetical "
    "outcome plots (NetHOPs), IEEE TVCG 28(1)."
)


@dataclass(frozen=True, eq=False)
class View:
    graph: nethops.ProbabilisticGraph
    unsettled: nethops.ProbabilisticGraph
    """The same, before any pair was set to present or absent."""
    name: str
    appearance: dict[str, Any]
    drawing: dict[str, Any]
    program: str
    """Python that gives `graph`."""
    settings: dict[str, Any]
    """For a report, the choices that are in neither `appearance` nor `drawing`."""

    def animate(self, graph: nethops.ProbabilisticGraph | None = None) -> nethops.Hops:
        with progress_bar() as progress:
            return remembered(nethops.animate)(graph or self.graph, progress=progress, **self.drawing)

    def naming(self, node: str) -> str:
        """A node's name on screen. Nodes that share one have their own label after it."""
        return self._names.get(node, node)

    @cached_property
    def _names(self) -> dict[str, str]:
        if (column := self.appearance.get("label")) is None:
            return {}
        shown = {
            node: text or node
            for node, text in zip(self.graph.nodes, self.graph.attributes[column], strict=True)
        }
        uses = Counter(shown.values())
        return {node: text if uses[text] == 1 else f"{text} ({node})" for node, text in shown.items()}

    @property
    def animating(self) -> str:
        return f"hops = {call('nethops.animate', 'graph', **self.drawing)}"

    def about(
        self, title: str, finding: str, lines: Sequence[str], citation: str = NETHOPS, **settings: Any
    ) -> About:
        """`lines` of Python go on from `graph`."""
        model = self.drawing.get("dependence")
        settings |= {"Edges drawn": model, "Strength of reciprocity": self.drawing.get("reciprocity")}
        return About(
            title,
            finding,
            {"Network": self.name, **self.settings, **{k: v for k, v in settings.items() if v is not None}},
            self.drawing["seed"],
            citation,
            "\n".join(["from hopscope.engine import nethops", "", self.program, *lines]),
            simulated=picker.is_simulated("nethops"),
            cautions=self.graph.doubts,
        )

    def play(self, hops: nethops.Hops, key: str = PLAYER, **appearance: Any) -> PlayerSettings:
        """Returns the viewer's settings."""
        for note in hops.notes:
            st.caption(note)
        scene = remembered(hops.scene)(**self.appearance | appearance)
        return player.show(scene, key=key, remember=key.replace(":", "."))

    def offer(
        self,
        hops: nethops.Hops,
        settings: PlayerSettings,
        about: Callable[[str], About],
        *,
        key: str = PLAYER,
        statistic: tuple[str, ...] = (),
        **appearance: Any,
    ) -> DeltaGenerator:
        """The row of buttons beneath a player. `about` is given the Python that saves it as it shows."""
        appearance = self.appearance | appearance

        def described() -> About:
            shown = player.on_screen(key, settings).settings.for_nodes(hops.nodes)
            changed = shown.model_dump(exclude_defaults=True) | {"alpha": shown.alpha}  # its default varies
            return about(call("hops.save", "'player.html'", **appearance, **changed))

        with (row := st.container(horizontal=True, vertical_alignment="center")):
            downloads.show(hops, self.name, appearance, settings, player=key, statistic=statistic)
            adding.player(remembered(hops.scene)(**appearance), settings, described, key=key)
        return row


def marked(
    settings: PlayerSettings, hops: nethops.Hops, marks: dict[str, Any], only: tuple[int, ...] | None
) -> PlayerSettings:
    """The settings with what the chart beside the player tells it: what to mark, and which frames to play."""
    return PlayerSettings.model_validate(settings.model_dump() | marks | {"only": only}).for_nodes(hops.nodes)


def beside() -> tuple[DeltaGenerator, DeltaGenerator]:
    """Places for the player and its chart: side by side, or one above the other where the page is narrow."""
    with st.container(horizontal=True, gap="medium", key="nethops-beside"):
        return st.container(gap="xsmall"), st.container(gap="xsmall")


def share_bar(label: str | None = None, help: str | None = None) -> Any:
    """A table's column of shares."""
    return st.column_config.ProgressColumn(
        label, help=help, format="percent", min_value=0, max_value=1, step=0.001
    )
