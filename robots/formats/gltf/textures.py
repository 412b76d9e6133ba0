"""glTF textures: their images, samplers and UV transforms."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from robots.formats.gltf.buffers import Buffers, decode_data_uri, is_data_uri
from robots.formats.gltf.container import ADVICE
from robots.formats.gltf.entry import Entry
from robots.formats.images import Images
from robots.formats.model import Model
from robots.geometry.arrays import Floats, Image
from robots.rig.material import Texture, Wrap

_WRAPS: dict[int, Wrap] = {33071: "clamp", 33648: "mirror"}
_NEAREST = 9728


@dataclass(frozen=True, eq=False)
class UvMapping:
    attribute: str  # like TEXCOORD_0
    matrix: Floats  # (2, 3)

    @classmethod
    def of(cls, info: Entry) -> "UvMapping":
        """From a material's reference to a texture, with KHR_texture_transform: scale, turn, then offset."""
        transform = info.child("extensions").child("KHR_texture_transform")
        angle = transform.number("rotation", 0)
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        matrix = np.column_stack([turn * transform.numbers("scale", (1, 1)), transform.numbers("offset", (0, 0))])
        return cls(f"TEXCOORD_{transform.whole('texCoord', info.whole('texCoord', 0))}", matrix)

    def apply(self, uvs: Floats) -> Floats:
        return uvs @ self.matrix[:, :2].T + self.matrix[:, 2]


class Textures:
    """Only the images that are asked for are decoded, each once."""

    def __init__(self, path: Path, buffers: Buffers, model: Model) -> None:
        self._images, self._buffers, self._model = Images(path, model), buffers, model
        self._pixels: dict[int, tuple[str, Image | None]] = {}
        self._textures: dict[tuple[int, tuple[Wrap, Wrap], bool], Texture] = {}

    def of(self, info: Entry) -> Texture | None:
        """The texture that a material's reference names. One that cannot be read is a warning, and None."""
        texture = info.follow("index", "textures")
        choices = (texture, texture.extension("EXT_texture_webp"), texture.extension("MSFT_texture_dds"))
        source = next((choice.index("source", "images") for choice in choices if choice and "source" in choice), None)
        if source is None:
            cause = next((advice for name, advice in ADVICE.items() if texture.extension(name)), "it has no image")
            self._model.warn(f"textures[{info.whole('index')}] is left out: {cause}")
            return None
        if source not in self._pixels:
            self._pixels[source] = self._read(info.root.item("images", source), f"images[{source}]")
        name, pixels = self._pixels[source]
        if pixels is None:
            return None
        sampler = texture.follow("sampler", "samplers") if "sampler" in texture else Entry({}, texture.where)
        wrap = (_WRAPS.get(sampler.whole("wrapS", 0), "repeat"), _WRAPS.get(sampler.whole("wrapT", 0), "repeat"))
        smooth = sampler.whole("magFilter", 0) != _NEAREST
        return self._textures.setdefault((source, wrap, smooth), Texture(name, pixels, wrap, smooth))

    def _read(self, image: Entry, fallback_name: str) -> tuple[str, Image | None]:
        name = image.name or fallback_name
        if "bufferView" in image:
            content = self._buffers.view(image.follow("bufferView", "bufferViews"))
            self._buffers.charge(len(content), image.where)
            return name, self._images.from_bytes(bytes(content), name)
        if is_data_uri(uri := image.text("uri", "")):
            return name, self._images.from_bytes(decode_data_uri(uri) or b"", name)
        if not uri:
            return name, self._images.from_bytes(b"", name)
        uri = uri.encode(errors="replace").decode()
        return unquote(uri).replace("\\", "/").rpartition("/")[2], self._images.from_reference(uri)
