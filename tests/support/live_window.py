"""Drives the real window under Xvfb with xdotool.

Run as a script, this is the program under test: it starts the viewer, and between frames sends a Report whenever the
test asks for one.
"""

import importlib
import os
import runpy
import subprocess
import sys
import time
from contextlib import contextmanager
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from PIL import ImageGrab

TIMEOUT = 90


@contextmanager
def virtual_display(*options):
    read, write = os.pipe()
    command = ["Xvfb", "-displayfd", str(write), "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen([*command, *options], pass_fds=[write], stderr=subprocess.DEVNULL) as server:
        os.close(write)
        try:
            with os.fdopen(read) as pipe:
                yield ":" + pipe.readline().strip()
        finally:
            server.terminate()


class Report(NamedTuple):
    """What a user could read off the window."""

    window_id: int
    size: tuple[int, int]  # of the picture that was drawn
    widgets: dict[str, tuple[float, float]]  # the middle of each that is shown, by its label
    captions: dict[str, str]  # of the buttons whose names come from a file
    panels: dict[str, tuple[float, float, float, float]]  # left, top, right and bottom
    notice: str | None
    paused: bool
    visible: int
    eye: tuple[float, float, float]
    clips: list[dict[str, int]]  # for each crowd, how many robots play each clip
    held: int
    overlays: list[str]  # the chosen robot's clips
    acting_on: int | None  # the crowd's place in the list
    selected: list[int]
    chosen: int | None
    chosen_time: float | None
    chosen_weight: float | None
    blend: float
    stress_rows: int
    full_detail: bool
    parts: list[tuple[str, ...]]  # those of each crowd that are drawn
    replay_time: float | None


class LiveWindow:
    """Runs `robot-crowd` with some arguments, or else a script."""

    def __init__(self, display, folder, *arguments, script=None):
        self._environment = os.environ | {"DISPLAY": display}
        self._environment.pop("PYOPENGL_PLATFORM", None)
        if script is not None:
            arguments = ["--script", Path(folder, "script.py")]
            arguments[1].write_text(script, encoding="utf-8")
        self._pipe, theirs = Pipe()
        with theirs:
            command = [sys.executable, __file__, str(theirs.fileno()), *map(str, arguments)]
            self.process = subprocess.Popen(command, cwd=folder, env=self._environment, pass_fds=[theirs.fileno()])
        try:
            self.frames(3)
            self.id = self.report().window_id
            self.x("windowmove", self.id, 0, 0, "windowfocus", self.id)
        except BaseException:
            self.__exit__()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self._pipe.close()

    def report(self, dropping=()):
        """After the next frame. xdotool cannot drop files, so any that are given go in as the window's own event."""
        self._pipe.send([str(path) for path in dropping])
        assert self._pipe.poll(TIMEOUT), "the window has stopped drawing"
        return Report(*self._pipe.recv())

    def frames(self, count):
        for _ in range(count):
            self.report()

    def until(self, condition):
        deadline = time.monotonic() + TIMEOUT
        while not condition(report := self.report()):
            assert time.monotonic() < deadline, f"it never came true; the last report was {report}"
        return report

    def picture(self):
        """What the screen shows, panels and all."""
        return ImageGrab.grab((0, 0, *self.report().size), xdisplay=self._environment["DISPLAY"])

    def resize(self, *size):
        self.x("windowsize", self.id, *size)
        self.until(lambda report: report.size == size)
        self.frames(3)

    def clipboard(self):
        """As another program gets it."""
        paste = "import pyglet; print(pyglet.window.Window(visible=False).get_clipboard_text(), end='')"
        return subprocess.check_output([sys.executable, "-c", paste], env=self._environment, text=True, timeout=TIMEOUT)

    def send(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self._environment, check=True)

    def x(self, *words):
        self.send(*words)
        self.frames(3)

    def point_at(self, where):
        """A pixel, or a widget by its label."""
        self.x("mousemove", *map(round, self.report().widgets[where] if isinstance(where, str) else where))

    def click(self, where):
        self.point_at(where)
        self.x("click", 1)

    def drag(self, start, end, button=1):
        self.point_at(start)
        self.x("mousedown", button)
        self.point_at(end)
        self.x("mouseup", button)

    def enter(self, label, text):
        """Type a value into a slider or a field."""
        self.point_at(label)
        self.x("keydown", "ctrl", "click", 1, "key", "a", "keyup", "ctrl")
        self.frames(4)
        self.x("type", "--", text)
        self.frames(2 * len(text))
        self.x("key", "Return")


def _report(window, widgets, captions, panels):
    from robots.crowd.view import CrowdView

    state, viewport = window.state, window.viewport
    crowds, robot = state.world.crowds, state.selection.robot
    return Report(
        window.native._window,
        viewport.renderer.target.size,
        widgets,
        captions,
        panels,
        state.notice and state.notice.text,
        state.pacing.paused,
        viewport.renderer.stats.visible,
        state.navigator.camera.eye,
        [
            {name: count for name in crowd.rig.animations if (count := int(crowd.playing(name).sum()))}
            for crowd in crowds
        ],
        sum(int(crowd.held.sum()) for crowd in crowds),
        [robot[0].rig.animations.names[each.clip] for each in CrowdView(robot[0]).overlay_fades(robot[1])]
        if robot
        else [],
        None if state.crowd is None else state.world.drawn.index(state.crowd),
        state.selection.mask.nonzero()[0].tolist(),
        state.selection.chosen,
        robot and robot[0][robot[1]].time,
        robot and robot[0][robot[1]].blend_progress,
        state.player.blend,
        len(viewport.stress.report.runs) if viewport.stress else 0,
        state.settings.quality == "full",
        [state.parts.as_drawn(crowd).rig.parts for crowd in crowds],
        state.timeline.time if state.world.replays else None,
    )


def _serve(pipe, arguments):
    from imgui_bundle import imgui

    from viewer.gl.context import has_display

    assert has_display()
    importlib.import_module("viewer.gl.opengl")  # it configures PyOpenGL, so it must come before ImGui's renderer
    from viewer.commands.main import main
    from viewer.ui.panels import widgets
    from viewer.ui.window import Window

    places, captions, panels = {}, {}, {}

    def note_places(owner, name, label_at=0):
        original = getattr(owner, name)

        def noting(*arguments, **options):
            result = original(*arguments, **options)
            low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
            places[arguments[label_at].removeprefix("##")] = ((low.x + high.x) / 2, (low.y + high.y) / 2)
            if "shown" in options:
                captions[arguments[label_at]] = options["shown"]
            return result

        setattr(owner, name, noting)

    note_places(widgets, "button")
    note_places(widgets, "dropdown")
    note_places(widgets, "bar", label_at=1)
    note_places(widgets, "selectable", label_at=1)
    for name in ("checkbox", "slider_float", "slider_int", "input_text", "collapsing_header"):
        note_places(imgui, name)
    note_places(imgui, "checkbox_flags")
    note_places(imgui, "input_text_with_hint")
    note_places(imgui, "input_int")
    note_places(imgui, "invisible_button")
    note_places(imgui, "begin_combo")
    note_places(imgui, "color_edit3")
    frame, end = Window.frame, imgui.end

    def noting_end():
        panel = imgui.internal.get_current_window()
        panels[panel.name] = (*panel.pos, *(panel.pos + panel.size))
        end()

    def reporting(window):
        for notes in (places, captions, panels):
            notes.clear()
        frame(window)
        if pipe.poll():
            if paths := pipe.recv():
                window.native.dispatch_event("on_file_drop", 0, 0, paths)
            pipe.send(tuple(_report(window, places, captions, panels)))

    Window.frame, imgui.end = reporting, noting_end
    if arguments[:1] == ["--script"]:
        runpy.run_path(arguments[1], run_name="__main__")
    else:
        sys.exit(main(arguments))


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])), sys.argv[2:])
