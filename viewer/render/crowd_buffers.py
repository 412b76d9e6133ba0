"""A crowd's rows on the GPU. A row is sent when it is about to be drawn, and only the parts of it that have changed."""

from typing import Any, NamedTuple

import numpy as np

from robots.compiled import AHEAD, Kernel, inlined, prefetch
from robots.crowd.observers import Observer
from robots.crowd.placement import NO_STEP, Appearance, Placement, Steps, is_moving, is_turning, turn_in_step
from robots.crowd.playback import SLOTS, Playback, prefetch_current_clip, prefetch_fading, slot_of
from robots.crowd.table import Rows, Table, each_row, unsigned
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Floats, Indices, Mask, read_only
from viewer.gl.device import Device
from viewer.gl.programs import Defines, Inputs
from viewer.gl.resources import Resources
from viewer.gl.row_buffer import Patch, RowBuffer
from viewer.render.layouts import CURRENT_CLIP, FADING_CLIPS, GLIDE, PAINTED, PLACEMENT, SELECTED, SPRITE_OVERLAY, TINT
from viewer.world.world import Paint

# float32 holds neither a month to the millisecond nor a map coordinate to the millimetre, so rows are relative to an
# epoch and an origin. Both follow from the crowd's time and the camera alone, so no picture depends on an earlier one.
_EPOCH_SECONDS = 512.0
_ORIGIN_METRES = 16_384.0
_BATCH = 2**20  # rows packed at once
_MOVED, _RECOLORED, _PLAYED = 1, 2, 4  # how a row differs from its copy on the GPU
_FADES_UNSENT = 8  # it was sent as a dot, without the clips that it is fading from
_EVERYTHING = _MOVED | _RECOLORED | _PLAYED
_NO_COLORS, _NO_SELECTION = np.zeros((0, 3), np.uint8), np.zeros(0, bool)


class _Patches(NamedTuple):
    placement: Patch
    glide: Patch
    tint: Patch
    current_clip: Patch
    fading_clips: Patch


_LAYOUTS = (PLACEMENT, GLIDE, TINT, CURRENT_CLIP, FADING_CLIPS)  # in that order


class _Source(NamedTuple):
    """All that rows are packed from."""

    placement: Placement
    appearance: Appearance
    playback: Playback
    durations: Floats
    steps: Steps
    now: float
    epoch: float
    origin: tuple[float, float, float]
    painted: Array  # these two are empty where there is no Paint
    selected: Mask


class _Staleness(Observer):
    def __init__(self, crowd: CrowdView) -> None:
        self._table = Table(len(crowd))
        self._flags = self._table.add((np.array(_EVERYTHING, np.uint8),))
        crowd.observers.add(self)

    @property
    def flags(self) -> Array:
        return self._flags.writable[0]

    def mark_all(self, how: int) -> None:
        self.flags[:] |= how

    def resized(self, count: int) -> None:
        self._table.resize(count)

    def placed(self, rows: Rows, changed: Mask, moved: bool, teleported: bool) -> None:
        self.flags[rows] |= changed.view(np.uint8)  # True is _MOVED

    def restyled(self, rows: Rows, recolored: bool, rescaled: bool) -> None:
        self.flags[rows] |= recolored * _RECOLORED + rescaled * _MOVED

    def played(self, rows: Rows, changed: Mask) -> None:
        self.flags[rows] |= changed.view(np.uint8) * np.uint8(_PLAYED)


class CrowdBuffers:
    def __init__(self, device: Device, resources: Resources, crowd: CrowdView) -> None:
        self._crowd, self._stale = crowd, _Staleness(crowd)
        self.vertex_array = resources.vertex_array()
        self._buffers = [RowBuffer(device, resources, layout) for layout in _LAYOUTS]
        self._glides = self._buffers[_LAYOUTS.index(GLIDE)]  # it takes no memory until a controller moves a robot
        self._overlays = RowBuffer(device, resources, SPRITE_OVERLAY)  # nor this until a sprite shows one
        self._patches = _empty_patches(0)
        self._capacity, self._origin, self._epoch, self._paint = 0, (0.0, 0.0, 0.0), 0.0, Paint()
        self.inputs: Inputs = {}

    @property
    def row_bytes(self) -> int:
        return sum(buffer.row_bytes for buffer in (*self._buffers, self._overlays) if buffer.capacity)

    @property
    def defines(self) -> Defines:
        return {"GLIDES": self._glides.capacity > 0}

    def begin_frame(self, eye: Floats, paint: Paint) -> None:
        crowd, count = self._crowd, len(self._crowd)
        if not self._capacity // 4 <= count <= self._capacity:
            self._reserve(max(count, int(self._capacity * 1.25)) if count > self._capacity else count)
        origin = np.rint(eye / _ORIGIN_METRES) * _ORIGIN_METRES
        epoch = crowd.time // _EPOCH_SECONDS * _EPOCH_SECONDS
        repainted = any(new is not old for new, old in zip(paint, self._paint, strict=True))
        shifted = tuple(origin) != self._origin or crowd.joints is not None  # joints move bodies unannounced
        if changed := shifted * _MOVED + repainted * _RECOLORED + (epoch != self._epoch) * _PLAYED:
            self._stale.mark_all(changed)
        self._origin, self._epoch, self._paint = tuple(origin.tolist()), epoch, paint
        step, fraction = max(crowd.glide.steps), crowd.glide.fraction
        self.inputs = {
            "eye": tuple((eye - origin).tolist()),
            "seconds": crowd.time - epoch,
            "current_step": step,
            "glide_left": 0.0 if step == NO_STEP else 1 - fraction,
        }

    def refresh(self, ids: Indices, dots: int = 0) -> None:
        """Bring these robots' rows up to date. Each may be named once. The first `dots` are drawn only as dots."""
        if not len(ids):
            return
        crowd, (colors, selected) = self._crowd, self._paint
        painted = read_only(np.ascontiguousarray(_NO_COLORS if colors is None else colors, np.uint8))
        selected = read_only(np.ascontiguousarray(_NO_SELECTION if selected is None else selected, bool))
        columns = crowd.placement, crowd.appearance, crowd.playback, crowd.rig.animations.durations
        source = _Source(*columns, crowd.glide.steps, crowd.time, self._epoch, self._origin, painted, selected)
        if len(self._patches.placement.ids) < min(len(ids), _BATCH):
            self._patches = _empty_patches(min(len(ids) * 3 // 2, _BATCH))
        try:
            for first in range(0, len(ids), _BATCH):
                self._send(np.ascontiguousarray(ids[first : first + _BATCH], np.uint32), dots - first, source)
        except BaseException:
            self._stale.mark_all(_EVERYTHING)  # rows were marked as sent when they were packed
            raise

    def write_overlays(self, patch: Patch) -> None:
        if len(patch.ids) and not self._overlays.capacity:
            self._overlays.reserve(self._capacity, self.vertex_array)
        self._overlays.write([patch])

    def _send(self, ids: Indices, dots: int, source: _Source) -> None:
        parts = _pack.over(len(ids), ids, dots, source, self._stale.flags, self._patches)
        for index, (buffer, (packed_ids, rows)) in enumerate(zip(self._buffers, self._patches, strict=True)):
            if spans := [slice(start, ends[index]) for start, ends in parts if ends[index] > start]:
                if not buffer.capacity:
                    buffer.reserve(self._capacity, self.vertex_array)
                buffer.write([Patch(packed_ids[span], rows[span]) for span in spans])

    def _reserve(self, capacity: int) -> None:
        self._capacity = 0
        self._stale.mark_all(_EVERYTHING)
        for buffer in (*self._buffers, self._overlays):
            if buffer not in (self._glides, self._overlays) or buffer.capacity:
                buffer.reserve(max(capacity, 1), self.vertex_array)
        self._capacity = capacity


def _empty_patches(count: int) -> _Patches:
    return _Patches(*(Patch(np.empty(count, np.uint32), np.empty(count, each.layout)) for each in _LAYOUTS))


@Kernel.scattered
def _pack(
    start: int, stop: int, ids: Indices, dots: int, source: _Source, stale: Array, out: _Patches
) -> tuple[int, int, int, int, int]:
    """Pack the stale parts of rows into each patch, from `start` on. Returns where each then ends.

    The rows lie scattered, so fetching them is the cost. Short loops without branches have many fetches under way.
    """
    placed = glides = tinted = playing = playing_dots = fading = start
    for k in range(start, stop):
        robot = ids[unsigned(k)]
        flags, unsent = stale[robot], _FADES_UNSENT * (k < dots)
        stale[robot] = flags & unsent
        placed = _listed(out.placement, placed, robot, flags & _MOVED != 0)
        tinted = _listed(out.tint, tinted, robot, flags & _RECOLORED != 0)
        playing = _listed(out.current_clip, playing, robot, flags & (_PLAYED + _FADES_UNSENT - unsent) != 0)
        playing_dots = playing if k < dots else playing_dots
    for k in range(start, placed):
        soon = out.placement.ids[min(k + 4 * AHEAD, placed - 1)]
        prefetch(source.placement.position, soon)
        prefetch(source.placement.heading, soon)
        prefetch(source.appearance.scale, soon)
        _pack_placement(source, out.placement.ids[k], out.placement.rows[k])
    if max(source.steps.move, source.steps.turn) != NO_STEP:
        for k in each_row(start, placed):
            robot = out.placement.ids[k]
            gliding = is_moving(source.placement, robot, source.steps) | is_turning(
                source.placement, robot, source.steps
            )
            out.placement.rows[k]["glide_step"] = max(source.steps.move, source.steps.turn) if gliding else NO_STEP
            glides = _listed(out.glide, glides, robot, gliding)
    for k in range(start, glides):
        if source.steps.move != NO_STEP:
            prefetch(source.placement.previous_position, out.glide.ids[min(k + 4 * AHEAD, glides - 1)])
        _pack_glide(source, out.glide.ids[k], out.glide.rows[k]["glide"])
    for k in range(start, tinted):
        prefetch(source.appearance.color, out.tint.ids[min(k + 4 * AHEAD, tinted - 1)])
        _pack_tint(source, out.tint.ids[k], out.tint.rows[k]["color_and_flags"])
    for k in range(start, playing):
        prefetch_current_clip(source.playback, out.current_clip.ids[min(k + AHEAD, playing - 1)])
        robot, row = out.current_clip.ids[k], out.current_clip.rows[k]
        began, seconds = source.playback.blend_start[robot], source.playback.blend_seconds[robot]
        _pack_slot(source, robot, 0, row["slot0"])
        row["blend"][0], row["blend"][1] = began - source.epoch if seconds > 0 else -1e6, 1 / max(seconds, 1e-6)
        # Once a blend is over, by more than the GPU's clock can be off, the clips that it left are never read.
        blends = (seconds > 0) & (began + seconds > source.now - 0.01)
        # Nor does a dot read them once the blend is half done, since it shows only the heaviest clip.
        can_wait = blends & (k < playing_dots) & (began + seconds / 2 < source.now - 0.01)
        stale[robot], fading = (
            _FADES_UNSENT * can_wait,
            _listed(out.fading_clips, fading, robot, blends & (not can_wait)),
        )
    for k in range(start, fading):
        prefetch_fading(source.playback, out.fading_clips.ids[min(k + AHEAD, fading - 1)])
        robot, slots = out.fading_clips.ids[k], out.fading_clips.rows[k]
        _pack_slot(source, robot, 1, slots["slot1"])
        _pack_slot(source, robot, 2, slots["slot2"])
        _pack_slot(source, robot, SLOTS - 1, slots["slot3"])
    return placed, glides, tinted, playing, fading


@inlined
def _listed(patch: Patch, end: int, robot: int, belongs: bool) -> int:
    """Add a robot to a patch if it belongs there, and return the patch's new end."""
    patch.ids[unsigned(end)] = robot
    return end + belongs


@inlined
def _pack_placement(source: _Source, robot: int, row: Any) -> None:
    for axis in range(3):
        row["position_and_scale"][axis] = source.placement.position[robot, axis] - source.origin[axis]
    row["position_and_scale"][3] = source.appearance.scale[robot]
    row["last_heading"], row["glide_step"] = source.placement.heading[robot], NO_STEP


@inlined
def _pack_glide(source: _Source, robot: int, glide: Floats) -> None:
    placement, moving = source.placement, is_moving(source.placement, robot, source.steps)
    for axis in range(3):
        glide[axis] = placement.position[robot, axis] - placement.previous_position[robot, axis] if moving else 0.0
    glide[3] = turn_in_step(placement, robot, source.steps)


@inlined
def _pack_tint(source: _Source, robot: int, tint: Array) -> None:
    is_painted, is_selected = robot < len(source.painted), robot < len(source.selected) and source.selected[robot]
    for channel in range(3):
        own = int(source.appearance.color[robot, channel] * 255 + 0.5)
        tint[channel] = source.painted[robot, channel] if is_painted else own
    tint[3] = is_painted * PAINTED + is_selected * SELECTED


@inlined
def _pack_slot(source: _Source, robot: int, slot: int, out: Floats) -> None:
    clip, loop, time, speed = slot_of(source.playback, robot, slot, source.epoch)
    period = max(source.durations[clip], 1e-9)
    out[0], out[1], out[2] = clip * 2 + loop, time - np.floor(time / period) * period * loop, speed
    out[3] = source.playback.fading[robot, slot - 1]["weight"] if slot else 0
