"""Running MuJoCo's compiler on a staged robot, in a process and a folder of its own.

There a crash on a damaged mesh cannot close the window, a compile that does not end can be stopped, and its warnings
and MUJOCO_LOG.TXT go nowhere. Importing `mujoco` here could also set PyOpenGL up before the viewer does.
"""

import re
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from robots.formats.child_process import last_words, run_child
from robots.formats.errors import LoadError
from robots.formats.mjcf.staging import Staged
from robots.geometry.arrays import Array, Floats, Indices

MOST_SECONDS = 60
_NEEDS_EXTRA = "reading MJCF needs the extra robot-crowd[mujoco]: pip install mujoco-core"


class Compiled(NamedTuple):
    """The fields of MuJoCo's mjModel that we use. Body 0 is the world, and quaternions are w, x, y, z."""

    names: Array
    name_bodyadr: Indices
    name_jntadr: Indices
    name_matadr: Indices
    qpos0: Floats
    body_parentid: Indices
    body_rootid: Indices  # the ancestor that is a child of the world
    body_mocapid: Indices
    body_pos: Floats
    body_quat: Floats
    jnt_type: Indices
    jnt_bodyid: Indices
    jnt_qposadr: Indices
    jnt_pos: Floats
    jnt_axis: Floats
    jnt_limited: Array
    jnt_range: Floats
    geom_type: Indices
    geom_bodyid: Indices
    geom_dataid: Indices
    geom_matid: Indices
    geom_group: Indices
    geom_size: Floats
    geom_pos: Floats
    geom_quat: Floats
    geom_rgba: Floats
    mesh_vertadr: Indices
    mesh_vertnum: Indices
    mesh_normaladr: Indices
    mesh_texcoordadr: Indices
    mesh_faceadr: Indices
    mesh_facenum: Indices
    mesh_vert: Floats
    mesh_normal: Floats
    mesh_texcoord: Floats
    mesh_face: Indices
    mesh_facenormal: Indices
    mesh_facetexcoord: Indices
    mat_rgba: Floats
    mat_texid: Indices  # a column for each role that a texture may have
    mat_texrepeat: Floats
    mat_emission: Floats
    mat_specular: Floats
    mat_shininess: Floats
    mat_metallic: Floats  # these two are negative where the file gives none
    mat_roughness: Floats
    tex_width: Indices

    def name(self, address: int) -> str:
        return bytes(self.names[address : address + 1024]).partition(b"\0")[0].decode(errors="replace")


def require_mujoco(source: str) -> None:
    if find_spec("mujoco") is None:
        raise LoadError(f"{source}: {_NEEDS_EXTRA}")


def compile_staged(staged: Staged, source: str) -> Compiled:
    what = f"{source}: MuJoCo's compiler"
    try:
        with TemporaryDirectory(prefix="robot-crowd-") as folder:
            for name, data in staged.files.items():
                Path(folder, name).write_bytes(data)
            done = run_child(
                Path(__file__).with_name("child.py"),
                [staged.main, "result.npz", *Compiled._fields],
                what=what,
                seconds=MOST_SECONDS,
                folder=folder,
                environment={"MUJOCO_GL": "disable"},
            )
            if done.returncode:
                raise LoadError(f"{what} crashed ({last_words(done)}); a mesh may be damaged")
            with np.load(Path(folder, "result.npz")) as result:
                fields = dict(result)
    except OSError as error:
        raise LoadError(f"{what} could not be run ({error})") from error
    if "missing" in fields:
        raise LoadError(f"{source}: {_NEEDS_EXTRA} ({fields['missing']})")
    if "error" in fields:
        raise LoadError(_in_real_terms(str(fields["error"]), staged, source))
    return Compiled(**fields)


def _in_real_terms(message: str, staged: Staged, source: str) -> str:
    """MuJoCo's error as one line, with the files and line that the user has."""
    line = re.search(r",? line (\d+)\s*$", message, re.MULTILINE)
    where = staged.lines[int(line[1]) - 1] if line and 0 < int(line[1]) <= len(staged.lines) else source
    message = re.sub(r"(?m)^(XML )?Error: |,? (id -?\d+|line \d+)(?=,|\s*$)", "", message)
    message = re.sub(r"staged\d+\.\w+", lambda found: staged.real_names.get(found[0], found[0]), message)
    return f"{where}: {'; '.join(filter(None, map(str.strip, message.splitlines())))[:400]}"
