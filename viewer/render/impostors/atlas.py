"""Atlas: which poses are baked into which pages, and the table from a clip's frames to those pages."""

import time
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from robots.character.rig import Rig
from robots.crowd.playback import SLOTS
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Floats, Indices
from viewer.gl.device import Device
from viewer.gl.programs import Defines, GpuTexture, Inputs
from viewer.gl.resources import Resources
from viewer.render.impostors.pages import Pages
from viewer.render.impostors.parts import PART_TEXELS, part_texels
from viewer.render.impostors.plan import CELLS, SIDE, Plan, frames_of, make_plan, page_bytes
from viewer.render.meshes import GpuMesh
from viewer.render.progress import Progress
from viewer.render.turntable import Turntable, pose_outline, sphere_around
from viewer.world.camera import axes_along, direction_at

_PAGES_A_FRAME = 8  # when baking is spread over frames; the clock sees only how long they take to submit
# With no more than this left of a plan, all of it is baked, which spares later frames from finding what they need.
_FEW_PAGES, _FEW_TRIANGLES = 256, 16_000_000
_ROBOTS_A_PAGE = 16  # so many are taken to need every page
_CLOCK_SLACK = 0.002  # seconds by which a shader's clip time, in float32, may differ from the crowd's
# (64, 2, 3) right and up in each view, as shaders/views.glsl has them
_VIEW_AXES = np.array(
    [axes_along(-direction_at(view % 16 * np.pi / 8, 0.1 + 0.46 * (view // 16)))[:2] for view in range(SIDE * SIDE)]
)

_Key = tuple[int, int]  # a page's clip and frame


class _Page(NamedTuple):
    layer: int
    sphere: Floats  # around the pose, played in place
    lowest: float  # the y of its lowest point


class Atlas:
    def __init__(
        self, device: Device, resources: Resources, rig: Rig, turntable: Turntable, source: Callable[[Plan], GpuMesh]
    ) -> None:
        """`source` gives the mesh to bake from."""
        self._device, self._rig, self._source = device, rig, source
        self._frames = frames_of(rig)
        self.counts = self._frames.counts
        self._textures, self._box_table = Pages(device, resources, turntable), resources.texture()
        self._frame_tables = {in_place: resources.texture() for in_place in (False, True)}
        self._filled_tables: dict[bool, GpuTexture] = {}
        self._boxes = np.zeros((0, SIDE * SIDE, 4))
        self._bone_table, self._bones = resources.texture(), dict[_Key, Floats]()
        self._bones_are_stale = True
        self._cell = self._capacity = 0
        self._pages: dict[_Key, _Page] = {}  # oldest use first
        self.plan = Plan(CELLS[0], 0, {})
        self._planned_for: tuple[list[int], int] | None = None
        self._baked: Plan | None = None
        self._mesh: GpuMesh | None = None  # that the pages show
        self.pending = 0  # pages of the plan that are still to bake

    @property
    def nbytes(self) -> int:
        return self._capacity * page_bytes(self._cell)

    def inputs(self, in_place: bool) -> Inputs:
        """The atlas as shaders read it, after `bake`."""
        if in_place not in self._filled_tables:
            texels = self._frame_texels(self.plan, in_place)
            self._filled_tables[in_place] = self._device.fill_table(self._frame_tables[in_place], texels)
        tables = {"boxes": self._box_table, "frames": self._filled_tables[in_place]}
        return {
            **self._textures.arrays,
            **tables,
            "mean_roughness": self._mesh.shading.roughness if self._mesh else 1.0,
        }

    def overlay_inputs(self) -> Inputs:
        """What a sprite with an overlay needs besides: where each page's bones are."""
        if self._bones_are_stale:
            self._bones = {
                key: self._bones[key] if key in self._bones else self._part_texels(key) for key in self._pages
            }
            texels = np.zeros((self._capacity, len(self._rig.skeleton), PART_TEXELS, 4), np.float32)
            for key, page in self._pages.items():
                texels[page.layer] = self._bones[key]
            self._device.fill_table(self._bone_table, texels)
            self._bones_are_stale = False
        return {"page_bones": self._bone_table, "bones_a_page": len(self._rig.skeleton)}

    @property
    def defines(self) -> Defines:
        """What its pages hold, after `bake`."""
        return self._mesh.shading.defines if self._mesh else {}

    def replan(self, clips: list[int], budget: int) -> None:
        """Choose the pages to hold. Memory beyond the budget is given up at once, but nothing is baked."""
        if self._planned_for != (clips, budget):
            self.plan = make_plan(clips, self._frames, budget, self._device.capabilities.texture_layers)
            self._planned_for, self._baked, self.pending = (clips, budget), None, 0
            if self.nbytes > budget:
                self._allocate(0, 0)

    def bake(self, seconds: float | None, shown: Sequence[tuple[CrowdView, Indices]], progress: Progress) -> None:
        """Bake what the plan lacks, or at least what the `shown` robots of these crowds need now.

        Given `seconds`, stop after about that long instead, once every clip has one page.
        """
        plan, mesh = self.plan, self._source(self.plan)
        if self._mesh is not mesh:
            self._pages.clear()
            self._baked, self._mesh = None, mesh
        if self._baked == plan and not self.pending:
            return
        self._baked, self._filled_tables, self._bones_are_stale = None, {}, True
        if (plan.cell, plan.pages) != (self._cell, self._capacity):
            self._allocate(plan.cell, plan.pages)
        turns = zip_longest(*([(clip, frame) for frame in frames] for clip, frames in plan.frames.items()))
        wanted = [key for turn in turns for key in turn if key is not None]
        for key in wanted:
            if key in self._pages:
                self._pages[key] = self._pages.pop(key)
        missing = [key for key in wanted if key not in self._pages]
        if seconds is None:
            needed = missing if _is_little(len(missing), mesh) else self._needed(missing, shown)
            for done, (clip, frame) in enumerate(needed):
                progress("Baking distant robots", done / len(needed))
                self._bake_page(mesh, clip, frame)
        else:
            started = time.perf_counter()
            for done, (clip, frame) in enumerate(missing):
                late = done >= _PAGES_A_FRAME or time.perf_counter() - started > seconds
                if late and frame != plan.frames[clip][0]:
                    break
                self._bake_page(mesh, clip, frame)
        self.pending = sum(key not in self._pages for key in missing)
        self._device.fill_table(self._box_table, self._boxes)
        self._baked = plan

    def _needed(self, missing: list[_Key], shown: Sequence[tuple[CrowdView, Indices]]) -> list[_Key]:
        """Those of the pages that these robots would show if all were baked; and the first of every clip."""
        if sum(len(ids) for _, ids in shown) > _ROBOTS_A_PAGE * self.plan.pages:
            return missing
        slots = [(crowd, ids[crowd.weights(ids, slot) > 0], slot) for crowd, ids in shown for slot in range(SLOTS)]
        playing = [(crowd.clips(ids, slot), crowd.clip_times(ids, slot)) for crowd, ids, slot in slots]
        for layers in filter(None, (crowd.layers(ids) for crowd, ids in shown)):
            playing.append((layers.clips[layers.weights > 0], layers.times[layers.weights > 0]))
        clips, times = (np.concatenate(parts) for parts in zip(*playing, strict=True))
        needed = {(clip, frames[0]) for clip, frames in self.plan.frames.items()}
        for clip, planned in self.plan.frames.items():
            duration, frames = max(float(self._rig.animations.durations[clip]), 1e-6), np.sort(planned)
            moments = times[clips == clip, None] + (-_CLOCK_SLACK, _CLOCK_SLACK)
            moments = np.append(moments.clip(0, duration), moments % duration)  # a loop may just have started again
            nearest = _nearest(frames, np.floor(moments / duration * (self.counts[clip] - 1) + 0.5))
            needed.update((clip, frame) for frame in np.unique(frames[nearest]).tolist())
        return [key for key in missing if key in needed]

    def _allocate(self, cell: int, pages: int) -> None:
        self._pages.clear()
        self._baked, self._cell, self._capacity, self.pending = None, 0, 0, 0
        self._textures.allocate(cell, pages)
        self._boxes = np.zeros((pages, SIDE * SIDE, 4))
        self._cell, self._capacity = cell, pages

    def _time(self, clip: int, frame: int) -> float:
        return float(self._rig.animations.durations[clip]) * frame / max(int(self.counts[clip]) - 1, 1)

    def _bake_page(self, mesh: GpuMesh, clip: int, frame: int) -> None:
        evicted = next(iter(self._pages)) if len(self._pages) == self._capacity else None
        layer = self._pages[evicted].layer if evicted else len(self._pages)
        moment = self._time(clip, frame)
        outline = pose_outline(self._rig, clip, moment)
        sphere = sphere_around(outline)
        seen = _VIEW_AXES @ ((outline - sphere[:3]) / sphere[3]).T
        low, high = seen.min(-1), seen.max(-1)
        self._boxes[layer] = np.column_stack([(low + high) / 2, (high - low) / 2 + 1 / self._cell])
        self._textures.fill(layer, self._cell, mesh, clip, moment, sphere)
        sphere[:3] -= self._rig.animations.travel(clip, moment)
        if evicted:  # only now, so that a bake that fails leaves no layer unaccounted for
            del self._pages[evicted]
        self._pages[clip, frame] = _Page(layer, sphere, float(outline[:, 1].min()))

    def _part_texels(self, key: _Key) -> Floats:
        sphere, moment = self._pages[key].sphere.copy(), self._time(*key)
        sphere[:3] += self._rig.animations.travel(key[0], moment)
        return part_texels(self._rig, key[0], moment, sphere)

    def _frame_texels(self, plan: Plan, in_place: bool) -> Floats:
        """The table that shaders/impostor.glsl reads.

        One texel a clip: its duration, first texel and last frame. Then two a frame: its nearest page's sphere; and
        that page's layer, the root's travel a frame in x and z, and the y of the pose's lowest point.
        """
        animations = self._rig.animations
        heads = np.zeros((len(self.counts), 4))
        parts, first = [heads], len(heads)
        for clip, planned in plan.frames.items():
            baked = np.array(sorted(frame for frame in planned if (clip, frame) in self._pages))
            frames = np.arange(self.counts[clip])
            nearest = _nearest(baked, frames)
            pages = [self._pages[clip, frame] for frame in baked.tolist()]
            texels = np.array([[page.sphere, (page.layer, 0, 0, page.lowest)] for page in pages])[nearest]
            for axis in () if in_place else (0, 2):
                times = frames * self._time(clip, 1)
                path = np.interp(times, animations.baked[clip].times, animations.travels[clip][:, axis])
                texels[:, 0, axis] += path
                texels[:, 1, 1 + axis // 2] = np.gradient(path) if len(path) > 1 else 0
            heads[clip, :3] = animations.durations[clip], first, len(frames) - 1
            parts.append(texels.reshape(-1, 4))
            first += 2 * len(frames)
        return np.concatenate(parts)


def _is_little(pages: int, mesh: GpuMesh) -> bool:
    return pages <= _FEW_PAGES and pages * SIDE**2 * mesh.geometry.triangle_count <= _FEW_TRIANGLES


def _nearest(baked: Indices, frames: Indices | Floats) -> Indices:
    """For each frame, the place of the nearest in a sorted list."""
    return np.searchsorted((baked[1:] + baked[:-1]) / 2, frames)
