"""An animation as a file."""

from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from hopscope.engine.errors import InputError
from hopscope.engine.reading.spreadsheet import to_csv
from hopscope.engine.render.settings import PlayerSettings

if TYPE_CHECKING:
    from hopscope.engine.nethops.hops import Hops

__all__ = ["KINDS", "export"]

KINDS = ("html", "gif", "svg", "csv", "edges", "nodes")


def export(
    hops: "Hops",
    kind: str,
    title: str,
    *,
    colour: str | None = None,
    size: str | None = None,
    label: str | None = None,
    **presets: Any,
) -> bytes:
    """A player, an animation or one frame; or as CSV the statistics, or the frames' edges or nodes."""
    if kind not in KINDS:
        raise InputError(f'A file must end in .html, .gif, .svg or .csv, not in ".{kind}".')
    try:
        settings = PlayerSettings(**presets)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f'The setting "{first["loc"][0]}" is not valid: {first["msg"].lower()}.') from error
    if settings.first_frame >= len(hops):
        raise InputError(f"There are only {len(hops)} frames.")
    for node in (*settings.highlight_nodes, *(settings.path or ()), *sum(settings.highlight_edges, ())):
        hops.graph.index(node)
    if kind == "csv":
        return to_csv(hops.statistics_table())
    if kind in ("edges", "nodes"):
        return to_csv(hops.edges_table() if kind == "edges" else hops.nodes_table(settings.alpha))

    from hopscope.engine.render import gif, html, svg

    scene = hops.scene(colour, size, label)
    if kind == "gif":
        return gif.animation(scene, settings)
    return (html.player_html if kind == "html" else svg.frame)(scene, settings, title).encode()
