"""The rules of taking part, on both databases."""

import json
import secrets
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from urllib.parse import parse_qsl, urlsplit

import pytest

from hopscope.engine.errors import InputError
from hopscope.study import exports, roster, studies
from hopscope.study.running import assignment, participation

THREE = [{"name": name} for name in "abc"]


def at_once(count, action):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(action, range(count)))


def people(study):
    return exports.table(study, "participants").set_index("participant")


@pytest.mark.parametrize("size", range(1, 9))
def test_latin_squares_balance_positions_and_neighbours(size):
    square = assignment.latin_square(size)
    assert all(sorted(row) == list(range(size)) for row in square)
    assert set(Counter(cell for row in square for cell in enumerate(row)).values()) == {len(square) // size}
    neighbours = Counter(pair for row in square for pair in pairwise(row))
    assert len(neighbours) == size * (size - 1) and len(set(neighbours.values())) <= 1


def test_an_answer_sent_many_times_at_once_is_stored_once(storage, launch, caller, stored, answer_to):
    study = launch()
    one = caller(study).answer()
    answer = answer_to(one.view["screen"])
    replies = at_once(12, lambda _: participation.answer(study.id, one.token, 1, answer))
    assert {(reply["position"], bool(reply.get("superseded"))) for reply in replies} == {(2, False)}
    assert participation.answer(study.id, one.token, 1, {"isolates": {"lowest": 3, "counts": [20]}})[
        "superseded"
    ]
    assert [(row.position, row.answer) for row in stored(study)][1:] == [(1, answer)]


def test_one_external_id_is_one_participant_who_can_be_moved_once(storage, launch, caller):
    study = launch()
    tabs = [caller(study, PROLIFIC_PID="abc", SESSION_ID="s1") for _ in range(8)]
    at_once(8, lambda number: tabs[number].answer())
    (first,) = (tab for tab in tabs if not tab.outcome)
    assert all(
        tab.view == {"screen": tab.view["screen"]} and tab.outcome == "known_id"
        for tab in tabs
        if tab.outcome
    )
    first.answer()
    parameters = dict(parse_qsl(urlsplit(roster.resume_link(study, 1, "https://lab.example.org")).query))
    assert caller(study, **parameters).view["position"] == 2
    assert caller(study, **parameters).outcome == "used_link"
    with pytest.raises(participation.Stranger):
        first.answer()


def test_pilots_are_kept_apart_and_keep_the_version_that_they_started(storage, draft, caller):
    first = draft(name="one", recruitment={"require_id": True})
    study = first.save()
    assert caller(study, pilot=study.pilot_key).outcome == "not_open"
    study = studies.move(study, "pilot")
    assert (caller(study).outcome, caller(study, pilot="guess").outcome) == ("not_open", "no_id")
    pilot = caller(study, pilot=study.pilot_key).answer()
    study = studies.move(first.with_fields(parts=first.fields["parts"][1:]).save(), "live")
    assert pilot.finish().view["steps"] == 5
    assert caller(study).outcome == caller(study, PROLIFIC_PID="{{%PROLIFIC_PID%}}").outcome == "no_id"
    assert caller(study, PROLIFIC_PID="x").answer().view["steps"] == 2
    assert len(exports.answers(study)) == 1 and exports.answers(study, ["pilot"]).emd.notna().sum() == 1


def test_within_participants_everybody_meets_every_condition_in_a_balanced_order(launch, caller):
    conditions = [{"name": name, "instructions": f"About {name}."} for name in "abc"]
    study = launch(conditions=conditions, design="within")
    for _ in range(6):
        caller(study).finish()
    answers = exports.answers(study)
    orders = answers[answers.task == "link"].groupby("participant").condition.agg("".join)
    assert sorted(orders) == ["abc", "acb", "bac", "bca", "cab", "cba"]
    assert list(answers[answers.part == "(introduction)"].position) == [1, 5, 9] * 6


def test_truths_show_only_after_a_practice_answer_and_earlier_answers_come_back(launch, caller, fields):
    practice = {"kind": "block", "id": "try", "practice": True}
    practice["tasks"] = [{"kind": "distribution", "id": "edges", "statistic": "edges"}]
    again = {"kind": "block", "id": "again", "repeat": "tasks", "controls": "free"}
    one = caller(launch(parts=[practice, fields["parts"][0], again]))
    screens = []
    while not one.outcome:
        screens.append(one.view["screen"])
        one.answer()
    assert [screen["kind"] for screen in screens if "truth" in json.dumps(screen)] == ["feedback"]
    assert screens[-2]["earlier"] == {"edge 007 No": 40}
    assert len({screen["player"]["first_frame"] for screen in screens[3:]}) > 1


def test_frames_are_given_only_once_they_are_reached(launch, caller, fields):
    one = caller(study := launch(parts=fields["parts"][::-1]))
    with pytest.raises(participation.Stranger):
        participation.scene(study.id, one.token, "net")
    with pytest.raises(participation.NotReached):
        participation.scene(study.id, one.answer().token, "net")
    assert participation.scene(study.id, one.answer().token, "net") == studies.scene(study.version_id, "net")


def test_odd_text_and_odd_logs_cost_no_answer_and_break_no_export(storage, launch, caller):
    changes = [
        {"seconds": 1, "control": "alpha", "value": {"a": [1]}},
        {"seconds": 2, "control": "hulls", "value": 7},
    ]
    one = caller(study := launch()).answer(log="nonsense").answer(log={"changes": changes, "frames": [10**6]})
    one.answer(log={"seconds": float("nan")}).answer(log={"reloads": 10**30}).answer(comment="a\0b\ud83d 😀")
    assert exports.answers(study).answer.iloc[-1] == "ab? 😀"
    assert len(exports.table(study, "events")) == 2


def test_exclusion_needs_a_reason_and_is_made_up_for(storage, launch, caller):
    study = launch(conditions=THREE)
    for number in range(3):
        caller(study, PROLIFIC_PID=f"p{number}").finish()
    with pytest.raises(InputError, match="reason"):
        roster.exclude(study, 2, " ")
    roster.exclude(study, 2, "Too fast")
    caller(study).answer()
    assert people(study).conditions[4] == people(study).conditions[2]
    assert people(study).excluded[2] == "Too fast" and exports.approvals(study) == "p0\np1\np2\n"


def test_erasing_leaves_nothing_of_a_participant(storage, launch, caller, stored, home):
    study, words = launch(), secrets.token_hex(8)
    kept, gone = caller(study).finish(), caller(study, PROLIFIC_PID=words, SESSION_ID=words)
    gone.answer().answer().answer().answer().answer(comment=words)
    roster.erase(study, 2)
    assert {row.participant for row in stored(study)} == {1}
    assert participation.answer(study.id, gone.token, 0, {})["screen"]["outcome"] == "erased"
    assert kept.look().outcome == "completed"
    assert not any(words.encode() in content for content in exports.files(study, with_ids=True).values())
    assert not any(words.encode() in file.read_bytes() for file in home.glob("studies.sqlite*"))
