"""Renderer: the order of a frame's passes."""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from robots.crowd.crowd import Crowd
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Indices
from robots.replay.replay import Replay
from viewer.gl.capabilities import Capabilities
from viewer.gl.device import Device, Work, switch
from viewer.gl.opengl import GL
from viewer.gl.programs import GpuTexture, Inputs, Programs
from viewer.gl.resources import allocating
from viewer.gl.target import Target
from viewer.render.backdrop import Backdrop
from viewer.render.blended_dots import BlendedDots
from viewer.render.drawables import Drawables
from viewer.render.far_shadows import FarShadows
from viewer.render.frame import FrameUniforms, Pass
from viewer.render.gpu_rig import GpuRig
from viewer.render.in_view import InView
from viewer.render.layouts import ROBOT_CASCADES, open_programs
from viewer.render.progress import TerminalProgress
from viewer.render.robot_cascades import Casting, RobotCascades
from viewer.render.settings import Settings
from viewer.render.shadows import Shadows, ground_in_view
from viewer.render.stats import FrameStats, count_frame
from viewer.render.trails import Trails
from viewer.world.camera import Camera, View
from viewer.world.look import Look, toward_sun
from viewer.world.picking import Labels
from viewer.world.world import Item, Paint, drawn_for

_NO_LABEL = np.array([0, -1, -1, 0], np.float32)
_LABEL_DEFINES = {"LABELS": 1, "ROBOT_SHADOWS": 0, "PROP_SHADOWS": 0, "FAR_SHADOWS": 0}
_LEAST_POINT_SIZE = 16  # that blended dots and their shadows need


class TooManyTriangles(Exception):
    def __init__(self, count: int) -> None:
        super().__init__(f"{count:,} triangles")
        self.count = count


class Renderer:
    """Draws any list of items. Make it, use it and close it with the same OpenGL context current."""

    def __init__(self, settings: Settings, capabilities: Capabilities | None = None, progress: bool = False) -> None:
        """With `progress`, a frame that takes seconds says on the terminal what it is doing."""
        self.settings, self.stats = settings, FrameStats()
        self._progress = TerminalProgress(progress)
        self.capabilities = capabilities or Capabilities.query()
        self._build(open_programs(self.capabilities))

    def _build(self, programs: Programs) -> None:
        self._device = Device(self.capabilities, programs)
        with self._device.resources.filling("anything"):
            self.target, self.drawables = Target(self._device), Drawables(self._device)
            self._uniforms, self._backdrop = FrameUniforms(self._device.resources), Backdrop(self._device)
            self._shadows = Shadows(self._device, self._uniforms)
            self._cascades, self._far_shadows = RobotCascades(self._device, self._uniforms), FarShadows(self._device)
            self._trails = Trails(self._device)
        self._last: InView | None = None

    def close(self) -> None:
        self.load([])
        self._device.close()

    def rebuild(self) -> None:
        """Start afresh after a frame was cut short, as by Ctrl-C: any record of what the GPU holds may be wrong."""
        self.load([])
        self._device.resources.close()
        vars(self).pop("_label_target", None)
        self._device.programs.forget_values()  # the programs themselves are sound, and slow to compile
        self._build(self._device.programs)

    def load(self, items: Sequence[Item]) -> None:
        """Put these items on the GPU, and free all others. `draw` does so itself."""
        self._last = None
        self.drawables.follow(items)

    def draw(
        self,
        items: Sequence[Item],
        camera: Camera,
        size: tuple[int, int],
        look: Look | None = None,
        paints: Mapping[Crowd, Paint] | None = None,
        bake_seconds: float | None = None,
        wait_for_levels: bool = True,
        most_triangles: float = math.inf,
    ) -> None:
        """Draw a frame into `target`. With `bake_seconds`, baking impostors is spread over frames.

        Without `wait_for_levels`, so is the making of levels of detail, and the picture is a provisional one meanwhile.
        Raises TooManyTriangles, having drawn nothing, if full detail would take more than `most_triangles`.
        """
        self.load(items)
        settings, view, look, work = replace(self.settings), View(camera, size), look or Look(), Work()
        with allocating(f"{sum(map(len, self.drawables.crowds)):,} robots"), closing(self._progress):
            self._device.work = work
            self._device.reset_state()
            self.target.resize(size, settings.samples)
            if settings.quality == "auto":
                self.drawables.make_levels(wait_for_levels, self._progress)
                self.drawables.plan_impostors()
            height = self._robot_height()
            culled = self._cull(items, view, settings, paints or {}, height)
            triangles = culled.mesh_triangles
            if settings.quality == "full" and triangles > most_triangles:
                raise TooManyTriangles(triangles)
            has_cascades = settings.scenery and settings.shadow_map and not self.capabilities.is_software
            casting = self._cascades.find(culled, toward_sun(look), height) if has_cascades else None
            self._bake_impostors(culled, casting, bake_seconds)
            work.draw_calls = work.triangles = 0  # baking is no part of the picture
            work.report = lambda drawn: self._progress(f"Drawing {triangles:,} triangles", drawn / max(triangles, 1))
            self._uniforms.begin(view, look, settings, height)
            shadows = self._draw_shadows(culled, casting, look, height) if settings.scenery else {}
            self._trails.upload([item for item in items if isinstance(item, Replay)], view)
            self._draw_color(culled, shadows)
        self._last = culled
        self.stats = count_frame(work, settings, [(crowd.rig, robots) for crowd, robots in culled.crowds.items()])

    def read_labels(self) -> Labels:
        """What each pixel of the last frame shows, whatever has happened to the crowds since. It takes one pass."""
        if (culled := self._last) is None:
            raise RuntimeError("there is no frame to label; draw one first")
        with allocating("labels"):
            self._device.reset_state()
            self._label_target.resize(culled.view.size, 1)
            self._label_target.bind()
            GL.glClearBufferfv(GL.GL_COLOR, 0, _NO_LABEL)
            defines = {**_LABEL_DEFINES, "AMONG_PROPS": bool(culled.props)}
            into = Pass("labels", self._label_target, self._uniforms.upload(culled.view.projection(1, 2)), defines)
            if culled.settings.scenery:
                self._backdrop.draw(into)
            self._draw_items(culled, into)
            depth, items, ids, _ = np.moveaxis(self._label_target.read(), -1, 0)
        return Labels(np.where(depth > 0, depth, np.float32(np.inf)), items.astype(np.int32), ids.astype(np.int32))

    @property
    def drew_trails(self) -> bool:
        return self._trails.segments > 0

    @cached_property
    def _label_target(self) -> Target:
        return Target(self._device, floats=True)

    def _robot_height(self) -> float:
        """The median robot's, which sets the scale of haze and shadows. A few giants do not change it."""
        crowds = sorted((crowd.typical_height, crowd.shown_roughly) for crowd in self.drawables.crowds.values())
        below = list(accumulate(count for _, count in crowds))
        return crowds[bisect_left(below, below[-1] / 2)][0] if crowds else 1.8

    def _cull(
        self, items: Sequence[Item], view: View, settings: Settings, paints: Mapping[Crowd, Paint], height: float
    ) -> InView:
        culled = InView(view, settings, self.target.samples > 1 and self.capabilities.point_size >= _LEAST_POINT_SIZE)
        for place, item in enumerate(map(drawn_for, items)):
            if isinstance(item, Crowd):
                crowd = self.drawables.crowds[item]
                culled.crowds[crowd] = crowd.prepare(
                    place, view, settings, paints.get(item, Paint()), culled.blends_dots
                )
            else:
                prop = self.drawables.props[item]
                culled.props[prop] = place, prop.cull(view, 0.005 * min(height, view.distance))
        return culled

    def _bake_impostors(self, culled: InView, casting: Casting | None, seconds: float | None) -> None:
        distant: dict[GpuRig, list[tuple[CrowdView, Indices]]] = {}
        lists = [(crowd, some.ids) for crowd, robots in culled.crowds.items() for some in (robots.sprites, robots.dots)]
        for crowd, ids in [*lists, *(casting.sprites.items() if casting else ())]:
            if len(ids):
                distant.setdefault(crowd.rig, []).append((crowd.crowd, ids))
        for rig, shown in distant.items():
            rig.atlas.bake(None if seconds is None else seconds / len(distant), shown, self._progress)

    def _draw_shadows(self, culled: InView, casting: Casting | None, look: Look, height: float) -> Inputs:
        maps: dict[str, GpuTexture] = {}
        view, sun, settings = culled.view, toward_sun(look), culled.settings
        if settings.prop_shadows and culled.props:
            maps.update(self._shadows.of_props(list(culled.props), view, sun, height, culled.nearest_prop))
        if casting:
            maps.update(self._cascades.draw(casting, settings))
        elif settings.shadow_map and culled.crowds and self.capabilities.is_software:
            # A target short of every robot gives only a direction, so the map goes to the nearest of them instead.
            focus = view.distance if culled.nearest_robot == math.inf else max(view.distance, culled.nearest_robot)
            patch = ground_in_view(view, focus, height, culled.floor)
            maps.update(self._shadows.of_robots(list(culled.crowds), view, sun, height, patch, settings))
        return maps

    def _draw_color(self, culled: InView, shadows: Inputs) -> None:
        target, settings = self.target, culled.settings
        defines = {
            "LABELS": 0,
            "ROBOT_SHADOWS": ("robot_shadows" in shadows) * (1 if self.capabilities.is_software else ROBOT_CASCADES),
            "PROP_SHADOWS": "prop_shadows" in shadows,
            "FAR_SHADOWS": 0,
            "AMONG_PROPS": bool(culled.props),
            "MAPS": settings.maps,
        }
        inputs = {**shadows, **self._uniforms.upload(culled.view.projection(1, 2))}
        into = Pass("color", target, inputs, defines, smooth=target.samples > 1)
        dots = BlendedDots(culled) if culled.blends_dots else None
        if dots and settings.scenery and settings.shadow_map and (far := self._far_shadows.draw(culled, into)):
            into = replace(into, inputs={**inputs, **far}, defines={**defines, "FAR_SHADOWS": 1})
        target.bind()
        if not settings.scenery:
            GL.glClear(GL.GL_COLOR_BUFFER_BIT)
        elif self.capabilities.is_software and not into.smooth and not defines["ROBOT_SHADOWS"]:
            signature = self._uniforms.values.tobytes(), [prop.serial for prop in culled.props]
            self._backdrop.draw_or_copy(into, target, signature)
        else:
            self._backdrop.draw(into)
        if settings.scenery and settings.contact_shadows:
            for crowd, robots in culled.crowds.items():
                crowd.draw_contact_shadows(robots.contact_shadows.ids, into)
        self._draw_items(culled, into, dots)

    def _draw_items(self, culled: InView, base: Pass, dots: BlendedDots | None = None) -> None:
        view, settings = culled.view, culled.settings
        shades_props = base.output == "color" and settings.scenery and settings.contact_shadows
        has_trails = base.output == "color" and self.drew_trails
        # Trails have no say in the ranges, so the farthest and the nearest take all of them that lie beyond.
        ranges, trails_from = culled.depth_ranges() or [(1.0, 2.0)] * has_trails, math.inf
        for near, far in ranges:
            into = replace(base, inputs={**base.inputs, **self._uniforms.upload(view.projection(near, far), near, far)})
            crowds = [(crowd, robots.within(near, far)) for crowd, robots in culled.crowds.items()]
            GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
            drawn = _draw_props(culled, near, far, into)
            if drawn and shades_props and any(len(robots.contact_shadows.ids) for _, robots in crowds):
                on_props = replace(into, inputs={**into.inputs, "prop_depth": self.target.copy_depth()})
                for crowd, robots in crowds:
                    crowd.draw_contact_shadows(robots.contact_shadows.ids, on_props)
            if has_trails:
                trails_from, trails_to = 0.0 if near == ranges[-1][0] else near, trails_from
                self._trails.draw(trails_from, trails_to, into)
            for crowd, robots in crowds:
                crowd.draw(robots, into, settings)
            if dots:
                dots.draw(near, far, into)


def _draw_props(culled: InView, near: float, far: float, into: Pass) -> bool:
    """Draw what lies in a range of depths, and say whether anything did."""
    flat, drawn = [prop for prop in culled.props if prop.is_flat], False
    for prop, (place, chunks) in culled.props.items():
        # A picture may lie exactly on a floor. Later flat props win, by pushing all others a little away.
        behind = min(len(flat) - (flat.index(prop) + 1 if prop.is_flat else 0), 4)
        switch(GL.GL_POLYGON_OFFSET_FILL, behind > 0)
        GL.glPolygonOffset(0.25 * behind, 8.0 * behind)
        prop.draw(some := chunks.within(near, far), culled.view.eye, into, place)
        drawn |= bool(some.any())
    GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)
    return drawn
