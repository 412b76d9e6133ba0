"""Target: a framebuffer of our own, since a default one may have five red bits, no alpha or no multisampling."""

import ctypes
import itertools
from collections.abc import Callable

import numpy as np

from robots.geometry.arrays import Array
from viewer.gl.device import PACK_INVERT_MESA, Device
from viewer.gl.errors import GraphicsError
from viewer.gl.opengl import GL
from viewer.gl.programs import GpuTexture
from viewer.gl.resources import allocating, attach, pointer, set_storage


class Target:
    def __init__(self, device: Device, floats: bool = False) -> None:
        """A pixel is four bytes, or with `floats` four float32."""
        resources = device.resources
        self._format, self._kind = (GL.GL_RGBA32F, GL.GL_FLOAT) if floats else (GL.GL_RGBA8, GL.GL_UNSIGNED_BYTE)
        self._capabilities = device.capabilities
        self._drawn, self._resolved = resources.framebuffer(), resources.framebuffer()
        self._color, self._depth, self._resolved_color = (resources.renderbuffer() for _ in range(3))
        self.size, self.samples = (0, 0), 0
        self._depth_copy, self._depth_texture, self._depth_size = resources.framebuffer(), resources.texture(), (0, 0)
        self._flipped, self._flipped_texture, self._flipped_size = resources.framebuffer(), resources.texture(), (0, 0)
        self._dtype = np.float32 if floats else np.uint8
        self._pack_buffers = itertools.cycle([resources.buffer(), resources.buffer()])

    def resize(self, size: tuple[int, int], samples: int) -> None:
        samples = max(1, min(samples, self._capabilities.samples))
        if (size, samples) == (self.size, self.samples):
            return
        if max(size) > self._capabilities.picture_side:
            most = self._capabilities.picture_side
            raise GraphicsError(f"{size[0]}x{size[1]} is larger than this driver draws; its limit is {most} a side")
        self.size = (0, 0)
        stores = [
            (self._drawn, GL.GL_COLOR_ATTACHMENT0, self._color, self._format, samples),
            (self._drawn, GL.GL_DEPTH_ATTACHMENT, self._depth, GL.GL_DEPTH_COMPONENT24, samples),
            (self._resolved, GL.GL_COLOR_ATTACHMENT0, self._resolved_color, self._format, 1),
        ]
        with allocating(f"a picture of {size[0]}x{size[1]}"):
            for framebuffer, slot, renderbuffer, layout, count in stores[: 3 if samples > 1 else 2]:
                GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
                GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, renderbuffer)
                GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, count * (count > 1), layout, *size)
                GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, slot, GL.GL_RENDERBUFFER, renderbuffer)
            # Checked only now: with one attachment resized and not the other, their sample counts could differ.
            for framebuffer in (self._drawn, self._resolved)[: 1 + (samples > 1)]:
                GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
                if GL.glCheckFramebufferStatus(GL.GL_FRAMEBUFFER) != GL.GL_FRAMEBUFFER_COMPLETE:
                    raise MemoryError
        self.size, self.samples = size, samples

    def bind(self) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._drawn)
        GL.glViewport(0, 0, *self.size)

    def read(self) -> Array:
        """(height, width, 4) pixels, top row first. Colour is multiplied by alpha where samples were averaged."""
        pixels = np.empty((self.size[1], self.size[0], 4), self._dtype)
        self._read_into(pointer(pixels))
        return pixels

    def read_later(self) -> Callable[[], Array]:
        """Start what `read` does, without waiting for the GPU. Returns the function that waits for the pixels.

        Two reads may be under way at once, so that one frame is fetched while the next is drawn.
        """
        pixels, buffer = np.empty((self.size[1], self.size[0], 4), self._dtype), next(self._pack_buffers)
        GL.glBindBuffer(GL.GL_PIXEL_PACK_BUFFER, buffer)
        try:
            with allocating("a recording"):
                GL.glBufferData(GL.GL_PIXEL_PACK_BUFFER, pixels.nbytes, None, GL.GL_STREAM_READ)
                self._read_into(ctypes.c_void_p(0))
        finally:
            GL.glBindBuffer(GL.GL_PIXEL_PACK_BUFFER, 0)
        GL.glFlush()

        def finish() -> Array:
            GL.glBindBuffer(GL.GL_COPY_READ_BUFFER, buffer)
            GL.glGetBufferSubData(GL.GL_COPY_READ_BUFFER, 0, pixels.nbytes, pointer(pixels))
            return pixels

        return finish

    def _read_into(self, destination: ctypes.c_void_p) -> None:
        """OpenGL's first row is the bottom one. The driver or the GPU turns the picture over, sparing a copy here."""
        self.resolve()
        width, height = self.size
        if self._capabilities.reads_top_down:
            GL.glPixelStorei(PACK_INVERT_MESA, True)
        else:
            if self._flipped_size != self.size:
                with allocating(f"a picture of {width}x{height}"):
                    set_storage(self._flipped_texture, self._format, self.size)
                attach(self._flipped, [self._flipped_texture])
                self._flipped_size = self.size
                self.resolve()
            GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, self._flipped)
            GL.glBlitFramebuffer(0, 0, width, height, 0, height, width, 0, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)
            GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self._flipped)
        try:
            GL.glReadPixels(0, 0, width, height, GL.GL_RGBA, self._kind, destination)
        finally:
            if self._capabilities.reads_top_down:
                GL.glPixelStorei(PACK_INVERT_MESA, False)

    def present(self) -> None:
        """Copy the picture to the window, and leave the window's framebuffer bound."""
        self.resolve()
        self._copy_to(0)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, 0)

    def copy_into(self, other: "Target") -> None:
        """Copy the colours to a target of the same size and one sample."""
        self.resolve()
        self._copy_to(other._drawn)

    def copy_depth(self) -> GpuTexture:
        """The depths drawn so far, for a shader to read while drawing goes on. The target is left bound."""
        if self._depth_size != self.size:
            set_storage(self._depth_texture, GL.GL_DEPTH_COMPONENT24, self.size)
            attach(self._depth_copy, [], self._depth_texture)
            self._depth_size = self.size
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self._drawn)
        self._copy_to(self._depth_copy, GL.GL_DEPTH_BUFFER_BIT)
        self.bind()
        return self._depth_texture

    @staticmethod
    def present_blank() -> None:
        """Clear the window, for when there is no picture."""
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, 0)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT)

    def resolve(self) -> None:
        """Average the samples, and bind the result for reading.

        OpenGL resolves samples only into a buffer of the same format. The window's may differ, so ours comes between.
        """
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self._drawn)
        if self.samples > 1:
            self._copy_to(self._resolved)
            GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self._resolved)

    def _copy_to(self, framebuffer: int, what: int = GL.GL_COLOR_BUFFER_BIT) -> None:
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, framebuffer)
        GL.glBlitFramebuffer(0, 0, *self.size, 0, 0, *self.size, what, GL.GL_NEAREST)
