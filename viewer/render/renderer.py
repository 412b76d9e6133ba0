"""Renderer: one crowd's passes, in order."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from robots.character.bounds import rig_bounds
from robots.crowd.crowd import Crowd
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Mask
from robots.rig.material import srgb_to_linear
from viewer.gl.capabilities import Capabilities
from viewer.gl.device import Device, allocating, switch
from viewer.gl.opengl import GL
from viewer.gl.target import Target
from viewer.render.crowd_buffers import CrowdBuffers
from viewer.render.detail.ladder import Ladder
from viewer.render.frame_block import FrameBlock
from viewer.render.geometry import full_geometry
from viewer.render.impostors.usage import ClipUsage
from viewer.render.mesh_pass import MeshPass, Run
from viewer.render.meshes import GpuMesh
from viewer.render.pose_bank import PoseBank
from viewer.render.posing import PosePass, table_texels
from viewer.render.scenery import CONTACT_PIXELS, Scenery
from viewer.render.settings import Settings
from viewer.render.shadows import ShadowMap, fit_shadow_box
from viewer.render.stats import DOT_COLOR, SPRITE_COLOR, Color, FrameStats, count_frame, mesh_color
from viewer.render.visibility import Meshes, Slab, Thresholds, Visible, find_visible
from viewer.world.camera import Camera, View

_SHADOW_TRIANGLES = 1_000_000
_SMALL_PIXELS = 110  # a robot smaller than this across is lit at its vertices
_OFF = (
    *(GL.GL_BLEND, GL.GL_SCISSOR_TEST, GL.GL_CULL_FACE, GL.GL_DITHER),
    *(GL.GL_RASTERIZER_DISCARD, GL.GL_SAMPLE_ALPHA_TO_COVERAGE, GL.GL_SAMPLE_ALPHA_TO_ONE),
)


class Renderer:
    """Make it, use it and close it with the same OpenGL context current."""

    def __init__(self, crowd: Crowd, settings: Settings, capabilities: Capabilities | None = None) -> None:
        self.settings = settings
        self.colors: Array | None = None  # (N, 3) bytes that paint the robots; assign a new array to change them
        self.selected: Mask | None = None  # (N,) robots to highlight; likewise
        self.stats = FrameStats()
        self._state, self._extent = CrowdView(crowd), rig_bounds(crowd.rig)
        self._usage = ClipUsage(self._state)
        self.device = Device(capabilities or Capabilities.query(), table_texels(crowd.rig))
        try:
            with allocating(crowd.rig.name):
                self.target = Target(self.device)
                self.rows = CrowdBuffers(self.device, self._state, self._extent.middle)
                self._poses = PosePass(self.device, crowd.rig, self._extent)
                self._bank = PoseBank(self.device, crowd.rig)
                self._full = GpuMesh(self.device, self._poses, full_geometry(crowd.rig))
                self._scenery, self._block = Scenery(self.device, self._poses), FrameBlock(self.device)
        except BaseException:
            self.close()
            raise
        self._gloss = float(self._full.geometry.surfaces[:, 2].mean())

    def close(self) -> None:
        self.device.close()

    def show(self, crowd: Crowd) -> None:
        """Draw another crowd of the same rig from now on, keeping its meshes and impostors."""
        self._state, self.colors, self.selected = CrowdView(crowd), None, None
        self._usage = ClipUsage(self._state)
        self.rows.show(self._state)

    @cached_property
    def ladder(self) -> Ladder:
        """Made on first use, which draws: levels are judged by their pictures."""
        _reset_state()
        self._poses.bind_tables()
        return Ladder(self.device, self._state.rig, self._poses, self._full, self._extent.diameter)

    @cached_property
    def _shadow_map(self) -> ShadowMap:
        return ShadowMap(self.device)

    def draw(self, camera: Camera, size: tuple[int, int], bake_seconds: float | None = None) -> None:
        """Draw a frame into `target`. With `bake_seconds`, baking impostors is spread over frames."""
        with allocating(f"{len(self._state):,} robots"):
            self._draw(View(camera, size), bake_seconds)

    def _draw(self, view: View, bake_seconds: float | None) -> None:
        settings, rows, work = self.settings, self.rows, self.device.work
        work.draw_calls = work.triangles = work.uploaded_bytes = 0
        self.target.resize(view.size, settings.samples)
        rows.update(view.eye, self.colors, self.selected)
        _reset_state()
        self._poses.bind_tables()
        height = self._typical_height()
        self._block.begin(view, rows.origin, self._state.time - rows.epoch, settings, height)
        visible, thresholds = self._choose(view, bake_seconds)
        work.draw_calls = work.triangles = 0
        self.target.bind()
        shadowed = settings.scenery and settings.shadow_map and self._draw_shadow_map(view, height)

        self.target.bind()
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT | (0 if settings.scenery else GL.GL_COLOR_BUFFER_BIT))
        if settings.scenery:
            GL.glDisable(GL.GL_DEPTH_TEST)
            self._block.project(view.projection(1, 2))
            self._scenery.draw_backdrop(self.target, self._block.backdrop_inputs(), shadowed)
            if settings.contact_shadows:
                diameter, in_place = self._extent.diameter, self._state.in_place
                self._scenery.draw_contact_shadows(rows.vertex_array, visible.grounded, in_place, diameter)
            GL.glEnable(GL.GL_DEPTH_TEST)
        for slab in visible.slabs:
            if slab is not visible.slabs[0]:
                GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
            self._block.project(view.projection(slab.near, slab.far))
            self._draw_slab(slab, thresholds, shadowed)
        atlas = self.ladder.atlas if settings.quality == "auto" else None
        self.stats = count_frame(visible, work, self._meshes, atlas)

    @property
    def _meshes(self) -> list[GpuMesh]:
        return self.ladder.meshes if self.settings.quality == "auto" else [self._full]

    def _typical_height(self) -> float:
        scales = self._state.appearance.scale
        scale = float(np.median(scales[:: 1 + len(scales) // 64])) if len(scales) else 1.0
        return max(0.75 * self._extent.diameter * scale, 1e-6)

    def _choose(self, view: View, bake_seconds: float | None) -> tuple[Visible, Thresholds]:
        """Sort the robots into levels, and bake the impostors that they need."""
        state, rows = self._state, self.rows
        plan = self.ladder.plan(self._usage.clips()) if self.settings.quality == "auto" else None
        detail = self.settings.detail
        thresholds = Thresholds((), _SMALL_PIXELS / self._extent.diameter / detail, self._bank.largest / detail)
        thresholds = self.ladder.thresholds(plan, detail, thresholds) if plan else thresholds
        visible = find_visible(
            rows.spheres[:, : rows.count],
            rows.lots[: rows.count],
            view,
            view.eye - rows.origin,
            self._extent,
            thresholds,
            lambda ids: state.playback.progress(ids, state.time) < 1,
            CONTACT_PIXELS * 0.9 / self._extent.diameter,
        )
        if plan and any(len(slab.sprites) or len(slab.dots) for slab in visible.slabs):
            self.ladder.atlas.follow(plan, state.in_place, bake_seconds)
            self.ladder.atlas.bind()
        return visible, thresholds

    def _draw_shadow_map(self, view: View, height: float) -> bool:
        shadows, rows = self._shadow_map, self.rows
        box = fit_shadow_box(
            view, rows.origin, rows.spheres[:, : rows.count], self._extent.radius, height, shadows.side
        )
        if box is None:
            return False
        mesh = self._full
        if self.settings.quality == "auto":
            # The map is blurred over a few texels, and a crowded one is not worth more than a fixed cost.
            enough = self.ladder.mesh_for(height / (0.75 * self._extent.diameter) / (3 * box.texel))
            coarser = self._meshes[self._meshes.index(enough) :]
            cheap = (m for m in coarser if m.geometry.triangle_count * len(box.casters) <= _SHADOW_TRIANGLES)
            mesh = next(cheap, coarser[-1])
        self._block.set_shadow(box.matrix, box.strength, box.texel, 1 / shadows.side)
        self._block.project(box.matrix)
        shadows.bind_target()
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        self._mesh_pass(shadows.bind_target, False).draw(box.casters, [Run(mesh, "caster", 0, len(box.casters))])
        shadows.bind_texture()
        return True

    def _draw_slab(self, slab: Slab, thresholds: Thresholds, shadowed: bool) -> None:
        meshes = self._mesh_pass(self.target.bind, shadowed)
        meshes.draw(slab.posed.ids, self._runs(slab.posed))
        meshes.draw(slab.banked.ids, self._runs(slab.banked), self._bank)
        smooth = self.target.samples > 1
        for ids, dots, color in ((slab.sprites, False, SPRITE_COLOR), (slab.dots, True, DOT_COLOR)):
            if len(ids):
                switch(GL.GL_SAMPLE_ALPHA_TO_COVERAGE, smooth and not dots)
                # Coverage has used the alpha by then, so the picture's own alpha must not take it again.
                switch(GL.GL_SAMPLE_ALPHA_TO_ONE, smooth and not dots)
                program = self.device.program("dot" if dots else "sprite", CELL=self.ladder.atlas.cell, SMOOTH=smooth)
                program.use(
                    gloss=self._gloss, kept_area=thresholds.area, middle=self._extent.middle, paint=self._paint(color)
                )
                for low, high in self.device.pieces(0, len(ids), 1):
                    self.device.draw_points(self.rows.vertex_array, ids[low:high])
        GL.glDisable(GL.GL_SAMPLE_ALPHA_TO_COVERAGE)
        GL.glDisable(GL.GL_SAMPLE_ALPHA_TO_ONE)

    def _mesh_pass(self, bind_target: Callable[[], None], shadowed: bool) -> MeshPass:
        return MeshPass(self.device, self._poses, self.rows.vertex_array, self._state.in_place, bind_target, shadowed)

    def _runs(self, meshes: Meshes) -> list[Run]:
        runs, end = [], 0
        for level, (mesh, count) in enumerate(zip(self._meshes, meshes.level_counts, strict=True)):
            start, end, paint = end, end + count, self._paint(mesh_color(level))
            runs.append(Run(mesh, "mesh", start, min(end, meshes.large), paint))
            runs.append(Run(mesh, "small_mesh", max(start, meshes.large), end, paint))
        return runs

    def _paint(self, color: Color) -> tuple[float, ...]:
        return (*srgb_to_linear(color).tolist(), 1.0) if self.settings.show_levels else (0.0, 0.0, 0.0, 0.0)


def _reset_state() -> None:
    """Set what every pass assumes. ImGui, a user's code or another renderer may share the context."""
    for capability in _OFF:
        GL.glDisable(capability)
    GL.glDepthMask(True)
    GL.glDepthFunc(GL.GL_LESS)
    GL.glBlendEquation(GL.GL_FUNC_ADD)
    GL.glEnable(GL.GL_DEPTH_TEST)
    GL.glEnable(GL.GL_PROGRAM_POINT_SIZE)
    GL.glClearColor(0, 0, 0, 0)
