"""Drives the real window under Xvfb with xdotool.

Run as a script, this is the program under test: it starts the viewer, and between frames evaluates the expressions
that the test writes to its standard input.
"""

import json
import os
import select
import subprocess
import sys
import time
from contextlib import contextmanager

TIMEOUT = 90


@contextmanager
def virtual_display():
    read, write = os.pipe()
    command = ["Xvfb", "-displayfd", str(write), "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL) as server:
        os.close(write)
        try:
            with os.fdopen(read) as pipe:
                yield ":" + pipe.readline().strip()
        finally:
            server.terminate()


class LiveWindow:
    def __init__(self, display, folder, *arguments):
        self._environment = os.environ | {"DISPLAY": display}
        self._environment.pop("PYOPENGL_PLATFORM", None)
        self.process = subprocess.Popen(
            [sys.executable, __file__, *map(str, arguments)],
            cwd=folder,
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.frames(3)
        self.x("windowmove", self.ask("window._window"), 0, 0, "windowfocus", self.ask("window._window"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def ask(self, expression):
        """The value of an expression over `stage`, `crowd`, `window` and `items`, after the next frame."""
        self.process.stdin.write(expression + "\n")
        self.process.stdin.flush()
        assert select.select([self.process.stdout], [], [], TIMEOUT)[0], "the window has stopped drawing"
        line = self.process.stdout.readline()
        assert line, "the window has closed"
        return json.loads(line)

    def frames(self, count):
        for _ in range(count):
            self.ask("0")

    def until(self, expression):
        deadline = time.monotonic() + TIMEOUT
        while not self.ask(expression):
            assert time.monotonic() < deadline, f"never true: {expression}"

    def x(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self._environment, check=True)
        self.frames(3)

    def point_at(self, where):
        """A pixel, or an item by its label."""
        self.x("mousemove", *map(round, self.ask(f"items[{where!r}]") if isinstance(where, str) else where))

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
        self.x("type", text)
        self.frames(2 * len(text))
        self.x("key", "Return")


def _serve():
    import numpy as np
    from imgui_bundle import imgui

    from viewer.gl.context import has_display

    assert has_display()
    from viewer.commands.main import main
    from viewer.ui.panels import widgets
    from viewer.ui.viewer import Viewer

    items = {}

    def record(owner, name):
        original = getattr(owner, name)

        def recording(label, *arguments, **options):
            result = original(label, *arguments, **options)
            low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
            items[label.removeprefix("##")] = ((low.x + high.x) / 2, (low.y + high.y) / 2)
            return result

        setattr(owner, name, recording)

    record(widgets, "button")
    for name in ("checkbox", "slider_float", "slider_int", "input_text", "collapsing_header"):
        record(imgui, name)
    frame = Viewer._frame

    def answering(viewer):
        going = frame(viewer)
        if select.select([sys.stdin], [], [], 0)[0]:
            stage = viewer._stage
            names = {"stage": stage, "crowd": stage.crowd, "window": viewer._window, "items": items, "np": np}
            answer = eval(sys.stdin.readline(), names | {"script": script})
            print(json.dumps(answer, default=lambda value: value.tolist()), flush=True)
        return going

    Viewer._frame = answering
    script = {}
    if sys.argv[1:2] == ["--script"]:
        exec(sys.argv[2], script)
    else:
        sys.exit(main(sys.argv[1:]))


if __name__ == "__main__":
    _serve()
