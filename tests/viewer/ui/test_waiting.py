"""The real window, while it waits for work that takes long."""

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
