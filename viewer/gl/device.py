"""Device: owns one renderer's OpenGL objects, and counts the work that it submits."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from robots.geometry.arrays import Array, Floats, Indices
from viewer.gl.capabilities import Capabilities
from viewer.gl.errors import GraphicsError
from viewer.gl.opengl import GL, GLError
from viewer.gl.programs import UNITS, Program

_PIECES, _PIECE_TRIANGLES = 8, 15_000


@dataclass
class Work:
    draw_calls: int = 0
    triangles: int = 0
    uploaded_bytes: int = 0


class Device:
    def __init__(self, capabilities: Capabilities, table_texels: int = 0) -> None:
        """Tables are float textures that wrap at one width, wide enough for the largest to hold `table_texels`."""
        self.capabilities = capabilities
        side = 1 << (capabilities.texture_side.bit_length() - 1)
        self.table_width = min(side, max(1024, 1 << (table_texels // side).bit_length()))
        self.work = Work()
        self._programs: dict[object, Program] = {}
        self._owned: list[tuple[Callable[[int, list[int]], None], int]] = []
        self._no_attributes = self.vertex_array()
        self._indices = self.buffer()

    def close(self) -> None:
        GL.glUseProgram(0)
        for program in self._programs.values():
            GL.glDeleteProgram(program.handle)
        for delete, handle in self._owned:
            delete(1, [handle])
        self._programs, self._owned = {}, []

    def buffer(self) -> int:
        return self._own(GL.glGenBuffers, GL.glDeleteBuffers)

    def vertex_array(self) -> int:
        return self._own(GL.glGenVertexArrays, GL.glDeleteVertexArrays)

    def framebuffer(self) -> int:
        return self._own(GL.glGenFramebuffers, GL.glDeleteFramebuffers)

    def renderbuffer(self) -> int:
        return self._own(GL.glGenRenderbuffers, GL.glDeleteRenderbuffers)

    def texture(self, target: int = GL.GL_TEXTURE_2D, smooth: bool = False) -> int:
        """A new texture, left bound for its storage to be set."""
        texture = self._own(GL.glGenTextures, GL.glDeleteTextures)
        bind("scratch", texture, target)
        if target != GL.GL_TEXTURE_BUFFER:
            for name in (GL.GL_TEXTURE_MIN_FILTER, GL.GL_TEXTURE_MAG_FILTER):
                GL.glTexParameteri(target, name, GL.GL_LINEAR if smooth else GL.GL_NEAREST)
            for name in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
                GL.glTexParameteri(target, name, GL.GL_CLAMP_TO_EDGE)
        return texture

    def _own(self, create: Callable[[int], int], delete: Callable[[int, list[int]], None]) -> int:
        self._owned.append((delete, int(create(1))))
        return self._owned[-1][1]

    def program(self, name: str, captured: Sequence[str] = (), /, **defines: int) -> Program:
        key = (name, *sorted(defines.items()))
        if key not in self._programs:
            numbers = {define: int(value) for define, value in defines.items()}
            self._programs[key] = Program(name, {"TABLE_SHIFT": self.table_width.bit_length() - 1, **numbers}, captured)
        return self._programs[key]

    def table(self, texels: Floats, texture: int | None = None) -> int:
        """Upload (..., 4) numbers as a wrapped texture, which `fetch` in the shaders reads by index."""
        texture = texture or self.texture()
        height = max(1, -(-texels.size // (4 * self.table_width)))
        if height > self.capabilities.texture_side:
            raise GraphicsError(f"{texels.size // 4:,} texels of clips do not fit this driver; load fewer clips")
        padded = np.zeros(height * self.table_width * 4, np.float32)
        padded[: texels.size] = texels.ravel()
        set_storage(texture, GL.GL_RGBA32F, (self.table_width, height), padded)
        return texture

    def pieces(self, start: int, end: int, triangles_each: int) -> Iterator[tuple[int, int]]:
        """The ranges in which to draw some instances: one on a graphics card.

        Mesa's software renderer shades vertices in the calling thread, and fills pixels in others only after a
        flush. A few flushes along the way let the two overlap.
        """
        count = min(1 + (end - start) * triangles_each // _PIECE_TRIANGLES, _PIECES)
        software = self.capabilities.is_software
        # They shrink toward the end, since nothing overlaps the filling of the last.
        left = np.linspace(1, 0, 1 + (max(count, 1) if software else 1)) ** 1.6
        for low, high in pairwise((end - (end - start) * left).astype(int).tolist()):
            if low < high:
                yield low, high
                if software:
                    GL.glFlush()

    def draw_screen(self) -> None:
        """One triangle over the whole viewport."""
        GL.glBindVertexArray(self._no_attributes)
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)
        self.work.draw_calls += 1

    def draw_points(self, vertex_array: int, ids: Indices) -> None:
        """One point for each of these robots."""
        GL.glBindVertexArray(vertex_array)
        upload(self._indices, ids.astype(np.uint32, copy=False), GL.GL_ELEMENT_ARRAY_BUFFER, GL.GL_STREAM_DRAW)
        GL.glDrawElements(GL.GL_POINTS, len(ids), GL.GL_UNSIGNED_INT, None)
        self.work.draw_calls += 1


def pointer(array: Array) -> ctypes.c_void_p:
    """The address of an array that is laid out as OpenGL expects. PyOpenGL would send float64 as raw bytes."""
    if not array.flags.c_contiguous or array.itemsize > 4:
        raise TypeError(f"OpenGL needs a contiguous array of at most 32-bit items, not {array.dtype}")
    return ctypes.c_void_p(array.ctypes.data)


def upload(buffer: int, data: Array, target: int = GL.GL_ARRAY_BUFFER, usage: int = GL.GL_STATIC_DRAW) -> None:
    GL.glBindBuffer(target, buffer)
    GL.glBufferData(target, data.nbytes, pointer(data), usage)


def bind(sampler: str, texture: int, target: int = GL.GL_TEXTURE_2D) -> None:
    GL.glActiveTexture(GL.GL_TEXTURE0 + UNITS[sampler])
    GL.glBindTexture(target, texture)


def set_storage(texture: int, internal_format: int, size: tuple[int, int], data: Array | None = None) -> None:
    """Give a 2D RGBA texture its size, and float32 or uint8 content."""
    bind("scratch", texture)
    kind = GL.GL_FLOAT if data is not None and data.dtype == np.float32 else GL.GL_UNSIGNED_BYTE
    content = None if data is None else pointer(data)
    GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, internal_format, *size, 0, GL.GL_RGBA, kind, content)


def attach(framebuffer: int, textures: Sequence[int]) -> None:
    """Bind a framebuffer and make it draw into these textures."""
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
    slots = [GL.GL_COLOR_ATTACHMENT0 + index for index in range(len(textures))]
    for slot, texture in zip(slots, textures, strict=True):
        GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, slot, GL.GL_TEXTURE_2D, texture, 0)
    GL.glDrawBuffers(len(slots), slots)


def attribute(location: int, width: int, stride: int, offset: int, *, kind: int = GL.GL_FLOAT, each: int = 0) -> None:
    """Read an attribute from the bound array buffer; `stride` and `offset` are in bytes. `each=1` is per instance."""
    GL.glEnableVertexAttribArray(location)
    GL.glVertexAttribPointer(location, width, kind, kind != GL.GL_FLOAT, stride, ctypes.c_void_p(offset))
    GL.glVertexAttribDivisor(location, each)


def switch(capability: int, on: bool) -> None:
    (GL.glEnable if on else GL.glDisable)(capability)


@contextmanager
def allocating(what: str) -> Iterator[None]:
    """Turn running out of host or graphics memory into a GraphicsError that names `what`."""
    try:
        yield
    except (GLError, MemoryError) as error:
        if isinstance(error, GLError) and error.err != GL.GL_OUT_OF_MEMORY:
            raise
        raise GraphicsError(f"there is not enough memory to draw {what}; use fewer robots or a smaller size") from error
