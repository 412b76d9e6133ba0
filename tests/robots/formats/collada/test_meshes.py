import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.collada_files import SQUARE, document, geometry, instance, moved, node, primitive, read, words, write
from support.kit_files import source

import robots
from robots.geometry.surface import face_normals

CORNERS = np.reshape(SQUARE, (4, 3))


def areas(part):
    """Signed, as seen from +Z."""
    return face_normals(part.positions, part.triangles)[:, 2] / 2


def vertices(tmp_path, text):
    return robots.load(write(tmp_path, text)).vertices()


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("triangles", "<p>0 1 2</p><p>0 2 3</p>"),
        ("polylist", "<vcount>2 4</vcount><p>0 1 0 1 2 3</p>"),
        ("polygons", "<p>0 1 2 3</p>"),
        ("tristrips", "<p>0 1 3 2</p>"),
        ("trifans", "<p>0 1 2 3</p>"),
    ],
)
def test_every_primitive_faces_the_same_way(tmp_path, kind, body):
    (part,) = read(tmp_path, document(geometries=geometry(primitive(kind, body)))).parts
    assert_allclose(areas(part), [0.5, 0.5])


@pytest.mark.parametrize(
    ("outline", "area"),
    [([(0, 0), (2, 1), (0, 2), (1, 1)], 1), ([(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)], 7)],
)
def test_concave_polygons_are_covered_once_from_any_first_corner(tmp_path, outline, area):
    size = len(outline)
    rings = "".join(f"<p>{words(np.roll(range(size), shift))}</p>" for shift in range(size))
    mesh = geometry(primitive("polygons", rings), np.pad(outline, ((0, 0), (0, 1))).ravel())
    found = areas(read(tmp_path, document(geometries=mesh)).parts[0]).reshape(size, -1)
    assert_allclose(np.abs(found).sum(1), area)
    assert (found >= 0).all()


def test_holes_are_a_warning_and_lines_and_cameras_a_note(tmp_path):
    faces = primitive("polygons", "<ph><p>0 1 2 3</p><h>0 1 2</h></ph>") + primitive("lines", "<p>0 1</p>")
    model = read(
        tmp_path, document(node("a", instance(), '<instance_camera url="#gone"/>'), geometries=geometry(faces))
    )
    assert "holes" in model.warnings[0]
    assert model.ignored == ["hero.dae: cameras", "hero.dae: lines"]


def test_inputs_under_vertices_and_with_their_own_indices(tmp_path):
    faces = primitive(body="<p>0 9 0 1 9 0 2 9 1</p>", inputs='<input semantic="COLOR" source="#c" offset="2"/>')
    sources = source("n", [0, 0, 1] * 3 + [0, 1, 0], 3) + source("c", [1, 0, 0, 0, 0.5, 0.5, 0.5, 0], 4)
    mesh = geometry(faces, sources=sources, shared='<input semantic="NORMAL" source="#n"/>')
    (part,) = read(tmp_path, document(geometries=mesh)).parts
    assert_allclose(part.normals, [(0, 0, 1)] * 3)
    assert_allclose(part.colors, [(1, 0, 0, 1), (1, 0, 0, 1), (0.214, 0.214, 0.214, 1)], atol=1e-3)


@pytest.mark.parametrize("word", ["1.#QNAN0", "-1.#IND00", "-nan(ind)", "NaN", "1.#INF"])
def test_normals_that_are_not_numbers_are_computed(tmp_path, word):
    normals = source("n", [0, 0, 1] * 3 + [word] * 3, 3)
    mesh = geometry(sources=normals, shared='<input semantic="NORMAL" source="#n"/>')
    assert_allclose(robots.load(write(tmp_path, document(geometries=mesh))).mesh.normals, [(0, 0, 1)] * 4)


@pytest.mark.parametrize(
    "changes",
    [
        {'count="4" stride="3"': 'count="4"'},
        {'count="4" stride="3"': 'count="12" stride="3"'},
        {'count="4" stride="3"': 'count="12" stride="1"'},
        {"mesh-positions": "my mesh: positions"},
        {'"#mesh"': '"#my%20mesh"', 'id="mesh"': 'id="my mesh"'},
        {'id="body"': 'id="mesh"'},
        {'name="body"': 'name="b\x01o&#x2;d & y"'},
        {">0 0 0 1 0 0 1": ">0,0 0,000 0 1,00 0 <!-- a -- b --> 0 1"},
        {">0 0 0 1 0 0 1": ">0, 0, 0, 1, 0, 0, 1"},
        {"2005/11": "2008/03"},
        {' xmlns="http://www.collada.org/2005/11/COLLADASchema"': ""},
        {'<instance_visual_scene url="#scene"/>': ""},
    ],
    ids=str,
)
def test_habits_of_exporters(tmp_path, changes):
    text = document()
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    assert_allclose(vertices(tmp_path, text), CORNERS)


def test_an_accessor_skips_its_offset_and_unnamed_params(tmp_path):
    padded = [9, *np.insert(CORNERS, 1, 9, axis=1).ravel()]
    params = '<param name="X"/><param/><param name="Y"/><param name="Z"/></accessor>'
    text = document(geometries=geometry(positions=padded)).replace(
        '"5" stride="3"/>', f'"4" stride="4" offset="1">{params}'
    )
    assert_allclose(vertices(tmp_path, text), CORNERS)


def test_geometries_that_repeat_an_id_keep_their_own_sources(tmp_path):
    meshes = geometry() + geometry(positions=np.multiply(SQUARE, 2), name="big").replace("big-", "mesh-")
    assert_allclose(vertices(tmp_path, document(node("a", instance("big")), geometries=meshes)), 2 * CORNERS)


@pytest.mark.parametrize(("axis", "corner"), [("X", (-1, 1, 3)), ("Y", (1, 1, 3)), ("Z", (1, 3, -1))])
def test_unit_and_up_axis(tmp_path, axis, corner):
    asset = f'<unit meter="0,5"/><up_axis> {axis}_UP </up_axis>'
    text = document(node("a", "<translate>0 0 3</translate>", instance()), asset=asset)
    assert_allclose(vertices(tmp_path, text)[2], np.divide(corner, 2), atol=1e-9)


@pytest.mark.parametrize(
    ("transforms", "corner"),
    [
        ("<scale>2 1 1</scale><rotate>0 0 1 90</rotate><translate>1 0 0</translate>", (-2, 2, 0)),
        (f"<matrix>{words(moved(z=2)[:12])} 0 0 0 0</matrix>", (1, 1, 2)),
        ("<lookat>5 0 0 0 0 0 0 1 0</lookat>", (5, 1, -1)),
        ("<skew>45 0 1 0 1 0 0</skew>", (2, 1, 0)),
    ],
)
def test_transforms(tmp_path, transforms, corner):
    model = read(tmp_path, document(node("a", transforms, instance())))
    assert_allclose(model.nodes[0].matrix @ (1, 1, 0, 1), (*corner, 1), atol=1e-9)


def test_a_library_node_is_drawn_at_every_instance(tmp_path):
    scene = "".join(node(f"at{z}", f'<translate>0 0 {z}</translate><instance_node url="#prop"/>') for z in (1, 2))
    rig = robots.load(write(tmp_path, document(scene, nodes=node("prop", instance()))))
    assert rig.skeleton.names == ("at1", "prop", "at2", "prop")
    assert_allclose(rig.vertices()[:, 2], [1] * 4 + [2] * 4)
    assert len(rig.mesh.materials) == 1
