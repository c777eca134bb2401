"""The app: which visitor gets which pages, and the routes beside them."""

import importlib
from collections.abc import Callable

import streamlit as st
from starlette.routing import BaseRoute

from hopscope.dashboard import access, components, navigation
from hopscope.dashboard.study import routes as study_routes
from hopscope.dashboard.widgets import errors_shown

__all__ = ["main", "routes", "warm_up"]


def routes() -> list[BaseRoute]:
    return [*access.routes(), *components.routes(), *study_routes.routes()]


def main() -> None:
    st.set_page_config(page_title="Hopscope", page_icon=":material/hub:", layout="wide")
    visitor = access.visitor(st.context.cookies)
    if "study" in st.query_params:
        st.navigation(
            [st.Page(_drawing("participant"), title="Study", url_path="study")], position="hidden"
        ).run()
    elif visitor is None:
        _ask_to_sign_in()
    else:
        navigation.run(visitor, _drawing)


def warm_up() -> None:
    """Load and compile what the first page needs while the browser is still opening."""


def _drawing(page: str) -> Callable[[], None]:
    def draw() -> None:
        with errors_shown():
            importlib.import_module(f"hopscope.pages.{page}").render()

    return draw


def _ask_to_sign_in() -> None:
    st.title("Hopscope")
    st.write(
        "Open the link that you were sent. If this is your own server, "
        "open the sign-in link that `hopscope` printed when it started."
    )
