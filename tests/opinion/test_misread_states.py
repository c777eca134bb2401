"""Files of states that look like another kind give the right series, and say how they were read."""

import numpy as np
import pandas as pd
import pytest

from hopscope.engine.errors import InputError
from hopscope.engine.opinion.states import wide_files


def ring(size, first=0):
    return "source,target\n" + "".join(f"{first + i},{first + (i + 1) % size}\n" for i in range(size))


def adoptions(times):
    return "node,adopted\n" + "".join(f"{node},{time}\n" for node, time in enumerate(times))


@pytest.fixture
def many_are_few(monkeypatch):
    monkeypatch.setattr(wide_files, "MANY_NODES", 20)


@pytest.mark.parametrize("corner", ["node", None])
def test_numbered_times_across_the_top_are_not_taken_for_numbered_nodes(read, many_are_few, corner):
    states = np.random.default_rng(0).integers(-1, 2, (30, 50))
    history = read(pd.DataFrame(states.T).to_csv(index_label=corner), edges=ring(50))
    assert history.states.tolist() == states.tolist()


@pytest.mark.parametrize("size", [10, 50])
def test_row_numbers_before_the_times_are_no_node(read, many_are_few, size):
    states = np.random.default_rng(0).integers(-1, 2, (4, size))
    table = pd.DataFrame(states, pd.Index([2001, 2002, 2003, 2004], name="time")).reset_index()
    history = read(table.to_csv(), edges=ring(size))
    assert history.states.tolist() == states.tolist() and next(iter(history.times)) == "2001"


def test_an_open_quotation_mark_in_a_wide_file_is_refused_in_words(read, many_are_few):
    rows = pd.DataFrame(np.zeros((3000, 50), int)).to_csv(index_label="time")
    with pytest.raises(InputError, match="quot"):
        read(rows.replace("\n20,", '\n20,"'), edges=ring(50))


def test_one_column_of_opinions_is_a_state_and_not_a_time(read):
    assert read("node,opinion\n01,-1\n02,0\n03,1\n04,1\n").states.tolist() == [[-1, 0, 1, 1]]


def test_waves_beside_a_school_year_are_the_series(read):
    history = read("id,year,wave1,wave2,wave3\n01,7,0,0,1\n02,8,0,1,1\n03,7,1,1,1\n04,9,0,0,0\n")
    assert history.states.tolist() == [[0, 0, 1, 0], [0, 1, 1, 0], [1, 1, 1, 0]]
    assert any("year" in note for note in history.notes)


def test_the_columns_that_were_taken_are_named_where_others_were_not(read):
    notes = read("id,age,year\n01,30,2001\n02,40,\n03,50,2002\n04,60,2002\n").notes
    assert any('time from "year"' in note and "Not used: age" in note for note in notes)


def test_a_list_of_adopters_leaves_the_others_at_risk(read):
    listed, whole = (read(adoptions([1, 2, 2, 3, *rest]), edges=ring(10)) for rest in ([], [""] * 6))
    assert listed.states.tolist() == whole.states.tolist() and listed.observed is None
    assert any("taken never to adopt" in note for note in listed.notes)


def test_a_crowded_zero_means_never(read):
    history = read(adoptions([0] * 6 + [1, 2, 2, 3]), edges=ring(10))
    assert history.states[-1].sum() == 4 and any('0 is read as "never' in note for note in history.notes)


@pytest.mark.parametrize(
    ("times", "between"),
    [
        ([201911, 202002, 202003], ["201912", "202001"]),
        ([201951, 202002, 202003], ["201952", "202001"]),
        ([98, 101, 102], ["99", "100"]),
    ],
)
def test_empty_periods_follow_the_calendar(read, times, between):
    history = read(adoptions([*times, ""]), edges=ring(4))
    assert list(history.times) == ["start", str(times[0]), *between, *map(str, times[1:])]


def test_a_first_row_of_different_ratings_is_no_header(read):
    edges = "source,target\nann,bo\nbo,cy\ncy,di\n"
    history = read("ann,5,2,4\nbo,3,3,4\ncy,1,1,2\ndi,2,2,5\n", edges=edges)
    assert history.to_pandas()["ann"].tolist() == [5, 2, 4]


@pytest.mark.parametrize(
    "times",
    [
        ["Q3-19", "Q4-19", "Q1-20"],
        ["3Q19", "4Q19", "1Q20"],
        ["Q3-99", "Q4-99", "Q1-00"],
        ["Q4-49", "Q1-50", "Q2-50"],
        ["H2 19", "H1 20", "H2 20"],
        ["1h30", "2h00", "2h30"],
    ],
)
def test_quarters_go_by_their_year(read, times):
    assert (
        list(read("time,01,02,03,04\n" + "".join(f"{time},0,1,0,1\n" for time in sorted(times))).times)
        == times
    )


def test_neutral_is_the_middle_though_nobody_strongly_disagreed(read):
    history = read("time,01,02,03,04\n1,disagree,neutral,agree,strongly agree\n")
    assert history.states.tolist() == [[-1, 0, 1, 1]]


def test_those_who_are_named_influence_those_who_name_them(read):
    network = read(
        "node,opinion\nAnn,1\nBo,0\nCy,0\n", edges="name,pal1,pal2,pal3\nAnn,Bo,Cy,\nBo,Cy,,\nCy,,,\nDi,,,\n"
    ).network
    assert {(network.nodes[a], network.nodes[b]) for a, b in network.edges} == {
        ("Bo", "Ann"),
        ("Cy", "Ann"),
        ("Cy", "Bo"),
    }


def wide(times):
    return "time,01,02,03,04\n" + "".join(f"{time},0,1,0,1\n" for time in times)


@pytest.mark.parametrize(
    "times",
    [
        [str(week) for week in (*range(40, 53), *range(1, 21))],
        ["week 50", "week 51", "week 2", "week 3"],
        ["9", "10", "11", "12", "1", "2"],
        ["23:00", "23:30", "00:00", "00:30"],
        ["FY98", "FY99", "FY00"],
        ["99Q3", "99Q4", "00Q1"],
        ["W51-19", "W52-19", "W01-20"],
        ["T-3", "T-2", "T-1"],
        ["trial 1 block 1", "trial 2 block 1", "trial 1 block 2", "trial 2 block 2"],
    ],
)
def test_a_count_that_starts_again_or_runs_down_keeps_the_files_order(read, times):
    history = read(wide(times))
    assert list(history.times) == times and not any("sorted" in note for note in history.notes)


@pytest.mark.parametrize(
    "times",
    [
        ["day -10", "day -2", "day -1", "day 0", "day 1"],
        ["0.25 h", "0.5 h", "1 h"],
        ["wave-1", "wave-2", "wave-10"],
        [f"w{wave}_mood" for wave in range(1, 13)],
        ["week 3 year 1", "week 40 year 1", "week 2 year 2"],
        ["Day2_Week1", "Day5_Week1", "Day1_Week2"],
        ["Q3 Y1", "Q4 Y1", "Q1 Y2"],
        ["day 1 session 2", "day 1 session 3", "day 2 session 1"],
        ["09:45", "10:30"],
        ["30122019", "31122019", "01012020"],
        ["12312019", "1012020", "1022020"],
        ["20191231", "20200101", "20200102"],
    ],
)
def test_numbered_names_are_sorted_by_their_number(read, times):
    assert list(read(wide(sorted(times))).times) == list(read(wide(times[::-1])).times) == times


def test_a_whole_cycle_could_be_out_of_order(read):
    with pytest.raises(InputError, match='The time "1" comes after "12"'):
        read(wide([*range(7, 13), *range(1, 7)]))


@pytest.mark.parametrize(
    "times",
    [["baseline", "midline", "endline"], [str(month) for month in range(1, 13)], ["51", "52", "1", "2"]],
)
def test_a_time_that_the_first_node_missed_keeps_its_place(read, times):
    rows = [f"0{node},{time},{node % 2}\n" for node in range(1, 5) for time in times]
    assert list(read("node,time,state\n" + "".join(rows[1:])).times) == times


@pytest.mark.parametrize(
    ("start", "zone"), [("2020-10-25", "Europe/Berlin"), ("2020-11-01", "America/St_Johns")]
)
@pytest.mark.parametrize("spelling", ["%Y-%m-%dT%H:%M:%S%z", "%d %b %Y %I:%M %p %z"])
def test_the_hour_that_comes_twice_in_autumn_is_two_hours(read, start, zone, spelling):
    times = pd.date_range(start, periods=12, freq="30min", tz=zone).strftime(spelling).tolist()
    assert list(read(wide(sorted(times))).times) == times
