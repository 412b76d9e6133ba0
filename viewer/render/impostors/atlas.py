"""Atlas: pages of baked poses in two array textures, and the table from a clip's frames to those pages."""

import time
from itertools import zip_longest

import numpy as np

from robots.character.rig import Rig
from robots.geometry.arrays import Floats
from viewer.gl.device import Device, allocating, bind
from viewer.gl.opengl import GL
from viewer.render.impostors.plan import SIDE, Plan, frame_counts, page_bytes
from viewer.render.meshes import GpuMesh
from viewer.render.posing import PosePass
from viewer.render.sheet import Sheet, pose_outline, sphere_around
from viewer.world.camera import axes_along, direction_at

_ARRAY = GL.GL_TEXTURE_2D_ARRAY
_PAGES_A_FRAME = 8  # when baking is spread over frames; the clock sees only how long they take to submit
# (64, 2, 3) right and up in each view, as shaders/views.glsl has them
_VIEW_AXES = np.array(
    [axes_along(-direction_at(view % 16 * np.pi / 8, 0.1 + 0.46 * (view // 16)))[:2] for view in range(SIDE * SIDE)]
)


class Atlas:
    def __init__(self, device: Device, rig: Rig, poses: PosePass, source: GpuMesh, sheet: Sheet) -> None:
        self._device, self._rig, self._poses, self._source, self._sheet = device, rig, poses, source, sheet
        self.counts = frame_counts(rig.animations.durations)
        self._textures = [device.texture(_ARRAY) for _ in range(2)]
        self._copy_from = device.framebuffer()
        self._table, self._box_table = device.texture(), device.texture()
        self._boxes = np.zeros((0, SIDE * SIDE, 4))
        self.cell = self._capacity = 0
        self._pages: dict[tuple[int, int], tuple[int, Floats]] = {}  # (clip, frame): layer, sphere; oldest use first
        self._shown: tuple[Plan, bool] | None = None
        self.pending = 0  # pages of the plan that are still to bake

    @property
    def nbytes(self) -> int:
        return self._capacity * page_bytes(self.cell)

    def bind(self) -> None:
        bind("frames", self._table)
        bind("boxes", self._box_table)
        for sampler, texture in zip(("atlas_color", "atlas_surface"), self._textures, strict=True):
            bind(sampler, texture, _ARRAY)

    def follow(self, plan: Plan, in_place: bool, seconds: float | None) -> None:
        """Bake what the plan lacks. Given `seconds`, stop after about that long, once every clip has one page."""
        if self._shown == (plan, in_place) and not self.pending:
            return
        self._shown = None
        if (plan.cell, plan.pages) != (self.cell, self._capacity):
            self._allocate(plan)
        turns = zip_longest(*([(clip, frame) for frame in frames] for clip, frames in plan.frames.items()))
        wanted = [key for turn in turns for key in turn if key is not None]
        for key in wanted:
            if key in self._pages:
                self._pages[key] = self._pages.pop(key)
        missing = [key for key in wanted if key not in self._pages]
        started = time.perf_counter()
        for done, (clip, frame) in enumerate(missing):
            late = seconds is not None and (done >= _PAGES_A_FRAME or time.perf_counter() - started > seconds)
            if late and frame != plan.frames[clip][0]:
                break
            self._bake(clip, frame)
        self.pending = sum(key not in self._pages for key in missing)
        self._device.table(self._frame_texels(plan, in_place), self._table)
        self._device.table(self._boxes, self._box_table)
        self._shown = (plan, in_place)

    def _allocate(self, plan: Plan) -> None:
        self._pages.clear()
        self.cell = self._capacity = 0
        with allocating("distant robots"):
            for texture in self._textures:
                bind("scratch", texture, _ARRAY)
                GL.glTexParameteri(_ARRAY, GL.GL_TEXTURE_MIN_FILTER, GL.GL_NEAREST_MIPMAP_NEAREST)
                GL.glTexParameteri(_ARRAY, GL.GL_TEXTURE_MAX_LEVEL, plan.cell.bit_length() - 1)
                for level in range(plan.cell.bit_length()):
                    side = SIDE * plan.cell >> level
                    GL.glTexImage3D(
                        _ARRAY, level, GL.GL_RGBA8, side, side, plan.pages, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, None
                    )
        self._boxes = np.zeros((plan.pages, SIDE * SIDE, 4))
        self.cell, self._capacity = plan.cell, plan.pages

    def _time(self, clip: int, frame: int) -> float:
        return float(self._rig.animations.durations[clip]) * frame / max(int(self.counts[clip]) - 1, 1)

    def _bake(self, clip: int, frame: int) -> None:
        evicted = next(iter(self._pages)) if len(self._pages) == self._capacity else None
        layer = self._pages[evicted][0] if evicted else len(self._pages)
        moment = self._time(clip, frame)
        outline = pose_outline(self._rig, clip, moment)
        sphere = sphere_around(outline)
        seen = np.einsum("vaj,nj->van", _VIEW_AXES, (outline - sphere[:3]) / sphere[3])
        low, high = seen.min(-1), seen.max(-1)
        self._boxes[layer] = np.column_stack([(low + high) / 2, (high - low) / 2 + 1 / self.cell])
        self._poses.pose_one(clip, moment)
        self._sheet.draw(self._source, sphere, SIDE, self.cell)
        # glGenerateMipmap would redo every layer of the array, so the page's own mipmaps are copied in.
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._copy_from)
        for page, array in zip(self._sheet.textures, self._textures, strict=True):
            bind("scratch", page)
            GL.glGenerateMipmap(GL.GL_TEXTURE_2D)
            GL.glBindTexture(_ARRAY, array)
            for level in range(self.cell.bit_length()):
                side = SIDE * self.cell >> level
                GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_TEXTURE_2D, page, level)
                GL.glCopyTexSubImage3D(_ARRAY, level, 0, 0, layer, 0, 0, side, side)
        sphere[:3] -= self._rig.animations.travel(clip, moment)
        if evicted:  # only now, so that a bake that fails leaves no layer unaccounted for
            del self._pages[evicted]
        self._pages[clip, frame] = (layer, sphere)

    def _frame_texels(self, plan: Plan, in_place: bool) -> Floats:
        """The table that shaders/impostor.glsl reads.

        One texel a clip: its duration, first texel and last frame. Then two a frame: its nearest page's sphere; and
        that page's layer, with the root's travel a frame in x and z.
        """
        animations = self._rig.animations
        heads = np.zeros((len(self.counts), 4))
        parts, first = [heads], len(heads)
        for clip, planned in plan.frames.items():
            baked = np.array(sorted(frame for frame in planned if (clip, frame) in self._pages))
            frames = np.arange(self.counts[clip])
            nearest = np.searchsorted((baked[1:] + baked[:-1]) / 2, frames)
            pages = [self._pages[clip, frame] for frame in baked.tolist()]
            texels = np.array([[sphere, (layer, 0, 0, 0)] for layer, sphere in pages])[nearest]
            for axis in () if in_place else (0, 2):
                times = frames * self._time(clip, 1)
                path = np.interp(times, animations.baked[clip].times, animations.travels[clip][:, axis])
                texels[:, 0, axis] += path
                texels[:, 1, 1 + axis // 2] = np.gradient(path) if len(path) > 1 else 0
            heads[clip, :3] = animations.durations[clip], first, len(frames) - 1
            parts.append(texels.reshape(-1, 4))
            first += 2 * len(frames)
        return np.concatenate(parts)
