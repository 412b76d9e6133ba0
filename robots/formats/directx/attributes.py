"""What a Mesh says about each vertex, in blocks of their own or packed as Direct3D vertex data."""

from dataclasses import dataclass

import numpy as np

from robots.formats import limits
from robots.formats.directx.blocks import Block, Cursor
from robots.formats.directx.document import forgiving_cursor
from robots.formats.errors import LoadError
from robots.formats.model import Model
from robots.formats.numbers import opaque_colors, require_indices
from robots.geometry.arrays import Array, Floats

_NORMAL, _TEXCOORD, _COLOR, _OTHER = 3, 5, 10, -1  # D3DDECLUSAGE
_FLOAT1, _FLOAT2, _FLOAT3, _FLOAT4, _BGRA = range(5)  # D3DDECLTYPE
# By D3DDECLTYPE: its size in 32-bit words, the type of its components, and the value that stands for 1.
_TYPES = (
    *((words, "<f4", 1) for words in (1, 2, 3, 4)),
    *((1, "u1", 255), (1, "u1", 1), (1, "<i2", 1), (2, "<i2", 1), (1, "u1", 255)),
    *((1, "<i2", 32767), (2, "<i2", 32767), (1, "<u2", 65535), (2, "<u2", 65535)),
    *((1, "<u4", 1), (1, "<u4", 1), (1, "<f2", 1), (2, "<f2", 1)),
)
_WORDS = [words for words, _, _ in _TYPES]
_MOST_ELEMENTS = 64


@dataclass
class Attributes:
    normals: Floats | None = None  # (V, 3), from packed data only: MeshNormals has faces of its own
    uvs: Floats | None = None  # (V, 2)
    colors: Floats | None = None  # (V, 4) linear and opaque


def read_attributes(mesh: Block, count: int, model: Model) -> Attributes:
    packed = _packed(mesh, count, model)
    uvs, colors = _uvs(mesh, count, model), _colors(mesh, count, model)
    colors = packed.get(_COLOR) if colors is None else colors
    if colors is not None:  # exporters write all black when no colours were painted
        colors = opaque_colors(colors) if colors.any() else None
    return Attributes(packed.get(_NORMAL), packed.get(_TEXCOORD) if uvs is None else uvs, colors)


def _uvs(mesh: Block, count: int, model: Model) -> Floats | None:
    if not (block := mesh.first("meshtexturecoords")):
        return None
    uvs = forgiving_cursor(block, model).rows(2, "texture coordinates")
    if 0 < len(uvs) < count:
        raise LoadError(f"{block.where}: it has {len(uvs):,} texture coordinates for {count:,} vertices")
    return uvs[:count] if len(uvs) else None


def _colors(mesh: Block, count: int, model: Model) -> Floats | None:
    if not (block := mesh.first("meshvertexcolors")):
        return None
    rows = forgiving_cursor(block, model).rows(5, "vertex colours")
    colors = np.ones((count, 3))
    colors[require_indices(rows[:, 0], count, block.where)] = rows[:, 1:4]
    return colors if len(rows) else None


def _packed(mesh: Block, count: int, model: Model) -> dict[int, Floats]:
    """The first element of each usage that is drawn."""
    if not (block := mesh.first("decldata") or mesh.first("fvfdata")):
        return {}
    cursor = Cursor(block)
    elements = _declared(cursor) if block.kind == "decldata" else _flagged(cursor.count("format flags"))
    words = cursor.rows(1, "words of vertex data").astype(np.int64).astype("<u4")
    if len(words) != count * sum(_WORDS[kind] for kind, _ in elements):
        model.warnings.append(f"{block.where}: its size does not fit {count:,} vertices, so it is left out")
        return {}
    found: dict[int, Floats] = {}
    words, at = words.reshape(count, -1), 0
    for kind, usage in elements:
        values = _unpack(words[:, at : (at := at + _WORDS[kind])], kind)
        width = {_NORMAL: 3, _TEXCOORD: 2, _COLOR: 3}.get(usage)
        if width and values.shape[1] >= width:
            found.setdefault(usage, values[:, :width])
    return found


def _unpack(words: Array, kind: int) -> Floats:
    _, component, one = _TYPES[kind]
    values = np.ascontiguousarray(words).view(component).astype(float) / one
    return values[:, [2, 1, 0, 3]] if kind == _BGRA else np.where(np.abs(values) <= limits.MAGNITUDE, values, 0)


def _declared(cursor: Cursor) -> list[tuple[int, int]]:
    """The type and usage of each element of a DeclData."""
    rows = cursor.rows(4, "vertex elements")
    limits.require_at_most(len(rows), _MOST_ELEMENTS, "vertex elements", cursor.block.where)
    kinds = require_indices(rows[:, 0], len(_TYPES) + 1, cursor.block.where)  # one more stands for "unused"
    usages = np.where(rows[:, 3] == 0, rows[:, 2], _OTHER)
    return [(int(kind), int(usage)) for kind, usage in zip(kinds, usages, strict=True) if kind < len(_TYPES)]


def _flagged(flags: int) -> list[tuple[int, int]]:
    """The same for an FVFData, which leaves positions out though its flags name them."""
    fixed = {0x10: (_FLOAT3, _NORMAL), 0x20: (_FLOAT1, _OTHER), 0x40: (_BGRA, _COLOR), 0x80: (_BGRA, _OTHER)}
    sizes = (_FLOAT2, _FLOAT3, _FLOAT4, _FLOAT1)
    coordinates = [(sizes[flags >> (16 + 2 * index) & 3], _TEXCOORD) for index in range(flags >> 8 & 15)]
    return [element for flag, element in fixed.items() if flags & flag] + coordinates
