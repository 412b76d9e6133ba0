"""A Geometry on the GPU, drawn instanced from the pose pass's palettes."""

import ctypes

import numpy as np
from PIL import Image

from robots.geometry.arrays import Array
from robots.rig.material import Texture
from viewer.gl.device import Device, attribute, bind, set_storage, switch, upload
from viewer.gl.opengl import GL
from viewer.render.geometry import Geometry
from viewer.render.posing import BANKED_RECORD, RECORD, PosePass

_WRAPS = {"repeat": GL.GL_REPEAT, "clamp": GL.GL_CLAMP_TO_EDGE, "mirror": GL.GL_MIRRORED_REPEAT}
# Locations, as shaders/skinning.glsl has them.
_BITS = 1
_RECORD_ATTRIBUTES = {"place": 7, "facing": 8, "look": 9, "view": 10}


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
        first = np.column_stack([geometry.positions, joints[:, 0]]).astype(np.float32)
        skin = [values[:, at : at + 4] for at in range(0, self._weights, 4) for values in (joints, weights)]
        columns: list[Array] = [first, _packed(geometry).view(np.float32), geometry.uvs, *skin]
        vertices = np.ascontiguousarray(
            np.concatenate([column.astype(np.float32, copy=False) for column in columns], 1)
        )
        GL.glBindVertexArray(self._vertex_array)
        upload(self._vertices, vertices)
        offset, stride = 0, vertices.shape[1] * 4
        for location, column in enumerate(columns):
            attribute(location, column.shape[1], stride, offset)
            if location == _BITS:
                GL.glVertexAttribIPointer(location, 3, GL.GL_INT, stride, ctypes.c_void_p(offset))
            offset += 4 * column.shape[1]
        triangles = np.ascontiguousarray(np.concatenate(list(geometry.groups.values())), np.uint32)
        upload(self._indices, triangles, GL.GL_ELEMENT_ARRAY_BUFFER)
        # A flat-shaded mesh shares no vertices, so indices would only cost time.
        self._in_order = np.array_equal(triangles.ravel(), np.arange(triangles.size))

    def draw(
        self, shader: str, first: int, count: int, defines: dict[str, int], **uniforms: float | tuple[float, ...]
    ) -> None:
        """Draw `count` instances, starting at the pose pass's record `first`."""
        GL.glBindVertexArray(self._vertex_array)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._poses.records)
        # OpenGL 3.3 has no base instance, so the attributes themselves move. All views of one robot share its record.
        stride = 16 * len(BANKED_RECORD if defines["BANKED"] else RECORD)
        for name, location in _RECORD_ATTRIBUTES.items():
            at = first * stride + 16 * RECORD.index(name)
            attribute(location, 4, stride, at, each=count if shader == "sheet" else 1)
        start = 0
        for finish, triangles in self.geometry.groups.items():
            if finish.texture:
                bind("base_color", self._textures[finish.texture])
            self._device.program(
                "mesh" if shader == "small_mesh" and (finish.texture or finish.alpha_cutoff) else shader,
                ENTRIES=self._poses.entries,
                WEIGHTS=self._weights,
                DISTORTS=self._poses.distorts,
                TEXTURED=finish.texture is not None,
                MASKED=finish.alpha_cutoff > 0,
                TWO_SIDED=finish.two_sided,
                **defines,
            ).use(first_robot=first, alpha_cutoff=float(finish.alpha_cutoff), **uniforms)
            switch(GL.GL_CULL_FACE, not finish.two_sided)
            if self._in_order:
                GL.glDrawArraysInstanced(GL.GL_TRIANGLES, 3 * start, triangles.size, count)
            else:
                offset = ctypes.c_void_p(12 * start)
                GL.glDrawElementsInstanced(GL.GL_TRIANGLES, triangles.size, GL.GL_UNSIGNED_INT, offset, count)
            start += len(triangles)
            self._device.work.draw_calls += 1
        GL.glDisable(GL.GL_CULL_FACE)
        self._device.work.triangles += start * count


def _packed(geometry: Geometry) -> Array:
    """(V, 3) int32: the normal, the colour's square root, and the surface."""
    fields = (
        (np.rint(geometry.normals.clip(-1, 1) * 511) + 511, 10),
        (np.rint(np.sqrt(geometry.colors.clip(0, 1)) * 255), 8),
        (np.rint(geometry.surfaces.clip(0, 1) * 255), 8),
    )
    words = [(values.astype(np.int64) << bits * np.arange(values.shape[1])).sum(1) for values, bits in fields]
    return np.column_stack(words).astype(np.uint32).view(np.int32)


def _upload_texture(device: Device, texture: Texture) -> int:
    pixels, most = texture.pixels, device.capabilities.texture_side
    if max(pixels.shape[:2]) > most:
        pixels = np.asarray(Image.fromarray(pixels).resize((min(pixels.shape[1], most), min(pixels.shape[0], most))))
    handle = device.texture(smooth=texture.smooth)
    set_storage(handle, GL.GL_SRGB8_ALPHA8, (pixels.shape[1], pixels.shape[0]), np.ascontiguousarray(pixels))
    # A character's texture is an atlas, and its smallest mipmaps would mix the islands with their background.
    GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MAX_LEVEL, max(4, (max(pixels.shape[:2]) // 128).bit_length()))
    GL.glGenerateMipmap(GL.GL_TEXTURE_2D)
    GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_LINEAR)
    for name, wrap in zip((GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T), texture.wrap, strict=True):
        GL.glTexParameteri(GL.GL_TEXTURE_2D, name, _WRAPS[wrap])
    return handle
