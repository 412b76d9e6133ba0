import numpy as np
import pytest
from support.mjcf_files import WEDGE, box_stl, load, mjcf, png, write

import robots
from robots.rig.material import srgb_to_linear

RED, BLUE = (255, 0, 0), (0, 0, 255)


def bodies(**geoms):
    inner = "".join(f'<body name="{name}"><geom {attributes}/></body>' for name, attributes in geoms.items())
    return f'<body name="base">{inner}</body>'


def triangles_of(rig, part):
    return np.flatnonzero(rig.mesh.triangle_parts == rig.parts.index(part))


def material_of(rig, part):
    return rig.mesh.materials[rig.mesh.triangle_materials[triangles_of(rig, part)[0]]]


def test_sizes_are_radii_and_half_lengths(tmp_path):
    geoms = {
        "sphere": ('size="2"', (2, 2, 2)),
        "capsule": ('type="capsule" size="1" fromto="-3 0 0 3 0 0"', (4, 1, 1)),
        "cylinder": ('type="cylinder" size="1 3"', (1, 3, 1)),
        "ellipsoid": ('type="ellipsoid" size="1 2 3"', (1, 3, 2)),
        "box": ('type="box" size="1 2 3"', (1, 3, 2)),
        "mesh": ('type="mesh" mesh="block"', (1, 3, 2)),
        "fitted": ('type="box" mesh="block"', (1, 3, 2)),
    }
    text = mjcf(bodies(**{name: geom for name, (geom, _) in geoms.items()}), '<asset><mesh file="block.stl"/></asset>')
    rig, _ = load(tmp_path, text, **{"block.stl": box_stl((2, 4, 6))})
    for name, (_, reach) in geoms.items():
        corners = rig.vertices()[rig.mesh.triangles[triangles_of(rig, name)]].reshape(-1, 3)
        assert np.allclose([corners.max(0), -corners.min(0)], reach, atol=0.03), name
    normals = rig.mesh.normals[rig.mesh.triangles[triangles_of(rig, "mesh")]]
    assert np.allclose(np.abs(normals).max(-1), 1, atol=1e-4)  # its edges stay sharp


def test_only_what_mujoco_shows_of_the_robot_is_drawn(tmp_path):
    robot = bodies(
        seen='size="1" group="2"',
        collision='size="1" group="3"',
        clear='size="1" rgba="1 1 1 0"',
        glass='size="1" material="glass"',
        floor='type="plane" size="1 1 1"',
    )
    assets = '<asset><material name="glass" rgba="1 1 1 0"/><hfield file="absent.png" size="1 1 1 1"/></asset>'
    rig, warnings = load(tmp_path, mjcf('<geom size="9"/><geom type="hfield" hfield="absent"/>' + robot, assets))
    assert rig.parts == ("seen",) and warnings == []


def test_collision_shapes_are_drawn_when_there_are_no_others(tmp_path):
    assert load(tmp_path, mjcf(bodies(only='size="1" group="3"')))[0].parts == ("only",)


def test_colours_materials_and_textures(tmp_path):
    assets = """<compiler texturedir="art"/><default><default class="flat"><texture type="2d"/></default></default>
    <asset><mesh file="wedge.obj"/><model file="child.xml"/>
      <texture file="flag.png" class="flat"/><texture name="cube" file="flag.png"/><texture file="absent.png"/>
      <texture name="checks" builtin="checker" rgb1="1 0 0" rgb2="0 1 0" width="60000" height="60000"/>
      <material name="paint" rgba="0.2 0.4 0.6 1" emission="0.5" metallic="1" roughness="0.25"/>
      <material name="flag" texture="flag" texrepeat="2 1"/><material name="cube" texture="cube"/>
      <material name="checks"><layer role="rgb" texture="checks"/></material><material name="lost" texture="absent"/>
    </asset>"""
    child = mjcf(
        '<body name="child"><geom size="1" material="paint"/></body>',
        '<asset><texture name="flag" builtin="flat" rgb1="0 1 1"/><material name="paint" texture="flag"/></asset>',
    )
    robot = bodies(
        plain='size="1" rgba="1 0.5 0 1"',
        overridden='size="1" material="paint" rgba="0 1 0 1"',
        flag='type="mesh" mesh="wedge" material="flag"',
        **{name: f'size="1" material="{name}"' for name in ("paint", "cube", "checks", "lost")},
    )
    files = {"wedge.obj": WEDGE, "art/flag.png": png([[RED], [BLUE]]), "child.xml": child}
    rig, warnings = load(tmp_path, mjcf(robot + '<attach model="MuJoCo Model" prefix="c/"/>', assets), **files)
    colors = {"plain": srgb_to_linear((1, 0.5, 0)), "paint": srgb_to_linear((0.2, 0.4, 0.6)), "overridden": (0, 1, 0)}
    colors |= {"cube": (0.5, 0, 0.5), "checks": (0.5, 0.5, 0), "lost": (1, 1, 1), "c/child": (0, 1, 1)}
    for part, color in colors.items():
        assert np.allclose(material_of(rig, part).color[:3], color, atol=1e-6), part
    paint = material_of(rig, "paint")
    assert (paint.metallic, paint.roughness) == (1, 0.25) and np.allclose(paint.emissive, colors["paint"] / 2)
    assert len(warnings) == 1 and "absent.png" in warnings[0]
    vertices = np.unique(rig.mesh.triangles[triangles_of(rig, "flag")])
    tip = vertices[rig.vertices()[vertices, 0].argmax()]  # it has the bottom right corner of the image
    assert np.allclose(rig.mesh.uvs[tip], (2, 1))
    assert material_of(rig, "flag").texture.pixels[:, 0, :3].tolist() == [list(RED), list(BLUE)]


def test_variants_go_by_bodies_and_materials_and_keep_their_joints(tmp_path):
    text = mjcf(
        '<body name="trunk"><geom size="1" material="shell"/>'
        '<body name="arm" pos="3 0 0"><joint name="lift" type="slide"/><geom size="1"/></body></body>',
        '<asset><material name="shell"/></asset>',
    )
    rig, _ = load(tmp_path, text)
    assert [each.name for each in rig.variant(tint="shell").mesh.materials if each.asks_for_tint] == ["shell"]
    crowd = robots.Crowd(rig.variant(hide="trunk"))
    crowd.spawn([(0, 0, 0)])
    crowd.set_joints([2])
    assert crowd[0].vertices().min(0) == pytest.approx((2, 1, -1), abs=1e-5)


def test_a_robot_may_be_a_prop(tmp_path):
    path = write(tmp_path, {"shelf.xml": mjcf(bodies(top='type="box" size="1 1 0.1" pos="0 0 2"'))})
    assert robots.Prop.load(path).height_at([0.5], [0.2]) == pytest.approx([2.1])
