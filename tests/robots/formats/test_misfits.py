"""Files that are read rightly and would still look wrong."""

import numpy as np
import pytest
from support.bipeds import HAND, HIPS, LEFT, RIGHT, biped, moves, steps
from support.kit_files import animation, collada

from robots.formats.loading import load_quietly

BREATHE = [moves(HAND, [(0, 0, 0), (0, 0.01, 0), (0, 0, 0)])]
SWING = [(leg, "rotation", [0, 1], [(0, 0, 0, 1), (0.05, 0, 0, 1)]) for leg in (HIPS, LEFT, RIGHT)]
GLIDE = [moves(HIPS, [(0, 0, 0), (0, 0, 1)]), *SWING]


def warnings_of(tmp_path, hero, clip_file=None, name="walk.glb"):
    return load_quietly(hero.write(tmp_path), *([clip_file.write(tmp_path, name)] if clip_file else []))[1]


def test_late_keys_are_named_with_their_file(tmp_path):
    (own,) = warnings_of(tmp_path, biped(march=steps(start=8)))
    assert own.startswith('hero.glb: clip "march" is keyed from 8 s')
    (added,) = warnings_of(tmp_path, biped(), biped(march=steps(start=0.5)))
    assert added.startswith('walk.glb: clip "march" is keyed from 0.5 s')


def test_a_frame_or_one_late_bone_is_not_late(tmp_path):
    clips = {"walk": steps(start=1 / 24), "wave": [*steps(), moves(HAND, [(0, 0, 0), (0, 1, 0)], start=3)]}
    assert warnings_of(tmp_path, biped(**clips)) == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("late.dae", collada(animation("Hand/translate.X", [8, 9], [0, 1], name="hand"))),
        (
            "late.x",
            "xof 0303txt 0032 AnimTicksPerSecond { 10; } "
            "AnimationSet { Animation { { Hand } AnimationKey { 2; 2; 80; 3; 0, 0, 0;;, 90; 3; 1, 0, 0;;; } } }",
        ),
    ],
    ids=["Collada", "DirectX"],
)
def test_late_keys_in_other_formats(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    (warning,) = load_quietly(biped().write(tmp_path), tmp_path / name)[1]
    assert warning.startswith(f"{name}: its clip is keyed from 8 s")


@pytest.mark.parametrize(("leg", "words"), [(0.99, "10% longer"), (0.72, "20% shorter")])
@pytest.mark.parametrize("channels", [GLIDE, [*GLIDE, *steps()]], ids=["hips keyed", "all keyed"])
def test_a_clip_for_other_legs_is_a_warning(tmp_path, leg, words, channels):
    (warning,) = warnings_of(tmp_path, biped(), biped(leg, take=channels), "dance.glb")
    assert warning.startswith(f"dance.glb: it was made for legs {words} than those of hero.glb")


@pytest.mark.parametrize(("leg", "channels"), [(0.91, GLIDE), (1.1, SWING)], ids=["nearly alike", "rotations only"])
def test_a_clip_that_fits_is_not(tmp_path, leg, channels):
    assert warnings_of(tmp_path, biped(), biped(leg, take=channels)) == []


@pytest.mark.parametrize(("lift", "words"), [(0.2, "0.2 m above"), (-0.15, "0.15 m below")])
def test_a_gait_off_the_floor_is_a_warning_where_no_skeleton_tells(tmp_path, lift, words):
    walk = [*steps(), moves(HIPS, [(0, lift, 0)] * 2)]
    for files in ([biped(idle=BREATHE, walk=walk)], [biped(), biped(take=walk)]):
        (warning,) = warnings_of(tmp_path, *files)
        assert f'clip "walk" keeps the feet {words} the floor' in warning


def test_a_character_may_hover_or_fly(tmp_path):
    aloft = [*steps(), moves(HIPS, [(0, 0.5, 0)] * 2)]
    assert warnings_of(tmp_path, biped(idle=aloft, walk=aloft)) == []
    assert warnings_of(tmp_path, biped(walk=steps(), Jump_Idle=aloft, fly=aloft)) == []


@pytest.mark.parametrize(("extensions", "way"), [(["VRM"], -1), (["VRMC_vrm"], 1), (["VRM", "VRMC_vrm"], 1)])
def test_only_a_vrm_0_avatar_is_turned_about(tmp_path, extensions, way):
    avatar, plain = biped(take=GLIDE), biped(take=GLIDE).load(tmp_path)
    avatar.json |= {"extensionsUsed": extensions, "extensions": {name: {} for name in extensions}}
    clip_files = avatar.write(tmp_path, "own.glb"), biped(take=GLIDE).write(tmp_path, "plain.glb")
    rig, warnings = load_quietly(avatar.write(tmp_path, "hero.vrm"), *clip_files)
    assert warnings == []
    for clip in ("take", "own", "plain"):
        np.testing.assert_allclose(rig.vertices(clip, 1), plain.vertices("take", 1) * (way, 1, way), atol=1e-6)
