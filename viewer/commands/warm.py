"""`python -m viewer.commands.warm`: compile every kernel now, so that no later run waits for one."""

from contextlib import suppress

import numpy as np

import robots
import viewer
from robots.crowd.view import CrowdView
from robots.motion.velocity import VelocityTracker
from robots.scenes.catalog import SCENES


def warm() -> None:
    """Numba compiles a kernel when it is first called, once for each kind of argument. So this uses everything once."""
    rig = robots.load()
    floor = robots.Prop([(-9, 0, 9), (9, 0, 9), (0, 0, -9)], [(0, 1, 2)])
    crowds = [robots.scene(name, rig, 4, ground=ground) for name in SCENES for ground in (None, floor)]
    crowds[0].controllers.append(robots.Gait())
    for crowd in crowds:
        for number in (np.float32, np.float64):
            crowd.place((crowd.positions + 0.01).astype(number), crowd.headings.astype(number))
            crowd.advance(0.11)
        crowd.bone_transforms()
    robots.scene("battle", rig, 2).advance(6)  # until the first robot falls
    VelocityTracker(CrowdView(crowds[0])).measure()
    # Without OpenGL nothing can be drawn later either.
    with suppress(viewer.GraphicsError), viewer.Offscreen(crowds[1], (64, 64), "full") as screen:
        for clip in ("idle", "wave"):
            crowds[1].play_animation(clip)
            screen.render()


if __name__ == "__main__":
    warm()
