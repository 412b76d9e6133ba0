"""The pose pass: from robots' rows to a world matrix for each palette entry, all on the GPU.

Its stages run over a chunk of robots. `resolve` finds each one's keyframes and weights, `local_pose` samples
each bone, or takes its joint's value, and fades and overlays it as translation, rotation and scale, and `palette`
chains the bones.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from robots.character.bounds import RigBounds, rig_bounds
from robots.character.rig import Rig
from robots.geometry.arrays import Floats, Indices
from robots.geometry.transforms import SCALE
from robots.rig.articulation import Motions
from viewer.gl.device import Device
from viewer.gl.layouts import Layout
from viewer.gl.opengl import GL
from viewer.gl.programs import Defines, Inputs
from viewer.gl.resources import Resources, allocating, attach, edit, set_storage, upload
from viewer.render.impostors.parts import bone_labels
from viewer.render.layouts import BANKED_INSTANCE, INSTANCE, matrix_width

_CHUNK_TEXELS = 2**19  # bones posed at once: 48 MB of matrices
_MATRIX_SAMPLERS = ("matrix_x", "matrix_y", "matrix_z")


class RigTables:
    """A rig's baked clips and skeleton on the GPU. Only the bones that move a vertex are kept."""

    def __init__(self, device: Device, resources: Resources, rig: Rig) -> None:
        self.rig = rig
        bones, parents = rig.skeleton.with_ancestors(rig.mesh.palette_bones)
        self.bones, self.entries = len(bones), len(rig.mesh.palette_bones)
        self.defines = {"BONES": self.bones, "ENTRIES": self.entries, "DISTORTS": _distorts(rig)}
        first, counts = rig.animations.keyframes.first[:-1], np.diff(rig.animations.keyframes.first)
        tables = {
            "clips": np.column_stack([rig.animations.durations, first, counts, counts]),
            "keyframes": _keyframe_texels(rig, rig_bounds(rig)),
            "bones": _bone_texels(rig, bones, parents),
        }
        if rig.articulation:
            tables["motions"] = _motion_texels(rig.articulation.motions, bones)
        with allocating(f"the clips of {rig.name}"):
            self.inputs = {name: device.fill_table(resources.texture(), texels) for name, texels in tables.items()}
            size = 3 * len(bones) * (int(counts.sum()) + 1)
            self.inputs["poses"] = device.fill_table_in_parts(resources.texture(), size, _pose_texels(rig, bones))


@dataclass(frozen=True)
class Instances:
    """Robots that are ready for an instanced draw, until the pose pass is used again."""

    count: int
    buffer: int
    layout: Layout
    inputs: Inputs
    defines: Defines


class PosePass:
    """One serves every rig."""

    def __init__(self, device: Device) -> None:
        self._device, self._width, resources = device, matrix_width(device.capabilities), device.resources
        self._buffer, self._buffer_texture = resources.buffer(), resources.texture(GL.GL_TEXTURE_BUFFER)
        self._stages = [(resources.framebuffer(), [resources.texture() for _ in range(3)]) for _ in range(2)]
        self._joint_values, self._overlays = resources.texture(), resources.texture()
        self._lines = 0  # of each stage's textures

    def chunk_size(self, tables: RigTables) -> int:
        """How many robots can be posed at once."""
        limits = self._device.capabilities
        texels = min(_CHUNK_TEXELS, self._width * limits.texture_side)
        most = limits.texture_buffer_texels // (INSTANCE.itemsize // 16)
        return max(1, min(texels // max(tables.bones, tables.entries), most))

    def resolve(self, vertex_array: int, ids: Indices, inputs: Inputs, defines: Defines) -> Instances:
        """The first stage, for some of a crowd's rows. Banked robots and contact shadows need no other."""
        layout = BANKED_INSTANCE if defines["BANKED"] else INSTANCE
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffer)
        GL.glBufferData(GL.GL_ARRAY_BUFFER, len(ids) * layout.itemsize, None, GL.GL_STREAM_COPY)
        self._device.programs.use("resolve", defines, inputs, layout.names or ())
        GL.glBindBufferBase(GL.GL_TRANSFORM_FEEDBACK_BUFFER, 0, self._buffer)
        GL.glEnable(GL.GL_RASTERIZER_DISCARD)
        GL.glBeginTransformFeedback(GL.GL_POINTS)
        try:
            self._device.draw_points(vertex_array, ids)
        finally:  # while feedback is active, no other program can be used
            GL.glEndTransformFeedback()
            GL.glDisable(GL.GL_RASTERIZER_DISCARD)
            GL.glBindBufferBase(GL.GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0)
        return Instances(len(ids), self._buffer, layout, inputs, defines)

    def pose(
        self, resolved: Instances, tables: RigTables, joint_rows: Floats | None = None, overlays: Floats | None = None
    ) -> Instances:
        """The other stages, which give the instances their palettes. It changes the framebuffer.

        `joint_rows`, one for each instance, take the place of the rest pose. `overlays` are from `mesh_overlays`.
        """
        count, width = resolved.count, self._width
        self._reserve(-(-count * max(tables.bones, tables.entries) // width))
        edit(self._buffer_texture)
        GL.glTexBuffer(GL.GL_TEXTURE_BUFFER, GL.GL_RGBA32F, resolved.buffer)
        inputs = tables.inputs | {"instances": self._buffer_texture, "instance_count": count}
        defines = tables.defines | {"JOINT_TEXELS": 0 if joint_rows is None else joint_rows.shape[1]}
        if joint_rows is not None:
            inputs |= {"joint_values": self._device.fill_table(self._joint_values, joint_rows)}
        defines |= {"OVERLAID": overlays is not None}
        if overlays is not None:
            inputs |= {
                "overlays": self._device.fill_table(self._overlays, overlays),
                "overlay_texels": overlays.shape[1],
            }
        stages = (("local_pose", tables.bones), ("palette", tables.entries))
        for (name, per_robot), (framebuffer, textures) in zip(stages, self._stages, strict=True):
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
            GL.glViewport(0, 0, min(width, count * per_robot), -(-count * per_robot // width))
            self._device.programs.use(name, defines, inputs)
            self._device.draw_screen()
            matrices = dict(zip(_MATRIX_SAMPLERS, textures, strict=True))
            inputs |= matrices
        return replace(resolved, inputs={**resolved.inputs, **matrices})

    def pose_one(self, tables: RigTables, clip: int, time: float) -> Instances:
        """A single robot at the origin."""
        keyframe, _, fraction = tables.rig.animations.baked[clip].locate(time)
        instance = np.zeros((), INSTANCE)
        instance["place"][3] = instance["facing"][0] = 1
        instance["fade0"] = tables.rig.animations.keyframes.first[clip] + keyframe, fraction, 1, 0
        upload(self._buffer, instance, usage=GL.GL_STREAM_DRAW)
        return self.pose(Instances(1, self._buffer, INSTANCE, {}, tables.defines | {"BANKED": 0}), tables)

    def _reserve(self, lines: int) -> None:
        if lines <= self._lines:
            return
        most = min(_CHUNK_TEXELS // self._width, self._device.capabilities.texture_side)
        lines, self._lines = max(lines, min(2 * lines, most)), 0
        with allocating("so many robots as meshes"):
            for framebuffer, textures in self._stages:
                for texture in textures:
                    set_storage(texture, GL.GL_RGBA32F, (self._width, lines))
                attach(framebuffer, textures)
        self._lines = lines


def _distorts(rig: Rig) -> bool:
    """Whether any palette matrix can be more than a turn and a uniform scale. Only then do normals need cofactors."""
    scales = (np.abs(poses[..., SCALE]) for baked in rig.animations.baked for poses in baked.blocks())
    stretches = np.linalg.svd(rig.mesh.inverse_binds[:, :3, :3], compute_uv=False)
    return any(bool((np.ptp(sizes, axis=-1) > 1e-3 * sizes.max(-1)).any()) for sizes in chain(scales, [stretches]))


def _keyframe_texels(rig: Rig, bounds: RigBounds) -> Floats:
    """Two a keyframe: time, travel x and z, and the lowest point; then the centre and half size of its footprint."""
    boxes, (_, times, travel) = np.concatenate(bounds.boxes), rig.animations.keyframes
    ground = boxes[..., ::2]
    return np.column_stack([times, travel, boxes[:, 0, 1], ground.mean(1), (ground[:, 1] - ground[:, 0]) / 2])


def _pose_texels(rig: Rig, bones: Indices) -> Iterator[Floats]:
    """Three a bone and keyframe: translation, quaternion, scale. The last repeats, so that each has a next one."""
    blocks = [poses for baked in rig.animations.baked for poses in baked.blocks()]
    return (poses[:, bones][..., [0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9, 9]] for poses in (*blocks, blocks[-1][-1:]))


def _motion_texels(motions: Motions, bones: Indices) -> Floats:
    """Two a bone: its axis, and whether it slides; then its joint, gain, and that joint's rest value."""
    joint, gain, rest, slides, axis = (column[bones] for column in motions)
    return np.column_stack([axis, slides, joint, gain, rest, rest])


def _bone_texels(rig: Rig, bones: Indices, parents: Indices) -> Floats:
    """One a bone: its parent and rank. Then four a palette entry: its bone and label, and its inverse bind's rows."""
    entries, ranks = np.roll(rig.mesh.inverse_binds, 1, axis=1), rig.skeleton.subtrees.rank
    entries[:, 0, 0] = bones.searchsorted(rig.mesh.palette_bones)
    entries[:, 0, 1] = bone_labels(rig).own[rig.mesh.palette_bones]
    return np.concatenate([np.column_stack([parents, ranks[bones], parents, parents]), entries.reshape(-1, 4)])
