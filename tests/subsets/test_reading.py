"""Tables as they come."""

import json

import numpy as np
import pandas as pd
import pytest

from hopscope.engine import subsets
from hopscope.engine.errors import InputError
from hopscope.engine.subsets.data import columns, datasets, loading
from hopscope.engine.subsets.data.regions import read_regions
from hopscope.engine.tables import delimited
from hopscope.engine.tables.dates import AmbiguousDates


def counted(table):
    return {name: table.slice(name).counts.to_dict() for name in table.attributes}


def square(name, x, y, side=1):
    ring = [[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]]
    return {"properties": {"name": name}, "geometry": {"type": "Polygon", "coordinates": [ring]}}


@pytest.fixture
def in_small_parts(monkeypatch):
    """Makes a small file take the paths of a huge one."""
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", 2000)
    monkeypatch.setattr(columns, "MOST_DISTINCT", 300)
    monkeypatch.setattr(loading, "_CACHED_FROM_BYTES", 0)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"date_format": "%m/%d/%Y %I:%M:%S %p"},
        {"date_format": "%d.%m.%Y %H:%M", "sep": ";", "decimal": ",", "encoding": "cp1252"},
        {"date_format": "%Y-%m-%dT%H:%M:%S+05:30", "sep": "\t"},
    ],
)
@pytest.mark.parametrize("streamed", [False, True])
def test_a_file_gives_what_its_frame_gives(flights, tmp_path, options, streamed, request):
    expected = counted(subsets.from_pandas(flights))
    if streamed:
        request.getfixturevalue("in_small_parts")
    flights.to_csv(tmp_path / "flights.csv", index=False, **options)
    for _ in range(2):  # the second comes from the cache
        assert counted(subsets.read(tmp_path / "flights.csv")) == expected


def test_workbooks_and_parquet_with_a_zoned_index(flights, tmp_path):
    expected = counted(subsets.from_pandas(flights))
    flights.to_excel(tmp_path / "flights.xlsx", index=False)
    zoned = flights.astype({"Carrier": "category"}).set_index("Left").tz_localize("Asia/Tokyo")
    zoned.to_parquet(tmp_path / "flights.parq")
    assert counted(subsets.read(tmp_path / "flights.xlsx")) == expected
    assert counted(subsets.read(tmp_path / "flights.parq")) == expected
    assert counted(subsets.from_pandas(zoned)) == expected


def test_the_published_file_with_its_date_as_index(data, crimes):
    table = subsets.read(data / "subsets" / "chicago-crimes-2018.parq")
    for name in ("Date:hour", "Date:weekday", "Ward"):
        assert table.slice(name).counts.equals(crimes.slice(name).counts)


def test_the_download_is_converted_into_the_joined_file(crimes_file):
    pd.testing.assert_frame_equal(datasets.chicago_crimes(), pd.read_parquet(crimes_file))


def test_one_date_at_the_end_settles_the_order_of_all(tmp_path, in_small_parts):
    path, times = tmp_path / "log.csv", [f"01/02/2018 {m // 60}:{m % 60:02},a" for m in range(900)]
    path.write_text("When,What\n" + "\n".join(times))
    with pytest.raises(AmbiguousDates, match='"When": 01/02/2018 could be'):
        subsets.read(path)
    assert subsets.read(path, day_first=False).slice("When:month").labels == ["January"]
    path.write_text("When,What\n" + "\n".join([*times, "13/02/2018 0:00,b"]))
    assert subsets.read(path).slice("When:month").labels == ["February"]


def test_columns_that_are_not_what_they_seem():
    random, n = np.random.default_rng(0), 4000
    frame = pd.DataFrame(
        {
            "Row": np.arange(n) + 1,
            "Case": [f"HZ{index}" for index in range(n)],
            "Comment": [f"note {index}" if index % 9 == 0 else None for index in range(n)],
            "Nothing": np.nan,
            "Country": "US",
            "Zip code": random.choice([60601, 60629, 10001, *range(94100, 94120)], n),
            "Offence": random.choice([f"{code:04}" for code in range(110, 2000, 50)], n),
            "Outlet": random.choice(40, n, p=random.dirichlet(np.ones(40))),
            "Age": random.normal(40, 9, n).round(),
            "Day": random.choice([20180131, 20180201], n),
            "Time": random.choice(["7:05 AM", "7:05 PM"], n),
        }
    )
    table = subsets.from_pandas(frame)
    kinds = [role.kind for role in table.roles.values()]
    assert kinds == ["left out"] * 4 + ["category"] * 4 + ["number", "date", "date"]
    assert sum("is left out" in note for note in table.notes) == 4
    assert (
        table.slice("Country").counts.to_dict() == {"US": n}
        and "Country" not in table.slice("Age").feature_names
    )
    assert table.slice("Offence").labels[0] == "0110"
    assert table.slice("Time:hour").labels == ["7", "19"]
    assert table.slice("Day:weekday").labels == ["Wednesday", "Thursday"]
    with pytest.raises(InputError, match="id or free text"):
        table.slice("Case")
    assert list(table.records().columns) == list(frame.columns)


def test_dates_as_numbers_and_as_names(flights):
    since_1970 = (flights.Left - pd.Timestamp("1970-01-01")).dt.total_seconds()
    frame = pd.DataFrame({"Date": (since_1970 / 86_400 + 25_569).round(8), "created_at": since_1970 * 1000})
    table = subsets.from_pandas(
        frame.assign(Weekday=flights.Left.dt.day_name(), Answer=["yes", "Yes", "no"] * 300)
    )
    expected = counted(subsets.from_pandas(flights))
    assert counted(table)["Date:hour"] == counted(table)["created_at:hour"] == expected["Left:hour"]
    assert table.slice("Weekday").labels == list(expected["Left:weekday"])
    assert all(
        hint in note
        for hint, note in zip(["spreadsheet", "UTC", "taken as different values"], table.notes, strict=True)
    )


def test_missing_and_rare_values_get_bins_that_can_be_changed():
    sizes = [*map(str, range(1, 40)), "NA", "", "oops"]
    frame = pd.DataFrame({"Fruit": [*"aaaabbc" * 5, *"dde", None, None, "", "NA"], "Size": sizes})
    table = subsets.from_pandas(frame, roles={"Fruit": {"bins": 3}, "Size": {"kind": "number", "bins": 2}})
    assert table.slice("Fruit").counts.to_dict() == {"a": 20, "b": 10, "(other)": 9, "(missing)": 3}
    assert table.slice("Size").counts.to_dict() == {"0 to 19": 19, "20 to 39": 20, "(missing)": 3}
    assert any("1 cell with no number" in note for note in table.notes)
    roles = {"Fruit": {"missing": "drop"}, "Size": {"kind": "number", "bins": 3, "spacing": "quantile"}}
    table = subsets.from_pandas(frame, roles=roles)
    assert table.slice("Size").counts.tolist() == [13, 13, 13, 3]
    assert table.slice("Fruit").feature("Size").to_numpy().sum() == 39


def test_ordered_categories_keep_their_order(tmp_path, in_small_parts):
    order = ["Never", "Sometimes", "Always"]
    pd.DataFrame({"Often": pd.Categorical(order[::-1] * 3, order, ordered=True)}).to_stata(tmp_path / "x.dta")
    for _ in range(2):  # the second comes from the cache
        assert subsets.read(tmp_path / "x.dta").slice("Often").labels == order


def test_graded_answers_run_from_one_end_to_the_other():
    order = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly Agree"]
    table = subsets.from_pandas(pd.DataFrame({"Trust": [*sorted(order), None] * 3, "Row": range(18)}))
    assert table.slice("Trust").labels == [*order, "(missing)"] and table.attribute("Trust").ordered


@pytest.mark.parametrize("day", [["31122019", "02012020"], [31122019, 2012020]])
def test_a_date_may_be_run_together(day):
    table = subsets.from_pandas(pd.DataFrame({"Date": day * 3, "Row": range(6)}))
    assert table.slice("Date:weekday").counts.loc[lambda n: n > 0].to_dict() == {"Tuesday": 3, "Thursday": 3}


def test_a_calendar_date_is_there_to_slice_by_and_is_no_feature(flights):
    table = subsets.from_pandas(flights)
    dates = table.slice("Left:date")
    assert dates.counts.to_dict() == flights.Left.dt.strftime("%Y-%m-%d").value_counts().to_dict()
    assert dates.feature_names == ["Left:hour", "Carrier", "Delay", "Cancelled"]
    assert "Left:date" not in table.slice("Carrier").feature_names


def test_one_extreme_value_does_not_flatten_the_intervals():
    values = np.append(np.random.default_rng(0).uniform(0, 100, 999), 1e9)
    counts = subsets.from_pandas(pd.DataFrame({"Fare": values})).slice("Fare").counts
    assert (len(counts), counts.index[0], counts.index[-1], counts.iloc[-1]) == (
        21,
        "0 to <5",
        "100 or more",
        1,
    )


def test_regions_by_column_and_by_coordinates_agree(data, crimes_file):
    areas = data / "subsets" / "chicago_community_areas.geojson"
    table = subsets.read(crimes_file, regions=areas)
    assert [name for name, each in table.attributes.items() if each.outlines] == ["CommunityArea"]
    assert table.attribute("CommunityArea").place_names[0] == "ROGERS PARK"
    frame = pd.read_parquet(crimes_file)
    found = read_regions(areas).locate(frame.Longitude.to_numpy(), frame.Latitude.to_numpy())
    assert (found + 1 == frame.CommunityArea).mean() == pytest.approx(
        0.973, abs=0.001
    )  # as published with it
    # Ward numbers are area numbers too, but they must not be drawn as areas.
    wards_only = subsets.from_pandas(frame.drop(columns="CommunityArea"), regions=areas)
    assert [name for name, each in wards_only.attributes.items() if each.outlines] == ["Place"]


def test_points_in_holes_and_outside():
    ringed = square("Ring", 0, 0, 3)
    ringed["geometry"]["coordinates"] += square("", 1, 1)["geometry"]["coordinates"]
    frame = pd.DataFrame({"lat": [0.5, 1.5, 0.5, 9.5, None], "lng": [0.5, 1.5, 5.5, 0.5, 0.5]})
    table = subsets.from_pandas(frame, regions={"features": [ringed, square("East", 5, 0)]})
    assert table.slice("Place").counts.to_dict() == {"Ring": 1, "East": 1, "(other)": 2, "(missing)": 1}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[1, 2", "not GeoJSON"),
        ('{"type": "Point"}', "FeatureCollection of polygons"),
        (json.dumps({"features": [square("A", 1e6, 1e6)]}), "WGS 84"),
        (json.dumps({"features": [square("A", 0, 0)]}), "No column matches"),
    ],
)
def test_regions_that_do_not_fit(flights, tmp_path, content, message):
    (tmp_path / "map.json").write_text(content)
    with pytest.raises(InputError, match=message):
        subsets.from_pandas(flights, regions=tmp_path / "map.json")


def test_a_map_may_have_a_clipped_region_a_nameless_one_and_decomposed_accents():
    triangle = [[[0, 0], [1, 0], [1, 1]]]
    shapes = {None: triangle, "Nord": triangle, "Su\u0308d": triangle, "Clipped": []}
    features = [
        {"properties": {"name": name}, "geometry": {"type": "Polygon", "coordinates": rings}}
        for name, rings in shapes.items()
    ]
    table = subsets.from_pandas(pd.DataFrame({"Area": ["Nord", "Süd"] * 3}), regions={"features": features})
    assert table.regions.names == ["Region 1", "Nord", "Su\u0308d"] and all(table.attribute("Area").outlines)


def test_messages_say_what_to_change(flights, tmp_path):
    table = subsets.from_pandas(flights)
    (tmp_path / "empty.csv").write_text("Left,Carrier\n")
    mistakes = {
        'Did you mean "Carrier"': lambda: table.slice("Carier"),
        "Left:hour": lambda: table.slice("Left"),
        'no subset "Funday"': lambda: table.slice("Left:weekday").select(["Funday"]),
        "does not hold numbers": lambda: table.slice("Left:hour").feature("mean(Carrier)"),
        "It can be: category": lambda: subsets.from_pandas(flights, roles={"Carrier": "date"}),
        "bins": lambda: subsets.from_pandas(flights, roles={"Delay": {"bins": 0}}),
        "has no records": lambda: subsets.read(tmp_path / "empty.csv"),
        "not a file": lambda: subsets.read(tmp_path),
        "too large": lambda: subsets.from_pandas(pd.DataFrame(np.zeros((2, 501)))),
    }
    for message, mistake in mistakes.items():
        with pytest.raises(InputError, match=message):
            mistake()


def test_reading_stops_at_the_limit_of_memory(flights, tmp_path, monkeypatch, in_small_parts):
    monkeypatch.setattr(loading, "MOST_BYTES", 1000)
    flights.to_csv(tmp_path / "flights.csv", index=False)
    reports = []
    with pytest.raises(InputError, match="too large"):
        subsets.read(tmp_path / "flights.csv", progress=lambda done, _: reports.append(done))
    assert len(reports) < 10


def test_records_come_from_the_file_and_never_from_a_changed_one(flights, tmp_path, in_small_parts):
    path = tmp_path / "flights.csv"
    flights.to_csv(path, index=False)
    reports = []
    group = subsets.read(path, progress=lambda done, _: reports.append(done)).slice("Carrier").select("Aero")
    assert len(reports) > 10 and reports == sorted(reports)
    (tmp_path / "out.csv").write_bytes(b"".join(group.csv()))
    expected = pd.read_csv(path).query("Carrier == 'Aero'").reset_index(drop=True)
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out.csv"), expected)
    flights[1:].to_csv(path, index=False)
    with pytest.raises(InputError, match="has changed"):
        group.records()


def test_nothing_from_a_private_table_is_cached(flights, tmp_path, home, in_small_parts):
    flights.to_csv(tmp_path / "answers.csv", index=False)
    subsets.project(subsets.read(tmp_path / "answers.csv", private=True).slice("Left:hour")).clusters()
    assert not list(home.rglob("*.npz"))
    subsets.project(subsets.read(tmp_path / "answers.csv").slice("Left:hour")).clusters()
    assert len(list(home.rglob("*.npz"))) == 4
