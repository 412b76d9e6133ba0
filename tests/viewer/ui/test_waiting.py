"""The real window, while it waits for work that takes long."""

import os
import subprocess
import sys
import time

import numpy as np
from PIL import ImageGrab

NEVER_SIMPLIFIED = """
import threading, robots, viewer
from viewer.render.lod.simplify import Simplifier

Simplifier.reduce = lambda *_: threading.Event().wait()
def on_key(crowd, key, pressed):
    if key == "x":
        import pyglet
        next(iter(pyglet.app.windows)).dispatch_event("on_close")
viewer.show(robots.scene("grid", robots.load(), 10_000), on_key=on_key)
"""


def test_the_window_draws_takes_input_and_closes_while_levels_are_made(launch):
    with launch(script=NEVER_SIMPLIFIED) as window:
        report = window.until(lambda report: "Making levels of detail" in report.widgets)
        assert report.visible == 10_000
        window.click("Pause")
        assert window.report().paused
        window.send("key", "x")
        assert window.process.wait(60) == 0


def test_full_detail_is_left_before_the_first_frame_from_any_camera(launch):
    with launch("-n", "1m", "--quality", "full", "--eye", "0,900,2000", "--size", "640x480") as window:
        report = window.report()
        assert report.visible > 500_000 and not report.full_detail


def test_the_window_has_words_on_it_while_the_crowd_is_made(display):
    script = (
        "from viewer.commands.main import main; from viewer.world.scene_spec import SceneSpec;"
        "SceneSpec.build = lambda _: input('building\\n'); main([])"
    )
    environment = {name: value for name, value in os.environ.items() if name != "PYOPENGL_PLATFORM"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], env=environment | {"DISPLAY": display}, **pipes) as process:
        try:
            assert process.stdout.readline() == b"building\n"
            deadline = time.monotonic() + 10
            while (np.array(ImageGrab.grab(xdisplay=display).convert("L")) > 150).sum() < 300:
                assert time.monotonic() < deadline, "the screen has no text"
        finally:
            process.kill()
