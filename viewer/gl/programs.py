"""Shader programs, built from a folder of files, and given all their inputs each time that they are used."""

import ctypes
import re
from collections.abc import Mapping, Sequence
from importlib.resources.abc import Traversable
from typing import Any, NamedTuple

from viewer.gl.errors import GraphicsError
from viewer.gl.opengl import GL


class GpuTexture(NamedTuple):
    handle: int
    target: int = GL.GL_TEXTURE_2D


Inputs = Mapping[str, Any]  # by GLSL name: a number, a tuple, a GpuTexture, or the buffer of a uniform block
Defines = Mapping[str, int]
_SETTERS = {"int": "glUniform1i", "float": "glUniform1f", "vec3": "glUniform3f", "vec4": "glUniform4f"}


class Programs:
    """One file holds both stages of a program, under `#ifdef VERTEX` and `#ifdef FRAGMENT`; or `#ifdef COMPUTE`.

    `#include "name.glsl"` takes in another file, and `#include <name>` a text in `generated`.
    """

    def __init__(self, folder: Traversable, generated: Mapping[str, str]) -> None:
        self._folder, self._generated = folder, generated
        self._sources: dict[str, str] = {}
        self._programs: dict[object, _Program] = {}
        self._units: dict[str, int] = {}  # a sampler has the same unit in every program; unit 0 is for uploads
        self._bound: dict[int, GpuTexture] = {}

    def close(self) -> None:
        GL.glUseProgram(0)
        for program in set(self._programs.values()):
            GL.glDeleteProgram(program.handle)
        self._programs = {}

    def forget_bindings(self) -> None:
        """Call it when other code may have used the context, or textures were deleted."""
        self._bound = {}

    def forget_values(self) -> None:
        """Have every uniform set again at its next use."""
        for program in self._programs.values():
            program.forget_values()

    def use(self, name: str, defines: Defines, inputs: Inputs, captured: Sequence[str] = ()) -> None:
        """Make a program current, with the inputs that it declares. Others are ignored, and a missing one is zero."""
        program = self._programs.get(key := (name, *defines.items()))
        if program is None:
            program = self._programs[key] = self._variant(name, defines, captured)
        GL.glUseProgram(program.handle)
        program.set_uniforms(inputs)
        for binding, block in enumerate(program.blocks):
            GL.glBindBufferBase(GL.GL_UNIFORM_BUFFER, binding, inputs.get(block, 0))
        for sampler, unit in program.samplers:
            if self._bound.get(unit) != (texture := inputs.get(sampler) or GpuTexture(0)):
                GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
                GL.glBindTexture(texture.target, texture.handle)
                self._bound[unit] = texture

    def _variant(self, name: str, defines: Defines, captured: Sequence[str]) -> "_Program":
        """Defines that the source never mentions make no new program."""
        source = self._source(f"{name}.glsl")
        used = sorted((define, int(value)) for define, value in defines.items() if re.search(rf"\b{define}\b", source))
        header = "".join(f"#define {define} {value}\n" for define, value in used)
        if (name, header) not in self._programs:
            self._programs[name, header] = _Program(name, header + source, captured, self._units)
        return self._programs[name, header]

    def _source(self, name: str) -> str:
        def included(found: re.Match[str]) -> str:
            return self._source(found[1]) if found[1] else self._generated[found[2]]

        if name not in self._sources:
            text = (self._folder / name).read_text(encoding="utf-8")
            self._sources[name] = re.sub(r'^#include (?:"(.+)"|<(.+)>)$', included, text, flags=re.MULTILINE)
        return self._sources[name]


class _Program:
    def __init__(self, name: str, source: str, captured: Sequence[str], units: dict[str, int]) -> None:
        self.handle = GL.glCreateProgram()
        try:
            self._link(name, source, captured)
        except BaseException:
            GL.glDeleteProgram(self.handle)
            raise
        GL.glUseProgram(self.handle)
        self.blocks: list[str] = []
        self.samplers: list[tuple[str, int]] = []
        self._uniforms: list[tuple[str, int, str]] = []
        self._values: dict[str, Any] = {}
        for block in dict.fromkeys(re.findall(r"uniform (\w+) {", source)):
            if (index := GL.glGetUniformBlockIndex(self.handle, block)) != GL.GL_INVALID_INDEX:
                GL.glUniformBlockBinding(self.handle, index, len(self.blocks))
                self.blocks.append(block)
        for kind, uniform in dict.fromkeys(re.findall(r"^uniform (\w+) (\w+);", source, flags=re.MULTILINE)):
            if (location := GL.glGetUniformLocation(self.handle, uniform)) < 0:
                continue
            if "sampler" in kind:
                self.samplers.append((uniform, units.setdefault(uniform, len(units) + 1)))
                GL.glUniform1i(location, units[uniform])
            else:
                self._uniforms.append((uniform, location, kind))

    def forget_values(self) -> None:
        self._values = {name: object() for name, _, _ in self._uniforms}

    def set_uniforms(self, inputs: Inputs) -> None:
        for name, location, kind in self._uniforms:
            if (value := inputs.get(name)) != self._values.get(name):
                width = int(kind[-1]) if kind.startswith("vec") else 1
                numbers = (0,) * width if value is None else value if width > 1 else (value,)
                getattr(GL, _SETTERS[kind])(location, *numbers)
                self._values[name] = value

    def _link(self, name: str, source: str, captured: Sequence[str]) -> None:
        for stage in ("COMPUTE",) if "#ifdef COMPUTE" in source else ("VERTEX", "FRAGMENT"):
            shader = GL.glCreateShader(getattr(GL, f"GL_{stage}_SHADER"))
            GL.glAttachShader(self.handle, shader)
            GL.glShaderSource(shader, f"#version 330 core\n#define {stage} 1\n{source}")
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
