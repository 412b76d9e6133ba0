"""Judge: finds how large a simplified mesh may be on screen before it can be told from the full one.

Both are drawn once, large, from several sides in several poses, and those pictures are shrunk to each size in turn.
A pixel is wrong if the other picture has nothing like it within one pixel, so an edge may move a little but not go.
"""

import math
from typing import NamedTuple

import numpy as np

from robots.character.rig import Rig
from robots.compiled import Kernel, inlined
from robots.geometry.arrays import Floats, Image, Indices
from viewer.render.impostors.plan import CELLS, SAMPLES
from viewer.render.lod.poses import Moment
from viewer.render.meshes import GpuMesh
from viewer.render.turntable import Turntable, pose_outline, sphere_around
from viewer.world.camera import axes_along, direction_at

Offset = tuple[float, float, float]  # seconds later, and radians more of heading and of elevation

_SIDE, _CELL = 2, 256  # the views of a pose are a square of this many cells, each so many pixels across its sphere
_FACTORS = (16, 12, 8, 6, 4, 3, 2, 1)  # by which the pictures are shrunk
_IMPOSTOR_FACTORS = 4  # the first so many give the sizes of impostors
_JOINTED_FACTORS = (48, 32, 24)  # a robot that is posed from joints has no impostors, so its meshes go smaller
_LIGHT = (0.45, 0.65, 0.61)  # in the view's own axes
_CHANNELS, _COVERAGE = 6, 3  # the lit colour less grey; coverage; tint and glow

_TOLERANCE = 20 / 255  # a smaller difference is not wrong
_MOST_WRONG = 0.024  # of the covered pixels
_REGION = 5  # pixels across
# The error allowed in a region, in pixels turned from black to white, is less on a small robot, where a region is a
# whole face. This and _LEEWAY are interpolated: first two sizes of robot, in pixels across, then the value at each.
_MOST_IN_A_REGION = (36, 110), (0.8, 3.0)
_MOST_GROWTH, _MOST_MISPLACED = 0.06, 0.13  # of the coverage
_LEEWAY = (20, 36), (1.6, 1.0)  # multiplies the shares allowed, since one pixel is much of a small robot


class _Texels(NamedTuple):
    """Those of a picture that a robot covers."""

    places: Indices  # (n, 2) row and column
    channels: Floats


class _Difference(NamedTuple):
    worst_region: float  # the most error within one square of pixels
    wrong: float  # these three are shares of the covered pixels
    growth: float
    misplaced: float


class Judge:
    """For one pose, seen from four sides that begin at `heading`."""

    def __init__(self, rig: Rig, turntable: Turntable, full: GpuMesh, moment: Moment, heading: float) -> None:
        self._turntable, self._moment, self._heading = turntable, moment, heading
        self._sphere = sphere_around(pose_outline(rig, *moment))
        self.largest = _CELL / (2 * float(self._sphere[3]))  # pixels a metre; it can say nothing of a larger picture
        texels = self._draw(full)
        factors = _JOINTED_FACTORS * bool(rig.articulation) + _FACTORS
        self._expected = {factor: _shrunk(texels, factor) for factor in factors}
        self.area = len(texels.places) / (_SIDE * self.largest) ** 2  # that the full mesh covers, in square metres

    def size_for(self, mesh: GpuMesh, enough: float) -> float:
        """The pixels a metre up to which a mesh will do, or 0; infinity if it will at `largest`, or at `enough`."""
        texels, size, fault = self._draw(mesh), 0.0, 0.0
        for factor, expected in self._expected.items():
            larger, worse = self.largest / factor, max(_fault(texels, factor, expected), 0.05)
            if worse > 1:
                # The fault passes 1 between the last size and this one. It is taken to grow as a power of the size.
                return size and size * (larger / size) ** (math.log(fault) / math.log(fault / worse))
            size, fault = larger, worse
            if size >= enough:
                break
        return math.inf

    def wrong_as_impostor(self, mesh: GpuMesh, off: Offset, sizes: Floats) -> Floats:
        """The share of pixels that are wrong at each size, in an impostor's picture that is so far off."""
        cell, factors = CELLS[0], _FACTORS[:_IMPOSTOR_FACTORS]
        page = _shrunk(self._draw(mesh, off, SAMPLES * cell), SAMPLES)[1 : 1 + _SIDE * cell, 1 : 1 + _SIDE * cell]
        places = np.argwhere(page[..., _COVERAGE].repeat(_CELL // cell, 0).repeat(_CELL // cell, 1))
        enlarged = _Texels(places.astype(np.int32, order="C"), page[tuple(places.T // (_CELL // cell))])
        shares = [_compared(enlarged, factor, self._expected[factor]).wrong for factor in factors]
        return np.interp(sizes, self.largest / np.array(factors), shares)

    def _draw(self, mesh: GpuMesh, off: Offset = (0, 0, 0), cell: int = _CELL) -> _Texels:
        (clip, time), (later, around, above) = self._moment, off
        self._turntable.draw(mesh, clip, time + later, self._sphere, _SIDE, cell, (self._heading + around, above))
        layers = self._turntable.read()
        count = np.count_nonzero(layers[0, ..., _COVERAGE])
        texels = _Texels(np.empty((count, 2), np.int32), np.empty((count, _CHANNELS), np.float32))
        # The light stays where it is in the world. One elevation stands for all four views'.
        axes, turned = (
            axes_along(-direction_at(*way)) * [[1], [1], [-1]] for way in ((0, 0.25), (around, 0.25 + above))
        )
        _light(0, _SIDE * cell, layers, turned @ axes.T @ _LIGHT, texels)
        return texels


def _fault(texels: _Texels, factor: int, expected: Floats) -> float:
    """The worst of several measures, each as a share of what is allowed."""
    found = _compared(texels, factor, expected)
    share = max(found.wrong / _MOST_WRONG, abs(found.growth) / _MOST_GROWTH, found.misplaced / _MOST_MISPLACED)
    return max(
        share / float(np.interp(_CELL / factor, *_LEEWAY)),
        found.worst_region / float(np.interp(_CELL / factor, *_MOST_IN_A_REGION)),
    )


def _compared(texels: _Texels, factor: int, expected: Floats) -> _Difference:
    regions, views = np.zeros(np.add(expected.shape[:2], _REGION), np.float32), np.zeros((_SIDE * _SIDE, 4))
    worst = _compare(1, len(expected) - 1, _shrunk(texels, factor), expected, regions, views)
    # Each view counts the same, however little of the robot it shows; but one that is nearly edge on shows only noise.
    covered = np.maximum(views[:, :1], max(0.3 * views[:, 0].mean(), 1))
    return _Difference(worst, *(views[:, 1:] / covered).mean(0).tolist())


def _shrunk(texels: _Texels, factor: int) -> Floats:
    side = -(-_SIDE * _CELL // factor) + 2  # with an empty border
    picture = np.zeros((side, side, _CHANNELS), np.float32)
    _shrink(0, len(texels.places), texels, factor, picture)
    return picture


@Kernel
def _light(start: int, stop: int, layers: Image, sun: Floats, texels: _Texels) -> None:
    """List the covered texels of the turntable's colour and surface, under a plain light."""
    count = 0
    for row in range(start, stop):
        for column in range(layers.shape[2]):
            color, surface = layers[0, row, column], layers[1, row, column]
            if color[_COVERAGE]:
                x, y = surface[0] / 127.5 - 1, surface[1] / 127.5 - 1
                to_sun = x * sun[0] + y * sun[1] + math.sqrt(max(1 - x * x - y * y, 0)) * sun[2]
                light = math.sqrt(max(to_sun, 0) + 0.35 + 0.12 * y)  # the root stands for the display's curve
                channels = texels.channels[count]
                for k in range(3):
                    channels[k] = min(color[k] / 255 * light, 1) - 0.5
                channels[_COVERAGE], channels[4], channels[5] = 1, 0.3 * surface[2] / 255, 0.3 * surface[3] / 255
                texels.places[count, 0], texels.places[count, 1] = row, column
                count += 1


@Kernel
def _shrink(start: int, stop: int, texels: _Texels, factor: int, picture: Floats) -> None:
    step, share = 1 / factor, np.float32(1 / factor**2)
    for texel in range(start, stop):
        row, column = int((texels.places[texel, 0] + 0.5) * step), int((texels.places[texel, 1] + 0.5) * step)
        for k in range(_CHANNELS):
            picture[row + 1, column + 1, k] += texels.channels[texel, k] * share


@Kernel
def _compare(start: int, stop: int, picture: Floats, expected: Floats, regions: Floats, views: Floats) -> float:
    """Add up each view's covered pixels, and the three counts of a _Difference. Returns its worst region."""
    worst = 0.0
    for row in range(start, stop):
        for column in range(1, picture.shape[1] - 1):
            ours, theirs = picture[row, column, _COVERAGE], expected[row, column, _COVERAGE]
            if ours + theirs == 0:
                continue
            excess = 0.0
            for k in range(_CHANNELS):
                weight = 0.5 if k == _COVERAGE else 1.0  # an outline's usual contrast
                if weight * abs(picture[row, column, k] - expected[row, column, k]) > _TOLERANCE:
                    outside = _outside(picture, expected, row, column, k), _outside(expected, picture, row, column, k)
                    excess = max(excess, weight * max(outside) - _TOLERANCE)
            sums = views[row * _SIDE // len(picture) * _SIDE + column * _SIDE // len(picture)]
            sums[0] += theirs
            sums[1] += excess > 0
            sums[2] += ours - theirs
            sums[3] += abs(ours - theirs)
            for y in range(row, row + _REGION * (excess > 0)):
                for x in range(column, column + _REGION):
                    regions[y, x] += excess
                    worst = max(worst, regions[y, x])
    return worst


@inlined
def _outside(a: Floats, b: Floats, row: int, column: int, channel: int) -> float:
    """How far a pixel of one picture lies outside the range that the other has around it."""
    low = high = b[row, column, channel]
    for y in range(row - 1, row + 2):
        for x in range(column - 1, column + 2):
            low, high = min(low, b[y, x, channel]), max(high, b[y, x, channel])
    return max(low - a[row, column, channel], a[row, column, channel] - high)
