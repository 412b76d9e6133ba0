import numpy as np
import pytest
import shapely
from numpy.testing import assert_allclose

import robots

ROOM = shapely.box(0, 0, 8, 4).difference(shapely.box(1, 2, 3, 3))


def solid(prop, *points):
    x, y = np.transpose(points)
    return (prop.height_at(x, -y) > 0).tolist()


@pytest.mark.parametrize("shift", [(0, 0), (512_000.25, 5_600_000.5)])
def test_walls_stand_outside_the_area_and_holes_are_solid(shift):
    walls = robots.Prop.walls(shapely.transform(ROOM, lambda xy: xy + shift).wkt, height=3)
    points = np.array([(2, 2.5), (8.05, 1), (7.99, 1), (8.2, 1), (2, -2.5)]) + shift
    assert_allclose(walls.height_at(points[:, 0], -points[:, 1]), [3, 3, np.nan, np.nan, np.nan])
    assert walls.bounds[:, 1].tolist() == [0, 3]


def test_rooms_that_touch_are_one_area_and_an_island_is_open():
    parts = [ROOM, shapely.box(8, 1, 12, 2), shapely.box(1.8, 2.3, 2.2, 2.7), shapely.LineString([(5, 0), (5, 2)])]
    walls = robots.Prop.walls(shapely.GeometryCollection([shapely.MultiPolygon(parts[:3]), parts[3]]))
    assert solid(walls, (8.05, 1.5), (2, 2.5), (1.2, 2.5), (8.05, 3), (5, 1)) == [False, False, True, True, True]


@pytest.mark.parametrize(
    "outline",
    [
        [(0, 0), (4, 0), (4, 4)],
        np.array([[(0, 0), (4, 0)], [(4, 0), (4, 4)]]),
        [[(0, 0), (2, 0), (4, 0)], np.array([(4, 0), (4, 4)])],
        "MULTILINESTRING Z ((0 0 1, 4 0 1), (4 0 1, 4 4 1))",
        ["LINESTRING (0 0, 4 0)", shapely.LineString([(4, 0), (4, 4)])],
    ],
)
def test_lines_in_every_form(outline):
    assert solid(robots.Prop.walls(outline), (2, 0), (4, 2), (3, 1), (2, 2)) == [True, True, False, False]


def test_an_obstacle_may_lie_along_the_outline():
    walls = robots.Prop.walls("POLYGON ((0 0, 8 0, 8 4, 0 4, 0 0), (1 0, 3 0, 3 1, 1 1, 1 0))")
    assert solid(walls, (2, 0.5), (4, 0.5)) == [True, False]


@pytest.mark.parametrize(
    ("outline", "cause"),
    [
        ("POLYGON ((0 0, 1 0", "not usable WKT"),
        ("POLYGON ((0 0, 4 4, 4 0, 0 3, 0 0))", "crosses itself"),
        ("POLYGON ((0 0, 1 1, 2 2, 0 0))", "no area"),
        ("POLYGON EMPTY", "empty"),
        ([], "empty"),
        ("POINT (1 2)", "no length"),
        ([(1, 2)], "one point"),
        ([(0, 0), (1, np.nan)], "finite"),
        ("LINESTRING (0 0, 1 nan)", "finite"),
        ([(0, 0, 0), (1, 1, 1)], r"\(K, 2\)"),
        (None, "NoneType"),
    ],
)
def test_a_bad_outline_is_named(outline, cause):
    with pytest.raises(ValueError, match=f"outline.*{cause}"):
        robots.Prop.walls(outline)


@pytest.mark.parametrize("height", [0, -1, np.nan, "tall", [1, 2]])
def test_a_bad_height_is_named(height):
    with pytest.raises(ValueError, match="height must"):
        robots.Prop.walls(ROOM, height)


def test_a_data_frame_is_read_by_rows():
    points = np.array([(0.0, 1), (5, 2)])

    class Frame:
        def __array__(self, dtype=None, copy=None):
            return points

        def __iter__(self):
            return iter(points.T)

    assert np.array_equal(robots.Prop.walls(Frame()).bounds, robots.Prop.walls(points).bounds)
