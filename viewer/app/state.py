"""ViewerState: all that the window shows, and that its panels, keys and clicks change."""

import time
import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Mask
from robots.props.prop import Prop
from robots.replay.replay import Replay
from viewer.app.capture import FPS, Capture
from viewer.app.coloring import Coloring
from viewer.app.joint_values import has_joints
from viewer.app.navigation import Terrain
from viewer.app.pacing import Pacing
from viewer.app.parts import Parts
from viewer.app.playing import ClipPlayer
from viewer.app.posing import Posing
from viewer.app.selection import Selection
from viewer.app.timeline import Timeline
from viewer.app.views import PanelSizes, Subject, Views
from viewer.app.walker import tracks_of
from viewer.render.settings import Settings
from viewer.world.camera import Camera, View
from viewer.world.look import Look
from viewer.world.replay_spec import ReplaySpec
from viewer.world.scene_spec import SceneSpec
from viewer.world.world import Item, Paint, Shown, World

# Triangles a frame at full detail, beyond which the window would seem to hang.
_MOST_TRIANGLES_IN_SOFTWARE, _MOST_TRIANGLES_ON_A_GPU = 40e6, 2e9
_NO_PANELS = PanelSizes()


@dataclass(frozen=True)
class Notice:
    text: str
    is_error: bool = False
    stays: bool = False  # until it is dismissed
    posted: float = field(default_factory=time.monotonic)


class ViewerState:
    """`spec` says how the crowd or the replay was made. It is None for a script's own, which is never replaced."""

    def __init__(
        self,
        shown: Shown,
        spec: SceneSpec | ReplaySpec | None = None,
        *,
        size: tuple[int, int] = (1280, 720),
        quality: str = "auto",
        is_software: bool = False,
        camera: Camera | None = None,
        look: Look | None = None,
        panels: PanelSizes = _NO_PANELS,
        script_keeps_time: bool = False,
    ) -> None:
        self.shown, self._made_by, self.size = shown, spec, size
        self.world = World(World(shown).items)  # a copy of `shown`, which a script may edit at any time
        self.settings, self.look = Settings.interactive(is_software, quality), look or Look()
        self.pacing = Pacing(script_keeps_time)
        self.player, self.selection = ClipPlayer(), Selection.of(self.world)
        self.posing = self._posing()
        self.timeline = Timeline(self.pacing)
        self.timeline.use(self.world.replays)
        self.coloring, self.capture = Coloring(), Capture(self.tell)
        self.parts = Parts()
        if self.spec and self.spec.parts:
            self.parts.choose(self.world.crowds[0], self.spec.parts)
        self._panels = panels
        self.show_panels = self.show_walls = True
        self.notice: Notice | None = None
        self.scales: WeakKeyDictionary[Crowd, float] = WeakKeyDictionary()  # what the user has rescaled crowds by
        self._views = Views(self._subject, camera)
        self.navigator = self._views.navigator
        self.most_triangles = _MOST_TRIANGLES_IN_SOFTWARE if is_software else _MOST_TRIANGLES_ON_A_GPU
        self._list_error = ""
        if camera is None:  # the first frame will have every robot in view
            self.limit_full_detail(self.world.crowds, sum(map(len, self.world.crowds)))

    @property
    def crowd(self) -> Crowd | None:
        """The crowd that the panel acts on."""
        return self.selection.crowd

    @property
    def spec(self) -> SceneSpec | None:
        return self._made_by if isinstance(self._made_by, SceneSpec) else None

    @property
    def replay_spec(self) -> ReplaySpec | None:
        return self._made_by if isinstance(self._made_by, ReplaySpec) else None

    @property
    def opens_files(self) -> bool:
        return self._made_by is not None

    @property
    def replay(self) -> Replay | None:
        """The replay whose walkers the panel acts on."""
        return next((replay for replay in self.world.replays if replay.crowd is self.crowd), None)

    @property
    def noun(self) -> str:
        """What one of the panel's crowd is called."""
        return "walker" if self.replay and tracks_of(self.replay) else "robot"

    @property
    def commanded(self) -> Crowd | None:
        """The panel's crowd, unless a replay sets it and would overwrite any command."""
        return None if self.replay else self.crowd

    @property
    def free_crowds(self) -> list[Crowd]:
        """Those that no replay sets."""
        return [item for item in self.world.items if isinstance(item, Crowd)]

    @property
    def walls(self) -> list[Prop]:
        return [prop for prop in self.world.props if not prop.walkable] if self.world.replays else []

    @property
    def drawn(self) -> list[Item]:
        hidden = [] if self.show_walls else self.walls
        return [item for item in self.world.items if item not in hidden]

    @property
    def is_from_top(self) -> bool:
        return self._views.is_from_top

    @property
    def view(self) -> View:
        return View(self.navigator.camera, self.size)

    @property
    def frame_rate(self) -> float:
        """The most frames a second to draw for a script that keeps the time."""
        return FPS if self.capture.recording else self.pacing.frame_cap

    def tell(self, text: str, is_error: bool = False) -> None:
        self.notice = Notice(text, is_error, stays=is_error)

    def replace(self, items: list[Item], spec: SceneSpec | ReplaySpec, afresh: bool) -> None:
        """Show what the window has made. `afresh` also resets the camera and the clock, which suited the old items."""
        self.shown, self._made_by = items, spec
        self.refresh()
        if afresh:
            self.pacing.paused, self.pacing.time_scale, self.timeline.backwards = False, 1.0, False
            self.show_walls = True
            self._views.reset(self._subject)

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
                self._use(Selection.of(self.world))
            self.timeline.use(self.world.replays)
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
        self.timeline.steer(seconds)
        for crowd in self.world.crowds:
            self.player.update(crowd)
        if self.posing:
            self.posing.update(self.pacing.real_seconds)
        self._views.follow(self.selection.robot)
        self.navigator.update(self.pacing.real_seconds)

    def toggle_pause(self) -> None:
        if self.world.replays:
            self.timeline.play(self.timeline.backwards and not self.pacing.paused)
        else:
            self.pacing.paused = not self.pacing.paused

    def step(self, steps: int) -> None:
        """By 1 or -1. Crowds cannot go back, and only their own step is short enough for their controllers."""
        is_ours = bool(self.world.replays) and not self.pacing.script_keeps_time
        if is_ours and (steps < 0 or not self.free_crowds):
            self.timeline.step(steps)
        elif steps > 0:
            self.timeline.backwards = False
            self.pacing.step_once()

    def paints(self) -> dict[Crowd, Paint]:
        """What to draw over each crowd's own colours."""
        self.coloring.update(self.free_crowds)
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
            self._use(Selection.of(self.world, crowd))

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
        if self.commanded is not None:
            self.player.play(self.commanded, self.selection.mask, clip)

    def play_random(self) -> None:
        if self.commanded is not None:
            self.player.play_random(self.commanded, self.selection.mask)

    def rescale(self, crowd: Crowd, scale: float) -> None:
        """Grow robots where they stand, to `scale` times their first size."""
        before, self.scales[crowd] = self.scales.get(crowd, 1.0), scale
        crowd.set_appearance(scales=crowd.scales * (scale / before))
        if self.spec:
            self.spec.keep_on_ground(crowd, before, scale)

    def frame(self, selection_only: bool = False) -> None:
        self._views.frame(self._subject, selection_only)

    def toggle_top(self) -> None:
        self._views.toggle_top(self._subject)

    def set_camera_mode(self, mode: str) -> None:
        if mode == "Follow":
            if self.selection.robot is None:
                self.tell(f"Click a {self.noun} to follow.")
                return
            self.navigator.close_in()
        self.navigator.mode = mode

    def _use(self, selection: Selection) -> None:
        self.selection, self.player.filter = selection, ""
        self.player.target = "All" if self.player.target == "Selected" else self.player.target
        self.navigator.robot_size, self.posing = self._subject.robot_size, self._posing()

    def _posing(self) -> Posing | None:
        crowd = self.commanded
        return Posing(crowd, self.player) if crowd is not None and has_joints(crowd.rig) else None

    @property
    def _subject(self) -> Subject:
        return Subject(self.world, self.selection, self.size, self._panels if self.show_panels else _NO_PANELS)
