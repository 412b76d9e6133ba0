"""The part of a VRM avatar's extension that says which node is which bone of the body."""

from robots.formats.gltf.entry import Entry
from robots.formats.gltf.scene import Scene
from robots.formats.model import Model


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
