"""PoseBank: every clip's palettes, posed once at a high frame rate, for small robots that are not blending.

Posing costs the same however small a robot is. One that plays a single clip can take the bank's nearest frame
instead, where that moves no vertex by more than a quarter of a pixel. A matrix is one texel, of 10 bits a number,
so a vertex also fetches a third as much.
"""

from functools import cached_property

import numpy as np

from robots.character.rig import Rig
from robots.geometry.arrays import Floats
from robots.geometry.transforms import mix
from viewer.gl.device import Device
from viewer.gl.programs import Inputs
from viewer.gl.resources import Resources, allocating

_ERROR_PIXELS = 0.25
_RATE, _LEAST_RATE = 1000, 300  # frames a second; a rig whose clips do not fit at the second has no bank
_MOST_TEXELS = 2**18
_STEPS = 511  # each side of zero
_HEADROOM = 1.05  # between two keyframes, a number may pass its value in both


class PoseBank:
    def __init__(self, device: Device, resources: Resources, rig: Rig) -> None:
        self._device, self._rig = device, rig
        self._texture, self._frames = resources.texture(), resources.texture()
        self.largest = 0.0  # pixels a metre, below which the bank will do
        self._ranges: Floats = np.ones(4)  # of each of a matrix's columns
        durations = rig.animations.durations
        texels = min(_MOST_TEXELS, device.capabilities.table_width * device.capabilities.texture_side)
        frames = texels // max(len(rig.skeleton), len(rig.mesh.palette_bones))
        rate = min(_RATE, (frames - 2 * len(durations)) / max(durations.sum(), 1e-9))
        self._counts = np.ceil(durations * max(rate, 0)).astype(int) + 1
        if rate >= _LEAST_RATE:
            speed, self._ranges = _measure(rig)
            lever = np.append(np.abs(rig.mesh.positions).max(0), 1)
            rounding = float(self._ranges @ lever) * 3**0.5 / (2 * _STEPS)
            self.largest = _ERROR_PIXELS / (speed / (2 * rate) + rounding)

    @cached_property
    def inputs(self) -> Inputs:
        """The bank as shaders read it. It is filled on first use."""
        with allocating(f"the poses of {self._rig.name}"):
            self._fill()
        steps = tuple((self._ranges / _STEPS).tolist())  # what one step stands for in each column
        return {"bank": self._texture, "bank_frames": self._frames, "bank_steps": steps}

    def _fill(self) -> None:
        animations, counts = self._rig.animations, self._counts
        words = []
        for baked, duration, count in zip(animations.baked, animations.durations, counts, strict=True):
            before, after, fractions = baked.locate_all(np.linspace(0, duration, count))
            palettes = _palettes(self._rig, mix(baked.poses[before], baked.poses[after], fractions[:, None, None]))
            levels = np.rint(np.clip(palettes / self._ranges, -1, 1) * _STEPS).astype(np.int32) + _STEPS
            words.append((levels[..., 0, :] | levels[..., 1, :] << 10 | levels[..., 2, :] << 20).reshape(-1, 4))
        self._device.fill_table(self._texture, np.concatenate(words))
        rates = (counts - 1) / np.maximum(animations.durations, 1e-9)
        frames = np.column_stack([np.cumsum(counts) - counts, rates, counts - 1, np.full(len(counts), self.largest)])
        self._device.fill_table(self._frames, frames)


def _palettes(rig: Rig, poses: Floats) -> Floats:
    return rig.mesh.palette(rig.skeleton.model_poses(poses.astype(float)))[..., :3, :]


def _measure(rig: Rig) -> tuple[float, Floats]:
    """The fastest that any vertex moves, which a STEP key makes all but infinite; and the columns' ranges."""
    speed, ranges = 0.0, np.full(4, 1e-30)
    for baked in rig.animations.baked:
        steps = []
        for poses in baked.blocks(len(rig.mesh.palette_bones), overlap=1):
            model = rig.skeleton.model_poses(poses.astype(float))
            steps.append(np.linalg.norm(rig.mesh.posed_corners(np.diff(model, axis=0)), axis=-2).max((1, 2), initial=0))
            palettes = np.abs(rig.mesh.palette(model)[..., :3, :])
            ranges[:3] = max(ranges[0], float(np.linalg.norm(palettes[..., :3], axis=-2).max()))
            ranges[3] = max(ranges[3], float(np.linalg.norm(palettes[..., 3], axis=-1).max()))
        speed = max(speed, float((np.concatenate(steps) / np.diff(baked.times)).max(initial=0)))
    return speed, ranges * _HEADROOM
