"""DirectX .x files in every encoding, from one description.

A block is a list: its template, its name, then ints, floats, strings and blocks. A reference has no template.
"""

import io
import itertools
import struct
import zlib

import numpy as np
import PIL.Image

import robots

ENCODINGS = ("txt ", "bin ", "tzip", "bzip")
CORNERS = np.array([(0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)], float)
MIRRORED = CORNERS * (1, 1, -1)


def floats(values):
    return np.ravel(values).astype(float).tolist()


def shift(x=0, y=0, z=0):
    return floats([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1])


def reference(name):
    return ["", name]


def frame(name, *children, matrix=None):
    return ["Frame", name, ["FrameTransformMatrix", "", *floats(matrix or shift())], *children]


def face_list(faces):
    return [len(faces), *(int(value) for face in faces for value in (len(face), *face))]


def mesh(*children, name="", positions=CORNERS, faces=((0, 1, 2, 3),)):
    return ["Mesh", name, len(positions), *floats(positions), *face_list(faces), *children]


def uvs(values=CORNERS[:, :2]):
    return ["MeshTextureCoords", "", len(values), *floats(values)]


def normals(values, faces=((0, 0, 0, 0),)):
    return ["MeshNormals", "", len(values), *floats(values), *face_list(faces)]


def vertex_colors(colors):
    """`colors` is RGBA by vertex."""
    return ["MeshVertexColors", "", len(colors), *(x for vertex in colors for x in (vertex, *floats(colors[vertex])))]


def material(name="paint", color=(1, 1, 1, 1), texture=None):
    files = [] if texture is None else [["TextureFilename", "", texture]]
    return ["Material", name, *floats([*color, 8, 0, 0, 0, 0, 0, 0]), *files]


def materials(*entries, faces=(0,)):
    return ["MeshMaterialList", "", len(entries), len(faces), *faces, *entries]


def weights(bone, amounts, offset=None):
    """`amounts` is weights by vertex."""
    return ["SkinWeights", "", bone, len(amounts), *amounts, *floats(list(amounts.values())), *(offset or shift())]


def keys(kind, values):
    """`values` is by tick."""
    rows = (x for tick, value in values.items() for x in (tick, len(value), *floats(value)))
    return ["AnimationKey", "", kind, len(values), *rows]


def animation(target, *children):
    return ["Animation", "", reference(target), *children]


def clip(name, *animations):
    return ["AnimationSet", name, *animations]


def rate(ticks):
    return ["AnimTicksPerSecond", "", ticks]


def character():
    """A textured square whose top edge follows an arm, which moves 2 along the file's Z in a second."""
    skin = weights("root", {0: 1, 1: 1}), weights("arm", {2: 1, 3: 1}, shift(y=-1))
    painted = normals([(0, 0, 1)]), uvs(), vertex_colors({0: (1, 0, 0, 1)}), materials(reference("paint"))
    moves = keys(2, {0: (0, 1, 0), 10: (0, 1, 2)}), keys(0, {0: (1, 0, 0, 0)}), keys(1, {0: (1, 1, 1)})
    return [
        rate(10),
        material(texture="skin.png"),
        mesh(*painted, *skin, name="body"),
        frame("root", frame("arm", matrix=shift(y=1)), reference("body")),
        clip("wave", animation("arm", *moves), animation("root", keys(4, {0: shift()}))),
    ]


def encode(blocks, encoding="txt ", bits=32, chunk=2**15):
    if encoding in ("txt ", "tzip"):
        body = ("\n" + _TEXT_TEMPLATE + "".join(map(_text, blocks))).encode()
    else:
        body = _BINARY_TEMPLATE + b"".join(_binary(block, bits) for block in blocks)
    return f"xof 0303{encoding}00{bits}".encode() + (mszip(body, chunk) if "zip" in encoding else body)


def mszip(body, chunk=2**15):
    pieces = [struct.pack("<I", len(body) + 16)]
    for start in range(0, len(body), chunk):
        deflater = zlib.compressobj(wbits=-15, zdict=body[max(start - 2**15, 0) : start])
        deflated = deflater.compress(piece := body[start : start + chunk]) + deflater.flush()
        pieces.append(struct.pack("<HH", len(piece), len(deflated) + 2) + b"CK" + deflated)
    return b"".join(pieces)


def write(path, content, *options):
    """`content` is blocks, text or bytes."""
    data = encode(content, *options) if isinstance(content, list) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def load(folder, content, *options):
    return robots.load(write(folder / "hero.x", content, *options))


def image_bytes(pixels=(((255, 0, 0),), ((0, 0, 255),)), kind="PNG", **options):
    PIL.Image.fromarray(np.array(pixels, np.uint8)).save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def _text(block):
    kind, name, *items = block
    if not kind:
        return f"{{ {name} }}\n"
    words = (_text(x) if isinstance(x, list) else f'"{x}";' if isinstance(x, str) else f"{x};" for x in items)
    return f"{kind} {name} {{\n{' '.join(words)}\n}}\n"


def _tokens(*tokens):
    return struct.pack(f"<{len(tokens)}H", *tokens)


def _record(token, text):
    return struct.pack("<HI", token, len(text.encode())) + text.encode()


def _binary(block, bits):
    kind, name, *items = block
    if not kind:
        return _tokens(10) + _record(1, name) + _tokens(11)
    pieces = [_record(1, kind), _record(1, name) if name else b"", _tokens(10)]
    for group, values in ((group, list(values)) for group, values in itertools.groupby(items, type)):
        if group in (int, float):
            token, stored = (6, "<u4") if group is int else (7, f"<f{bits // 8}")
            pieces.append(struct.pack("<HI", token, len(values)) + np.array(values).astype(stored).tobytes())
        else:
            pieces += [_record(2, value) + _tokens(20) if group is str else _binary(value, bits) for value in values]
    return b"".join(pieces) + _tokens(11)


_TEXT_TEMPLATE = "template Row {\n <01234567-89ab-cdef-0123-456789abcdef>\n array FLOAT cells[4];\n [...]\n}\n"
_BINARY_TEMPLATE = b"".join(
    [
        *(_tokens(31), _record(1, "Row"), _tokens(10, 5), bytes(range(16)), _tokens(52, 42), _record(1, "cells")),
        *(_tokens(14, 3, 4, 0, 15, 20), _tokens(14, 18, 18, 18, 15, 11)),
    ]
)
