"""Wavefront OBJ meshes.

trimesh's reader is not used, because it misreads common files without a word: it counts negative indices from the end
of the file, fills in concave faces, skips indented lines, and drops a texture that it cannot open.
"""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from robots.formats import limits
from robots.formats.errors import LoadError, quoted
from robots.formats.files import decode
from robots.formats.model import Model, Node, Part
from robots.formats.mtl import MaterialLibrary
from robots.formats.numbers import parse_floats, unit_colors
from robots.formats.polygons import polygon_part, triangle_count
from robots.geometry.arrays import Floats, Indices

_ELEMENTS = {"v": "vertex", "vt": "texture coordinate", "vn": "normal"}


class _Statements:
    """A file's lines, by their first word."""

    def __init__(self, data: bytes, source: str) -> None:
        self.source = source
        text = re.sub(r"\\\n", " ", decode(data)) + "\n"
        self.lines: dict[str, list[str]] = defaultdict(list)  # what follows the keyword
        self.places: dict[str, list[int]] = defaultdict(list)  # the line numbers, from 1
        for number, line in enumerate(text.split("\n"), 1):
            if words := line.split(None, 1):
                keyword = words[0].lower()
                self.lines[keyword].append(words[1] if len(words) > 1 else "")
                self.places[keyword].append(number)

    def words(self, keyword: str) -> tuple[list[str], Indices]:
        """The words of all such lines in one list, without comments, and how many each line has."""
        lines = [line.partition("#")[0] for line in self.lines[keyword]]
        return " ".join(lines).split(), np.array([len(line.split()) for line in lines], np.int64)

    def table(self, keyword: str, fewest: int, columns: int) -> Floats:
        """(lines, columns) numbers, with NaN where a line has fewer."""
        words, counts = self.words(keyword)
        if len(short := np.flatnonzero(counts < fewest)):
            raise LoadError(f"{self.where(keyword, short[0])}: a {_ELEMENTS[keyword]} needs {fewest} numbers")
        if not words:
            return np.zeros((0, columns))
        try:
            values = parse_floats(words, self.source, finite=keyword == "v")
        except LoadError:  # go through the lines one by one, to say which is wrong
            for index, line in enumerate(self.lines[keyword]):
                parse_floats(line.partition("#")[0].split(), self.where(keyword, index), finite=keyword == "v")
            raise
        picks = (np.cumsum(counts) - counts)[:, None] + np.arange(columns)
        return np.where(np.arange(columns) < counts[:, None], values.take(picks, mode="clip"), np.nan)

    def where(self, keyword: str, index: int) -> str:
        return f"{self.source}, line {self.places[keyword][index]:,}"


def read_obj(path: Path, data: bytes, character: Model | None = None) -> Model:
    """OBJ names no unit or axis. It is taken as metres and Y up, which is how Blender and Maya write it."""
    model, file = Model(path.name, [Node(path.stem, -1)]), _Statements(data, path.name)
    words, sizes = file.words("f")
    limits.require_at_most(triangle_count(sizes), limits.TRIANGLES, "triangles", path.name)
    if file.lines["surf"]:
        model.warn("free-form surfaces are not read; export them as polygons")
    if not words:
        return model
    if len(short := np.flatnonzero(sizes < 3)):
        model.warn(f"faces with fewer than 3 corners are left out, first on line {file.places['f'][short[0]]:,}")
    vertices, face = file.table("v", 3, 6), np.repeat(np.arange(len(sizes)), sizes)
    vertex, uv, normal = _corner_indices(file, words, face)
    # A corner with no index has -1, which picks the row of zeros that is appended.
    uvs = np.nan_to_num(np.vstack([file.table("vt", 1, 2), np.zeros(2)]), posinf=0, neginf=0)
    normals = np.nan_to_num(np.vstack([file.table("vn", 3, 3), np.zeros(3)]), posinf=0, neginf=0)
    painted = ~np.isnan(vertices[:, 5])
    colors = unit_colors(np.where(painted[:, None], vertices[:, 3:], np.nan)) if painted.any() else None

    names = ["", *(name.strip() for name in file.lines["usemtl"])]
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    face_materials = np.array([numbers[name] for name in names])[
        np.searchsorted(file.places["usemtl"], file.places["f"])
    ]
    library = MaterialLibrary(path, file.lines["mtllib"], model)
    order = np.argsort(face_materials[face], kind="stable")
    names = list(numbers)
    for corners in np.split(order, np.flatnonzero(np.diff(face_materials[face[order]])) + 1):
        material, scale, offset = library.material(names[face_materials[face[corners[0]]]], painted=colors is not None)
        part = Part(0, vertices[vertex[corners], :3], np.zeros((0, 3), int), material)
        part.normals = normals[normal[corners]] if (normal[corners] >= 0).any() else None
        part.colors = None if colors is None else colors[vertex[corners]]
        if material.texture:
            part.uvs = (uvs[uv[corners]] * scale + offset) * (1, -1) + (0, 1)  # OBJ's v runs upward
            if (uv[corners] < 0).all():
                model.warn(f"the faces of material {quoted(material.name)} have no texture coordinates")
        model.parts.append(polygon_part(part, np.unique(face[corners], return_counts=True)[1], model))
    library.warn_of_undefined()
    return model


def _corner_indices(file: _Statements, words: list[str], face: Indices) -> list[Indices]:
    """Each corner's vertex, texture coordinate and normal, from words like `7`, `7/2`, `7//3` and `-1/-1/-1`."""
    slashes = np.array([word.count("/") for word in words])
    fields = [field or "0" for field in "/".join(words).split("/")]
    values = parse_floats(fields, f'{file.source}, an "f" line')
    first, lines = np.cumsum(slashes + 1) - slashes - 1, np.array(file.places["f"])
    found: list[Indices] = []
    for column, (keyword, what) in enumerate(_ELEMENTS.items()):
        written = np.where(slashes >= column, values.take(first + column, mode="clip"), 0)
        count, so_far = len(file.places[keyword]), np.searchsorted(file.places[keyword], lines)[face]
        if column and not count:  # exporters leave the indices in when they leave the normals out
            written[:] = 0
        indices = np.where(written < 0, so_far + written, written - 1)
        absent = (written == 0) & (column > 0)
        if len(bad := np.flatnonzero(~absent & ((indices < 0) | (indices >= count) | (indices % 1 != 0)))):
            where = file.where("f", face[bad[0]])
            raise LoadError(f"{where}: there is no {what} {written[bad[0]]:.12g}; the file has {count:,}")
        found.append(indices.astype(np.int64))
    return found
