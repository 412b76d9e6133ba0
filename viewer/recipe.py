"""Recipe: how to make a crowd, so that the panel and the stress test can make it again with another count."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

import robots


@dataclass(frozen=True)
class Recipe:
    rig: robots.Rig
    count: int
    scene: str = "grid"
    seed: int = 0
    height: float = 1.8
    clip: str | None = None  # played by every robot, in place of what the scene would choose
    files: tuple[Path | None, ...] = (None,)  # the arguments of `robots.load` that gave the rig

    def build(self) -> robots.Crowd:
        duration = 0.0 if self.clip is None else self.rig.animations.durations[self.rig.animations.index(self.clip)]
        crowd = robots.scene(self.scene, self.rig, self.count, self.seed, height=self.height)
        if self.clip is not None:
            phases = np.random.default_rng(self.seed).random(self.count) * (self.count > 1)
            crowd.play_animation(self.clip, 0, start=phases * duration, restart=True)
            if crowd.controllers:
                crowd.hold()
        return crowd
