"""Memory layouts that Python and GLSL share. Each is a NumPy dtype, from which the GLSL side is generated."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from viewer.gl.opengl import GL

Layout = np.dtype[Any]
# Bytes reach a shader as floats from 0 to 1, and shorts as floats from -1 to 1.
_GL_TYPES = {"float32": GL.GL_FLOAT, "int32": GL.GL_INT, "uint8": GL.GL_UNSIGNED_BYTE, "int16": GL.GL_SHORT}


class _Field(NamedTuple):
    name: str
    glsl_type: str
    gl_type: int
    width: int
    offset: int


def uniform_block(name: str, layout: Layout) -> str:
    """A std140 block, whose instance is its name in lower case. A matrix's rows in NumPy are its rows in GLSL."""
    for field in _fields(layout):
        alignment = {1: 4, 2: 8}.get(field.width, 16)
        if field.offset % alignment or field.gl_type not in (GL.GL_FLOAT, GL.GL_INT):
            raise ValueError(
                f"std140 needs {name}.{field.name} to be 32-bit numbers at a multiple of {alignment} bytes"
            )
    if layout.itemsize % 16:
        raise ValueError(f"std140 needs {name} to be a multiple of 16 bytes, not {layout.itemsize}")
    members = "".join(f"    {field.glsl_type} {field.name};\n" for field in _fields(layout))
    return f"layout(std140, row_major) uniform {name} {{\n{members}}} {name.lower()};\n"


def feedback_outputs(layout: Layout) -> str:
    """The outputs of a vertex shader whose transform feedback fills a buffer of this layout."""
    return "".join(f"out {field.glsl_type} {field.name};\n" for field in _fields(layout))


def texel_offsets(name: str, layout: Layout) -> str:
    """Constants for reading the layout from a buffer texture: its size, and each field's place, in texels."""
    places = {"TEXELS": layout.itemsize // 16} | {field.name.upper(): field.offset // 16 for field in _fields(layout)}
    return "".join(f"const int {name}_{key} = {place};\n" for key, place in places.items())


@dataclass(frozen=True)
class Attributes:
    """A layout as vertex attributes, at consecutive locations."""

    layout: Layout
    first_location: int = 0
    prefix: str = ""

    @property
    def next_location(self) -> int:
        return self.first_location + len(self.layout.names or ())

    @property
    def glsl(self) -> str:
        located = enumerate(_fields(self.layout), self.first_location)
        return "".join(f"layout(location = {at}) in {f.glsl_type} {self.prefix}{f.name};\n" for at, f in located)

    def read_from(self, buffer: int, stored: Layout | None = None, first: int = 0, divisor: int = 0) -> None:
        """Have the bound vertex array read a buffer from its element `first`. A `divisor` of 1 is per instance.

        `stored` is the buffer's layout, where that has more fields, fewer, or narrower ones.
        """
        stored = self.layout if stored is None else stored
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer)
        for index, field in _matches(self.layout, stored):
            location, at = self.first_location + index, ctypes.c_void_p(first * stored.itemsize + field.offset)
            GL.glEnableVertexAttribArray(location)
            if field.gl_type == GL.GL_INT:
                GL.glVertexAttribIPointer(location, field.width, field.gl_type, stored.itemsize, at)
            else:
                normalized = field.gl_type != GL.GL_FLOAT
                GL.glVertexAttribPointer(location, field.width, field.gl_type, normalized, stored.itemsize, at)
            GL.glVertexAttribDivisor(location, divisor)


@cache
def _matches(declared: Layout, stored: Layout) -> list[tuple[int, _Field]]:
    places = {field.name: index for index, field in enumerate(_fields(declared))}
    return [(places[field.name], field) for field in _fields(stored) if field.name in places]


def _fields(layout: Layout) -> Iterator[_Field]:
    for name, (dtype, offset, *_) in (layout.fields or {}).items():
        width, is_integer = dtype.itemsize // dtype.base.itemsize, dtype.base == np.int32
        if dtype.ndim == 2:
            glsl_type = f"mat{dtype.shape[0]}"
        elif width > 1:
            glsl_type = f"{'ivec' if is_integer else 'vec'}{width}"
        else:
            glsl_type = "int" if is_integer else "float"
        yield _Field(name, glsl_type, _GL_TYPES[dtype.base.name], width, offset)
