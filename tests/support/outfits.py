"""A character in several named parts, for tests of variants."""

import numpy as np
from support.gltf_files import QUAD, QUARTER_TURN, Gltf


def dressed(names=("Body", "Cape", "Round_Shield", "Long Sword [1]"), materials=("cloth", "cloth", "steel", "steel")):
    """Squares of 1 m in a row along +X, 2 m apart, on one white texture. The clip `walk` turns the first."""
    file = Gltf()
    surface = {"baseColorTexture": {"index": file.texture([[(255, 255, 255, 255)]])}, "metallicFactor": 0}
    slots = {name: file.add("materials", name=name, pbrMetallicRoughness=surface) for name in dict.fromkeys(materials)}
    for place, (name, material) in enumerate(zip(names, materials, strict=True)):
        mesh = file.mesh(QUAD, [0, 1, 2, 2, 1, 3], material=slots[material], TEXCOORD_0=np.array(QUAD)[:, :2])
        file.add("nodes", name=name, mesh=mesh, translation=[2 * place, 0, 0])
    file.clip("walk", (0, "rotation", [0, 1], [(0, 0, 0, 1), QUARTER_TURN]))
    return file
