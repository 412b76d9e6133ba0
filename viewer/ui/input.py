"""Input: passes on to Controls the mouse and keys that no panel wants.

It reads ImGui's own input state, so what belongs to a panel is decided in one place and never moves the camera.
"""

from imgui_bundle import imgui

from viewer.app.controls import CLIP_KEYS, HELD_KEYS, SHORTCUTS, Controls

_LEFT, _RIGHT, _MIDDLE = range(3)
_KEYS = {name: getattr(imgui.Key, f"_{name}" if name.isdigit() else name) for name in (*SHORTCUTS, *CLIP_KEYS)}
_HELD_KEYS = {name: getattr(imgui.Key, name) for name in HELD_KEYS}


class Input:
    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._in_view = [False] * 3  # whether each button went down over the scene
        self._boxing = False
        self._pressed_at = (0.0, 0.0)

    def update(self, seconds: float) -> None:
        """Call it once an ImGui frame, before the world advances by `seconds`."""
        io = imgui.get_io()
        self._mouse(io)
        held = []
        if not (io.want_capture_keyboard or io.key_ctrl or io.key_alt or io.key_super):
            for name, key in _KEYS.items():
                if imgui.is_key_pressed(key, repeat=name in SHORTCUTS and SHORTCUTS[name].repeats):
                    self._controls.press(name)
            held = [name for name, key in _HELD_KEYS.items() if imgui.is_key_down(key)]
        self._controls.hold(held, io.key_shift, seconds)

    def _mouse(self, io: imgui.IO) -> None:
        controls, here, moved = self._controls, (io.mouse_pos.x, io.mouse_pos.y), (io.mouse_delta.x, io.mouse_delta.y)
        for button in range(3):
            if imgui.is_mouse_clicked(button):
                self._in_view[button] = not io.want_capture_mouse
                if button == _LEFT:
                    self._boxing, self._pressed_at = io.key_shift, here
        dragging = [self._in_view[button] and imgui.is_mouse_dragging(button) for button in range(3)]
        if dragging[_LEFT] and self._boxing:
            overlay = imgui.get_background_draw_list()
            overlay.add_rect_filled(self._pressed_at, here, imgui.IM_COL32(255, 200, 60, 40))
            overlay.add_rect(self._pressed_at, here, imgui.IM_COL32(255, 200, 60, 220))
        elif dragging[_LEFT]:
            controls.turn(moved)
        elif dragging[_RIGHT] or dragging[_MIDDLE]:
            controls.pan(moved)
        if imgui.is_mouse_released(_LEFT) and self._in_view[_LEFT]:
            if not imgui.get_mouse_drag_delta(_LEFT).x and not imgui.get_mouse_drag_delta(_LEFT).y:
                controls.click(self._pressed_at, adding=io.key_ctrl)
            elif self._boxing:
                controls.select_box(self._pressed_at, here, adding=io.key_ctrl)
        if io.mouse_wheel and not io.want_capture_mouse:
            controls.zoom(io.mouse_wheel, here)
