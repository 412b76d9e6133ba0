"""A Geometry on the GPU, drawn instanced from the pose pass's palettes."""

import ctypes

import numpy as np
from PIL import Image

from robots.arrays import Array
from robots.rig.material import Texture
from viewer.render.device import Device, attribute, bind, set_storage, switch, upload
from viewer.render.geometry import Geometry
from viewer.render.opengl import GL
from viewer.render.posing import RECORD, RECORD_BYTES, PosePass

_WRAPS = {"repeat": GL.GL_REPEAT, "clamp": GL.GL_CLAMP_TO_EDGE, "mirror": GL.GL_MIRRORED_REPEAT}
_LOOK = 9  # the attribute that holds a record's `look`


class GpuMesh:
    def __init__(self, device: Device, poses: PosePass, geometry: Geometry) -> None:
        self._device, self._poses = device, poses
        self._vertex_array, self._vertices, self._indices = device.vertex_array(), device.buffer(), device.buffer()
        used = dict.fromkeys(finish.texture for finish in geometry.groups)
        self._textures = {texture: _upload_texture(device, texture) for texture in used if texture}
        self.replace(geometry)

    def replace(self, geometry: Geometry) -> None:
        """Draw other vertices and triangles from now on, with the same textures."""
        self.geometry = geometry
        self._weights = next(width for width in (1, 2, 4, 8) if width >= geometry.joints.shape[1])
        padding = ((0, 0), (0, self._weights - geometry.joints.shape[1]))
        joints, weights = np.pad(geometry.joints, padding), np.pad(geometry.weights, padding)
        columns: list[Array] = [geometry.positions, geometry.normals, geometry.colors, geometry.surfaces, geometry.uvs]
        columns += [
            values[:, first : first + 4] for first in range(0, self._weights, 4) for values in (joints, weights)
        ]
        vertices = np.ascontiguousarray(np.concatenate(columns, axis=1), np.float32)
        GL.glBindVertexArray(self._vertex_array)
        upload(self._vertices, vertices)
        offset = 0
        for location, column in enumerate(columns):
            attribute(location, column.shape[1], vertices.shape[1] * 4, offset)
            offset += 4 * column.shape[1]
        triangles = np.ascontiguousarray(np.concatenate(list(geometry.groups.values())), np.uint32)
        upload(self._indices, triangles, GL.GL_ELEMENT_ARRAY_BUFFER)

    def draw(
        self, shader: str, first: int, count: int, defines: dict[str, int], **uniforms: float | tuple[float, ...]
    ) -> None:
        """Draw `count` instances, starting at the pose pass's record `first`."""
        GL.glBindVertexArray(self._vertex_array)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._poses.records)
        # OpenGL 3.3 has no base instance, so the attribute itself is moved. All views of one robot share its record.
        look = first * RECORD_BYTES + 16 * RECORD.index("look")
        attribute(_LOOK, 4, RECORD_BYTES, look, each=count if shader == "sheet" else 1)
        start = 0
        for finish, triangles in self.geometry.groups.items():
            if finish.texture:
                bind("base_color", self._textures[finish.texture])
            self._device.program(
                "mesh" if shader == "small_mesh" and (finish.texture or finish.alpha_cutoff) else shader,
                ENTRIES=self._poses.entries,
                WEIGHTS=self._weights,
                TEXTURED=finish.texture is not None,
                MASKED=finish.alpha_cutoff > 0,
                TWO_SIDED=finish.two_sided,
                **defines,
            ).use(first_robot=first, alpha_cutoff=float(finish.alpha_cutoff), **uniforms)
            switch(GL.GL_CULL_FACE, not finish.two_sided)
            offset = ctypes.c_void_p(12 * start)
            GL.glDrawElementsInstanced(GL.GL_TRIANGLES, triangles.size, GL.GL_UNSIGNED_INT, offset, count)
            start += len(triangles)
            self._device.work.draw_calls += 1
        GL.glDisable(GL.GL_CULL_FACE)
        self._device.work.triangles += start * count


def _upload_texture(device: Device, texture: Texture) -> int:
    pixels, most = texture.pixels, device.capabilities.texture_side
    if max(pixels.shape[:2]) > most:
        pixels = np.asarray(Image.fromarray(pixels).resize((min(pixels.shape[1], most), min(pixels.shape[0], most))))
    handle = device.texture(smooth=texture.smooth)
    set_storage(handle, GL.GL_SRGB8_ALPHA8, (pixels.shape[1], pixels.shape[0]), np.ascontiguousarray(pixels))
    GL.glGenerateMipmap(GL.GL_TEXTURE_2D)
    GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_LINEAR)
    for name, wrap in zip((GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T), texture.wrap, strict=True):
        GL.glTexParameteri(GL.GL_TEXTURE_2D, name, _WRAPS[wrap])
    return handle
