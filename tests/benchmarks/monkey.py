"""Work the real window with random keys, clicks, typed values, files and resizes. It needs Xvfb and xdotool.

    python tests/benchmarks/monkey.py [--seed 0] [--seconds 300] [--size 800x480] [--replay | --robot]

It exits 1 if the window dies, stops drawing or loses its camera, and prints the last input. A seed fixes the random
numbers, but what they hit also depends on how fast frames are drawn. Screenshots and videos go to a temporary folder.
"""

import argparse
import math
import random
import sys
import tempfile
import time
import traceback
from collections import Counter, deque
from contextlib import ExitStack
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.figures import Figure
from support.gltf_files import QUARTER_TURN, arm
from support.jointed import write_chain
from support.live_window import LiveWindow, virtual_display
from support.outfits import dressed
from support.skeletons import SKELETONS

KEYS = (*"nrfcpvtblwasdqe1234567890", "space", "Home", "Escape", "Return", "Tab", "BackSpace", "Up", "Down", "Left")
MODIFIERS = ("ctrl", "shift", "alt")
VALUES = ("nan", "-nan", "inf", "-inf", "1e99", "1e-99", "-1", "0", "", "0.5", "7", "150", "9" * 20, "%s%n", "a##b")
FIELDS = (
    *("Blend", "Speed", "Share", "Scale", "time", "typed", "timeline", "robot", "filter", "part filter", "Lens"),
    *("Sun", "Sun height", "Quality", "Frame cap", "Step rate", "Delay", "Target", "clock", "Trails", "walker"),
    *("joint 0", "joint 1", "joint 2", "joint filter"),
)


class Monkey:
    """Each action gets the last report. It does not wait between its events, so several land in one frame."""

    def __init__(self, window, files, size, seed, replays):
        self.replays = replays  # it soon goes back to one
        self.window, self.files, self.size, self.random = window, files, size, random.Random(seed)
        self.done, self.log = Counter(), deque(maxlen=20)
        self.overlays_seen = 0

    def step(self):
        report = self.window.report()
        assert all(map(math.isfinite, report.eye)), "the camera is lost"
        assert math.isfinite(report.replay_time or 0), "the clock is lost"
        assert "the terminal has" not in (report.notice or ""), report.notice
        assert "controller raised" not in (report.notice or ""), report.notice
        self.overlays_seen += bool(report.overlays)
        weights = {self.press: 4, self.click_widget: 8, self.type_value: 5, self.click: 2, self.drag: 2}
        weights |= {self.scroll: 4, self.resize: 1 if min(report.size) > 200 else 10, self.drop: 0.3}
        if "Body" in report.widgets:
            weights[self.overlay] = 5
        if {"scrubber", "joint 0"} & report.widgets.keys():
            weights |= {self.slide: 3, self.drop: 1}
        elif self.replays:
            weights[self.drop] = 15
        if "path" in report.widgets:  # blind clicks could leave the temporary folder
            weights = {self.browse: 5, self.resize: 1}
        elif "Rate" in report.widgets:
            weights = {self.answer: 8, self.click_widget: 2, self.resize: 1}
        elif "Cancel" in report.widgets:
            weights[self.click_widget] = 40
        elif not report.panels.keys() - {"notice"} or self.random.random() < 0.005:
            self.send("key", "h")
        (action,) = self.random.choices(list(weights), weights.values())
        self.done[action.__name__] += 1
        action(report)
        self.window.frames(2)

    def send(self, *words):
        self.log.append(" ".join(map(str, words)))
        self.window.send(*words)

    def pixel(self, report):
        return [self.random.randrange(side) for side in report.size]

    def point_at(self, report, names):
        """At one of these widgets that is in view, and return its name."""
        if names := [name for name in names if 0 < report.widgets.get(name, (0, 0))[1] < report.size[1]]:
            self.log.append(name := self.random.choice(names))
            self.send("mousemove", *(max(round(at), 0) for at in report.widgets[name]))
            return name
        return None

    def press(self, report):
        keys = [*self.random.sample(MODIFIERS, self.random.random() < 0.2), self.random.choice(KEYS)]
        self.send("keydown", "+".join(keys))
        self.window.frames(self.random.choice((0, 0, 4)))
        self.send("keyup", "+".join(keys))

    def click_widget(self, report):
        if self.point_at(report, report.widgets):
            self.send("click", 1)

    def overlay(self, report):
        """It takes three clicks in a row, which chance seldom makes: the Body menu, one of its rows, and a clip."""
        if self.point_at(report, ["Body"]):
            self.send("click", 1)
            self.window.frames(4)
            menu = self.window.report()
            if self.point_at(menu, [name for name in menu.widgets if name not in report.widgets]):
                self.send("click", 1)
                self.window.frames(4)
                self.send("key", self.random.choice("123"))

    def type_value(self, report):
        """A huge crowd is soon made small again, or its slow frames would use up the time."""
        huge = report.visible > 5000
        if self.point_at(report, ["typed"] if huge else FIELDS):
            self.send("keydown", "ctrl", "click", 1, "key", "a", "keyup", "ctrl")
            self.window.frames(6)
            if "path" not in self.window.report().widgets:
                self.type("20" if huge else self.random.choice(VALUES))

    def type(self, text):
        self.send("key", "BackSpace", "type", "--delay", 0, "--", text)
        self.send("key", self.random.choice(("Return", "Return", "Return", "Tab", "Escape")))
        self.window.frames(6)

    def click(self, report):
        self.send("mousemove", *self.pixel(report), "click", self.random.choice((1, 1, 2, 3)))

    def drag(self, report):
        button, modifier = self.random.choice((1, 1, 2, 3)), self.random.choice(MODIFIERS)
        self.send("mousemove", *self.pixel(report), "keydown", modifier, "mousedown", button)
        for _ in range(2):
            self.window.frames(2)
            self.send("mousemove", *self.pixel(report))
        self.send("mouseup", button, "keyup", modifier)

    def slide(self, report):
        if self.point_at(report, [name for name in report.widgets if name.startswith(("scrubber", "joint "))]):
            self.send("mousedown", 1)
            self.window.frames(2)
            self.send("mousemove", *self.pixel(report), "key", self.random.choice(KEYS))
            self.window.frames(2)
            self.send("mouseup", 1)

    def answer(self, report):
        if min(report.size) < 200:
            self.send("key", "Escape")
        elif name := self.point_at(report, ["Columns", "Rate"]):
            self.send("click", 1)
            self.window.frames(3)
            self.send("key", "ctrl+a")
            self.type(self.random.choice((*VALUES, *["id,frame,x,y" if name == "Columns" else "10"] * 20)))

    def scroll(self, report):
        notches, way = self.random.randint(1, 12), self.random.choice((4, 5))
        self.send("mousemove", *self.pixel(report), "click", "--repeat", notches, "--delay", 0, way)

    def resize(self, report):
        """With no window manager, nothing keeps a window at its least size."""
        any_size = [self.random.randint(1, side) for side in self.size]
        sliver = [self.random.choice((1, 2, 3, 17, side)) for side in self.size]
        self.send("windowsize", self.window.id, *self.random.choice([self.size] * 4 + [(320, 240), any_size, sliver]))

    def drop(self, report):
        self.log.append(f"drop {(paths := self.random.sample(self.files, self.random.choice((1, 1, 2))))}")
        self.window.report(dropping=paths)

    def browse(self, report):
        names = [path.name for path in self.files]
        if min(report.size) < 200:
            self.send("key", "Escape")
        elif name := self.point_at(report, [*names, "path", "Open", "Cancel", "Retarget", "Borrow the robot's clips"]):
            self.send("click", 1)
            if name == "path":
                self.window.frames(3)
                self.type(self.random.choice((*VALUES, *names)))


def write_files(folder):
    """Characters with awkward names and many clips or parts, an avatar, a capture, the bundled robot, a broken file."""
    clips = arm()
    for name in ("歩く", "걷기", "%s##n", *(f"Armature|Attack_{number}_With_A_Long_Sword" for number in range(12))):
        clips.clip(name, (1, "rotation", [0, 0.3], [(0, 0, 0, 1), QUARTER_TURN]))
    parts = dressed([f"part {number}" for number in range(20)], ["cloth"] * 20)
    (broken := folder / "broken.glb").write_bytes(clips.glb()[:100])
    robot = Path(__file__).parents[2] / "assets" / "robot"
    humanoids = Figure(SKELETONS["mmd"]).gltf(folder / "avatar.glb"), Figure(SKELETONS["cmu"]).bvh(folder / "take.bvh")
    return [clips.write(folder, "clips.glb"), parts.write(folder, "parts.glb"), *humanoids, broken, robot, robot]


def write_tracks(folder):
    """One with awkward ids and columns, one that has to be asked about, a single row, a broken one, and a plan."""
    rows = [(agent, frame, frame / 8, agent) for agent in range(6) for frame in range(5 * agent, 60)]
    named = (f"{frame / 10},%s##歩{agent},{x},{y},group##{agent % 3},{x * 1e6}" for agent, frame, x, y in rows)
    texts = {
        "run.csv": "\n".join(["time,id,x,y,%n##kind,load", *named]),
        "bare.txt": "\n".join(" ".join(map(str, row)) for row in rows),
        "one.csv": "time,id,x,y\n1e9,1,0,0",
        "bad.csv": "time,id,x,y\n0,1,0,0\n0,1,5,5",
        "plan.wkt": "POLYGON ((-1 -1, 9 -1, 9 6, -1 6, -1 -1))",
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / name for name in texts]


def write_robot(folder):
    """An arm with awkward names, and its rollouts: on a floating root with a gap, with no root, and too narrow."""
    qpos = np.sin(np.arange(40)[:, None, None] / 9 + np.arange(6 * 21).reshape(6, 21))
    qpos[20:30, 0] = np.nan
    np.savez(folder / "floating.npz", qpos=qpos, fps=10)
    np.save(folder / "fixed.npy", qpos[..., 7:])
    np.save(folder / "narrow.npy", qpos[..., :5])
    arm = write_chain(folder / "arm.urdf", [f"%s##歩 {number}" for number in range(14)])
    return [arm, *(folder / name for name in ("floating.npz", "fixed.npy", "narrow.npy"))]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--size", default="800x480", help="of the window at its largest")
    parser.add_argument("--replay", action="store_true", help="start on a replay, and keep coming back to one")
    parser.add_argument("--robot", action="store_true", help="start on a robot with joints, and drop its rollouts")
    options = parser.parse_args()
    size = [int(side) for side in options.size.split("x")]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        tracks, display = write_tracks(folder), stack.enter_context(virtual_display())
        arguments = ("play", tracks[0], "--walls", tracks[-1]) if options.replay else ("-n", 12)
        robot = write_robot(folder)
        arguments = (robot[0], "-n", 12) if options.robot else arguments
        window = stack.enter_context(LiveWindow(display, folder, *arguments, "--size", options.size))
        files = write_files(folder) + tracks * (1 + options.replay) + robot * (1 + 8 * options.robot)
        monkey, end = Monkey(window, files, size, options.seed, options.replay), time.monotonic() + options.seconds
        try:
            while time.monotonic() < end:
                monkey.step()
        except (AssertionError, EOFError, OSError):
            traceback.print_exc()
            print("The last input was:", *monkey.log, sep="\n  ")
            return 1
    print(f"The window is alive after {options.seconds:g} s and {monkey.done.total()} actions: {dict(monkey.done)}")
    print(f"The chosen robot had an overlay during {monkey.overlays_seen} of them.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
