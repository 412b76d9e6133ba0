import pytest

import robots
from robots.replay.replay import ReplayView
from viewer.world.replay_spec import WALL_HEIGHT, ReplaySpec


@pytest.fixture
def file(tmp_path):
    (tmp_path / "run.csv").write_text("t,id,x,y,Red\n0,1,0,0,3\n4,1,5,0,8\n")
    return tmp_path / "run.csv"


@pytest.mark.parametrize(
    ("text", "rgb"), [("blue", (0, 0, 1)), ("#ff0000", (1, 0, 0)), ("0, 1,0", (0, 1, 0)), ("none", (1, 1, 1))]
)
def test_one_colour_for_all(file, text, rgb):
    replay, items, warnings = ReplaySpec(file, color=text, color_range=(0, 1)).build()
    assert items == [replay] and replay.crowd.colors[0] == pytest.approx(rgb) and "ignored" in warnings[0]


def test_a_column_goes_before_a_colour_and_a_mistake_lists_them(file):
    scale = ReplayView(ReplaySpec(file, color="red", color_range=(0, 10)).build().replay).color_scale
    assert (scale.title.lower(), scale.low, scale.high) == ("red", 0, 10)
    for text in ("sped", "255,0,0"):
        with pytest.raises(robots.LoadError, match=r'run\.csv: .*"speed", "id"'):
            ReplaySpec(file, color=text).build()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plan.txt", "\ufeffLINESTRING (0 1, 5 1)\r\nLINESTRING (0 -1, 5 -1)\r\n"),
        ("plan.wkt", "GEOMETRYCOLLECTION (LINESTRING (0 1, 5 1), LINESTRING (0 -1, 5 -1))"),
        ("plan.obj", "v 0 0 -1.05\nv 5 0 1.05\nv 0 3 0\nf 1 2 3\n"),
    ],
)
def test_walls_are_low_or_left_out(file, name, content):
    (path := file.with_name(name)).write_bytes(content.encode())
    _, walls = ReplaySpec(file, walls=path).build().items
    assert walls.bounds.ravel() == pytest.approx([0, 0, -1.05, 5, WALL_HEIGHT, 1.05])
    assert len(ReplaySpec(file, walls=path, wall_height=0).build().items) == 1


def test_a_bad_plan_is_named(file):
    file.with_name("plan.wkt").write_text("POLYGON ((0 0, 1")
    with pytest.raises(robots.LoadError, match=r"plan\.wkt: .*WKT"):
        ReplaySpec(file, walls=file.with_name("plan.wkt")).build()
