"""The list of pages, and moving between them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import streamlit as st

from hopscope.dashboard.access import Visitor

__all__ = ["PAGES", "open_page", "run"]


@dataclass(frozen=True)
class Page:
    title: str
    icon: str
    for_guests: bool = True


PAGES = {
    "playback": Page("NetHOPs", ":material/play_circle:"),
    "studies": Page("User studies", ":material/groups:", for_guests=False),
    "subsets": Page("Subsets", ":material/scatter_plot:"),
    "links": Page("Link prediction", ":material/layers:"),
    "opinions": Page("Opinions", ":material/monitor_heart:"),
}


def run(visitor: Visitor, drawing: Callable[[str], Callable[[], None]]) -> None:
    """Draw the page that the address names. Only pages that the visitor may open are registered."""
    pages = {
        name: st.Page(drawing(name), title=page.title, icon=page.icon, url_path=name)
        for name, page in PAGES.items()
        if visitor.is_researcher or page.for_guests
    }
    st.session_state["pages"] = pages
    st.navigation(list(pages.values()), position="top").run()


def open_page(name: str, state: dict[str, Any]) -> NoReturn:
    """Go to a page, with `state` in place of what it kept."""
    for key in [key for key in st.session_state if str(key).startswith(f"{name}.")]:
        del st.session_state[key]
    st.session_state.update(state)
    st.switch_page(st.session_state["pages"][name])
