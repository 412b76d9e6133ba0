"""The pose pass: from playback rows to a world matrix for each palette entry, all on the GPU.

Three steps run over a chunk of robots. `resolve` finds each one's baked rows and weights, `local_pose` samples and
blends each bone, and `palette` chains the bones to the root.
"""

from collections.abc import Iterator

import numpy as np

from robots.character.bounds import RigBounds
from robots.character.rig import Rig
from robots.geometry.arrays import Floats, Indices
from robots.geometry.transforms import SCALE
from viewer.gl.device import Device, allocating, attach, bind, set_storage, upload
from viewer.gl.opengl import GL

# A robot's texels, as resolve.glsl writes them.
RECORD = ("place", "facing", "look", "view", "footprint", "mix0", "mix1", "mix2", "mix3")
RECORD_BYTES = 16 * len(RECORD)
BANKED_RECORD = RECORD[:4]  # all that a robot posed from the bank needs
_CHUNK_TEXELS = 2**19  # bones posed at once: 48 MB of matrices
_MATRIX_SAMPLERS = ("matrix_x", "matrix_y", "matrix_z")


def posed_bones(rig: Rig) -> Indices:
    """The bones that move any vertex, with their ancestors."""
    needed = np.zeros(len(rig.skeleton), bool)
    needed[rig.mesh.palette_bones] = True
    for bone, parent in reversed(list(enumerate(rig.skeleton.parents.tolist()))):
        if needed[bone] and parent >= 0:
            needed[parent] = True
    return np.flatnonzero(needed)


def table_texels(rig: Rig) -> int:
    """The size of the largest table that the pass needs."""
    return 3 * len(posed_bones(rig)) * sum(len(baked.times) for baked in rig.animations.baked)


class PosePass:
    def __init__(self, device: Device, rig: Rig, extent: RigBounds) -> None:
        self._device, self._rig, self._middle = device, rig, extent.middle
        bones = posed_bones(rig)
        self._bones, self.entries = len(bones), len(rig.mesh.palette_bones)
        self.distorts = _distorts(rig)
        counts = [len(baked.times) for baked in rig.animations.baked]
        self._first_rows = np.cumsum(counts) - counts
        with allocating(f"the clips of {rig.name}"):
            self._tables = {
                "clips": device.table(np.column_stack([rig.animations.durations, self._first_rows, counts, counts])),
                "rows": device.table(_row_texels(rig, extent)),
                "poses": device.table(_pose_texels(rig, bones)),
                "bones": device.table(_bone_texels(rig, bones)),
            }
        limits = device.capabilities
        texels = min(_CHUNK_TEXELS, device.table_width * limits.texture_side)
        self.chunk = max(1, min(texels // max(self._bones, self.entries), limits.texture_buffer_texels // len(RECORD)))
        self.records = device.buffer()
        self._record_texture = device.texture(GL.GL_TEXTURE_BUFFER)
        self._stages = [(device.framebuffer(), [device.texture() for _ in range(3)]) for _ in range(2)]
        self._capacity = 0

    def bind_tables(self) -> None:
        for sampler, texture in self._tables.items():
            bind(sampler, texture)

    def resolve(
        self, vertex_array: int, ids: Indices, in_place: bool, banked: bool = False
    ) -> Iterator[tuple[int, int]]:
        """Fill `records` for one chunk of robots after another, yielding each chunk's range of `ids`."""
        for first in range(0, len(ids), self.chunk):
            chunk = ids[first : first + self.chunk]
            GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self.records)
            GL.glBufferData(GL.GL_ARRAY_BUFFER, len(chunk) * RECORD_BYTES, None, GL.GL_STREAM_COPY)
            self._device.program(
                "resolve", BANKED_RECORD if banked else RECORD, BANKED=banked, SEARCH=in_place or not banked
            ).use(in_place=float(in_place), middle=self._middle)
            GL.glBindBufferBase(GL.GL_TRANSFORM_FEEDBACK_BUFFER, 0, self.records)
            GL.glEnable(GL.GL_RASTERIZER_DISCARD)
            GL.glBeginTransformFeedback(GL.GL_POINTS)
            try:
                self._device.draw_points(vertex_array, chunk)
            finally:  # while feedback is active, no other program can be used
                GL.glEndTransformFeedback()
                GL.glDisable(GL.GL_RASTERIZER_DISCARD)
                GL.glBindBufferBase(GL.GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0)
            yield first, first + len(chunk)

    def pose_one(self, clip: int, time: float) -> None:
        """Pose a single robot at the origin."""
        row, _, share = self._rig.animations.baked[clip].locate(time)
        record = np.zeros((len(RECORD), 4), np.float32)
        record[RECORD.index("place"), 3] = record[RECORD.index("facing"), 0] = 1
        record[RECORD.index("mix0")] = self._first_rows[clip] + row, share, 1, 0
        upload(self.records, record, usage=GL.GL_STREAM_DRAW)
        self.pose(1)

    def pose(self, count: int) -> None:
        """Turn the first `count` records into palettes, left bound for drawing. It changes the framebuffer."""
        width = self._device.table_width
        if count > self._capacity:
            self._reserve(min(self.chunk, 2 * count))
        bind("records", self._record_texture, GL.GL_TEXTURE_BUFFER)
        GL.glTexBuffer(GL.GL_TEXTURE_BUFFER, GL.GL_RGBA32F, self.records)
        for sampler in _MATRIX_SAMPLERS:
            bind(sampler, 0)
        steps = (("local_pose", self._bones), ("palette", self.entries))
        for (name, per_robot), (framebuffer, textures) in zip(steps, self._stages, strict=True):
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
            GL.glViewport(0, 0, min(width, count * per_robot), -(-count * per_robot // width))
            self._device.program(name, RECORD=len(RECORD), BONES=self._bones, ENTRIES=self.entries).use(robots=count)
            self._device.draw_screen()
            for sampler, texture in zip(_MATRIX_SAMPLERS, textures, strict=True):
                bind(sampler, texture)

    def _reserve(self, count: int) -> None:
        width, self._capacity = self._device.table_width, 0
        with allocating(f"{count:,} posed robots"):
            for (framebuffer, textures), per_robot in zip(self._stages, (self._bones, self.entries), strict=True):
                for texture in textures:
                    set_storage(texture, GL.GL_RGBA32F, (width, -(-count * per_robot // width)))
                attach(framebuffer, textures)
        self._capacity = count


def _distorts(rig: Rig) -> bool:
    """Whether any palette matrix can be more than a turn and a uniform scale. Only then do normals need cofactors."""
    scales = np.abs(np.concatenate([baked.poses[..., SCALE] for baked in rig.animations.baked]))
    stretches = np.linalg.svd(rig.mesh.inverse_binds[:, :3, :3], compute_uv=False)
    return any(bool((np.ptp(sizes, axis=-1) > 1e-3 * sizes.max(-1)).any()) for sizes in (scales, stretches))


def _row_texels(rig: Rig, extent: RigBounds) -> Floats:
    """Two a row: time, travel x and z, and the pose's lowest point; then the centre and half size of its footprint."""
    boxes, travel = np.concatenate(extent.boxes), np.concatenate(rig.animations.travels)
    times = np.concatenate([baked.times for baked in rig.animations.baked])
    ground = boxes[..., ::2]
    return np.column_stack([times, travel[:, ::2], boxes[:, 0, 1], ground.mean(1), (ground[:, 1] - ground[:, 0]) / 2])


def _pose_texels(rig: Rig, bones: Indices) -> Floats:
    """Three a bone and row: translation, quaternion, scale. The last row repeats, so that each has a next one."""
    poses = np.concatenate([baked.poses[:, bones] for baked in rig.animations.baked])
    return np.concatenate([poses, poses[-1:]])[..., [0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9, 9]]


def _bone_texels(rig: Rig, bones: Indices) -> Floats:
    """One a bone, for its parent; then four a palette entry, for its bone and its inverse bind's rows."""
    parents = rig.skeleton.parents[bones]
    parents = np.where(parents < 0, -1, bones.searchsorted(parents))
    entries = np.roll(rig.mesh.inverse_binds, 1, axis=1)
    entries[:, 0] = bones.searchsorted(rig.mesh.palette_bones)[:, None]
    return np.concatenate([np.repeat(parents[:, None], 4, axis=1), entries.reshape(-1, 4)])
