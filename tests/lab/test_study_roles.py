import pytest

from hopscope.lab import files, study_edits, study_roles
from hopscope.lab.permissions import Forbidden
from hopscope.study import activity, roster, simulation, studies
from hopscope.study.drafts import Draft
from hopscope.study.storage import copies


@pytest.fixture
def act_as(monkeypatch):
    """As a server does for whoever is at the page."""

    def become(visitor):
        monkeypatch.setattr(activity, "_authority", lambda *change: study_roles.authorise(visitor, *change))

    return become


def log(study):
    return [
        f"{entry.who} {entry.action} {entry.detail}".strip() for entry in reversed(activity.listed(study.id))
    ]


def test_only_editors_change_a_study_and_the_log_says_who_did(lab, act_as):
    ann, bo, cy = map(lab.join, ("Ann", "Bo", "Cy"))
    act_as(ann)
    simulation.simulate(study := (draft := Draft.bundled("demo")).save(), 2)
    study_roles.assign(ann, study.id, bo.id, "reader")
    assert [study_roles.listed(one) for one in (ann, bo, lab.owner, cy)] == [[study]] * 3 + [[]]

    changes = [
        draft.save,
        lambda: studies.move(study, "live"),
        lambda: studies.set_quota(study, 5),
        lambda: roster.exclude(study, 1, "Wrote their name, Dee"),
        lambda: roster.erase(study, 2),
    ]
    others = [
        lambda: roster.resume_link(study, 1, ""),
        lambda: roster.include(study, 1),
        lambda: roster.remove_simulated(study),
        lambda: simulation.simulate(study, 1),
        lambda: studies.delete(study),
    ]
    for visitor in (bo, cy):
        act_as(visitor)
        for change in (*changes, *others, lambda: study_roles.assign(visitor, study.id, cy.id, "editor")):  # noqa: B023
            with pytest.raises(Forbidden):
                change()
    assert studies.listed() == [study] and copies.marks() == {study.id: study.id}

    study_roles.assign(lab.owner, study.id, bo.id, "editor")
    act_as(bo)
    for change in changes:
        change()
    assert log(study) == [
        "Ann created",
        "Ann simulated 2 participants",
        "Ann shared with Bo, as reader",
        "Owner shared with Bo, as editor",
        "Bo edited",
        "Bo launched",
        "Bo set the quota to 5",
        "Bo excluded participant 1",
        "Bo erased participant 2",
    ]


def test_a_copy_of_the_answers_closes_with_the_role(lab):
    bo, study = lab.join("Bo"), Draft.bundled("demo").save()
    assert log(study) == ["Command line or Python created"]
    study_roles.assign(lab.owner, study.id, bo.id, "reader")
    copy = files.save("answers.csv", b"a", bo, study=copies.marks()[study.id])
    assert files.readable(copy.id, bo)
    study_roles.assign(lab.owner, study.id, bo.id, None)
    assert not files.readable(copy.id, bo)


def test_unsaved_edits_are_each_members_own_and_go_with_the_study(lab):
    bo, study = lab.join("Bo"), Draft.bundled("demo").save()
    study_edits.change(bo, study.id, lambda _: {"now": {"title": "Mine"}})
    assert (study_edits.load(bo), study_edits.load(lab.owner)) == ({study.id: {"now": {"title": "Mine"}}}, {})
    studies.delete(study)
    study_edits.change(bo, study.id, lambda _: {"now": {}})
    assert study_edits.load(bo) == {}


def test_a_colleagues_draft_is_not_the_study_that_opens(lab, act_as):
    own = Draft.bundled("demo").save()
    act_as(bo := lab.join("Bo"))
    theirs = Draft.bundled("demo").save_as_new()
    assert study_roles.usual(lab.owner, [theirs, own]) is own
    assert study_roles.usual(bo, [theirs, own]) is study_roles.usual(lab.owner, [theirs]) is theirs
