"""Device: one renderer's programs and draw calls, and the count of the work that it submits."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from robots.geometry.arrays import Array, Indices
from viewer.gl.capabilities import Capabilities
from viewer.gl.errors import GraphicsError
from viewer.gl.opengl import GL, GLError
from viewer.gl.programs import GpuTexture, Programs
from viewer.gl.resources import Resources, pointer, set_storage, upload
from viewer.gl.shared import SharedTextures

PACK_INVERT_MESA = 0x8758
_BATCHES, _BATCH_TRIANGLES = 8, 15_000
_DISABLED = (
    *(GL.GL_BLEND, GL.GL_SCISSOR_TEST, GL.GL_CULL_FACE, GL.GL_DITHER, GL.GL_POLYGON_OFFSET_FILL),
    *(GL.GL_RASTERIZER_DISCARD, GL.GL_SAMPLE_ALPHA_TO_COVERAGE, GL.GL_SAMPLE_ALPHA_TO_ONE),
)


@dataclass
class Work:
    draw_calls: int = 0
    triangles: int = 0
    uploaded_bytes: int = 0
    report: Callable[[int], None] | None = None  # told the triangles so far, now and then in a very long frame


class Device:
    def __init__(self, capabilities: Capabilities, programs: Programs) -> None:
        self.capabilities, self.programs, self.work = capabilities, programs, Work()
        self.resources = Resources()  # for OpenGL objects that live as long as the device
        self.shared = SharedTextures(programs)
        self._no_attributes, self._indices = self.resources.vertex_array(), self.resources.buffer()

    @cached_property
    def can_scatter(self) -> bool:
        """Whether RowBuffer may use its compute shader. If the driver refuses it, uploads take the slower path."""
        if self.capabilities.is_software or not self.capabilities.compute_buffer_bytes:
            return False
        try:
            self.programs.use("scatter", {}, {})
        except GraphicsError:
            return False
        return True

    def close(self) -> None:
        self.programs.close()
        self.resources.close()

    def reset_state(self) -> None:
        """Set what every pass assumes. ImGui, a user's code or another renderer may share the context."""
        self.programs.forget_bindings()
        for capability in _DISABLED:
            GL.glDisable(capability)
        GL.glDepthMask(True)
        GL.glDepthFunc(GL.GL_LESS)
        GL.glBlendEquation(GL.GL_FUNC_ADD)
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glEnable(GL.GL_PROGRAM_POINT_SIZE)
        GL.glClearColor(0, 0, 0, 0)

    def fill_table(self, texture: GpuTexture, texels: Array) -> GpuTexture:
        """Upload (..., 4) numbers as a table: a texture that wraps at a fixed width, and that shaders read by index."""
        return self.fill_table_in_parts(texture, texels.size // 4, [texels], integer=texels.dtype == np.int32)

    def fill_table_in_parts(
        self, texture: GpuTexture, count: int, parts: Iterable[Array], integer: bool = False
    ) -> GpuTexture:
        """`fill_table` for `count` texels that come in parts, so that they need never be in memory all at once."""
        width = self.capabilities.table_width
        height = max(1, -(-count // width))
        if height > self.capabilities.texture_side:
            raise GraphicsError(f"{count:,} texels of clips do not fit this driver; load fewer clips")
        set_storage(texture, GL.GL_RGBA32I if integer else GL.GL_RGBA32F, (width, height))
        pending, line = np.zeros(0, np.int32 if integer else np.float32), 0
        for part in chain(parts, [np.zeros(4 * (height * width - count))]):
            pending = np.concatenate([pending, part.ravel()], dtype=pending.dtype, casting="unsafe")
            if lines := len(pending) // (4 * width):
                kinds = (GL.GL_RGBA_INTEGER, GL.GL_INT) if integer else (GL.GL_RGBA, GL.GL_FLOAT)
                GL.glTexSubImage2D(GL.GL_TEXTURE_2D, 0, 0, line, width, lines, *kinds, pointer(pending))
                pending, line = pending[4 * width * lines :], line + lines
        return texture

    def batches(self, start: int, end: int, triangles_each: int) -> Iterator[tuple[int, int]]:
        """Split some instances into ranges, each for one draw call. A graphics card gets a single range.

        Mesa's software renderer shades vertices in the calling thread, and fills pixels in others only after a
        flush. A few flushes along the way let the two overlap.
        """
        if end <= start:
            return
        if not self.capabilities.is_software:
            yield start, end
            return
        count = min(1 + (end - start) * triangles_each // _BATCH_TRIANGLES, _BATCHES)
        # Later batches are smaller: while the last one's pixels are filled, this thread can only wait.
        bounds = [int(end - (end - start) * (1 - batch / count) ** 1.6) for batch in range(count + 1)]
        for low, high in pairwise(bounds):
            if low < high:
                yield low, high
                GL.glFlush()

    def draw_screen(self) -> None:
        """One triangle over the whole viewport."""
        GL.glBindVertexArray(self._no_attributes)
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)
        self.work.draw_calls += 1

    def draw_points(self, vertex_array: int, indices: Indices) -> None:
        GL.glBindVertexArray(vertex_array)
        upload(self._indices, indices.astype(np.uint32, copy=False), GL.GL_ELEMENT_ARRAY_BUFFER, GL.GL_STREAM_DRAW)
        GL.glDrawElements(GL.GL_POINTS, len(indices), GL.GL_UNSIGNED_INT, None)
        self.work.draw_calls += 1


def end_unfinished_work() -> None:
    """Undo what a frame that was cut short may have left on, and `reset_state` does not set."""
    with suppress(GLError):  # OpenGL 3.3 cannot be asked whether feedback is active
        GL.glEndTransformFeedback()
    GL.glBindBuffer(GL.GL_PIXEL_PACK_BUFFER, 0)
    GL.glEnable(GL.GL_MULTISAMPLE)
    if Capabilities.query().reads_top_down:
        GL.glPixelStorei(PACK_INVERT_MESA, False)


def switch(capability: int, on: bool) -> None:
    (GL.glEnable if on else GL.glDisable)(capability)
