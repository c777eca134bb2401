"""HTTP routes of the study mode."""

from starlette.routing import BaseRoute


def routes() -> list[BaseRoute]:
    return []
