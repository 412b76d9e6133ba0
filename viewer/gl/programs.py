"""Shader programs, built from the files in shaders/."""

import ctypes
import re
from collections.abc import Mapping, Sequence
from importlib.resources import files

from viewer.gl.errors import GraphicsError
from viewer.gl.opengl import GL

# Each sampler has one texture unit in every program.
UNITS = {
    name: unit
    for unit, name in enumerate(
        (
            *("scratch", "clips", "rows", "poses", "bones", "records", "matrix_x", "matrix_y", "matrix_z"),
            *("base_color", "shadow_map", "frames", "boxes", "bank", "bank_frames", "atlas_color", "atlas_surface"),
        )
    )
}


class Program:
    """One file holds both stages, under `#ifdef VERTEX` and `#ifdef FRAGMENT`."""

    def __init__(self, name: str, defines: Mapping[str, float], captured: Sequence[str] = ()) -> None:
        self.handle = GL.glCreateProgram()
        try:
            self._link(name, defines, captured)
        except BaseException:
            GL.glDeleteProgram(self.handle)
            raise
        if (block := GL.glGetUniformBlockIndex(self.handle, "Frame")) != GL.GL_INVALID_INDEX:
            GL.glUniformBlockBinding(self.handle, block, 0)
        self._locations: dict[str, int] = {}
        self.use(**UNITS)

    def _link(self, name: str, defines: Mapping[str, float], captured: Sequence[str]) -> None:
        for stage, kind in (("VERTEX", GL.GL_VERTEX_SHADER), ("FRAGMENT", GL.GL_FRAGMENT_SHADER)):
            header = "".join(f"#define {key} {value}\n" for key, value in {stage: 1, **defines}.items())
            shader = GL.glCreateShader(kind)
            GL.glAttachShader(self.handle, shader)
            GL.glShaderSource(shader, f"#version 330 core\n{header}{_source(name + '.glsl')}")
            GL.glCompileShader(shader)
            compiled, log = GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS), GL.glGetShaderInfoLog(shader)
            GL.glDeleteShader(shader)  # it lasts as long as the program
            if not compiled:
                raise GraphicsError(f"the driver cannot compile {name}.glsl: {log!r}")
        if captured:
            names = (ctypes.c_char_p * len(captured))(*(output.encode() for output in captured))
            pointer = ctypes.cast(names, ctypes.POINTER(ctypes.POINTER(ctypes.c_char)))
            GL.glTransformFeedbackVaryings(self.handle, len(captured), pointer, GL.GL_INTERLEAVED_ATTRIBS)
        GL.glLinkProgram(self.handle)
        if not GL.glGetProgramiv(self.handle, GL.GL_LINK_STATUS):
            raise GraphicsError(f"the driver cannot link {name}.glsl: {GL.glGetProgramInfoLog(self.handle)!r}")

    def use(self, **uniforms: int | float | Sequence[float]) -> None:
        """Make the program current and set uniforms: an int, a float or a vec4. Unused ones are passed over."""
        GL.glUseProgram(self.handle)
        for name, value in uniforms.items():
            if name not in self._locations:
                self._locations[name] = GL.glGetUniformLocation(self.handle, name)
            if (location := self._locations[name]) < 0:
                continue
            if isinstance(value, int):
                GL.glUniform1i(location, value)
            elif isinstance(value, float):
                GL.glUniform1f(location, value)
            else:
                GL.glUniform4f(location, *value)


def _source(name: str) -> str:
    text = (files("viewer.render") / "shaders" / name).read_text(encoding="utf-8")
    return re.sub(r'^#include "(.+)"$', lambda found: _source(found[1]), text, flags=re.MULTILINE)
