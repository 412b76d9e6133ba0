import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.bipeds import HIPS, LEFT, RIGHT, biped, moves
from support.chains import chain_rig, root_clip

import robots


def offset_halfway(path, in_place):
    rig = chain_rig(root_clip("move", [0, 1, 2], translation=path))
    crowd = robots.Crowd(rig, in_place=in_place)
    crowd.spawn([(0, 0, 0)], headings=np.pi)
    rest = crowd[0].vertices()
    crowd.play_animation("move", 0)
    crowd.advance(1)
    return (crowd[0].vertices() - rest)[0] * (-1, 1, -1)


@pytest.mark.parametrize(
    ("path", "kept"),
    [
        pytest.param([(0, 0, 0), (0, 0.5, 2), (0, 0, 4)], (0, 0.5, 0), id="height is not travel"),
        pytest.param([(0, 0, 0), (0.05, 0, 2), (0, 0, 4)], (0.05, 0, 0), id="a walk keeps its sway"),
        pytest.param([(0, 0, 0), (0.05, 0, 0), (0, 0, 0)], (0.05, 0, 0), id="sway on the spot stays"),
        pytest.param([(0, 0, 0), (3, 0, 0), (3, 0, 3)], (0, 0, 0), id="a bend is all travel"),
        pytest.param([(0, 0, 0), (3, 0, 0), (0, 0, 0)], (0, 0, 0), id="so is a round trip"),
    ],
)
def test_in_place_drops_travel_alone(path, kept):
    assert_allclose(offset_halfway(path, in_place=False), path[1], atol=1e-5)
    assert_allclose(offset_halfway(path, in_place=True), kept, atol=1e-5)


def end_of(rig, clip, in_place, start):
    crowd = robots.Crowd(rig, in_place=in_place)
    crowd.spawn([(0, 0, 0)])
    crowd.play_animation(clip, 0, False, start=start)
    return crowd[0].vertices()


def seated(share):
    """The hips go down and back over feet that stay."""
    shifts = np.outer(share, (0, -0.3, -0.5))
    return [moves(HIPS, shifts), moves(LEFT, -shifts), moves(RIGHT, -shifts)]


def fallen(share, thrown):
    """The body tips onto its back, and the hips go `thrown` metres back."""
    turns = [(np.sin(-each * np.pi / 4), 0, 0, np.cos(each * np.pi / 4)) for each in share]
    return [moves(HIPS, np.outer(share, (0, -0.8, -thrown))), (HIPS, "rotation", [0, 1], turns)]


@pytest.mark.parametrize(
    ("channels", "travel"),
    [
        pytest.param(seated([0, 1]), 0, id="sitting down"),
        pytest.param(seated([1, 0]), 0, id="standing up"),
        pytest.param(seated([0, 1, 0]), 0, id="both"),
        pytest.param(fallen([0, 1], 0.9), 0, id="toppling"),
        pytest.param(fallen([0, 1], 3), -3, id="being thrown"),
        pytest.param([moves(HIPS, [(0, 0, 0), (0, -0.05, 0.3)])], 0.3, id="a dodge"),
        pytest.param([moves(HIPS, [(0, 0, 0), (0, 0.4, 0.7)])], 0.7, id="stairs"),
        pytest.param([moves(HIPS, [(0, 0, 0), (0, -3, 2.5)])], 2.5, id="a leap from a roof"),
    ],
)
def test_a_change_of_posture_is_not_travel(tmp_path, channels, travel):
    rig = biped(move=channels).load(tmp_path)
    for time in (0.5, 1):
        taken = end_of(rig, "move", False, time) - end_of(rig, "move", True, time)
        assert_allclose(taken - (0, 0, travel * time), 0, atol=1e-5)


@pytest.mark.parametrize("thrown", [0.5, 1.2, 3])
def test_clips_that_join_still_do_in_place(tmp_path, thrown):
    clips = {"lie": fallen([1, 1], thrown), "rise": fallen([1, 0], thrown), "drop": fallen([0, 1], thrown)}
    rig = biped(**clips, stand=fallen([0, 0], thrown)).load(tmp_path)
    for first, second in (("stand", "drop"), ("drop", "lie"), ("lie", "rise"), ("rise", "stand")):
        assert_allclose(end_of(rig, first, True, 1), end_of(rig, second, True, 0), atol=1e-5)
