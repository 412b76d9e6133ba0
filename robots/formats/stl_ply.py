"""STL and PLY meshes, parsed by trimesh. Neither names a unit or an axis; they are taken as metres and Z up.

trimesh is given the content and never the path, so it opens no file. It is imported late, as that takes half a second.
"""

import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from robots.formats import limits
from robots.formats.errors import LoadError, printable, quoted
from robots.formats.files import ascii_start, decode
from robots.formats.images import Images
from robots.formats.model import UP_TURNS, Model, Node, Part
from robots.formats.numbers import require_finite, require_indices, unit_colors
from robots.formats.polygons import polygon_part, triangle_count
from robots.geometry.arrays import Array, Floats, Indices
from robots.rig.material import UNPAINTED, Material, Texture

# trimesh reports damage with whatever error the line that meets it happens to raise.
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, NameError, SyntaxError)
_STL_HEADER, _STL_TRIANGLE = 84, 50  # bytes
_HEADER_LINE = r"(?:format\s+\S+\s+\S+|element\s+\S+\s+\d+|property\s+(?:list\s+\w+\s+)?\w+\s+\S+)\s*"
_UV_NAMES = (("texture_u", "texture_v"), ("s", "t"), ("u", "v"))


def read_stl(path: Path, data: bytes, character: Model | None = None) -> Model:
    from trimesh.exchange.stl import load_stl_ascii, load_stl_binary

    model = Model(path.name, [Node(path.stem, -1)], turn=UP_TURNS["Z"])
    count = int.from_bytes(data[_STL_HEADER - 4 : _STL_HEADER], "little")
    size = _STL_HEADER + _STL_TRIANGLE * count
    # A binary file's header may start with "solid" too, so the word that tells them apart is a later one.
    if len(data) != size and re.match(rb"(?is)solid.*(facet|endsolid)", ascii_start(data)):
        text = re.sub(r"(?im)^[^\S\n]*((?:end)?solid).*", r"\1", decode(data))  # a name could pass for a keyword
        if not text.rstrip().lower().endswith("endsolid"):
            raise LoadError(f'{path.name}: the file is cut short; it does not end with "endsolid"')
        loaded = _parsed(load_stl_ascii, text.encode(), path.name)
    elif len(data) < size:
        raise LoadError(f"{path.name}: it is cut short, or is not an STL file; it has {len(data):,} of {size:,} bytes")
    else:
        limits.require_at_most(count, limits.TRIANGLES, "triangles", path.name)
        loaded = _parsed(load_stl_binary, data[:size], path.name)
    for solid in loaded.get("geometry", {"": loaded}).values():
        positions = require_finite(np.array(solid["vertices"], float), f"{path.name}, a vertex")
        model.parts.append(Part(0, positions, solid["faces"], UNPAINTED))
    return model


def read_ply(path: Path, data: bytes, character: Model | None = None) -> Model:
    from trimesh.exchange.ply import load_ply

    model = Model(path.name, [Node(path.stem, -1)], turn=UP_TURNS["Z"])
    content, textures = _tidy_ply(data, path.name)
    loaded = _parsed(lambda file: load_ply(file, fix_texture=False, skip_materials=True), content, path.name)
    # trimesh's own mesh loses the match between faces and their colours, so its table of elements is read instead.
    elements = loaded["metadata"]["_ply_raw"]
    vertices, faces = (_Element(elements, name, path.name) for name in ("vertex", "face"))
    polygons = faces.lists("vertex_indices") or faces.lists("vertex_index")
    if polygons is None or (positions := vertices.columns("x", "y", "z")) is None:
        return model
    corners, sizes = require_indices(polygons.numbers, len(positions), f"{path.name}, a face"), polygons.sizes
    limits.require_at_most(triangle_count(sizes), limits.TRIANGLES, "triangles", path.name)
    if sizes.min() < 3:
        model.warn("faces with fewer than 3 corners are left out; the file may be cut short")
    face = np.repeat(np.arange(len(sizes)), sizes)
    colors = None
    for element, rows in ((faces, face), (vertices, corners)):
        for prefix in ("", "diffuse_"):
            if colors is None and (rgb := element.columns(*(prefix + c for c in ("red", "green", "blue")))) is not None:
                colors = unit_colors(rgb)[rows]
    positions = require_finite(positions.astype(float), f"{path.name}, a vertex")[corners]
    normals = vertices.columns("nx", "ny", "nz")
    normals = None if normals is None else np.nan_to_num(normals.astype(float), posinf=0, neginf=0)[corners]
    uvs, images = _ply_uvs(vertices, faces, corners), Images(path, model)
    if textures and uvs is None:
        model.warn("it names a texture, but has no texture coordinates")
    numbers = faces.columns("texnumber")
    numbers = np.zeros(len(sizes), int) if numbers is None else numbers[:, 0].clip(-1, len(textures)).astype(int)
    for number in np.unique(numbers).tolist():
        pixels = images.from_reference(textures[number]) if uvs is not None and 0 <= number < len(textures) else None
        texture = None if pixels is None else Texture(textures[number], pixels)
        color = (1.0, 1.0, 1.0, 1.0) if texture or colors is not None else UNPAINTED.color
        material = Material(color=color, texture=texture, roughness=1.0)
        rows = numbers[face] == number
        part = Part(0, positions[rows], np.zeros((0, 3), int), material)
        part.normals, part.uvs, part.colors = (None if each is None else each[rows] for each in (normals, uvs, colors))
        model.parts.append(polygon_part(part, sizes[numbers == number], model))
    return model


def _parsed(parse: Callable[[io.BytesIO], dict[str, Any]], content: bytes, source: str) -> dict[str, Any]:
    try:
        return parse(io.BytesIO(content))
    except _DAMAGE as error:
        if "unexpected length" in str(error):
            cause = "it is cut short, or mixes faces of different sizes; export it as triangles, or as ASCII"
            raise LoadError(f"{source}: {cause}") from error
        raise LoadError(f"{source}: the file is broken or cut short ({printable(str(error)[:100])})") from error


def _tidy_ply(data: bytes, source: str) -> tuple[bytes, list[str]]:
    """The file as trimesh needs it, in UTF-8 with no blank lines or comments, and the textures that it names."""
    body = b""
    if re.search(rb"(?i)format\s+binary", ascii_start(data)) and (end := re.search(rb"end_header[ \t]*\r?\n", data)):
        data, body = data[: end.end()], data[end.end() :]
    text = decode(data)
    if "end_header" not in text:
        raise LoadError(f'{source}: the file is cut short; its header has no "end_header"')
    header, _, rows = text.partition("end_header")
    textures = [name.strip() for name in re.findall(r"(?im)^[^\S\n]*comment[^\S\n]+TextureFile[^\S\n]+(.+)", header)]
    lines = re.findall(r"(?m)^[^\S\n]*((?:format|element|property)\s.*)", header)
    if bad := next((line for line in lines if not re.fullmatch(_HEADER_LINE, line)), None):
        raise LoadError(f"{source}: the header has {quoted(bad)}, which is not a format, an element or a property")
    if re.search(r"element\s+face\s+0*[1-9]", header) and not re.search(r"\svertex_ind(ex|ices)\s", header):
        raise LoadError(f'{source}: its faces have no "vertex_indices" property')
    lines = ["ply", *lines, "end_header", *filter(str.strip, rows.split("\n")), ""]
    return "\n".join(lines).encode() + body, textures


class _Lists(NamedTuple):
    numbers: Array  # row after row
    sizes: Indices  # how many each row has


class _Element:
    """A PLY file's vertices or faces. trimesh keeps a binary file's as records, and a text file's as columns."""

    def __init__(self, elements: dict[str, Any], name: str, source: str) -> None:
        element = elements.get(name, {})
        self._data, self._count = element.get("data"), element.get("length", 0)
        self._types: dict[str, str] = element["properties"] if self._data is not None and self._count else {}
        self._cut_short = f"{source}: the file is broken or cut short; it lacks some of its {self._count:,} {name} rows"

    def columns(self, *names: str) -> Array | None:
        """(rows, names) properties that are one number a row, or None if the element lacks one."""
        found = [self.lists(name) for name in names]
        columns = [column.numbers for column in found if column]
        if any(len(column) != self._count for column in columns):
            raise LoadError(self._cut_short)
        return np.column_stack(columns) if len(columns) == len(names) else None

    def lists(self, name: str) -> _Lists | None:
        if name not in self._types:
            return None
        if isinstance(self._data, dict) and name not in self._data:
            raise LoadError(self._cut_short)
        rows = self._data[name]
        rows = rows["f1"] if rows.dtype.names else rows  # a binary list is a record of its length and its items
        if self._count == 1 and rows.dtype != object:
            rows = rows.reshape(1, -1)
        if rows.ndim == 0 or len(rows) != self._count:
            raise LoadError(self._cut_short)
        if rows.dtype == object:
            return _Lists(np.concatenate(list(rows)), np.array(list(map(len, rows))))
        return _Lists(rows.ravel(), np.full(self._count, rows.size // self._count))


def _ply_uvs(vertices: _Element, faces: _Element, corners: Indices) -> Floats | None:
    """Texture coordinates for each corner, which a file gives by face or by vertex."""
    if (by_face := faces.lists("texcoord")) and len(by_face.numbers) == 2 * len(corners):
        uvs = by_face.numbers.reshape(-1, 2)
    elif found := [columns for names in _UV_NAMES if (columns := vertices.columns(*names)) is not None]:
        uvs = found[0][corners]
    else:
        return None
    return np.nan_to_num(uvs.astype(float), posinf=0, neginf=0) * (1, -1) + (0, 1)  # the file's v runs upward
