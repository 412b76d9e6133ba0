"""A compiled model's geoms as parts."""

import numpy as np

from robots.formats import limits
from robots.formats.errors import quoted
from robots.formats.mjcf.bodies import body_label, placement
from robots.formats.mjcf.compiler import Compiled
from robots.formats.mjcf.materials import Materials, geom_colors
from robots.formats.model import Model, Part
from robots.formats.numbers import require_finite, require_indices
from robots.formats.shading import with_normals
from robots.geometry import primitives
from robots.geometry.arrays import Floats, Indices
from robots.geometry.transforms import transform_points
from robots.rig.material import Material

_SPHERE, _CAPSULE, _ELLIPSOID, _CYLINDER, _BOX, _MESH = range(2, 8)  # before these come planes and height fields
_LAST_SHOWN_GROUP = 2  # as in MuJoCo's viewer; collision shapes are usually in group 3


def visible_geoms(compiled: Compiled, model: Model) -> Indices:
    solid = (compiled.geom_type >= _SPHERE) & (compiled.geom_type <= _MESH) & (compiled.geom_bodyid > 0)
    if not solid.all():
        model.ignore("planes, height fields and the shapes of the world body are left out")
    solid &= geom_colors(compiled)[:, 3] > 0
    if (shown := solid & (compiled.geom_group <= _LAST_SHOWN_GROUP)).any():
        return np.flatnonzero(shown)
    model.ignore(f"no shape is in groups 0 to {_LAST_SHOWN_GROUP}, so the other groups are drawn")
    return np.flatnonzero(solid)


def add_shapes(compiled: Compiled, geoms: Indices, node_of: dict[int, int], materials: Materials, model: Model) -> None:
    shapes: dict[tuple[float, ...], Part | primitives.Primitive] = {}
    triangles = 0
    for geom in geoms.tolist():
        if (body := int(compiled.geom_bodyid[geom])) not in node_of:
            continue
        name, kind, mesh = body_label(compiled, body), int(compiled.geom_type[geom]), int(compiled.geom_dataid[geom])
        where, size = f"{model.source}, a shape of {quoted(name)}", compiled.geom_size[geom]
        if (key := (kind, mesh, *size)) not in shapes:
            shapes[key] = (
                _mesh(compiled, mesh, where) if kind == _MESH else _primitive(kind, require_finite(size, where))
            )
        shape, matrix = shapes[key], placement(compiled.geom_pos[geom], compiled.geom_quat[geom])
        triangles += len(shape.triangles)
        limits.require_at_most(triangles, limits.TRIANGLES, "triangles", model.source)
        material, uvs = materials.of(geom, shape.uvs is not None), None
        if material.texture and shape.uvs is not None:
            uvs = require_finite(shape.uvs * compiled.mat_texrepeat[compiled.geom_matid[geom]], where)
        positions = require_finite(transform_points(matrix, shape.positions), where)
        normals = np.asarray(shape.normals) @ matrix[:3, :3].T
        model.parts.append(Part(node_of[body], positions, shape.triangles, material, normals, uvs, name=name))


def _primitive(kind: int, size: Floats) -> primitives.Primitive:
    """MuJoCo's sizes are radii and half-lengths."""
    if kind == _BOX:
        return primitives.box(2 * size)
    if kind == _ELLIPSOID:
        return primitives.ellipsoid(size)
    if kind == _SPHERE:
        return primitives.sphere(size[0])
    return (primitives.capsule if kind == _CAPSULE else primitives.cylinder)(size[0], 2 * size[1])


def _mesh(compiled: Compiled, mesh: int, where: str) -> Part:
    """In the frame that MuJoCo has moved its vertices to, for which the geom's compiled pose makes up."""
    limits.require_at_most(count := int(compiled.mesh_facenum[mesh]), limits.TRIANGLES, "triangles", where)
    rows = slice(compiled.mesh_faceadr[mesh], compiled.mesh_faceadr[mesh] + count)
    vertices = compiled.mesh_vert[compiled.mesh_vertadr[mesh] :][: compiled.mesh_vertnum[mesh]]
    vertices = require_finite(vertices.astype(float), where)
    faces = require_indices(compiled.mesh_face[rows], len(vertices), where)
    uvs = _at_corners(compiled.mesh_texcoord, compiled.mesh_texcoordadr[mesh], compiled.mesh_facetexcoord[rows])
    normals = None
    # Where a file has no normals, MuJoCo makes one a vertex, which would round off a machined part's edges.
    if not np.array_equal(compiled.mesh_facenormal[rows], faces):
        normals = _at_corners(compiled.mesh_normal, compiled.mesh_normaladr[mesh], compiled.mesh_facenormal[rows])
    if normals is None and uvs is None:
        return with_normals(Part(0, vertices, faces, Material()))
    return with_normals(
        Part(0, vertices[faces.ravel()], np.arange(faces.size).reshape(-1, 3), Material(), normals, uvs)
    )


def _at_corners(values: Floats, first: int, indices: Indices) -> Floats | None:
    """A mesh's normals or texture coordinates, if it has any. Those that are missing or damaged are zeros."""
    if first < 0 or first >= len(values):
        return None
    corners = np.nan_to_num(values[first:].take(indices.ravel(), axis=0, mode="clip"), posinf=0, neginf=0)
    return np.where(indices.reshape(-1, 1) < 0, 0.0, corners.astype(float))
