"""Small URDF files, with one element a line."""

import numpy as np
from support.mesh_files import stl_binary, write

from robots.formats.loading import load_quietly

BOX = '<box size="1 1 1"/>'
_CORNERS = np.vstack([np.zeros(3), np.eye(3)])
TETRAHEDRON = _CORNERS[[(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]]


def stl(size=1):
    return stl_binary(TETRAHEDRON * size)


def mesh(filename, scale="1 1 1"):
    return f'<mesh filename="{filename}" scale="{scale}"/>'


def visual(shape=BOX, inside="", tag="visual"):
    return f"<{tag}>{inside}<geometry>{shape}</geometry></{tag}>"


def link(name, *content):
    return f'<link name="{name}">{"".join(content)}</link>'


def joint(parent, child, kind="revolute", inside=""):
    """It is named after its child: "to_arm"."""
    return f'<joint name="to_{child}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>{inside}</joint>'


def material(name, rgba=None, texture=None):
    inside = (f'<color rgba="{rgba}"/>' if rgba else "") + (f'<texture filename="{texture}"/>' if texture else "")
    return f'<material name="{name}">{inside}</material>'


def robot(*elements):
    """The first element is on line 2."""
    return "\n".join(['<robot name="bot">', *elements, "</robot>"])


def load(folder, *elements, name="bot.urdf"):
    """The rig, whose `notes` hold the warnings too."""
    return load_quietly(write(folder, name, robot(*elements)))[0]


def z_up(points):
    """Drawn points, back in the file's axes."""
    return np.asarray(points)[..., [0, 2, 1]] * (1, -1, 1)


def bounds(rig):
    points = z_up(rig.vertices())
    return np.array([points.min(0), points.max(0)])
