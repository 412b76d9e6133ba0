"""Limits on what is loaded. All are well above real characters; docs/formats.md lists them."""

from collections import Counter

from robots.animation.baking import MAX_RIG_POSES
from robots.formats.errors import LoadError

FILE_BYTES = 512 * 2**20
INFLATED_BYTES = 512 * 2**20
NESTING = 256  # levels of a file's structure, and of the bone tree
BONES = 4096
TRIANGLES = 2_000_000
PARTS = 16_384  # meshes multiplied by their materials and instances; each has a fixed cost, however few its triangles
TEXTURE_SIDE = 8192
TEXTURE_PIXELS = 2**28  # in all of a character's textures
CLIPS = 2048
CLIP_SECONDS = 3600
BAKED_POSES = MAX_RIG_POSES  # key times multiplied by bones, over all clips
MAGNITUDE = 1e12  # of any number


def require_at_most(count: float, limit: float, what: str, where: str) -> None:
    """Raises a LoadError like `hero.glb: 9,000 bones is more than the limit of 4,096`."""
    if not count <= limit:
        shown = f"{count:,}" if isinstance(count, int) else f"{count:,.6g}"
        raise LoadError(f"{where}: {shown} {what} is more than the limit of {limit:,}")


def require_drawable(largest: float, where: str) -> None:
    """`largest` is the greatest magnitude in some transforms or in the points that they move. NaN is refused too."""
    if not largest < 1e15:
        raise LoadError(f"{where}: its transforms multiply to numbers too large to draw")


class Budget:
    """Running totals for one file. References can multiply a small file, so a limit on each item is not enough."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._spent: Counter[str] = Counter()

    def spend(self, count: int, limit: int, what: str) -> None:
        self._spent[what] += count
        if self._spent[what] > limit:
            require_at_most(self._spent[what], limit, what, self._source)
