"""The crowd's rows on the GPU, kept up to date by uploading those that changed."""

import numpy as np

from robots.crowd.observers import Observer
from robots.crowd.playback import SLOTS
from robots.crowd.table import Rows, Table
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Floats, Indices, Mask
from viewer.gl.device import Device
from viewer.gl.layouts import Attributes
from viewer.gl.opengl import GL
from viewer.gl.programs import Inputs
from viewer.gl.resources import Resources, allocating, pointer
from viewer.render.layouts import PAINTED, PLACEMENT, PLAYBACK, SELECTED, TINT
from viewer.world.world import Paint

# float32 holds neither a month to the millisecond nor a map coordinate to the millimetre, so rows are relative to an
# epoch and an origin. Both follow from the crowd's time and the camera alone, so no picture depends on an earlier one.
_EPOCH_SECONDS = 512.0
_ORIGIN_METRES = 16_384.0
_BATCH = 32_768
_MAX_SPANS = 32  # uploads a buffer in one frame; beyond that, the smallest gaps are uploaded too


class _Mirrored:
    """A vertex buffer and its copy on the host, from which spans of rows are sent."""

    def __init__(self, device: Device, resources: Resources, attributes: Attributes) -> None:
        number = attributes.layout[0].base
        self.rows: Array = np.zeros((0, attributes.layout.itemsize // number.itemsize), number)
        self.buffer = resources.buffer()
        attributes.read_from(self.buffer)
        self._device = device

    def reserve(self, capacity: int) -> None:
        self.rows = np.zeros((capacity, self.rows.shape[1]), self.rows.dtype)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self.buffer)
        GL.glBufferData(GL.GL_ARRAY_BUFFER, self.rows.nbytes, None, GL.GL_DYNAMIC_DRAW)

    def send(self, changed: Indices) -> None:
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self.buffer)
        for first, last in spans(changed, _MAX_SPANS):
            part = self.rows[first : last + 1]
            GL.glBufferSubData(GL.GL_ARRAY_BUFFER, first * self.rows.strides[0], part.nbytes, pointer(part))
            self._device.work.uploaded_bytes += part.nbytes


def spans(rows: Indices, most: int) -> list[tuple[int, int]]:
    """At most `most` (first, last) ranges that cover rising rows, leaving out the widest gaps."""
    if not len(rows):
        return []
    gaps = np.diff(rows) if rows[-1] - rows[0] >= len(rows) else rows[:0]
    breaks = np.flatnonzero(gaps > 1)
    if len(breaks) >= most:
        breaks = np.sort(breaks[np.argpartition(-gaps[breaks], most - 1)[: most - 1]])
    return list(zip(rows[np.append(0, breaks + 1)].tolist(), rows[np.append(breaks, -1)].tolist(), strict=True))


def _batches(changed: Indices) -> list[Rows]:
    parts = [changed[first : first + _BATCH] for first in range(0, len(changed), _BATCH)]
    return [slice(int(p[0]), int(p[-1]) + 1) if p[-1] - p[0] < 1.5 * len(p) else p for p in parts]


class _Changes(Observer):
    """Which of a crowd's rows differ from their copies on the GPU."""

    def __init__(self, view: CrowdView) -> None:
        self._table = Table(len(view))
        self._flags = self._table.add((np.array(True), np.array(True)))
        view.observers.add(self)

    @property
    def placement(self) -> Mask:
        return self._flags.writable[0]

    @property
    def playback(self) -> Mask:
        return self._flags.writable[1]

    def resized(self, count: int) -> None:
        self._table.resize(count)

    def placed(self, rows: Rows, moved: bool, teleported: bool) -> None:
        self.placement[rows] = True

    def restyled(self, rows: Rows) -> None:
        self.placement[rows] = True

    def played(self, rows: Rows) -> None:
        self.playback[rows] = True


class CrowdBuffers:
    """Vertex attributes as shaders/robot.glsl declares them, and compact copies for culling."""

    def __init__(self, device: Device, resources: Resources, state: CrowdView, middle: float) -> None:
        self._state, self._middle = state, middle
        self.vertex_array = resources.vertex_array()
        GL.glBindVertexArray(self.vertex_array)
        self._place, self._look, self._play = (
            _Mirrored(device, resources, part) for part in (PLACEMENT, TINT, PLAYBACK)
        )
        self._capacity = self.count = 0
        self._changes = _Changes(state)
        self._paint = Paint()
        self.inputs: Inputs = {}
        self.origin, self.epoch = np.zeros(3), 0.0
        self.spheres: Floats = np.zeros((4, 0), np.float32)  # x, y, z of the bounding centre, and scale; NaN if hidden
        self.dither: Floats = np.zeros(0, np.float32)

    @property
    def row_bytes(self) -> int:
        return sum(part.rows.shape[1] * part.rows.itemsize for part in (self._place, self._look, self._play))

    def update(self, eye: Floats, paint: Paint) -> None:
        state, count = self._state, len(self._state)
        if not self._capacity // 4 <= count <= self._capacity:
            self._reserve(max(count, int(self._capacity * 1.25)) if count > self._capacity else count)
        origin = np.rint(eye / _ORIGIN_METRES) * _ORIGIN_METRES
        epoch = state.time // _EPOCH_SECONDS * _EPOCH_SECONDS
        changes = self._changes
        if (origin != self.origin).any() or epoch != self.epoch:
            changes.placement[:] = changes.playback[:] = True
        moved, played = np.flatnonzero(changes.placement), np.flatnonzero(changes.playback)
        repainted = (
            np.arange(count) if any(new is not old for new, old in zip(paint, self._paint, strict=True)) else moved
        )
        self.count, self.origin, self.epoch, self._paint = count, origin, epoch, paint
        self.inputs = {"eye": tuple((eye - origin).tolist()), "seconds": state.time - epoch}
        for buffer, changed, pack in (
            (self._place, moved, self._pack_placement),
            (self._look, repainted, self._pack_look),
            (self._play, played, self._pack_playback),
        ):
            for rows in _batches(changed):
                pack(rows)
            buffer.send(changed)
        # A robot between two steps moves as time passes, with no command.
        changes.placement[:], changes.playback[:] = state.placement.gliding, False

    def _reserve(self, capacity: int) -> None:
        self._capacity, self._changes = 0, _Changes(self._state)
        with allocating(f"{len(self._state):,} robots"):
            for buffer in (self._place, self._look, self._play):
                buffer.reserve(capacity)
            self.spheres, self.dither = np.zeros((4, capacity), np.float32), dither_of(np.arange(capacity))
        self._capacity = capacity

    def _pack_placement(self, rows: Rows) -> None:
        state, packed = self._state, self._place.rows
        positions, scales = state.positions(rows), state.appearance.scale[rows]
        x, y, z = (positions[:, axis] - self.origin[axis] for axis in range(3))
        for column, values in enumerate((x, y, z, scales, state.headings(rows))):
            packed[rows, column] = values
        shown = np.where(state.appearance.visible[rows] & (scales > 0), scales, np.nan)
        for axis, values in enumerate((x, y + self._middle * scales, z, shown)):
            self.spheres[axis, rows] = values

    def _pack_look(self, rows: Rows) -> None:
        colors, selected = self._paint
        self._look.rows[rows, :3] = self._state.appearance.color[rows] * 255 + 0.5 if colors is None else colors[rows]
        painted = 0 if colors is None else PAINTED
        self._look.rows[rows, 3] = painted if selected is None else painted + selected[rows] * SELECTED

    def _pack_playback(self, rows: Rows) -> None:
        playback = self._state.playback
        seconds = playback.blend_seconds[rows]
        start = playback.blend_start[rows] - self.epoch
        packed = np.zeros((self._play.rows.shape[1], len(seconds)), np.float32)
        for slot in range(SLOTS):
            if slot:
                packed[4 * slot + 3] = playback.fading["weight"][rows, slot - 1]
                if not packed[4 * slot + 3].any():  # an older slot may still show, after two commands in one frame
                    continue
            loop, times = playback.slot(slot).loop[rows], playback.elapsed(slot, rows, self.epoch)
            period = np.maximum(self._state.rig.animations.durations[playback.slot(slot).clip[rows]], 1e-9)
            packed[4 * slot] = playback.slot(slot).clip[rows] * 2 + loop
            packed[4 * slot + 1] = times - np.floor(times / period) * period * loop
            packed[4 * slot + 2] = playback.slot(slot).speed[rows]
        packed[-2], packed[-1] = np.where(seconds > 0, start, -1e6), 1 / np.maximum(seconds, 1e-6)
        self._play.rows[rows] = packed.T


def dither_of(ids: Indices) -> Floats:
    """A fixed random number in 0..1 for each robot. `dither` in shaders/robot.glsl is the same."""
    bits = ids.astype(np.uint32) * np.uint32(0x9E3779B1)
    bits = (bits ^ bits >> 15) * np.uint32(0x85EBCA6B)
    bits = (bits ^ bits >> 13) * np.uint32(0xC2B2AE35)
    return (bits >> 8).astype(np.float32) / np.float32(2**24)
