"""Writing the archive."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import sqlalchemy as sa

from hopscope.engine.errors import InputError
from hopscope.engine.render.scene import unpack
from hopscope.engine.runtime.progress import Progress, part, silent
from hopscope.engine.tables.spreadsheet import to_csv
from hopscope.study import exports, preregistration, report, studies
from hopscope.study.archive import deidentifying
from hopscope.study.archive.contents import MANIFEST, SCENES, STUDY, Contents
from hopscope.study.design.codes import without_endings
from hopscope.study.drafts import Draft
from hopscope.study.results import history, records
from hopscope.study.results.analysis import Analysis
from hopscope.study.results.primary import mixed_model
from hopscope.study.results.primary.outcome import DEVIATIONS
from hopscope.study.storage import database, schema
from hopscope.study.studies import StoredStudy

__all__ = ["pack"]

_DATES = ["started", "last_seen", "received"]
_README = """\
# {title}

{summary}

| where | what |
|---|---|
{contents}
## What is left out

External ids, dates and times of day, completion codes and redirects.{typed} Answers to survey questions are kept,
and so are the network files, with their labels and attributes.

## To look again, or to replicate

Made by Hopscope {software}. `hopscope study import ARCHIVE.zip` loads it, gives the same report, and makes a draft
for a replication. `hopscope study check study/study.yaml` prints the true answers.
"""
_CONTENTS = {
    "report.html": "The report. It opens offline.",
    "methods.txt": "A methods section.",
    "preregistration.md": "The plan, as recorded when the study went live. The report gives its SHA-256.",
    "data/": "Participants, scored answers, control events and questions. `codebook.csv` explains each column.",
    "analysis/": "The main result from `outcome.csv`. In this folder run `Rscript analysis.R`, or `python analysis.py` "
    "with SciPy and pandas. Both should print `result.csv`.",
    "study/": "The study file, with its networks, images and own pictures.",
    "frames/": "For each network, a row for each edge, with 1 in the frames that had it.",
    "hopscope/": "The frozen pages, truths, frames, layouts and answers, for importing.",
}


def pack(
    study: StoredStudy,
    sources: Collection[str] = ("live",),
    *,
    free_text: bool = False,
    progress: Progress = silent,
) -> bytes:
    """All that somebody needs to check, rerun or replicate a study, as one ZIP file.

    It holds the study with its networks, pictures and frames, de-identified data with their codebook, the report,
    the recorded plan, and scripts in R and Python that give the main result without Hopscope.

    Parameters
    ----------
    study : StoredStudy
        A study, such as `studies.find` gives.
    sources : collection of {"live", "pilot", "simulated"}, default ("live",)
        Which participants to take.
    free_text : bool, default False
        Keep what people typed, the replays and your reasons for exclusions. Read them first: they may name somebody.
    progress : callable, optional
        Called with the share that is done and a few words on what is being done.

    Returns
    -------
    bytes
        The archive.

    Examples
    --------
    >>> from hopscope.study import archive, simulation
    >>> from hopscope.study.drafts import Draft
    >>> study = Draft.bundled("demo").under_free_name().save()
    >>> simulation.simulate(study, 2)
    >>> archive.pack(study, ["simulated"])[:2]
    b'PK'
    """
    with records.turn_for(study, sources, progress):
        found = records.load(study, sources, progress=part(progress, 0, 0.4))
        with database.reading() as connection:
            study = studies.get(connection, study.id)
        found = deidentifying.records(found, free_text=free_text)
        progress(0.4, "Writing the report")
        analysis = report.analyse_records(study, found)
        if study.state == "live":  # as it will be once it is imported
            analysis.history = replace(analysis.history, state="closed")
        files = {"report.html": report.to_html(analysis).encode()}
        if not analysis.participants.empty:
            files["methods.txt"] = report.methods_text(analysis).encode()
        if plan := analysis.history.registration:
            files["preregistration.md"] = plan.text.encode()
        progress(0.7, "Packing the archive")
        design = Draft.stored(study).without_codes().as_files()
        files |= (
            _data(study, found) | _scripts(analysis) | {STUDY + name: one for name, one in design.items()}
        )
        files |= {
            f"frames/{key}.csv": _frames(studies.scene(study.version_id, key)) for key in study.frozen.frames
        }
        files |= _for_import(study, found, plan)
        return exports.archive({"README.md": _readme(analysis, files, free_text).encode(), **files})


def _data(study: StoredStudy, found: records.Records) -> dict[str, bytes]:
    tables = {name: exports.table_of(study, name, found) for name in exports.TABLES}
    gone = [*_DATES, *deidentifying.BLANK]
    tables["codebook"] = tables["codebook"][~tables["codebook"].column.isin(gone)]
    return {
        f"data/{name}.csv": to_csv(one.drop(columns=gone, errors="ignore")) for name, one in tables.items()
    }


def _scripts(analysis: Analysis) -> dict[str, bytes]:
    tested = {number: test for number, test in enumerate(analysis.tests) if not test.obstacle}
    if not tested:
        return {}
    models = [
        {"term": test.effect.term, "contrast": test.effect.contrast, "formula": test.formula}
        | {"standardised": int(test.outcome.unit == DEVIATIONS), "signed": int(test.fit.signed)}
        | {f"cell{cell}": weight for cell, weight in test.effect.weights.items()}
        for test in tested.values()
    ]
    tables = {
        "outcome": analysis.outcome.measured,
        "models": pd.DataFrame(models).fillna(0),
        "result": analysis.primary().loc[list(tested)],
    }
    folder = Path(__file__).with_name("scripts")
    scripts = (folder / "analysis.R", folder / "analysis.py", Path(mixed_model.__file__))
    files = {f"analysis/{name}.csv": to_csv(table) for name, table in tables.items()}
    return files | {f"analysis/{path.name}": path.read_bytes() for path in scripts}


def _frames(scene: bytes) -> bytes:
    header, arrays = unpack(scene)
    ends = np.array(header["labels"], dtype=object)[arrays["edges"].reshape(-1, 2)]
    present = np.ones((header["frames"], len(ends)), dtype=np.uint8)
    if "present" in arrays and len(ends):
        rows = arrays["present"].reshape(-1, -(-len(ends) // 8))
        present = np.unpackbits(rows, axis=1, count=len(ends), bitorder="little")
    frames = pd.DataFrame(present.T).add_prefix("frame")
    return to_csv(pd.concat([pd.DataFrame(ends, columns=["source", "target"]), frames], axis=1))


def _for_import(
    study: StoredStudy, found: records.Records, plan: history.Registration | None
) -> dict[str, bytes]:
    files, versions, stored, scenes = {}, {}, schema.versions.c, schema.scenes.c
    with database.reading() as connection:
        for key in dict.fromkeys([study.version_id, *found.versions]):
            if (frozen := connection.scalar(sa.select(stored.frozen).where(stored.id == key))) is None:
                raise InputError("The study was edited meanwhile. Try again.")
            names = {}
            query = sa.select(scenes.network, scenes.content).where(scenes.version_id == key)
            for network, content in connection.execute(query):
                names[network] = hashlib.sha256(content).hexdigest()[:32]
                files[SCENES + names[network]] = content
            versions[key] = {"frozen": without_endings(json.loads(frozen)), "scenes": names}
    about = {"state": "draft" if study.is_editable else "closed", "quota": study.quota, "plan": plan}
    rows = {"versions": versions, "participants": found.participants, "answers": found.answers}
    contents = Contents.model_validate(about | rows | {"version_id": study.version_id})
    return {MANIFEST: contents.model_dump_json().encode(), **files}


def _readme(analysis: Analysis, files: dict[str, bytes], free_text: bool) -> str:
    present = {name: text for name, text in _CONTENTS.items() if any(file.startswith(name) for file in files)}
    said = (report.headline(analysis), report.conclusion(analysis), history.standing(analysis))
    return _README.format(
        title=analysis.version.title,
        summary="\n\n".join(filter(None, said)),
        contents="".join(f"| `{name}` | {text} |\n" for name, text in present.items()),
        typed=" What participants typed is included." if free_text else " So is whatever participants typed.",
        software=preregistration.software(),
    )
