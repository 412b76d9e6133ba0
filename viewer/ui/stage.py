"""Stage: all that the window shows and the panels change. It knows no ImGui and no pyglet."""

import time
import traceback
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from robots.character.bounds import rig_bounds
from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Mask
from viewer.app.coloring import Coloring
from viewer.app.director import Director
from viewer.app.loading import Loading
from viewer.app.navigation import Navigator
from viewer.app.pacing import Pacing
from viewer.app.selection import Selection
from viewer.gl.capabilities import Capabilities
from viewer.gl.errors import GraphicsError
from viewer.render.renderer import Renderer
from viewer.render.settings import Settings
from viewer.stress.runner import StressTest
from viewer.ui.capture import Capture
from viewer.world.camera import Camera, View
from viewer.world.framing import AZIMUTH, bounds_of, frame_box
from viewer.world.picking import body_centres
from viewer.world.scene_spec import SceneSpec
from viewer.world.world import Paint

_BAKE_SECONDS = 0.012  # a frame
_OVER_NEIGHBOURS = 0.62  # radians above the ground, from which the next row does not hide a selected robot
_MOST_FULL_TRIANGLES = {True: 40e6, False: 2e9}  # by whether the renderer is software; more would hang the window


@dataclass(frozen=True)
class Notice:
    text: str
    is_error: bool = False
    stays: bool = False  # until it is dismissed
    posted: float = field(default_factory=time.monotonic)


class Stage:
    """`recipe` is None for a script's own crowd, which the panel never resizes or replaces."""

    def __init__(
        self,
        crowd: Crowd,
        recipe: SceneSpec | None,
        size: tuple[int, int],
        quality: str,
        camera: Camera | None,
        panel_width: float = 0,
    ) -> None:
        self.crowd, self.recipe, self.size = crowd, recipe, size
        self.capabilities = Capabilities.query()
        self.settings = Settings.interactive(self.capabilities.is_software, quality)
        self.renderer = Renderer(self.settings)
        self.pacing, self.director, self.selection = Pacing(), Director(), Selection(crowd)
        self.coloring, self.capture = Coloring(), Capture(self.tell)
        self.panel_width = panel_width  # pixels that the panel covers on the left
        self.show_panels = True
        self.robot_scale = 1.0
        self.notice: Notice | None = None
        self.stress: StressTest | None = None  # the last test, which is under way while `stress_running`
        self.stress_running = False
        self.loading: Loading | None = None
        self.navigator = Navigator(camera or self._framing(None, AZIMUTH), self._robot_size())
        self.navigator.untouched = camera is None
        self._followed: tuple[int, np.ndarray] | None = None

    def close(self) -> None:
        self.capture.finish()
        self.stop_stress()
        self.renderer.close()

    @property
    def view(self) -> View:
        return View(self.navigator.camera, self.size)

    def tell(self, text: str, is_error: bool = False) -> None:
        self.notice = Notice(text, is_error, stays=is_error)

    def advance(self, seconds: float) -> None:
        self._finish_loading()
        try:
            self.pacing.advance(self.crowd, seconds)
        except Exception as error:  # noqa: BLE001 - a user's controller may raise anything, and the window stays open
            traceback.print_exc()
            self.pacing.paused = True
            self.tell(f"A controller raised {type(error).__name__}: {error}\nThe crowd is paused.", is_error=True)
        self.selection.fit(len(self.crowd))
        self.director.update(self.crowd)
        self._follow()
        self.navigator.update(self.pacing.real_seconds)

    def draw(self) -> None:
        """Draw the crowd, or the stress test's, into the window."""
        if self.stress and self.stress_running:
            if self.stress.step():
                return
            self.stop_stress()
        self._limit_full_detail(self.crowd, self.renderer.stats.visible)
        self.coloring.update(self.crowd)
        paints = {self.crowd: Paint(self.coloring.colors, self.selection.mask if self.selection.count else None)}
        bake_seconds = None if self.capture.wants_picture else _BAKE_SECONDS
        try:
            self.renderer.draw([self.crowd], self.navigator.camera, self.size, None, paints, bake_seconds)
            self.capture.save(self.renderer.target)
            self.renderer.target.present()
        except GraphicsError as error:
            self.tell(str(error), is_error=True)
            self.renderer.target.present_blank()

    def stop_stress(self) -> None:
        if self.stress and self.stress_running:
            self.stress.stop("cancelled")
            self.stress_running = False

    def rebuild(self, **changes: Any) -> bool:
        """Replace the crowd with one from a changed recipe. If that fails, the old one stays."""
        if self.recipe is None:
            return False
        recipe = replace(self.recipe, **changes)
        try:
            crowd = recipe.build()
            crowd.step_rate, crowd.in_place = self.crowd.step_rate, self.crowd.in_place
            _grow(crowd, self.robot_scale, recipe)
            self._limit_full_detail(crowd, len(crowd))
            self.renderer.draw([crowd], self.navigator.camera, self.size, bake_seconds=0.0)
        except (GraphicsError, MemoryError) as error:
            self.tell(f"The crowd is unchanged: {str(error) or 'there is not enough memory'}", is_error=True)
            return False
        self.crowd, self.recipe, self.selection = crowd, recipe, Selection(crowd)
        self.navigator.robot_size = self._robot_size()
        self.director.target = "All" if self.director.target == "Selected" else self.director.target
        if self.navigator.untouched or set(changes) != {"count"}:
            self.frame()
        return True

    def open_files(self, paths: list[Path]) -> None:
        """Start to load dropped files, as a character or as more clips."""
        if self.loading or self.stress_running:
            self.tell("Wait for the load or the stress test that is under way, then drop the files again.")
        elif self.recipe:
            self.loading, self.notice = Loading(paths, self.recipe), None

    def _finish_loading(self) -> None:
        if not (self.loading and self.loading.done):
            return
        result, error, self.loading = self.loading.result, self.loading.error, None
        if result is None:
            self.tell(error, is_error=True)
        elif self.rebuild(rig=result.rig, files=result.files, clip=None if self.crowd.controllers else result.new_clip):
            self.director.filter = ""
            summary = f"Loaded {result.rig.name}: {len(result.rig.mesh.triangles):,} triangles"
            lines = [f"{summary}, {len(result.rig.animations)} clips", *result.warnings[:6]]
            self.notice = Notice("\n".join(lines), stays=bool(result.warnings))

    def rescale(self, scale: float) -> None:
        _grow(self.crowd, scale / self.robot_scale, self.recipe)
        self.robot_scale = scale

    def select(self, mask: Mask, chosen: int | None = None) -> None:
        """Select robots, which makes them PlayAnimation's target."""
        self.selection.set(mask, chosen)
        if self.selection.count or self.director.target == "Selected":
            self.director.target = "Selected" if self.selection.count else "All"

    def play(self, clip: str) -> None:
        self.director.play(self.crowd, self.selection.mask, clip)

    def frame(self, selection_only: bool = False) -> None:
        which = self.selection.mask if selection_only and self.selection.count else None
        self.navigator.mode = "Orbit"
        self.navigator.aim(self._framing(which, self.navigator.azimuth))
        self.navigator.untouched = which is None

    def set_camera_mode(self, mode: str) -> None:
        if mode == "Follow":
            if self.selection.chosen is None:
                self.tell("Click a robot to follow.")
                return
            self.navigator.close_in()
        self.navigator.mode = mode

    def _limit_full_detail(self, crowd: Crowd, visible: int) -> None:
        triangles = visible * len(crowd.rig.mesh.triangles)
        if self.settings.quality == "full" and triangles > _MOST_FULL_TRIANGLES[self.capabilities.is_software]:
            self.settings.quality = "auto"
            self.tell(f"Full detail is off: it would be {triangles:,} triangles a frame.")

    def _framing(self, which: Mask | None, azimuth: float) -> Camera:
        covered = min(self.panel_width * self.show_panels / self.size[0], 0.5)
        elevation = None if which is None else _OVER_NEIGHBOURS
        return frame_box(bounds_of(self.crowd, which), self.size, azimuth, elevation, covered)

    def _robot_size(self) -> float:
        scale = float(self.crowd.scales[:1000].mean()) if len(self.crowd) else 1.0
        return max(rig_bounds(self.crowd.rig).diameter * scale, 1e-6)

    def _follow(self) -> None:
        chosen, before, self._followed = self.selection.chosen, self._followed, None
        if self.navigator.mode == "Follow" and chosen is None:
            self.navigator.mode = "Orbit"
        if self.navigator.mode == "Follow" and chosen is not None:
            # Its place, and not its bobbing body, unless a clip carries the body away.
            place = self.crowd.positions[chosen] + (0, rig_bounds(self.crowd.rig).middle * self.crowd.scales[chosen], 0)
            if not self.crowd.in_place:
                place[::2] = body_centres(self.crowd, np.array([chosen]))[0][0, ::2]
            self.navigator.follow(place, place - before[1] if before and before[0] == chosen else np.zeros(3))
            self._followed = chosen, place


def _grow(crowd: Crowd, factor: float, recipe: SceneSpec | None) -> None:
    """Scale robots where they stand. A scene lifts a character whose origin is not at its feet, and that scales too."""
    crowd.set_appearance(scales=crowd.scales * factor)
    if recipe and recipe.scene != "fountain" and factor != 1:
        crowd.place(crowd.positions * (1, factor, 1))
