"""Widgets made from the study file's schema, so that the page and the file cannot drift apart.

A widget writes to the working copy in its callback. Streamlit runs callbacks even where the same click turns to
another tab, and the widget is never drawn again.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, Literal, NamedTuple, get_args, get_origin

import streamlit as st
from pydantic import BaseModel

from hopscope.dashboard.study.editing import merging
from hopscope.dashboard.study.editing.merging import FILES, IDENTITY, NAMED_BY, Fields, Place
from hopscope.dashboard.study.editing.working_copy import WorkingCopy
from hopscope.dashboard.widgets import kept, plain
from hopscope.engine.render.settings import PlayerSettings
from hopscope.study.design.definition import Network

__all__ = ["Control", "Form", "control", "in_words", "lines", "menu_of", "unused"]

_PRESETS = ["view", "alpha", "seconds", "edge_opacity", "colours", "hulls", "labels", "tween", "layers"]
_LABELS = {
    "alpha": "Anchoring α",
    "seconds": "Seconds a frame",
    "tween": "Glide",
    "mu": "μ",
    "id": "Name",
    "key": "Right answer",
    "primary_emd": "EMD for effects",
    "id_parameter": "URL parameter with the id",
    "require_id": "Require an id",
    "checks_to_fail": "Failed checks that end it",
    "counterbalance": "Group",
    "above": "The event: above",
    "below": "and below",
    "most": "Largest bonus",
    "player": "Player presets",
    "statistic": "About",
}
_NOUNS = {"networks": "network", "endings": "ending", FILES: "file"}


class Control(NamedTuple):
    """A widget that takes `on_change` and `kept`, with the conversions between what it holds and a field's value."""

    draw: Callable[..., Any]
    shown: Callable[[Any], Any] = lambda value: value
    read: Callable[[Any], Any] = lambda held: held


@dataclass(frozen=True)
class Form:
    """The widgets for one place in a working copy."""

    copy: WorkingCopy
    place: Place = ()

    def at(self, *keys: str) -> "Form":
        return Form(self.copy, (*self.place, *keys))

    @property
    def value(self) -> Any:
        return merging.value_at(self.copy.fields, self.place)

    @property
    def key(self) -> str:
        return f"study:edit:{self.copy.study_id}:{'/'.join(self.place)}"

    def set(self, value: Any) -> None:
        self.copy.set({self.place: value})

    def show(self, widget: Control, value: Any, store: Callable[[Any], None], variant: object = "") -> None:
        """Draw a widget that holds `value`, and hands each change to `store`."""

        def key() -> str:
            return f"{self.key}:{variant}:{self.copy.redrawn[self.place]}"

        # After an undo or a merge it gets a new key, or a browser that lags behind would send the old value back.
        if key() in st.session_state and widget.read(st.session_state[key()]) != widget.read(
            widget.shown(value)
        ):
            self.copy.redrawn[self.place] += 1
        drawn, items = key(), self._items_above()
        held = st.session_state.get(drawn, widget.shown(value))

        def changed() -> None:
            nonlocal held
            # After two quick clicks Streamlit also calls back for widgets that nobody touched, or that have gone.
            if held != (held := st.session_state.get(drawn, held)) and self._items_above() == items:
                store(widget.read(held))

        # A browser fetches a widget's code on first use. Only a kept value is sent until the widget has it.
        widget.draw(on_change=changed, **kept(drawn, held))

    def row(self, model: type[BaseModel], names: Sequence[str], *, sparse: bool = False) -> None:
        """A row of widgets for these fields. With `sparse`, an empty widget sets nothing."""
        for name, column in zip(names, st.columns(len(names), vertical_alignment="bottom"), strict=True):
            info, field = model.model_fields[name], self.at(name)
            default = None if sparse or info.is_required() else info.default
            with column:
                value = default if field.value is None else field.value
                field.show(control(model, name, default is None), value, partial(field.set_unless, default))

    def presets(self) -> None:
        """The `player` field of a study, a block, a task or a condition."""
        player = self.at("player")
        label = "Player presets" + f" ({len(player.value or ())} set)" * bool(player.value)
        with st.expander(label, key=player.key):
            for start in range(0, len(_PRESETS), 3):
                player.row(PlayerSettings, _PRESETS[start : start + 3], sparse=True)
            player.row(PlayerSettings, ["reveal_probability"], sparse=True)

    def choose(
        self, widget: Callable[..., Any], label: str, titles: Mapping[str, str], **options: Any
    ) -> str:
        """Which of several things is at hand. Choosing changes nothing in the study."""
        at_hand = self.copy.at_hand
        if at_hand.get(self.place) not in titles:
            at_hand[self.place] = next(iter(titles))
        draw = partial(widget, label, list(titles), format_func=titles.__getitem__, **options)
        store = partial(at_hand.__setitem__, self.place)
        self.show(Control(draw), at_hand[self.place], store, hash(tuple(titles.items())))
        return at_hand[self.place]

    def item(self, new: Callable[[], Fields]) -> "Form":
        """The item at hand of the list at this place, under buttons that add, move and remove."""

        def append() -> None:
            self.insert(new(), len(self.value))

        noun, name = self.place[-1].removesuffix("s"), NAMED_BY[self.place[-1]]
        titles = {one[IDENTITY]: f"{number}. {one.get(name, '')}" for number, one in enumerate(self.value, 1)}
        with st.container(horizontal=True, vertical_alignment="bottom"):
            item = self.at(self.choose(st.selectbox, noun.capitalize(), titles))
            item.moves(noun)
            adding: dict[str, Any] = {"icon": ":material/add:", "type": "tertiary", "key": f"{self.key}:add"}
            st.button(f"Add a {noun}", on_click=append, **adding)
        return item

    def insert(self, item: Fields, index: int) -> str:
        """Add to the list at this place, and have the new item at hand."""
        (item,) = merging.identified({self.place[-1]: [item]})[self.place[-1]]
        self.set([*self.value[:index], item, *self.value[index:]])
        self.copy.at_hand[self.place] = item[IDENTITY]
        return item[IDENTITY]

    def moves(self, noun: str) -> None:
        """Buttons that move or remove the list item at this place, wherever it is by the time they are pressed."""
        listed = Form(self.copy, self.place[:-1])
        index, count = listed.value.index(self.value), len(listed.value)

        def move(by: int) -> None:
            if (item := self.value) is not None:
                others, to = [one for one in listed.value if one is not item], listed.value.index(item) + by
                listed.set([*others[: max(to, 0)], item, *others[max(to, 0) :]])

        for by, label, icon in (
            (-1, "Earlier", ":material/arrow_upward:"),
            (1, "Later", ":material/arrow_downward:"),
        ):
            options: dict[str, Any] = {
                "disabled": index + by not in range(count),
                "key": f"{self.key}:{label}",
            }
            st.button(label, icon=icon, type="tertiary", on_click=move, args=(by,), **options)
        self.removal(f"{noun} “{self.value.get(NAMED_BY[listed.place[-1]], '')}”", disabled=count < 2)

    def removal(self, what: str, *, disabled: bool = False, help: str | None = None) -> None:
        """Remove what is at this place, after a question that names it. A second click finds it gone."""
        options = {"disabled": disabled, "help": help, "key": f"{self.key}:removal", "on_change": "rerun"}
        with st.popover("Remove", icon=":material/delete:", type="tertiary", **options):  # type: ignore[arg-type]
            label, key = f"Remove the {plain(what)}", f"{self.key}:remove"
            st.button(label, type="primary", key=key, disabled=disabled, on_click=self.set, args=(None,))

    def _items_above(self) -> list[str]:
        way = merging.steps_to(self.copy.fields, self.place)
        return [value[IDENTITY] for _, value in way if isinstance(value, dict) and IDENTITY in value]

    def set_unless(self, default: Any, value: Any) -> None:
        self.set(None if value in (default, "", [], None) else value)


def control(model: type[BaseModel], name: str, may_be_empty: bool) -> Control:
    """The widget that suits a field of the schema."""
    info = model.model_fields[name]
    label, about = (
        "Rule for weights" if (model, name) == (Network, "rule") else _label(name),
        info.description,
    )
    kind: Any = info.annotation
    if type(None) in get_args(kind):
        kind = get_args(kind)[0]
    if kind is bool and not may_be_empty:
        return Control(partial(st.toggle, label, help=about))
    if kind is bool or get_origin(kind) is Literal:
        words = (
            {True: "yes", False: "no"}
            if kind is bool
            else {one: one.replace("_", " ") for one in get_args(kind)}
        )
        if not may_be_empty or info.is_required():
            return menu_of(label, words, help=about)
        unset = menu_of(label, {"": "not set", **words}, help=about).draw
        return Control(
            unset, lambda value: "" if value is None else value, lambda held: None if held == "" else held
        )
    if kind in (int, float):
        steps: dict[str, Any] = {"step": 1} if kind is int else {"step": 0.1, "format": "%g"}
        # Made from None, a number box can be emptied again.
        box = partial(st.number_input, label, value=None, placeholder="not set", help=about, **steps)
        return Control(box, lambda value: None if value is None else kind(value))
    if get_origin(kind) is list and get_origin(get_args(kind)[0]) is Literal:
        return Control(partial(st.multiselect, label, get_args(get_args(kind)[0]), help=about), list)
    if get_origin(kind) is list:
        return lines(label, about)
    if info.title == "Markdown":
        height = 220 if info.is_required() else 80
        area = partial(st.text_area, label, height=height, help=f"{about} It may use Markdown.")
        return Control(area, lambda value: value or "")
    return Control(partial(st.text_input, label, help=about), lambda value: value or "", str.strip)


def lines(label: str, about: str | None) -> Control:
    return Control(
        partial(st.text_area, f"{label}, one a line", help=about),
        lambda value: value if isinstance(value, str) else "\n".join(value or ()),
        lambda text: [line.strip() for line in text.splitlines() if line.strip()],
    )


def menu_of(label: str, titles: Mapping[Any, str], **options: Any) -> Control:
    return Control(partial(st.selectbox, label, list(titles), format_func=titles.__getitem__, **options))


def in_words(fields: Fields, place: tuple[str | int, ...]) -> str:
    """A place as the page calls it, such as: Block “tasks”, task “link”, Name."""
    words: list[str] = []
    outer: Any = None
    for key, value in merging.steps_to(fields, place):
        if outer in NAMED_BY:
            noun = value["kind"] if outer == "parts" else outer.removesuffix("s")
            words[-1] = f"{noun} “{value.get(NAMED_BY[outer], '')}”"
        elif outer in _NOUNS:
            words[-1] = f"{_NOUNS[outer]} “{key}”"
        elif isinstance(key, int):
            words[-1] = f"{outer.removesuffix('s')} {key + 1}"
        else:
            words.append(_label(key))
        outer = None if outer in _NOUNS else key
    text = ", ".join(words)
    return text[:1].upper() + text[1:]


def unused(stem: str, taken: Sequence[str | None]) -> str:
    return next(name for number in count(1) if (name := f"{stem}-{number}") not in taken)


def _label(name: str) -> str:
    return _LABELS.get(name, name.replace("_", " ").capitalize())
