"""Files laid out as Mixamo's downloads are: a character with skin, and a clip without."""

import numpy as np
from numpy.testing import assert_allclose
from support.collada_files import (
    SQUARE,
    document,
    effect,
    geometry,
    instance,
    made_by,
    moved,
    node,
    png,
    primitive,
    skin,
    words,
    write,
)
from support.kit_files import animation, source

import robots

ASSET = made_by("COLLADA Mixamo exporter") + '<unit meter="0.010000"/><up_axis>Y_UP</up_axis>'
TURNED = [0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 50, 0, 0, 0, 1]
PARAMS = (
    '<newparam sid="map-surface"><surface type="2D"><init_from>map-image</init_from></surface></newparam>'
    '<newparam sid="map-sampler"><sampler2D><source>map-surface</source></sampler2D></newparam>'
)
MAP = '<texture texture="map-sampler" texcoord="CHANNEL0"/>'
SLOTS = (
    f'<diffuse>{MAP}</diffuse><specular>{MAP}</specular><transparent opaque="RGB_ZERO">{MAP}</transparent>'
    "<transparency><float>1.000000</float></transparency>"
)


def download(hips, others="", **libraries):
    """Bones rest in the first of the keys in `hips`. Params have no names, and a stride of 1 is left out."""
    head = node("mixamorig_Head", f'<matrix sid="matrix">{words(moved(y=100))}</matrix>')
    scene = node("mixamorig_Hips", f'<matrix sid="matrix">{words(hips[0])}</matrix>', head) + others
    keys = animation("mixamorig_Hips/matrix", np.arange(len(hips)) / 30, np.ravel(hips))
    text = document(scene, asset=ASSET, animations=keys, **libraries)
    text = text.replace(' stride="16"/>', ' stride="16"><param type="float4x4"/></accessor>')
    return text.replace(' stride="1"/>', '><param type="float"/></accessor>')


def test_a_character_with_skin_and_a_clip_without(tmp_path):
    (tmp_path / "textures").mkdir()
    (tmp_path / "textures" / "map.png").write_bytes(png([[(9, 9, 9, 255), (9, 9, 9, 0)]]))
    square = np.reshape(SQUARE, (4, 3))
    faces = primitive(inputs='<input semantic="TEXCOORD" source="#uv" offset="0" set="0"/>')
    influences = [[(0, 1)], [(0, 1)], [(1, 1)], [(1, 1)]]
    character = download(
        [moved(), moved()],
        node("Body", instance("skin", "controller", "<skeleton>#mixamorig_Hips</skeleton>")),
        images='<image id="map-image" name="map"><init_from>textures/map.png</init_from></image>',
        effects=effect(SLOTS, PARAMS),
        geometries=geometry(faces, 100 * square.ravel(), sources=source("uv", square[:, :2].ravel(), 2)),
        controllers=skin(["mixamorig_Hips", "mixamorig_Head"], [moved(), moved(y=-100)], influences),
    )
    clip = download([moved(y=-10), TURNED], effects="", materials="", geometries="")
    rig = robots.load(write(tmp_path, character), write(tmp_path, clip, "Walking.dae"))
    assert list(rig.animations) == ["hero", "Walking"]
    assert_allclose(rig.vertices("Walking", 1), [(0, 0, 0.5), (0, 1, 0.5), (-1, 1, 0.5), (-1, 0, 0.5)], atol=1e-9)
    (material,) = rig.mesh.materials
    assert (material.texture.pixels[0, :, 3].tolist(), material.alpha_cutoff) == ([255, 0], 0.5)
