"""The participant's page: one component, and nothing else of the app."""

import streamlit as st

from hopscope.dashboard import components

# The component talks to the server by itself, so Streamlit's news about its own connection would only mislead.
_BARE = """<style>
[data-testid="stHeader"], [data-testid="stDialog"], [data-testid="stToastContainer"] { display: none !important; }
[data-testid="stMainBlockContainer"] { padding: 0 1.25rem !important; max-width: 110rem; }
[data-testid="stElementContainer"] { opacity: 1 !important; }
</style>"""


def render() -> None:
    st.html(_BARE)
    components.mount("study/participant", key="participant:screen", data={"study": st.query_params["study"]})
