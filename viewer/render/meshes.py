"""A Geometry on the GPU, drawn instanced from the pose pass's palettes."""

import ctypes

import numpy as np

from robots.geometry.arrays import Array
from viewer.gl.device import Device, switch
from viewer.gl.opengl import GL
from viewer.gl.programs import Inputs
from viewer.gl.resources import Resources, upload
from viewer.render.finishes import Finishes
from viewer.render.geometry import Geometry
from viewer.render.layouts import MESH_INSTANCE, SKINNED_VERTEX, skinned_vertex
from viewer.render.posing import Instances


class GpuMesh:
    def __init__(self, device: Device, resources: Resources, geometry: Geometry) -> None:
        self._device, self._vertex_array = device, resources.vertex_array()
        self._vertices, self._indices = resources.buffer(), resources.buffer()
        self._finishes = Finishes(device, resources, geometry.groups, atlases=True)
        self.replace(geometry)

    def replace(self, geometry: Geometry) -> None:
        """Draw other vertices and triangles from now on, with the same textures."""
        self.geometry = geometry
        self._weights = next(width for width in (1, 2, 4, 8) if width >= geometry.joints.shape[1])
        vertices = _vertices(geometry, self._weights)
        GL.glBindVertexArray(self._vertex_array)
        upload(self._vertices, vertices)
        SKINNED_VERTEX.read_from(self._vertices, vertices.dtype)
        triangles = np.ascontiguousarray(np.concatenate(list(geometry.groups.values())), np.uint32)
        upload(self._indices, triangles, GL.GL_ELEMENT_ARRAY_BUFFER)
        # A flat-shaded mesh shares no vertices, so indices would only cost time.
        self._in_order = np.array_equal(triangles.ravel(), np.arange(triangles.size))

    def draw(self, shader: str, instances: Instances, first: int, count: int, inputs: Inputs, repeats: int = 1) -> None:
        """Draw `count` of the instances, from `first` on, each `repeats` times."""
        GL.glBindVertexArray(self._vertex_array)
        # OpenGL 3.3 has no base instance, so the attributes themselves move.
        MESH_INSTANCE.read_from(instances.buffer, instances.layout, first, divisor=repeats)
        defines = {**instances.defines, "WEIGHTS": self._weights}
        inputs = {**instances.inputs, **inputs, "first_instance": first}
        start, count = 0, count * repeats
        for finish, triangles in self.geometry.groups.items():
            # A texture's detail lies between the vertices, so it needs lighting at each pixel.
            program = "mesh" if shader == "small_mesh" and (finish.texture or finish.alpha_cutoff) else shader
            self._finishes.use(finish, program, defines, inputs)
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


def _vertices(geometry: Geometry, weights: int) -> Array:
    vertices = np.zeros(len(geometry.positions), skinned_vertex(weights))
    vertices["position_and_joint"] = np.column_stack([geometry.positions, geometry.joints[:, 0]])
    vertices["uv"] = geometry.uvs
    fields = (
        (np.rint(geometry.normals.clip(-1, 1) * 511) + 511, 10),
        (np.rint(np.sqrt(geometry.colors.clip(0, 1)) * 255), 8),
        (np.rint(geometry.surfaces.clip(0, 1) * 255), 8),
    )
    words = [(values.astype(np.int64) << bits * np.arange(values.shape[1])).sum(1) for values, bits in fields]
    vertices["bits"] = np.column_stack(words).astype(np.uint32).view(np.int32)
    for name, values in (("joints", geometry.joints), ("weights", geometry.weights)):
        vertices[name][:, : values.shape[1]] = values[:, :4]
        if weights > 4:
            vertices[f"more_{name}"][:, : values.shape[1] - 4] = values[:, 4:]
    return vertices
