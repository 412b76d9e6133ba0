"""Transform maths on stacks of values.

Matrices are (..., 4, 4) and multiply column vectors. Quaternions are (..., 4), as x, y, z, w.
A TRS is (..., 10): translation, quaternion, signed scale, applied to a point in the reverse order.
"""

import numpy as np
from numpy.typing import ArrayLike

from robots.geometry.arrays import Array, Floats, Indices, read_only

TRANSLATION, ROTATION, SCALE = slice(0, 3), slice(3, 7), slice(7, 10)
IDENTITY = read_only(np.array([0, 0, 0, 0, 0, 0, 1, 1, 1, 1], float))
NO_TURN = IDENTITY[ROTATION]
_TINY = 1e-12


def normalized(vectors: Floats) -> Floats:
    """Unit vectors along the last axis. A zero vector stays zero."""
    return vectors / np.maximum(np.sqrt(np.einsum("...i,...i->...", vectors, vectors)), _TINY)[..., None]


def _components(vectors: Floats) -> list[Floats]:
    """Unlike `np.moveaxis`, this costs little beside the arithmetic on a short clip."""
    return [vectors[..., k] for k in range(vectors.shape[-1])]


def axis_angle(axis: ArrayLike, radians: ArrayLike) -> Floats:
    """Quaternions that turn about `axis`, which need not have unit length. A zero axis turns nothing."""
    unit = normalized(np.asarray(axis, float))
    half = np.asarray(radians, float)[..., None] / 2 * unit.any(-1, keepdims=True)
    return np.concatenate([unit * np.sin(half), np.cos(half)], axis=-1)


def multiply(a: Floats, b: Floats) -> Floats:
    """The rotation `b` followed by `a`."""
    (ax, ay, az, aw), (bx, by, bz, bw) = _components(a), _components(b)
    x = aw * bx + ax * bw + ay * bz - az * by
    y = aw * by - ax * bz + ay * bw + az * bx
    z = aw * bz + ax * by - ay * bx + az * bw
    return np.stack([x, y, z, aw * bw - ax * bx - ay * by - az * bz], axis=-1)


def slerp(a: Floats, b: Floats, share: Floats) -> Floats:
    """Turn from `a` to `b` at constant speed by the shortest way. `share` is (..., 1)."""
    cosine = (a * b).sum(-1, keepdims=True)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-6)
    return normalized(np.sin((1 - share) * angle) * a + np.sin(share * angle) * np.where(cosine < 0, -b, b))


def mix(a: Floats, b: Floats, share: Floats | float) -> Floats:
    """Blend two TRS by the shortest rotation, exactly as the pose shader does."""
    mixed = a + (b - a) * share
    start, end = a[..., ROTATION], b[..., ROTATION]
    end = np.where(np.einsum("...i,...i->...", start, end)[..., None] < 0, -end, end)
    mixed[..., ROTATION] = normalized(start + (end - start) * share)
    return mixed


def rotation_matrices(quaternions: Floats) -> Floats:
    """(..., 3, 3) from unit quaternions."""
    x, y, z, w = _components(quaternions)
    cells = [
        *(0.5 - y * y - z * z, x * y - z * w, x * z + y * w),
        *(x * y + z * w, 0.5 - x * x - z * z, y * z - x * w),
        *(x * z - y * w, y * z + x * w, 0.5 - x * x - y * y),
    ]
    return 2 * np.stack(cells, axis=-1).reshape(*x.shape, 3, 3)


def quaternions_of(rotations: Floats) -> Floats:
    """Unit quaternions from (..., 3, 3) rotations, each computed from its largest component."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(rotations, (-2, -1), (0, 1))
    rows = [
        *(1 + xx - yy - zz, xy + yx, xz + zx, zy - yz),
        *(xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx),
        *(xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy),
        *(zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz),
    ]
    candidates = np.stack(rows, axis=-1).reshape(*xx.shape, 4, 4)
    best = np.argmax(np.diagonal(candidates, axis1=-2, axis2=-1), axis=-1)
    return normalized(np.take_along_axis(candidates, best[..., None, None], axis=-2)[..., 0, :])


def unit_quaternions(values: Array) -> Floats:
    """(N, 4). All zeros, which some exporters write for a bone of zero scale, is no rotation."""
    unit = normalized(values.astype(float))
    unit[np.abs(unit).max(1) < 0.4] = NO_TURN
    return unit


def from_column_major(cells: Array) -> Floats:
    """Affine matrices from (..., 16) numbers, listed column by column. The stored last row is not trusted."""
    matrices = cells.reshape(*cells.shape[:-1], 4, 4).swapaxes(-1, -2).astype(float, order="C")
    matrices[..., 3, :] = 0, 0, 0, 1
    return matrices


def compose(trs: Floats) -> Floats:
    """Matrices from TRS."""
    matrices = np.zeros((*trs.shape[:-1], 4, 4))
    matrices[..., :3, :3] = rotation_matrices(trs[..., ROTATION]) * trs[..., None, SCALE]
    matrices[..., :3, 3] = trs[..., TRANSLATION]
    matrices[..., 3, 3] = 1
    return matrices


def decompose(matrices: Floats) -> Floats:
    """The nearest TRS. Shear is lost, and a mirror becomes a negative X scale."""
    linear = matrices[..., :3, :3]
    scale = np.linalg.norm(linear, axis=-2)
    scale[..., 0] *= np.where(np.linalg.det(linear) < 0, -1, 1)
    # The polar factor is a rotation even where an axis has zero scale, or the axes are not square.
    u, _, vt = np.linalg.svd(linear / np.where(np.abs(scale) < _TINY, 1, scale)[..., None, :])
    u[..., 2] *= np.sign(np.linalg.det(u @ vt))[..., None]
    return np.concatenate([matrices[..., :3, 3], quaternions_of(u @ vt), scale], axis=-1)


def to_model_space(local: Floats, parents: Indices) -> Floats:
    """Chain (..., bones, 4, 4) local transforms. Parents precede children, so one pass is enough."""
    model = local.copy()
    for bone, parent in enumerate(parents.tolist()):
        if parent >= 0:
            model[..., bone, :, :] = model[..., parent, :, :] @ local[..., bone, :, :]
    return model


def transform_points(matrices: Floats, points: Floats) -> Floats:
    """Apply (..., 3 or 4, 4) matrices to (..., 3) points."""
    return np.einsum("...ij,...j->...i", matrices[..., :3, :3], points) + matrices[..., :3, 3]


def transform_normals(matrices: Floats, normals: Floats) -> Floats:
    """Unit normals after `matrices`, by cofactors, which exist at zero scale too."""
    a, b, c = np.moveaxis(matrices[..., :3, :3], -1, 0)
    across = np.cross(b, c)
    turned = across * normals[..., :1] + np.cross(c, a) * normals[..., 1:2] + np.cross(a, b) * normals[..., 2:]
    turned *= np.where(np.einsum("...i,...i->...", a, across) < 0, -1.0, 1.0)[..., None]
    return normalized(turned / np.maximum(np.abs(turned).max(-1, keepdims=True), 1e-300))


def turn_about_y(points: Floats, heading: ArrayLike) -> Floats:
    """Turn (..., 3) points by a heading: at 0 a robot faces +Z, at pi/2 it faces +X."""
    cos, sin = np.cos(heading), np.sin(heading)
    x, y, z = np.moveaxis(points, -1, 0)
    return np.stack(np.broadcast_arrays(cos * x + sin * z, y, cos * z - sin * x), axis=-1)


def shortest_turn(radians: Floats) -> Floats:
    """The same angle in -pi..pi."""
    return radians - 2 * np.pi * np.rint(radians / (2 * np.pi))


def inverse(quaternions: Floats) -> Floats:
    """The opposite of each rotation."""
    return quaternions * np.array([-1.0, -1, -1, 1])


def rotate(quaternions: Floats, vectors: Floats) -> Floats:
    """Turn (..., 3) vectors by unit quaternions."""
    twice = 2 * np.cross(quaternions[..., :3], vectors)
    return vectors + quaternions[..., 3:] * twice + np.cross(quaternions[..., :3], twice)


def swing(start: Floats, end: Floats) -> Floats:
    """The smallest rotations that turn the directions `start` to `end`. A zero vector turns nothing."""
    start, end = np.broadcast_arrays(normalized(start), normalized(end))
    axis, cosine = np.cross(start, end), (start * end).sum(-1, keepdims=True)
    if (opposite := cosine < 1e-12 - 1).any():  # any axis across them will do
        axis = np.where(opposite, np.cross(start, np.eye(3)[np.abs(start).argmin(-1)]), axis)
    return normalized(np.concatenate([axis, 1 + cosine], axis=-1))
