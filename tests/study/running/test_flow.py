"""Comprehension checks, and parts that depend on an earlier answer."""

import pytest

from hopscope.engine.errors import InputError
from hopscope.study import exports, simulation
from hopscope.study.running import participation

SUM = {"id": "sum", "type": "number", "text": "1 + 2?", "key": 3}
CHECK = {"kind": "survey", "id": "check", "title": "Check", "purpose": "comprehension", "questions": [SUM]}
PRACTICE = {"kind": "block", "id": "practice", "practice": True}
PRACTICE["tasks"] = [{"kind": "distribution", "id": "edges", "statistic": "edges"}]
ABOUT = {"kind": "survey", "id": "about", "title": "About"}
ABOUT["questions"] = [
    {"id": "expert", "type": "choice", "text": "An expert?", "options": ["Yes", "No"]},
    {"id": "years", "type": "number", "text": "Years?", "required": False},
]
EXPERT = {"survey": "about", "question": "expert", "answers": ["Yes"]}


def page(name, **more):
    return {"kind": "page", "id": name, "title": name, "text": "Read this.", **more}


def parts_done(study, source="live"):
    return exports.answers(study, [source]).drop_duplicates(["participant", "position"]).part.tolist()


def test_a_failed_comprehension_check_leads_back_until_no_try_is_left(storage, launch, caller):
    def take_part(*sums):
        one, left = caller(study), list(sums)
        while not one.outcome:
            one.answer(**{"sum": left.pop(0)} if one.view["screen"]["title"] == "Check" else {})
        return one

    check = CHECK | {"back_to": "training", "tries": 3}
    study = launch(
        parts=[page("hello"), page("training"), PRACTICE, check, page("last")], recruitment={"quota": 1}
    )
    training = ["training", "practice", "practice", "check"]
    failed = take_part(0, 1, 2)
    assert parts_done(study) == ["(consent)", "hello", *training, *["(again)", *training] * 2]
    assert (
        failed.outcome == "failed_comprehension" and "return your submission" in failed.view["screen"]["html"]
    )
    assert take_part(0, 3).outcome == "completed" and parts_done(study)[-3:] == ["practice", "check", "last"]
    assert not participation.answer(study.id, failed.token, 5, {"sum": 0})["superseded"]


def test_repeated_practice_gives_feedback_on_the_last_answer(launch, caller):
    one = caller(launch(parts=[PRACTICE, CHECK])).answer().answer().answer().answer(sum=0).answer()
    balls = {"lowest": 4, "counts": [20]}
    assert one.answer(edges=balls).view["screen"]["earlier"] == {"edges": balls}


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"expert": "Yes", "years": 5}, ["more", "veteran", "deeper"]),
        ({"expert": "Yes", "years": 4.9}, ["more", "deeper"]),
        ({"expert": "No", "years": 30}, ["veteran"]),
        ({"expert": "No", "years": None}, []),
    ],
)
def test_a_part_shows_only_after_its_answer(launch, caller, given, expected):
    parts = [
        ABOUT,
        ABOUT | {"id": "more", "only_if": EXPERT},
        page("veteran", only_if={"survey": "about", "question": "years", "lowest": 5}),
        page("deeper", only_if=EXPERT | {"survey": "more"}),
    ]
    assert caller(study := launch(parts=parts)).answer().answer(**given).finish().outcome == "completed"
    assert parts_done(study)[2:] == expected


def test_skipping_a_block_costs_no_instructions_and_breaks_no_repeat(launch, caller, fields):
    block = fields["parts"][0] | {"only_if": EXPERT}
    parts = [ABOUT, block, page("between"), {"kind": "block", "id": "again", "repeat": "tasks"}]
    study = launch(parts=parts, conditions=[{"name": "a", "instructions": "Look."}])
    caller(study).answer().answer(expert="No").finish()
    assert parts_done(study)[2:] == ["between", "(introduction)", "again", "again", "again"]


def test_simulated_participants_follow_their_own_answers(launch):
    simulation.simulate(study := launch(parts=[ABOUT, page("more", only_if=EXPERT)]), 20)
    answers = exports.answers(study, ["simulated"])
    experts = set(answers[answers.answer == "Yes"].participant)
    assert set(answers[answers.part == "more"].participant) == experts and 0 < len(experts) < 20
    assert set(answers.status) == {"completed"}


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([CHECK], "needs an earlier part"),
        ([page("a"), ABOUT, CHECK | {"back_to": "a"}], "only pages and practice"),
        ([page("a", counterbalance="x"), CHECK], "would separate"),
        ([page("a", only_if=EXPERT), ABOUT], "always comes before"),
        (
            [ABOUT | {"counterbalance": "x"}, page("a", only_if=EXPERT, counterbalance="y")],
            "always comes before",
        ),
        ([ABOUT, page("a", only_if=EXPERT | {"answers": ["yes"]})], 'no option "yes"'),
        ([ABOUT, page("a", only_if=EXPERT | {"question": "years"})], "give lowest or highest"),
        ([ABOUT, page("a", only_if=EXPERT | {"question": "age"})], "no choice or number"),
    ],
)
def test_a_way_through_that_cannot_work_is_refused(draft, parts, message):
    with pytest.raises(InputError, match=message):
        draft(parts=parts)
