"""An erasure reaches every copy that Hopscope made, whoever asks for it."""

import gc
import weakref

import pytest

from hopscope.dashboard.shell import uploads
from hopscope.dashboard.shell.access import Visitor
from hopscope.dashboard.shell.memory import remembered
from hopscope.dashboard.study import memory
from hopscope.study import roster, studies
from hopscope.study.storage import database

ME = Visitor("researcher")


def copy_of(study):
    return uploads.save("answers.csv", b"participant\nP1\n", ME, study=memory.marks()[study.id])


@pytest.mark.parametrize(
    "erase",
    [lambda study: roster.erase(study, 1), lambda study: studies.delete(studies.move(study, "closed"))],
)
def test_erasing_from_python_deletes_the_copies_of_that_study_alone(storage, launch, caller, erase):
    caller(study := launch()).finish()
    copy_of(study)
    others = {copy_of(launch()), uploads.save("own.csv", b"a\n1\n", ME)}
    erase(study)
    assert set(uploads.listed()) == others


def test_a_server_catches_up_with_an_erasure_on_another_machine(launch, caller, home, tmp_path, monkeypatch):
    monkeypatch.setenv("HOPSCOPE_DATABASE_URL", database.sqlite_url(tmp_path / "shared.sqlite"))
    study = launch()
    for _ in range(2):
        caller(study).finish()
    for number in (1, 2):
        copy, analysis = copy_of(study), weakref.ref(memory.results(study, ["live"], False).analysis)
        table = weakref.ref(remembered(set)(copy.id))
        memory.forget_erased()
        gc.collect()
        assert copy.path.exists() and analysis() is not None and table() is not None

        monkeypatch.setenv("HOPSCOPE_HOME", str(tmp_path / "laptop"))
        roster.erase(study, number)
        monkeypatch.setenv("HOPSCOPE_HOME", str(home))
        memory.forget_erased()
        assert not copy.path.exists() and analysis() is None and table() is None


def test_remembered_results_follow_the_study(launch, caller):
    def counts():
        return [
            len(memory.results(study, ["live"], unfinished).analysis.answers) for unfinished in (False, True)
        ]

    one = caller(study := launch())
    assert counts() == [0, 0]
    one.answer().answer()
    assert counts() == [0, 2]
    one.finish()
    assert counts() == [5, 5]
    roster.exclude(study, 1, "A bot")
    assert counts() == [0, 0]
