import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import directx_files as x

import robots
from robots.formats.directx.reader import read_directx
from robots.formats.model import Model

pytestmark = pytest.mark.filterwarnings("error")

ARM = x.frame("arm", x.mesh(), matrix=x.shift(y=3))
AT_REST = np.add(x.MIRRORED, (0, 3, 0))


def slide(end, step=None, target="arm"):
    return x.animation(target, x.keys(2, {tick: (tick / end, 3, 0) for tick in range(0, end + 1, step or end)}))


@pytest.mark.parametrize("encoding", x.ENCODINGS)
def test_every_kind_of_key_agrees_with_a_frame(tmp_path, encoding):
    """A third of a turn takes X to Y, Y to Z and Z to X, after a scale and before a move."""
    matrix = [0, 2, 0, 0, 0, 0, 3, 0, 4, 0, 0, 0, 5, 6, 7, 1]
    split = x.keys(0, {0: (0.5, -0.5, -0.5, -0.5)}), x.keys(1, {0: (2, 3, 4)}), x.keys(2, {0: (5, 6, 7)})
    clips = [
        x.clip("together", x.animation("arm", *split)),
        x.clip("apart", *(x.animation("arm", keys) for keys in split)),
        *(x.clip(f"matrix{kind}", x.animation("arm", x.keys(kind, {0: matrix}))) for kind in (3, 4)),
    ]
    expected = (x.CORNERS @ np.reshape(matrix, (4, 4))[:3, :3] + (5, 6, 7)) * (1, 1, -1)
    assert_allclose(x.load(tmp_path, [x.frame("arm", x.mesh(), matrix=matrix)], encoding).vertices(), expected)
    rig = x.load(tmp_path, [ARM, *clips], encoding)
    assert len(rig.animations) == 4
    for name in rig.animations:
        assert_allclose(rig.vertices(name, 0), expected, atol=1e-9)


def test_matrix_keys_turn_without_shrinking(tmp_path):
    quarter = [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
    rig = x.load(tmp_path, [ARM, x.rate(2), x.clip("turn", x.animation("arm", x.keys(4, {0: x.shift(), 2: quarter})))])
    assert_allclose(rig.vertices("turn", 0.5)[1], (0.5**0.5, 0.5**0.5, -1))


def test_what_has_no_keys_stays_at_rest(tmp_path):
    rig = x.load(
        tmp_path, [ARM, x.clip("", x.animation("arm", x.keys(0, {0: (0, 0, 0, 0)}), x.keys(2, {}))), x.clip("")]
    )
    assert list(rig.animations) == ["hero"]
    assert_allclose(rig.vertices("hero", 0), AT_REST)


def test_a_rate_holds_until_the_next(tmp_path):
    clips = [x.clip(name, slide(60)) for name in "abc"]
    rig = x.load(tmp_path, [ARM, clips[0], x.rate(30), clips[1], x.rate(60), clips[2]])
    assert [clip.duration for clip in rig.animations.values()] == [2, 2, 1]


@pytest.mark.parametrize(("end", "step"), [(50, 1), (500, 10), (100, 100)])
def test_with_no_rate_close_keys_are_frames(tmp_path, end, step):
    with pytest.warns(UserWarning, match="frames at 25 a second"):
        assert x.load(tmp_path, [ARM, x.clip("go", slide(end, step))]).animations["go"].duration == end / 25


@pytest.mark.parametrize("stated", [[], [x.rate(0)]])
def test_with_no_rate_distant_keys_are_directx_ticks(tmp_path, stated):
    assert x.load(tmp_path, [ARM, *stated, x.clip("go", slide(9600, 80))]).animations["go"].duration == 2


def test_animations_by_reference_or_in_no_set(tmp_path):
    shared = ["Animation", "shared", *slide(4800)[2:]]
    rig = x.load(tmp_path, [ARM, shared, x.clip("go", x.reference("shared")), slide(9600)])
    assert {name: clip.duration for name, clip in rig.animations.items()} == {"go": 1, "hero": 2}


def test_what_will_not_move_is_a_warning(tmp_path):
    with pytest.warns(UserWarning, match='no Frame is named "tail"'):
        assert not x.load(tmp_path, [ARM, x.clip("wag", slide(4800, target="tail"))]).animations
    with pytest.warns(UserWarning, match="CompressedAnimationSet is not read"):
        x.load(tmp_path, [ARM, ["CompressedAnimationSet", "", 1]])


@pytest.mark.parametrize("scene", [[], [x.frame("arm", x.mesh(x.materials(x.material(texture="gone.png"))))]])
def test_an_extra_file_needs_neither_mesh_nor_frames(tmp_path, scene):
    grow = x.clip("Take 1", x.animation("arm", x.keys(1, {0: (1, 1, 1), 4800: (2, 2, 2)})))
    rig = robots.load(x.write(tmp_path / "hero.x", [ARM]), x.write(tmp_path / "Grow.x", [*scene, grow], "bzip"))
    assert_allclose(rig.vertices("Grow", 1), AT_REST + x.MIRRORED)


def test_curves_with_the_same_ticks_share_their_times(tmp_path):
    data = x.encode([x.clip("go", slide(4800, target="a"), slide(4800, target="b"))])
    first, second = read_directx(tmp_path / "go.x", data, Model("hero")).clips[0].curves()
    assert first.times is second.times


@pytest.mark.parametrize(
    ("block", "message"),
    [
        (x.keys(9, {0: (1,)}), "key type 9"),
        (x.keys(2, {0: (1, 0, 0, 0)}), "key 0 has 4 values"),
        (x.keys(2, {5: (0, 0, 0), 1: (0, 0, 0)}), "go backward"),
        (x.keys(2, {0: (0, np.inf, 0)}), "inf is not a usable number"),
        (["AnimationKey", "", 2, 4_000_000_000], "4,000,000,000 keys"),
        (x.rate(-1), "-1 ticks a second"),
    ],
)
def test_an_error_names_the_place_and_the_cause(tmp_path, block, message):
    with pytest.raises(robots.LoadError, match=rf"hero\.x, line \d+, Anim.*{message}"):
        x.load(tmp_path, [ARM, x.clip("go", x.animation("arm", block))])
