"""Pages: the array textures that hold an atlas's pictures, a layer for each pose."""

from robots.geometry.arrays import Floats
from viewer.gl.device import Device
from viewer.gl.opengl import GL
from viewer.gl.resources import Resources, allocating, edit
from viewer.render.impostors.plan import SAMPLES, SIDE
from viewer.render.meshes import GpuMesh
from viewer.render.turntable import Turntable

_ARRAY = GL.GL_TEXTURE_2D_ARRAY
_PICTURES = ("atlas_color", "atlas_surface", "atlas_depth")
_MEANS = ("mean_color", "mean_surface", "mean_material")  # one texel a view, for dots


class Pages:
    def __init__(self, device: Device, resources: Resources, turntable: Turntable) -> None:
        self._device, self._turntable, self._framebuffer = device, turntable, resources.framebuffer()
        self.arrays = {name: resources.texture(_ARRAY) for name in (*_PICTURES, *_MEANS)}

    def allocate(self, cell: int, count: int) -> None:
        with allocating("distant robots"):
            for name, array in self.arrays.items():
                edit(array)
                side, layout = (
                    SIDE * (1 if name in _MEANS else cell),
                    GL.GL_R8 if name == "atlas_depth" else GL.GL_RGBA8,
                )
                GL.glTexImage3D(_ARRAY, 0, layout, side, side, count, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, None)

    def fill(self, layer: int, cell: int, mesh: GpuMesh, clip: int, time: float, sphere: Floats) -> None:
        self._turntable.draw(mesh, clip, time, sphere, SIDE, SAMPLES * cell)
        inputs = {f"turntable{k}": texture for k, texture in enumerate(self._turntable.textures)}
        slots = [GL.GL_COLOR_ATTACHMENT0 + k for k in range(len(_PICTURES))]
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        GL.glDrawBuffers(len(slots), slots)
        for names, side in ((_PICTURES, SIDE * cell), (_MEANS, SIDE)):
            for slot, name in zip(slots, names, strict=True):
                GL.glFramebufferTextureLayer(GL.GL_FRAMEBUFFER, slot, self.arrays[name].handle, 0, layer)
            GL.glViewport(0, 0, side, side)
            self._device.programs.use(
                "fill_page", {**mesh.shading.defines, "CELL": cell, "MEANS": names is _MEANS}, inputs
            )
            self._device.draw_screen()
