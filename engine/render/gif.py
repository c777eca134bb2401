"""A scene as an animated GIF, for slides."""

import io
from functools import cache

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from hopscope.engine.render import theme
from hopscope.engine.render.picture import HEIGHT, WIDTH, Discs, Lines, Painter, Polygons, Text
from hopscope.engine.render.scene import Scene
from hopscope.engine.render.settings import PlayerSettings

__all__ = ["animation"]

MOST_FRAMES = 300
_SCALE = 2  # Pillow does not smooth shapes, so they are drawn large and shrunk


def animation(scene: Scene, settings: PlayerSettings) -> bytes:
    """The first 300 frames, in a loop, each for `settings.seconds`."""
    painter = Painter(scene, settings)
    frames = range(1 if painter.static else min(scene.frames, MOST_FRAMES))
    palette = _palette(scene)
    first, *others = (
        _drawn(painter, frame).quantize(palette=palette, dither=Image.Dither.NONE)
        for frame in (reversed(frames) if settings.backwards else frames)
    )
    file = io.BytesIO()
    duration = round(1000 * settings.seconds)
    first.save(file, "GIF", save_all=True, append_images=others, duration=duration, loop=0, optimize=False)
    return file.getvalue()


def _palette(scene: Scene) -> Image.Image:
    """Each colour faded to white in steps. One palette for all frames is fast, and nothing shimmers."""
    used = max(
        indices.max()
        for indices in (scene.colours, scene.hyperedges, np.zeros(1, int))
        if indices is not None
    )
    layers = theme.LAYER_PALETTE[: len(scene.layer_names)]
    names = dict.fromkeys([*scene.palette[: used + 1], *layers, theme.ACCENT, theme.HIGHLIGHT])
    greys = [(theme.NEUTRAL, 16), (theme.LIGHT["text"], 24)]
    ramps = [
        np.linspace(ImageColor.getrgb(name), (255, 255, 255), steps)
        for name, steps in [*greys, *((name, 216 // len(names)) for name in names)]
    ]
    image = Image.new("P", (1, 1))
    image.putpalette(np.vstack(ramps).round().astype(np.uint8).tobytes())
    return image


def _drawn(painter: Painter, frame: int) -> Image.Image:
    image = Image.new("RGB", (_SCALE * WIDTH, _SCALE * HEIGHT), "white")
    pen, texts = ImageDraw.Draw(image, "RGBA"), []
    for shape in painter.shapes(frame):
        if isinstance(shape, Text):
            texts.append(shape)
        elif isinstance(shape, Discs):
            for centre, radius, colour in zip(
                shape.centres * _SCALE, shape.radii, shape.colours, strict=True
            ):
                pen.circle(centre.tolist(), radius * _SCALE, colour)
        else:
            ink = (*ImageColor.getrgb(shape.colour), round(255 * shape.opacity))
            if isinstance(shape, Lines):
                for ends in (shape.ends * _SCALE).reshape(-1, 4).tolist():
                    pen.line(ends, ink, max(round(shape.width * _SCALE), 1))
            elif isinstance(shape, Polygons):
                for corners in shape.corners * _SCALE:
                    pen.polygon(corners.ravel().tolist(), ink)
    image = image.reduce(_SCALE)
    pen = ImageDraw.Draw(image)
    for text in texts:
        anchor = {"start": "lm", "middle": "mm", "end": "rm"}[text.align]
        pen.text((text.x, text.y), " ".join(text.text.split()), text.colour, _font(round(text.size)), anchor)
    return image


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """A font of the system's, since Pillow's own has no accents."""
    for name in ("DejaVuSans.ttf", "Arial Unicode.ttf", "Arial.ttf", "arial.ttf"):
        try:
            return ImageFont.truetype(name, size)
        except OSError:
            continue
    return ImageFont.load_default(size)
