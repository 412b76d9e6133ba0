"""A skinned figure and its clips as binary glTF. A kit cannot hold one, because its parts are rigid."""

import json
import struct
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .figure import ROOT, Bone, joint_position
from .rotations import to_quaternions
from .skin import Surface
from .take import RATE, Take

Json = dict[str, Any]

_COMPONENTS = {"u1": 5121, "<u2": 5123, "<f4": 5126}
_TYPES = {(): "SCALAR", (3,): "VEC3", (4,): "VEC4", (4, 4): "MAT4"}
_ROUGHNESS = 0.75


class _Buffer:
    def __init__(self) -> None:
        self.data = b""
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def add(self, values: ArrayLike, dtype: str = "<f4", *, bounds: bool = False) -> int:
        """The index of a new accessor. Rounding keeps a machine's last digits out of the file, so builds repeat."""
        array = (np.round(np.asarray(values), 6) + 0).astype(dtype)
        accessor = {"bufferView": len(self.views), "componentType": _COMPONENTS[dtype], "count": len(array)}
        rows = array.reshape(len(array), -1)
        limits = {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()} if bounds else {}
        self.accessors.append({**accessor, "type": _TYPES[array.shape[1:]], **limits})
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": array.nbytes})
        self.data += _padded(array.tobytes(), b"\0")
        return len(self.accessors) - 1


def _padded(data: bytes, filler: bytes) -> bytes:
    return data + filler * (-len(data) % 4)


def _primitive(buffer: _Buffer, bones: list[str], surfaces: list[Surface]) -> Json:
    solids = [surface.solid for surface in surfaces]
    firsts = np.cumsum([0, *(len(solid.points) for solid in solids)])
    shares = np.zeros((firsts[-1], len(bones)))
    for surface, first in zip(surfaces, firsts, strict=False):
        for bone, weights in surface.weights.items():
            shares[first : first + len(weights), bones.index(bone)] = weights.round(4)
    joints = np.argsort(-shares, axis=1, kind="stable")[:, :4]
    weights = np.take_along_axis(shares, joints, axis=1)
    attributes = {
        "POSITION": buffer.add(np.concatenate([solid.points for solid in solids]), bounds=True),
        "NORMAL": buffer.add(np.concatenate([solid.normals for solid in solids])),
        "JOINTS_0": buffer.add(joints * (weights > 0), "u1"),
        "WEIGHTS_0": buffer.add(weights / weights.sum(axis=1, keepdims=True)),
    }
    triangles = np.concatenate([solid.triangles + first for solid, first in zip(solids, firsts, strict=False)])
    return {"attributes": attributes, "indices": buffer.add(triangles.ravel(), "<u2")}


def _animation(buffer: _Buffer, name: str, take: Take) -> Json:
    times = buffer.add(take.frames / RATE, bounds=True)
    tracks = [(0, "translation", take.figure.bones[ROOT].offset + take.shift)]
    tracks += [(node, "rotation", to_quaternions(angles)) for node, angles in enumerate(take.angles.values())]
    return {
        "name": name,
        "samplers": [{"input": times, "output": buffer.add(values)} for _, _, values in tracks],
        "channels": [
            {"sampler": i, "target": {"node": node, "path": path}} for i, (node, path, _) in enumerate(tracks)
        ],
    }


def _node(name: str, bones: dict[str, Bone]) -> Json:
    node = {"name": name, "translation": (bones[name].offset.round(6) + 0).tolist()}
    children = [index for index, bone in enumerate(bones.values()) if bone.parent == name]
    return node | {"children": children} if children else node


def glb_bytes(name: str, bones: dict[str, Bone], surfaces: list[Surface], clips: dict[str, Take]) -> bytes:
    buffer = _Buffer()
    finishes = list(dict.fromkeys(surface.finish for surface in surfaces))
    primitives = [
        _primitive(buffer, list(bones), [each for each in surfaces if each.finish == finish]) | {"material": index}
        for index, finish in enumerate(finishes)
    ]
    inverse_binds = np.tile(np.eye(4), (len(bones), 1, 1))
    inverse_binds[:, 3, :3] = [-joint_position(bones, bone) for bone in bones]  # glTF stores matrices by column
    matt = {"metallicFactor": 0, "roughnessFactor": _ROUGHNESS}
    document = {
        "asset": {"version": "2.0", "generator": "python -m assets.builder"},
        "scene": 0,
        "scenes": [{"nodes": [0, len(bones)]}],
        "nodes": [*(_node(bone, bones) for bone in bones), {"name": name, "mesh": 0, "skin": 0}],
        "meshes": [{"name": name, "primitives": primitives}],
        "materials": [
            {"name": finish.name, "pbrMetallicRoughness": {"baseColorFactor": [*[finish.grey] * 3, 1], **matt}}
            for finish in finishes
        ],
        "skins": [{"joints": list(range(len(bones))), "inverseBindMatrices": buffer.add(inverse_binds)}],
        "animations": [_animation(buffer, clip, take) for clip, take in clips.items()],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = _padded(json.dumps(document, separators=(",", ":")).encode(), b" ")
    chunks = (
        struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer.data), b"BIN") + buffer.data
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
