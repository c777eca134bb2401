"""Saved reports: editing, sharing, links, storage and erasure."""

import gzip
from pathlib import Path

import pandas as pd
import pytest
import sqlalchemy as sa
from typer.testing import CliRunner

from hopscope.commands.tree import app
from hopscope.engine import reports
from hopscope.engine.errors import InputError
from hopscope.engine.reports import About, Heading, Text
from hopscope.lab import analyses, backup, files, guest_links, members, schema
from hopscope.lab.permissions import OWNER, Forbidden, Visitor
from hopscope.lab.reports import editing, links, reading
from hopscope.lab.reports.outline import Source
from hopscope.study import report as study_report
from hopscope.study import roster, simulation, studies
from hopscope.study.drafts import Draft
from hopscope.study.storage import copies, database

TOKEN = "0" * 32


def item(finding="Ann has 3."):
    return reports.table(pd.DataFrame({"who": ["Ann"], "ties": [3]}), About("Ties", finding))


def source(maker, **fields):
    return Source("nethops", "nethops:table", fields.pop("state", {}), maker.id, 0, **fields)


def written(owner):
    report = editing.create(owner, "Talk")
    editing.add_item(report, owner, "i", item(), source(owner))
    editing.add_words(report, owner, "h", "heading", "i")
    editing.reword(report, owner, "h", "text", "Results", seen=None)
    return report


def parts(report, visitor):
    return list(reading.opened(report, visitor).report().parts)


def test_parts_are_added_worded_moved_and_removed_and_a_second_click_does_nothing(lab):
    report = written(ann := lab.join("Ann"))
    for _ in range(2):
        editing.add_item(report, ann, "i", item("Another."), source(ann))
        editing.add_words(report, ann, "t", "text", None)
        editing.reword(report, ann, "t", "text", " Why\0 it matters ", seen=None)
        editing.move(report, ann, "t", "i")
    assert parts(report, ann) == [Heading("Results"), Text("Why it matters"), item()]
    editing.reword(report, ann, "i", "finding", "Ann leads.", seen=None)
    assert parts(report, ann)[2] == item("Ann leads.")
    editing.reword(report, ann, "i", "finding", "", seen="Ann leads.")
    assert parts(report, ann)[2] == item()
    for _ in range(2):
        editing.remove(report, ann, "i")
    assert len(parts(report, ann)) == 2 and files.usage() == {}


def test_a_long_text_is_refused_and_never_cut(lab):
    report = written(lab.owner)
    with pytest.raises(InputError, match="5,001 letters"):
        editing.reword(report, lab.owner, "h", "text", "x" * 5001, seen="Results")
    assert parts(report, lab.owner)[0] == Heading("Results")


def test_two_people_keep_both_their_changes_and_never_overwrite_the_same_words(lab):
    report, bo = written(ann := lab.join("Ann")), lab.join("Bo")
    for act in (lambda: reading.opened(report, bo), lambda: editing.remove(report, lab.owner, "h")):
        with pytest.raises(Forbidden):
            act()
    analyses.share(report, ann, with_lab=True)
    editing.reword(report, ann, "h", "text", "Ann's", seen="Results")
    editing.reword(report, bo, "i", "finding", "Bo's.", seen=None)
    with pytest.raises(analyses.ChangedMeanwhile):
        editing.reword(report, bo, "h", "text", "Bo's", seen="Results")
    assert parts(report, bo) == [Heading("Ann's"), item("Bo's.")]


def test_only_its_owner_refreshes_an_item_and_a_typed_finding_is_then_flagged(lab):
    report, bo = written(ann := lab.join("Ann")), lab.join("Bo")
    analyses.share(report, ann, with_lab=True)
    editing.reword(report, ann, "i", "finding", "Three!", seen=None)
    with pytest.raises(Forbidden, match="can refresh"):
        editing.refresh(report, bo, "i", item("Ann has 4."), source(bo))
    for finding, is_stale in (("Ann has 3.", False), ("Ann has 4.", True), ("Ann has 4.", True)):
        editing.refresh(report, ann, "i", item(finding), source(ann))
        opened = reading.opened(report, ann)
        assert (opened.entries[1].is_stale, opened.items["i"].finding) == (is_stale, finding)
    editing.refresh(report, ann, "i", item("Ann has 4."), source(ann), {"title": "Retitled"})
    assert reading.opened(report, ann).entries[1].words == {"finding": "Three!", "title": "Retitled"}
    editing.reword(report, ann, "i", "finding", "Four!", seen="Three!")
    assert not reading.opened(report, ann).entries[1].is_stale


def test_a_report_grants_no_file_and_outlasts_it(lab):
    report, bo = written(ann := lab.join("Ann")), lab.join("Bo")
    upload = files.save("ties.csv", b"source,target\n", ann)
    taken = source(ann, state={"nethops.network.uploads": [upload.id]})
    editing.refresh(report, ann, "i", item(), taken)
    analyses.share(report, ann, with_lab=True)
    assert (
        files.readable(upload.id, bo) is None
        and reading.obstacle(taken, bo)
        and not reading.obstacle(taken, ann)
    )
    files.delete(upload.id, ann)
    assert "deleted" in reading.obstacle(taken, ann) and parts(report, bo)[1] == item()


def test_a_link_has_the_report_as_it_was_and_nothing_of_its_sources(lab, days_later):
    report, bo = written(ann := lab.join("Ann")), lab.join("Bo")
    editing.refresh(report, ann, "i", item(), source(ann, state={"nethops.colour": "salary"}))
    analyses.share(report, ann, with_lab=True)
    with pytest.raises(Forbidden, match="report's owner"):
        links.create(report, bo, TOKEN, "Mine")
    for _ in range(2):
        links.create(report, ann, TOKEN, "For the dean", 7)
    editing.remove(report, ann, "i")
    (link,) = guest_links.listed(ann)
    assert list(reading.shared(TOKEN).parts) == [Heading("Results"), item()] and "salary" not in str(link)
    assert link.contents.startswith("The report's text, and 1 table")
    days_later(8)
    with pytest.raises(Forbidden, match="expired"):
        reading.shared(TOKEN)
    guest_links.revoke(TOKEN, ann)
    assert files.usage() == {}


def test_no_link_passes_on_somebody_elses_file(lab):
    report = written(lab.owner)
    editing.refresh(report, lab.owner, "i", item(), source(lab.owner, refusal="Only Ann can."))
    with pytest.raises(Forbidden, match='"Ties" cannot go with a link'):
        links.create(report, lab.owner, TOKEN, "A link")


def test_reports_take_storage_and_go_through_the_bin(lab):
    report, size = written(ann := lab.join("Ann")), len(item().to_bytes())
    copy = analyses.duplicate(report, ann)
    assert parts(copy, ann) == parts(report, ann) and files.usage() == {ann.id: 2 * size}
    analyses.move_to_bin(copy, ann)
    assert [one.id for one in reading.listed(ann)] == [report]
    analyses.delete_for_good(copy, ann)
    assert files.usage() == {ann.id: size}
    members.change(lab.owner, ann.id, "Ann", 0)
    for act in (
        lambda: editing.add_item(report, ann, "j", item(), source(ann)),
        lambda: links.create(report, ann, TOKEN, "A link"),
        lambda: analyses.duplicate(report, ann),
    ):
        with pytest.raises(InputError, match="of storage left"):
            act()


@pytest.mark.parametrize(
    "erase", [lambda study: roster.erase(study, 1), studies.delete], ids=["person", "study"]
)
def test_an_erasure_withdraws_a_studys_results_from_reports_copies_and_links(lab, erase):
    simulation.simulate(study := Draft.bundled("demo").save(), 4)
    report, owner, mark = written(lab.owner), lab.owner, copies.marks()[study.id]
    analysis = study_report.analyse(study, ["simulated"])
    result = study_report.item(analysis, study_report.sections(analysis, "People")[0])
    editing.add_item(
        report, owner, "s", result, source(owner, study=study.id), {"finding": "All 4 count."}, mark
    )
    copy = analyses.duplicate(report, owner)
    links.create(report, owner, TOKEN, "A link")
    assert reading.shared(TOKEN).parts[2].finding == "All 4 count."

    erase(study)
    for shown in (parts(report, owner), parts(copy, owner), reading.shared(TOKEN).parts):
        assert shown[1] == item() and "withdrawn" in shown[2].text
    with database.reading() as connection:
        for table in (schema.report_items, schema.link_items):
            assert not any(
                b"consent" in gzip.decompress(row) for row in connection.scalars(sa.select(table.c.content))
            )
    with pytest.raises(InputError, match="just been erased"):
        editing.refresh(report, owner, "s", result, source(owner), None, mark)


def test_a_backup_holds_reports_and_their_links(new_lab, tmp_path, monkeypatch):
    report = written(owner := new_lab().owner)
    links.create(report, owner, TOKEN, "A link")
    backup.back_up(tmp_path / "lab.zip")
    monkeypatch.setenv("HOPSCOPE_HOME", str(tmp_path / "after"))
    backup.restore(tmp_path / "lab.zip")
    assert parts(report, owner) == list(reading.shared(TOKEN).parts) == [Heading("Results"), item()]


def test_a_report_of_format_1_opens(storage):
    backup.restore(Path(__file__).with_name("stored") / "report-format-1.zip")
    (saved,) = reading.listed(owner := Visitor(OWNER))
    opened = reading.opened(saved.id, owner)
    heading, text, player, chart, table = opened.report().parts
    assert (heading, text) == (Heading("Results"), Text("From a survey."))
    assert (player.player.settings.path, player.seed, player.finding) == (("Ann", "Cy"), 0, "Typed by hand.")
    assert chart.chart["data"][0]["y"] == [3, 1] and table.table.rows == [["Ann", "3"]]
    assert opened.entries[2].source.state == {"nethops.data": "karate"}
    assert (
        reading.shared(TOKEN).parts == opened.report().parts and "Typed by hand." in opened.report().to_html()
    )


def test_the_command_lists_and_exports(new_lab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = written(ann := new_lab().join("Ann"))

    def run(*arguments):
        result = CliRunner().invoke(app, ["report", *arguments])
        return str(result.exception or result.stdout)

    assert run() == f"{report}  Talk\n" and "Wrote Talk.html" in run("Talk")
    assert (tmp_path / "Talk.html").read_text(encoding="utf-8") == reading.opened(
        report, ann
    ).report().to_html()
    assert "no report called" in run("Other") and "open that and print it" in run("Talk", "--out", "talk.pdf")
    written(ann)
    assert report in run("Talk") and "Wrote a.html" in run(report, "--out", "a.html")
