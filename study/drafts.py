"""The ways to start or change a draft: from a study file, from one that comes with Hopscope, or from a network."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any, Self

from hopscope.engine.errors import InputError
from hopscope.engine.nethops import ProbabilisticGraph
from hopscope.engine.nethops.data import storing
from hopscope.engine.render.settings import PlayerSettings
from hopscope.engine.runtime.progress import Progress, silent
from hopscope.engine.tables.text import first_bytes, read_text
from hopscope.study.design import codes, freezing, markup, networks, starter, study_file
from hopscope.study.design.definition import Study
from hopscope.study.design.frozen import Frozen

if TYPE_CHECKING:  # checking a study needs no database
    from hopscope.study.studies import StoredStudy

__all__ = ["BUNDLED", "Draft", "free_name", "from_network"]

BUNDLED = {
    "demo": "A five-minute demo on a built-in network",
    "nethops": "The NetHOPs study: 11 tasks, twice, on Krackhardt's managers",
    "comparison": "NetHOPs against a static diagram and a matrix, between participants",
    "crossed": "A template in German: three views within, density between, rotating networks, training with a retry",
}
MOST_FILE_MB = 200


@dataclass(frozen=True)
class Draft:
    """A study that is not stored yet. Make one with `read`, `bundled`, `of` or `stored`, and then `save` it.

    Parameters
    ----------
    definition : Study
        Its checked fields.
    source : str
        The YAML that they came from.
    files : mapping of str to bytes
        The files that it names, by name alone.

    Examples
    --------
    >>> draft = Draft.bundled("demo")
    >>> draft.with_fields(title="My study").under_free_name().save().title
    'My study'
    """

    definition: Study
    source: str
    files: Mapping[str, bytes]

    @classmethod
    def read(cls, path: str | Path) -> Self:
        """Read a study file, with the networks, tables and pictures that it names.

        Parameters
        ----------
        path : str or Path
            A YAML file. The paths in it are relative to its folder.

        Returns
        -------
        Draft

        Raises
        ------
        InputError
            If a file is missing, or the study file has a mistake. The message names its line.

        Examples
        --------
        >>> _ = Path("demo.yaml").write_text(Draft.bundled("demo").source, encoding="utf-8")
        >>> Draft.read("demo.yaml").definition.name
        'demo'
        """
        path = Path(path)
        source = read_text(path, limit_mb=2)
        definition = study_file.parse(source, path.name)
        files: dict[str, bytes] = {}
        for name in _paths_in(definition):
            file = path.parent / name.replace("\\", "/")
            first_bytes(file)
            _check_size(file.name, file.stat().st_size)
            content = file.read_bytes()
            if files.setdefault(file.name, content) != content:
                raise InputError(f"The study uses two files called {file.name}. Rename one.")
        return cls(definition, source, files)

    @classmethod
    def parse(cls, source: str, files: Mapping[str, bytes], file_name: str = "The study file") -> Self:
        """From a study file's text. Nothing is read from disk, so the text may come from anybody.

        Parameters
        ----------
        source : str
            YAML.
        files : mapping of str to bytes
            The files that it names, by name alone.
        file_name : str, optional
            What messages call the text.

        Returns
        -------
        Draft

        Examples
        --------
        >>> Draft.parse(Draft.bundled("demo").source, {}).definition.name
        'demo'
        """
        definition = study_file.parse(source, file_name)
        paths: dict[str, str] = {}
        for path in _paths_in(definition):
            first = paths.setdefault(networks.base_name(path), path)
            if PureWindowsPath(first) != PureWindowsPath(path):
                raise InputError(
                    f"{first} and {path} would be taken for one file. Give them different names."
                )
        return cls(definition, source, files)

    @classmethod
    def bundled(cls, key: str) -> Self:
        """One of the studies that come with Hopscope.

        Parameters
        ----------
        key : str
            One of `BUNDLED`.

        Returns
        -------
        Draft

        Examples
        --------
        >>> [part.id for part in Draft.bundled("demo").definition.blocks]
        ['practice', 'tasks']
        """
        return cls.read(Path(__file__).with_name("bundled") / f"{key}.yaml")

    @classmethod
    def of(cls, fields: dict[str, Any], files: Mapping[str, bytes] | None = None) -> Self:
        """From the fields of a study file, as plain data.

        Parameters
        ----------
        fields : dict
            As the YAML would hold them.
        files : mapping of str to bytes, optional
            The files that it names, by name alone.

        Returns
        -------
        Draft

        Examples
        --------
        >>> task = {"kind": "distribution", "id": "isolates", "statistic": "isolates"}
        >>> fields = {"name": "mine", "title": "Mine", "consent": "Do take part."}
        >>> fields["networks"] = {"club": {"dataset": "karate"}}
        >>> fields["parts"] = [{"kind": "block", "id": "tasks", "tasks": [task]}]
        >>> Draft.of(fields).check().refusals
        []
        """
        definition = study_file.validate(fields)
        return cls(definition, study_file.dump(definition), files or {})

    @classmethod
    def stored(cls, study: StoredStudy) -> Self:
        """A stored study's current version, to edit or to copy.

        Parameters
        ----------
        study : StoredStudy
            A study, such as `studies.find` gives.

        Returns
        -------
        Draft

        Examples
        --------
        >>> draft = Draft.bundled("demo").under_free_name()
        >>> Draft.stored(draft.save()).source == draft.source
        True
        """
        from hopscope.study import studies

        source = studies.source_of(study)
        return cls(study_file.parse(source), source, studies.files_of(study))

    @property
    def fields(self) -> dict[str, Any]:
        """What its study file sets, as plain data that `of` takes back."""
        return study_file.fields_of(self.definition)

    def with_fields(self, **changes: Any) -> Self:
        """A copy with other values for some top-level fields. Its YAML is written afresh, without comments.

        Parameters
        ----------
        **changes
            Fields of a study file. Each replaces the whole of the old value.

        Returns
        -------
        Draft

        Examples
        --------
        >>> draft = Draft.bundled("demo")
        >>> draft.with_fields(recruitment={"quota": 40}).definition.recruitment.quota
        40
        """
        return self.of(self.fields | changes, self.files)

    def without_codes(self) -> Self:
        """The draft without its endings' completion codes and redirects, which earn money or credit.

        Returns
        -------
        Draft

        Examples
        --------
        >>> paid = Draft.bundled("demo").with_fields(recruitment={"endings": {"completed": {"code": "C0DE"}}})
        >>> "C0DE" in paid.without_codes().source
        False
        """
        fields = codes.without_endings(self.fields)
        return self if fields == self.fields else self.of(fields, self.files)

    def as_files(self) -> dict[str, bytes]:
        """The study as files for one folder, in which `read` finds them all.

        Returns
        -------
        dict of str to bytes
            `study.yaml` and the files that it names.

        Examples
        --------
        >>> list(Draft.bundled("demo").as_files())
        ['study.yaml']
        """
        source, fields = self.source, self.fields
        if any(path != networks.base_name(path) for path in _paths_in(self.definition)):
            for network in fields.get("networks", {}).values():
                for field in network.keys() & networks.FILE_FIELDS:
                    network[field] = networks.base_name(network[field])
            own = [path for stimulus in self.definition.stimuli for path in stimulus.paths]
            own += self.definition.draws
            source = self.of(
                markup.without_folders(fields, [*own, *markup.images_in(self.definition)])
            ).source
        return {"study.yaml": source.encode(), **self.files}

    def under_free_name(self) -> Self:
        """The same draft, renamed if a stored study has its name, so that saving it replaces nothing.

        Returns
        -------
        Draft

        Examples
        --------
        >>> first = Draft.bundled("demo").under_free_name().save()
        >>> Draft.bundled("demo").under_free_name().definition.name != first.name
        True
        """
        name = free_name(self.definition.name)
        return self if name == self.definition.name else self.with_fields(name=name)

    def check(self, progress: Progress = silent) -> Frozen:
        """Work out every screen and truth, and store nothing.

        Parameters
        ----------
        progress : callable, optional
            Called with the share that is done and a few words on what is being done.

        Returns
        -------
        Frozen
            Its `refusals` would keep the study from opening, and its `warnings` would not.

        Examples
        --------
        >>> version = Draft.bundled("demo").check()
        >>> version.refusals, version.warnings
        ([], [])
        """
        return freezing.freeze(self.definition, self.files, progress)[0]

    def save(self, progress: Progress = silent, *, replacing: str | None = None) -> StoredStudy:
        """Store it with its frames and truths, in place of any draft or pilot of the same name.

        Parameters
        ----------
        progress : callable, optional
            Called with the share that is done and a few words on what is being done.
        replacing : str, optional
            The `version_id` that was edited. If the study has moved on from it, nothing is saved.

        Returns
        -------
        StoredStudy

        Raises
        ------
        InputError
            If the study of this name has gone live, or has a running pilot that this version would stop.

        Examples
        --------
        >>> Draft.bundled("demo").under_free_name().save().state
        'draft'
        """
        from hopscope.study import studies

        used = set(map(networks.base_name, _paths_in(self.definition)))
        files = {name: content for name, content in self.files.items() if name in used}
        for name, content in files.items():
            _check_size(name, len(content))
        version, scenes = freezing.freeze(self.definition, files, progress)
        return studies.store(self.definition.name, self.source, files, version, scenes, replacing=replacing)

    def save_as_new(self, progress: Progress = silent) -> StoredStudy:
        """Store it beside all other studies, with a number after its name if that is taken.

        Parameters
        ----------
        progress : callable, optional
            Called with the share that is done and a few words on what is being done.

        Returns
        -------
        StoredStudy

        Raises
        ------
        InputError
            If somebody else took the name while the frames were being drawn. Their study is untouched.

        Examples
        --------
        >>> draft = Draft.bundled("demo")
        >>> draft.save_as_new().id != draft.save_as_new().id
        True
        """
        return self.under_free_name().save(progress, replacing="")


def _paths_in(definition: Study) -> list[str]:
    return [*definition.files, *markup.images_in(definition)]


def _check_size(name: str, size: int) -> None:
    if size > MOST_FILE_MB * 2**20:
        raise InputError(f"{name} is larger than {MOST_FILE_MB} MB, the limit for a study's file.")


def free_name(wanted: str) -> str:
    """A name for a study, made from any text, that no stored study has.

    Parameters
    ----------
    wanted : str
        Accents are dropped, and other signs become hyphens.

    Returns
    -------
    str

    Examples
    --------
    >>> free_name("Les Misérables, take 2")
    'Les-Miserables-take-2'
    """
    from hopscope.study import studies

    letters = unicodedata.normalize("NFKD", wanted).encode("ascii", "ignore").decode()
    stem = re.sub(r"[^A-Za-z0-9_]+", "-", letters)[:50].strip("-_") or "study"
    taken = {study.name for study in studies.listed()}
    return next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}") not in taken)


def from_network(
    graph: ProbabilisticGraph,
    settings: PlayerSettings | None = None,
    *,
    name: str = "study",
    progress: Progress = silent,
    **frame_settings: Any,
) -> StoredStudy:
    """Store a new draft about a network, with standard wording, practice, and tasks that suit it.

    Parameters
    ----------
    graph : ProbabilisticGraph
        The network to show.
    settings : PlayerSettings, optional
        How to show it. Highlighted nodes, edges and a path become tasks about them.
    name : str, default "study"
        A number is added if it is taken.
    progress : callable, optional
        Called with the share that is done and a few words on what is being done.
    **frame_settings
        Fields of a study file's network: those of `nethops.animate`, and `node_colour`, `node_size` and
        `node_label`.

    Returns
    -------
    StoredStudy

    Examples
    --------
    >>> from hopscope.engine import nethops
    >>> study = from_network(nethops.DATASETS["karate"].load(), name="club", frames=30)
    >>> study.frozen.frames["main"]
    30
    """
    network = {"file": f"network{networks.PACKED}", **frame_settings}
    files = {network["file"]: storing.to_bytes(graph)}
    template = Draft.bundled("starter").fields | {"name": free_name(name.lower())}
    fields = starter.fields(template, network, files, settings or PlayerSettings(), progress)
    return Draft.of(fields, files).save_as_new(progress)
