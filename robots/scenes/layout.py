"""What every scene starts from: a rig scaled to a height and stood on the ground, places, and tints."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from robots.character.rig import Rig
from robots.character.roles import Roles, roles_of
from robots.character.stature import stature_of
from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Floats, Indices
from robots.motion.locomotion import Locomotion
from robots.motion.walking import Walker
from robots.scenes.ground import FollowGround, Ground

_TINTS = np.array(
    [(0.96, 0.33, 0.24), (0.2, 0.52, 0.96), (1, 0.76, 0.18), (0.16, 0.76, 0.58), (0.66, 0.44, 0.95), (1, 0.55, 0.2)]
)
RED, BLUE = 0, 1


@dataclass(frozen=True)
class SceneSetup:
    """A rig, scaled and measured for a scene, and the ground that it stands on. Lengths are the world's metres."""

    rig: Rig
    roles: Roles
    height: float
    scale: float
    lift: float  # how far above the ground its origin is while its feet are on it
    width: float  # the longer side of its footprint while it idles, and more if it stands beside its origin
    walker: Walker
    ground: Ground

    @classmethod
    def of(cls, rig: Rig, height: float, ground: Ground) -> "SceneSetup":
        scale, lift, width = stature_of(rig, height)
        return cls(rig, roles_of(rig), height, scale, lift, width, Walker(Locomotion.of(rig), scale), ground)

    @property
    def body(self) -> float:
        """How near two robots' centres may come."""
        return max(0.44 * self.height, 0.9 * self.width)

    @property
    def spacing(self) -> float:
        """Between robots that stand in rows."""
        return max(self.height * 1.2, self.width * 1.15)

    @property
    def centre(self) -> Floats:
        """x and z of the scene's middle."""
        return np.array(self.ground.origin[::2])

    def spawn(self, offsets: Floats, headings: ArrayLike, tints: ArrayLike, light_tint: float = 0.12) -> Crowd:
        """Robots on the ground at (N, 2) x and z from the scene's middle, with tints by number."""
        crowd = Crowd(self.rig, in_place=True)
        materials = self.rig.mesh.materials
        has_own_colors = any(material.texture or np.ptp(material.color[:3]) > 0.1 for material in materials)
        # A character that is coloured already, and marks no surface for the tint, is tinted only lightly.
        strength = light_tint if has_own_colors and not any(material.asks_for_tint for material in materials) else 1.0
        palette = 1 - strength * (1 - _TINTS)
        places = offsets + self.centre
        positions = np.insert(places, 1, self.ground.highest(places) + self.lift, axis=1)
        crowd.spawn(positions, headings, self.scale, palette[np.asarray(tints)])
        return crowd

    def follow_ground(self, crowd: Crowd) -> None:
        """Keep walking robots on the props, if there are any. Call it after adding the controllers that move them."""
        if self.ground.props:
            crowd.controllers.append(FollowGround(self.ground, self.lift, step=self.height / 2))


def random_tints(random: np.random.Generator, count: int) -> Indices:
    return random.integers(len(_TINTS), size=count)


def ringed_tints(random: np.random.Generator, places: Floats) -> Indices:
    """Random tints. A very large crowd gets them in rings, because from afar a random mix looks plain grey."""
    count, distances = len(places), np.hypot(*places.T)
    rings = (distances / max(distances.max(initial=0), 1e-9) * 11.99 + random.normal(0, 0.2, count)).astype(int)
    in_ring = random.random(count) < np.interp(math.log10(max(count, 1)), (4, 5.5), (0, 0.85))
    return np.where(in_ring, rings % len(_TINTS), random_tints(random, count))
