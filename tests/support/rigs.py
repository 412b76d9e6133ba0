"""Small rigs built in memory, each with one awkward property, and crowds to draw them in."""

import numpy as np

import robots
from robots.animation.clip import Clip
from robots.animation.curve import Curve, Interpolation
from robots.animation.tracks import TrsTrack
from robots.formats.assemble import assemble, standardize
from robots.formats.model import Model, Node, Part, Skin
from robots.geometry.transforms import compose
from robots.rig.material import Material

_BOX_FACES = [(0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)]


def node(name, parent, offset=(0, 0, 0), scale=(1, 1, 1)):
    trs = np.array([*offset, 0, 0, 0, 1, *scale], float)
    return Node(name, parent, compose(trs), trs)


def box(bone, low, high):
    corners = np.where((np.arange(8)[:, None] >> np.arange(3)) & 1, high, low).astype(float)
    triangles = np.array(_BOX_FACES)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return Part(bone, corners, triangles, Material(), normals=corners - corners.mean(0))


def keys(values, kind=Interpolation.LINEAR, *, quaternion=False):
    """Evenly spaced keys over one second."""
    return Curve.of(np.linspace(0, 1, len(values)), np.array(values, float), kind, quaternion=quaternion)


def turns(axis, angles, kind=Interpolation.LINEAR):
    halves = np.array(angles)[:, None] / 2
    return keys(np.hstack([np.sin(halves) * np.eye(3)[axis], np.cos(halves)]), kind, quaternion=True)


def build(nodes, parts, clips=None):
    """`clips` maps a name to {node: {"translation" | "rotation" | "scale": curve}}. Each lasts a second."""
    made = [
        Clip(name, 1.0, {bone: TrsTrack(nodes[bone].trs, **curves) for bone, curves in tracks.items()})
        for name, tracks in (clips or {}).items()
    ]
    model = Model("synthetic", nodes, parts, made)
    standardize(model)
    return assemble(model, "synthetic", lambda *_: None)


def chain(bones=3, scale=(1, 1, 1), weights=1):
    """A column of boxes about 2 m tall. `scale` is the second bone's; `weights` bones share each vertex."""
    length, bend = 2 / bones, 1.5 / bones
    nodes = [node(f"bone{k}", k - 1, (0, length * (k > 0), 0), scale if k == 1 else (1, 1, 1)) for k in range(bones)]
    parts = [box(k, (-0.1, 0, -0.15), (0.3, length, 0.15)) for k in range(bones)]
    if weights > 1:
        for part in parts:
            binds = np.tile(np.eye(4), (bones, 1, 1))
            binds[:, 1, 3] = (part.node - np.arange(bones)) * length
            joints = np.tile((part.node + np.arange(weights)) % bones, (8, 1))
            part.skin = Skin(np.arange(bones), binds, joints, np.tile(np.linspace(1, 0.8, weights), (8, 1)))
    every = range(bones)
    clips = {
        "bend": {k: {"rotation": turns(2, [0, bend, 0])} for k in every},
        "bow": {k: {"rotation": turns(0, [bend, -bend, bend])} for k in every},
        "tick": {k: {"rotation": turns(2, [0, -bend, bend], Interpolation.STEP)} for k in every},
        "swell": {1: {"scale": keys(np.array([(1, 1, 1), (2, 0.5, 1.3), (1, 1, 1)]) * scale)}},
        "travel": {0: {"translation": keys([(0, 0, 0), (3, 0.2, 6)])}},
    }
    return build(nodes, parts, clips)


def card(material, u=(0, 1)):
    """A 2 m square facing +Z and centred on the origin, with a texture upright on it, from and to `u`."""
    corners = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], float)
    part = Part(0, corners, np.array([[0, 1, 2], [0, 2, 3]]), material, uvs=corners[:, :2] * (0.5, -0.5) + 0.5)
    part.uvs[:, 0] = np.interp(part.uvs[:, 0], (0, 1), u)
    return build([node("card", -1)], [part])


def crowd_at(rig, positions=((0, 0, 0),), **appearance):
    crowd = robots.Crowd(rig)
    crowd.spawn(positions, **appearance)
    return crowd


def field(rig, side, clips=("walk",), spacing=2.0):
    """`side` x `side` robots around the origin, with mixed headings, tints and phases."""
    count, random = side * side, np.random.default_rng(side)
    positions = np.zeros((count, 3))
    positions[:, ::2] = (np.indices((side, side)).reshape(2, -1).T - (side - 1) / 2) * spacing
    crowd = crowd_at(rig, positions, headings=random.uniform(0, 7, count), colors=random.uniform(0.2, 1, (count, 3)))
    for first, clip in enumerate(clips):
        ids = np.arange(first, count, len(clips))
        crowd.play_animation(clip, 0, ids=ids, start=random.uniform(0, 3, len(ids)))
    return crowd
