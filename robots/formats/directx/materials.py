"""Materials and their textures."""

import re
from pathlib import Path

import numpy as np

from robots.formats.directx.blocks import Block, Cursor
from robots.formats.directx.document import Document, forgiving_cursor
from robots.formats.images import Images
from robots.formats.masks import hides_a_part
from robots.formats.model import Model
from robots.formats.numbers import require_indices
from robots.formats.phong import phong_roughness
from robots.formats.references import base_name
from robots.geometry.arrays import Indices
from robots.rig.material import Material, Texture, srgb_to_linear

_PLAIN = Material()
_UNDER_VERTEX_COLORS = Material(color=(1.0, 1.0, 1.0, 1.0))
_PIXEL_ART = 64  # pixels a side; a texture this small is taken for pixel art, and is not smoothed
_COLOR_MAP = re.compile("diffuse|albedo|colou?r|base", re.IGNORECASE)


class Materials:
    """The materials of one file, each read once."""

    def __init__(self, document: Document, path: Path, model: Model) -> None:
        self._document, self._model, self._images = document, model, Images(path, model)
        self._by_block: dict[Block, Material] = {}
        # A kit's files share textures, and the renderer draws all the triangles of one Texture together.
        self._textures = {id(texture.pixels): texture for part in model.parts if (texture := part.material.texture)}
        self._masks: dict[Texture, bool] = {}

    def of_faces(self, mesh: Block, face_count: int, colored: bool) -> tuple[list[Material], Indices]:
        """The materials that a mesh uses, and each face's index into them."""
        found = mesh.first("meshmateriallist")
        blocks = self._document.members(found, "material") if found else []
        if not found or not blocks:
            return [_UNDER_VERTEX_COLORS if colored else _PLAIN], np.zeros(face_count, int)
        cursor = Cursor(found)
        cursor.count("materials")
        chosen = require_indices(cursor.rows(1, "face materials")[:face_count, 0], len(blocks), found.where)
        # The last index stands for all the faces that follow.
        chosen = np.append(chosen, np.full(face_count - len(chosen), chosen[-1] if len(chosen) else 0))
        used, chosen = np.unique(chosen, return_inverse=True)
        for block in (blocks[index] for index in used):
            if block not in self._by_block:
                self._by_block[block] = self._read(block)
        return [self._by_block[blocks[index]] for index in used], chosen

    def _read(self, block: Block) -> Material:
        values = forgiving_cursor(block, self._model).take(11, "a material")
        color, glow = srgb_to_linear(values[:3]), srgb_to_linear(values[8:])
        if values[3] < 1:
            self._model.ignored.append(f"{block.where}: its transparency is left out")
        if texture := self._texture(block):
            # Modelling tools leave their default grey, or black, under a texture that replaces it.
            # Direct3D multiplies glow by the texture, whereas here it would wash the texture out.
            color, glow = np.ones(3) if np.ptp(values[:3]) < 0.01 else color, np.zeros(3)
        return Material(
            block.name or "unnamed",
            (float(color[0]), float(color[1]), float(color[2]), 1.0),
            texture,
            emissive=(float(glow[0]), float(glow[1]), float(glow[2])),
            roughness=phong_roughness(float(values[4]), float(values[5:8].max())),
            alpha_cutoff=0.5 if texture and self._is_mask(texture) else 0.0,
        )

    def _texture(self, material: Block) -> Texture | None:
        reference = self._texture_name(material).partition("*")[0].strip()  # MikuMikuDance adds `*reflection.sph`
        if not reference or (pixels := self._images.from_reference(reference)) is None:
            return None
        name, smooth = base_name(reference), max(pixels.shape) > _PIXEL_ART
        return self._textures.setdefault(id(pixels), Texture(name, pixels, smooth=smooth))

    def _texture_name(self, material: Block) -> str:
        """The colour map among the material's textures, or else among its effect's parameters."""
        referred = (self._document.find(child.name, "texturefilename") for child in material.every(""))
        files = [block for block in (*material.every("texturefilename"), *referred) if block and block.strings]
        if len(files) > 1:
            self._model.ignored.append(f"{material.where}: textures other than its colour are left out")
        if files:
            return min(files, key=lambda block: not _COLOR_MAP.search(block.name)).strings[0]
        pairs = (block.strings for block in material.descendants() if block.kind == "effectparamstring")
        return next((pair[1] for pair in pairs if len(pair) == 2 and _COLOR_MAP.search(pair[0])), "")

    def _is_mask(self, texture: Texture) -> bool:
        if texture not in self._masks:
            self._masks[texture] = hides_a_part(texture.pixels[..., 3])
        return self._masks[texture]
