"""What the driver can do."""

from dataclasses import dataclass
from functools import cached_property

from viewer.gl.opengl import GL

_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")
# Parts of OpenGL 4.3, which drivers that have it also offer to a 3.3 context.
_COMPUTE = {b"GL_ARB_compute_shader", b"GL_ARB_shader_storage_buffer_object", b"GL_ARB_shading_language_420pack"}


@dataclass(frozen=True)
class Capabilities:
    renderer: str
    texture_side: int
    texture_buffer_texels: int
    texture_layers: int
    picture_side: int
    samples: int
    point_size: float
    compute_buffer_bytes: int  # the largest buffer that a compute shader can write; 0 where there are none
    reads_top_down: bool  # whether pixels can be read back with the top row first

    @classmethod
    def query(cls) -> "Capabilities":
        def limit(name: int) -> int:
            return int(GL.glGetIntegerv(name))

        extensions = {GL.glGetStringi(GL.GL_EXTENSIONS, k) for k in range(limit(GL.GL_NUM_EXTENSIONS))}
        return cls(
            renderer=GL.glGetString(GL.GL_RENDERER).decode(errors="replace"),
            texture_side=limit(GL.GL_MAX_TEXTURE_SIZE),
            texture_buffer_texels=limit(GL.GL_MAX_TEXTURE_BUFFER_SIZE),
            texture_layers=limit(GL.GL_MAX_ARRAY_TEXTURE_LAYERS),
            picture_side=min(limit(GL.GL_MAX_RENDERBUFFER_SIZE), *map(int, GL.glGetIntegerv(GL.GL_MAX_VIEWPORT_DIMS))),
            samples=limit(GL.GL_MAX_SAMPLES),
            point_size=float(GL.glGetFloatv(GL.GL_POINT_SIZE_RANGE)[1]),
            compute_buffer_bytes=limit(GL.GL_MAX_SHADER_STORAGE_BLOCK_SIZE) if extensions >= _COMPUTE else 0,
            reads_top_down=b"GL_MESA_pack_invert" in extensions,
        )

    @cached_property
    def table_width(self) -> int:
        """Where a texture that holds a list of numbers wraps: a power of two."""
        return min(4096, 1 << (self.texture_side.bit_length() - 1))

    @cached_property
    def is_software(self) -> bool:
        return any(name in self.renderer.lower() for name in _SOFTWARE)
