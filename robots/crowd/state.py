"""CrowdState: the data behind a Crowd. Renderers and built-in controllers read it; only Crowd writes it."""

import numpy as np

from robots.character.rig import Rig
from robots.crowd.placement import Placement
from robots.crowd.playback import LAYERS, Playback
from robots.crowd.table import Rows, Table
from robots.geometry.arrays import Floats
from robots.geometry.transforms import compose, mix, to_model_space, turn_about_y


class CrowdState:
    def __init__(self, rig: Rig, in_place: bool) -> None:
        self.rig = rig
        self.in_place = in_place
        self.table = Table()
        self.table.add("held", np.bool_, False)
        self.table.add("releases", np.uint8, 0)  # a count that wraps; a hold may begin and end between two steps
        self.placement = Placement(self.table)
        self.playback = Playback(self.table, rig.animations.durations)
        self.roaming: Floats = np.zeros((0, 3))  # corners of the space that its scene uses, for framing
        self.time = 0.0
        self.stepping = False  # inside a controller
        self.step_share = 0.0  # how far the clock is into the next fixed step; 1 inside a controller
        self.script_placed_at = -np.inf  # when positions were last set from outside a controller
        self.script_frame = 0.0  # the seconds of the `advance` that followed

    def positions(self, rows: Rows) -> Floats:
        return self.placement.positions(rows, self.step_share)

    def headings(self, rows: Rows) -> Floats:
        return self.placement.headings(rows, self.step_share)

    def layers(self, robot: int) -> list[tuple[int, float, float]]:
        """The clip index, clip time and weight of each layer that shows, newest first. The current clip is listed."""
        row, playback = slice(robot, robot + 1), self.playback
        weights = [float(weight[0]) for weight in playback.weights(row, self.time)]
        return [
            (int(playback.field("clip", k)[robot]), float(playback.clip_times(k, row, self.time)[0]), weights[k])
            for k in range(LAYERS)
            if k == 0 or weights[k] > 0
        ]

    def local_pose(self, robot: int) -> tuple[Floats, Floats]:
        """A robot's (bones, 10) local TRS as the GPU mixes them, and the (3,) travel that is taken off."""
        animations = self.rig.animations
        pose, travel, total = self.rig.skeleton.rest_trs, np.zeros(3), 0.0
        for clip, time, weight in reversed(self.layers(robot)):
            if weight > 0:
                total += weight
                pose = mix(pose, animations.baked[clip].pose(time), weight / total)
                travel += weight * self.in_place * animations.travel(clip, time)
        return pose, travel

    def world_bones(self, robot: int) -> Floats:
        """(bones, 4, 4) a robot's bones in the world."""
        pose, travel = self.local_pose(robot)
        row = slice(robot, robot + 1)
        world = np.eye(4)
        world[:3, :3] = turn_about_y(np.eye(3), float(self.headings(row)[0])).T * self.table["scale"][robot]
        world[:3, 3] = self.positions(row)[0] - world[:3, :3] @ travel
        return world @ to_model_space(compose(pose), self.rig.skeleton.parents)
