import contextlib
import copy
import random
from xml.etree import ElementTree

import pytest
from support.collada_files import (
    BINDS,
    BONES,
    INFLUENCES,
    document,
    effect,
    figure,
    geometry,
    instance,
    mapped_square,
    morph,
    moved,
    node,
    png,
    primitive,
    skin,
    write,
)
from support.kit_files import animation

import robots
from robots.formats.loading import load_quietly


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</COLLADA>", "", "line .*cut short"),
        ("<COLLADA", '<!DOCTYPE COLLADA [<!ENTITY a "b">]><COLLADA', "DOCTYPE"),
        ("<asset>", '<asset><unit meter="0"/>', "more than 0 m"),
        ("<asset>", "<asset><up_axis>UP</up_axis>", "X_UP, Y_UP or Z_UP"),
        (">0 0 0 1 0 0 1", ">NaN 0 0 1 0 0 1", "mesh-positions.*not a usable number"),
        (">0 0 0 1 0 0 1", ">1.#QNAN 0 0 1 0 0 1", "mesh-positions.*not a usable number"),
        (">0 0 0 1 0 0 1", ">x 0 0 1 0 0 1", '"x" is not a number'),
        ('count="12"', 'count="2000000000"', "declares 2,000,000,000 numbers"),
        ('count="4" stride', 'count="2000000000" stride', "declares 2,000,000,000 x 3"),
        ('<triangles count="1"', '<triangles count="3"', "declares 3 faces, but has 2"),
        ("0 2 3</p>", "0 2 4</p>", '"mesh", <triangles>: index 4 is out of range'),
        ("0 2 3</p>", "0 2 -1</p>", "index -1 is out of range"),
        ("0 2 3</p>", "0 2 2.5</p>", "2.5 is out of range"),
        ("0 2 3</p>", "0 2</p>", "need 6 indices, but it has 5"),
        ('semantic="VERTEX"', 'semantic="OTHER"', "no VERTEX input"),
        ('url="#skin"', 'url="#gone"', '"#gone" does not exist'),
        ('url="#skin"', 'url="other.dae#skin"', "in another file"),
        ('skin source="#mesh"', 'skin source="#skin"', "cycle"),
        ("<vcount>1 1 1 1", "<vcount>1 1 2", "weights for 3 vertices, not 4"),
        ("<vcount>1 1 1 1", "<vcount>1 1 1 2000000000", "need 4,000,000,006 indices"),
        ("<v>0 0", "<v>2 0", "index 2 is out of range"),
        ("<v>0 0", "<v>0 4", "index 4 is out of range"),
        ("hips head<", "hips head tail<", "3 joints, but 2 inverse bind"),
        ("hips head<", "a b<", "none of the skin's joints"),
        ("0 1 0</translate>", "0 1</translate>", '"head", <translate>: it has 2 numbers, not 3'),
        ("translate.Y", "translate.W", "do not fit"),
        ("</translate>", '</translate><instance_node url="#hips"/>', "cycle"),
        ("</translate>", "</translate>" + "<scale>1e12 1e12 1e12</scale><rotate>1 0 0 9</rotate>" * 40, "too large"),
        ("</translate>", "</translate>" + "<node>" * 300 + "</node>" * 300, "levels of nesting"),
    ],
    ids=lambda value: value[:30],
)
def test_errors_name_the_file_place_and_cause(tmp_path, old, new, message):
    assert old in figure()
    with pytest.raises(robots.LoadError, match=rf"hero\.dae.*{message}"):
        robots.load(write(tmp_path, figure().replace(old, new)))


@pytest.mark.parametrize(("copies", "levels", "message"), [(10, 12, "bones"), (1, 300, "levels of bones")])
def test_instances_that_multiply_are_refused(tmp_path, copies, levels, message):
    nodes = "".join(node(f"n{n}", f'<instance_node url="#n{n + 1}"/>' * copies) for n in range(levels))
    text = document('<instance_node url="#n0"/>', nodes=nodes + node(f"n{levels}", instance()))
    with pytest.raises(robots.LoadError, match=f"{message} is more than the limit"):
        robots.load(write(tmp_path, text))


def test_triangles_that_multiply_are_refused(tmp_path):
    mesh = geometry(primitive(body=f"<p>{'0 1 2 ' * 10_000}</p>"))
    text = document('<instance_node url="#prop"/>' * 201, nodes=node("prop", instance()), geometries=mesh)
    with pytest.raises(robots.LoadError, match="2,010,000 triangles"):
        robots.load(write(tmp_path, text))


def test_meshes_need_a_scene(tmp_path):
    with pytest.raises(robots.LoadError, match="no <visual_scene>"):
        robots.load(write(tmp_path, document("")))


_FACES = primitive("polylist", "<vcount>4</vcount><p>0 1 3 2</p>") + primitive("tristrips", "<p>0 1 3 2</p>")
_TEXTURE = '<texture texture="sampler" texcoord="UV"><extra><repeatU>2</repeatU></extra></texture>'
EVERYTHING = figure(
    asset='<unit meter="0.5"/><up_axis>Z_UP</up_axis>',
    scene=BONES
    + node("body", instance("skin", "controller", "<skeleton>#hips</skeleton>"), '<instance_node url="#prop"/>'),
    nodes=node("prop", "<lookat>5 0 0 0 0 0 0 1 0</lookat><skew>9 0 1 0 1 0 0</skew>", instance("target")),
    images=f'<image id="image"><data>{png([[(9, 9, 9, 255), (9, 9, 9, 0)]]).hex()}</data></image>',
    effects=effect(
        f"<emission><color>0 0 0</color></emission><diffuse>{_TEXTURE}</diffuse><transparent>{_TEXTURE}</transparent>",
        '<newparam sid="sampler"><sampler2D><instance_image url="#image"/></sampler2D></newparam>',
    ),
    geometries=mapped_square() + geometry(_FACES, name="target"),
    controllers=skin(["hips", "head"], BINDS, INFLUENCES, of="morph", bind_shape=moved()) + morph(0.5),
    animations=animation("head/translate.Y", [0, 1], [1, 2], "BEZIER", tangents=([0, 1, 0.7, 2], [0.3, 1, 1, 2]))
    + animation("hips/matrix", [0, 1], moved() + moved(1), name="m"),
    animation_clips='<animation_clip name="a" start="0" end="1"/>',
)
ODD = [
    "",
    "0",
    "-1",
    "1",
    "2",
    "3",
    "16",
    "0.5",
    "1e11",
    "1e300",
    "999999999999999999",
    "nan",
    "x",
    "#",
    "1,5",
    "a/b(3)(0)",
]


def mutated(generator):
    if generator.random() < 0.2:
        data = bytearray(EVERYTHING.encode())
        start = generator.randrange(len(data))
        data[start : start + generator.choice([0, 1, 40])] = generator.randbytes(generator.randrange(3))
        return bytes(data)
    root = ElementTree.fromstring(EVERYTHING)
    for _ in range(generator.randint(1, 3)):
        element, other = generator.choices(list(root.iter()), k=2)
        action, texts = generator.randrange(7), (element.text or "").split()
        if action == 0 and len(element):
            element.remove(generator.choice(list(element)))
        elif action == 1:
            element.append(copy.deepcopy(other))
        elif action == 2:
            element.tag = other.tag
        elif action == 3:
            element.text = other.text
        elif element.attrib and (action == 4 or not texts):
            name = generator.choice(sorted(element.attrib))
            element.set(name, generator.choice([*ODD, *["#" + other.get("id", "")] * 4]))
        elif texts:
            texts[generator.randrange(len(texts))] = generator.choice(ODD)
            element.text = " ".join(texts)
    return ElementTree.tostring(root)


def test_only_load_errors_come_out_of_mutated_files(tmp_path):
    generator, whole, path = random.Random(1), write(tmp_path, EVERYTHING), tmp_path / "mutant.dae"
    assert len(load_quietly(whole)[0].mesh.triangles) == 6
    for case in range(150):
        path.write_bytes(mutated(generator))
        with contextlib.suppress(robots.LoadError):
            load_quietly(*([path] if case % 5 else [whole, path]))
