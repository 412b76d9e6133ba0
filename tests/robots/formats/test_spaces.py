"""Clips from another export of the same skeleton, which keeps its up axis or unit in another place."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.collada_files import made_by, moved, node, words, write
from support.gltf_files import QUARTER_TURN, Gltf, corners
from support.kit_files import animation, collada

from robots.formats.loading import load_quietly
from robots.geometry.transforms import axis_angle, multiply, rotation_matrices

UPRIGHT, Z_UP = axis_angle((1, 0, 0), 0), axis_angle((1, 0, 0), -np.pi / 2)
POSED = [(-1, 1, 2), (-1, 2, 2), (-2, 1, 2)]
SPACES = {"applied": (UPRIGHT, 1), "Z up": (Z_UP, 1), "centimetres": (UPRIGHT, 0.01), "both": (Z_UP, 0.01)}


def export(turn=UPRIGHT, scale=1, spine=(0, 1, 0)):
    """Hips 1 m up, with a triangle on a head 1 m above them, under an armature that holds `turn` and `scale`."""
    back = turn * (-1, -1, -1, 1)
    start, end = (np.array([(0, 1, 0), (0, 1, 2)]) @ rotation_matrices(back).T / scale).tolist()
    file = Gltf()
    file.add("nodes", name="Armature", rotation=turn.tolist(), scale=[scale] * 3, children=[1])
    file.add("nodes", name="Hips", translation=start, rotation=back.tolist(), children=[2])
    mesh = file.mesh(np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0)]) / scale)
    file.add("nodes", name="Head", translation=(np.array(spine) / scale).tolist(), mesh=mesh)
    file.clip(
        "dive",
        (1, "translation", [0, 1], [start, end]),
        (1, "rotation", [0, 1], [back, multiply(back, np.array(QUARTER_TURN))]),
        (2, "rotation", [0], [UPRIGHT]),
    )
    return file


def played(tmp_path, character, clip):
    rig, warnings = load_quietly(character.write(tmp_path), clip.write(tmp_path, "walk.glb"))
    return corners(rig, "walk", 1), warnings


@pytest.mark.parametrize("ours", SPACES)
@pytest.mark.parametrize("theirs", SPACES)
def test_the_axes_and_unit_may_be_on_the_armature_or_in_the_bones(tmp_path, ours, theirs):
    pose, warnings = played(tmp_path, export(*SPACES[ours]), export(*SPACES[theirs]))
    assert_allclose(pose, POSED, atol=1e-5)
    assert warnings == []


@pytest.mark.parametrize("change", [{"scale": [2, 2, 2]}, {"rotation": Z_UP.tolist()}, {"rotation": [0, 1, 0, 0]}])
def test_a_character_that_was_resized_or_turned_stays_so(tmp_path, change):
    character = export()
    character.json["nodes"][0] |= change
    assert_allclose(played(tmp_path, character, export())[0], corners(character.load(tmp_path), "dive", 1), atol=1e-5)


def test_a_clip_file_with_no_rest_pose_is_taken_as_it_is(tmp_path):
    clip = export(Z_UP, 0.01)
    clip.json["nodes"] = [{"name": entry["name"]} for entry in clip.json["nodes"]]
    assert_allclose(played(tmp_path, export(Z_UP, 0.01), clip)[0], POSED, atol=1e-5)


def test_other_bones_are_a_warning(tmp_path):
    (warning,) = played(tmp_path, export(), export(spine=(1, 0, 0)))[1]
    assert "walk.glb: its bones have other lengths or directions" in warning


def test_a_mixamo_clip_without_skin_on_a_character_that_went_through_blender(tmp_path):
    """Such a clip is in centimetres, has no armature, and rests in its first frame."""
    first, last = [0.8, -0.6, 0, 0, 0.6, 0.8, 0, 90, *moved()[8:]], [0, -1, 0, 0, 1, 0, 0, 100, *moved(z=200)[8:]]
    head = node("mixamorig_Head", f'<matrix sid="matrix">{words(moved(y=100))}</matrix>')
    hips = node("mixamorig_Hips", f'<matrix sid="matrix">{words(first)}</matrix>', head)
    text = collada(
        animation("mixamorig_Hips/matrix", [0, 1], first + last, name="hips"),
        animation("mixamorig_Head/matrix", [0, 1], moved(y=100) * 2, name="head"),
        libraries=f'<asset>{made_by("COLLADA Mixamo exporter")}<unit meter="0.010000"/></asset>'
        f"<library_visual_scenes><visual_scene>{hips}</visual_scene></library_visual_scenes>",
    )
    rig, warnings = load_quietly(export(Z_UP, 0.01).write(tmp_path), write(tmp_path, text, "walk.dae"))
    assert_allclose(corners(rig, "walk", 1), POSED, atol=1e-5)
    assert warnings == []
