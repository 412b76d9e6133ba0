"""RowBuffer: a vertex buffer in which any rows can be replaced, without sending those in between."""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from robots.geometry.arrays import Array, Indices
from viewer.gl.device import Device
from viewer.gl.layouts import Attributes
from viewer.gl.opengl import GL
from viewer.gl.resources import Resources

_GROUP = 256  # threads in a work group of scatter.glsl
_MOST_GROUPS = 65_535  # along one axis; the least limit that OpenGL allows a driver
_SMALL_BYTES = 2**22  # a staging buffer of up to this size is never shrunk
_AnyBytes = ctypes.c_uint8 * 2**40  # ctypes would make, and keep, a new type for every size


class Patch(NamedTuple):
    ids: Indices  # uint32, each at most once
    rows: Array


class RowBuffer:
    """A graphics card is sent the rows packed together, and moves them to their places in a compute shader.

    Without compute shaders, the buffer is mapped and written in place. In software that is also the quickest way.
    """

    def __init__(self, device: Device, resources: Resources, attributes: Attributes) -> None:
        self._device, self.attributes, self.capacity = device, attributes, 0
        self._buffer, self._staging, self._staging_capacity = resources.buffer(), resources.buffer(), 0
        self.row_bytes = attributes.layout.itemsize

    def reserve(self, capacity: int, vertex_array: int) -> None:
        """Make room for so many rows, of unknown content, and have a vertex array read them."""
        self.capacity = 0
        GL.glBindVertexArray(vertex_array)
        self.attributes.read_from(self._buffer)
        GL.glBufferData(GL.GL_ARRAY_BUFFER, capacity * self.row_bytes, None, GL.GL_DYNAMIC_DRAW)
        self.capacity = capacity

    def write(self, patches: Sequence[Patch]) -> None:
        if not (patches := [patch for patch in patches if len(patch.ids)]):
            return
        if (
            self._device.can_scatter
            and self.capacity * self.row_bytes <= self._device.capabilities.compute_buffer_bytes
        ):
            self._scatter(patches)
        else:
            self._write_mapped(patches)
        self._device.work.uploaded_bytes += sum(patch.rows.nbytes for patch in patches)

    def _write_mapped(self, patches: Sequence[Patch]) -> None:
        first = min(int(patch.ids.min()) for patch in patches)
        size = (max(int(patch.ids.max()) for patch in patches) + 1 - first) * self.row_bytes
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffer)
        with _mapped(first * self.row_bytes, size, GL.GL_MAP_WRITE_BIT) as memory:
            mapped = memory.view(f"V{self.row_bytes}")
            for ids, rows in patches:
                mapped.put(ids - first, rows.view(mapped.dtype))

    def _scatter(self, patches: Sequence[Patch]) -> None:
        count, width = sum(len(patch.ids) for patch in patches), self.row_bytes // 4
        size = count * (4 + self.row_bytes)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._staging)
        if not size <= self._staging_capacity <= max(8 * size, _SMALL_BYTES):
            self._staging_capacity = 0
            GL.glBufferData(GL.GL_ARRAY_BUFFER, size * 3 // 2, None, GL.GL_STREAM_DRAW)
            self._staging_capacity = size * 3 // 2
        # Invalidating the old content lets the driver hand out fresh memory, rather than wait for the GPU to be done.
        with _mapped(0, size, GL.GL_MAP_WRITE_BIT | GL.GL_MAP_INVALIDATE_BUFFER_BIT) as memory:
            parts = [*(patch.ids for patch in patches), *(patch.rows for patch in patches)]
            np.concatenate([part.view(np.uint8) for part in parts], out=memory)
        self._device.programs.use("scatter", {}, {"row_words": width, "row_count": count})
        GL.glBindBufferBase(GL.GL_SHADER_STORAGE_BUFFER, 0, self._staging)
        GL.glBindBufferBase(GL.GL_SHADER_STORAGE_BUFFER, 1, self._buffer)
        GL.glDispatchCompute(min(-(-count * width // _GROUP), _MOST_GROUPS), 1, 1)
        GL.glMemoryBarrier(GL.GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL.GL_SHADER_STORAGE_BARRIER_BIT)


@contextmanager
def _mapped(offset: int, size: int, access: int) -> Iterator[Array]:
    """Some bytes of the bound array buffer."""
    address = GL.glMapBufferRange(GL.GL_ARRAY_BUFFER, offset, size, access)
    if not address:
        raise MemoryError
    try:
        yield np.frombuffer(memoryview(_AnyBytes.from_address(address)), np.uint8, size)
    finally:
        GL.glUnmapBuffer(GL.GL_ARRAY_BUFFER)
