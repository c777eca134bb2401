import math
import random
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hopscope.engine.errors import InputError
from hopscope.study import exports, simulation
from hopscope.study.design import confounds
from hopscope.study.design.frozen import Factor, Frozen, Run
from hopscope.study.running import assignment

VIEWS = [{"name": view, "player": {"view": view}} for view in ("animated", "static", "matrix")]
NETWORKS = {name: {"file": "edges.csv", "frames": 30, "seed": seed} for seed, name in enumerate("abcABC")}
DENSITY = [{"name": "low"}, {"name": "high", "networks": {"a": "A", "b": "B", "c": "C"}}]
FACTORS = [{"name": "view", "design": "within", "levels": VIEWS}, {"name": "density", "levels": DENSITY}]
EDGES = {"kind": "distribution", "id": "edges", "network": "a", "statistic": "edges"}


def block(name, *tasks, **more):
    return {"kind": "block", "id": name, "tasks": list(tasks), **more}


@pytest.fixture
def mixed(draft):
    fields = {
        "networks": NETWORKS,
        "factors": FACTORS,
        "rotate": list("abc"),
        "parts": [block("tasks", EDGES)],
    }
    return lambda **changes: draft(**fields | changes)


def test_nobody_meets_a_truth_twice_and_no_view_is_tied_to_a_network(mixed):
    study = mixed().save()
    assert study.frozen.design == "mixed" and not study.frozen.warnings
    simulation.simulate(study, 36, simulation.Crowd(effects={"static": 2, "density=high": 2}))
    answers = exports.answers(study, ["simulated"])
    assert answers.query("part == '(consent)'").factor_density.value_counts().tolist() == [18, 18]
    answers = answers[answers.task.notna()]
    for column, count in (("network", 3), ("factor_view", 3), ("factor_density", 1)):
        assert set(answers.groupby("participant")[column].nunique()) == {count}
    assert answers.groupby(["factor_view", "network", "position"]).size().tolist() == [2] * 54
    assert (answers.network.str.isupper() == (answers.factor_density == "high")).all()
    assert (answers.view == answers.factor_view).all()
    assert list(answers) == list(exports.table(study, "codebook").query("table == 'answers'").column)


def test_the_table_shows_what_each_participant_gets(mixed):
    version = mixed().check()
    rows = confounds.who_sees_what(version)
    assert len({(row["1st"], row["2nd"], row["3rd"]) for row in rows}) == len(rows) == 36
    for row in rows:
        steps = [
            version.steps[key] for key in assignment.plan(version, row["arm"], row["seat"], random.Random(0))
        ]
        assert [f"{step.player['view']} on {step.network}" for step in steps[1:]] == [
            row["1st"],
            row["2nd"],
            row["3rd"],
        ]


def test_a_task_names_other_nodes_in_each_network_and_a_repeat_follows_its_source(mixed):
    task = EDGES | {"statistic": "degree", "nodes": ["d"], "nodes_in": {"b": ["e"], "C": ["f"]}}
    version = mixed(parts=[block("tasks", task), {"kind": "block", "id": "again", "repeat": "tasks"}]).check()
    asked = {step.network: step.player["highlight_nodes"][0] for step in version.steps.values() if step.task}
    assert asked == {"a": "d", "A": "d", "b": "e", "B": "e", "c": "d", "C": "f"}
    plan = assignment.plan(version, 5, 2, random.Random(0))
    assert [version.steps[key].earlier for key in plan[4:]] == plan[1:4]


PRESET = block("second", EDGES | {"id": "other", "statistic": "isolates"}, player={"hulls": True})


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rotate": []}, 'same truth again in "edges".*Rotate 3 networks'),
        ({"rotate": ["a", "b"]}, "same truth again"),
        ({"parts": [block("tasks", EDGES, EDGES | {"id": "twin", "network": "b"})]}, '"edges", "twin"'),
        (
            {"factors": [{"name": "x", "levels": [VIEWS[0], VIEWS[1] | {"networks": {"a": "A"}}]}]},
            "differ both",
        ),
        ({"parts": [block("tasks", EDGES), PRESET]}, "always comes later"),
        ({"parts": [block("tasks", EDGES, counterbalance="x")]}, "Only one group"),
        ({"rotate": ["A", "B"], "factors": FACTORS[1:]}, "Nothing rotates"),
    ],
)
def test_a_confound_is_warned_of(mixed, changes, message):
    (warning,) = mixed(**changes).check().warnings
    assert re.search(message, warning)


def test_counterbalanced_groups_swap_places_with_their_pages(mixed):
    page = {"kind": "page", "id": "about", "title": "About", "text": "Hulls next.", "counterbalance": "y"}
    parts = [block("tasks", EDGES, counterbalance="x"), page, PRESET | {"counterbalance": "y"}]
    version = mixed(parts=parts, factors=FACTORS[1:], rotate=[]).check()
    plans = (assignment.plan(version, 0, seat, random.Random(0)) for seat in (0, 1))
    assert not version.warnings
    assert [[version.steps[key].part for key in plan[1:]] for plan in plans] == [
        ["tasks", "about", "second"],
        ["about", "second", "tasks"],
    ]


AGAIN = {"kind": "block", "id": "again", "repeat": "tasks", "counterbalance": "y"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"conditions": VIEWS}, "either factors, or conditions"),
        ({"factors": [FACTORS[0], FACTORS[0] | {"name": "other", "design": "between"}]}, "both set view"),
        ({"rotate": ["a", "z"]}, 'rotate names "z"'),
        ({"parts": [block("tasks", EDGES, counterbalance="x"), AGAIN]}, 'would put "again" before "tasks"'),
        ({"parts": [block("tasks", EDGES, counterbalance="y"), PRESET, AGAIN]}, "should be neighbours"),
    ],
)
def test_a_design_that_cannot_run_is_named(mixed, changes, message):
    with pytest.raises(InputError, match=message):
        mixed(**changes)


def skeleton(between, within, networks, groups, tasks):
    """A frozen design with no steps behind its keys."""
    levels = {f"{b}{w}": {"b": str(b), "w": str(w)} for b in range(between) for w in range(within)}
    runs = [Run(steps={"": [["consent"]]})]
    for group in range(groups):
        turns = {
            name: [
                [[f"{group} {task} {name} {(int(own['w']) + turn) % networks}"] for task in range(tasks)]
                for turn in range(networks)
            ]
            for name, own in levels.items()
        }
        runs.append(
            Run(
                steps={name: one[0] for name, one in turns.items()},
                rotated=turns,
                order="latin",
                group=f"g{group}",
            )
        )
    factors = {"b": Factor(levels=[], design="between"), "w": Factor(levels=[], design="within")}
    design = {"conditions": list(levels), "levels": levels, "factors": factors, "rotation": [""] * networks}
    return Frozen.model_construct(**design, runs=runs, introductions={})


@given(st.tuples(*[st.integers(1, 3)] * 2, *[st.integers(1, 4)] * 3), st.integers(1, 6), st.integers(0, 999))
def test_cells_and_orders_stay_balanced_through_drop_outs_and_exclusions(sizes, rounds, seed):
    version, chance, held = skeleton(*sizes), random.Random(seed), []
    between, _, networks, groups, tasks = sizes
    arm_count = len(assignment.arms(version))
    while len(held) < rounds * arm_count:
        held.append(assignment.next_seat(version, Counter(held), chance))
        if chance.random() < 0.3:  # anybody, however long ago they came
            held.pop(chance.randrange(len(held)))
    assert Counter(arm for arm, _ in held) == dict.fromkeys(range(arm_count), rounds)
    for group in range(between):
        seated = [assignment.seating(version, arm, seat) for arm, seat in held if arm % between == group]
        for size, counts in (
            (networks, Counter(one.turn for one in seated)),
            (
                len(assignment.latin_square(groups)),
                Counter(str([run.group for run in one.runs]) for one in seated),
            ),
            (len(assignment.latin_square(tasks)), Counter(one.task_order for one in seated)),
        ):
            assert len(counts) == min(size, len(seated))
            assert max(counts.values()) == math.ceil(len(seated) / size)


@given(st.tuples(st.integers(1, 2), *[st.integers(1, 3)] * 2, *[st.integers(1, 2)] * 2))
def test_a_full_round_has_every_combination_once(sizes):
    version, (between, within, networks, groups, tasks) = skeleton(*sizes), sizes
    orders = math.prod(len(assignment.latin_square(size)) for size in (within, groups, tasks))
    held, chance = [], random.Random(0)
    for _ in range(between * orders * networks):
        held.append(assignment.next_seat(version, Counter(held), chance))
        counts = Counter(arm % between for arm, _ in held)
        assert max(counts.values()) == math.ceil(len(held) / between)
    assert len({tuple(assignment.plan(version, *place, chance)) for place in held}) == len(held)
