"""Nodes, axes and units, against plain products of matrices."""

from functools import reduce

import numpy as np
import pytest
from support import fbx_files as fbx

import robots
from robots.formats.fbx.euler import ORDERS, from_euler, to_euler

ORDER_NAMES = ("XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX")
SHIFTS = ("Lcl_Translation", "RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot", "GeometricTranslation")
TURNS = ("Lcl_Rotation", "PreRotation", "PostRotation", "GeometricRotation")


def shift(vector):
    matrix = np.eye(4)
    matrix[:3, 3] = vector
    return matrix


def turn(degrees, order="XYZ"):
    matrix = np.eye(4)
    for axis in map("XYZ".index, order):
        step, (a, b), angle = np.eye(4), ((axis + 1) % 3, (axis + 2) % 3), np.radians(degrees[axis])
        step[[a, a, b, b], [a, b, a, b]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
        matrix = step @ matrix
    return matrix


def stretch(vector):
    return np.diag([*vector, 1.0])


def moved(*matrices):
    return (np.c_[fbx.TRIANGLE, np.ones(3)] @ reduce(np.matmul, matrices).T)[:, :3]


def played(rig, time, clip="wave"):
    crowd = robots.Crowd(rig)
    crowd.spawn([(0, 0, 0)])
    crowd.play_animation(clip, 0, False, start=time)
    return crowd[0].vertices()


def chain(v, order):
    return [
        *(shift(v[name]) for name in ("Lcl_Translation", "RotationOffset", "RotationPivot")),
        *(turn(v["PreRotation"]), turn(v["Lcl_Rotation"], order), turn(v["PostRotation"]).T),
        *(shift(-v["RotationPivot"]), shift(v["ScalingOffset"]), shift(v["ScalingPivot"])),
        *(stretch(v["Lcl_Scaling"]), shift(-v["ScalingPivot"])),
        *(shift(v["GeometricTranslation"]), turn(v["GeometricRotation"]), stretch(v["GeometricScaling"])),
    ]


@pytest.mark.parametrize("order", range(6))
def test_the_whole_transform_at_rest_and_in_a_take(tmp_path, order):
    dice = np.random.default_rng(order)
    v = {name: dice.uniform(-2, 2, 3) for name in (*SHIFTS, "Lcl_Scaling", "GeometricScaling")}
    v |= {name: dice.uniform(-180, 180, 3) for name in TURNS}
    file = fbx.File()
    node = file.node("box", RotationOrder=order, RotationActive=1, **v)
    file.mesh(node)
    _, layer = file.take()
    file.animate(layer, node, "Lcl Rotation", X={0: 0, 1: 400}, Z={0: 10, 0.25: 10, 0.75: -50})
    file.animate(layer, node, "Lcl Scaling", held=(9, 2, 3), X={0: 1, 1: 2})
    rig = file.load(tmp_path, encoding=fbx.ENCODINGS[order % 3])
    assert rig.vertices() == pytest.approx(moved(*chain(v, ORDER_NAMES[order])), abs=1e-5)
    v |= {"Lcl_Rotation": (200, v["Lcl_Rotation"][1], -20), "Lcl_Scaling": (1.5, 2, 3)}
    assert rig.vertices("wave", 0.5) == pytest.approx(moved(*chain(v, ORDER_NAMES[order])), abs=1e-5)


def test_the_template_supplies_what_a_node_leaves_out(tmp_path):
    file = fbx.File()
    file.templates["Model"] = {"RotationActive": 0, "Lcl_Translation": (0, 5, 0)}
    file.mesh(file.node("box", RotationOrder=5, PreRotation=(90, 0, 0), Lcl_Rotation=(10, 20, 30)))
    assert file.load(tmp_path).vertices() == pytest.approx(moved(shift((0, 5, 0)), turn((10, 20, 30))), abs=1e-6)


def test_children_ignore_the_geometric_transform(tmp_path):
    file = fbx.File()
    file.mesh(file.node("child", file.node("parent", GeometricTranslation=(5, 0, 0))))
    assert file.load(tmp_path).vertices() == pytest.approx(np.array(fbx.TRIANGLE))


def arm(inheritance, scale, keyed):
    file = fbx.File()
    upper = file.node("upper", Lcl_Rotation=(0, 30, 0), Lcl_Scaling=(1, 1, 1) if keyed else scale)
    file.mesh(file.node("lower", upper, InheritType=inheritance, Lcl_Translation=(1, 2, 0), Lcl_Rotation=(0, 0, 40)))
    keys = {axis: {0: 1 if keyed else size, 1: size} for axis, size in zip("XYZ", scale, strict=True)}
    file.animate(file.take()[1], upper, "Lcl Scaling", **keys)
    return file


@pytest.mark.parametrize("keyed", [False, True])
@pytest.mark.parametrize("scale", [(2, 2, 2), (3, 1, 0.5)])
@pytest.mark.parametrize("inheritance", [0, 1, 2])
def test_each_way_of_inheriting_scale_plays_without_shear(tmp_path, inheritance, scale, keyed):
    size, bend = stretch(scale), turn((0, 0, 40))
    tail = [bend @ size, size @ bend, bend][inheritance]
    expected = moved(turn((0, 30, 0)), shift(np.multiply(scale, (1, 2, 0))), tail)
    rig = arm(inheritance, scale, keyed).load(tmp_path)
    assert played(rig, 1) == pytest.approx(expected, abs=1e-4)
    assert keyed or rig.vertices() == pytest.approx(expected, abs=1e-6)
    assert ("upper unscaled" in rig.skeleton.names) == (inheritance != 1 and scale != (2, 2, 2))


def test_a_clip_file_compensates_as_far_as_the_character_allows(tmp_path):
    uneven = arm(2, (3, 1, 0.5), keyed=True).write(tmp_path / "uneven.fbx")
    even = arm(2, (2, 2, 2), keyed=True).write(tmp_path / "even.fbx")
    assert played(robots.load(uneven, even), 1, "even") == pytest.approx(played(robots.load(even), 1), abs=1e-4)
    with pytest.warns(UserWarning, match='below "upper" compensate for an uneven scale'):
        robots.load(arm(2, (2, 2, 2), keyed=False).write(tmp_path / "scaled.fbx"), uneven)


@pytest.mark.parametrize("inheritance", [0, 2])
@pytest.mark.parametrize("prefix", ["", "rig:"])
def test_a_character_gains_the_helper_that_a_clip_file_needs(tmp_path, inheritance, prefix):
    files = {"even": (2, 2, 2), "uneven": (3, 1, 0.5), "again": (1, 2, 3)}
    paths = [
        arm(inheritance, scale, keyed=True).write(tmp_path / f"{name}.fbx", "ascii") for name, scale in files.items()
    ]
    paths[1].write_text(paths[1].read_text().replace("Model::", f"Model::{prefix}"))
    rig = robots.load(*paths)
    assert rig.skeleton.names.count("upper unscaled") == 1
    for clip, path in zip(rig.animations, paths, strict=True):
        assert played(rig, 1, clip) == pytest.approx(played(robots.load(path), 1), abs=1e-4)


@pytest.mark.parametrize(
    ("right", "up", "front"), [("+X", "+Z", "-Y"), ("-X", "+Y", "-Z"), ("+Z", "-X", "-Y"), ("+X", "+Y", "-Z")]
)
def test_any_axes_end_with_y_up_and_the_front_toward_z(tmp_path, right, up, front):
    settings, axes = {"UnitScaleFactor": 2.54}, np.zeros((3, 3))
    for row, (name, (sign, axis)) in enumerate({"CoordAxis": right, "UpAxis": up, "FrontAxis": front}.items()):
        settings |= {name: "XYZ".index(axis), f"{name}Sign": int(f"{sign}1")}
        axes[row, "XYZ".index(axis)] = int(f"{sign}1")
    file = fbx.File(**settings)
    node = file.node("box")
    file.mesh(node, vertices=fbx.TRIANGLE @ axes)
    file.animate(file.take()[1], node, "Lcl Translation", **{front[1]: {0: 0, 1: int(f"{front[0]}10")}})
    assert played(file.load(tmp_path), 1) == pytest.approx(0.0254 * moved(shift((0, 0, 10))), abs=1e-6)


def test_blenders_clips_fit_whichever_way_it_stored_the_unit(tmp_path):
    paths = []
    for name, factor in (("metres", 1), ("centimetres", 100)):
        file = fbx.File("Blender (stable FBX IO)", UnitScaleFactor=100 / factor)
        armature = file.node("Armature", Lcl_Scaling=[factor] * 3)
        file.mesh(file.node("bone", armature, Lcl_Translation=(0, 1, 0)))
        _, layer = file.take()
        file.animate(layer, armature, "Lcl Translation", X={0: 0, 1: 3 * factor})
        file.animate(layer, armature, "Lcl Scaling", Y={0: factor, 1: 2 * factor})
        paths.append(file.write(tmp_path / f"{name}.fbx"))
    expected = moved(shift((3, 2, 0)), stretch((1, 2, 1)))
    assert played(robots.load(*paths), 1, "centimetres") == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("order", ORDERS.values())
def test_angles_survive_the_trip_through_quaternions(order):
    angles = np.random.default_rng(0).uniform(-360, 360, (200, 3))
    angles[:20, order[1]] = np.tile([90, -90], 10)
    turns = from_euler(angles, order)
    assert np.abs((from_euler(to_euler(turns, order), order) * turns).sum(1)) == pytest.approx(1)
