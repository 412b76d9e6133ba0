"""What every scene starts from: a rig scaled to a height and stood on the ground, places, and tints."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from robots.character.bounds import rig_bounds
from robots.character.rig import Rig
from robots.character.roles import Roles, roles_of
from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Floats, Indices
from robots.motion.locomotion import Locomotion
from robots.motion.walking import Walker

_TINTS = np.array(
    [(0.96, 0.33, 0.24), (0.2, 0.52, 0.96), (1, 0.76, 0.18), (0.16, 0.76, 0.58), (0.66, 0.44, 0.95), (1, 0.55, 0.2)]
)
RED, BLUE = 0, 1


@dataclass(frozen=True)
class Cast:
    """A rig as a scene uses it. Lengths are the world's metres."""

    rig: Rig
    roles: Roles
    height: float
    scale: float
    lift: float  # the y at which its feet are on the ground
    width: float  # the longer side of its footprint while it idles, and more if it stands beside its origin
    walker: Walker

    @classmethod
    def of(cls, rig: Rig, height: float) -> "Cast":
        roles, boxes = roles_of(rig), rig_bounds(rig).boxes
        index = rig.animations.index(roles.idle) if roles.idle else 0
        idle = boxes[index] - rig.animations.travels[index][:, None]
        size, rest = np.median(idle[:, 1] - idle[:, 0], axis=0), boxes[0][0, 1, 1] - boxes[0][0, 0, 1]
        # The rest pose is the one to measure, unless the file's clips stand the character up or scale it.
        tall = rest if 0.75 * size[1] < rest < 1.33 * size[1] else size[1]
        scale = height / max(float(tall), 0.2 * float(size.max()), 1e-9)
        lift, width = -scale * float(np.median(idle[:, 0, 1])), scale * float(size[::2].max())
        # Such a character swings round its origin as it turns. A weapon held out shifts the box too, but by less.
        aside = scale * float(np.linalg.norm(np.median(idle.mean(1), axis=0)[::2]))
        width += 2.2 * aside * (aside > 0.4 * max(width, 0.5 * height))
        return cls(rig, roles, height, scale, lift, width, Walker(Locomotion.of(rig), scale))

    @property
    def body(self) -> float:
        """How near two robots' centres may come."""
        return max(0.44 * self.height, 0.9 * self.width)

    @property
    def spacing(self) -> float:
        """Between robots that stand in rows."""
        return max(self.height * 1.2, self.width * 1.15)

    def crowd(self, ground: Floats, headings: ArrayLike, tints: ArrayLike, wash: float = 0.12) -> Crowd:
        """Robots at (N, 2) x and z, with tints by number."""
        crowd = Crowd(self.rig, in_place=True)
        materials = self.rig.mesh.materials
        has_own_colors = any(material.texture or np.ptp(material.color[:3]) > 0.1 for material in materials)
        # A character that is coloured already, and marks no surface for the tint, takes only a `wash` of it.
        strength = wash if has_own_colors and not any(material.asks_for_tint for material in materials) else 1.0
        palette = 1 - strength * (1 - _TINTS)
        crowd.spawn(np.insert(ground, 1, self.lift, axis=1), headings, self.scale, palette[np.asarray(tints)])
        return crowd


class RoamingController:
    """A controller whose robots go beyond where they start."""

    reach: tuple[float, float, float] = (0.0, 0.0, 0.0)  # how far from the origin, in x, y and z


def roaming_corners(crowd: Crowd) -> Floats:
    """(k, 3) corners of the space that a scene will use, so that a camera that frames it once keeps it in view."""
    controllers: list[object] = [*crowd.controllers]
    reaches = [controller.reach for controller in controllers if isinstance(controller, RoamingController)]
    return np.array([[(-x, 0, -z), (x, y, z)] for x, y, z in reaches]).reshape(-1, 3)


def rows_and_columns(count: int, columns: int | None = None) -> Floats:
    """(N, 2) x and z of a block one unit apart, centred on the origin. The first row is the one nearest +Z."""
    columns = columns or max(math.ceil(math.sqrt(count)), 1)
    row, column = np.divmod(np.arange(count), columns)
    return np.column_stack([column - (min(columns, count) - 1) / 2, (math.ceil(count / columns) - 1) / 2 - row])


def random_tints(random: np.random.Generator, count: int) -> Indices:
    return random.integers(len(_TINTS), size=count)


def ringed_tints(random: np.random.Generator, ground: Floats) -> Indices:
    """Random tints that, the larger the crowd, the more often follow rings. From afar a plain mix is only grey."""
    count, distances = len(ground), np.hypot(*ground.T)
    rings = (distances / max(distances.max(initial=0), 1e-9) * 11.99 + random.normal(0, 0.2, count)).astype(int)
    in_ring = random.random(count) < np.interp(math.log10(max(count, 1)), (4, 5.5), (0, 0.85))
    return np.where(in_ring, rings % len(_TINTS), random_tints(random, count))
