import pickle
from dataclasses import fields

import numpy as np
import pytest
from support import collada_files as dae
from support import directx_files as x
from support.gltf_files import TRIANGLE, Gltf, arm, corners
from support.outfits import dressed
from support.rigs import chain, crowd_at

import robots
from robots.character.bounds import rig_bounds
from robots.character.variants import primitives_of
from robots.rig.mesh import Mesh


@pytest.fixture
def knight(tmp_path):
    return dressed().load(tmp_path)


def tinted(rig):
    return {part for (part, _), takes in primitives_of(rig.mesh).items() if takes}


def test_a_gltf_part_is_named_by_its_node_or_else_its_mesh(tmp_path):
    file = Gltf()
    mesh = file.mesh()
    file.json["meshes"][mesh]["name"] = "Cube.001"
    for members in ({"name": "Hat"}, {}, {"name": "Hat"}):
        file.add("nodes", mesh=mesh, **members)
    file.shape()
    rig = file.load(tmp_path)
    assert rig.parts == ("Hat", "Cube.001", "node_3")
    assert len(rig.variant(hide="Hat").mesh.triangles) == 2


def test_meshes_that_share_a_collada_node_keep_their_own_names(tmp_path):
    scene = dae.node("hand", dae.instance("sword"), dae.instance("shield")) + dae.node("Hat", dae.instance("sword"))
    text = dae.document(scene, geometries=dae.geometry(name="sword") + dae.geometry(name="shield"))
    assert robots.load(dae.write(tmp_path, text)).parts == ("sword", "shield", "Hat")


def test_meshes_that_share_a_frame_or_have_no_named_one_keep_their_own_names(tmp_path):
    hand = x.frame("hand", x.mesh(name="sword"), x.mesh(name="shield"), x.mesh())
    blocks = [hand, x.frame("Hat", x.mesh(name="mesh_1")), x.frame("", x.mesh(name="cape")), x.mesh(name="boots")]
    assert x.load(tmp_path, blocks).parts == ("sword", "shield", "hand", "Hat", "cape", "boots")


def test_a_kits_parts_are_its_bones(rig):
    assert {"head", "left_wrist"} < set(rig.parts) <= set(rig.skeleton.names)


@pytest.mark.parametrize(
    ("hide", "left"),
    [
        ("Cape", ("Body", "Round_Shield", "Long Sword [1]")),
        (["*Shield", "?ape"], ("Body", "Long Sword [1]")),
        ("[BC]*", ("Round_Shield", "Long Sword [1]")),
        ("steel", ("Body", "Cape")),
        ("Long Sword [1]", ("Body", "Cape", "Round_Shield")),
        ("long sword [1]", ("Body", "Cape", "Round_Shield")),
        ("*SHIELD", ("Body", "Cape", "Long Sword [1]")),
        ("C*", ("Body", "Round_Shield", "Long Sword [1]")),  # not "cloth", since something matches as it was typed
        (iter(["Body"]), ("Cape", "Round_Shield", "Long Sword [1]")),
    ],
)
def test_patterns(knight, hide, left):
    assert knight.variant(hide=hide).parts == left


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"hide": ["Cape", "Axe"]}, ["'Axe'", "hide", "'Round_Shield'", "'steel'"]),
        ({"tint": "Shield"}, ["'Shield'", "tint", "'Body'"]),
        ({"hide": ""}, ["''"]),
        ({"hide": "[z-a"}, ["'[z-a'"]),
        ({"hide": ["cloth", "steel"]}, ["whole character", "'Cape'"]),
        ({"hide": [3]}, ["int"]),
        ({"tint": None}, ["tint", "None"]),
    ],
)
def test_mistakes(knight, options, words):
    with pytest.raises(ValueError) as error:
        knight.variant(**options)
    assert [word for word in words if word not in str(error.value)] == []


def test_an_error_is_one_printable_line_of_bounded_length(tmp_path):
    names = ["a\n\x1b[2J", "b" * 5000, *(f"part {number}" for number in range(300))]
    with pytest.raises(ValueError, match="and 202 more") as error:
        dressed(names, ["cloth"] * len(names)).load(tmp_path).variant(hide="\r")
    assert str(error.value).isprintable() and len(str(error.value)) < 2000


def test_hidden_parts_are_gone_from_all_that_is_measured(knight):
    plain = knight.variant(hide="steel")
    assert plain.animations is knight.animations and plain.skeleton is knight.skeleton
    assert plain.vertices().max(0) == pytest.approx((3, 1, 0))
    assert crowd_at(plain)[0].vertices() == pytest.approx(plain.vertices())
    assert rig_bounds(plain).diameter < 0.6 * rig_bounds(knight).diameter
    assert [material.name for material in plain.mesh.materials] == ["cloth"]
    assert len(plain.mesh.palette_bones) == 2 and np.isfinite(plain.mesh.palette_corners).all()
    assert len(knight.parts) == 4 and len(knight.vertices()) == 16
    with pytest.raises(ValueError, match="read-only"):
        plain.mesh.positions[0] = 0


@pytest.mark.parametrize("seed", range(5))
def test_what_is_left_moves_as_it_did(seed):
    random, whole = np.random.default_rng(seed), chain(bones=6, weights=1 + seed)
    hidden = random.choice(6, random.integers(1, 6), replace=False)
    variant = whole.variant(hide=[whole.parts[part] for part in hidden], tint=whole.parts[random.integers(6)])
    kept = np.repeat(~np.isin(whole.mesh.triangle_parts, hidden), 3)
    assert corners(variant, "bend", 0.4) == pytest.approx(corners(whole, "bend", 0.4)[kept])
    assert len(np.unique(variant.mesh.triangles)) == len(variant.mesh.positions)


def test_weights_that_only_hidden_parts_had_are_dropped(tmp_path):
    file = arm()
    mesh = file.mesh(TRIANGLE, JOINTS_0=[(0, 1, 0, 0)] * 3, WEIGHTS_0=[(0.5, 0.5, 0, 0)] * 3)
    file.add("nodes", name="cuff", mesh=mesh, skin=0)
    whole = file.load(tmp_path)
    assert (whole.mesh.weights.shape, whole.variant(hide="cuff").mesh.weights.shape) == ((6, 2), (3, 1))


def test_a_shared_material_is_split_and_keeps_its_very_texture(knight):
    variant = knight.variant(tint="Cape")
    body, cape = (variant.mesh.materials[slot] for slot in variant.mesh.triangle_materials[[0, 2]])
    assert (body.name, body.asks_for_tint, cape.name, cape.asks_for_tint) == ("cloth", False, "cloth", True)
    assert body.texture is cape.texture is knight.mesh.materials[0].texture
    assert tinted(knight) == set(knight.parts)


def test_variants_of_variants(knight):
    first = knight.variant(hide="*Shield", tint="Cape")
    assert tinted(first.variant(hide="Body")) == {"Cape"}
    assert tinted(first.variant(tint="steel")) == {"Long Sword [1]"}
    assert first.variant(hide="Body").parts == ("Cape", "Long Sword [1]")
    assert first.variant().parts == first.parts
    assert tinted(pickle.loads(pickle.dumps(first))) == {"Cape"}
    with pytest.raises(ValueError, match="Shield"):
        first.variant(hide="*Shield")


def test_hiding_all_that_is_tinted_does_not_tint_the_rest(knight, rig):
    assert not tinted(knight.variant(hide="Cape", tint="Cape"))
    assert not tinted(knight.variant(tint="Cape").variant(hide="Cape").variant(hide="Body"))
    assert not tinted(rig.variant(hide="tint_panel"))


def test_tint_overrides_materials_that_ask_by_name(rig):
    assert tinted(rig.variant(tint="antenna")) == {"antenna"}


def test_a_mesh_made_without_parts_is_one_part(knight):
    mesh = Mesh(*(getattr(knight.mesh, field.name) for field in fields(Mesh)[:11]))
    made = robots.Rig("mine", knight.skeleton, mesh, knight.animations)
    assert made.parts == ("mesh",) and len(made.variant(hide="steel").mesh.triangles) == 4
