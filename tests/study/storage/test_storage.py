"""Freezing, migrations, backups and outages."""

import json
import shutil
import sqlite3
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command, config
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from hopscope.engine import nethops
from hopscope.engine.errors import InputError
from hopscope.lab import schema as lab_schema
from hopscope.study import drafts, exports, report, roster, simulation, studies
from hopscope.study.design import study_file
from hopscope.study.drafts import Draft
from hopscope.study.running import participation, replay
from hopscope.study.storage import backup, copies, database, schema

FORMAT_1 = Path(__file__).with_name("format_1")


def test_the_migrations_make_exactly_the_tables(storage):
    with database.reading() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, [schema.metadata, lab_schema.metadata]) == []


def test_nothing_outside_the_database_changes_a_live_study(
    storage, draft, edges_file, home, caller, monkeypatch
):
    path = edges_file.with_name("study.yaml")
    path.write_text(draft().source, encoding="utf-8")
    study = studies.move(Draft.read(path).save(), "live")
    before = study.frozen.model_dump(), studies.scene(study.version_id, "net")

    path.write_text(path.read_text(encoding="utf-8").replace("frames: 60", "frames: 30"), encoding="utf-8")
    edges_file.write_text(edges_file.read_text(encoding="utf-8").replace("0.5", "0.9"), encoding="utf-8")
    with pytest.raises(InputError, match="has gone live"):
        Draft.read(path).save()
    with pytest.raises(InputError, match="cannot go from there"):
        studies.move(study, "draft")
    shutil.rmtree(home / "cache")
    monkeypatch.setattr(nethops, "animate", None)
    studies.scene.cache_clear()
    studies.versions._frozen.clear()

    one = caller(studies.find(study.name)).answer()
    assert (
        studies.find(study.name).frozen.model_dump(),
        participation.scene(study.id, one.token, "net"),
    ) == before
    one.finish()
    link = exports.answers(study).set_index("task").signed_error["link"]
    assert link == pytest.approx(40 - before[0]["steps"]["tasks/link/all"]["truths"]["edge 007 No"]["answer"])


def test_scores_are_stored_once_they_are_worked_out(storage, launch, caller, stored):
    caller(study := launch()).finish()
    exported = exports.answers(study).set_index("task").loc["isolates"]
    scores = stored(study)[1].scores["isolates"]
    assert (scores["emd"], scores["emd_stacked"]) == (exported.emd, exported.emd_stacked)


def test_a_backup_taken_under_load_restores_whole(storage, launch, caller, stored, tmp_path, monkeypatch):
    study, stop = launch(), threading.Event()
    waiting = caller(study).answer()

    def keep_coming():
        while not stop.is_set():
            caller(study).finish()

    crowd = [threading.Thread(target=keep_coming) for _ in range(3)]
    for thread in crowd:
        thread.start()
    try:
        caller(study).finish()
        count = backup.back_up(tmp_path / "backup.sqlite")
    finally:
        stop.set()
        for thread in crowd:
            thread.join()
    with pytest.raises(InputError, match="already holds"):
        backup.restore(tmp_path / "backup.sqlite")

    monkeypatch.setenv("HOPSCOPE_DATABASE_URL", database.sqlite_url(tmp_path / "restored.sqlite"))
    assert backup.restore(tmp_path / "backup.sqlite") == count == len(stored(study)) >= 6
    assert exports.table(study, "participants").pages_done.sum() == count
    assert waiting.finish().outcome == "completed"


def test_the_first_format_still_opens_and_goes_on(storage, tmp_path, caller):
    """A backup and a study file as the first release wrote them. Never regenerate them."""
    with sqlite3.connect(tmp_path / "old.sqlite") as old:
        old.executescript((FORMAT_1 / "backup.sql").read_text(encoding="utf-8"))
    old.close()
    assert backup.restore(tmp_path / "old.sqlite") == 7
    study = studies.find("format-1")
    answers = exports.answers(study).dropna(subset="task").set_index(["participant", "task"])
    assert json.loads(answers.answer[1, "isolates"]) == {"0": 12, "1": 6, "2": 2}
    assert participation.state(study.id, "1" * 32)["screen"]["outcome"] == "completed"
    assert participation.state(study.id, "2" * 32)["screen"]["title"] == "How often is it true?"
    assert caller(study).finish().outcome == "completed"
    assert "From 2 live participants" in report.to_html(report.analyse(study))
    assert Draft.read(FORMAT_1 / "study.yaml").definition == study_file.parse(studies.source_of(study))


def test_the_second_format_still_opens_and_goes_on(storage, tmp_path):
    """A language, a factor, an own page, a retry and a branch, as first stored. Never regenerate it."""
    folder = FORMAT_1.with_name("format_2")
    with closing(sqlite3.connect(tmp_path / "old.sqlite")) as old:
        old.executescript((folder / "backup.sql").read_text(encoding="utf-8"))
    assert backup.restore(tmp_path / "old.sqlite") == 8
    study = studies.find("format-2")
    assert replay.recording(study, 1, 6)["recording"]["moments"] == [[0, 1], [0.5, 2]]
    own = next(step.stimulus for step in study.frozen.steps.values() if step.stimulus)
    assert participation.scene(study.id, "1" * 32, own.key).startswith(b"<script>hopscope")
    assert participation.answer(study.id, "1" * 32, 8, {"years": 2})["screen"]["title"] == "Vielen Dank"
    assert exports.answers(study).dropna(subset="emd").network.nunique() == 2
    assert Draft.read(folder / "study.yaml").definition == study_file.parse(studies.source_of(study))


def test_an_upgrade_pays_whoever_had_finished_and_holds_no_place_for_a_looker(storage, tmp_path, caller):
    with closing(sqlite3.connect(tmp_path / "old.sqlite")) as old:
        old.executescript((FORMAT_1 / "backup.sql").read_text(encoding="utf-8"))
        old.executescript("""
            UPDATE participants SET status = 'idle', external_id = 'p' || number;
            UPDATE participants SET position = 0 WHERE number = 2;
            DELETE FROM answers WHERE participant = 2;
        """)
    backup.restore(tmp_path / "old.sqlite")
    study = studies.set_quota(studies.find("format-1"), 1)
    assert exports.approvals(study) == "p1\n" and study.frozen.recruitment.checks_to_fail == 1
    consent = {"consent": "I agree to take part"}
    assert participation.answer(study.id, "2" * 32, 0, consent)["screen"]["outcome"] == "full"
    studies.set_quota(study, 2)
    assert participation.answer(study.id, "2" * 32, 0, consent)["position"] == 1


def test_postgres_is_upgraded_in_place(postgres_url):
    old = database.Database(postgres_url, migrate=False)
    settings = config.Config()
    settings.set_main_option("script_location", str(database._MIGRATIONS))
    with old.writing() as connection:
        settings.attributes["connection"] = connection
        command.upgrade(settings, "0001")
        connection.exec_driver_sql("""
            INSERT INTO studies VALUES ('s', 's', 's', 'live', 'v', 1, '', 0);
            INSERT INTO participants
            VALUES ('s', 1, 'v', 'live', 't', 'r', 'p', '{}', '', 2, 3, '["a"]', 1, 'idle', '', false, 0, 0)
        """)
    old.migrate()
    with old.reading() as connection:
        person = connection.execute(sa.select(schema.participants)).one()
    old.engine.dispose()
    assert (person.arm, person.seat, person.status) == (2, 3, "completed")


def test_erasing_during_a_backup_waits_for_it_and_stalls_nobody(launch, caller, home):
    study = launch()
    caller(study, PROLIFIC_PID="to-be-erased").finish()
    with ThreadPoolExecutor(1) as pool:
        with database.reading() as backing_up:
            backing_up.execute(sa.select(schema.answers)).all()
            erasure = pool.submit(roster.erase, study, 1)
            while exports.approvals(study):
                pass
            assert caller(study).finish().outcome == "completed" and not erasure.done()
        erasure.result()
    assert not any(b"to-be-erased" in file.read_bytes() for file in home.glob("studies.sqlite*"))


def test_an_erasure_that_leaves_a_copy_in_the_journal_says_so(launch, caller, monkeypatch):
    monkeypatch.setattr(copies, "_PATIENCE_SECONDS", 0)
    caller(study := launch()).finish()
    with database.reading() as other, pytest.raises(InputError, match="still holds a copy"):
        other.execute(sa.select(schema.answers)).all()
        roster.erase(study, 1)
    assert database.current().scrub()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes.")
def test_the_database_is_private_and_flushed_to_the_drive_whatever_its_folder(home):
    def modes():
        return [file.stat().st_mode & 0o777 for file in home.glob("studies.sqlite*")]

    home.mkdir(mode=0o755)
    with database.reading() as connection:
        assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1
    assert modes() == [0o600] * 3
    for file in home.glob("studies.sqlite*"):
        file.chmod(0o644)
    database.Database(database.sqlite_url(home / "studies.sqlite")).engine.dispose()
    assert modes() == [0o600] * 3


def test_a_full_disk_refuses_the_answer_whole_and_takes_it_later(launch, caller, stored):
    one = caller(study := launch()).answer().answer().answer().answer()
    engine = database.current().engine

    def no_room(connection, *_):
        connection.execute("PRAGMA max_page_count=1")

    sa.event.listen(engine, "checkout", no_room)
    with pytest.raises(database.Unavailable, match="full"):
        one.answer(comment="é" * 10_000)
    assert len(stored(study)) == 4 and len(exports.answers(study)) == 4
    sa.event.remove(engine, "checkout", no_room)
    engine.dispose()
    assert one.answer(comment="é" * 10_000).outcome == "completed"


def test_changes_that_wait_together_are_committed_once_and_fail_alone(launch):
    study, shared, commits = launch(), database.current(), []

    def add(name, connection):
        connection.execute(sa.insert(schema.files).values(study_id=study.id, name=name, content=b""))
        if name == "b":
            raise InputError("Not this one.")

    with ThreadPoolExecutor(3) as pool, shared.writing():
        outcomes = [pool.submit(shared.write, partial(add, name)) for name in "abc"]
        while len(shared._waiting) < 3:
            pass
        sa.event.listen(shared.engine, "commit", commits.append)
    assert [outcome.exception() is None for outcome in outcomes] == [True, False, True]
    assert set(studies.files_of(study)) == {"edges.csv", "a", "c"} and len(commits) <= 2


def test_a_dropped_postgres_connection_is_made_again(postgres_url, monkeypatch, launch, caller):
    monkeypatch.setenv("HOPSCOPE_DATABASE_URL", postgres_url)
    one = caller(launch())
    with sa.create_engine(postgres_url, poolclass=sa.NullPool).connect() as other:
        others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        assert other.exec_driver_sql(f"SELECT pg_terminate_backend(pid, 5000) {others}").all()
    assert one.finish().outcome == "completed"


def test_deleting_takes_everything_and_spares_a_live_study(storage, launch, caller):
    caller(study := launch()).finish()
    with pytest.raises(InputError, match="Close the study"):
        studies.delete(study)
    with pytest.raises(studies.NotFound):
        roster.erase(study, 2)
    studies.delete(studies.move(study, "closed"))
    with database.reading() as connection:
        assert not any(
            connection.execute(sa.select(table)).first() for table in schema.metadata.sorted_tables
        )


def test_a_newer_or_foreign_database_gets_a_message(tmp_path, monkeypatch):
    with sqlite3.connect(tmp_path / "newer.sqlite") as newer:
        newer.executescript(
            "CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('9')"
        )
    newer.close()
    (tmp_path / "notes.txt").write_text("These are notes, and no database at all. " * 40)
    urls = {database.sqlite_url(tmp_path / "newer.sqlite"): "newer Hopscope", "nonsense": "should look like"}
    for url, message in (urls | {database.sqlite_url(tmp_path / "notes.txt"): "not a database"}).items():
        monkeypatch.setenv("HOPSCOPE_DATABASE_URL", url)
        with pytest.raises(InputError, match=message):
            studies.listed()


@pytest.mark.parametrize(
    ("address", "warning"),
    [
        ("http://localhost:8501", "only this computer"),
        ("https://127.0.0.1", "only this computer"),
        ("http://[::1]:8501", "only this computer"),
        ("http://lab.example.org", "plain HTTP"),
        ("https://lab.example.org/hopscope", None),
    ],
)
def test_a_bad_public_address_is_warned_of(address, warning):
    found = studies.address_warnings(address)
    assert warning in found[0] if warning else not found


def test_only_a_whole_backup_is_restored(launch, caller, home, tmp_path, monkeypatch):
    caller(launch()).finish()
    backup.back_up(tmp_path / "whole.sqlite")
    (tmp_path / "cut.sqlite").write_bytes((tmp_path / "whole.sqlite").read_bytes()[:30_000])
    with sqlite3.connect(tmp_path / "foreign.sqlite") as foreign:
        foreign.execute("CREATE TABLE songs (title)")
    foreign.close()
    monkeypatch.setenv("HOPSCOPE_DATABASE_URL", database.sqlite_url(tmp_path / "new.sqlite"))
    for path, message in [
        (tmp_path / "foreign.sqlite", "not a backup"),
        (tmp_path / "cut.sqlite", "cut.sqlite is damaged"),
        (home / "studies.sqlite", "newest answers are not in it"),
    ]:
        with pytest.raises(InputError, match=message):
            backup.restore(path)
    assert not studies.listed()


def test_the_pages_own_example_does_not_block_a_restore(launch, caller, tmp_path, monkeypatch):
    caller(study := launch()).finish()
    backup.back_up(tmp_path / "backup.sqlite")
    monkeypatch.setenv("HOPSCOPE_DATABASE_URL", database.sqlite_url(tmp_path / "new.sqlite"))
    Draft.bundled("demo").with_fields(title="My own work").save()
    with pytest.raises(InputError, match="already holds"):
        backup.restore(tmp_path / "backup.sqlite")
    simulation.simulate(Draft.bundled("demo").save(), 2)
    assert backup.restore(tmp_path / "backup.sqlite") == 5 and studies.listed() == [study]


@pytest.mark.parametrize("quota", [0, -1, 10**20, 2.5])
def test_a_quota_is_a_number_of_people(launch, quota):
    with pytest.raises(InputError, match="quota"):
        studies.set_quota(launch(), quota)


def test_a_database_is_taken_as_current_only_after_the_last_migration():
    assert database.current().revision() == database._REVISION


def test_a_new_database_waits_for_another_who_is_opening_it(tmp_path):
    other = sqlite3.connect(tmp_path / "new.sqlite", isolation_level=None, check_same_thread=False)
    other.execute("BEGIN IMMEDIATE")
    threading.Timer(0.3, other.close).start()
    assert database.Database(database.sqlite_url(tmp_path / "new.sqlite")).revision() == database._REVISION


def test_a_new_draft_never_replaces_one_that_took_its_name_meanwhile(draft, monkeypatch):
    draft(name="same", title="Theirs").save()
    monkeypatch.setattr(drafts, "free_name", str)  # it was free when it was looked up
    with pytest.raises(InputError, match="changed elsewhere"):
        draft(name="same", title="Mine").save_as_new()
    assert [study.title for study in studies.listed()] == ["Theirs"]
