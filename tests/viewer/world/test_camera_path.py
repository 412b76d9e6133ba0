import numpy as np
import pytest
from numpy.testing import assert_allclose

from viewer import Camera, CameraPath
from viewer.world.camera import View


def numbers(camera):
    return np.array([*camera.eye, *camera.target, camera.fov, *View(camera, (1, 1)).axes.ravel()])


@pytest.mark.parametrize("seed", range(5))
def test_a_path_is_smooth_through_its_keys_and_held_at_the_ends(seed):
    random = np.random.default_rng(seed)
    times = random.permutation(np.cumsum(random.uniform(0.5, 4, 5)))
    keys = {
        time: Camera(random.uniform(5, 9, 3), random.normal(size=3), random.uniform(5, 170), up=random.normal(size=3))
        for time in times
    }
    path = CameraPath(keys)
    assert all(path(time) == camera for time, camera in keys.items())
    assert (path(-np.inf), path(1e9)) == (keys[min(times)], keys[max(times)])
    for time in np.sort(times)[1:-1]:
        before, at, after = (numbers(path(time + step)) for step in (-1e-5, 0, 1e-5))
        assert_allclose((after - at) / 1e-5, (at - before) / 1e-5, atol=0.05)


def test_two_keys_give_a_steady_move():
    path = CameraPath({0: Camera((0, 2, 8), (0, 1, 0)), 4: Camera((8, 2, 8), (0, 1, 0))})
    assert [path(time).eye[0] for time in (1, 2, 3)] == pytest.approx([2, 4, 6])
    assert path(1).up == (0, 1, 0) and path(1).fov == pytest.approx(45)


def test_a_camera_keyed_twice_stands_still():
    held = Camera((5, 2, 0), (0, 1, 0))
    assert_allclose(CameraPath({0: Camera(), 1: held, 3: held, 4: Camera()})(1.7).eye, held.eye)


def test_the_picture_turns_gradually_toward_a_key_that_looks_straight_down():
    path = CameraPath({0: Camera((10, 5, 0), (0, 0, 0)), 2: Camera((0, 20, 0), (0, 0, 0))})
    axes = np.array([View(path(time), (1, 1)).axes for time in np.linspace(0, 2, 61)])
    assert np.abs(np.diff(axes, axis=0)).max() < 0.06


def test_a_roll_may_go_half_way_round():
    path = CameraPath({time: Camera((0, 0, 5), (0, 0, 0), up=(0, y, 0)) for time, y in ((0, 1), (2, -1))})
    assert_allclose(np.abs(path(1).up), (1, 0, 0), atol=1e-9)


@pytest.mark.parametrize("keys", [{}, [Camera()], {"soon": Camera()}, {np.nan: Camera()}, {0: (1, 2, 3)}])
def test_bad_keys_are_refused(keys):
    with pytest.raises(ValueError, match=r"CameraPath|viewer\.Camera"):
        CameraPath(keys)
