"""Who gets a place, and how the conditions stay balanced."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from hopscope.study import exports, roster, studies
from hopscope.study.results import records
from hopscope.study.running import admission, assignment, participation, places
from hopscope.study.storage import tokens

THREE = [{"name": name} for name in "abc"]
HOUR = 3600


@pytest.fixture
def clock(monkeypatch):
    """The time as the rules of taking part see it. `clock.ahead += HOUR` lets an hour pass."""
    fake = SimpleNamespace(ahead=0, time=lambda: time.time() + fake.ahead)
    for module in (admission, participation, places):
        monkeypatch.setattr(module, "time", fake)
    return fake


def people(study, source="live"):
    return exports.table(study, "participants", [source]).set_index("participant")


def test_a_crowd_is_balanced_and_the_quota_holds(storage, launch, caller):
    study = launch(conditions=THREE, recruitment={"quota": 60})
    lookers = [caller(study) for _ in range(80)]
    with ThreadPoolExecutor(80) as pool:
        assert Counter(pool.map(lambda one: one.answer().outcome, lookers)) == {None: 60, "full": 20}
    assert people(study).conditions.value_counts().to_dict() == {"a": 20, "b": 20, "c": 20}


def test_looking_and_refusing_take_no_place_and_no_condition(storage, launch, caller):
    study = launch(conditions=THREE, recruitment={"quota": 1})
    lookers = [caller(study, PROLIFIC_PID="the-same") for _ in range(6)]
    assert [one.view["screen"]["kind"] for one in lookers] == ["consent"] * 6 and people(study).empty
    assert caller(study).answer(consent="I do not agree").look().outcome == "no_consent"
    assert lookers[0].finish().outcome == "completed"
    assert people(study).conditions.isna().tolist() == [True, False]


def test_a_newcomer_takes_the_condition_and_order_of_whoever_left(storage, launch, caller, fields, clock):
    fields["parts"][0]["order"] = "latin"
    study = launch(conditions=THREE, parts=fields["parts"], recruitment={"quota": 6})
    first = [caller(study).answer() for _ in range(6)]
    assert caller(study).outcome == "full"
    clock.ahead += HOUR
    for one in first[:4] + first[5:]:
        one.look()
    newcomer = caller(study).answer()
    assert people(study).conditions[7] == people(study).conditions[5]
    assert newcomer.view["screen"]["title"] == first[4].view["screen"]["title"]


@pytest.mark.parametrize("state", ["live", "closed"])
def test_whoever_has_consented_may_finish_and_is_paid(storage, launch, caller, clock, state):
    study = launch(recruitment={"quota": 1})
    slow = caller(study, PROLIFIC_PID="slow").answer().answer().answer()
    clock.ahead += HOUR
    caller(study, PROLIFIC_PID="quick").finish()
    studies.move(study, state)
    assert caller(study).outcome == {"live": "full", "closed": "closed"}[state]
    assert slow.look().finish().view["screen"]["code"] == study.code(study.frozen, "completed")
    assert exports.approvals(study) == "slow\nquick\n"
    assert people(study).over_quota.tolist() == [True, False]
    studies.set_quota(study, 2)
    assert not people(study).over_quota.any()


def test_returners_do_not_take_the_other_conditions_places(launch, caller, clock):
    study = launch(conditions=THREE, recruitment={"quota": 9})
    first = [caller(study).answer() for _ in range(6)]
    arms = people(study).conditions.tolist()
    clock.ahead += HOUR
    for one in (one for one, arm in zip(first, arms, strict=True) if arm != "a"):
        one.finish()
    for one in [caller(study).answer(), caller(study).answer(), *first]:
        one.finish()
    assert people(study).conditions.value_counts().to_dict() == {"a": 4, "b": 2, "c": 2}
    assert [caller(study).finish().outcome for _ in range(3)] == ["completed", "completed", "full"]
    assert people(study).query("not over_quota").conditions.value_counts().tolist() == [3, 3, 3]


def test_the_excluded_are_made_up_for_within_the_quota(storage, launch, caller):
    study = launch(conditions=THREE, recruitment={"quota": 6})
    for _ in range(6):
        caller(study).finish()
    for number in people(study).query("conditions == 'a'").index:
        roster.exclude(study, int(number), "Too fast")
    assert [caller(study).finish().outcome for _ in range(3)] == ["completed", "completed", "full"]
    assert people(study).conditions.tolist()[6:] == ["a", "a"] and not people(study).over_quota.any()


def test_downtime_is_not_idleness(storage, launch, caller, clock):
    def run_for(seconds):
        for _ in range(seconds // places.HEARTBEAT_SECONDS):
            clock.ahead += places.HEARTBEAT_SECONDS
            places.heartbeat()

    study = launch(recruitment={"quota": 1, "idle_minutes": 0.5})
    caller(study).answer()
    run_for(20)
    clock.ahead += HOUR
    run_for(8)
    assert caller(study).outcome == "full" and people(study).status[1] == "working"
    run_for(8)
    assert caller(study).outcome is None and people(study).status[1] == "idle"
    assert people(study).minutes[1] == 0


def test_an_edited_pilot_is_balanced_by_itself(draft, caller):
    first = draft(name="one", conditions=THREE[:1])
    study = studies.move(first.save(), "pilot")
    for _ in range(4):
        caller(study, pilot=study.pilot_key).finish()
    study = first.with_fields(conditions=THREE).save()
    for _ in range(3):
        caller(study, pilot=study.pilot_key).finish()
    assert sorted(people(study, "pilot").conditions[4:]) == ["a", "b", "c"]


@pytest.mark.parametrize("seed", range(12))
def test_balance_holds_through_drop_outs_returners_and_exclusions(launch, caller, clock, fields, seed):
    """Whatever happens, recruiting until the study is full leaves exactly the quota, equally shared."""
    chance = random.Random(seed)
    block = fields["parts"][0] | {"order": "latin", "tasks": fields["parts"][0]["tasks"][:2]}
    quota, design = chance.randint(1, 13), chance.choice(["between", "within"])
    conditions = THREE[: chance.randint(1, 3)]
    study = launch(conditions=conditions, design=design, parts=[block], recruitment={"quota": quota})
    arms, started = range(len(assignment.arms(study.frozen))), []

    def rows(*statuses):
        found = records.load(study, with_answers=False).participants
        return [one for one in found if one["status"] in statuses and one["excluded"] is None]

    def arrive():
        holders = rows("working", "completed")
        if (one := caller(study)).outcome or one.answer().outcome:
            return None
        (new,) = (row for row in rows("working") if row["token_hash"] == tokens.hashed(one.token))
        sizes = Counter(row["arm"] for row in holders)
        orders = Counter(row["seat"] % 2 for row in holders if row["arm"] == new["arm"])
        assert sizes[new["arm"]] == min(sizes[arm] for arm in arms)
        assert orders[new["seat"] % 2] == min(orders[0], orders[1])
        started.append(one)
        return one

    for _ in range(40):
        event = chance.choice(["arrive"] * 4 + ["finish", "finish", "return", "pause", "exclude", "erase"])
        number = chance.randrange(len(started) or 1)
        if event == "arrive" or not started:
            arrive()
        elif event == "pause":
            clock.ahead += HOUR
        elif started[number].look().outcome == "erased":
            continue
        elif event == "finish":
            assert started[number].finish().outcome == "completed"
        elif event == "exclude":
            roster.exclude(study, number + 1, "By chance")
        elif event == "erase":
            roster.erase(study, number + 1)
    clock.ahead += HOUR
    while one := arrive():
        one.finish()
    sample = Counter(row["arm"] for row in rows("completed") if not row["over_quota"])
    assert sample.total() == quota and max(sample.values()) - min(sample[arm] for arm in arms) <= 1
