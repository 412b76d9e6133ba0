"""What a VRM avatar adds to glTF: which node is which bone of the body, and the way that it faces."""

import numpy as np

from robots.formats.gltf.entry import Entry
from robots.formats.gltf.scene import Scene
from robots.formats.model import Model, Node
from robots.geometry.transforms import compose


def read_human_bones(root: Entry, scene: Scene, model: Model) -> None:
    """Sets `Node.role`. Only retargeting needs it, so a faulty entry is passed over."""
    for name in ("VRM", "VRMC_vrm", "VRMC_vrm_animation"):
        humanoid = extension.members.get("humanoid") if (extension := root.extension(name)) else None
        bones = humanoid.get("humanBones") if isinstance(humanoid, dict) else None
        if isinstance(bones, list):  # VRM 0.x
            bones = {str(bone.get("bone")): bone for bone in bones if isinstance(bone, dict)}
        for role, bone in bones.items() if isinstance(bones, dict) else ():
            if isinstance(bone, dict) and isinstance(node := bone.get("node"), int) and node in scene.kept:
                model.nodes[scene.kept[node]].role = role


def face_forward(root: Entry, model: Model) -> None:
    """A VRM 0.x avatar faces -Z. A new root turns it to +Z, and leaves its bones as clip files expect them."""
    if root.extension("VRM") is None or root.extension("VRMC_vrm") is not None:
        return
    for node in model.nodes:
        node.parent = len(model.nodes) if node.parent < 0 else node.parent
    half_turn = np.array([0, 0, 0, 0, 1, 0, 0, 1, 1, 1], float)
    model.nodes.append(Node("VRM half turn", -1, compose(half_turn), half_turn))
