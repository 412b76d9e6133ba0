"""Small MJCF files, and MuJoCo's own view of them."""

import io

import numpy as np
import PIL.Image

from robots.formats.loading import load_quietly
from robots.geometry import primitives

BALL = '<body name="ball"><geom size="0.1"/></body>'
WEDGE = """v 0 0 0\nv 0.4 0 0\nv 0 0.2 0\nv 0 0 0.1\nvt 0 0\nvt 1 0\nvt 0 1\nvt 1 1
f 1/1 3/3 2/2\nf 1/1 2/2 4/4\nf 1/1 4/4 3/3\nf 2/2 3/3 4/4\n"""


def mjcf(world=BALL, rest=""):
    return f"<mujoco>{rest}<worldbody>{world}</worldbody></mujoco>"


def write(folder, files):
    """Returns the path of the first."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / next(iter(files))


def load(folder, text, **files):
    """The rig and its warnings. The robot is two folders down, so that `folder` itself is out of its reach."""
    return load_quietly(write(folder / "robots" / "ours", {"robot.xml": text, **files}))


def box_stl(size=(1, 1, 1)):
    box = primitives.box(size)
    faces = np.zeros(12, [("normal", "<3f4"), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    faces["corners"] = box.positions[box.triangles]
    return bytes(80) + (12).to_bytes(4, "little") + faces.tobytes()


def png(pixels):
    PIL.Image.fromarray(np.array(pixels, np.uint8)).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def y_up(points):
    return np.asarray(points)[..., [0, 2, 1]] * (1, 1, -1)
