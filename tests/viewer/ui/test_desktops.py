"""The real window on other keyboard layouts and on a dense display, and ended by a signal."""

import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from support.live_window import TIMEOUT, LiveWindow, virtual_display

import viewer
from viewer.world.camera import View

NOTING_KEYS = """
import json, pathlib, robots, viewer

crowd, keys = robots.Crowd(robots.load()), []
crowd.spawn([(0, 0, 0)])

def on_key(crowd, key, pressed):
    keys.append(("+" if pressed else "-") + key)
    pathlib.Path("keys.json").write_text(json.dumps(keys))

try:
    viewer.show(crowd, on_key=on_key)
finally:
    pathlib.Path("unwound").touch()
"""
SET_RESOURCES = """
import ctypes, sys
from pyglet.libs.x11 import xlib

display, text = xlib.XOpenDisplay(None), sys.argv[1].encode()
name, kind = (xlib.XInternAtom(display, atom, False) for atom in (b"RESOURCE_MANAGER", b"STRING"))
data = (ctypes.c_ubyte * len(text))(*text)
xlib.XChangeProperty(display, xlib.XDefaultRootWindow(display), name, kind, 8, xlib.PropModeReplace, data, len(text))
xlib.XCloseDisplay(display)
"""
# Key codes, by what a US keyboard has there.
TWO, SEVEN, Q, W, H, SEMICOLON, M, SHIFT, ALT = 11, 16, 24, 25, 43, 47, 58, 50, 64


def run_on(display, *command):
    subprocess.run(command, env=os.environ | {"DISPLAY": display}, check=True)


@pytest.fixture(scope="module")
def typing(tmp_path_factory):
    """typing(layout, *xdotool's words) returns the window's report, and what `on_key` was told."""
    folder, told = tmp_path_factory.mktemp("keys"), []
    with virtual_display() as display, LiveWindow(display, folder, script=NOTING_KEYS) as window:
        window.x("key", "space")  # the X server takes on xdotool's keyboard, with its layout, at the first key

        def type_on(layout, *words):
            run_on(display, "setxkbmap", layout)
            window.x(*words)
            window.frames(len(words))
            before, told[:] = len(told) or 2, json.loads((folder / "keys.json").read_text())
            return window.report(), " ".join(told[before:])

        yield type_on


@pytest.mark.parametrize(
    ("layout", "codes", "names"),
    [
        ("us", [TWO, Q, SEMICOLON, M], "2 q semicolon m"),
        ("fr", [TWO, SEVEN, Q, SEMICOLON, M], "2 7 a m comma"),
        ("cz", [TWO, SEVEN], "2 7"),
        ("ru", [TWO, Q, W, M], "2 q w m"),
        ("gr", [Q, W], "q w"),
        ("il", [Q, W, M], "q w m"),
    ],
)
def test_keys_have_latin_names_and_digits_on_any_layout(typing, layout, codes, names):
    assert typing(layout, "key", *codes)[1] == " ".join(f"+{name} -{name}" for name in names.split())


def test_shortcuts_work_on_french_and_russian_layouts(typing):
    played = [typing(layout, "key", code)[0].clips for layout in ("us", "fr") for code in (TWO, SEVEN)]
    assert played[0] != played[1]
    assert played[2:] == played[:2]
    assert [bool(typing("ru", "key", H)[0].widgets) for _ in range(2)] == [False, True]


def test_shift_still_changes_a_name_but_never_between_press_and_release(typing):
    shifted = typing("us", "keydown", SHIFT, "key", SEVEN, Q, "keyup", SHIFT)[1]
    assert shifted == "+lshift +ampersand -ampersand +q -q -lshift"
    for code, name in ((TWO, "2"), (ALT, "lalt")):
        told = typing("us", "keydown", code, SHIFT, "keyup", code, SHIFT, "key", code)[1]
        assert told == f"+{name} +lshift -{name} -lshift +{name} -{name}"


def test_a_key_let_go_in_another_window_works_at_its_next_press(launch, tmp_path):
    with launch(script=NOTING_KEYS) as window:
        window.x("keydown", "j", "mousemove", 1900, 1100, "search", "--maxdepth", 0, "--name", "", "windowfocus")
        window.x("keyup", "j", "windowfocus", window.id, "key", "j")
    assert json.loads((tmp_path / "keys.json").read_text()) == ["+j", "-j"] * 2


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, -signal.SIGINT), (signal.SIGTERM, 143)])
def test_a_signal_finishes_the_recording_and_unwinds_the_script(launch, tmp_path, number, status):
    with launch(script=NOTING_KEYS) as window:
        window.x("key", "v")
        window.process.send_signal(number)
        assert window.process.wait(TIMEOUT) == status
    assert {path.stem for path in tmp_path.iterdir()} == {"script", "keys", "unwound", "recording-001"}


@pytest.mark.parametrize(("flags", "size"), [(["--size", "1201x901"], (1201, 901)), ([], (1600, 900))])
def test_size_is_in_pixels_on_a_dense_display_and_clicks_land(tmp_path, flags, size):
    camera, dpi = viewer.Camera((-1, 1, 8), (-1, 1, 0)), 192 if flags else 120
    with virtual_display() as display:
        run_on(display, sys.executable, "-c", SET_RESOURCES, f"Xft.dpi: {dpi}")
        with LiveWindow(display, tmp_path, "-n", 1, "--eye=-1,1,8", "--target=-1,1,0", *flags) as window:
            assert window.report().size == size
            window.click(View(camera, size).project(np.array([(0, 1.2, 0)]))[0][0].tolist())
            window.click("dance")
            assert (window.report().selected, window.report().clips) == ([0], [{"dance": 1}])
