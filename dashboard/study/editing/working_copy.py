"""A researcher's edits to a draft, from the first keystroke to Save: kept, undone, and merged with other people's."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from typing import Any, NamedTuple

import streamlit as st

from hopscope.dashboard.shell import access, uploads
from hopscope.dashboard.study.editing import merging
from hopscope.dashboard.study.editing.merging import FILES, Fields, Place
from hopscope.dashboard.study.editing.unsaved import UNSAVED
from hopscope.engine.errors import InputError
from hopscope.engine.runtime.progress import Progress, silent
from hopscope.study.design import networks, study_file
from hopscope.study.design.frozen import Frozen
from hopscope.study.drafts import Draft
from hopscope.study.studies import StoredStudy

__all__ = ["Conflict", "WorkingCopy", "has_unsaved", "of"]

FORMAT = 1
"""Of one study's entry in `UNSAVED`, which the database keeps between sessions."""
_MOST_UNDO_STEPS = 100


@dataclass(frozen=True)
class _State:
    fields: Fields
    source: str | None = None
    """The YAML as typed, comments and all, until a form changes the fields."""
    mistake: str | None = None
    """Why `source` cannot be read. The fields are then those from before it was typed."""


class Conflict(NamedTuple):
    place: Place
    mine: Any
    theirs: Any
    name_in: Fields
    """The fields in which the place can be looked up, since one side may have removed it."""


@dataclass
class WorkingCopy:
    study_id: str
    version_id: str
    base: _State
    """The stored version that the edits started from."""
    now: _State
    uploaded: dict[str, str] = field(default_factory=dict)
    """The uploads that hold added files, by hash."""
    contents: dict[str, bytes] = field(default_factory=dict)
    undone: list[_State] = field(default_factory=list)
    history: list[_State] = field(default_factory=list)
    settled: dict[Place, Any] = field(default_factory=dict)
    """For each conflict that has been decided for the other side or against it, whether so, and their value then."""
    at_hand: dict[Place, str] = field(default_factory=dict)
    """What is selected in each list."""
    redrawn: Counter[Place] = field(default_factory=Counter)
    _checked: tuple[_State, Frozen] | None = None

    @property
    def fields(self) -> Fields:
        return self.now.fields

    @property
    def is_changed(self) -> bool:
        return self.now != self.base

    @property
    def files(self) -> dict[str, bytes]:
        named = self.fields.get(FILES, {})
        return {name: self.contents[digest] for name, digest in named.items() if digest in self.contents}

    @property
    def source(self) -> str:
        return self.now.source if self.now.source is not None else study_file.as_yaml(self.plain_fields)

    @property
    def plain_fields(self) -> Fields:
        return merging.without_marks(self.fields)

    def set(self, changes: Mapping[Place, Any]) -> None:
        """Change these values, as one step of Undo."""
        fields = self.fields
        for place, value in changes.items():
            fields = merging.assigned(fields, place, value)
        fields = fields if "networks" in fields else fields | {"networks": {}}
        keeps_text = self.now.mistake or merging.without_marks(fields) == self.plain_fields
        state = replace(self.now, fields=fields) if keeps_text else _State(fields)
        self._step_to(self.base if fields == self.base.fields != self.fields else state)

    def amend(self, place: Place, value: Any) -> None:
        """Change a value that follows from the last step, as a part of that step."""
        self._become(_State(merging.assigned(self.fields, place, value)))

    def set_source(self, source: str) -> None:
        try:
            draft = Draft.parse(source, self.files)
        except InputError as error:
            self._step_to(_State(self.fields, source, str(error)))
        else:
            self._step_to(self._state_of(draft, self.fields))

    def keep_file(self, name: str, content: bytes) -> str:
        """Hold on to a file, and give the hash under which `set` can list it in `FILES`."""
        digest = self._hashed(content)
        self.uploaded[digest] = uploads.save(name, content, access.current()).id
        return digest

    def free_file_name(self, name: str, content: bytes, taken: Mapping[str, str] | None = None) -> str:
        """`name`, with a number if another file has it. Some systems take Edges.csv and edges.csv for one."""
        known = {name.casefold(): one for name, one in (taken or self.fields.get(FILES, {})).items()}
        digest, (stem, dot, endings) = self._hashed(content), name.partition(".")
        names = (f"{stem}-{number}{dot}{endings}" if number > 1 else name for number in count(1))
        return next(one for one in names if known.get(one.casefold(), digest) == digest)

    def undo(self) -> None:
        if self.history:
            self.undone.append(self.now)
            self._become(self.history.pop())

    def redo(self) -> None:
        if self.undone:
            self.history.append(self.now)
            self._become(self.undone.pop())

    def discard(self) -> None:
        self._step_to(self.base)

    def take_over(self, other: "WorkingCopy") -> None:
        """Move the edits of a study that can no longer change to this copy of it."""
        self.contents |= other.contents
        self.uploaded |= other.uploaded
        fields = merging.identified(other.plain_fields, self.fields)
        fields |= {"name": self.fields["name"], FILES: other.fields.get(FILES, {})}
        self._step_to(replace(other.now, fields=fields) if other.now.mistake else _State(fields))
        other.discard()

    def catch_up(self, study: StoredStudy) -> list[Conflict]:
        """Take in what was saved elsewhere. While there are conflicts, nothing is taken in and nothing is lost."""
        if study.version_id == self.version_id or self.now.mistake:
            return []
        theirs, conflicts = self._state_of(Draft.stored(study), self.base.fields), []

        def settle(place: Place, mine: Any, other: Any) -> Any:
            mine_plain, other_plain = merging.without_marks(mine), merging.without_marks(other)
            takes_theirs, decided_on = self.settled.get(place, (False, ...))
            if decided_on != other_plain != mine_plain:
                name_in = theirs.fields if mine is None else self.fields
                conflicts.append(Conflict(place, mine_plain, other_plain, name_in))
            return other if takes_theirs else mine

        now = self._rebased(self.now, theirs, settle)
        if not conflicts:
            # So that Undo takes back one's own steps only.
            self.history, self.undone = (
                [
                    self._rebased(state, theirs, lambda _, mine, other: mine)
                    for state in states
                    if not state.mistake
                ]
                for states in (self.history, self.undone)
            )
            if any(takes_theirs for takes_theirs, _ in self.settled.values()):
                self.history.append(self._rebased(self.now, theirs, lambda _, mine, other: mine))
            self.base, self.version_id, self.settled = theirs, study.version_id, {}
            self._become(now)
        return conflicts

    def settle(self, conflict: Conflict, takes_theirs: bool) -> None:
        self.settled[conflict.place] = takes_theirs, conflict.theirs

    def checked(self) -> Frozen:
        """The study as it would run if it were saved now."""
        if self._checked is None or self._checked[0] is not self.now:
            self._checked = self.now, self._draft().check()
        return self._checked[1]

    def save(self, progress: Progress = silent) -> None:
        self.version_id = self._draft().save(progress, replacing=self.version_id).version_id
        self.base = self.now
        self._become(self.now)

    def _draft(self) -> Draft:
        if self.now.mistake:
            raise InputError(self.now.mistake)
        source = self.now.source
        draft = Draft.of(self.plain_fields) if source is None else Draft(study_file.parse(source), source, {})
        if draft.definition.name != (name := self.base.fields["name"]):
            raise InputError(f'A stored study keeps its name: leave it as "{name}".')
        return replace(draft, files=self.files)

    def _step_to(self, state: _State) -> None:
        if state != self.now:
            self.history, self.undone = [*self.history, self.now][-_MOST_UNDO_STEPS:], []
            self._become(state)

    def _become(self, state: _State) -> None:
        self.now = state
        unsaved = dict(st.session_state.get(UNSAVED, {}))
        unsaved.pop(self.study_id, None)
        if self.is_changed:
            states = {"base": asdict(self.base), "now": asdict(state)}
            unsaved[self.study_id] = {
                "format": FORMAT,
                "version_id": self.version_id,
                "uploaded": dict(self.uploaded),
                **states,
            }
        st.session_state[UNSAVED] = unsaved

    def _hashed(self, content: bytes) -> str:
        digest = hashlib.sha256(content).hexdigest()[:32]
        self.contents.setdefault(digest, content)
        return digest

    def _state_of(self, draft: Draft, like: Fields | None = None) -> _State:
        listed = (
            {}
            if draft.definition.factors
            else {"conditions": draft.fields.get("conditions", [{"name": "all"}])}
        )
        fields = merging.identified({"networks": {}} | draft.fields | listed, like)
        files = {name: self._hashed(content) for name, content in draft.files.items()}
        return _State(fields | ({FILES: files} if files else {}), draft.source)

    def _rebased(self, state: _State, theirs: _State, settle: Any) -> _State:
        if state == self.base:
            return theirs
        fields = merging.merged(
            self.base.fields, self._apart(state.fields, theirs.fields), theirs.fields, settle
        )
        if fields == theirs.fields and state.fields != self.base.fields:
            return theirs
        return state if fields == state.fields else _State(fields)

    def _apart(self, mine: Fields, theirs: Fields) -> Fields:
        """My fields, with any network file that I added renamed if they have added another of that name."""
        taken = mine.get(FILES, {}) | theirs.get(FILES, {})
        added = {
            name: one
            for name, one in mine.get(FILES, {}).items()
            if name not in self.base.fields.get(FILES, {})
        }
        for key, network in mine["networks"].items():
            for role in networks.FILE_FIELDS:
                name = networks.base_name(network.get(role, ""))
                if added.get(name) in self.contents and added[name] != taken[name]:
                    free = self.free_file_name(name, self.contents[added[name]], taken)
                    for place, value in {
                        (FILES, free): added[name],
                        (FILES, name): None,
                        ("networks", key, role): free,
                    }.items():
                        mine = merging.assigned(mine, place, value)
        return mine


def of(study: StoredStudy) -> WorkingCopy:
    """This visitor's working copy. It starts as the stored study, or as what the page's state has kept of it."""
    copies = st.session_state.setdefault("study:copies", {})
    if study.id not in copies:
        copy = WorkingCopy(study.id, study.version_id, _State({}), _State({}))
        copy.base = copy.now = copy._state_of(Draft.stored(study))
        if kept := st.session_state.get(UNSAVED, {}).get(study.id):
            if kept["format"] > FORMAT:
                raise InputError(
                    "Your unsaved changes were made in a newer Hopscope. Upgrade to go on with them."
                )
            copy.version_id, copy.uploaded = kept["version_id"], dict(kept["uploaded"])
            copy.base, copy.now = _State(**kept["base"]), _State(**kept["now"])
            copy.history = [copy.base]
            for upload in filter(None, map(uploads.find, copy.uploaded.values())):
                copy._hashed(upload.path.read_bytes())
        copies[study.id] = copy
    return copies[study.id]


def has_unsaved(study: StoredStudy) -> bool:
    return study.id in st.session_state.get(UNSAVED, {})
