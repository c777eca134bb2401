from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from hopscope.engine import multiplex
from hopscope.engine.errors import InputError
from hopscope.engine.multiplex.temporal.backtesting import FORECAST, FREQUENT, LAST_AGAIN


def at_times(times):
    return multiplex.from_pandas(pd.DataFrame({"time": times, "source": range(len(times)), "target": -1}))


@pytest.mark.parametrize(
    "ordered",
    [
        ["2", "10", "11.5"],
        ["wave 2", "wave 10", "wave 11"],
        ["31/12/2024", "02/01/2025", "01/02/2025"],
        ["31122024", "2012025", "1022025"],
        ["week 3 year 1", "week 1 year 2", "week 2 year 2"],
        ["Jan", "February", "Oct"],
        ["2010/11", "2011/12", "2012/13"],
        ["2020-10-25T02:30+02:00", "2020-10-25T02:10+01:00", "2020-10-25T01:20Z"],
    ],
)
def test_slices_are_put_in_order(ordered):
    net = at_times(ordered[::-1])
    sliced = multiplex.in_time_order(net)
    assert net.timed and list(sliced.layers) == ordered
    assert sorted(sliced.to_pandas().to_numpy().tolist()) == sorted(net.to_pandas().to_numpy().tolist())


def test_seconds_are_no_dates_though_some_read_as_one():
    net = multiplex.in_time_order(at_times(np.arange(1_000_000, 1_300_000, 20)), "day")
    assert net.layers == ("day 12", "day 13", "day 14", "day 15")


def test_dates_merge_into_periods_and_a_gap_is_an_empty_slice():
    net = multiplex.in_time_order(at_times(["2025-03-30", "2025-01-31 10:00", "2025-01-02"]), "month")
    assert (net.layers, net.layer_sizes.tolist()) == (("2025-01", "2025-02", "2025-03"), [2, 0, 1])
    many = multiplex.in_time_order(at_times(1_700_000_000 + 86_400 * np.arange(200)))
    assert many.layers[0] == "week of 2023-11-13" and "The times are merged by week." in many.notes
    with pytest.raises(InputError, match='"soon" is not a date'):
        multiplex.in_time_order(at_times(["2025-03-09", "2025-03-10", "soon"]))


@pytest.mark.parametrize(
    ("end", "step", "period", "last"),
    [
        ("2025-01-01", "D", "month", "2024-12"),
        ("2025-01-20", "D", "month", "2024-12"),
        ("2025-01-31", "D", "month", "2025-01"),
        ("2025-01-31", "W", "month", "2025-01"),
        ("2025-01-01", "MS", "month", "2025-01"),
        ("2025-02-01", "MS", "quarter", "2024Q4"),
        ("2025-03-01", "MS", "quarter", "2025Q1"),
        ("2024-06-07", "B", "week", "week of 2024-06-03"),
        ("2024-06-04", "B", "week", "week of 2024-05-27"),
    ],
)
def test_only_an_unfinished_last_period_is_left_out(end, step, period, last):
    dates = pd.date_range("2024-01-01", end, freq=step)
    net = multiplex.in_time_order(at_times(dates.strftime("%Y-%m-%d")), period)
    assert net.layers[-1] == last
    assert ("left out" in net.notes[-1]) == (len(net.edges) < len(dates))


@pytest.mark.slow
def test_one_day_of_a_new_month_leaves_the_forecast_as_it_was(cases):
    rows = pd.read_csv(cases / "links" / "one_day_more.csv")
    more, whole = (
        multiplex.forecast(multiplex.in_time_order(multiplex.from_pandas(own), "month")).top(200)
        for own in (rows, rows[rows["date"] < "2025"])
    )
    pd.testing.assert_frame_equal(more, whole)


def test_seconds_since_the_start_of_a_log_merge_into_hours():
    log = at_times(np.arange(140, 3 * 3600, 20))
    net = multiplex.in_time_order(log, "hour")
    assert (net.layers, net.layer_sizes.tolist()) == (("hour 1", "hour 2", "hour 3"), [173, 180, 180])
    with pytest.raises(InputError, match=r"If they are seconds .* choose a period"):
        multiplex.in_time_order(log)


def test_the_forecast_beats_the_last_slice_again():
    net = multiplex.examples.messages()
    runs = multiplex.backtest(net, 2)
    means = runs.groupby("method").mean(numeric_only=True)
    assert means["average_precision"][FORECAST] > means["average_precision"][LAST_AGAIN] + 0.15
    assert means["brier"][FORECAST] < means["brier"][FREQUENT] < means["brier"][LAST_AGAIN]
    assert means["expected"][FORECAST] == pytest.approx(means["edges"][FORECAST], rel=0.15)
    before, last = ({tuple(ends) for ends in net.edges[net.edges[:, 0] == index, 1:]} for index in (10, 11))
    assert runs.iloc[-2]["precision"] == pytest.approx(len(before & last) / len(before))
    assert runs.iloc[-2]["brier"] == pytest.approx(len(before ^ last) / len(last))


@pytest.mark.parametrize("directed", [False, True])
def test_it_learns_a_cycle_that_repeating_misses(random_network, directed):
    three = random_network(30, 3, 0.08, directed=directed).edges
    edges = np.vstack([three + np.array([3 * lap, 0, 0]) for lap in range(4)])
    net = random_network(30, 12, 0, directed=directed).with_edges(edges)
    first = three[three[:, 0] == 0]
    model = multiplex.forecast(net)
    top = model.top(len(first), reasons=True)
    assert np.array_equal(net.distinct(model.net.locate(top)), first)
    assert top["probability"].min() > 0.8 and top["reasons"].str.contains("of 12 slices").all()


def test_unrelated_slices_cannot_be_forecast(random_network):
    runs = multiplex.backtest(random_network(60, 5, 0.15), 2)
    assert runs["auc"].to_numpy() == pytest.approx(0.5, abs=0.06)


def test_too_few_slices():
    net = multiplex.examples.messages()

    def first(count):
        return replace(net, layers=net.layers[:count], edges=net.edges[net.edges[:, 0] < count])

    assert len(multiplex.forecast(first(2)).top(5)) == 5
    with pytest.raises(InputError, match="at least 2 slices"):
        multiplex.forecast(first(1))
    with pytest.raises(InputError, match="at least 3 slices"):
        multiplex.backtest(first(2))


def test_replies_at_other_times_make_a_log_directed():
    pairs = [(i, i + 1) for i in range(70)] + [(i + 1, i) for i in range(20)]
    log = pd.DataFrame(pairs, columns=["source", "target"]).assign(time=range(len(pairs)))
    assert multiplex.from_pandas(log).directed and not multiplex.from_pandas(log[:70]).directed
    assert not multiplex.from_pandas(log.assign(time=log.time // 70)).directed


def test_a_small_teams_long_log_is_directed_unless_each_row_is_there_both_ways():
    ends = np.random.default_rng(0).permuted(np.tile(range(6), (300, 1)), axis=1)[:, :2]
    log = pd.DataFrame(ends, columns=["source", "target"]).assign(time=range(300))
    both = pd.concat([log, log.rename(columns={"source": "target", "target": "source"})])
    assert multiplex.from_pandas(log).directed and not multiplex.from_pandas(both).directed


def test_milliseconds_since_1970_are_dates_as_seconds_are():
    seconds = 1_700_000_000 + 86_400 * np.arange(5)
    first, second = (multiplex.in_time_order(at_times(times), "day") for times in (seconds, 1000 * seconds))
    assert first.layers == second.layers and first.layers[0] == "2023-11-14"
    assert len(multiplex.in_time_order(at_times(202503010900 + 10_000 * np.arange(70))).layers) == 70


@pytest.mark.parametrize("period", ["day", "week", "month", "quarter"])
def test_a_spreadsheets_day_numbers_are_merged_as_its_dates_are(period):
    days = np.arange(0, 365, 2)
    dates = pd.Timestamp("2025-01-01") + pd.to_timedelta(days, "D")  # which Excel counts as day 45658
    first, second = (multiplex.in_time_order(at_times(times), period) for times in (dates, 45658.5 + days))
    assert first.layers == second.layers and np.array_equal(first.edges, second.edges)
    assert f"The times are taken as a spreadsheet's day numbers, and merged by {period}." in second.notes


@pytest.mark.parametrize("name", ["{}", "week {}"])
def test_weeks_go_on_past_new_year_only_in_rows_that_go_week_by_week(name):
    weeks = [name.format(week) for week in (51, 52, 1, 2)]
    assert list(multiplex.in_time_order(at_times(np.repeat(weeks, 2))).layers) == weeks
    year = [name.format(week) for week in range(1, 53)]
    assert list(multiplex.in_time_order(at_times([*year[1:], *year])).layers) == year


def test_times_with_no_order_of_their_own_say_that_they_keep_the_files():
    net = multiplex.in_time_order(at_times(["baseline", "midline", "endline"]))
    assert net.notes[-1].endswith("they keep the file's order: baseline, midline, endline.")


def test_day_numbers_in_a_column_of_dates_need_no_period():
    days = np.arange(200)[::-1]
    dated, numbered = (
        multiplex.in_time_order(
            multiplex.from_pandas(pd.DataFrame({"Date": times, "source": days, "target": -1}))
        )
        for times in (pd.Timestamp("2025-01-01") + pd.to_timedelta(days, "D"), 45658 + days)
    )
    assert dated.layers == numbered.layers and np.array_equal(dated.edges, numbered.edges)
    assert '"Date" is read as a spreadsheet\'s day numbers.' in numbered.notes
