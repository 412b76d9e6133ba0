"""Making, filling and freeing OpenGL objects."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from robots.geometry.arrays import Array
from viewer.gl.errors import GraphicsError
from viewer.gl.opengl import GL, GLError
from viewer.gl.programs import GpuTexture


class Resources:
    """OpenGL objects with one lifetime."""

    def __init__(self) -> None:
        self._owned: list[tuple[Callable[[int, list[int]], None], int]] = []
        self._on_close: list[Callable[[], None]] = []

    def close(self) -> None:
        # Pop before deleting, so that after Ctrl-C no handle is deleted twice: the driver may have reused it.
        while self._owned:
            delete, handle = self._owned.pop()
            delete(1, [handle])
        while self._on_close:
            self._on_close.pop()()

    def on_close(self, release: Callable[[], None]) -> None:
        self._on_close.append(release)

    @contextmanager
    def filling(self, what: str) -> Iterator[None]:
        """For an owner's constructor: if it fails, all that it made is freed. See `allocating`."""
        try:
            with allocating(what):
                yield
        except BaseException:
            self.close()
            raise

    def buffer(self) -> int:
        return self._own(GL.glGenBuffers, GL.glDeleteBuffers)

    def vertex_array(self) -> int:
        return self._own(GL.glGenVertexArrays, GL.glDeleteVertexArrays)

    def framebuffer(self) -> int:
        return self._own(GL.glGenFramebuffers, GL.glDeleteFramebuffers)

    def renderbuffer(self) -> int:
        return self._own(GL.glGenRenderbuffers, GL.glDeleteRenderbuffers)

    def texture(self, target: int = GL.GL_TEXTURE_2D, smooth: bool = False) -> GpuTexture:
        """A new texture, left bound for editing."""
        texture = GpuTexture(self._own(GL.glGenTextures, GL.glDeleteTextures), target)
        edit(texture)
        if target != GL.GL_TEXTURE_BUFFER:
            for name in (GL.GL_TEXTURE_MIN_FILTER, GL.GL_TEXTURE_MAG_FILTER):
                GL.glTexParameteri(target, name, GL.GL_LINEAR if smooth else GL.GL_NEAREST)
            for name in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
                GL.glTexParameteri(target, name, GL.GL_CLAMP_TO_EDGE)
        return texture

    def _own(self, create: Callable[[int], int], delete: Callable[[int, list[int]], None]) -> int:
        self._owned.append((delete, int(create(1))))
        return self._owned[-1][1]


def pointer(array: Array) -> ctypes.c_void_p:
    """The address of an array that is laid out as OpenGL expects. PyOpenGL would send float64 as raw bytes."""
    if not array.flags.c_contiguous or (array.itemsize > 4 and not array.dtype.names):
        raise TypeError(f"OpenGL needs a contiguous array of at most 32-bit items, not {array.dtype}")
    return ctypes.c_void_p(array.ctypes.data)


def upload(buffer: int, data: Array, target: int = GL.GL_ARRAY_BUFFER, usage: int = GL.GL_STATIC_DRAW) -> None:
    GL.glBindBuffer(target, buffer)
    GL.glBufferData(target, data.nbytes, pointer(data), usage)


def edit(texture: GpuTexture) -> None:
    """Bind a texture to the unit that no program reads."""
    GL.glActiveTexture(GL.GL_TEXTURE0)
    GL.glBindTexture(texture.target, texture.handle)


def set_storage(texture: GpuTexture, internal_format: int, size: tuple[int, int], data: Array | None = None) -> None:
    """Give a 2D texture its size, and RGBA content of float32, int32 or uint8."""
    edit(texture)
    channels, kind = GL.GL_RGBA, GL.GL_UNSIGNED_BYTE
    if internal_format == GL.GL_DEPTH_COMPONENT24:
        channels, kind = GL.GL_DEPTH_COMPONENT, GL.GL_FLOAT
    elif internal_format == GL.GL_RGBA32I:
        channels, kind = GL.GL_RGBA_INTEGER, GL.GL_INT
    elif data is not None and data.dtype == np.float32:
        kind = GL.GL_FLOAT
    content = None if data is None else pointer(data)
    GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, internal_format, *size, 0, channels, kind, content)


def attach(framebuffer: int, colors: Sequence[GpuTexture], depth: GpuTexture | None = None) -> None:
    """Bind a framebuffer and make it draw into these textures."""
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
    slots = [GL.GL_COLOR_ATTACHMENT0 + index for index in range(len(colors))]
    for slot, texture in [*zip(slots, colors, strict=True), *([(GL.GL_DEPTH_ATTACHMENT, depth)] if depth else [])]:
        GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, slot, GL.GL_TEXTURE_2D, texture.handle, 0)
    if slots:
        GL.glDrawBuffers(len(slots), slots)
    else:
        GL.glDrawBuffer(GL.GL_NONE)
        GL.glReadBuffer(GL.GL_NONE)


@contextmanager
def allocating(what: str) -> Iterator[None]:
    """Turn running out of host or graphics memory into a GraphicsError that names `what`."""
    try:
        yield
    except (GLError, MemoryError) as error:
        if isinstance(error, GLError) and error.err != GL.GL_OUT_OF_MEMORY:
            raise
        raise GraphicsError(f"there is not enough memory to draw {what}; use fewer robots or a smaller size") from error
