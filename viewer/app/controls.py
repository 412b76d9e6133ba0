"""Controls: what the mouse and the keys do in the view."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Floats
from robots.geometry.transforms import normalized
from robots.motion.driving import Driver
from robots.motion.kinematics import approach
from viewer.app.state import Notice, ViewerState
from viewer.world.picking import Pixel, robots_in_box

_TURN = 3.2  # radians for a drag as long as the picture is high
_FLIGHT = (("d", "a"), ("e", "q"), ("w", "s"))  # the keys for each way along right, up and forward
_DRIVING = (("right_arrow", "left_arrow"), ("up_arrow", "down_arrow"))
_FLIGHT_ACCELERATION = 5.0  # top speeds a second
CLIP_KEYS = tuple("1234567890")
HELD_KEYS = tuple(key for pair in (*_FLIGHT, *_DRIVING) for key in pair)


@dataclass(frozen=True)
class Shortcut:
    label: str
    meaning: str
    action: Callable[[ViewerState], object]
    repeats: bool = False  # while the key is held
    applies: Callable[[ViewerState], bool] = lambda state: True


def _selects(state: ViewerState) -> bool:
    return state.crowd is not None


def _plays_clips(state: ViewerState) -> bool:
    return state.commanded is not None and bool(state.commanded.rig.animations)


def _drives(state: ViewerState) -> bool:
    return state.commanded is not None and not state.pacing.script_keeps_time


def _has_timeline(state: ViewerState) -> bool:
    return bool(state.world.replays) and not state.pacing.script_keeps_time


def _arrow_steps(state: ViewerState) -> bool:
    return bool(state.world.replays) and not _drives(state)


def _arrows_seek(state: ViewerState) -> bool:
    return _has_timeline(state) and _arrow_steps(state)


def _toggle_loop(state: ViewerState) -> None:
    state.timeline.loop = not state.timeline.loop


def _toggle_panels(state: ViewerState) -> None:
    state.show_panels = not state.show_panels
    state.notice = None if state.show_panels else Notice("H shows the panels again.")


def _cycle_camera(state: ViewerState) -> None:
    after_fly = "Follow" if state.selection.robot else "Orbit"
    state.set_camera_mode({"Orbit": "Fly", "Fly": after_fly, "Follow": "Orbit"}[state.navigator.mode])


SHORTCUTS = {
    "space": Shortcut("Space", "Pause", ViewerState.toggle_pause),
    "n": Shortcut("N", "Next step", lambda state: state.step(1), repeats=True),
    "left_arrow": Shortcut("Left", "Step back", lambda state: state.step(-1), True, _arrows_seek),
    "right_arrow": Shortcut("Right", "Step on", lambda state: state.step(1), True, _arrow_steps),
    "up_arrow": Shortcut("Up", "Faster", lambda state: state.timeline.change_speed(True), applies=_arrows_seek),
    "down_arrow": Shortcut("Down", "Slower", lambda state: state.timeline.change_speed(False), applies=_arrows_seek),
    "b": Shortcut("B", "Play backwards", lambda state: state.timeline.play(backwards=True), applies=_has_timeline),
    "l": Shortcut("L", "Loop", _toggle_loop, applies=_has_timeline),
    "r": Shortcut("R", "Random clips", ViewerState.play_random, applies=_plays_clips),
    "f": Shortcut("F", "Frame the selection", lambda state: state.frame(selection_only=True), applies=_selects),
    "home": Shortcut("Home", "Frame all", ViewerState.frame),
    "t": Shortcut("T", "View from the top", ViewerState.toggle_top),
    "c": Shortcut("C", "Orbit, fly or follow", _cycle_camera),
    "escape": Shortcut("Esc", "Select nothing", ViewerState.select_nothing, applies=_selects),
    "p": Shortcut("P", "Screenshot", lambda state: state.capture.take_screenshot()),
    "v": Shortcut("V", "Record a video", lambda state: state.capture.toggle_recording()),
    "h": Shortcut("H", "Hide the panels", _toggle_panels),
}


def key_help(state: ViewerState) -> list[tuple[str, str]]:
    """The gestures and keys that do something now, and what."""
    return [
        ("Drag", "Orbit, or look around"),
        ("Right drag", "Pan"),
        ("Wheel", "Zoom"),
        *[("Click", f"Select a {state.noun}; Ctrl adds"), ("Shift drag", "Select with a box")] * _selects(state),
        ("W A S D, Q E", "Fly; Shift is faster"),
        *[("Arrows", "Drive the chosen robot; Shift walks")] * _drives(state),
        *[("1 to 9, 0", "Play a clip")] * _plays_clips(state),
        *[("Drop files", "Load a character, clips or a replay")] * state.opens_files,
        *((each.label, each.meaning) for each in SHORTCUTS.values() if each.applies(state)),
    ]


class Controls:
    """`pick` gives the crowd and the robot that the last frame drew at a pixel."""

    def __init__(self, state: ViewerState, pick: Callable[[Pixel], tuple[Crowd, int] | None]) -> None:
        self._state, self._pick = state, pick
        self._flight: Floats = np.zeros(3)
        self._driver: Driver | None = None

    def turn(self, moved: Pixel) -> None:
        navigator = self._state.navigator
        rate = (_TURN / 3 if navigator.mode == "Fly" else _TURN) / self._state.size[1]
        navigator.turn(moved[0] * rate, moved[1] * rate)

    def pan(self, moved: Pixel) -> None:
        self._state.navigator.pan(moved[0] / self._state.size[1], moved[1] / self._state.size[1])

    def zoom(self, notches: float, pixel: Pixel) -> None:
        """Toward the point under the pixel at the target's height, if that is not far beyond the target."""
        view = self._state.view
        ray = view.ray(*pixel)
        reach = (view.target[1] - view.eye[1]) / ray[1] if abs(ray[1]) > 0.05 else -1
        self._state.navigator.zoom(notches, view.eye + ray * reach if 0 < reach < 3 * view.distance else None)

    def click(self, pixel: Pixel, adding: bool = False) -> None:
        state, hit = self._state, self._pick(pixel)
        # Since that frame was drawn, a script may have taken the crowd or the robot away.
        if hit and hit[0] in state.world.crowds and hit[1] < len(hit[0]):
            crowd, robot = hit
            state.act_on(crowd)
            mask = state.selection.mask & adding
            mask[robot] ^= True
            state.select(crowd, mask, robot)
        elif not adding:
            state.select_nothing()

    def select_box(self, corner: Pixel, opposite: Pixel, adding: bool = False) -> None:
        """A selection lies in one crowd: the one that is being added to, or else the one with most robots inside."""
        state = self._state
        inside = {crowd: robots_in_box(crowd, state.view, corner, opposite) for crowd in state.world.crowds}
        if adding and state.selection.count and state.crowd is not None:
            state.select(state.crowd, state.selection.mask | inside[state.crowd])
        elif inside:
            crowd = max(inside, key=lambda crowd: (np.count_nonzero(inside[crowd]), crowd is state.crowd))
            state.select(crowd, inside[crowd])

    def press(self, key: str) -> None:
        """A key of SHORTCUTS or CLIP_KEYS."""
        state = self._state
        if key in SHORTCUTS:
            if SHORTCUTS[key].applies(state):
                SHORTCUTS[key].action(state)
        elif state.crowd is not None:
            clips = dict(zip(CLIP_KEYS, state.player.listed_clips(state.crowd), strict=False))
            if key in clips:
                state.play(clips[key])

    def hold(self, keys: Collection[str], shift: bool, seconds: float) -> None:
        """Call it every frame with those of HELD_KEYS that are down.

        The camera flies in real time, and the robot moves in the simulation's `seconds`.
        """
        state = self._state
        wanted = _pushed(keys, _FLIGHT) * (3 if shift else 1)
        if wanted.any() or self._flight.any():
            moved, self._flight = approach(self._flight, wanted, _FLIGHT_ACCELERATION, state.pacing.real_seconds)
            state.navigator.fly(moved)
        self._drive(_pushed(keys if _drives(state) else (), _DRIVING), not shift, seconds)

    def _drive(self, push: Floats, running: bool, seconds: float) -> None:
        state, driver, chosen = self._state, self._driver, self._state.selection.robot
        if driver and (driver.crowd not in state.world.crowds or driver.robot >= len(driver.crowd)):
            driver = None
        # A robot that is no longer the chosen one comes to a stop before another is taken over.
        if push.any() and chosen and not (driver and (driver.velocity.any() or (driver.crowd, driver.robot) == chosen)):
            driver = Driver(*chosen)
        self._driver = driver
        if driver and (push.any() or driver.velocity.any()):
            sin, cos = math.sin(state.navigator.azimuth), math.cos(state.navigator.azimuth)
            direction = push @ np.array([(cos, 0, -sin), (-sin, 0, -cos)]) * ((driver.crowd, driver.robot) == chosen)
            before = driver.crowd.positions[driver.robot].copy()
            with state.player.holds.by_window(driver.crowd):
                driver.update(direction, running, seconds)
            self._step_over_terrain(driver, before)

    def _step_over_terrain(self, driver: Driver, before: Floats) -> None:
        """A driven robot is held, so its scene no longer keeps it on the ground."""
        navigator, after = self._state.navigator, driver.crowd.positions[driver.robot].copy()
        step_up = np.array([0, navigator.robot_size / 4, 0])
        old, new = (navigator.terrain.surface(place + step_up) or 0.0 for place in (before, after))
        if new != old:
            after[1] += new - old
            driver.crowd.place(after, ids=driver.robot)


def _pushed(keys: Collection[str], axes: tuple[tuple[str, str], ...]) -> Floats:
    return normalized(np.array([(plus in keys) - (minus in keys) for plus, minus in axes], float))
