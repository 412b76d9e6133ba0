import json
import os
import signal
import subprocess
import sys

import pytest

import viewer

COUNTING = """
import pathlib, robots, viewer

crowd = robots.scene("grid", robots.load(), 1)
with viewer.launch(crowd) as window:
    while window.is_running():
        crowd.play_animation("dance", 0, speed=0.001)
        crowd.advance(0.1)
        pathlib.Path("time.txt").write_text(str(crowd.time))
        window.sync()
"""
LIFETIMES = """
import json, pyglet, robots, viewer

viewer.launch([]).close()
from viewer.ui.window import Window

crowd, seen, frames, frame = robots.scene("grid", robots.load(), 1), {}, [], Window.frame
Window.frame = lambda window: (frames.append(window), frame(window))
with viewer.Offscreen(crowd, (64, 48)) as screen:
    before = screen.render()
    try:
        with viewer.launch(crowd) as failed:
            raise LookupError
    except LookupError:
        seen["after an error"] = failed.is_running()
    first, second = viewer.launch(crowd), viewer.launch([crowd])
    frames.clear()
    for _ in range(2000):
        first.sync()
    seen["few frames"] = len(frames) < 200
    natives = {window.native for window in frames}
    for _ in range(2):
        first.sync(force=True), screen.render(), second.sync(force=True)
    natives.pop().post_event("on_close")
    second.sync(force=True), first.sync(force=True), first.sync(force=True)
    seen["running"] = [first.is_running(), second.is_running()]
    second.sync(force=True), second.close(), second.close()
    seen["unchanged"] = bool((screen.render() == before).all()) and crowd.time == 0
print(json.dumps(seen | {"open": len(pyglet.app.windows)}))
"""


def test_the_pause_holds_the_script_and_a_step_lets_one_sync_through(launch, tmp_path):
    def time():
        window.frames(3)
        return float((tmp_path / "time.txt").read_text())

    with launch(script=COUNTING) as window:
        window.click("Performance")
        assert not {"time", "Vsync", "Stress test"} & window.report().widgets.keys()
        window.click("Pause")
        held = time()
        assert time() == held
        window.click("Step")
        assert time() == pytest.approx(held + 0.1)
        window.x("key", "space", "key", "v")
        window.frames(3)
        window.process.send_signal(signal.SIGTERM)
        assert window.process.wait(60) == 128 + signal.SIGTERM
    assert [path.stem for path in tmp_path.glob("recording*")] == ["recording-001"]


def test_closing_the_window_lets_a_paused_script_go(launch):
    closing = """
import pyglet, robots, viewer

with viewer.launch(robots.scene("grid", robots.load(), 1)) as window:
    (native,) = pyglet.app.windows
    native.push_handlers(on_text=lambda text: text == "x" and native.post_event("on_close"))
    while window.is_running():
        window.sync()
    window.sync()
"""
    with launch(script=closing) as window:
        window.click("Pause")
        assert window.report().paused
        window.send("key", "x")
        assert window.process.wait(60) == 0


def test_windows_open_and_close_in_any_order_beside_an_offscreen(display):
    environment = os.environ | {"DISPLAY": display, "PYOPENGL_PLATFORM": "glx"}
    seen = json.loads(subprocess.check_output([sys.executable, "-c", LIFETIMES], env=environment, timeout=120))
    assert seen == {"after an error": False, "few frames": True, "running": [False, True], "unchanged": True, "open": 0}


@pytest.mark.parametrize(("crowd", "options"), [("hero.glb", {}), ([], {"look": "dusk"}), ([], {"camera": (1, 2, 3)})])
def test_a_wrong_argument_is_refused_before_a_window_opens(crowd, options):
    with pytest.raises((TypeError, ValueError)):
        viewer.launch(crowd, **options)
