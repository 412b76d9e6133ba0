"""Controls: what the mouse and the keys do in the view.

Everything goes by ImGui's own input state, so what belongs to a panel is decided in one place and never moves the
camera.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from imgui_bundle import imgui

from viewer.ui.stage import Notice, Stage
from viewer.ui.steering import Steering
from viewer.world.picking import robot_at, robots_in_box

_TURN = 3.2  # radians for a drag as long as the picture is high
_LEFT, _RIGHT, _MIDDLE = range(3)


@dataclass(frozen=True)
class Shortcut:
    key: imgui.Key
    label: str
    meaning: str
    action: Callable[[Stage], object]


def _toggle_pause(stage: Stage) -> None:
    stage.pacing.paused = not stage.pacing.paused


def _toggle_panels(stage: Stage) -> None:
    stage.show_panels = not stage.show_panels
    stage.notice = None if stage.show_panels else Notice("H shows the panels again.")


def _cycle_camera(stage: Stage) -> None:
    after_fly = "Follow" if stage.selection.chosen is not None else "Orbit"
    stage.set_camera_mode({"Orbit": "Fly", "Fly": after_fly, "Follow": "Orbit"}[stage.navigator.mode])


SHORTCUTS = (
    Shortcut(imgui.Key.space, "Space", "Pause", _toggle_pause),
    Shortcut(imgui.Key.n, "N", "Next step", lambda stage: stage.pacing.step_once()),
    Shortcut(imgui.Key.r, "R", "Random clips", lambda s: s.director.play_random(s.crowd, s.selection.mask)),
    Shortcut(imgui.Key.f, "F", "Frame the selection", lambda stage: stage.frame(selection_only=True)),
    Shortcut(imgui.Key.home, "Home", "Frame all", lambda stage: stage.frame()),
    Shortcut(imgui.Key.c, "C", "Orbit, fly or follow", _cycle_camera),
    Shortcut(imgui.Key.escape, "Esc", "Select nothing", lambda s: s.select(np.zeros(len(s.crowd), bool))),
    Shortcut(imgui.Key.p, "P", "Screenshot", lambda stage: stage.capture.take_screenshot()),
    Shortcut(imgui.Key.v, "V", "Record a video", lambda stage: stage.capture.toggle_recording()),
    Shortcut(imgui.Key.h, "H", "Hide the panels", _toggle_panels),
)
GESTURES = (
    ("Drag", "Orbit, or look around"),
    ("Right drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Click", "Select a robot; Ctrl adds"),
    ("Shift drag", "Select with a box"),
    ("W A S D, Q E", "Fly; Shift is faster"),
    ("Arrows", "Drive the chosen robot; Shift walks"),
    ("1 to 9, 0", "Play a clip"),
    ("Drop files", "Load a character, or clips"),
)


class Controls:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._in_view = [False] * 3  # whether each button went down over the scene
        self._steering = Steering(stage)
        self._boxing = False
        self._pressed_at = (0.0, 0.0)

    def update(self, seconds: float) -> None:
        """Call it once an ImGui frame, before the crowd advances by `seconds`."""
        io = imgui.get_io()
        self._mouse(io)
        listening = not (io.want_capture_keyboard or io.key_ctrl or io.key_alt or io.key_super)
        if listening:
            self._keys()
        self._steering.update(listening, seconds)

    def _mouse(self, io: imgui.IO) -> None:
        stage, navigator, here = self._stage, self._stage.navigator, (io.mouse_pos.x, io.mouse_pos.y)
        for button in range(3):
            if imgui.is_mouse_clicked(button):
                self._in_view[button] = not io.want_capture_mouse
                if button == _LEFT:
                    self._boxing, self._pressed_at = io.key_shift, here
        dragging = [self._in_view[button] and imgui.is_mouse_dragging(button) for button in range(3)]
        across, down = io.mouse_delta.x / stage.size[1], io.mouse_delta.y / stage.size[1]
        if dragging[_LEFT] and self._boxing:
            overlay = imgui.get_background_draw_list()
            overlay.add_rect_filled(self._pressed_at, here, imgui.IM_COL32(255, 200, 60, 40))
            overlay.add_rect(self._pressed_at, here, imgui.IM_COL32(255, 200, 60, 220))
        elif dragging[_LEFT]:
            rate = _TURN / 3 if navigator.mode == "Fly" else _TURN
            navigator.turn(across * rate, down * rate)
        elif dragging[_RIGHT] or dragging[_MIDDLE]:
            navigator.pan(across, down)
        if imgui.is_mouse_released(_LEFT) and self._in_view[_LEFT]:
            self._finish_click(here, adding=io.key_ctrl)
        if io.mouse_wheel and not io.want_capture_mouse:
            navigator.zoom(io.mouse_wheel, self._level_with_target(here))

    def _finish_click(self, here: tuple[float, float], adding: bool) -> None:
        stage = self._stage
        kept = stage.selection.mask & adding
        if not imgui.get_mouse_drag_delta(_LEFT).x and not imgui.get_mouse_drag_delta(_LEFT).y:
            robot = robot_at(stage.crowd, stage.view, *here)
            if robot is not None:
                kept[robot] ^= True
            stage.select(kept, robot)
        elif self._boxing:
            stage.select(kept | robots_in_box(stage.crowd, stage.view, self._pressed_at, here))

    def _level_with_target(self, pixel: tuple[float, float]) -> np.ndarray | None:
        """The point under a pixel at the target's height, if it is not far beyond the target."""
        view = self._stage.view
        ray = view.ray(*pixel)
        reach = (view.target[1] - view.eye[1]) / ray[1] if abs(ray[1]) > 0.05 else -1
        return view.eye + ray * reach if 0 < reach < 3 * view.distance else None

    def _keys(self) -> None:
        stage = self._stage
        for shortcut in SHORTCUTS:
            if imgui.is_key_pressed(shortcut.key, repeat=shortcut.key == imgui.Key.n):
                shortcut.action(stage)
        for digit, clip in zip("1234567890", stage.director.listed_clips(stage.crowd), strict=False):
            if imgui.is_key_pressed(getattr(imgui.Key, f"_{digit}"), repeat=False):
                stage.play(clip)
