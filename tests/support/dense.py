"""Dense meshes that are hard on a simplifier, as (positions, triangles), and a robot as CAD programs export one."""

import numpy as np
from support.gltf_files import Gltf


def _grid(rows, columns):
    """Two triangles a cell; and each vertex's place along the rows and the columns, from 0 to 1."""
    corners = np.arange((rows + 1) * (columns + 1)).reshape(rows + 1, -1)[:-1, :-1].reshape(-1, 1)
    triangles = (corners + np.array([0, 1, columns + 2, 0, columns + 2, columns + 1])).reshape(-1, 3)
    return triangles, *np.mgrid[0 : 1 : (rows + 1) * 1j, 0 : 1 : (columns + 1) * 1j].reshape(2, -1)


def lathed(radii, heights, around):
    """A profile turned about the Y axis."""
    triangles, _, turn = _grid(len(radii) - 1, around)
    radii, heights = np.repeat(radii, around + 1), np.repeat(heights, around + 1)
    return np.column_stack([radii * np.sin(2 * np.pi * turn), heights, radii * np.cos(2 * np.pi * turn)]), triangles


def tube(triangles, around=100, radius=0.2):
    """Straight and open, 1.8 m long."""
    rings = triangles // (2 * around) + 1
    return lathed(np.full(rings, radius), np.linspace(0, 1.8, rings), around)


def can(triangles):
    """A closed cylinder whose every triangle is a sliver: from end to end, or from the rim to the centre."""
    return lathed([0, 0.2, 0.2, 0], [0, 0, 1.8, 1.8], triangles // 6)


def plane(triangles):
    side = round((triangles / 2) ** 0.5)
    faces, up, across = _grid(side, side)
    return np.column_stack([across - 0.5, 1.8 * up, 0 * up]), faces


def repeated(triangles):
    """A coarse tube whose triangles are there a hundred times."""
    positions, faces = tube(triangles // 100, around=20)
    return positions, np.tile(faces, (100, 1))


def degenerate(triangles):
    """A tube, and as many triangles again that have no area: their corners lie on one of its straight lines."""
    positions, faces = tube(triangles // 2)
    first = np.arange(len(faces)) % (len(positions) - 202)
    return positions, np.concatenate([faces, first[:, None] + (0, 101, 202)])


def confetti(triangles):
    """Separate small triangles that fill a column."""
    random = np.random.default_rng(0)
    centres = random.uniform((-0.2, 0, -0.2), (0.2, 1.8, 0.2), (triangles, 1, 3))
    corners = centres + random.normal(0, 2 / triangles**0.5, (triangles, 3, 3))
    return corners.reshape(-1, 3), np.arange(3 * triangles).reshape(-1, 3)


SHAPES = {
    "tube": tube,
    "wire": lambda triangles: tube(triangles, around=12, radius=0.02),
    "can": can,
    "plane": plane,
    "repeated": repeated,
    "degenerate": degenerate,
    "confetti": confetti,
}


def column(shape, triangles, seconds=None):
    """A character of one of the SHAPES. Given `seconds`, it has a clip `turn` of that length."""
    file, (positions, faces) = Gltf(), SHAPES[shape](triangles)
    node = file.shape(positions, faces.ravel())
    if seconds:
        turns = [(0, 0, np.sin(half), np.cos(half)) for half in (0, 0.5, 0, -0.5, 0)]
        file.clip("turn", (node, "rotation", np.linspace(0, seconds, len(turns)), turns))
    return file


def machine(triangles, seconds):
    """Five limbs of six rigid links, each a ribbed housing with eight bolts. It is flat-shaded, and has one clip."""
    file, random, links = Gltf(), np.random.default_rng(0), 30
    side = max(round((triangles / links / 4) ** 0.5), 4)
    along = np.linspace(0, 1, side + 1)
    housing = lathed(np.where(along % 1 > 0, 0.05 + 0.012 * (along * 8 % 2 > 1), 0), -0.15 * along[::-1], side)
    bolt = lathed([0, 0.008, 0.008, 0.004, 0], [0, 0, 0.01, 0.02, 0.02], max(side * side // 32, 3))
    angles = np.arange(8) * np.pi / 4
    places = np.column_stack([0.065 * np.sin(angles), np.full(8, -0.08), 0.065 * np.cos(angles)])
    bolts = np.concatenate([bolt[0][bolt[1]] + place for place in places])
    colors = (0.8, 0.8, 0.85, 1), (0.1, 0.1, 0.12, 1), (0.9, 0.4, 0.1, 1)
    paints = [file.add("materials", pbrMetallicRoughness={"baseColorFactor": color}) for color in colors]
    roots = (-0.1, 0.9, 0), (0.1, 0.9, 0), (-0.25, 1.5, 0), (0.25, 1.5, 0), (0, 1.8, 0)
    times, channels = np.arange(round(30 * seconds) + 1) / 30, []
    for link in range(links):
        node = _flat_shape(file, housing[0][housing[1]], paints[link % 2])
        children = [_flat_shape(file, bolts, paints[2]), *([node + 2] if link % 6 < 5 else [])]
        file.json["nodes"][node] |= {
            "children": children,
            "translation": (0, -0.15, 0) if link % 6 else roots[link // 6],
        }
        half = 0.1 * np.sin(times * random.uniform(2, 5) + random.uniform(0, 7))
        channels.append((node, "rotation", times, np.column_stack([np.sin(half), 0 * half, 0 * half, np.cos(half)])))
    file.clip("work", *channels)
    return file


def _flat_shape(file, corners, material):
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    return file.shape(corners.reshape(-1, 3), NORMAL=normals.repeat(3, 0), material=material)
