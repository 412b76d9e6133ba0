"""SceneSpec: how to make a crowd, so that the panel and the stress test can make it again with another count."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

import robots
from robots.crowd.crowd import MAX_ROBOTS
from robots.formats.loading import Retarget
from robots.scenes.ground import FollowGround, Ground
from robots.scenes.layout import SceneSetup
from viewer.world.part_choice import PartChoice


@dataclass(frozen=True)
class SceneSpec:
    rig: robots.Rig
    count: int
    scene: str = "grid"
    seed: int = 0
    height: float = 1.8
    clip: str | None = None  # played by every robot, in place of what the scene would choose
    files: tuple[Path | None, ...] = (None,)  # the arguments of `robots.load` that gave the rig
    props: tuple[robots.Prop, ...] = ()  # what the robots stand on and among
    parts: PartChoice | None = None  # what made `rig` of the character that was loaded
    retarget: Retarget = False  # as `robots.load` had it

    @property
    def whole(self) -> robots.Rig:
        """The character as it was loaded."""
        return self.parts.whole if self.parts else self.rig

    def with_parts(self, parts: PartChoice) -> "SceneSpec":
        return replace(self, rig=parts.rig, parts=parts)

    def build(self) -> robots.Crowd:
        duration = 0.0 if self.clip is None else self.rig.animations.durations[self.rig.animations.index(self.clip)]
        crowd = robots.scene(self.scene, self.rig, self.count, self.seed, height=self.height, ground=self.props)
        if self.clip is not None:
            phases = np.random.default_rng(self.seed).random(self.count) * (self.count > 1)
            crowd.play_animation(self.clip, 0, start=phases * duration, restart=True)
            if crowd.controllers:
                crowd.hold()
        return crowd

    def keep_on_ground(self, crowd: robots.Crowd, old_scale: float, new_scale: float) -> None:
        """Call it after rescaling a crowd that `build` made.

        A scene lifts a character whose origin is not at its feet, and that lift has to grow with the character.
        """
        if self.scene == "fountain" or new_scale == old_scale:
            return
        setup = SceneSetup.of(self.rig, self.height, Ground(self.props))
        crowd.place(crowd.positions + np.array([0, setup.lift * (new_scale - old_scale), 0]))
        follower = FollowGround(setup.ground, setup.lift * new_scale, step=self.height / 2)
        crowd.controllers = [follower if isinstance(each, FollowGround) else each for each in crowd.controllers]


def parse_count(text: str) -> int:
    """A number of robots, such as 2500, 2,500, 10k or 1m. Raises ValueError."""
    plain = re.sub(r"_|(?<=\d),(?=\d{3})", "", text.strip().lower())
    found = re.fullmatch(r"(\d+\.?\d*(?:e\d{1,2})?) ?([km]?)", plain)
    count = float(found[1]) * {"": 1, "k": 1e3, "m": 1e6}[found[2]] if found else 0.0
    if not 1 <= count <= MAX_ROBOTS or abs(count - round(count)) > 1e-6:
        raise ValueError(f"{text} is not a whole number of robots from 1 to {MAX_ROBOTS:,}.")
    return round(count)
