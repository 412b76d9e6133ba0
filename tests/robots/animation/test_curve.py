import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.chains import chain_rig

from robots.animation.clip import Clip
from robots.animation.curve import Curve, Interpolation
from robots.animation.tracks import TrsTrack
from robots.geometry.transforms import IDENTITY


def curve(times, values, kind=Interpolation.LINEAR):
    return Curve.of(np.array(times, float), np.array(values, float)[:, None], kind)


def at(keys, *times):
    return keys.sample(np.array(times, float))[:, 0].tolist()


def test_no_key_keeps_the_rest_pose():
    rig = chain_rig(Clip("still", 1.0, {0: TrsTrack(IDENTITY)}), bones=2)
    assert_allclose(rig.vertices("still", 0.5), rig.vertices())


@pytest.mark.parametrize("kind", Interpolation)
def test_one_key_holds_at_all_times(kind):
    assert at(curve([1], [7], kind), -5, 1, 5) == [7, 7, 7]


def test_two_keys_mix_between_and_hold_outside():
    assert at(curve([1, 3], [10, 20]), 0, 1, 2, 3, 4) == [10, 10, 15, 20, 20]


def test_a_step_changes_at_its_key_even_if_that_was_rounded_to_float32():
    steps = curve([0, np.float32(0.1), 2], [1, 5, 5], Interpolation.STEP)
    assert at(steps, 0.0999, 0.1, 1) == [1, 5, 5]
    assert_allclose(steps.jumps(), [0.1])


def test_two_keys_at_one_time_are_a_jump():
    cut = curve([0, 1, 1, 2], [0, 1, 5, 6])
    assert at(cut, 0.5, 1, 1.5) == [0.5, 5, 5.5]
    assert cut.jumps().tolist() == [1]


@pytest.mark.parametrize("count", [2, 3, 10, 200])
def test_linear_keys_match_numpy(count):
    random = np.random.default_rng(count)
    times, values, probes = np.sort(random.random(count)), random.normal(size=count), random.uniform(-0.2, 1.2, 300)
    assert_allclose(at(curve(times, values), *probes), np.interp(probes, times, values), atol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_a_bezier_passes_through_its_parametric_points(seed):
    random = np.random.default_rng(seed)
    points = np.column_stack([[0, *random.uniform(0, 2, 2), 2], random.normal(size=4)])
    kinds = np.full(2, Interpolation.BEZIER)
    bezier = Curve(points[[0, 3], 0], points[[0, 3], 1:], kinds, points[[0, 2], None], points[[1, 3], None])
    s = np.linspace(0, 1, 21)
    times, values = (np.column_stack([(1 - s) ** 3, 3 * s * (1 - s) ** 2, 3 * s * s * (1 - s), s**3]) @ points).T
    assert_allclose(at(bezier, *times), values, atol=1e-5)


def test_hermite_slopes_reproduce_a_cubic():
    times, probes = np.array([0.0, 0.5, 2.0]), np.linspace(0, 2, 17)
    slopes = 3 * times[:, None] ** 2
    assert_allclose(at(Curve.hermite(times, times[:, None] ** 3, slopes, slopes), *probes), probes**3, atol=1e-9)
