"""One frame as SVG."""

import re
from collections.abc import Iterator
from html import escape

from hopscope.engine.render.picture import HEIGHT, WIDTH, Discs, Lines, Painter, Polygons, Shape
from hopscope.engine.render.scene import Scene
from hopscope.engine.render.settings import PlayerSettings

__all__ = ["frame"]


def frame(scene: Scene, settings: PlayerSettings, title: str) -> str:
    """The frame `settings.first_frame`. Labels are text, which a drawing program can edit."""
    shapes = Painter(scene, settings).shapes(settings.first_frame)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif">',
            f"<title>{_text(title)}</title>",
            '<rect width="100%" height="100%" fill="white"/>',
            *(line for shape in shapes for line in _elements(shape)),
            "</svg>",
        ]
    )


def _elements(shape: Shape) -> Iterator[str]:
    if isinstance(shape, Lines):
        yield f'<g stroke="{shape.colour}" stroke-opacity="{shape.opacity:g}" stroke-width="{shape.width:g}">'
        for (x1, y1), (x2, y2) in shape.ends.tolist():
            yield f'<line x1="{x1:.1f}" y1="{y1:.1f}" x2="{x2:.1f}" y2="{y2:.1f}"/>'
        yield "</g>"
    elif isinstance(shape, Polygons):
        yield f'<g fill="{shape.colour}" fill-opacity="{shape.opacity:g}">'
        for corners in shape.corners.tolist():
            yield '<polygon points="{}"/>'.format(" ".join(f"{x:.1f},{y:.1f}" for x, y in corners))
        yield "</g>"
    elif isinstance(shape, Discs):
        for (x, y), radius, colour in zip(shape.centres, shape.radii, shape.colours, strict=True):
            yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{colour}"/>'
    else:
        style = f'font-size="{shape.size:.3g}" fill="{shape.colour}" text-anchor="{shape.align}"'
        yield f'<text x="{shape.x:.1f}" y="{shape.y + 0.35 * shape.size:.1f}" {style}>{_text(shape.text)}</text>'


def _text(text: str) -> str:
    return escape(re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "\ufffd", text))  # XML cannot hold these
