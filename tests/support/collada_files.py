"""The text of Collada characters, for tests to write and to break."""

import io

import numpy as np
import PIL.Image
from support.kit_files import animation, source

from robots.formats.collada.reader import read_collada

SQUARE = [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0]
VERTEX = '<input semantic="VERTEX" source="#{id}-vertices" offset="0"/>'


def words(values):
    return " ".join(map(str, np.ravel(values).tolist()))


def moved(x=0, y=0, z=0):
    """The 16 numbers of a translation."""
    return [1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z, 0, 0, 0, 1]


def png(pixels):
    file = io.BytesIO()
    PIL.Image.fromarray(np.array(pixels, np.uint8)).save(file, "PNG")
    return file.getvalue()


def primitive(kind="triangles", body="<p>0 1 2 0 2 3</p>", inputs="", count=1):
    return f'<{kind} count="{count}" material="surface">{VERTEX}{inputs}{body}</{kind}>'


def geometry(faces=None, positions=SQUARE, *, name="mesh", sources="", shared="", extra=""):
    """`shared` holds more inputs for `<vertices>`."""
    return (
        f'<geometry id="{name}"><mesh>{source(f"{name}-positions", positions, 3)}{sources}'
        f'<vertices id="{name}-vertices"><input semantic="POSITION" source="#{name}-positions"/>{shared}</vertices>'
        f"{(faces or primitive()).replace('{id}', name)}</mesh>{extra}</geometry>"
    )


def mapped_square(**options):
    """A square with texture coordinates: its own x and y in set 0, and half of them in set 1."""
    uvs = np.reshape(SQUARE, (4, 3))[:, :2].ravel()
    inputs = "".join(f'<input semantic="TEXCOORD" source="#uv{n}" offset="0" set="{n}"/>' for n in (0, 1))
    return geometry(primitive(inputs=inputs), sources=source("uv0", uvs, 2) + source("uv1", uvs / 2, 2), **options)


def skin(joints, binds, influences, *, of="mesh", bind_shape=""):
    """`influences` lists each position's (joint, weight) pairs."""
    pairs = [pair for vertex in influences for pair in vertex]
    return (
        f'<controller id="skin"><skin source="#{of}"><bind_shape_matrix>{words(bind_shape)}</bind_shape_matrix>'
        f"{source('joints', joints)}{source('binds', np.ravel(binds), 16)}{source('weights', [w for _, w in pairs])}"
        '<joints><input semantic="JOINT" source="#joints"/><input semantic="INV_BIND_MATRIX" source="#binds"/></joints>'
        f'<vertex_weights count="{len(influences)}"><input semantic="JOINT" source="#joints" offset="0"/>'
        '<input semantic="WEIGHT" source="#weights" offset="1"/>'
        f"<vcount>{words([len(vertex) for vertex in influences])}</vcount>"
        f"<v>{words([(joint, n) for n, (joint, _) in enumerate(pairs)])}</v></vertex_weights></skin></controller>"
    )


def morph(weight, method="NORMALIZED"):
    """A controller that moves the geometry `mesh` towards the geometry `target`."""
    return (
        f'<controller id="morph"><morph source="#mesh" method="{method}">{source("targets", ["target"])}'
        f'{source("amounts", [weight])}<targets><input semantic="MORPH_TARGET" source="#targets"/>'
        '<input semantic="MORPH_WEIGHT" source="#amounts"/></targets></morph></controller>'
    )


def instance(url="mesh", kind="geometry", inside="", binding=""):
    return (
        f'<instance_{kind} url="#{url}">{inside}<bind_material><technique_common><instance_material symbol="surface" '
        f'target="#paint">{binding}</instance_material></technique_common></bind_material></instance_{kind}>'
    )


def node(name, *content):
    return f'<node id="{name}" name="{name}" sid="{name}">{"".join(content)}</node>'


def effect(slots="<diffuse><color>1 0.5 0 1</color></diffuse>", params="", extra=""):
    return (
        f'<effect id="effect"><profile_COMMON>{params}<technique sid="common"><phong>{slots}</phong></technique>'
        f"{extra}</profile_COMMON></effect>"
    )


def made_by(tool):
    """The content of an `<asset>`."""
    return f"<contributor><authoring_tool>{tool}</authoring_tool></contributor>"


def document(scene=None, *, asset="", **libraries):
    """A file with a square in one node, unless `scene` or a library such as `geometries` says otherwise."""
    material = '<material id="paint"><instance_effect url="#effect"/></material>'
    scene = node("body", instance()) if scene is None else scene
    libraries = {"effects": effect(), "materials": material, "geometries": geometry()} | libraries
    libraries["visual_scenes"] = f'<visual_scene id="scene">{scene}</visual_scene>' if scene else ""
    return (
        '<?xml version="1.0"?>\n<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">\n'
        f"<asset>{asset}</asset>\n"
        + "".join(f"<library_{name}>{text}</library_{name}>\n" for name, text in libraries.items() if text)
        + '<scene><instance_visual_scene url="#scene"/></scene></COLLADA>\n'
    )


BONES = node(
    "hips",
    f'<matrix sid="matrix">{words(moved())}</matrix>',
    node("head", '<translate sid="translate">0 1 0</translate><rotate sid="rotateZ">0 0 1 0</rotate>'),
)
BINDS = [moved(), moved(y=-1)]
INFLUENCES = [[(0, 1)], [(0, 1)], [(1, 1)], [(1, 1)]]


def figure(**changes):
    """A square whose top edge follows `head`, which rises by 1 in a second, and whose bottom edge follows `hips`."""
    parts = {
        "scene": BONES + node("body", instance("skin", "controller", "<skeleton>#hips</skeleton>")),
        "controllers": skin(["hips", "head"], BINDS, INFLUENCES),
        "animations": animation("head/translate.Y", [0, 1], [1, 2]),
    }
    return document(**parts | changes)


def write(folder, text, name="hero.dae"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def read(folder, text):
    """The Model of a file in `folder`."""
    return read_collada(folder / "hero.dae", text.encode())
