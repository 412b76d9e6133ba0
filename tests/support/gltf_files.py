"""Small glTF files for the tests, built up piece by piece."""

import base64
import io
import json
import struct

import numpy as np
import PIL.Image

from robots.formats.loading import load_quietly

TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
QUAD = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)]
QUARTER_TURN = [0, 0, 0.5**0.5, 0.5**0.5]  # about +Z
COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Gltf:
    """`json` is the document, for a test to change, and `binary` its one buffer. Methods return indices."""

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}}
        self.binary = bytearray()

    def add(self, table, **members):
        self.json.setdefault(table, []).append(members)
        return len(self.json[table]) - 1

    def view(self, content, **members):
        start = len(self.binary)
        self.binary += content + bytes(-len(content) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(content), **members)

    def accessor(self, values, dtype="f4", **members):
        rows = np.asarray(values).astype("<" + dtype).reshape(len(values), -1)
        layout = {"componentType": COMPONENTS[dtype], "count": len(rows), "type": _TYPES[rows.shape[1]]}
        return self.add("accessors", bufferView=self.view(rows.tobytes()), **layout | members)

    def mesh(self, positions=TRIANGLE, indices=None, **members):
        """Members in capitals are attributes, as values or an accessor's index; the rest go on the primitive."""
        attributes = {name: members.pop(name) for name in list(members) if name.isupper()} | {"POSITION": positions}
        for name, values in attributes.items():
            if not isinstance(values, int):
                attributes[name] = self.accessor(values, "u2" if name.startswith("JOINTS") else "f4")
        if indices is not None:
            members["indices"] = self.accessor(indices, "u4")
        return self.add("meshes", primitives=[{"attributes": attributes, **members}])

    def shape(self, *arguments, **members):
        """A node with a new mesh."""
        return self.add("nodes", mesh=self.mesh(*arguments, **members))

    def skin(self, joints, origins=None):
        """`origins` are where the joints are in the bind pose."""
        if origins is None:
            return self.add("skins", joints=joints)
        binds = [translation(-np.array(origin)) for origin in origins]
        return self.add("skins", joints=joints, inverseBindMatrices=self.accessor(binds))

    def texture(self, pixels, kind="PNG", **members):
        image = self.add("images", bufferView=self.view(image_bytes(pixels, kind)), mimeType=f"image/{kind.lower()}")
        return self.add("textures", source=image, **members)

    def clip(self, name, *channels):
        """Each channel is (node, path, times, values), and then an interpolation if not the default."""
        samplers = [
            {"input": self.accessor(times), "output": values if isinstance(values, int) else self.accessor(values)}
            | ({"interpolation": kind[0]} if kind else {})
            for _, _, times, values, *kind in channels
        ]
        targets = [
            {"sampler": i, "target": {"node": node, "path": path}} for i, (node, path, *_) in enumerate(channels)
        ]
        return self.add("animations", name=name, samplers=samplers, channels=targets)

    def text(self, uri=None):
        """As a .gltf, whose buffer is a data URI unless `uri` names a file."""
        buffer = {"byteLength": len(self.binary), "uri": uri or data_uri(self.binary)}
        return json.dumps({"buffers": [buffer]} | self.json, indent=1, ensure_ascii=False)

    def glb(self):
        text = json.dumps({"buffers": [{"byteLength": len(self.binary)}]} | self.json).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def write(self, folder, name="hero.glb"):
        (folder / name).write_bytes(self.glb() if name.endswith(".glb") else self.text().encode())
        return folder / name

    def load(self, folder):
        """The rig, whose `notes` hold the warnings too."""
        return load_quietly(self.write(folder))[0]


def translation(offset):
    """A matrix in glTF's order."""
    return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *map(float, offset), 1]


def data_uri(content):
    return "data:application/octet-stream;base64," + base64.b64encode(content).decode()


def image_bytes(pixels, kind="PNG"):
    stream = io.BytesIO()
    PIL.Image.fromarray(np.array(pixels, np.uint8)).save(stream, kind, lossless=True)
    return stream.getvalue()


def corners(rig, clip=None, time=0.0):
    """(3T, 3) each triangle's corners, in the file's order."""
    return rig.vertices(clip, time)[rig.mesh.triangles].reshape(-1, 3)


def arm():
    """A triangle whose last corner, at (0, 2, 0), follows an elbow at (0, 1, 0). The clip `bend` turns it."""
    file = Gltf()
    file.add("nodes", name="shoulder", children=[1])
    file.add("nodes", name="elbow", translation=[0, 1, 0])
    joints, weights = [(0, 0, 0, 0), (0, 0, 0, 0), (1, 0, 0, 0)], [(1, 0, 0, 0)] * 3
    mesh = file.mesh([(0, 0, 0), (1, 0, 0), (0, 2, 0)], [0, 1, 2], JOINTS_0=joints, WEIGHTS_0=weights)
    file.add("nodes", name="sleeve", mesh=mesh, skin=file.skin([0, 1], [(0, 0, 0), (0, 1, 0)]))
    file.clip("bend", (1, "rotation", [0, 1], [(0, 0, 0, 1), QUARTER_TURN]))
    return file


def everything():
    """The arm, with a prop and clips that use most of what is read."""
    file = arm()
    sampler = file.add("samplers", wrapS=33071, wrapT=33648, magFilter=9728)
    info = {
        "index": file.texture([[(255, 0, 0, 255), (0, 255, 0, 0)]], sampler=sampler),
        "texCoord": 0,
        "extensions": {"KHR_texture_transform": {"offset": [0.5, 0], "rotation": 1, "scale": [2, 2]}},
    }
    surface = {"baseColorFactor": [1, 1, 1, 0.8], "baseColorTexture": info, "roughnessFactor": 0.5}
    glass = file.add("materials", pbrMetallicRoughness=surface, alphaMode="BLEND", emissiveFactor=[0.1, 0, 0])
    changes = {
        "count": 1,
        "indices": {"bufferView": file.view(b"\2"), "componentType": COMPONENTS["u1"]},
        "values": {"bufferView": file.view(np.ones(3, "<f4").tobytes())},
    }
    bulge = file.add("accessors", componentType=COMPONENTS["f4"], count=4, type="VEC3", sparse=changes)
    mesh = file.mesh(
        QUAD,
        mode=5,
        material=glass,
        targets=[{"POSITION": bulge}],
        NORMAL=[(0, 0, 1)] * 4,
        TEXCOORD_0=np.array(QUAD)[:, :2],
        COLOR_0=file.accessor([(255, 128, 0, 255)] * 4, "u1", normalized=True),
    )
    copies = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": file.accessor([(0, 0, 0), (0, 0, 1)])}}}
    prop = file.add("nodes", name="prop", mesh=mesh, weights=[0.5], matrix=translation((0, 1, 0)), extensions=copies)
    file.json["nodes"][1]["children"] = [prop]
    file.json |= {"scene": 0, "scenes": [{"nodes": [0, 2]}], "extensionsUsed": ["KHR_texture_transform"]}
    file.clip(
        "hop",
        (0, "translation", [0, 1], [(0, 0, 0), (0, 0, 0), (0, 1, 0), (0, 0, 0), (0, 0.1, 0), (0, 0, 0)], "CUBICSPLINE"),
        (prop, "scale", [0, 0.5], [(1, 1, 1), (2, 2, 2)], "STEP"),
        (prop, "weights", [0, 1], [0, 1]),
    )
    return file
