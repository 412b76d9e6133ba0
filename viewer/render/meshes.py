"""A Geometry on the GPU, drawn instanced from the pose pass's palettes."""

import ctypes

import numpy as np

from robots.geometry.arrays import Array, blocks
from viewer.gl.device import Device, switch
from viewer.gl.layouts import Layout
from viewer.gl.opengl import GL
from viewer.gl.programs import Inputs
from viewer.gl.resources import Resources, upload
from viewer.render.finishes import Finishes
from viewer.render.geometry import Geometry
from viewer.render.layouts import MESH_INSTANCE, SKINNED_VERTEX, skinned_vertex
from viewer.render.posing import Instances
from viewer.render.surfaces import Shading, packed_surfaces

# Triangles that take about half a second. Python cannot be interrupted while it waits for the driver.
_SLICE_IN_SOFTWARE, _SLICE_ON_A_CARD = 4_000_000, 400_000_000


class GpuMesh:
    def __init__(self, device: Device, resources: Resources, geometry: Geometry) -> None:
        self._device, self._resources, self._vertex_array = device, resources, resources.vertex_array()
        self._vertices, self._indices = resources.buffer(), resources.buffer()
        self.replace(geometry)

    def replace(self, geometry: Geometry) -> None:
        """Draw other vertices and triangles from now on."""
        self.geometry = geometry
        self.shading = Shading.of(geometry.surfaces, (finish.maps for finish in geometry.groups))
        self._finishes = Finishes(self._device, self._resources, geometry.groups, self.shading, atlases=True)
        self._weights = next(width for width in (1, 2, 4, 8) if width >= geometry.joints.shape[1])
        vertices = _vertices(geometry, skinned_vertex(self._weights, bool(self.shading.defines["GLOWS"])))
        GL.glBindVertexArray(self._vertex_array)
        upload(self._vertices, vertices)
        SKINNED_VERTEX.read_from(self._vertices, vertices.dtype)
        triangles = np.ascontiguousarray(np.concatenate(list(geometry.groups.values())), np.uint32)
        upload(self._indices, triangles, GL.GL_ELEMENT_ARRAY_BUFFER)
        # A flat-shaded mesh shares no vertices, so indices would only cost time.
        self._in_order = np.array_equal(triangles.ravel(), np.arange(triangles.size))

    def draw(self, shader: str, instances: Instances, first: int, count: int, inputs: Inputs, repeats: int = 1) -> None:
        """Draw `count` of the instances, from `first` on, each `repeats` times. A very large draw goes in slices."""
        work, most = (
            self._device.work,
            _SLICE_IN_SOFTWARE if self._device.capabilities.is_software else _SLICE_ON_A_CARD,
        )
        step = max(most // max(self.geometry.triangle_count * repeats, 1), 1)
        for start in range(first, first + count, step):
            before = work.triangles
            self._draw(shader, instances, start, min(step, first + count - start), inputs, repeats)
            if work.report and work.triangles // most > before // most:
                GL.glFinish()
                work.report(work.triangles)

    def _draw(self, shader: str, instances: Instances, first: int, count: int, inputs: Inputs, repeats: int) -> None:
        GL.glBindVertexArray(self._vertex_array)
        # OpenGL 3.3 has no base instance, so the attributes themselves move.
        MESH_INSTANCE.read_from(instances.buffer, instances.layout, first, divisor=repeats)
        defines = {**instances.defines, "WEIGHTS": self._weights}
        inputs = {**instances.inputs, **inputs, "first_instance": first}
        start, count = 0, count * repeats
        for finish, triangles in self.geometry.groups.items():
            # A texture's detail lies between the vertices, so it needs lighting at each pixel.
            detailed = finish.texture or finish.alpha_cutoff or self.shading.needs_pixels
            program = "mesh" if shader == "small_mesh" and detailed else shader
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


def _vertices(geometry: Geometry, layout: Layout) -> Array:
    vertices = np.zeros(len(geometry.positions), layout)
    for rows in blocks(len(vertices)):
        _pack(vertices[rows], geometry, rows)
    return vertices


def _pack(vertices: Array, geometry: Geometry, rows: slice) -> None:
    vertices["position_and_joint"] = np.column_stack([geometry.positions[rows], geometry.joints[rows, 0]])
    vertices["uv"] = geometry.uvs[rows]
    fields = (
        (np.rint(geometry.normals[rows].clip(-1, 1) * 511) + 511, 10),
        (np.rint(np.sqrt(geometry.colors[rows].clip(0, 1)) * 255), 8),
        *((values, 8) for values in packed_surfaces(geometry.surfaces[rows])),
    )[: vertices["bits"].shape[1]]
    words = [values @ 2.0 ** (bits * np.arange(values.shape[1])) for values, bits in fields]
    vertices["bits"] = np.column_stack(words).astype(np.uint32).view(np.int32)
    for name, values in (("joints", geometry.joints[rows]), ("weights", geometry.weights[rows])):
        vertices[name][:, : values.shape[1]] = values[:, :4]
        if values.shape[1] > 4:
            vertices[f"more_{name}"][:, : values.shape[1] - 4] = values[:, 4:]
