import json

import numpy as np
import pytest

import robots
import viewer
from viewer.world.camera import View
from viewer.world.framing import frame_items

BESIDE_OFFSCREEN = """
import json, pathlib, robots, viewer
from imgui_bundle import imgui

crowd, shown = robots.Crowd(robots.load()), []
crowd.spawn([(0, 0, 0)])
seen = {"keys": [], "shapes": [], "seconds": 0}

def on_frame(items, seconds):
    assert items is shown
    imgui.begin("Mine")
    if imgui.checkbox("More", False)[0]:
        items.append(crowd)
        with viewer.Offscreen(crowd, (32, 24)) as screen:
            seen["shapes"].append(screen.render().shape)
    if imgui.checkbox("Write", False)[0]:
        pathlib.Path("seen.json").write_text(json.dumps(seen | {"time": crowd.time, "last": seconds}))
    imgui.end()
    seen["seconds"] += seconds * len(items)

def stop(crowd, seconds):
    raise LookupError

with viewer.Offscreen(crowd, (64, 48)) as screen:
    before = screen.render()
    try:
        viewer.show(crowd, stop)
    except LookupError:
        seen["unchanged"] = bool((screen.render() == before).all())
viewer.show(shown, on_frame, on_key=lambda items, key, pressed: seen["keys"].append([key, pressed]))
"""
TWO_CROWDS = """
import robots, viewer

near, far = robots.Crowd(robots.load()), robots.Crowd(robots.load())
near.spawn([(0, 0, 0)])
far.spawn([(4, 0, -3), (-3, 0, -3)])
for crowd in (near, far):
    crowd.play_animation("idle", 0)
viewer.show([near, robots.Prop.walls([(-5, 2), (-1, 2)], 3), far], camera=viewer.Camera((0, 1, 12), (0, 1, 0)))
"""


def pixel_of(point, camera):
    return View(camera, (1280, 720)).project(np.array([point]))[0][0].tolist()


def test_a_script_fills_an_empty_second_window_beside_offscreen_pictures(launch, tmp_path):
    with launch(script=BESIDE_OFFSCREEN) as window:
        assert "Play a clip" not in window.report().widgets
        window.click("More")
        report = window.report()
        assert (report.visible, "dance" in report.widgets, "typed" in report.widgets) == (1, True, False)
        window.x("key", "space")
        window.click("Write")
    seen = json.loads((tmp_path / "seen.json").read_text())
    assert seen.pop("seconds") == pytest.approx(seen.pop("time"))
    assert seen == {"keys": [["space", True], ["space", False]], "shapes": [[24, 32, 4]], "unchanged": True, "last": 0}


def test_a_click_turns_the_panel_to_the_robots_crowd_unless_a_wall_hides_it(launch):
    camera = viewer.Camera((0, 1, 12), (0, 1, 0))
    with launch(script=TWO_CROWDS) as window:
        window.click(pixel_of((-3, 1.2, -3), camera))
        assert (window.report().acting_on, window.report().selected) == (0, [])
        window.click(pixel_of((4, 1.2, -3), camera))
        window.click("dance")
        report = window.report()
        assert (report.acting_on, report.selected, report.clips) == (2, [0], [{"idle": 1}, {"dance": 1, "idle": 1}])
        assert max(y for _, y in report.widgets.values()) < 700
        for label in ("Acting on", "[0] robot, 1", "wave"):
            window.click(label)
        assert window.report().clips == [{"wave": 1}, {"dance": 1, "idle": 1}]


def test_one_robot_among_10_000_plays_alone(launch, rig):
    crowd = robots.scene("grid", rig, 10_000)
    camera = frame_items([crowd], (1280, 720))
    flags = [f"--{name}={','.join(map(str, getattr(camera, name)))}" for name in ("eye", "target")]
    with launch("-n", 10_000, "--clip", "idle", *flags) as window:
        window.click(pixel_of(crowd.positions[1250] + (0, 1.2, 0), camera))
        window.click("dance")
        assert (window.report().selected, window.report().clips) == ([1250], [{"dance": 1, "idle": 9999}])


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        (["hero.glb"], {}, "hero.glb"),
        ([[None]], {}, "item 0"),
        ([[], []], {}, "on_frame"),
        ([[]], {"look": "dusk"}, "dusk"),
        ([[]], {"camera": (1, 2, 3)}, "Camera"),
    ],
)
def test_a_wrong_argument_is_named_before_a_window_opens(arguments, options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        viewer.show(*arguments, **options)


HOLDS = """
import contextlib, sys, robots, viewer

crowd = robots.scene("wander", robots.load(), 3)
crowd.hold(1)

def on_key(crowd, key, pressed):
    if key == "x":
        raise LookupError

with contextlib.suppress(LookupError):
    viewer.show(crowd, on_key=on_key)
sys.exit(crowd.held.tolist() != [False, True, False])
"""


def test_the_windows_holds_end_when_show_raises(launch):
    with launch(script=HOLDS) as window:
        window.x("key", "2")
        assert window.report().held == 3
        window.send("key", "x")
        assert window.process.wait(60) == 0
