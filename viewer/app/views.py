"""Framing in the window, where the panels cover the picture's edges."""

from viewer.app.selection import Selection
from viewer.world.camera import Camera
from viewer.world.fitting import Covered
from viewer.world.framing import AZIMUTH, FOV, PLAN_FOV, UNDER_LEGEND, bounds_of, frame_box, frame_plan, world_bounds
from viewer.world.world import World

_OVER_NEIGHBOURS = 0.62  # radians above the ground, from which the next row does not hide a selected robot


def covered_by(panel_width: float, timeline_height: float, world: World, size: tuple[int, int]) -> Covered:
    """A replay also leaves room for the legend that its screenshots and recordings get."""
    left = min(panel_width / size[0], 0.5)
    return Covered(left, UNDER_LEGEND.top, min(timeline_height / size[1], 0.25)) if world.replays else Covered(left)


def framed(
    world: World,
    size: tuple[int, int],
    covered: Covered,
    selection: Selection | None = None,
    azimuth: float | None = None,
    fov: float | None = None,
) -> Camera:
    """A camera on the selection, or else on everything. `azimuth` and `fov` default to what suits the world."""
    if selection and selection.crowd is not None:
        box, elevation = bounds_of(selection.crowd, selection.mask), _OVER_NEIGHBOURS
    elif world.replays:
        return frame_plan(world.items, size, azimuth=azimuth, covered=covered, fov=fov or PLAN_FOV)
    else:
        box, elevation = world_bounds(world.items), None
    azimuth = AZIMUTH if azimuth is None else azimuth
    return frame_box(box, size, world.props, azimuth=azimuth, elevation=elevation, covered=covered.left, fov=fov or FOV)
