"""Rigs that are one chain of bones, and random transforms to move them with."""

import numpy as np

from robots.animation.clip import Clip
from robots.animation.curve import Curve, Interpolation
from robots.animation.tracks import TrsTrack
from robots.formats.assemble import assemble, standardize
from robots.formats.model import Model, Node, Part
from robots.geometry.transforms import IDENTITY, normalized
from robots.rig.material import Material


def random_trs(random, count):
    scales = random.uniform(0.5, 1.5, (count, 3))
    return np.column_stack([random.normal(size=(count, 3)), normalized(random.normal(size=(count, 4))), scales])


def random_clip(random, name, bones, kind=Interpolation.LINEAR):
    tracks = {}
    for bone in range(bones):
        times, keys = np.sort(random.uniform(0, 1, 4)), random_trs(random, 4)
        rotation = Curve.of(times, keys[:, 3:7], kind, quaternion=True)
        tracks[bone] = TrsTrack(
            IDENTITY, Curve.of(times, keys[:, :3], kind), rotation, Curve.of(times, keys[:, 7:], kind)
        )
    return Clip(name, 1.0, tracks)


def root_clip(name, times, kind=Interpolation.LINEAR, **parts):
    """A clip that keys the root's `translation` or `scale`."""
    curves = {part: Curve.of(np.array(times, float), np.array(keys, float), kind) for part, keys in parts.items()}
    return Clip(name, float(times[-1]), {0: TrsTrack(IDENTITY, **curves)})


def chain_rig(*clips, bones=1):
    """Bones a metre apart, each with one triangle."""
    model = Model("chain", [Node(f"bone{bone}", bone - 1) for bone in range(bones)], clips=list(clips))
    for bone, node in enumerate(model.nodes):
        node.matrix[1, 3] = bone > 0
        model.parts.append(Part(bone, np.eye(3), np.array([[0, 1, 2]]), Material()))
    standardize(model)
    return assemble(model, "chain", lambda stage, share: None)
