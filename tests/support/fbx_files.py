"""A small FBX writer. A record is a list: its name, its values, and then the records inside it."""

import base64
import io
import struct
import zlib

import numpy as np
import PIL.Image

import robots

TICKS = 46_186_158_000
CONSTANT, LINEAR, CUBIC, NEXT, AUTO, TCB, USER, WEIGHTED = 0x2, 0x4, 0x8, 0x100, 0x100, 0x200, 0x400, 0x3000000
TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 2, 0)]
ENCODINGS = ("binary", "wide", "ascii")
_ARRAY_CODES = {"float64": b"d", "float32": b"f", "int64": b"l", "int32": b"i"}


def properties(values):
    """An underscore in a name stands for a space, unless the name has a bar."""
    records = []
    for name, value in values.items():
        listed = [value] if isinstance(value, str | int) else np.ravel(value).astype(float).tolist()
        records.append(["P", name if "|" in name else name.replace("_", " "), "", "", "", *listed])
    return ["Properties70", *records]


def floats(values):
    return np.ravel(values).astype(float)


def integers(values):
    return np.ravel(values).astype(np.int32)


def layer_element(kind, mapping, values, indices=None, name="", number=0):
    data, index = {"UV": ("UV", "UVIndex"), "Color": ("Colors", "ColorIndex")}.get(kind, (f"{kind}s", f"{kind}sIndex"))
    record = [f"LayerElement{kind}", number, ["Name", name], ["MappingInformationType", mapping]]
    record.append(["ReferenceInformationType", "Direct" if indices is None else "IndexToDirect"])
    record.append([data, integers(values) if kind == "Material" else floats(values)])
    return record + ([] if indices is None else [[index, integers(indices)]])


def png(pixels):
    file = io.BytesIO()
    PIL.Image.fromarray(np.array(pixels, np.uint8)).save(file, "PNG")
    return file.getvalue()


class File:
    """In metres unless the settings say otherwise. Each method that adds an object returns its id."""

    def __init__(self, creator="FBX SDK", **settings):
        self.creator, self.settings = creator, {"UnitScaleFactor": 100.0} | settings
        self.objects, self.connections, self.templates, self.sections = [], [], {}, []

    def add(self, kind, name, subkind, *records, to=None, feeds=None, **values):
        number = 1000 + len(self.objects)
        self.objects.append([kind, number, (kind, name), subkind, properties(values), *records])
        if to is not None:
            self.connect(number, to, feeds)
        return number

    def connect(self, source, target, feeds=None):
        self.connections.append(["C", "OP", source, target, feeds] if feeds else ["C", "OO", source, target])

    def node(self, name, parent=0, subkind="LimbNode", **values):
        return self.add("Model", name, subkind, to=parent, **values)

    def mesh(self, node, *elements, vertices=TRIANGLE, polygons=((0, 1, 2),)):
        corners = [vertex for polygon in polygons for vertex in (*polygon[:-1], ~polygon[-1])]
        arrays = ["Vertices", floats(vertices)], ["PolygonVertexIndex", integers(corners)]
        return self.add("Geometry", "", "Mesh", *arrays, *elements, to=node)

    def skin(self, mesh, *clusters):
        """Each cluster is a bone, its weights by vertex, and its matrices by name."""
        skin = self.add("Deformer", "", "Skin", to=mesh)
        for bone, weights, matrices in clusters:
            records = [["Indexes", integers([*weights])], ["Weights", floats([*weights.values()])]]
            records += [[name, floats(np.transpose(matrix))] for name, matrix in matrices.items()]
            self.connect(bone, self.add("Deformer", "", "Cluster", *records, to=skin))

    def material(self, node, name="paint", shading="phong", **values):
        return self.add("Material", name, "", ["ShadingModel", shading], to=node, **values)

    def texture(self, material, slot, file_name, content=None, **values):
        texture = self.add("Texture", "", "", ["RelativeFilename", file_name], to=material, feeds=slot, **values)
        embedded = [["Content", content]] if content else []
        self.add("Video", "", "Clip", ["RelativeFilename", file_name], *embedded, to=texture)
        return texture

    def take(self, name="wave", start=0, stop=1):
        """The stack and its base layer."""
        stack = self.add("AnimationStack", name, "", LocalStart=round(start * TICKS), LocalStop=round(stop * TICKS))
        return stack, self.add("AnimationLayer", "", "", to=stack)

    def animate(self, layer, target, name, *extras, held=(), **axes):
        """Each axis is {seconds: value}, or that with flags and rows of tangent data: one for all, or one a key."""
        defaults = {f"d|{axis}": float(value) for axis, value in zip("XYZ", held, strict=False)}
        group = self.add("AnimationCurveNode", "", "", to=layer, **defaults)
        self.connect(group, target, name)
        for axis, keys in axes.items():
            keys, flags, data = keys if isinstance(keys, tuple) else (keys, LINEAR, [(0, 0, 0, 0)])
            records = (
                ["KeyTime", np.round(np.array([*keys], float) * TICKS).astype(np.int64)],
                ["KeyValueFloat", np.array([*keys.values()], np.float32)],
                ["KeyAttrFlags", integers([flags] * len(data))],
                ["KeyAttrDataFloat", np.ravel(data).astype(np.float32)],
                ["KeyAttrRefCount", integers([len(keys) // len(data)] * len(data))],
            )
            self.add("AnimationCurve", "", "", *records, *extras, to=group, feeds=f"d|{axis}")

    def records(self, version=7400):
        templates = [["ObjectType", k, ["PropertyTemplate", "", properties(v)]] for k, v in self.templates.items()]
        return [
            ["FBXHeaderExtension", ["FBXVersion", version], ["Creator", self.creator]],
            ["GlobalSettings", properties(self.settings)],
            ["Definitions", *templates],
            ["Objects", *self.objects],
            ["Connections", *self.connections],
            *self.sections,
        ]

    def write(self, path, encoding="binary"):
        path.write_bytes(encode(self.records(), encoding))
        return path

    def load(self, folder, *clip_files, encoding="binary"):
        return robots.load(self.write(folder / "hero.fbx", encoding), *clip_files)


def character():
    """A textured, skinned triangle on two bones, with a take of two layers."""
    file = File()
    root = file.node("root", Lcl_Translation=(0, 1, 0), PreRotation=(0, 30, 0), RotationActive=1)
    arm = file.node("arm", root, Lcl_Translation=(1, 0, 0), InheritType=2)
    body = file.node("body", subkind="Mesh")
    uvs, normals = layer_element("UV", "ByPolygonVertex", np.eye(2), [0, 1, 1]), [(0, 0, 1)]
    mesh = file.mesh(body, uvs, layer_element("Normal", "AllSame", normals), layer_element("Material", "AllSame", [0]))
    file.skin(mesh, (root, {0: 1, 1: 0.5}, {"Transform": np.eye(4)}), (arm, {1: 0.5, 2: 1}, {}))
    channel = file.add("Deformer", "", "BlendShapeChannel", DeformPercent=50.0)
    file.connect(channel, file.add("Deformer", "", "BlendShape", to=mesh))
    file.add("Geometry", "", "Shape", ["Indexes", integers([2])], ["Vertices", floats((0, 1, 0))], to=channel)
    file.texture(file.material(body), "DiffuseColor", "skin.png", png([[(200, 0, 0)]]))
    stack, layer = file.take()
    cycling = ["Post-Extrapolation", ["Type", ord("M")], ["Repetition", -1]]
    file.animate(layer, arm, "Lcl Rotation", cycling, Z=({0: 0, 0.3: 20, 0.6: 5}, CUBIC | USER, [(9, 5, 0, 0)]))
    file.animate(layer, root, "Lcl Scaling", X={0: 1, 1: 1.2})
    file.animate(file.add("AnimationLayer", "", "", to=stack, Weight=50.0), arm, "Lcl Rotation", X={0: 0, 1: 9})
    return file


def encode(records, encoding, version=None):
    if encoding == "ascii":
        return "".join(["; FBX 7.4.0 project file\n", *map(_text, records)]).encode()
    version = version or (7500 if encoding == "wide" else 7400)
    out = bytearray(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", version))
    _pack(records, struct.Struct("<QQQB" if encoding == "wide" else "<IIIB"), out)
    return bytes(out)


def _split(record):
    items = record[1:]
    return [v for v in items if not isinstance(v, list)], [v for v in items if isinstance(v, list)]


def _pack(records, header, out):
    for record in records:
        values, children = _split(record)
        start, packed = len(out), b"".join(map(_binary_value, values))
        out += bytes(header.size) + record[0].encode() + packed
        if children:
            _pack(children, header, out)
        header.pack_into(out, start, len(out), len(values), len(packed), len(record[0]))
    out += bytes(header.size)


def _binary_value(value):
    if isinstance(value, np.ndarray):
        deflated = value.size > 4
        data = zlib.compress(value.tobytes(), 1) if deflated else value.tobytes()
        return _ARRAY_CODES[value.dtype.name] + struct.pack("<III", value.size, deflated, len(data)) + data
    if isinstance(value, int | float):
        return b"L" + struct.pack("<q", value) if isinstance(value, int) else b"D" + struct.pack("<d", value)
    value = f"{value[1]}\0\1{value[0]}" if isinstance(value, tuple) else value
    code, data = (b"R", value) if isinstance(value, bytes) else (b"S", value.encode())
    return code + struct.pack("<I", len(data)) + data


def _text(record):
    values, children = _split(record)
    if record[0] == "KeyAttrDataFloat":
        values = [v.view(np.int32) if getattr(v, "dtype", None) == np.float32 else v for v in values]
    body = " {\n" + "".join(map(_text, children)) + "}" if children or not values else ""
    return f"{record[0]}: {', '.join(map(_text_value, values))}{body}\n"


def _text_value(value):
    if isinstance(value, np.ndarray):
        return f"*{value.size} {{\n\ta: {','.join(map(str, value.tolist()))}\n}}"
    if isinstance(value, bytes):
        return f',\n "{base64.b64encode(value).decode()}"'
    value = "::".join(value) if isinstance(value, tuple) else value
    return '"' + value.replace('"', "&quot;") + '"' if isinstance(value, str) else repr(value)
