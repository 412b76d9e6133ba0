"""What the current OpenGL context holds, asked of the driver and not of the renderer's own books."""

import ctypes
from dataclasses import dataclass

from viewer.gl.opengl import GL

_KINDS = ("Buffer", "Texture", "Renderbuffer", "Framebuffer", "VertexArray", "Program", "Shader")
_BEYOND = 2000  # names tried above a new one, for drivers that hand freed names out again
_TEXTURE_TARGETS = (GL.GL_TEXTURE_2D, GL.GL_TEXTURE_2D_ARRAY)


@dataclass(frozen=True)
class Census:
    objects: dict[str, int]
    nbytes: int  # of buffers, textures and renderbuffers, without the driver's padding


def take_census():
    live = {
        kind: [name for name in range(1, _new_name(kind) + _BEYOND) if getattr(GL, f"glIs{kind}")(name)]
        for kind in _KINDS
    }
    sizes = {"Buffer": _buffer_bytes, "Texture": _texture_bytes, "Renderbuffer": _renderbuffer_bytes}
    nbytes = sum(size(name) for kind, size in sizes.items() for name in live[kind])
    return Census({kind: len(names) for kind, names in live.items()}, nbytes)


def _new_name(kind):
    if kind in ("Program", "Shader"):  # they share their names
        name = GL.glCreateProgram()
        GL.glDeleteProgram(name)
    else:
        name = int(getattr(GL, f"glGen{kind}s")(1))
        getattr(GL, f"glDelete{kind}s")(1, [name])
    return name


def _ask(getter, *arguments):
    value = ctypes.c_int()
    getter(*arguments, ctypes.byref(value))
    return value.value


def _buffer_bytes(name):
    GL.glBindBuffer(GL.GL_COPY_READ_BUFFER, name)
    return _ask(GL.glGetBufferParameteriv, GL.GL_COPY_READ_BUFFER, GL.GL_BUFFER_SIZE)


def _renderbuffer_bytes(name):
    GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, name)
    width, height, samples = (
        _ask(GL.glGetRenderbufferParameteriv, GL.GL_RENDERBUFFER, side)
        for side in (GL.GL_RENDERBUFFER_WIDTH, GL.GL_RENDERBUFFER_HEIGHT, GL.GL_RENDERBUFFER_SAMPLES)
    )
    return 4 * width * height * max(samples, 1)


def _texture_bytes(name):
    for target in _TEXTURE_TARGETS:
        try:
            GL.glBindTexture(target, name)
        except GL.GLError:  # OpenGL 3.3 has no other way to ask a texture's target
            continue
        return sum(_level_bytes(target, level) for level in range(11))
    return 0  # a buffer texture has no storage of its own


def _level_bytes(target, level):
    width, height, depth, layout = (
        _ask(GL.glGetTexLevelParameteriv, target, level, name)
        for name in (GL.GL_TEXTURE_WIDTH, GL.GL_TEXTURE_HEIGHT, GL.GL_TEXTURE_DEPTH, GL.GL_TEXTURE_INTERNAL_FORMAT)
    )
    return width * height * depth * (16 if layout == GL.GL_RGBA32F else 4)
