"""A robot's mesh files, each read once, as parts in the mesh's own frame."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from robots.formats import limits
from robots.formats.assemble import parts_at_rest, standardize
from robots.formats.errors import LoadError, NoMeshError, quoted
from robots.formats.files import Reach
from robots.formats.model import Model, Part
from robots.formats.shading import with_normals
from robots.formats.urdf.document import Document
from robots.formats.urdf.packages import Packages, package_of
from robots.geometry.transforms import NO_TURN
from robots.rig.material import Material, Texture

MeshReader = Callable[[Path], Model]


class Meshes:
    def __init__(self, document: Document, path: Path, packages: Packages, read: MeshReader, model: Model) -> None:
        self._document, self._packages, self._read, self._model = document, packages, read, model
        self._reach = Reach(path)
        self._by_reference: dict[str, list[Part]] = {}
        self._by_path: dict[Path, list[Part]] = {}
        self._first_reference: dict[Path, str] = {}
        self._materials: dict[tuple[object, ...], Material] = {}
        self._textures: dict[tuple[object, ...], Texture] = {}
        self._pixels = 0

    def parts(self, mesh: Element) -> list[Part]:
        """Of a <mesh>, before its scale."""
        if (reference := self._document.text(mesh, "filename")) not in self._by_reference:
            shown = quoted(reference if len(reference) <= 200 else "..." + reference[-197:], 200)
            if (path := self._packages.find(reference)) is None:
                raise self._document.error(mesh, f"mesh {shown} {self._packages.why_not_found(reference)}")
            first = self._first_reference.setdefault(real := path.resolve(), reference)
            if len({package_of(first), package_of(reference)} - {""}) > 1:
                self._model.warn(f"{shown} and {quoted(first, 200)} lead to one file; a package may be missing")
            if real not in self._by_path:
                try:
                    self._by_path[real] = self._load(path)
                except LoadError as error:
                    raise self._document.error(mesh, f"mesh {error}") from error
            self._by_reference[reference] = self._by_path[real]
        return self._by_reference[reference]

    def _load(self, path: Path) -> list[Part]:
        with self._reach.imposed():
            model = self._read(path)
        model.turn = NO_TURN  # as in ROS, a mesh keeps its unit, and its axes are the link's whichever it calls up
        standardize(model)
        try:
            parts = parts_at_rest(model)
        except NoMeshError:
            parts = []
            model.warn("there are no triangles, so it is left out")
        self._model.add_notes_of(model)
        shared = {material: self._shared(material) for material in dict.fromkeys(part.material for part in parts)}
        return [with_normals(replace(part, material=shared[part.material])) for part in parts]

    def _shared(self, material: Material) -> Material:
        """One object for a material or texture that several files hold, since each texture costs a draw."""
        if texture := material.texture:
            key = (zlib.crc32(texture.pixels.tobytes()), *{**vars(texture), "pixels": None}.values())
            known = self._textures.setdefault(key, texture)
            if known is not texture and np.array_equal(known.pixels, texture.pixels):
                material = replace(material, texture=known)
            else:
                self._pixels += texture.pixels[..., 0].size
                limits.require_at_most(self._pixels, limits.TEXTURE_PIXELS, "pixels in all textures", texture.name)
        return self._materials.setdefault(tuple(vars(material).values()), material)
