import numpy as np
import pytest
from support import collada_files as dae
from support.gltf_files import Gltf
from support.mesh_files import ply, stl_binary, write
from support.urdf_files import BOX, bounds, joint, link, load, material, mesh, stl, visual, z_up

import robots
from robots.formats import table
from robots.geometry import primitives
from robots.geometry.surface import face_normals
from robots.geometry.transforms import normalized

RED, GREEN, GREY = (1, 0, 0, 1), (0, 1, 0, 1), (0.6, 0.6, 0.6, 1)
OBJ = "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n"


def colors(rig):
    """By part."""
    pairs = zip(rig.mesh.triangle_parts, rig.mesh.triangle_materials, strict=True)
    return {rig.parts[part]: rig.mesh.materials[slot].color for part, slot in pairs}


def star(**contents):
    """A link for each name, on a base."""
    pairs = [(link(name, content), joint("base", name, "fixed")) for name, content in contents.items()]
    return [link("base"), *(element for pair in pairs for element in pair)]


@pytest.mark.parametrize(
    ("shape", "size"),
    [
        ('<box size="1 2 3"/>', (1, 3, 2)),
        ('<cylinder radius="1" length="5"/>', (2, 5, 2)),
        ('<capsule radius="1" length="5"/>', (2, 7, 2)),
        ('<sphere radius="2"/>', (4, 4, 4)),
    ],
)
def test_a_primitive_lies_at_its_origin(tmp_path, shape, size):
    rig = load(tmp_path, link("base", visual(shape, f'<origin xyz="1 2 3" rpy="{np.pi / 2} 0 0"/>')))
    assert bounds(rig) == pytest.approx(np.outer([-0.5, 0.5], size) + np.array([1, 2, 3]))


@pytest.mark.parametrize("scale", [(2, 3, 4), (2, -3, 4), (-1, -1, -1), (-1, -1, 2), (0.001,)])
def test_a_scaled_or_mirrored_mesh_still_faces_outward(tmp_path, scale):
    write(tmp_path, "a.STL", stl())
    rig = load(tmp_path, link("base", visual(mesh("a.STL", dae.words(scale)))))
    assert bounds(rig) == pytest.approx(np.sort([np.zeros(3), np.resize(scale, 3)], axis=0))
    points, triangles = rig.mesh.positions, rig.mesh.triangles
    faces = normalized(face_normals(points, triangles))
    assert (np.einsum("ti,ti->t", faces, points[triangles[:, 0]] - points.mean(0)) > 0).all()
    assert rig.mesh.normals[triangles[:, 0]] == pytest.approx(faces, abs=1e-6)


def test_a_mesh_keeps_its_unit_and_nodes_but_not_its_up_axis(tmp_path):
    scene = dae.node("body", "<translate>0 0 4</translate>", dae.instance())
    write(tmp_path, "a.dae", dae.document(scene, asset='<unit meter="0.5"/><up_axis>Y_UP</up_axis>'))
    write(tmp_path, "a.obj", OBJ)
    write(tmp_path, "a.ply", ply([(0, 0, 0), (1, 0, 0), (0, 2, 0)], [(0, 1, 2)]))
    (gltf := Gltf()).shape([(0, 0, 0), (1, 0, 0), (0, 2, 0)])
    gltf.write(tmp_path, "a.glb")
    found = [bounds(load(tmp_path, link("base", visual(mesh(f"a.{end}")))))[1] for end in ("dae", "obj", "ply", "glb")]
    assert np.array(found) == pytest.approx(np.array([(0.5, 0.5, 2), *[(1, 2, 0)] * 3]))


def test_an_stl_is_smooth_around_and_sharp_at_its_rims(tmp_path):
    can = primitives.cylinder(1, 2)
    write(tmp_path, "can.stl", stl_binary(can.positions[can.triangles]))
    shape = load(tmp_path, link("base", visual(mesh("can.stl")))).mesh
    assert len(shape.positions) == 4 * 24 + 2
    assert (shape.normals[shape.triangles] * can.normals[can.triangles]).sum(2).min() > 0.998


def test_a_visual_has_its_own_colour_or_the_one_that_it_names(tmp_path):
    named, inline = visual(inside=material("red")), visual(inside=material("red", "0 1 0 1"))
    early, late = visual(inside=material("leaf")), visual(inside=material("leaf", "0 255 0 0.5"))
    unknown, unseen = visual(inside=material("mauve")), visual(inside=material("", "1 1 1 0"))
    links = star(inline=inline, named=named, early=early, late=late, unknown=unknown, plain=visual(), unseen=unseen)
    rig = load(tmp_path, *links, material("red", "1 0 0 1"))
    assert colors(rig) == {"inline": GREEN, "named": RED, "early": GREEN, "late": GREEN, "unknown": GREY, "plain": GREY}
    assert all(word in " ".join(rig.notes) for word in ('"mauve"', "partial transparency", "wholly transparent"))


def test_a_mesh_with_colours_of_its_own_keeps_them(tmp_path):
    write(tmp_path, "own.dae", dae.document(effects=dae.effect("<diffuse><color>0 1 0 1</color></diffuse>")))
    write(tmp_path, "bare.dae", dae.document(dae.node("body", '<instance_geometry url="#mesh"/>')))
    write(tmp_path, "own.obj", f"mtllib own.mtl\nusemtl leaf\n{OBJ}")
    write(tmp_path, "own.mtl", "newmtl leaf\nKd 0 1 0")
    write(tmp_path, "bare.obj", OBJ)
    write(tmp_path, "bare.stl", stl())
    names = ("own.dae", "own.obj", "bare.dae", "bare.obj", "bare.stl")
    rig = load(tmp_path, *star(**{name: visual(mesh(name), material("red", "1 0 0 1")) for name in names}))
    assert colors(rig) == {name: GREEN if "own" in name else RED for name in names}


def test_textures(tmp_path):
    write(tmp_path, "pkg/skins/50% grey.png", dae.png([[(9, 8, 7)]]))
    write(tmp_path, "pkg/a.stl", stl())
    skin, gone = material("skin", "1 0 0 1", "package://pkg/skins/50% grey.png"), material("gone", "0 1 0 1", "no.png")
    links = star(box=visual(BOX, skin), cad=visual(mesh("../a.stl"), skin), lost=visual(BOX, gone))
    rig = load(tmp_path, *links, name="pkg/urdf/bot.urdf")
    assert colors(rig) == {"box": (1, 1, 1, 1), "cad": RED, "lost": GREEN}
    assert rig.mesh.materials[0].texture.pixels.tolist() == [[[9, 8, 7, 255]]] and rig.mesh.uvs.max() == 1
    assert 'texture "no.png" is not found' in rig.notes[0] and "50% grey.png" in rig.notes[1]


def test_a_file_is_read_once_and_meshes_share_a_texture(tmp_path, monkeypatch):
    write(tmp_path, "skin.png", dae.png([[(9, 8, 7)]]))
    write(tmp_path, "skin.mtl", "newmtl skin\nmap_Kd skin.png")
    for name in "ab":
        write(tmp_path, f"{name}.obj", "mtllib skin.mtl\nusemtl skin\nvt 0 0\n" + OBJ.replace("1 2 3", "1/1 2/1 3/1"))
    opened, read = [], table.read_bytes
    monkeypatch.setattr(table, "read_bytes", lambda path: opened.append(path.name) or read(path))
    rig = load(tmp_path, link("base", *(visual(mesh(name)) for name in ("a.obj", "./a.obj", "b.obj") * 9)))
    assert (opened, len(rig.mesh.materials), len(rig.mesh.triangles)) == (["a.obj", "b.obj"], 1, 27)


def test_collision_shapes_show_only_where_there_are_no_others(tmp_path):
    hull = visual('<sphere radius="3"/>', tag="collision")
    rig = load(tmp_path, link("base", hull))
    assert bounds(rig).max() == 3 and "collision shapes" in rig.notes[0]
    rig = load(tmp_path, *star(a=visual() + visual(mesh("gone.stl"), tag="collision"), b=hull))
    assert bounds(rig).max() == pytest.approx(0.5) and not rig.notes


def test_a_shape_that_cannot_be_drawn_is_named(tmp_path):
    write(tmp_path, "points.obj", "v 0 0 0")
    notes = load(tmp_path, link("base", visual(), visual("<torus/>"), visual(mesh("points.obj")))).notes
    assert '"torus"' in notes[0] and notes[1].startswith("points.obj: there are no triangles")


def test_variants_go_by_links_and_materials_and_it_is_a_prop_too(tmp_path):
    arm = link("arm", visual(inside=material("red", "1 0 0 1")))
    rig = load(tmp_path, link("base", visual()), arm, joint("base", "arm", inside='<origin xyz="0 0 2"/>'))
    assert rig.parts == ("base", "arm") and rig.variant(hide="red").parts == ("base",)
    assert rig.variant(hide="base", tint="arm").joints == ("to_arm",)
    assert z_up(robots.Prop.load(tmp_path / "bot.urdf").mesh.positions).max(0) == pytest.approx((0.5, 0.5, 2.5))
