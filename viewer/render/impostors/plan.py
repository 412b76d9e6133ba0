"""Which poses the atlas should hold, given the clips in use and a memory budget."""

from dataclasses import dataclass

import numpy as np

from robots.geometry.arrays import Floats, Indices

BUDGET_BYTES = 128 * 2**20
FRAME_RATE = 15
SIDE = 8  # a page is 8 x 8 views of one pose: 16 headings at 4 elevations
CELLS = (32, 16)  # pixels across a view: the usual size, and the one used when that leaves too few frames
_MOST_FRAMES = 1024  # in a clip
_MOST_TRIANGLES = 70_000_000  # to fill an atlas; a software renderer takes about seven seconds for these
_LEAST_RATE = 5  # frames a second, below which smaller cells are the lesser loss


def page_bytes(cell: int) -> int:
    """Colour, surface and depth for each texel; and the mean colour, surface and material for each view."""
    return SIDE**2 * (9 * cell**2 + 12)


def frame_counts(durations: Floats) -> Indices:
    """Each clip's frames at the full rate. The first is at its start and the last at its end."""
    return np.minimum(np.ceil(durations * FRAME_RATE - 1e-6).astype(int) + 1, _MOST_FRAMES)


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


def make_plan(clips: list[int], counts: Indices, budget: int, most_layers: int) -> Plan:
    """Keep every frame if they fit, else every second, and so on; then try smaller cells."""
    for cell in CELLS:
        pages = min(budget // page_bytes(cell), most_layers, int(counts.sum()))
        last = _MOST_FRAMES if cell == CELLS[-1] else FRAME_RATE // _LEAST_RATE
        for stride in range(1, last + 1):
            if (-(-(counts[clips] - 1) // stride) + 1).sum() <= pages:
                return Plan(cell, pages, {clip: _coarse_to_fine(int(counts[clip]), stride) for clip in clips})
    return Plan(CELLS[-1], 0, {})


def affordable_triangles(plan: Plan) -> int:
    """The most that a mesh may have to be baked from. It goes by the atlas's size, so it is the same for any clips."""
    return _MOST_TRIANGLES // (SIDE**2 * max(plan.pages, 1))


def _coarse_to_fine(count: int, stride: int) -> list[int]:
    """Every `stride`th frame and the last, ordered so that any first few are spread over the clip."""
    steps = range(0, count - 1, stride)
    return [count - 1, *(steps[k] for k in sorted(range(len(steps)), key=lambda k: -(k & -k) if k else -count))]
