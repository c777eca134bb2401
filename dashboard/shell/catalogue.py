"""The app's pages, by the names of their modules in `pages/`."""

from dataclasses import dataclass, field
from typing import Any

__all__ = ["PAGES", "Page"]


@dataclass(frozen=True)
class Page:
    title: str
    icon: str
    address: str
    """The last part of its URL. People keep and send these, so they never change."""
    is_analysis: bool = False
    """Guests may use it, and its views can be shared."""
    example: dict[str, Any] = field(default_factory=dict)
    """The state that its card on Home opens, if that is not the page's own default."""
    data_boxes: tuple[str, ...] = ()
    """The upload boxes for its data itself. With other files there, it is another analysis."""
    side_boxes: tuple[str, ...] = ()
    """The upload boxes that also show beside a built-in data set."""


PAGES = {
    "home": Page("Home", ":material/home:", "home"),
    "nethops": Page(
        "NetHOPs",
        ":material/play_circle:",
        "playback",
        is_analysis=True,
        example={"nethops.statistic": "shortest_path", "nethops.node0": "17", "nethops.node1": "26"},
        data_boxes=("network",),
        side_boxes=("other",),
    ),
    "study": Page("User studies", ":material/groups:", "studies"),
    "subsets": Page("Subsets", ":material/scatter_plot:", "subsets", is_analysis=True, data_boxes=("table",)),
    "multiplex": Page(
        "Link prediction",
        ":material/layers:",
        "links",
        is_analysis=True,
        example={"multiplex.data": "department"},
        data_boxes=("network",),
        side_boxes=("unobserved", "non_edges"),
    ),
    "opinion": Page(
        "Opinions", ":material/monitor_heart:", "opinions", is_analysis=True, data_boxes=("network", "states")
    ),
    "reports": Page("Reports", ":material/slideshow:", "reports"),
    "sharing": Page("Sharing", ":material/link:", "sharing"),
    "lab": Page("Lab", ":material/badge:", "lab"),
}
