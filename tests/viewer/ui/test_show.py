import pytest

SCRIPT = """
import robots, viewer
from imgui_bundle import imgui

crowd = robots.Crowd(robots.load())
crowd.spawn([(0, 0, 0)])
keys, steps, shapes = [], [], []

def on_frame(crowd, seconds):
    steps.append(seconds)
    imgui.begin("Mine")
    if imgui.checkbox("More", False)[0]:
        crowd.spawn([(2, 0, 0)])
        with viewer.Offscreen(crowd, (32, 24)) as screen:
            shapes.append(screen.render().shape)
    imgui.end()

def stop(crowd, seconds):
    raise LookupError

with viewer.Offscreen(crowd, (64, 48)) as screen:
    before = screen.render()
    try:
        viewer.show(crowd, stop)
    except LookupError:
        unchanged = (screen.render() == before).all()
viewer.show(crowd, on_frame, on_key=lambda crowd, key, pressed: keys.append([key, pressed]))
"""


def test_a_script_drives_a_second_window_beside_offscreen_pictures(launch):
    with launch("--script", SCRIPT) as window:
        assert window.ask("[script['unchanged'], 'typed' in items]") == [True, False]
        assert window.ask("sum(script['steps']) - crowd.time") == pytest.approx(0)
        window.click("More")
        assert window.ask("[stage.renderer.stats.visible, script['shapes']]") == [2, [[24, 32, 4]]]
        window.x("key", "space")
        assert window.ask("[script['keys'], script['steps'][-1]]") == [[["space", True], ["space", False]], 0]


def test_a_controller_that_raises_pauses_the_crowd(launch):
    with launch("-n", 2) as window:
        window.ask("crowd.controllers.append(lambda crowd, seconds: 1 / 0)")
        window.until("stage.pacing.paused")
        assert "ZeroDivisionError" in window.ask("stage.notice.text")
