import numpy as np
import pandas as pd
import pytest

import robots

TIMES, IDS, XY = [0, 1, 0, 1], [7, 7, 9, 9], [(1.5, 2), (2.5, 2), (0, 0.25), (0, 1.25)]
HALF_WAY = [[2, 2], [0, 0.75]]


@pytest.mark.parametrize("seed", range(5))
def test_positions_are_linear_between_rows_in_any_order(seed):
    random = np.random.default_rng(seed)
    times = [np.sort(random.uniform(-5, 20, random.integers(1, 30))) for _ in range(12)]
    xy = [random.normal(0, 9, (len(each), 2)) for each in times]
    ids = np.repeat(np.arange(12) * 3, list(map(len, times)))
    order = random.permutation(len(ids))
    tracks = robots.Tracks(np.concatenate(times)[order], ids[order], np.concatenate(xy)[order])
    assert tracks.ids.tolist() == list(range(0, 36, 3))
    for time in [*random.uniform(-7, 22, 20), *times[0], tracks.start, tracks.end]:
        expected = [[np.interp(time, t, axis, np.nan, np.nan) for axis in p.T] for t, p in zip(times, xy, strict=True)]
        np.testing.assert_allclose(tracks.at(time), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("first", "second"), [("anna", "bo"), (1.0, 2.0), (1.5, 2.5), (3, "x"), ((0, 1), (0, 2)), (2**62, 2**62 + 1)]
)
def test_ids_of_any_type_are_kept(first, second):
    tracks = robots.Tracks(TIMES, [first, first, second, second], XY)
    assert tracks.ids.tolist() == [first, second] and tracks.at(0.5).tolist() == HALF_WAY


@pytest.mark.parametrize("unit", ["s", "ms", "ns"])
def test_a_data_frame_with_dates_and_categories(unit):
    frame = pd.DataFrame(XY, columns=["x", "y"], index=[5, 3, 8, 1]).convert_dtypes()
    frame["when"] = (np.datetime64("2024-05-01") + np.array(TIMES, "m8[s]")).astype(f"M8[{unit}]")
    frame["who"] = pd.Categorical(["a", "a", "b", "b"], categories=["a", "unused", "b"])
    tracks = robots.Tracks(frame["when"], frame["who"], frame[["x", "y"]], values=frame[["who"]])
    assert (tracks.start, tracks.end, tracks.ids.tolist()) == (0, 1, ["a", "b"]) and tracks.at(0.5).tolist() == HALF_WAY


@pytest.mark.parametrize(
    "xy",
    [
        np.ma.masked_equal([*XY, (-1, -1)], -1),
        [*XY, (np.nan, 0)],
        [*XY, (None, None)],
        pd.DataFrame([*XY, (None, None)], dtype="Float64"),
    ],
)
def test_a_row_with_no_position_is_left_out(xy):
    tracks = robots.Tracks([*TIMES, 0.5], [*IDS, 7], xy)
    assert tracks.at(0.5).tolist() == HALF_WAY and "left out: 1" in tracks.notes[0]


def test_a_repeated_row_is_dropped():
    assert robots.Tracks([*TIMES, 1], [*IDS, 7], [*XY, XY[1]]).at(0.5).tolist() == HALF_WAY


def test_tracks_do_not_follow_the_arrays_they_were_made_from():
    times, xy = np.array(TIMES, float), np.array(XY)
    tracks = robots.Tracks(times, IDS, xy)
    times[:] = xy[:] = 0
    assert tracks.at(0.5).tolist() == HALF_WAY


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"times": [0, 0, 0, 1]}, 'row 1: agent "7" is in two places at 0 s'),
        ({"times": [0, 1, np.nan, 1]}, "row 2: the time"),
        ({"times": np.ma.masked_equal([0, 1, 5, 1], 5)}, "row 2: the time"),
        ({"ids": [7, 7, 9, None]}, "row 3: the id"),
        ({"xy": [*XY[:3], (np.inf, 0)]}, "row 3: the position"),
        ({"xy": np.transpose(XY)}, r"4 rows, not shape \(2, 4\)"),
        ({"xy": [("a", "b")] * 4}, "xy must be numbers"),
        ({"ids": [7, 9]}, "ids has 2 rows"),
        ({"ids": "anna"}, "ids must be one column"),
        ({"headings": [0, np.inf, 0, 0]}, "row 1: the heading"),
        ({"values": {"age": [1]}}, '"age" has 1 rows'),
        ({"times": [], "ids": [], "xy": []}, "no row"),
    ],
)
def test_mistakes_are_named(changes, words):
    with pytest.raises(ValueError, match=words):
        robots.Tracks(**{"times": TIMES, "ids": IDS, "xy": XY, **changes})
