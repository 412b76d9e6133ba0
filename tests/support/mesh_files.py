"""Small OBJ, STL and PLY files."""

import struct

import numpy as np

# An L of area 3. A fan from its first corner would cover the notch too.
L_SHAPE = [(2, 0), (2, 1), (1, 1), (1, 2), (0, 2), (0, 0)]


def stl_text(corners, name="part"):
    facets = "".join(
        "facet normal 0 0 0\n outer loop\n"
        + "".join(f"  vertex {x} {y} {z}\n" for x, y, z in triangle)
        + " endloop\nendfacet\n"
        for triangle in corners
    )
    return f"solid {name}\n{facets}endsolid {name}\n"


def stl_binary(corners, header=b"solid, though binary"):
    records = (struct.pack("<12fH", 0, 0, 0, *np.ravel(triangle), 0) for triangle in corners)
    return header.ljust(80) + struct.pack("<I", len(corners)) + b"".join(records)


def ply(vertices, faces, encoding="ascii", *, properties="x y z", face_colors=None, comment=""):
    """`properties` names the columns of `vertices`. Colours are bytes, and the rest are floats."""
    types = {name: "uchar" if name in ("red", "green", "blue") else "float" for name in properties.split()}
    header = ["ply", f"format {encoding} 1.0", f"comment {comment}", f"element vertex {len(vertices)}"]
    header += [f"property {kind} {name}" for name, kind in types.items()]
    header += [f"element face {len(faces)}", "property list uchar int vertex_indices"]
    header += [f"property uchar {name}" for name in ("red", "green", "blue") if face_colors]
    rows = [("".join("B" if kind == "uchar" else "f" for kind in types.values()), vertex) for vertex in vertices]
    for face, color in zip(faces, face_colors or [()] * len(faces), strict=True):
        rows.append((f"B{len(face)}i{len(color)}B", (len(face), *face, *color)))
    if encoding == "ascii":
        body = "".join(" ".join(map(str, values)) + "\n" for _, values in rows).encode()
    else:
        body = b"".join(struct.pack("<>"["big" in encoding] + layout, *values) for layout, values in rows)
    return "\n".join([*header, "end_header\n"]).encode() + body


def write(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def area(prop):
    a, b, c = prop.mesh.positions[prop.mesh.triangles.T]
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2
