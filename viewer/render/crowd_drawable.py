"""CrowdDrawable: one crowd's buffers, and the draw calls that turn its draw lists into pixels."""

import ctypes
import statistics
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Floats, Indices
from robots.rig.material import srgb_to_linear
from viewer.gl.device import Device, switch
from viewer.gl.opengl import GL
from viewer.gl.programs import Inputs
from viewer.gl.resources import Resources, upload
from viewer.render.casters import Casters
from viewer.render.crowd_buffers import CrowdBuffers
from viewer.render.culling import Culler
from viewer.render.draw_list import DrawList, Meshes
from viewer.render.frame import Pass
from viewer.render.gpu_rig import GpuRig
from viewer.render.impostors.usage import ClipUsage
from viewer.render.jointed import DrawnView
from viewer.render.layouts import SHADOW_INSTANCE
from viewer.render.lod.selection import CONTACT_SHADOW_PIXELS
from viewer.render.meshes import GpuMesh
from viewer.render.overlays import mesh_overlays, sprite_overlays
from viewer.render.posing import Instances, PosePass
from viewer.render.settings import Settings
from viewer.render.stats import DOT_COLOR, SPRITE_COLOR, Color, mesh_color
from viewer.render.thinning import blended_dots_a_pixel
from viewer.world.camera import View
from viewer.world.world import Paint


class _Run(NamedTuple):
    """A range of a list of robots that is drawn alike."""

    mesh: GpuMesh
    shader: str
    start: int
    end: int
    inputs: Inputs


class CrowdDrawable:
    def __init__(self, device: Device, poses: PosePass, rig: GpuRig, crowd: Crowd) -> None:
        self.rig, self.crowd = rig, DrawnView(crowd)
        self.missed_changes = self.crowd.observers.missed
        self._device, self._poses, self._resources = device, poses, Resources()
        with self._resources.filling(f"{len(crowd):,} robots"):
            self.clips_in_use, self._culler = ClipUsage(self.crowd), Culler(self.crowd, rig.bounds)
            self.casters = Casters(self.crowd, rig.bounds, self.clips_in_use.clips)
            self.buffers = CrowdBuffers(device, self._resources, self.crowd)
            self._shadow_quads, self._dot_list = self._resources.vertex_array(), self._resources.buffer()
        self._inputs: Inputs = {}
        self.seconds_to_prepare = 0.0  # in the last frame
        self._in_place, self._blends_dots = crowd.in_place, False

    def close(self) -> None:
        self._resources.close()

    @property
    def typical_height(self) -> float:
        scales = self.crowd.appearance.scale
        scale = statistics.median(scales[:: 1 + len(scales) // 64].tolist()) if len(scales) else 1.0
        return max(0.75 * self.rig.bounds.diameter * scale, 1e-6)

    @property
    def shown_roughly(self) -> float:
        """About how many of its robots are not hidden."""
        visible = self.crowd.appearance.visible
        sample = visible[:: 1 + len(visible) // 256]
        return len(visible) * np.count_nonzero(sample) / max(len(sample), 1)

    def prepare(self, item: int, view: View, settings: Settings, paint: Paint, blends_dots: bool) -> DrawList:
        """Bring the GPU up to date, and find what is in view. `item` is the crowd's place in the world's list."""
        thresholds, started = self.rig.thresholds(settings), time.perf_counter()
        self.crowd.begin_frame()
        self.buffers.begin_frame(view.eye, paint)
        self._in_place, self._blends_dots = self.crowd.in_place, blends_dots
        if blends_dots:
            thresholds = replace(thresholds, area=thresholds.area * blended_dots_a_pixel(view.size))
        own = {"item": item, "in_place": self._in_place, "kept_area": min(thresholds.area, 1e30)}
        self._inputs = {**self.rig.inputs, **self.buffers.inputs, **own}
        robots = self._culler.draw_list(view, thresholds, self.clips_in_use.clips(), blends_dots)
        drawn = np.concatenate([robots.dots.ids, robots.sprites.ids, robots.banked.ids, robots.posed.ids])
        self.buffers.refresh(drawn, dots=len(robots.dots.ids) * (thresholds.dot <= thresholds.contact_shadow))
        if self.crowd.overlays:
            robots = self._with_overlays(robots)
        self.seconds_to_prepare = time.perf_counter() - started
        return robots

    def draw(self, robots: DrawList, into: Pass, settings: Settings) -> None:
        """All that is opaque."""
        for meshes, banked in ((robots.posed, False), (robots.banked, True)):
            if len(meshes.ids):
                self._draw_meshes(meshes.ids, self._runs(meshes, into, settings), into, banked, meshes.overlays)
        if len(robots.sprites.ids):
            switch(GL.GL_SAMPLE_ALPHA_TO_COVERAGE, into.smooth)
            # Alpha-to-coverage already applies the sprite's alpha. Write 1, or edges would be faded twice.
            switch(GL.GL_SAMPLE_ALPHA_TO_ONE, into.smooth)
            for ids, overlaid in zip(np.split(robots.sprites.ids, [robots.sprites.overlaid]), (1, 0), strict=True):
                if len(ids):
                    inputs = {**into.inputs, **(self.rig.atlas.overlay_inputs() if overlaid else {})}
                    variant = replace(into, inputs=inputs, defines={**into.defines, "OVERLAID": overlaid})
                    self._draw_impostors("sprite", ids, variant, _level_paint(SPRITE_COLOR, settings))
            GL.glDisable(GL.GL_SAMPLE_ALPHA_TO_COVERAGE)
            GL.glDisable(GL.GL_SAMPLE_ALPHA_TO_ONE)
        if len(robots.dots.ids) and not (self._blends_dots and into.smooth):
            self._draw_impostors("dot", robots.dots.ids, replace(into, smooth=False), _level_paint(DOT_COLOR, settings))

    def list_dots(self, ids: Indices) -> None:
        """Upload the ids of the dots that are blended, once for the two methods below."""
        GL.glBindVertexArray(self.buffers.vertex_array)
        upload(self._dot_list, ids, GL.GL_ELEMENT_ARRAY_BUFFER, GL.GL_STREAM_DRAW)

    def draw_listed_dots(self, start: int, end: int, into: Pass, settings: Settings) -> None:
        self._draw_listed("dot", start, end, into, _level_paint(DOT_COLOR, settings))

    def draw_far_shadows(self, robots: DrawList, into: Pass) -> None:
        if len(robots.sprites.ids):
            self._draw_impostors("far_shadow", robots.sprites.ids, into, {})
        if len(robots.dots.ids):
            self._draw_listed("far_shadow", 0, len(robots.dots.ids), into, {})

    def draw_casters(self, ids: Indices, mesh: GpuMesh, into: Pass) -> None:
        run = _Run(mesh, "unlit_mesh", 0, len(ids), {})
        self._draw_meshes(ids, [run], into, banked=False, overlays=mesh_overlays(self.crowd, ids))

    def posed(self, ids: Indices, into: Pass) -> Iterator[tuple[int, Instances]]:
        """One chunk of these robots after another, with its place in `ids`. It changes the framebuffer."""
        overlays = mesh_overlays(self.crowd, ids)
        for first, resolved in self._resolved(ids, into, banked=False):
            yield first, self._pose(resolved, first, ids, overlays)

    def draw_sprite_casters(self, ids: Indices, into: Pass) -> None:
        if len(ids):
            self._draw_impostors("sprite_caster", ids, into, {})

    def draw_contact_shadows(self, ids: Indices, into: Pass) -> None:
        """Darken what is under these robots: the props, if the pass has their depth, or else the ground."""
        inputs = {"least_pixels": CONTACT_SHADOW_PIXELS, **self._inputs, **into.inputs}
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glEnable(GL.GL_BLEND)
        GL.glBlendFuncSeparate(GL.GL_ZERO, GL.GL_SRC_COLOR, GL.GL_ZERO, GL.GL_ONE)
        for _, instances in self._resolved(ids, into, banked=False):
            variant = {"ON_PROPS": "prop_depth" in inputs, "JOINTED": bool(self.crowd.bodies)}
            self._device.programs.use("contact_shadow", {**into.defines, **variant}, inputs)
            GL.glBindVertexArray(self._shadow_quads)
            SHADOW_INSTANCE.read_from(instances.buffer, instances.layout, divisor=1)
            GL.glDrawArraysInstanced(GL.GL_TRIANGLE_STRIP, 0, 4, instances.count)
            self._device.work.draw_calls += 1
        GL.glDisable(GL.GL_BLEND)
        GL.glEnable(GL.GL_DEPTH_TEST)

    def _with_overlays(self, robots: DrawList) -> DrawList:
        """They go into the draw list, so that a later label pass sees them as they were in this frame."""
        ids, patch = sprite_overlays(self.crowd, robots.sprites.ids)
        self.buffers.write_overlays(patch)
        posed = replace(robots.posed, overlays=mesh_overlays(self.crowd, robots.posed.ids))
        return replace(robots, posed=posed, sprites=replace(robots.sprites, ids=ids, overlaid=len(patch.ids)))

    def _runs(self, meshes: Meshes, into: Pass, settings: Settings) -> list[_Run]:
        large, small = ("mesh", "small_mesh") if into.output == "color" else ("unlit_mesh", "unlit_mesh")
        runs, end, lit = [], 0, meshes.lit_at_pixels
        for level, (mesh, count) in enumerate(zip(self.rig.meshes(settings), meshes.level_counts, strict=True)):
            start, end, paint = end, end + count, _level_paint(mesh_color(level), settings)
            runs += [_Run(mesh, large, start, min(end, lit), paint), _Run(mesh, small, max(start, lit), end, paint)]
        return runs

    def _resolved(self, ids: Indices, into: Pass, banked: bool) -> Iterator[tuple[int, Instances]]:
        """One chunk of the robots after another, with its place in `ids`."""
        inputs = {**self._inputs, **into.inputs, **(self.rig.bank.inputs if banked else {})}
        variant = {"BANKED": banked, "SEARCH": self._in_place or not banked}
        defines = {**self.rig.tables.defines, **self.buffers.defines, **into.defines, **variant}
        chunk = self._poses.chunk_size(self.rig.tables)
        for first in range(0, len(ids), chunk):
            yield first, self._poses.resolve(self.buffers.vertex_array, ids[first : first + chunk], inputs, defines)

    def _pose(self, resolved: Instances, first: int, ids: Indices, overlays: Floats | None) -> Instances:
        """The instances are those of `ids` and `overlays` from `first` on."""
        chunk = slice(first, first + resolved.count)
        joints = self.crowd.joint_rows.take(ids[chunk], axis=0) if self.crowd.bodies else None
        return self._poses.pose(resolved, self.rig.tables, joints, None if overlays is None else overlays[chunk])

    def _draw_meshes(self, ids: Indices, runs: list[_Run], into: Pass, banked: bool, overlays: Floats | None) -> None:
        for first, resolved in self._resolved(ids, into, banked):
            instances = resolved if banked else self._pose(resolved, first, ids, overlays)
            into.framebuffer.bind()
            for run in runs:
                start, end = max(run.start - first, 0), min(run.end - first, instances.count)
                for low, high in self._device.batches(start, end, run.mesh.geometry.triangle_count):
                    run.mesh.draw(run.shader, instances, low, high - low, run.inputs)

    def _draw_impostors(self, shader: str, ids: Indices, into: Pass, paint: Inputs) -> None:
        self._use_atlas(shader, into, paint)
        # A point is about as much work as a triangle, but one with an overlay has two pictures to lay out and join.
        for low, high in self._device.batches(0, len(ids), 3 if into.defines.get("OVERLAID") else 1):
            self._device.draw_points(self.buffers.vertex_array, ids[low:high])

    def _draw_listed(self, shader: str, start: int, end: int, into: Pass, paint: Inputs) -> None:
        self._use_atlas(shader, into, paint)
        GL.glBindVertexArray(self.buffers.vertex_array)
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, self._dot_list)
        for low, high in self._device.batches(start, end, 1):
            GL.glDrawElements(GL.GL_POINTS, high - low, GL.GL_UNSIGNED_INT, ctypes.c_void_p(4 * low))
            self._device.work.draw_calls += 1

    def _use_atlas(self, shader: str, into: Pass, paint: Inputs) -> None:
        atlas = self.rig.atlas
        defines = {**self.buffers.defines, **into.defines, **atlas.defines}
        defines |= {"CELL": atlas.plan.cell, "SMOOTH": into.smooth, "THINS_EVENLY": self._blends_dots}
        inputs = {**self._inputs, **into.inputs, **atlas.inputs(self._in_place), **paint}
        self._device.programs.use(shader, defines, inputs)


def _level_paint(color: Color, settings: Settings) -> Inputs:
    return {"paint": (*srgb_to_linear(color).tolist(), 1.0)} if settings.show_levels else {}
