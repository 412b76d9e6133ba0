"""Which poses the atlas should hold, given the clips in use and a memory budget."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from robots.character.bounds import outline_of, rig_bounds
from robots.character.rig import Rig
from robots.geometry.arrays import Indices
from robots.geometry.transforms import mix

BUDGET_BYTES = 128 * 2**20
FRAME_RATE = 15
SIDE = 8  # a page is 8 x 8 views of one pose: 16 headings at 4 elevations
CELLS = (32, 16)  # pixels across a view: the usual size, and the one used when that leaves too few frames
MOST_CELLS = 1.15  # a robot is an impostor only while it is at most this many cells across
SAMPLES = 2  # across a texel as it is baked, so that a blade thinner than one fades and does not vanish
_MOST_DRIFT = 0.6  # texels by which a robot may be off the nearest frame, before its clip gets more
_MOST_FRAMES = 1024  # in a clip
_MOST_TRIANGLES = 70_000_000  # to fill an atlas; a software renderer takes about seven seconds for these
_LEAST_RATE = 5  # frames a second, below which smaller cells are the lesser loss


def page_bytes(cell: int) -> int:
    """Colour, surface and depth for each texel; and the mean colour, surface and material for each view."""
    return SIDE**2 * (9 * cell**2 + 12)


class Frames(NamedTuple):
    """By clip. The first frame is at a clip's start and the last at its end."""

    counts: Indices
    haste: Indices  # 2 for a clip that moves so fast that it has twice the usual frames, and otherwise 1


def frames_of(rig: Rig) -> Frames:
    durations, haste = rig.animations.durations, np.ones(len(rig.animations.baked), int)
    for clip in np.flatnonzero(durations).tolist():
        haste[clip] += _drift(rig, clip) * CELLS[0] / rig_bounds(rig).diameter > _MOST_DRIFT
    return Frames(np.minimum(np.ceil(durations * FRAME_RATE - 1e-6).astype(int) * haste + 1, _MOST_FRAMES), haste)


def _drift(rig: Rig, clip: int) -> float:
    """How many metres the outline moves, on average, in half a frame. Travel is left out, since sprites glide."""
    baked, half = rig.animations.baked[clip], 0.5 / FRAME_RATE
    times = np.add.outer((0, half), (np.arange(6) + 0.5) / 6 * max(baked.times[-1] - half, 0))
    rows, following, shares = baked.locate_all(times)
    travels, shares = rig.animations.travels[clip], shares[..., None, None]
    outlines = outline_of(rig, mix(baked.poses[rows], baked.poses[following], shares))
    outlines -= travels[rows][..., None, :] * (1 - shares) + travels[following][..., None, :] * shares
    return float(np.linalg.norm(outlines[1] - outlines[0], axis=-1).mean())


def divide_budget(budget: int, frames: list[int]) -> list[int]:
    """Equal parts for rigs with these numbers of frames, except that what a small one cannot use goes to the others."""
    parts, left = [0] * len(frames), budget
    for done, rig in enumerate(sorted(range(len(frames)), key=frames.__getitem__)):
        parts[rig] = min(left // (len(frames) - done), frames[rig] * page_bytes(CELLS[0]))
        left -= parts[rig]
    return parts


@dataclass(frozen=True)
class Plan:
    cell: int
    pages: int  # that the budget holds at this cell size
    frames: dict[int, list[int]]  # by clip, in the order to bake them; empty if not even one a clip fits


def make_plan(clips: list[int], frames: Frames, budget: int, most_layers: int) -> Plan:
    """Keep every frame if they fit, else the usual rate, half that, and so on; then try smaller cells."""
    counts = frames.counts
    for cell in CELLS:
        pages = min(budget // page_bytes(cell), most_layers, int(counts.sum()))
        last = _MOST_FRAMES if cell == CELLS[-1] else FRAME_RATE // _LEAST_RATE
        for thinning in range(last + 1):
            strides = np.maximum(thinning * frames.haste, 1)
            if (-(-(counts - 1) // strides) + 1)[clips].sum() <= pages:
                return Plan(cell, pages, {k: _coarse_to_fine(int(counts[k]), int(strides[k])) for k in clips})
    return Plan(CELLS[-1], 0, {})


def affordable_triangles(plan: Plan) -> int:
    """The most that a mesh may have to be baked from. It goes by the atlas's size, so it is the same for any clips."""
    return _MOST_TRIANGLES // (SIDE**2 * max(plan.pages, 1))


def _coarse_to_fine(count: int, stride: int) -> list[int]:
    """Every `stride`th frame and the last, ordered so that any first few are spread over the clip."""
    steps = range(0, count - 1, stride)
    return [count - 1, *(steps[k] for k in sorted(range(len(steps)), key=lambda k: -(k & -k) if k else -count))]
