"""A study's networks: from their definitions and files to frames."""

import io
import json
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import pandas as pd

from hopscope.engine import nethops
from hopscope.engine.errors import InputError
from hopscope.engine.nethops.graph import Observations, ProbabilisticGraph
from hopscope.engine.progress import Progress, silent
from hopscope.study.definition import Network

__all__ = ["PACKED", "animate", "base_name", "graph_of", "pack"]

FORMAT = 1
PACKED = ".npz"


def base_name(path: str) -> str:
    """A study keeps its files by name alone, whichever kind of slash led to them."""
    return PureWindowsPath(path).name


def animate(network: Network, files: Mapping[str, bytes], progress: Progress = silent) -> nethops.Hops:
    options = network.model_dump(include={"frames", "seed", "colours", "layout", "dependence", "reciprocity"})
    return nethops.animate(graph_of(network, files), **options, progress=progress)


def graph_of(network: Network, files: Mapping[str, bytes]) -> ProbabilisticGraph:
    """Only `files` are read, so an uploaded study file cannot reach into the server's disk."""
    if network.dataset is not None:
        if network.dataset not in nethops.DATASETS:
            raise InputError(f'"{network.dataset}" is no data set. They are: {", ".join(nethops.DATASETS)}.')
        return nethops.DATASETS[network.dataset].load()
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: Path(folder) / base_name(name) for name in network.files}
        for path in paths.values():
            if path.name not in files:
                raise InputError(f"The study needs the file {path.name}.")
            path.write_bytes(files[path.name])
        edges, nodes, partitions = (
            paths.get(name or "") for name in (network.file, network.nodes, network.partitions)
        )
        if edges is None or edges.suffix == PACKED:
            return _unpack(files[base_name(network.file or "")])
        options = network.model_dump(include={"directed", "columns", "rule", "trials", "mu"})
        return nethops.read(edges, nodes=nodes, partitions=partitions, **options)


def pack(graph: ProbabilisticGraph) -> bytes:
    """Any network, whatever it was made from, as a file that a study can keep."""
    fields = vars(graph) | {"attributes": graph.attributes.astype(str).to_dict("list")}
    given = vars(graph.observations) if graph.observations else {}
    named = {name: fields[name] for name in ProbabilisticGraph.__dataclass_fields__ if name != "observations"}
    named |= {f"observed {name}": value for name, value in given.items()}
    arrays: dict[str, Any] = {name: value for name, value in named.items() if isinstance(value, np.ndarray)}
    plain = {name: value for name, value in named.items() if name not in arrays}
    header = json.dumps({"format": FORMAT, **plain, "directed": bool(graph.directed)}).encode()
    buffer = io.BytesIO()
    np.savez_compressed(buffer, header=np.frombuffer(header, np.uint8), **arrays)
    return buffer.getvalue()


def _unpack(content: bytes) -> ProbabilisticGraph:
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as stored:
            named = dict(stored)
        named |= json.loads(named.pop("header").tobytes())
        if named.pop("format") > FORMAT:
            raise ValueError
        given = {name.split()[1]: named.pop(name) for name in list(named) if name.startswith("observed ")}
        named["attributes"] = pd.DataFrame(named["attributes"], range(len(named["nodes"])), dtype="str")
        named["notes"] = tuple(named["notes"])
        return ProbabilisticGraph(**named, observations=Observations(**given) if given else None)
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            f"The {PACKED} file is not a network that this Hopscope saved with a study."
        ) from error
