"""Views: where the window's camera is sent. It frames things, looks down from the top, or follows a robot."""

from typing import NamedTuple

import numpy as np

from robots.character.bounds import rig_bounds
from robots.crowd.crowd import Crowd
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Floats
from viewer.app.joint_values import has_joints
from viewer.app.navigation import Navigator, Terrain
from viewer.app.selection import Selection
from viewer.world import framing
from viewer.world.camera import Camera
from viewer.world.fitting import Covered
from viewer.world.picking import body_centres
from viewer.world.world import World

_OVER_NEIGHBOURS = 0.62  # radians above the ground, from which the next row does not hide a selected robot


class PanelSizes(NamedTuple):
    """The pixels that the panels cover at the picture's edges."""

    main: float = 0
    inspector: float = 0
    timeline: float = 0
    inspector_from: float = 0  # in a narrower picture, the inspector is a section of the main panel


class Subject(NamedTuple):
    """What there is to look at, and the picture that it must fit."""

    world: World
    selection: Selection
    size: tuple[int, int]
    panels: PanelSizes

    @property
    def covered(self) -> Covered:
        """The inspector counts only where it lists joints. Otherwise it takes no more than a corner."""
        (width, height), panels, crowd = self.size, self.panels, self.selection.crowd
        inspects = self.selection.chosen is not None or crowd in self.world.items  # a replay's robot has to be chosen
        lists_joints = crowd is not None and has_joints(crowd.rig) and inspects and width >= panels.inspector_from
        sides = Covered(left=min(panels.main / width, 0.5), right=panels.inspector / width if lists_joints else 0)
        if not self.world.replays:
            return sides
        # The top is left for the legend that a replay's screenshots and recordings get.
        return sides._replace(top=framing.UNDER_LEGEND.top, bottom=min(panels.timeline / height, 0.25))

    @property
    def robot_size(self) -> float:
        """With only props, a length that suits their size stands in for it."""
        if self.selection.crowd is not None:
            return framing.robot_size(self.selection.crowd)
        return float(np.clip(np.ptp(framing.world_bounds(self.world.items), axis=0).max() / 2, 1e-6, 2))

    def framed(self, selection_only: bool = False, azimuth: float | None = None, fov: float | None = None) -> Camera:
        """`azimuth` and `fov` default to what suits the world."""
        world, selection, size, covered = self.world, self.selection, self.size, self.covered
        if selection_only and selection.crowd is not None:
            box, elevation = framing.bounds_of(selection.crowd, selection.mask), _OVER_NEIGHBOURS
        elif world.replays:
            return framing.frame_plan(world.items, size, azimuth=azimuth, covered=covered, fov=fov or framing.PLAN_FOV)
        else:
            box, elevation = framing.world_bounds(world.items), None
        azimuth, fov = framing.AZIMUTH if azimuth is None else azimuth, fov or framing.FOV
        return framing.frame_box(box, size, world.props, azimuth=azimuth, elevation=elevation, covered=covered, fov=fov)


class Views:
    def __init__(self, subject: Subject, camera: Camera | None) -> None:
        self.navigator = Navigator(camera or subject.framed(), subject.robot_size)
        self.navigator.untouched, self.navigator.terrain = camera is None, Terrain(subject.world.props)
        self._before_top: Camera | None = None  # while the view from the top, or its narrow lens, is in use
        self._followed: tuple[tuple[Crowd, int], Floats] | None = None  # a robot, and where it last was

    @property
    def is_from_top(self) -> bool:
        return self._before_top is not None and self.navigator.looks_down

    def reset(self, subject: Subject) -> None:
        self.navigator.mode, self._before_top = "Orbit", None
        self.navigator.cut_to(subject.framed())

    def frame(self, subject: Subject, selection_only: bool) -> None:
        selection_only, navigator = selection_only and subject.selection.count > 0, self.navigator
        navigator.mode, navigator.robot_size = "Orbit", subject.robot_size
        if self.is_from_top and not selection_only:
            navigator.aim(framing.frame_from_top(subject.world.items, subject.size, navigator.fov, subject.covered))
        elif before := self._before_top:
            self._before_top = None
            navigator.cut_to(subject.framed(selection_only, navigator.azimuth, before.fov))
        else:
            navigator.aim(subject.framed(selection_only, navigator.azimuth, navigator.fov))
        navigator.untouched = not selection_only

    def toggle_top(self, subject: Subject) -> None:
        """Look straight down on everything, or go back to the camera before."""
        self.navigator.mode = "Orbit"
        if self.is_from_top and self._before_top:
            self.navigator.cut_to(self._before_top)
            self._before_top = None
        else:
            self._before_top = self._before_top or self.navigator.camera
            self.navigator.cut_to(framing.frame_from_top(subject.world.items, subject.size, covered=subject.covered))

    def follow(self, robot: tuple[Crowd, int] | None) -> None:
        """Call it at every frame. It does nothing unless the mode is Follow."""
        before, self._followed = self._followed, None
        if self.navigator.mode != "Follow":
            return
        if robot is None:
            self.navigator.mode = "Orbit"
            return
        crowd, chosen = robot
        # Aiming at the body would bob with every step, so it is followed only where a clip can carry it away.
        place = crowd.positions[chosen] + (0, rig_bounds(crowd.rig).middle * crowd.scales[chosen], 0)
        if CrowdView(crowd).joints:  # a floating root may also climb or fall
            if not crowd.visible[chosen]:  # a rollout that has ended is nowhere
                return
            place = body_centres(crowd, np.array([chosen]))[0]
        elif not crowd.in_place:
            place[::2] = body_centres(crowd, np.array([chosen]))[0, ::2]
        self.navigator.follow(place, place - before[1] if before and before[0] == robot else np.zeros(3))
        self._followed = robot, place
