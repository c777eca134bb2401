"""Cards, clusters, Unusual and the test, on tables with noise, gaps and tautologies."""

import itertools

import numpy as np
import pandas as pd
import pytest

from hopscope.engine import subsets
from hopscope.engine.errors import InputError
from hopscope.engine.subsets.explain import consistency, outliers
from hopscope.engine.subsets.explain.chance import distance_by_chance
from hopscope.engine.subsets.figures.cards import card_figure


def test_distance_by_chance_is_the_mean_over_every_split():
    records = np.repeat(range(4), [5, 3, 1, 0])
    splits = np.array([np.bincount(c, minlength=4) for c in itertools.combinations(records, 3)])
    others = np.array([5, 3, 1, 0]) - splits
    distances = np.abs(splits / 3 - others / 6).sum(axis=1) / 2
    mean, spread = distance_by_chance(splits[0], others[0])
    assert mean == pytest.approx(distances.mean()) and spread == pytest.approx(distances.std(), rel=0.25)


@pytest.mark.parametrize("clustered", [False, True])
def test_the_cause_outranks_wide_noise(quality, clustered):
    assert all(quality.cause_comes_first(seed, clustered) for seed in range(4))


def test_noise_is_rarely_beyond_chance_on_any_kind_of_card():
    features, beyond = (
        ["Wide", "Coin", "mean(Fare)", "mean(Fare) by Wide", "sum(Fare) by Wide", "records"],
        [],
    )
    for seed in range(25):
        random = np.random.default_rng(seed)
        widths = {"Shop": 10, "Wide": 60, "Coin": 2}
        frame = pd.DataFrame({name: random.integers(width, size=2000) for name, width in widths.items()})
        table = subsets.from_pandas(
            frame.assign(Fare=random.gamma(2, 5, 2000)), roles=dict.fromkeys(widths, "category")
        )
        group = table.slice("Shop").select([0, 1])
        cards = {card.feature: card for card in subsets.compare([group, group.rest], features)}
        beyond.append([cards[name].beyond_chance > 0 for name in features])
    assert cards["Wide"].difference > 0.1 and np.sum(beyond, axis=0).max() <= 3


def test_a_picture_of_noise_says_so(quality):
    def doubted(seed, planted):
        slicing = quality.extremes(seed, planted, uneven=True, records=6000)
        return subsets.project(slicing, mode="any-feature").could_be_chance

    assert sum(doubted(seed, 0) for seed in range(10)) >= 9 and not any(doubted(seed, 5) for seed in range(3))


def test_a_selection_across_slicings_pools_each_record_once(flights):
    table = subsets.from_pandas(flights)
    both = subsets.Group(
        [*table.slice("Carrier").select("Aero").members, (table.slice("Left:weekday"), [5, 6])]
    )
    inside = (flights.Carrier == "Aero") | (flights.Left.dt.day_of_week >= 5)
    cards = {
        c.feature: c for c in subsets.compare([both, both.rest], ["Carrier", "Cancelled", "mean(Delay)"])
    }
    for node, records in enumerate([flights[inside], flights[~inside]]):
        shares = records.Carrier.value_counts(normalize=True).reindex(
            cards["Carrier"].by.labels, fill_value=0
        )
        assert cards["Carrier"].profiles[node].values == pytest.approx(shares.to_numpy())
        assert cards["Cancelled"].profiles[node].values[1] == pytest.approx(records.Cancelled.mean())
        assert cards["mean(Delay)"].profiles[node].values == pytest.approx([records.Delay.mean()])


@pytest.mark.parametrize("gaps", [10, 300, 3000])
def test_missing_dates_hide_neither_the_weekend_nor_its_card(quality, gaps):
    assert all(quality.weekend_survives(seed, gaps) for seed in range(2))


def test_a_few_gaps_are_no_cluster_and_no_finding(quality):
    days = quality.calls(0, gaps=10)
    assert subsets.project(days).clusters().tolist() == [0] * 5 + [1] * 2 + [-1]
    found = subsets.unusual(days, min_size=1)
    assert set(found.subset[found.score > 0]) == {"Saturday", "Sunday"}


def test_missing_values_stand_apart_from_a_line(quality):
    teams = quality.calls(0, gaps=3000).table.slice("Team")
    _, line, gap, _ = card_figure(subsets.compare([teams], ["When:hour"])[0], ["#0072B2"]).data
    assert len(line.y) == 24 and (gap.mode, gap.y[0]) == ("markers", pytest.approx(0.1)) and gap.x[0] > 24


def test_unusual_finds_the_storm_and_not_the_timetable():
    random, count = np.random.default_rng(0), 40_000
    route, day = random.integers(30, size=count), random.integers(100, size=count)
    delay = random.gamma(2, 8, count)
    frame = pd.DataFrame(
        {
            "When": pd.Timestamp("2013-01-01") + pd.to_timedelta(day * 24 + 6 + route % 15, "h"),
            "Route": [f"R{each}" for each in route],
            "Miles": 200 + 90 * route,
            "Minutes": 30 + 12 * route + random.normal(0, 9, count),
            "Delay": np.where(random.random(count) < np.where(day == 38, 0.5, 0.02), np.nan, delay),
        }
    )
    table = subsets.from_pandas(frame)
    found = subsets.unusual([table.slice(name) for name in table.varying])
    assert found.loc[0, ["subset", "feature", "bin"]].tolist() == ["2013-02-08", "Delay", "(missing)"]
    assert found.score.is_monotonic_decreasing and found.score[0] > 0.5
    routes = subsets.from_pandas(frame.assign(Country=np.where(route == 0, "Canada", "US"))).slice("Route")
    found = subsets.unusual(routes)
    assert found.distance.max() < 0.03 and not {"Country", "Miles", "Minutes", "When:hour"} & set(
        found.feature
    )


def test_the_same_records_are_one_finding(trips):
    frame = trips.records()
    table = subsets.from_pandas(frame.assign(Years=frame.Age))
    found = subsets.unusual([table.slice("Age"), table.slice("Years")], features=["Purpose"])
    assert (found.subset == "15 to 19").sum() == 1


@pytest.mark.parametrize("uneven", [False, True])
def test_a_few_extreme_subsets_are_a_real_group(quality, uneven):
    assert all(quality.real_group_passes(seed, uneven) for seed in range(5))


def test_separation_is_the_mean_distance_between_less_that_within():
    counts = np.array([[90, 10], [80, 20], [20, 80], [50, 50], [10, 90]])
    cells = [(shop, item) for (shop, item), count in np.ndenumerate(counts) for _ in range(count)]
    shops = subsets.from_pandas(pd.DataFrame(cells, columns=["Shop", "Item"])).slice("Shop")
    points = subsets.project(shops, mode="any-feature").inputs.features["Item"]
    squared = ((points[:, None] - points) ** 2).sum(axis=2)
    result = subsets.consistency_test(shops.select([0, 1]), held_out=False)
    assert result.separation == pytest.approx(squared[:2, 2:].mean() - squared[0, 1], rel=1e-5)


def test_the_reported_files(quality, cases):
    def read(name, attribute):
        return subsets.read(cases / "subsets" / f"{name}.csv.gz").slice(attribute)

    assert subsets.compare(quality.clusters_of(read("clinics", "Clinic")))[0].feature == "NoShow"
    assert quality.clusters_of(read("weekend_10gaps", "When:weekday"))[1].labels == ["Saturday", "Sunday"]
    group = quality.clusters_of(read("extreme", "S"), hold_out=True)[-1]
    assert len(group.labels) == 5 and subsets.consistency_test(group).p_value < 0.001


def test_in_the_any_feature_mode_a_leap_day_does_not_outweigh_the_seasons():
    days = pd.date_range("2012-01-01", "2015-12-31")
    warmth = -10 * np.cos(2 * np.pi * (days.day_of_year - 15) / 365)
    weather = pd.DataFrame({"Day": days, "Warmth": np.random.default_rng(0).normal(warmth, 3)})
    months = subsets.project(subsets.from_pandas(weather).slice("Day:month"), mode="any-feature")
    winter = months.group(months.clusters(size=2) == months.clusters(size=2)[1]).labels
    assert {"December", "January", "February"} <= set(winter) and "July" not in winter


def test_a_highlight_does_not_show_the_records_that_are_held_out(trips):
    hours = trips.slice("Start:hour")
    shown = subsets.project(hours, mode="any-feature", hold_out=True).share("Purpose", "School")
    explored = hours.halves[0]
    assert shown == pytest.approx((explored.feature("Purpose")["School"] / explored.counts).to_numpy())


def test_on_fewer_components_the_test_finds_the_same(trips, monkeypatch):
    evening = trips.slice("Start:hour").select([20, 21, 22, 23])
    whole = subsets.consistency_test(evening, held_out=False)
    monkeypatch.setattr(consistency, "_MOST_COMPONENTS", 20)
    reduced = subsets.consistency_test(evening, held_out=False)
    assert reduced.separation == pytest.approx(whole.separation, rel=0.1) and reduced.p_value < 0.05


def test_a_search_of_many_slicings_has_one_limit(trips, monkeypatch):
    monkeypatch.setattr(outliers, "_MOST_COUNTS", 1000)
    with pytest.raises(InputError, match="Search fewer attributes"):
        subsets.unusual([trips.slice(name) for name in trips.varying])
