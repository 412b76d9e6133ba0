"""One glTF primitive's triangles and vertex attributes."""

from itertools import count, takewhile

import numpy as np

from robots.formats import limits
from robots.formats.errors import LoadError
from robots.formats.gltf.accessors import Accessors, as_fractions
from robots.formats.gltf.draco import DracoMeshes, DracoPrimitive
from robots.formats.gltf.entry import Entry
from robots.formats.numbers import require_indices
from robots.geometry.arrays import Array, Floats, Indices

TRIANGLES, STRIP, FAN = 4, 5, 6  # lower modes are points and lines
MOST_MORPH_TARGETS = 2048
MOST_JOINT_SETS = 16


def morph_weights(node: Entry) -> list[float]:
    """A node's default weights, or else its mesh's."""
    owner = node if node.array("weights") or "mesh" not in node else node.follow("mesh", "meshes")
    limits.require_at_most(len(owner.array("weights")), MOST_MORPH_TARGETS, "morph targets", owner.where)
    return owner.numbers("weights")


def triangle_count(primitive: Entry, draco: DracoMeshes) -> int:
    """The most that a primitive can hold, found without decoding its data. Points and lines hold none."""
    mode, attributes = primitive.whole("mode", TRIANGLES), primitive.child("attributes")
    if mode > FAN:
        raise primitive.error(f"{mode} is not a mode of drawing")
    if mode < TRIANGLES or "POSITION" not in attributes:
        return 0
    if stream := draco.stream(primitive):
        return stream.triangles
    positions = attributes.follow("POSITION", "accessors")
    corners = (primitive.follow("indices", "accessors") if "indices" in primitive else positions).whole("count")
    return corners // 3 if mode == TRIANGLES else max(corners - 2, 0)


class Vertices:
    """Only the vertices that the triangles use are read, since many primitives may share one long accessor."""

    def __init__(
        self, primitive: Entry, weights: list[float], accessors: Accessors, draco: DracoPrimitive | None
    ) -> None:
        self.attributes, self._accessors, self._draco = primitive.child("attributes"), accessors, draco
        targets = range(min(len(weights), len(primitive.array("targets"))))
        accessors.buffers.charge(1024 * len(targets), primitive.where)
        self._targets = [(primitive.item("targets", target), weights[target]) for target in targets if weights[target]]
        self._count = len(self._all_rows(self.attributes, "POSITION", "VEC3"))
        triangles = self._triangles(primitive)
        if "NORMAL" in self.attributes:
            self._used, corners = np.unique(triangles, return_inverse=True)
        else:  # glTF asks for flat shading, so no two triangles share a vertex
            self._used, corners = triangles.ravel(), np.arange(triangles.size)
        self.triangles: Indices = corners.reshape(-1, 3)

    def morphed(self, name: str, kind: str) -> Floats:
        """An attribute, with the morph targets applied at their default weights."""
        values = self._rows(self.attributes, name, kind).astype(float)
        for target, weight in self._targets:
            if name in target:
                values += weight * self._rows(target, name, kind)
        return values

    def colors(self) -> Floats | None:
        if "COLOR_0" not in self.attributes:
            return None
        stored = as_fractions(self._rows(self.attributes, "COLOR_0", "VEC3", "VEC4"))
        colors = np.ones((len(stored), 4))
        colors[:, : stored.shape[1]] = stored.clip(0, 1)
        return colors

    def influences(self, joint_count: int) -> tuple[Indices, Floats]:
        """(V, K) joints and weights, from every JOINTS_n and WEIGHTS_n."""
        sets = list(takewhile(lambda n: f"JOINTS_{n}" in self.attributes, count()))
        limits.require_at_most(len(sets), MOST_JOINT_SETS, "sets of joints", self.attributes.where)
        self._accessors.buffers.charge(64 * len(self._used) * (len(sets) - 1), self.attributes.where)
        joints = np.hstack([self._rows(self.attributes, f"JOINTS_{n}", "VEC4") for n in sets])
        weights = np.hstack([as_fractions(self._rows(self.attributes, f"WEIGHTS_{n}", "VEC4")) for n in sets])
        used = weights > 0
        # An unused slot may hold any number. A vertex with no weight follows its first joint, as in other viewers.
        loose = ~used.any(1)
        weights[loose, 0] = 1
        used[loose, 0] = (joints[loose, 0] >= 0) & (joints[loose, 0] < joint_count)
        return require_indices(np.where(used, joints, 0), joint_count, self.attributes.place("JOINTS_n")), weights

    def _rows(self, owner: Entry, name: str, *kinds: str) -> Array:
        values = self._all_rows(owner, name, *kinds)
        # Beside Draco, any other count means that the encoder has merged or split vertices, and so changed their order.
        if len(values) < self._count or (self._draco and len(values) != self._count):
            cause = f"there are {len(values):,} values for {self._count:,} vertices"
            advice = "; Draco has changed the vertices, so export glTF without it" if self._draco else ""
            raise LoadError(f"{owner.place(name)}: {cause}{advice}")
        self._accessors.buffers.charge(len(self._used) * values.shape[1], owner.place(name))
        draco = self._compressed(owner, name)
        return draco.typed(name, values[self._used]) if draco else values[self._used]

    def _all_rows(self, owner: Entry, name: str, *kinds: str) -> Array:
        draco = self._compressed(owner, name)
        return draco.stored(name, *kinds) if draco else self._accessors.read(owner, name, *kinds)

    def _compressed(self, owner: Entry, name: str) -> DracoPrimitive | None:
        """Morph targets are never in the stream, and any attribute may be left out of it."""
        return self._draco if self._draco and owner is self.attributes and name in self._draco else None

    def _triangles(self, primitive: Entry) -> Indices:
        if self._draco:  # a strip, too, is decoded to triangles
            return require_indices(self._draco.triangles, self._count, primitive.where)
        corners: Indices
        if "indices" in primitive:
            stored = self._accessors.read(primitive, "indices", "SCALAR")[:, 0]
            corners = require_indices(stored, self._count, primitive.place("indices"))
        else:
            corners = np.arange(self._count)
        mode = primitive.whole("mode", TRIANGLES)
        if mode == TRIANGLES:
            return corners[: len(corners) // 3 * 3].reshape(-1, 3)
        step = np.arange(len(corners) - 2)
        picks = (step, step + 1 + step % 2, step + 2 - step % 2) if mode == STRIP else (step + 1, step + 2, 0 * step)
        triangles = corners[np.column_stack(picks)]
        return triangles[(triangles != triangles[:, [1, 2, 0]]).all(1)]  # strips are joined by repeating a corner
