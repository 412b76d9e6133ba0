import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.chains import random_trs

from robots.geometry import transforms as t


@pytest.fixture
def trs():
    return random_trs(np.random.default_rng(1), 200)


@pytest.mark.parametrize("signs", [(1, 1, 1), (-1, 1, 1), (1, -1, 1), (-1, -1, -1), (0, 1, 1), (0, -1, 0), (0, 0, 0)])
def test_decompose_undoes_compose(trs, signs):
    trs[:, t.SCALE] *= signs
    split = t.decompose(t.compose(trs))
    assert_allclose(t.compose(split), t.compose(trs), atol=1e-9)
    assert_allclose(np.linalg.norm(split[:, t.ROTATION], axis=1), 1)


def test_half_turns_survive_a_trip_through_matrices(trs):
    matrices = t.rotation_matrices(t.axis_angle(trs[:, t.TRANSLATION], np.full(len(trs), np.pi)))
    assert_allclose(t.rotation_matrices(t.quaternions_of(matrices)), matrices, atol=1e-12)


def test_quaternions_multiply_like_their_matrices(trs):
    a, b = trs[:100, t.ROTATION], trs[100:, t.ROTATION]
    assert_allclose(t.rotation_matrices(t.multiply(a, b)), t.rotation_matrices(a) @ t.rotation_matrices(b), atol=1e-12)


@pytest.mark.parametrize("share", [0, 0.2, 0.5, 1])
@pytest.mark.parametrize("sign", [1, -1])
def test_slerp_turns_the_short_way_at_constant_speed(trs, share, sign):
    start, axes, angles = trs[:, t.ROTATION], trs[:, t.TRANSLATION], np.linspace(0, 3.1, len(trs))
    end = sign * t.multiply(start, t.axis_angle(axes, angles))
    expected = t.multiply(start, t.axis_angle(axes, angles * share))
    assert_allclose(t.slerp(start, end, np.array([share])), expected, atol=1e-6)


def test_mix_meets_both_ends_and_ignores_a_quaternions_sign(trs):
    a, b, flipped = trs[:100], trs[100:], trs[100:].copy()
    flipped[:, t.ROTATION] *= -1
    assert_allclose(t.mix(a, b, 0), a, atol=1e-12)
    assert_allclose(t.compose(t.mix(a, b, 1)), t.compose(b), atol=1e-12)
    assert_allclose(t.mix(a, flipped, 0.3), t.mix(a, b, 0.3))


def test_model_space_chains_each_bone_to_its_own_root(trs):
    a, b, c, d, e = local = t.compose(trs[:5])
    assert_allclose(t.to_model_space(local, np.array([-1, 0, 1, -1, 0])), [a, a @ b, a @ b @ c, d, a @ e])


def test_normals_follow_the_inverse_transpose_even_in_a_mirror(trs):
    trs[::2, 7] *= -1
    matrices, normals = t.compose(trs), t.normalized(trs[:, t.TRANSLATION])
    expected = t.normalized(np.einsum("nji,nj->ni", np.linalg.inv(matrices[:, :3, :3]), normals))
    assert_allclose(t.transform_normals(matrices, normals), expected, atol=1e-9)


def test_a_quarter_turn_faces_plus_x():
    assert_allclose(t.turn_about_y(np.array([0.0, 2, 1]), np.pi / 2), (1, 2, 0), atol=1e-12)
