"""`python -m viewer.commands.warm`: compile every kernel now, so that no later run waits for one."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import robots
import viewer
from robots.character.bounds import rig_bounds
from robots.crowd.view import CrowdView
from robots.motion.velocity import VelocityTracker
from robots.replay.replay import ReplayView
from robots.scenes.catalog import SCENES
from viewer.render.casters import Casters, Light
from viewer.render.dot_order import Dots, far_to_near
from viewer.render.impostors.usage import ClipUsage
from viewer.render.overlays import sprite_overlays
from viewer.world.camera import View

_BALL = '<robot><link name="ball"><visual><geometry><sphere radius="1"/></geometry></visual></link></robot>'


def warm() -> None:
    """Numba compiles a kernel when it is first called, once for each kind of argument. So this uses everything once."""
    rig = robots.load()
    floor = robots.Prop([(-9, 0, 9), (9, 0, 9), (0, 0, -9)], [(0, 1, 2)])
    crowds = [robots.scene(name, rig, 4, ground=ground) for name in SCENES for ground in (None, floor)]
    crowds[0].controllers += [robots.Gait(), robots.RootMotion()]
    crowds[1].play_overlay("wave", "chest", loop=True)
    for crowd in crowds:
        for number in (np.float32, np.float64):
            crowd.place((crowd.positions + 0.01).astype(number), crowd.headings.astype(number))
            crowd.advance(0.11)
        crowd.bone_transforms()
        crowd.passed("wave", 0)
    robots.scene("battle", rig, 16).advance(6)  # until some robots fight
    tracks = robots.Tracks([0, 1], [0, 0], [(0, 0), (1, 0)])
    tracks.at(0)
    ReplayView(robots.Replay(tracks, rig)).trail_points((0.0, 0.0))
    with TemporaryDirectory() as folder:
        (file := Path(folder) / "ball.urdf").write_text(_BALL)
        robots.Replay(robots.Rollouts(np.array([[0.0, 0, 0, 1, 0, 0, 0]]), 1), robots.load(file))
    VelocityTracker(CrowdView(crowds[0])).measure()
    # A software renderer finds shadows' casters one way, and a graphics card the other.
    casters, view = (
        Casters(CrowdView(crowds[1]), rig_bounds(rig), ClipUsage(CrowdView(crowds[1])).clips),
        View(viewer.Camera(), (64, 64)),
    )
    casters.near(view.eye, 1.0, view.axes)
    casters.in_view(Light.of(view, view.axes, far=1.0, floor=0.0, longest=1.0))
    sprite_overlays(CrowdView(crowds[1]), np.arange(4))
    far_to_near([Dots(CrowdView(crowds[1]), np.arange(4, dtype=np.uint32), height=1.8)], view)
    # Without OpenGL nothing can be drawn later either.
    with suppress(viewer.GraphicsError), viewer.Offscreen(crowds[1], (64, 64), "full") as screen:
        for clip in ("idle", "wave"):
            crowds[1].play_animation(clip)
            screen.render()
    with suppress(viewer.GraphicsError), viewer.Offscreen(crowds[1], (64, 64)) as screen:
        screen.render()  # makes levels of detail


if __name__ == "__main__":
    warm()
