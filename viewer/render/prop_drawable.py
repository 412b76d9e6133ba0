"""PropDrawable: one prop's buffers, in chunks that are culled by their boxes."""

import ctypes
import itertools
from typing import NamedTuple

import numpy as np

from robots.geometry.arrays import Array, Floats, Indices, Mask
from robots.props.mesh import StaticMesh
from robots.props.prop import Prop
from viewer.gl.device import Device
from viewer.gl.opengl import GL
from viewer.gl.resources import Resources, upload
from viewer.render.finishes import Finishes
from viewer.render.frame import Pass
from viewer.render.geometry import Finish
from viewer.render.layouts import PROP_VERTEX
from viewer.render.surfaces import Shading, fold_materials, packed_surfaces
from viewer.world.camera import View

_CHUNK_TRIANGLES = 2048
_serials = itertools.count()


class Chunks(NamedTuple):
    """A prop's draw list: for each chunk, whether it is drawn, and the depths between which it lies."""

    drawn: Mask
    fronts: Floats
    backs: Floats

    def within(self, near: float, far: float) -> Mask:
        return self.drawn & (self.backs > near) & (self.fronts < far)


class PropDrawable:
    def __init__(self, device: Device, prop: Prop) -> None:
        self._device, self._resources, mesh = device, Resources(), prop.mesh
        self.serial = next(_serials)  # a number that no other has, for caches that must not keep it alive
        self.bounds, self._middle = prop.bounds, prop.bounds.mean(0)
        self.is_flat = bool(np.ptp(prop.bounds[:, 1]) <= 1e-6 * np.ptp(prop.bounds, axis=0).max())
        with self._resources.filling(f"a prop of {len(mesh.triangles):,} triangles"):
            triangles = self._cut_into_chunks(mesh)
            colors, surfaces = fold_materials(mesh)
            shading = Shading.of(surfaces, (finish.maps for finish in self._finish_list))
            self._finishes = Finishes(device, self._resources, self._finish_list, shading, atlases=False)
            self._vertex_array, vertices = self._resources.vertex_array(), self._resources.buffer()
            GL.glBindVertexArray(self._vertex_array)
            upload(vertices, _vertices(mesh, colors, surfaces, self._middle))
            PROP_VERTEX.read_from(vertices)
            upload(self._resources.buffer(), triangles.astype(np.uint32), GL.GL_ELEMENT_ARRAY_BUFFER)

    def close(self) -> None:
        self._resources.close()

    def cull(self, view: View, nearest: float) -> Chunks:
        """`nearest` is how close to the eye a surface may come before it is cut away."""
        offsets, (right, up, forward) = self.centres - view.eye, view.axes
        wide, high = (side / 2 / view.focal for side in view.size)
        inward = np.array([forward * wide + right, forward * wide - right, forward * high + up, forward * high - up])
        depths, thickness = offsets @ forward, self.half_sizes @ np.abs(forward)
        drawn = (offsets @ inward.T + self.half_sizes @ np.abs(inward.T) >= 0).all(1) & (depths + thickness > nearest)
        # A floor passes behind the eye, yet all that is seen of it lies at least as far away as its nearest point.
        gaps = np.linalg.norm(np.maximum(np.abs(offsets) - self.half_sizes, 0), axis=1)
        fronts = np.maximum(depths - thickness, gaps / (1 + wide * wide + high * high) ** 0.5)
        return Chunks(drawn, np.maximum(fronts, nearest), depths + thickness)

    def draw(self, chunks: Mask, eye: Floats, into: Pass, item: int = -1) -> None:
        chosen = np.flatnonzero(chunks)
        if not len(chosen):
            return
        # Neighbouring chunks of one finish take a single call.
        breaks = np.flatnonzero((np.diff(chosen) > 1) | (np.diff(self._chunk_finishes[chosen]) != 0))
        defines = {**into.defines, "LIT": into.output == "color"}
        inputs = {**into.inputs, "prop_middle": tuple((self._middle - eye).tolist()), "item": item}
        GL.glBindVertexArray(self._vertex_array)
        current = None
        for first, last in zip(chosen[np.append(0, breaks + 1)], chosen[np.append(breaks, -1)], strict=True):
            if (finish := self._finish_list[self._chunk_finishes[first]]) is not current:
                self._finishes.use(current := finish, "prop", defines, inputs)
            for low, high in self._device.batches(int(self._starts[first]), int(self._starts[last + 1]), 1):
                GL.glDrawElements(GL.GL_TRIANGLES, 3 * (high - low), GL.GL_UNSIGNED_INT, ctypes.c_void_p(12 * low))
                self._device.work.draw_calls += 1
                self._device.work.triangles += high - low

    def _cut_into_chunks(self, mesh: StaticMesh) -> Indices:
        """The triangles, ordered by finish and then by place."""
        finishes = [Finish.of(material, two_sided=True) for material in mesh.materials]
        numbers = {finish: number for number, finish in enumerate(dict.fromkeys(finishes))}
        self._finish_list = list(numbers)
        of_triangle = np.array([numbers[finish] for finish in finishes], np.int64)[mesh.triangle_materials]
        a, b, c = (mesh.positions[mesh.triangles[:, corner]] for corner in range(3))
        lows, highs = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
        order = np.argsort(of_triangle << 30 | _morton_codes((lows + highs) / 2, self.bounds), kind="stable")
        of_triangle = of_triangle[order]
        starts = np.union1d(np.arange(0, len(order), _CHUNK_TRIANGLES), np.flatnonzero(np.diff(of_triangle)) + 1)
        low, high = np.minimum.reduceat(lows[order], starts), np.maximum.reduceat(highs[order], starts)
        self.centres, self.half_sizes = (low + high) / 2, (high - low) / 2
        self._starts, self._chunk_finishes = np.append(starts, len(order)), of_triangle[starts]
        return mesh.triangles[order]


def _morton_codes(points: Floats, bounds: Floats) -> Indices:
    """30-bit numbers that put points which are near each other close together in order."""
    cells = ((points - bounds[0]) * (1023 / max(float(np.ptp(bounds, axis=0).max()), 1e-12))).astype(np.intp)
    spread = (((np.arange(1024)[:, None] >> np.arange(10)) & 1) << 3 * np.arange(10)).sum(1)
    return spread[cells[:, 0]] | spread[cells[:, 1]] << 1 | spread[cells[:, 2]] << 2


def _vertices(mesh: StaticMesh, colors: Floats, surfaces: Floats, middle: Floats) -> Array:
    vertices = np.zeros(len(mesh.positions), PROP_VERTEX.layout)
    vertices["position"], vertices["uv"] = mesh.positions - middle, mesh.uvs
    vertices["normal"][:, :3] = np.rint(mesh.normals.clip(-1, 1) * 32767)
    vertices["root_color"] = np.rint(np.sqrt(colors.clip(0, 1)) * 255)
    vertices["scalars"], vertices["root_emission"][:, :3] = packed_surfaces(surfaces)
    return vertices
