"""Which robot is under a pixel, and which are inside a box. It works from poses, so at any level of detail."""

from typing import NamedTuple

import numpy as np

from robots.character.bounds import rig_bounds
from robots.crowd.crowd import Crowd
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Floats, Indices, Mask
from robots.geometry.transforms import turn_about_y
from viewer.world.camera import View

_SLACK = 5.0  # pixels by which a click may miss
_MOST_TESTED = 24


class Labels(NamedTuple):
    """What each pixel of a picture shows, as (height, width) arrays with the top row first."""

    depth: Floats  # metres along the view axis; inf for the sky
    items: Indices  # the place in the world's list; -1 for none
    ids: Indices  # the robot; -1 for none


def body_centres(crowd: Crowd, ids: Indices) -> tuple[Floats, Floats]:
    """(n, 3) the middle of each robot's current clip pose in the world, and (n,) the radius of that pose."""
    state, animations = CrowdView(crowd), crowd.rig.animations
    clips, times = state.playback.clip[ids], state.clip_times(ids)
    local, radii = np.zeros((len(ids), 3)), np.zeros(len(ids))
    for clip in np.unique(clips).tolist():
        playing, boxes = clips == clip, rig_bounds(crowd.rig).boxes[clip]
        rows = np.minimum(animations.baked[clip].times.searchsorted(times[playing]), len(boxes) - 1)
        local[playing] = (boxes.mean(1) - crowd.in_place * animations.travels[clip])[rows]
        radii[playing] = np.linalg.norm(boxes[:, 1] - boxes[:, 0], axis=1)[rows] / 2
    scales = crowd.scales[ids]
    return state.positions(ids) + turn_about_y(local, state.headings(ids)) * scales[:, None], radii * scales


def robots_in_box(crowd: Crowd, view: View, corner: tuple[float, float], opposite: tuple[float, float]) -> Mask:
    pixels, depths = view.project(body_centres(crowd, np.arange(len(crowd)))[0])
    inside = (pixels >= np.minimum(corner, opposite)) & (pixels <= np.maximum(corner, opposite))
    return inside.all(1) & (depths > 0) & crowd.visible


def robot_at(crowd: Crowd, view: View, x: float, y: float) -> int | None:
    """The nearest robot whose mesh covers the pixel, or else one that comes within a few pixels of it."""
    extent, ray = rig_bounds(crowd.rig), view.ray(x, y)
    reach = crowd.scales * (extent.spheres[crowd.in_place].blending_radius.max() + abs(extent.middle))
    ids = np.flatnonzero(_near_ray(crowd.positions - view.eye, reach, ray, view)[0] & crowd.visible & (reach > 0))
    centres, radii = body_centres(crowd, ids)
    near, along, aside = _near_ray(centres - view.eye, radii * 1.2, ray, view)
    # Those that the ray passes most squarely are tested, and of those the nearest first.
    squarely = np.flatnonzero(near)[np.argsort((aside / np.maximum(radii, 1e-12))[near], kind="stable")]
    nearest = np.flatnonzero(near)[np.argsort(along[near], kind="stable")]
    tested = np.union1d(squarely[: _MOST_TESTED // 2], nearest[: _MOST_TESTED // 2])
    results = [(*_hit(crowd, int(robot), view, x, y), int(robot)) for robot in ids[tested]]
    miss, _, robot = min(results, default=(np.inf, 0.0, 0))
    return robot if miss <= _SLACK else None


def _near_ray(offsets: Floats, radii: Floats, ray: Floats, view: View) -> tuple[Mask, Floats, Floats]:
    """Whether the ray comes near each sphere; and how far along the ray, and aside from it, the centres lie."""
    along = np.einsum("ni,i->n", offsets, ray)
    aside = np.sqrt(np.maximum(np.einsum("ni,ni->n", offsets, offsets) - along * along, 0))
    return (along > -radii) & (aside < radii + along * _SLACK / view.focal), along, aside


def _hit(crowd: Crowd, robot: int, view: View, x: float, y: float) -> tuple[float, float]:
    """By how many pixels a point misses a robot's mesh, and the depth there."""
    pixels, depths = view.project(crowd[robot].vertices())
    triangles = crowd.rig.mesh.triangles
    triangles = triangles[(depths[triangles] > 0).all(1)]
    if not len(triangles):
        return np.inf, np.inf
    corners = pixels[triangles] - (x, y)
    following = np.roll(corners, 1, axis=1)
    sides = corners[..., 0] * following[..., 1] - corners[..., 1] * following[..., 0]
    if (covering := (sides > 0).all(1) | (sides < 0).all(1)).any():
        return 0.0, float(depths[triangles[covering]].mean(1).min())
    return float(np.linalg.norm(corners, axis=2).min()), float(depths.min())
