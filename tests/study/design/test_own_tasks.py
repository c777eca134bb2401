import itertools

import networkx as nx
import numpy as np
import pytest
from scipy import stats

from hopscope.engine import nethops
from hopscope.engine.errors import InputError
from hopscope.study import exports, questions, scoring, simulation, studies
from hopscope.study.design.frozen import Question, Truth
from hopscope.study.design.rules import Bonus
from hopscope.study.drafts import Draft

DRAWS = np.random.default_rng(0).gamma(4, 3, 400).round(2)
TABLE = "minutes;late\n" + "".join(f"{one};{int(one > 15)}\n".replace(".", ",") for one in DRAWS)
WAIT = {"draws": "bus.csv", "column": "minutes"}
BET = {"type": "decision", "options": ["Bet", "Keep"], "payoffs": [[10, 0], [4, 4]]}
LINK = {"statistic": "edge", "nodes": ["007", "No"]}


@pytest.fixture
def own(draft):
    def made(*listed, network=None, **changes):
        asked = [{"id": f"q{number}", "text": "In my words?", **one} for number, one in enumerate(listed)]
        task = {"kind": "own", "id": "mine", "title": "Mine", "questions": asked, "network": network}
        plain = draft(parts=[{"kind": "block", "id": "tasks", "tasks": [task]}], **changes)
        return Draft.of(plain.fields, plain.files | {"bus.csv": TABLE.encode()})

    return made


@pytest.fixture
def frames(edges_file):
    hops = nethops.animate(nethops.read(edges_file), 60)
    return [nx.Graph(hops.frame(index)) for index in range(60)]


def truths(draft):
    version = draft.check()
    assert not version.refusals
    return list(version.steps["tasks/mine/all"].truths.values())


def test_a_study_with_no_network_is_scored_against_a_column_of_draws(own, caller, tmp_path):
    asked = [
        {"type": "balls", "bin_width": 2, "unit": "minutes", **WAIT},
        {"type": "percent", "above": 10, "below": 20, **WAIT},
        {"type": "percent", "draws": "data/bus.csv", "column": "late"},
        {"type": "percent", "key": 35},
    ]
    study = studies.move(own(*asked, networks={}).save(), "live")
    caller(study).answer().answer(q0={"lowest": 8, "counts": [5, 10, 5]})
    rows = exports.answers(study).query("task == 'mine'")
    true = 2 * np.round(np.quantile(np.floor(DRAWS / 2 + 0.5), (np.arange(20) + 0.5) / 20))
    assert rows.emd.iloc[0] == pytest.approx(stats.wasserstein_distance([8] * 5 + [10] * 10 + [12] * 5, true))
    shares = [((DRAWS > 10) & (DRAWS < 20)).mean(), (DRAWS > 15).mean(), 0.35]
    assert rows.signed_error.tolist()[1:] == pytest.approx([40 - 100 * share for share in shares])
    for name, content in Draft.stored(study).as_files().items():
        (tmp_path / name).write_bytes(content)
    assert Draft.read(tmp_path / "study.yaml").check().steps == study.frozen.steps


def test_own_words_get_the_same_truths_as_the_standard_ones(own, draft):
    steps = draft().check().steps
    standard = [*steps["tasks/isolates/all"].truths.values(), *steps["tasks/link/all"].truths.values()]
    asked = [{"type": "balls", "statistic": "isolates"}, {"type": "percent", **LINK}]
    assert truths(own(*asked, network="net")) == standard


def test_a_pick_scores_the_share_of_frames_in_which_it_is_right(own, frames):
    asked = [
        {"statistic": "degree"},
        {"statistic": "degree", "highest": 2},
        {"statistic": "edge", "nodes": ["d"]},
    ]
    top, two, linked = truths(own(*({"type": "nodes", **one} for one in asked), network="net"))
    for node in frames[0]:
        beaten_by = [sum(frame.degree[other] > frame.degree[node] for other in frame) for frame in frames]
        assert (top.shares[node], two.shares[node]) == (
            np.mean(np.less(beaten_by, 1)),
            np.mean(np.less(beaten_by, 2)),
        )
        assert linked.shares.get(node, 0) == np.mean([frame.has_edge("d", node) for frame in frames])
    assert top.answer == [max(top.shares, key=top.shares.get)] and len(two.answer) == 2


def test_a_decision_is_paid_on_a_frame_that_is_drawn_once_for_each_participant(own, frames, caller):
    study = own(BET | LINK, network="net", recruitment={"bonus": {"most": 2}}).save()
    study = studies.move(study, "live")
    for number in range(30):
        caller(study, PROLIFIC_PID=f"p{number}").answer().answer(q0="Bet" if number else "Keep")
    rows = exports.answers(study).query("task == 'mine'")
    won = [10 * frames[frame].has_edge("007", "No") for frame in rows.drawn_frame]
    assert rows.payoff.tolist() == [4, *won[1:]] and rows.drawn_frame.nunique() > 10
    assert rows.correct.tolist() == [False] + [True] * 29
    paid = "".join(
        f"p{number},{2 * points / 10:.2f}\n" for number, points in enumerate(rows.payoff) if points
    )
    assert exports.bonuses(study) == paid


def merit(question, answer, truth):
    kind = questions.of(question)
    return kind.merit(
        question, kind.scores(question, answer, Truth(answer=truth), None), Bonus(most=1, rule="proper")
    )


def test_under_the_proper_rule_ones_honest_belief_earns_most():
    """Whoever thinks two truths equally likely does best with their mean. Under a tolerance they would pick one."""
    percent, balls = (Question(id="q", type=name, text="") for name in ("percent", "balls"))
    assert max(range(101), key=lambda said: merit(percent, said, 20) + merit(percent, said, 70)) == 45
    beliefs = [{"lowest": 0, "counts": counts} for counts in ([20, 0, 0], [0, 8, 12])]
    answers = (
        {"lowest": 0, "counts": [a, b, 20 - a - b]}
        for a, b in itertools.product(range(21), repeat=2)
        if a + b <= 20
    )
    assert max(answers, key=lambda said: sum(merit(balls, said, one) for one in beliefs))["counts"] == [
        10,
        4,
        6,
    ]
    assert merit(balls, *beliefs) >= 0 == merit(balls, beliefs[0], scoring.as_answer({5: 20}, 1))


def test_every_type_can_be_simulated_in_a_task(own):
    abc = {"options": ["a", "b", "c"]}
    asked = [
        {"type": "balls", "key": [-3, -2, -2, 0]},
        {"type": "percent", "statistic": "isolates", "above": 0},
        {"type": "nodes", "statistic": "isolated"},
        BET | WAIT | {"above": 12},
        {"type": "slider", "lowest": 0, "highest": 5},
        {"type": "several", "key": "a", **abc},
        {"type": "ranking", **abc},
        {"type": "grid", "rows": ["x"], **abc},
    ]
    study = own(*asked, network="net").save()
    simulation.simulate(study, 20, simulation.Crowd(noise=0))
    rows = exports.answers(study, ["simulated"]).query("task == 'mine'").groupby("type")
    assert rows.participant.nunique().tolist() == [20] * 8 and rows.emd.max()["balls"] == 0
    assert rows.score.min()["nodes"] == rows.best_score.max()["nodes"] and rows.correct.all()["decision"]


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"type": "balls"}, "where the truth comes from"),
        ({"type": "nodes", **WAIT}, "give statistic"),
        ({"type": "text", **LINK}, "by its key alone"),
        ({"type": "percent", **WAIT}, "with above or below"),
        ({"type": "percent", "statistic": "isolates"}, "with above or below"),
        ({"type": "balls", "draws": "bus.csv", "column": "hours"}, "hours"),
        ({"type": "balls", "draws": "/etc/other.csv", "column": "x"}, "needs the file other.csv"),
        ({"type": "balls", **LINK}, "does not suit a balls question"),
        ({"type": "nodes", "statistic": "degree", "highest": 6}, "only 6 nodes"),
        (BET | LINK | {"payoffs": [[1, 0]]}, "two payoffs for each option"),
    ],
)
def test_a_question_with_no_clear_truth_is_named(own, question, message):
    with pytest.raises(InputError, match=message):
        own(question, network="net").check()


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"type": "balls", "bin_width": 0.1, **WAIT}, "bins apart"),
        ({"type": "balls", "highest": 5, **WAIT}, "cannot be entered"),
        ({"type": "percent", "key": 120}, "cannot be entered"),
        (BET | LINK | {"payoffs": [[3, 1], [3, 1]]}, "No answer is better"),
    ],
)
def test_a_question_that_cannot_be_answered_rightly_is_refused(own, question, message):
    (refusal,) = own(question, network="net").check().refusals
    assert message in refusal
