"""The kit's three file formats, as text."""

import numpy as np
from numpy.typing import ArrayLike

from .figure import ROOT
from .robot_body import BONES, Material, Piece
from .rotations import Floats
from .take import RATE, Take

CENTIMETRES = 100  # in a metre
MESH_UNITS = 10


def _numbers(values: ArrayLike, decimals: int, separator: str = " ") -> str:
    rounded = np.round(np.ravel(values), decimals) + 0.0  # adding zero turns -0.0 into 0.0
    return separator.join(f"{value:.{decimals}f}" for value in rounded)


def hierarchy_text() -> str:
    return "".join(
        f'"{name}"\n"{bone.parent}"\n{_numbers(bone.offset * CENTIMETRES, 2, ", ")}\n' for name, bone in BONES.items()
    )


def _x_array(items: list[str]) -> str:
    return f"  {len(items)};\n  " + ",\n  ".join(items) + ";\n"


def _x_vectors(rows: Floats) -> str:
    return _x_array([_numbers(row, 4, ";") + ";" for row in rows])


def _x_material(material: Material) -> str:
    return (
        f"  Material {material.name} {{\n"
        f"   {_numbers([*material.color, 1], 2, ';')};;\n"
        f"   {material.power:.1f};\n"
        f"   {_numbers([material.specular] * 3, 2, ';')};;\n"
        f"   {_numbers(material.emissive, 2, ';')};;\n"
        "  }\n"
    )


def mesh_text(bone: str, pieces: list[Piece]) -> str:
    """One bone's pieces as a DirectX text mesh."""
    materials = list(dict.fromkeys(material for material, _ in pieces))
    faces, face_materials, first = [], [], 0
    for material, solid in pieces:
        faces += [f"3;{a},{b},{c};" for a, b, c in solid.triangles + first]
        face_materials += [str(materials.index(material))] * len(solid.triangles)
        first += len(solid.points)
    points = np.concatenate([solid.points for _, solid in pieces])
    normals = np.concatenate([solid.normals for _, solid in pieces])
    return (
        f"xof 0303txt 0032\n\nMesh {bone} {{\n{_x_vectors(points * MESH_UNITS)}{_x_array(faces)}"
        f" MeshNormals {{\n{_x_vectors(normals)}{_x_array(faces)} }}\n"
        f" MeshMaterialList {{\n  {len(materials)};\n{_x_array(face_materials)}"
        f"{''.join(map(_x_material, materials))} }}\n}}\n"
    )


def _source(name: str, kind: str, text: str, parameters: list[str]) -> str:
    count, stride = len(text.split()), len(parameters)
    array = "Name_array" if kind == "name" else "float_array"
    accessor = "".join(f'<param name="{parameter}" type="{kind}"/>' for parameter in parameters)
    return f"""\
      <source id="{name}">
        <{array} id="{name}-array" count="{count}">{text}</{array}>
        <technique_common>
          <accessor source="#{name}-array" count="{count // stride}" stride="{stride}">{accessor}</accessor>
        </technique_common>
      </source>
"""


def _animation(bone: str, target: str, values: Floats, parameters: list[str]) -> str:
    name = f"{bone}-{target.removesuffix('.ANGLE')}"
    sources = (
        _source(f"{name}-input", "float", _numbers(np.arange(len(values)) / RATE, 6), ["TIME"])
        + _source(f"{name}-output", "float", _numbers(values, 2), parameters)
        + _source(f"{name}-interpolation", "name", " ".join(["LINEAR"] * len(values)), ["INTERPOLATION"])
    )
    return f"""\
    <animation id="{name}">
{sources}\
      <sampler id="{name}-sampler">
        <input semantic="INPUT" source="#{name}-input"/>
        <input semantic="OUTPUT" source="#{name}-output"/>
        <input semantic="INTERPOLATION" source="#{name}-interpolation"/>
      </sampler>
      <channel source="#{name}-sampler" target="{bone}/{target}"/>
    </animation>
"""


def _node(name: str, indent: str) -> str:
    children = "".join(_node(child, indent + "  ") for child, bone in BONES.items() if bone.parent == name)
    return f"""\
{indent}<node id="{name}" name="{name}" sid="{name}" type="JOINT">
{indent}  <translate sid="translate">{_numbers(BONES[name].offset * CENTIMETRES, 2)}</translate>
{indent}  <rotate sid="rotateZ">0 0 1 0</rotate>
{indent}  <rotate sid="rotateY">0 1 0 0</rotate>
{indent}  <rotate sid="rotateX">1 0 0 0</rotate>
{children}{indent}</node>
"""


def clip_text(take: Take) -> str:
    """A clip as a Collada 1.4.1 document. The dates that the schema requires are fixed, so builds repeat."""
    animations = [_animation(ROOT, "translate", (BONES[ROOT].offset + take.shift) * CENTIMETRES, ["X", "Y", "Z"])]
    for bone, angles in take.angles.items():
        for axis, values in zip("XYZ", angles.T, strict=True):
            if np.round(values, 2).any():
                animations.append(_animation(bone, f"rotate{axis}.ANGLE", values, ["ANGLE"]))
    return f"""\
<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
  <asset>
    <contributor><authoring_tool>python -m assets.builder</authoring_tool></contributor>
    <created>1970-01-01T00:00:00Z</created>
    <modified>1970-01-01T00:00:00Z</modified>
    <unit name="centimeter" meter="0.01"/>
    <up_axis>Y_UP</up_axis>
  </asset>
  <library_animations>
{"".join(animations)}\
  </library_animations>
  <library_visual_scenes>
    <visual_scene id="robot">
{_node(ROOT, " " * 6)}\
    </visual_scene>
  </library_visual_scenes>
  <scene><instance_visual_scene url="#robot"/></scene>
</COLLADA>
"""
