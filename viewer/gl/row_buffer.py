"""RowBuffer: a vertex buffer in which any rows can be replaced, without sending those in between."""

import ctypes
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from robots.geometry.arrays import Array, Indices
from viewer.gl.device import Device
from viewer.gl.layouts import Attributes
from viewer.gl.opengl import GL
from viewer.gl.resources import Resources, pointer

_GROUP = 256  # threads in a work group of scatter.glsl
_MOST_GROUPS = 65_535  # that every driver takes in one direction


class Patch(NamedTuple):
    ids: Indices  # uint32, each at most once
    rows: Array


class RowBuffer:
    """A graphics card is sent the rows packed together, and moves them to their places in a compute shader.

    Without those, the buffer is mapped and written in place. For a software renderer that is also the quickest.
    """

    def __init__(self, device: Device, resources: Resources, attributes: Attributes) -> None:
        self._device, self.attributes, self.capacity = device, attributes, 0
        self._buffer, self._sent_ids, self._sent_rows = (resources.buffer() for _ in range(3))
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
        address = GL.glMapBufferRange(GL.GL_ARRAY_BUFFER, first * self.row_bytes, size, GL.GL_MAP_WRITE_BIT)
        if not address:
            raise MemoryError
        try:
            mapped = np.frombuffer(memoryview((ctypes.c_byte * size).from_address(address)), f"V{self.row_bytes}")
            for ids, rows in patches:
                mapped.put(ids - first, rows.view(mapped.dtype))
        finally:
            GL.glUnmapBuffer(GL.GL_ARRAY_BUFFER)

    def _scatter(self, patches: Sequence[Patch]) -> None:
        _send(self._sent_ids, [patch.ids for patch in patches])
        _send(self._sent_rows, [patch.rows for patch in patches])
        width = self.row_bytes // 4
        words = width * sum(len(patch.ids) for patch in patches)
        self._device.programs.use("scatter", {}, {"row_words": width, "words": words})
        buffers = (self._sent_ids, self._sent_rows, self._buffer)
        for binding, buffer in enumerate(buffers):
            GL.glBindBufferBase(GL.GL_SHADER_STORAGE_BUFFER, binding, buffer)
        GL.glDispatchCompute(min(-(-words // _GROUP), _MOST_GROUPS), 1, 1)
        GL.glMemoryBarrier(GL.GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL.GL_SHADER_STORAGE_BARRIER_BIT)


def _send(buffer: int, parts: Sequence[Array]) -> None:
    """Fresh storage, so that the driver need not wait for the GPU to finish with the last frame's."""
    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer)
    GL.glBufferData(GL.GL_ARRAY_BUFFER, sum(part.nbytes for part in parts), None, GL.GL_STREAM_DRAW)
    offset = 0
    for part in parts:
        GL.glBufferSubData(GL.GL_ARRAY_BUFFER, offset, part.nbytes, pointer(part))
        offset += part.nbytes
