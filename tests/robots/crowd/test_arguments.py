import numpy as np
import pytest
from numpy.testing import assert_array_equal

import robots
from robots.crowd.crowd import MAX_ROBOTS
from robots.crowd.view import CrowdView

COLUMNS = ("positions", "headings", "scales", "colors", "visible", "held", "clip_times", "finished")


@pytest.fixture
def crowd(rig):
    crowd = robots.Crowd(rig)
    crowd.spawn(np.arange(12).reshape(4, 3))
    crowd.play_animation("idle")
    crowd.advance(0.5)
    return crowd


def snapshot(crowd):
    return crowd.time, [robot.clip for robot in crowd], [getattr(crowd, name).tolist() for name in COLUMNS]


@pytest.mark.parametrize(
    ("method", "arguments", "word"),
    [
        ("play_animation", {"clip": "fly"}, "the clips are"),
        ("play_animation", {"clip": "run", "blend": -1}, "blend"),
        ("play_animation", {"clip": "run", "blend": [1, 2]}, "blend"),
        ("play_animation", {"clip": "run", "speed": [1, 1, 1, -1]}, "speed"),
        ("play_animation", {"clip": "run", "speed": [1, 2]}, "speed"),
        ("play_animation", {"clip": "run", "start": np.nan}, "start"),
        ("play_animation", {"clip": "run", "ids": [0, 4]}, "id 4"),
        ("play_animation", {"clip": "run", "ids": -1}, "id -1"),
        ("play_animation", {"clip": "run", "ids": [0.5]}, "ids"),
        ("play_animation", {"clip": "run", "ids": [True, False]}, "mask"),
        ("play_animation", {"clip": "run", "loop": [True, False, False, False]}, "loop"),
        ("play_animation", {"clip": "run", "loop": np.nan}, "loop"),
        ("play_animation", {"clip": "idle", "restart": [False] * 4}, "restart"),
        ("place", {"positions": (1, 1, 1), "teleport": np.arange(4) > 1}, "teleport"),
        ("spawn", {"positions": [(0, 0)]}, "positions"),
        ("spawn", {"positions": [(0, 0, 0)], "colors": (255, 0, 0)}, "colors"),
        ("spawn", {"positions": np.broadcast_to(0.0, (MAX_ROBOTS, 3))}, "at most"),
        ("place", {"positions": (1, 1, 1), "headings": np.inf}, "headings"),
        ("place", {"positions": "here"}, "positions"),
        ("set_appearance", {"colors": (1, 0, 0), "scales": -1}, "scales"),
        ("truncate", {"count": -1}, "count"),
        ("truncate", {"count": 1.5}, "count"),
        ("advance", {"seconds": -0.1}, "seconds"),
        ("advance", {"seconds": np.nan}, "seconds"),
        ("hold", {"ids": [1, 9]}, "id 9"),
        ("column", {"name": "health", "dtype": np.uint8, "default": -1}, "default"),
    ],
)
def test_a_bad_argument_is_named_and_changes_nothing(crowd, method, arguments, word):
    before = snapshot(crowd)
    with pytest.raises(ValueError, match=word):
        getattr(crowd, method)(**arguments)
    assert snapshot(crowd) == before


@pytest.mark.parametrize(
    ("ids", "chosen"),
    [
        (None, [0, 1, 2, 3]),
        (2, [2]),
        ([], []),
        (range(1, 3), [1, 2]),
        ([0, 2, 2, 3], [0, 2, 3]),
        (np.array([3, 1], np.uint8), [1, 3]),
        ([True, False, False, True], [0, 3]),
        ([False] * 4, []),
    ],
)
def test_every_form_of_ids(crowd, ids, chosen):
    crowd.play_animation("run", ids=ids)
    crowd.place((0, -1, 0), ids=ids)
    crowd.set_appearance(visible=False, ids=ids)
    for mask in (crowd.playing("run"), crowd.positions[:, 1] < 0, ~crowd.visible):
        assert np.flatnonzero(mask).tolist() == chosen


def test_an_empty_crowd_takes_every_command(rig):
    crowd = robots.Crowd(rig)
    crowd.controllers.append(lambda crowd, _: crowd.place(crowd.positions + 1, crowd.headings))
    assert crowd.spawn([]).tolist() == []
    crowd.play_animation("run", speed=[])
    crowd.set_appearance(colors=np.zeros((0, 3)), scales=2)
    crowd.hold()
    crowd.advance(0.1)
    assert snapshot(crowd) == (0.1, [], [[]] * len(COLUMNS))


@pytest.mark.parametrize("name", COLUMNS)
def test_columns_are_read_only(crowd, name):
    with pytest.raises(ValueError, match="read-only"):
        getattr(crowd, name)[0] = 0


def test_a_column_may_be_passed_back_in_another_order(crowd):
    before = crowd.positions.copy()
    crowd.place(crowd.positions[::-1], headings=crowd.positions[:, 0])
    assert_array_equal(crowd.headings, before[:, 0])
    crowd.controllers.append(lambda crowd, _: crowd.place(headings=0))
    crowd.advance(1.5 / 60)
    assert_array_equal(crowd.positions, before[::-1])


def test_a_heading_of_many_turns_keeps_its_direction(crowd):
    headings = np.array([7, -2_592_000.1, 1e9 + 0.3, 0.5])
    crowd.place(headings=headings)
    crowd.spawn([(0, 0, 0)], headings[1])
    assert crowd.headings[0] == 7
    assert np.exp(1j * crowd.headings) == pytest.approx(np.exp(1j * headings[[0, 1, 2, 3, 1]]), abs=1e-6)


def test_a_reused_row_starts_afresh(crowd):
    crowd.set_appearance(visible=False)
    crowd.hold()
    last = crowd[-1]
    crowd.truncate(3)
    with pytest.raises(IndexError, match="gone"):
        last.vertices()
    assert crowd.spawn([(0, 0, 0)]).tolist() == [3]
    assert (crowd[3].clip, crowd.visible[3], crowd.held[3]) == (None, True, False)


def test_a_robot_takes_at_most_256_bytes(crowd):
    assert CrowdView(crowd).bytes_per_robot <= 256
