"""One skinned triangle mesh. A rigid part is a skin with one weight."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from robots.geometry.arrays import Floats, Indices, blocks
from robots.geometry.surface import boxes_by
from robots.geometry.transforms import transform_points
from robots.rig.material import Material

MAX_WEIGHTS = 8


@dataclass(frozen=True, eq=False)
class Mesh:
    """Vertices follow palette entries; an entry is a bone with an inverse bind matrix."""

    positions: Floats  # (V, 3) in bind space
    normals: Floats  # (V, 3) in bind space
    uvs: Floats  # (V, 2); v = 0 is the top of the image
    colors: Floats  # (V, 4) linear RGB and alpha; multiplies the material
    joints: Indices  # (V, K) palette entries, heaviest first; K is 1 to MAX_WEIGHTS
    weights: Floats  # (V, K); each row sums to 1
    triangles: Indices  # (T, 3), counter-clockwise from the front in the rest pose
    triangle_materials: Indices  # (T,) into `materials`; no vertex is shared between materials
    materials: tuple[Material, ...]
    palette_bones: Indices  # (P,)
    inverse_binds: Floats  # (P, 4, 4) from bind space to the bone's space
    parts: tuple[str, ...] = ("mesh",)  # the distinct names of the file's meshes
    # (T,) into `parts`; no vertex is shared between parts. Left out, all triangles are the first part's.
    triangle_parts: Indices = field(default_factory=lambda: np.zeros(0, np.int32))

    def __post_init__(self) -> None:
        if not len(self.triangle_parts):
            object.__setattr__(self, "triangle_parts", np.zeros(len(self.triangles), np.int32))

    @property
    def limits_tint(self) -> bool:
        """Whether the robots' colours go only on the materials that ask for them, and not on all."""
        return any(material.asks_for_tint for material in self.materials)

    def palette(self, model: Floats) -> Floats:
        """(..., P, 4, 4) skinning matrices from (..., bones, 4, 4) model-space transforms."""
        return model[..., self.palette_bones, :, :] @ self.inverse_binds

    def vertex_matrices(self, palette: Floats, which: Indices | slice = slice(None)) -> Floats:
        """(..., V, 3, 4): each vertex's weighted mix of the palette."""
        joints, weights = self.joints[which], self.weights[which]
        mixed = palette[..., joints[:, 0], :3, :] * weights[:, 0, None, None]
        for k in range(1, joints.shape[1]):
            mixed += palette[..., joints[:, k], :3, :] * weights[:, k, None, None]
        return mixed

    def skin(self, model: Floats, which: Indices | None = None) -> Floats:
        """(..., V, 3) posed vertices, or those that `which` picks."""
        palette, parts = self.palette(model), blocks(len(self.positions)) if which is None else [which]
        posed = [transform_points(self.vertex_matrices(palette, part), self.positions[part]) for part in parts]
        return np.concatenate(posed, axis=-2)

    @cached_property
    def palette_corners(self) -> Floats:
        """(P, 4, 8): columns are the corners of a box, in its bone's space, around all that an entry moves.

        A skinned vertex is a weighted mean of points in these boxes, so whatever bounds the corners'
        positions or errors bounds every vertex's.
        """
        vertex, slot = np.nonzero(self.weights)
        entries = self.joints[vertex, slot]
        binds, positions = self.inverse_binds, self.positions
        points = [transform_points(binds[entries[part]], positions[vertex[part]]) for part in blocks(len(vertex))]
        low, high = boxes_by(entries, np.concatenate(points), len(self.palette_bones))
        use_high = (np.arange(8) >> np.arange(3)[:, None]) & 1
        corners = np.where(use_high, high[..., None], low[..., None])
        return np.concatenate([corners, np.ones((len(corners), 1, 8))], axis=1)

    def posed_corners(self, model: Floats) -> Floats:
        """(..., P, 3, 8) the palette's boxes in model space."""
        return model[..., self.palette_bones, :3, :] @ self.palette_corners

    @cached_property
    def outline(self) -> Indices:
        """A few vertices that stand for all when a pose is measured: each entry's extremes in 26 directions."""
        directions = np.delete(np.indices((3, 3, 3)).reshape(3, -1) - 1.0, 13, axis=1)
        order = np.argsort(self.joints[:, 0], kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(self.joints[order, 0])) + 1)
        return np.unique([group[(self.positions[group] @ directions).argmax(0)] for group in groups])
