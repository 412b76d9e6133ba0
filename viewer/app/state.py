"""ViewerState: all that the window shows, and that its panels, keys and clicks change."""

import time
import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from robots.character.bounds import rig_bounds
from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Floats, Mask
from viewer.app.capture import FPS, Capture
from viewer.app.coloring import Coloring
from viewer.app.navigation import Navigator, Terrain
from viewer.app.pacing import Pacing
from viewer.app.parts import Parts
from viewer.app.playing import ClipPlayer
from viewer.app.selection import Selection
from viewer.render.settings import Settings
from viewer.world.camera import Camera, View
from viewer.world.framing import AZIMUTH, FOV, bounds_of, frame_box, robot_size, world_bounds
from viewer.world.look import Look
from viewer.world.picking import body_centres
from viewer.world.scene_spec import SceneSpec
from viewer.world.world import Paint, Shown, World

_OVER_NEIGHBOURS = 0.62  # radians above the ground, from which the next row does not hide a selected robot
# Triangles a frame at full detail, beyond which the window would seem to hang.
_MOST_TRIANGLES_IN_SOFTWARE, _MOST_TRIANGLES_ON_A_GPU = 40e6, 2e9


@dataclass(frozen=True)
class Notice:
    text: str
    is_error: bool = False
    stays: bool = False  # until it is dismissed
    posted: float = field(default_factory=time.monotonic)


class ViewerState:
    """`spec` says how the crowd was made. It is None for a script's own, which is never resized or replaced."""

    def __init__(
        self,
        shown: Shown,
        spec: SceneSpec | None = None,
        *,
        size: tuple[int, int] = (1280, 720),
        quality: str = "auto",
        is_software: bool = False,
        camera: Camera | None = None,
        look: Look | None = None,
        panel_width: float = 0,
        script_keeps_time: bool = False,
    ) -> None:
        self.shown, self.spec, self.size = shown, spec, size
        self.world = World(World(shown).items)  # a copy of `shown`, which a script may edit at any time
        self.settings, self.look = Settings.interactive(is_software, quality), look or Look()
        self.pacing = Pacing(script_keeps_time)
        self.player, self.selection = ClipPlayer(), Selection.among(self.world.crowds)
        self.coloring, self.capture = Coloring(), Capture(self.tell)
        self.parts = Parts()
        if spec and spec.parts:
            self.parts.choose(self.world.crowds[0], spec.parts)
        self.panel_width = panel_width  # pixels that the panel covers on the left
        self.show_panels = True
        self.notice: Notice | None = None
        self.scales: WeakKeyDictionary[Crowd, float] = WeakKeyDictionary()  # what the user has rescaled crowds by
        self.navigator = Navigator(camera or self._framing(False, AZIMUTH, FOV), self._robot_size())
        self.navigator.untouched, self.navigator.terrain = camera is None, Terrain(self.world.props)
        self.most_triangles = _MOST_TRIANGLES_IN_SOFTWARE if is_software else _MOST_TRIANGLES_ON_A_GPU
        self._followed: tuple[tuple[Crowd, int], Floats] | None = None  # a robot, and where it last was
        self._list_error = ""
        if camera is None:  # the first frame will have every robot in view
            self.limit_full_detail(self.world.crowds, sum(map(len, self.world.crowds)))

    @property
    def crowd(self) -> Crowd | None:
        """The crowd that the panel acts on."""
        return self.selection.crowd

    @property
    def view(self) -> View:
        return View(self.navigator.camera, self.size)

    @property
    def frame_rate(self) -> float:
        """The most frames a second to draw for a script that keeps the time."""
        return FPS if self.capture.recording else self.pacing.frame_cap

    def tell(self, text: str, is_error: bool = False) -> None:
        self.notice = Notice(text, is_error, stays=is_error)

    def refresh(self) -> None:
        """Catch up with what a script has done to its list and its crowds."""
        try:
            items, self._list_error = World(self.shown).items, ""
        except (TypeError, ValueError) as error:
            if str(error) != self._list_error:
                self.tell(f"The list is shown as it last was, because {error}", is_error=True)
            items, self._list_error = self.world.items, str(error)
        if items != self.world.items:
            self.world = World(items)
            if self.crowd not in self.world.crowds:
                self._use(Selection.among(self.world.crowds))
            self.navigator.terrain = Terrain(self.world.props)
        self.selection.fit()

    def advance(self, seconds: float) -> None:
        try:
            self.pacing.advance(self.world, seconds)
        except Exception as error:  # noqa: BLE001 - a user's controller may raise anything, and the window stays open
            traceback.print_exc()
            self.pacing.paused = True
            self.tell(f"A controller raised {type(error).__name__}: {error}\nThe crowd is paused.", is_error=True)
        self.refresh()
        for crowd in self.world.crowds:
            self.player.update(crowd)
        self._follow()
        self.navigator.update(self.pacing.real_seconds)

    def paints(self) -> dict[Crowd, Paint]:
        """What to draw over each crowd's own colours."""
        self.coloring.update(self.world.crowds)
        selected = {self.crowd: self.selection.mask} if self.selection.count else {}
        return {crowd: Paint(self.coloring.colors.get(crowd), selected.get(crowd)) for crowd in self.world.crowds}

    def limit_full_detail(self, crowds: Sequence[Crowd], visible: int) -> None:
        """Switch full detail off if `visible` robots could be too many. They are taken to be the most detailed ones."""
        if self.settings.quality != "full":
            return
        triangles = 0
        for each, count in sorted(((len(crowd.rig.mesh.triangles), len(crowd)) for crowd in crowds), reverse=True):
            triangles, visible = triangles + each * min(count, visible), max(visible - count, 0)
        if triangles > self.most_triangles:
            self.leave_full_detail(triangles)

    def leave_full_detail(self, triangles: int) -> None:
        self.settings.quality = "auto"
        self.tell(f"Full detail is off: it would be {triangles:,} triangles a frame.")

    def act_on(self, crowd: Crowd) -> None:
        """Turn the panel to a crowd. The selection in the one before is dropped."""
        if crowd is not self.crowd:
            self._use(Selection(crowd))

    def select(self, crowd: Crowd, mask: Mask, chosen: int | None = None) -> None:
        """Select robots, which makes them the target of the clip buttons."""
        self.act_on(crowd)
        self.selection.set(mask, chosen)
        if self.selection.count or self.player.target == "Selected":
            self.player.target = "Selected" if self.selection.count else "All"

    def select_nothing(self) -> None:
        if self.crowd is not None:
            self.select(self.crowd, np.zeros(len(self.crowd), bool))

    def play(self, clip: str) -> None:
        if self.crowd is not None:
            self.player.play(self.crowd, self.selection.mask, clip)

    def play_random(self) -> None:
        if self.crowd is not None:
            self.player.play_random(self.crowd, self.selection.mask)

    def rescale(self, crowd: Crowd, scale: float) -> None:
        """Grow robots where they stand, to `scale` times their first size."""
        before, self.scales[crowd] = self.scales.get(crowd, 1.0), scale
        crowd.set_appearance(scales=crowd.scales * (scale / before))
        if self.spec:
            self.spec.keep_on_ground(crowd, before, scale)

    def frame(self, selection_only: bool = False) -> None:
        selection_only = selection_only and self.selection.count > 0
        self.navigator.mode, self.navigator.robot_size = "Orbit", self._robot_size()
        self.navigator.aim(self._framing(selection_only, self.navigator.azimuth, self.navigator.fov))
        self.navigator.untouched = not selection_only

    def set_camera_mode(self, mode: str) -> None:
        if mode == "Follow":
            if self.selection.robot is None:
                self.tell("Click a robot to follow.")
                return
            self.navigator.close_in()
        self.navigator.mode = mode

    def _use(self, selection: Selection) -> None:
        self.selection, self.player.filter = selection, ""
        self.player.target = "All" if self.player.target == "Selected" else self.player.target
        self.navigator.robot_size = self._robot_size()

    def _framing(self, selection_only: bool, azimuth: float, fov: float) -> Camera:
        covered = min(self.panel_width * self.show_panels / self.size[0], 0.5)
        if selection_only and self.crowd is not None:
            box, elevation = bounds_of(self.crowd, self.selection.mask), _OVER_NEIGHBOURS
        else:
            box, elevation = world_bounds(self.world.items), None
        props = self.world.props
        return frame_box(box, self.size, props, azimuth=azimuth, elevation=elevation, covered=covered, fov=fov)

    def _robot_size(self) -> float:
        """With only props, a length that suits their size stands in for it."""
        if self.crowd is not None:
            return robot_size(self.crowd)
        return float(np.clip(np.ptp(world_bounds(self.world.items), axis=0).max() / 2, 1e-6, 2))

    def _follow(self) -> None:
        robot, before, self._followed = self.selection.robot, self._followed, None
        if self.navigator.mode != "Follow":
            return
        if robot is None:
            self.navigator.mode = "Orbit"
            return
        crowd, chosen = robot
        # Aiming at the body would bob with every step, so it is followed only where a clip can carry it away.
        place = crowd.positions[chosen] + (0, rig_bounds(crowd.rig).middle * crowd.scales[chosen], 0)
        if not crowd.in_place:
            place[::2] = body_centres(crowd, np.array([chosen]))[0, ::2]
        self.navigator.follow(place, place - before[1] if before and before[0] == robot else np.zeros(3))
        self._followed = robot, place
