"""The player as one HTML file that opens offline."""

import base64
import html
import json
import re
from pathlib import Path
from string import Template

from hopscope.engine.render import theme
from hopscope.engine.render.scene import Scene
from hopscope.engine.render.settings import PlayerSettings

__all__ = ["player_html"]

_HERE = Path(__file__).parent


def player_html(scene: Scene, settings: PlayerSettings | None = None, title: str = "NetHOPs") -> str:
    """Users' text travels as base64 or escaped, so that no label can end a script or become markup."""
    # A data address has no folder for relative imports, so an import map names each module instead.
    modules = {
        f"hopscope/{path.name}": "data:text/javascript;base64,"
        + _base64(re.sub(rb'from "\./', b'from "hopscope/', path.read_bytes()))
        for path in sorted((_HERE / "static").glob("*.js"))
    }
    return Template((_HERE / "player.html").read_text(encoding="utf-8")).substitute(
        title=html.escape(title),
        light=_variables(theme.LIGHT),
        dark=_variables(theme.DARK),
        modules=json.dumps({"imports": modules}),
        scene=_base64(scene.to_bytes()),
        settings=(settings or PlayerSettings()).model_dump_json().replace("<", "\\u003c"),
    )


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _variables(colours: dict[str, str]) -> str:
    names = {"background": "background", "secondary-background": "panel", "text": "text", "border": "border"}
    declarations = [f"--st-{variable}-color: {colours[name]};" for variable, name in names.items()]
    return " ".join([*declarations, f"--st-primary-color: {theme.ACCENT};"])
