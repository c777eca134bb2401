"""The likeliest links: drawn on the layers, ranked with their reasons, and opened as NetHOPs."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from hopscope.dashboard import picker
from hopscope.dashboard.multiplex import accuracy, background, drawing, gaps, reporting
from hopscope.dashboard.multiplex.options import Choice
from hopscope.dashboard.multiplex.reporting import Filters
from hopscope.dashboard.shell import access, navigation, uploads
from hopscope.dashboard.shell.memory import remembered
from hopscope.dashboard.widgets import chart, grid, kept, plain, progress_bar, table, within
from hopscope.engine.multiplex import Multiplex
from hopscope.engine.nethops import limits
from hopscope.engine.percentages import percent
from hopscope.engine.render.theme import short_texts
from hopscope.engine.runtime.progress import Progress, part
from hopscope.engine.wording import counted

__all__ = ["COUNTS", "ranked", "score_column", "show"]

COUNTS = [10, 25, 50, 100, 250, 500, 1000, 5000]
_MOST_PANELS = 8
_USUAL_PANELS = 4
_MOST_DRAWN = 500


class Ranking(NamedTuple):
    links: pd.DataFrame
    expected: float | None
    """The sum of all the probabilities, if there are any."""
    notes: tuple[str, ...]
    doubts: tuple[str, ...]


def show(choice: Choice) -> None:
    net = choice.net

    def train(progress: Progress) -> bool:
        choice.model(part(progress, 0, 0.7)).top(1, progress=part(progress, 0.7, 1))
        return True

    # Apart from the ranking, so that a change of filter never interrupts training.
    if not background.result("train", choice.training_key, train):
        return
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        layers, node, count = filters = _filters(net)
    ranking = background.result(
        "rank",
        (choice.key, layers, node, count),
        lambda progress: ranked(choice, layers, node, count, progress),
    )
    if ranking is None:
        return
    for doubt in ranking.doubts:
        st.warning(plain(doubt), icon=":material/warning:")
    if (found := ranking.links).empty:
        st.info(
            "None of the pairs here is unobserved. To rank the others too, say how many links the data lack."
            if len(choice.missing.unobserved) and choice.missing.share is None
            else "No pair here could still be a link, so there is nothing to predict."
        )
        return
    panels = _panels(net, layers, found)
    with controls:
        watch = access.current().has_all_pages and st.button(
            "Watch as NetHOPs",
            icon=":material/play_circle:",
            type="primary",
            key="multiplex:watch",
            disabled=ranking.expected is None,
            help="Play possible networks, in which each predicted link appears as often as its probability."
            + " It needs probabilities: say in the sidebar what the data lack." * (ranking.expected is None),
        )
    if watch:
        _open_in_player(
            choice,
            None if net.timed else layers or (net.layers if len(net.layers) <= limits.MAX_LAYERS else panels),
        )
    _draw(choice, filters, panels, found)
    navigation.let_picture_show()
    summary = st.container()
    _rank(choice, filters, found)
    if ranking.notes:
        st.caption(plain(" ".join(ranking.notes)))
    if not net.timed:
        with summary:
            st.markdown(_basis(choice, ranking))
            accuracy.one_line(choice)


def ranked(choice: Choice, layers: list[str], node: str | None, count: int, progress: Progress) -> Ranking:
    model = choice.model(progress)
    links = model.top(count, layer=layers or None, node=node, reasons=True, progress=progress)
    return Ranking(
        links, model.expected_links if model.has_probabilities else None, model.notes, model.doubts
    )


def score_column() -> Any:
    return st.column_config.NumberColumn(
        "times likelier", help="Than an average pair with no observed link.", format="%.3g×"
    )


def _basis(choice: Choice, ranking: Ranking) -> str:
    """What the numbers in the table rest on."""
    share, unobserved = choice.missing.share, len(choice.missing.unobserved)
    if ranking.expected is None:
        return "This is a ranking. **For probabilities, say in the sidebar what the data lack**: they cannot tell."
    given = [f"{counted(unobserved, 'pair')} went unobserved"] * bool(unobserved)
    given += [f"{percent(share)} of true links were lost at random"] if share else []
    links = counted(round(ranking.expected), "missing link")
    return f"Given that {' and '.join(given)}, the probabilities of all pairs add up to **{links}**."


def _filters(net: Multiplex) -> Filters:
    layers, node = [], None
    if len(net.layers) > 1 and not net.timed:
        options = list(net.layers)
        layers = st.multiselect(
            "Layers",
            options,
            placeholder="All",
            max_selections=limits.MAX_LAYERS,
            width=300,
            **within("multiplex.layers", options, []),
        )
    if len(net.nodes) <= gaps.MOST_LISTED_NODES:
        options = list(net.nodes)
        node = st.selectbox(
            "Node", options, None, placeholder="All", width=170, **within("multiplex.node", options, None)
        )
    else:
        node = st.text_input(
            "Node", placeholder="All, or type a name", width=170, **kept("multiplex.node_name", "")
        ).strip()
    count = st.selectbox(
        "Links", COUNTS, format_func="Top {:,}".format, width=130, **within("multiplex.count", COUNTS, 100)
    )
    return Filters(layers, node or None, count)


def _panels(net: Multiplex, layers: list[str], found: pd.DataFrame) -> list[str]:
    if net.timed:
        return list(net.layers[-1:])
    if layers or len(net.layers) <= _USUAL_PANELS + 1:
        return list(layers or net.layers)[:_MOST_PANELS]
    return found["layer"].value_counts().index[:_USUAL_PANELS].tolist()


def _draw(choice: Choice, filters: Filters, panels: list[str], found: pd.DataFrame) -> None:
    net, node = choice.net, filters.node
    drawn = found.head(_MOST_DRAWN).assign(layer=panels[0]) if net.timed else found.head(_MOST_DRAWN)
    pairs = net.locate(drawn)
    if "probability" in drawn:
        boldness, captions = drawn["probability"].to_numpy(), drawn["probability"].map(percent).to_numpy()
    else:
        boldness, captions = (
            (drawn["score"] / drawn["score"].max()).to_numpy(),
            drawn["rank"].map("rank {}".format).to_numpy(),
        )
    view, indices = remembered(drawing.canvas)(net, pairs), net.index("layer", panels)
    note = view.note.strip()
    focus = None if node is None else int(net.index("node", [node])[0])
    # Each panel is a title, a layer whose edges are drawn in grey, and which predictions go on it.
    figures = [(name, layer, pairs[:, 0] == layer) for name, layer in zip(panels, indices, strict=True)]
    links = counted(len(drawn), "link") + f" of {plain(node)}" * bool(node)
    meaning = f"Grey links were observed. Orange ones are the {links} likeliest to be missing"
    if net.timed:
        new = ~net.has(pairs)
        figures = [
            (f"Also in {panels[0]}", indices[0], ~new),
            (f"Not in {panels[0]}", indices[0], new),
        ]
        meaning = f"Grey links are in the last slice. Orange ones are the {links} likeliest in the next"
    elif len(panels) < len(net.layers):
        note = f"{len(panels)} of {len(net.layers)} layers are drawn. {note}".strip()
    if len(panels) > 1 and len(net.nodes) <= drawing.MOST_NAMED:
        note = f"{note} Choose one layer to see names.".strip()
    st.markdown(f"{meaning}: the bolder, the likelier." + f" :gray[{note}]" * bool(note))
    across = {5: 3, 6: 3}.get(len(figures), min(len(figures), 4))
    across = min(across, 2) if view.is_map else across  # a map needs room for its axes
    headings = short_texts([title for title, *_ in figures], 30 if across > 1 else 45)
    with grid(across, "multiplex:panels"):
        for heading, (title, layer, chosen) in zip(headings, figures, strict=True):
            figure = remembered(drawing.layer_figure)(
                net,
                view,
                layer,
                pairs[chosen, 1:],
                boldness[chosen],
                captions[chosen],
                title=heading,
                focus=focus,
                height={1: 500, 2: 390}.get(across, 280),
            )
            about = partial(reporting.panel, choice, filters, title, drawn, chosen)
            chart(figure, key=f"multiplex:panel:{title}", about=about)


def _rank(choice: Choice, filters: Filters, found: pd.DataFrame) -> None:
    learned = choice.method == "stack" and not choice.net.timed
    table(
        found.drop(columns="layer") if choice.net.timed else found,
        "predicted-links",
        key="multiplex:ranking",
        about=partial(reporting.ranking, choice, filters, found),
        column_config={
            "probability": st.column_config.ProgressColumn(
                format="percent", min_value=0, max_value=1, width=130
            ),
            "score": score_column(),
            "recall": st.column_config.NumberColumn(
                "found down to here",
                help="Recall: the share of these layers' missing links that score at least this high, as measured on "
                "links that were hidden as a test. It is not the chance of this link.",
                format="percent",
            ),
            "reasons": st.column_config.TextColumn(
                "main reasons" if learned else "what the network shows",
                help="The signs that raise this link's score most." if learned else "Facts about the pair.",
                width=640,
            ),
        },
    )


def _open_in_player(choice: Choice, layers: Sequence[str] | None) -> None:
    with progress_bar() as progress:
        edges = choice.model(progress).uncertain_edges(layers)
    if edges["layer"].nunique() == 1:
        edges = edges.drop(columns="layer")
    name = "simulated-" * picker.is_simulated("multiplex") + "predicted-links.csv"
    upload = uploads.save(name, edges.to_csv(index=False, float_format="%.4f").encode(), access.current())
    navigation.open_page(
        "nethops",
        {
            "nethops.data": picker.OWN_FILES,
            "nethops.network.uploads": [upload.id],
            "nethops.directed": choice.net.directed,
            **picker.made_from("multiplex", "nethops", [upload.id]),
        },
    )
