"""What an array marks as missing is never read as a number."""

import numpy as np
import pytest
from support import props

import robots
import viewer
from robots import State, StateMachine, Transition


def masked(values, dtype=None):
    """With the last number masked, and a usable one under the mask."""
    array = np.ma.array(values, dtype)
    array.mask = np.arange(array.size).reshape(array.shape) == array.size - 1
    return array


def with_none(values):
    array = np.array(values, object)
    array.flat[-1] = None
    return array


MARKS = {
    "masked": masked,
    "float32": lambda values: masked(values, np.float32),
    "list of masked": lambda values: list(masked(values)),
    "nested lists": lambda values: [list(row) if np.ndim(row) else row for row in masked(values)],
    "None": with_none,
}
ROWS, TRIANGLE = [(1, 0, 1), (1, 1, 0)], [(0, 0, 0), (1, 0, 0), (0, 0, 1)]
ENTRIES = {
    "spawn": (ROWS, lambda crowd, v: crowd.spawn(v)),
    "positions": (ROWS, lambda crowd, v: crowd.place(v)),
    "headings": ([1, 2], lambda crowd, v: crowd.place(headings=v)),
    "colors": (ROWS, lambda crowd, v: crowd.set_appearance(colors=v)),
    "visible": ([True, False], lambda crowd, v: crowd.set_appearance(visible=v)),
    "speed": ([1, 2], lambda crowd, v: crowd.play_animation("walk", speed=v)),
    "ids": ([0, 1], lambda crowd, v: crowd.hold(v)),
    "mask": ([True, True], lambda crowd, v: crowd.bone_transforms(ids=v)),
    "default": ([1, 2], lambda crowd, v: crowd.column("mine", int, v)),
    "when": ([True, True], lambda crowd, v: step_when(crowd, v)),
    "vertices": (TRIANGLE, lambda _, v: robots.Prop(v, [(0, 1, 2)])),
    "triangles": ([(0, 1, 2)], lambda _, v: robots.Prop(TRIANGLE, v)),
    "walls": ([(0, 0), (1, 1)], lambda _, v: robots.Prop.walls(v)),
    "eye": ([1, 2, 3], lambda _, v: viewer.Camera(v)),
    "sky": ([1, 1, 1], lambda _, v: viewer.Look(sky=v)),
}


def step_when(crowd, mask):
    transition = Transition("a", "a", when=lambda _: mask)
    StateMachine({"a": State(None)}, [transition], initial="a")(crowd, 0.1)


@pytest.fixture
def crowd(rig):
    crowd = robots.Crowd(rig)
    crowd.spawn(np.zeros((2, 3)))
    return crowd


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("entry", ENTRIES)
@pytest.mark.parametrize("mark", MARKS)
def test_a_missing_value_is_refused(crowd, mark, entry):
    values, call = ENTRIES[entry]
    with pytest.raises(ValueError):
        call(crowd, MARKS[mark](values))
    assert len(crowd) == 2 and not crowd.positions.any() and not crowd.held.any()
    call(crowd, np.ma.array(values, mask=False))


@pytest.mark.parametrize("mark", MARKS)
def test_there_is_no_height_at_a_missing_place(mark):
    heights = props.floor(5, y=2).height_at(MARKS[mark]([[1, 2], [3, 4]]), 0)
    np.testing.assert_array_equal(heights, [[2, 2], [2, np.nan]])


@pytest.mark.parametrize("seconds", [np.ma.array(1.0, mask=True), np.timedelta64(500, "ms"), np.complex128(1, 1)])
def test_what_is_no_plain_number_of_seconds_is_refused(crowd, seconds):
    with pytest.raises(ValueError, match="seconds"):
        crowd.advance(seconds)


def test_nan_is_no_default_for_whole_numbers(crowd):
    with pytest.raises(ValueError, match="default"):
        crowd.column("mine", int, np.array([1, np.nan]))
