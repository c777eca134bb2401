"""What the player shows at first, and which of its controls a viewer may use."""

from collections.abc import Iterable
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

__all__ = ["CONTROLS", "Control", "PlayerSettings", "View"]

View = Literal["animated", "static", "matrix", "static_matrix"]
Control = Literal[
    "playing",
    "backwards",
    "step",
    "scrub",
    "reset",
    "view",
    "alpha",
    "seconds",
    "tween",
    "edge_opacity",
    "arrowheads",
    "hulls",
    "colours",
    "labels",
    "layers",
    "zoom",
    "search",
    "highlight_nodes",
    "highlight_edges",
    "path",
]
CONTROLS: tuple[Control, ...] = get_args(Control)


class PlayerSettings(BaseModel):
    """Presets for the player. Nodes are named by their labels."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    view: View = Field(default="animated", description="Node-link or adjacency matrix, animated or static.")
    alpha: float = Field(default=0.8, ge=0, le=1, description="Anchoring: at 1, nodes never move.")
    seconds: float = Field(default=0.5, ge=0.1, le=2, description="How long each frame shows.")
    playing: bool = Field(
        default=True, description="Start playing, unless the viewer prefers reduced motion."
    )
    backwards: bool = Field(default=False, description="Play in reverse.")
    first_frame: int = Field(default=0, ge=0, description="The frame to start on, counted from 0.")
    tween: bool = Field(default=False, description="Glide between frames instead of cutting.")
    edge_opacity: float = Field(
        default=0.6, ge=0, le=1, description="Opacity of edges that are not highlighted."
    )
    arrowheads: bool = Field(default=True, description="Draw arrowheads in a directed network.")
    hulls: bool = Field(default=False, description="Draw a convex hull around each community.")
    colours: bool = Field(default=True, description="Colour the nodes.")
    labels: bool = Field(default=True, description="Show the labels that fit.")
    layers: Literal["side_by_side", "overlaid"] = Field(
        default="side_by_side", description="How a multiplex network's layers are drawn."
    )
    highlight_nodes: tuple[str, ...] = Field(default=(), description="Nodes to ring.")
    highlight_edges: tuple[tuple[str, str], ...] = Field(
        default=(), description="Edges to mark when present."
    )
    path: tuple[str, str] | None = Field(default=None, description="Mark a shortest path between two nodes.")
    reveal_probability: bool = Field(default=True, description="Hovering shows frequencies and attributes.")
    locked: tuple[Control, ...] = Field(default=(), description="Controls that show but cannot be changed.")
    hidden: tuple[Control, ...] = Field(default=(), description="Controls that neither show nor work.")

    def for_nodes(self, labels: Iterable[str]) -> "PlayerSettings":
        """Without the highlights that name other nodes than these."""
        known = set(labels)
        highlights = {
            "highlight_nodes": tuple(node for node in self.highlight_nodes if node in known),
            "highlight_edges": tuple(edge for edge in self.highlight_edges if known.issuperset(edge)),
            "path": self.path if self.path and known.issuperset(self.path) else None,
        }
        return self.model_copy(update=highlights)
