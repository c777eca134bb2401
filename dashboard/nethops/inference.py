"""The step from raw observations to probabilities: its settings, and what the fit says."""

from typing import TYPE_CHECKING, Any

import streamlit as st

from hopscope.dashboard.shell import extracts
from hopscope.dashboard.shell.memory import remembered
from hopscope.dashboard.widgets import chart, csv_button, kept, plain, table
from hopscope.engine.nethops import Inferred
from hopscope.engine.nethops.inference import shapes
from hopscope.engine.networks.edge_table import EdgeTable
from hopscope.engine.render import theme
from hopscope.engine.reports import About

if TYPE_CHECKING:
    import plotly.graph_objects as go

__all__ = ["settings", "show", "warn"]

_EFFORT = {"auto": "As the table implies", "yes": "Allow for it", "no": "Take it as equal"}
_UNSEEN = {"auto": "If the data can place them", "yes": "Draw them", "no": "Leave them out"}
_ANSWERS = {"auto": None, "yes": True, "no": False}
_CHECKS = {True: "", False: ". The model fits poorly", None: ""}


def settings(edges: EdgeTable, own: str) -> dict[str, Any]:
    """The arguments of `nethops.infer` that differ from its defaults. `own` begins this table's state keys."""
    from hopscope.engine.nethops.inference.tallying import layer_names

    def choice(label: str, name: str, answers: dict[str, str], about: str) -> bool | None:
        key = kept(f"{own}.infer_{name}")
        return _ANSWERS[
            st.selectbox(label, list(answers), format_func=answers.__getitem__, help=about, **key)
        ]

    has_trials = st.session_state.get(f"{own}.infer_trials") is not None
    suggested = remembered(shapes.suggest)(edges, has_trials).model
    titles = {"auto": f"{shapes.MODELS[suggested]} (suggested)"}
    titles |= {name: shapes.MODELS[name] for name in shapes.models_for(edges)}
    with st.sidebar.expander("Inference", expanded=True):
        chosen = st.selectbox(
            "Model", list(titles), format_func=titles.__getitem__, **kept(f"{own}.infer_model")
        )
        model = suggested if chosen == "auto" else chosen
        options: dict[str, Any] = {"model": None if chosen == "auto" else chosen}
        if "correlation" in model:
            key = kept(f"{own}.infer_threshold")
            size = st.number_input(
                "An edge is at least", 0.01, 1.0, None, 0.05, placeholder="Automatic", **key
            )
            return options | {"threshold": size}
        if len(names := remembered(layer_names)(edges)) > 1:
            label = "Questions" if model == "reports" else "Layers"
            options["layers"] = (
                st.multiselect(label, names, placeholder="All", **kept(f"{own}.infer_layers")) or None
            )
        if model == "trials" or (chosen == "auto" and model == "counts" and "count" in edges.roles):
            about = "How often each pair was measured, if that was a fixed number of times."
            key = kept(f"{own}.infer_trials")
            options["trials"] = st.number_input("Out of how many trials?", 1, 10**9, None, help=about, **key)
        with st.popover("More settings", width="stretch"):
            if model == "counts":
                about = "How many rates there are. Three allows for weak ties and strong ones."
                key = kept(f"{own}.infer_levels")
                options["levels"] = st.number_input(
                    "Levels", 2, 6, None, placeholder="Automatic", help=about, **key
                )
                options["effort"] = choice(
                    "Effort", "effort", _EFFORT, "Some nodes were watched more than others."
                )
            options["unseen"] = choice(
                "Pairs never seen", "unseen", _UNSEEN, "Some of them are ties that were missed."
            )
            about = (
                "Busy ends, common neighbours and short paths make a tie likelier, if the data bear that out."
            )
            if not st.toggle(
                "Use the network's structure", True, help=about, **kept(f"{own}.infer_structure")
            ):
                options["structure"] = False
    return options


def warn(doubts: tuple[str, ...]) -> None:
    if doubts:
        st.warning(plain(" ".join(doubts)), icon=":material/help:")


def show(inferred: Inferred, python: str) -> None:
    """`python` is the program that gives `inferred`."""
    check, model = inferred.check, shapes.MODELS[inferred.model]

    def about(title: str, finding: str) -> About:
        doubts = inferred.graph.doubts
        return About(title, finding, {"Model": model}, 0, inferred.citation, python, cautions=doubts)

    warn(inferred.doubts)
    label = f"Inferred from {inferred.shape}, by {model.lower()}{_CHECKS[check.passed]}."
    with st.expander(
        plain(label), icon=":material/warning:" if check.passed is False else ":material/function:"
    ):
        words, picture = st.columns(2, gap="medium")
        with words:
            st.markdown(
                "**What it assumes**\n" + "".join(f"\n- {plain(one)}" for one in inferred.assumptions)
            )
            st.markdown("**What it found**, with 90% intervals")
            finding = f"The network inferred from {inferred.shape} has {inferred.graph.summary()}."
            table(
                inferred.rates.reset_index(),
                "rates",
                key="nethops:rates",
                about=lambda: about("The fitted rates", finding),
                column_config={name: st.column_config.NumberColumn(format="%.3g") for name in inferred.rates},
            )
        with picture:
            st.markdown(f"**Does it fit?** {plain(check.verdict)}")
            figure, title = _figure(inferred), "The data beside the fitted model"
            with chart(figure, key="nethops:fit", about=lambda: about(title, check.verdict)):
                csv_button(
                    inferred.edges_table, "probabilities", key="nethops:inferred", label="Probabilities"
                )
        if inferred.reporters is not None and not extracts.withholds_records():
            st.markdown("**Each reporter**, with 90% intervals")
            rates = {
                name: st.column_config.NumberColumn(name.replace("_", " "), format="%.2g")
                for name in inferred.reporters.columns[2:]
            }
            table(inferred.reporters, "reporters", key="nethops:reporters", lines=6, column_config=rates)
        st.caption(plain(inferred.citation))


def _figure(inferred: Inferred) -> "go.Figure":
    import numpy as np
    import plotly.graph_objects as go

    rows = inferred.check.table
    groups, middle = rows.iloc[:, 0], rows["expected"].clip(rows["low"], rows["high"])
    name = "Shuffled columns" if "correlation" in inferred.model else "The model"
    spread = {"array": rows["high"] - middle, "arrayminus": middle - rows["low"], "color": theme.PALETTE[1]}
    figure = go.Figure(
        [
            go.Bar(x=groups, y=rows["observed"], name="The data"),
            go.Scatter(
                x=groups, y=middle, error_y=spread, mode="markers", name=f"{name}, with a 90% interval"
            ),
        ]
    )
    figure.update_xaxes(type="category")
    if rows["observed"].max() > 200:  # the pairs that were never seen would dwarf the rest
        figure.update_yaxes(type="log", range=[-0.3, np.log10(rows["observed"].max()) + 0.3], dtick=1)
    return theme.styled(figure, x=str(groups.name).capitalize(), y="Pairs")
