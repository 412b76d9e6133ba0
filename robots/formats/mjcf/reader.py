"""MJCF as a Model: stage the files, have MuJoCo compile them, and read the bodies and shapes from what it makes."""

from pathlib import Path

import numpy as np

from robots.formats.errors import NoMeshError
from robots.formats.mjcf.bodies import add_bodies, robot_trees
from robots.formats.mjcf.compiler import compile_staged, require_mujoco
from robots.formats.mjcf.materials import Materials
from robots.formats.mjcf.shapes import add_shapes, visible_geoms
from robots.formats.mjcf.staging import stage
from robots.formats.model import UP_TURNS, Model
from robots.formats.numbers import require_finite


def read_mjcf(path: Path, data: bytes, character: Model | None = None) -> Model:
    require_mujoco(path.name)
    model = Model(path.name, turn=UP_TURNS["Z"])
    staged = stage(path, data, model)
    compiled = compile_staged(staged, path.name)
    if not len(geoms := visible_geoms(compiled, model)):
        raise NoMeshError(f"{path.name}: no body has a visible shape; if this is a part of a model, give the main file")
    for field in ("qpos0", "body_pos", "body_quat", "jnt_pos", "jnt_axis"):
        require_finite(getattr(compiled, field), f"{path.name}, a body or joint")
    require_finite(np.where(np.isinf(compiled.jnt_range), 0, compiled.jnt_range), f"{path.name}, a joint's range")
    node_of = add_bodies(compiled, robot_trees(compiled, compiled.geom_bodyid[geoms], model), model)
    add_shapes(compiled, geoms, node_of, Materials(compiled, staged.textures, path, model), model)
    model.qpos = model.qpos if staged.whole_qpos else None
    return model
