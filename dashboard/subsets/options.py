"""The projector's settings, folded away above it."""

import streamlit as st

from hopscope.dashboard.shell import extracts
from hopscope.dashboard.subsets.state import View
from hopscope.dashboard.widgets import kept
from hopscope.engine.subsets.slicing.measures import RECORDS

__all__ = ["show"]

_MODES = {"network": "All features", "any-feature": "Any feature"}
_CLUSTERINGS = {"k-means": "k-means", "hierarchical": "Hierarchical", "density": "Density", "none": "None"}
_FEATURES, _HIGHLIGHTED = "subsets.features", "subsets.highlighted"


def show(view: View) -> tuple[str, list[str]] | None:
    """Returns the attribute and the bins to highlight, if any."""
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.segmented_control(
            "Alike in",
            list(_MODES),
            format_func=_MODES.__getitem__,
            required=True,
            label_visibility="collapsed",
            **kept("subsets.mode"),
        )
        with st.popover("Features"):
            _features(view)
        with st.popover("Clusters"):
            _clusters(view)
        with st.popover("Highlight"):
            highlight = _highlight(view)
        with st.popover("More"):
            _training()
    return highlight


def _features(view: View) -> None:
    table = view.table
    varying = [name for name, attribute in table.attributes.items() if len(attribute.labels) > 1]
    chosen = table.default_features if view.settings.features is None else view.settings.features

    def add() -> None:
        statistic, column, by = (
            st.session_state[f"subsets:aggregate:{part}"] for part in ("how", "of", "by")
        )
        name = f"{statistic}({column})" + (f" by {by}" if by else "")
        st.session_state[_FEATURES] = list(dict.fromkeys([*chosen, name]))

    st.session_state["subsets:features"] = chosen
    st.multiselect(
        "Compare subsets on",
        list(dict.fromkeys([*varying, RECORDS, *chosen])),
        key="subsets:features",
        on_change=lambda: st.session_state.update({_FEATURES: st.session_state["subsets:features"]}),
        help='An attribute stands for its distribution, and "records" for the size of a subset. '
        "What a subset was sliced on is never one of its features.",
        width=460,
    )
    numeric = [name for name, column in table.source.columns.items() if column.is_numeric]
    if numeric and not extracts.withholds_records():  # a mean by person is that person's record
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", width=460):
            st.selectbox("Add the", ["mean", "sum"], key="subsets:aggregate:how", width=90)
            st.selectbox("of", numeric, key="subsets:aggregate:of", width=140)
            st.selectbox("by", varying, None, placeholder="Nothing", key="subsets:aggregate:by", width=140)
            st.button("Add", key="subsets:aggregate", on_click=add)


def _clusters(view: View) -> None:
    st.radio("Method", list(_CLUSTERINGS), format_func=_CLUSTERINGS.__getitem__, **kept("subsets.clustering"))
    st.number_input(
        "Fewest points in a cluster" if view.settings.clustering == "density" else "Number of clusters",
        2,
        100,
        None,
        placeholder="Automatic",
        disabled=view.settings.clustering == "none",
        **kept("subsets.cluster_size"),
    )
    st.caption("With the chart's pan tool, a click on a point selects its cluster.")


def _highlight(view: View) -> tuple[str, list[str]] | None:
    attributes = view.table.attributes
    names = [name for name, attribute in attributes.items() if len(attribute.labels) > 1]
    if view.settings.highlight not in names:
        st.session_state["subsets.highlight"] = None
    st.selectbox(
        "Colour points by their share of records in a range of",
        names,
        None,
        placeholder="Choose an attribute",
        on_change=lambda: st.session_state.pop(_HIGHLIGHTED, None),
        **kept("subsets.highlight"),
    )
    if view.settings.highlight not in names or not (highlight := view.settings.highlight_in(view.table)):
        return None
    name, bins = highlight
    labels, key = attributes[name].labels, f"subsets:range:{name}"
    if attributes[name].ordered:

        def keep_range() -> None:
            low, high = sorted(map(labels.index, st.session_state[key]))
            st.session_state[_HIGHLIGHTED] = labels[low : high + 1]

        st.session_state[key] = (bins[0], bins[-1])
        st.select_slider("Range", labels, (labels[0], labels[-1]), key=key, on_change=keep_range)
    else:
        st.session_state[key] = bins
        st.multiselect(
            "Values",
            labels,
            key=key,
            on_change=lambda: st.session_state.update({_HIGHLIGHTED: st.session_state[key]}),
        )
    return highlight


def _training() -> None:
    st.caption(
        "**All features** trains a subset embedding network, which weighs every feature. **Any feature** "
        "also brings together subsets that agree closely on just one."
    )
    st.toggle(
        "Hold out half of the records",
        help="Projects one half, so that a group that you find can be tested on the other.",
        **kept("subsets.hold_out"),
    )
    about = "A larger penalty keeps only the strongest patterns. Results are sensitive to it."
    st.number_input("Penalty λ", 0.0, 100.0, step=0.05, help=about, **kept("subsets.penalty"))
    st.number_input("Dimensions", 2, 32, **kept("subsets.dimensions"))
    st.number_input("Seed", 0, 2**31 - 1, **kept("subsets.seed"))
