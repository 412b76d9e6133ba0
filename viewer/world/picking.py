"""Which robot is under a pixel, and which are inside a box."""

from typing import NamedTuple

import numpy as np

from robots.animation.manager import REST
from robots.character.bounds import rig_bounds
from robots.crowd.crowd import Crowd
from robots.crowd.extent import carried_centres
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Floats, Indices, Mask
from robots.geometry.transforms import turn_about_y
from viewer.world.camera import View

Pixel = tuple[float, float]  # from the top left
_SLACK = 5  # pixels by which a click may miss


class Labels(NamedTuple):
    """What each pixel of a picture shows, as (height, width) arrays with the top row first."""

    depth: Floats  # metres along the view axis; inf for the sky
    items: Indices  # the place in the world's list; -1 for none
    ids: Indices  # the robot; -1 for none


def robot_at(labels: Labels, pixel: Pixel) -> tuple[int, int] | None:
    """The place in the list and the id of the robot drawn at a pixel, or else of the nearest within a few pixels."""
    x, y = int(pixel[0]), int(pixel[1])
    left, top = max(x - _SLACK, 0), max(y - _SLACK, 0)
    rows, columns = np.nonzero(labels.ids[top : max(y + _SLACK + 1, 0), left : max(x + _SLACK + 1, 0)] >= 0)
    misses = np.hypot(rows + top - y, columns + left - x)
    if misses.min(initial=np.inf) > _SLACK:
        return None
    nearest = rows[misses.argmin()] + top, columns[misses.argmin()] + left
    return int(labels.items[nearest]), int(labels.ids[nearest])


def robots_in_box(crowd: Crowd, view: View, corner: Pixel, opposite: Pixel) -> Mask:
    """It goes by each body's centre, so that robots which others hide are taken too."""
    pixels, depths = view.project(body_centres(crowd, np.arange(len(crowd))))
    inside = (pixels >= np.minimum(corner, opposite)) & (pixels <= np.maximum(corner, opposite))
    return inside.all(1) & (depths > 0) & crowd.visible


def body_centres(crowd: Crowd, ids: Indices) -> Floats:
    """(n, 3) the middle of each robot's current pose in the world."""
    state, animations = CrowdView(crowd), crowd.rig.animations
    clips, times = state.playback.clip[ids], state.clip_times(ids)
    local = np.zeros((len(ids), 3))
    for clip in np.unique(clips).tolist():
        playing, boxes = clips == clip, rig_bounds(crowd.rig).boxes[clip]
        rows = np.minimum(animations.baked[clip].times.searchsorted(times[playing]), len(boxes) - 1)
        local[playing] = (boxes.mean(1) - crowd.in_place * animations.travels[clip])[rows]
    centres = state.positions(ids) + turn_about_y(local, state.headings(ids)) * crowd.scales[ids, None]
    if state.joints:
        is_posed = (clips == REST) | (state.weights(ids, 0) < 1)  # one that fades may be on its way back
        centres[is_posed] = carried_centres(state, ids[is_posed])
    return centres
