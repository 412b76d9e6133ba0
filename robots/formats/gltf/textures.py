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
from robots.formats.references import base_name
from robots.geometry.arrays import Floats, Image
from robots.rig.material import Filter, Texture, UvTransform, Wrap

_WRAPS: dict[int, Wrap] = {33071: "clamp", 33648: "mirror"}
_NEAREST = 9728
# By minFilter: the filter within a mipmap, and the one between them.
_MINIFY: dict[int, tuple[Filter, Filter | None]] = {
    9728: ("nearest", None),
    9729: ("linear", None),
    9984: ("nearest", "nearest"),
    9985: ("linear", "nearest"),
    9986: ("nearest", "linear"),
}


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

    def after(self, first: "UvMapping") -> UvTransform | None:
        """What gives these coordinates from those that `first` has made, if anything does."""
        ours, theirs = (np.vstack([mapping.matrix, (0, 0, 1)]) for mapping in (self, first))
        step = np.eye(3) if np.array_equal(ours, theirs) else ours @ np.linalg.pinv(theirs)
        if self.attribute != first.attribute or not np.allclose(step @ theirs, ours, atol=1e-6):
            return None
        u, v, _ = step.tolist()
        return (u[0], u[1], u[2]), (v[0], v[1], v[2])


class Textures:
    """Only the images that are asked for are decoded, each once."""

    def __init__(self, path: Path, buffers: Buffers, model: Model) -> None:
        self._buffers, self._model = buffers, model
        self._images = {is_map: Images(path, model, optional=is_map) for is_map in (False, True)}
        self._pixels: dict[tuple[int, bool], tuple[str, Image | None]] = {}
        self._textures: dict[tuple[object, ...], Texture] = {}

    def of(self, info: Entry, is_map: bool = False) -> Texture | None:
        """The texture that a material's reference names. One that cannot be read is a warning, and None."""
        texture = info.follow("index", "textures")
        choices = (texture, texture.extension("EXT_texture_webp"), texture.extension("MSFT_texture_dds"))
        source = next((choice.index("source", "images") for choice in choices if choice and "source" in choice), None)
        if source is None:
            cause = next((advice for name, advice in ADVICE.items() if texture.extension(name)), "it has no image")
            self._model.warn(f"textures[{info.whole('index')}] is left out: {cause}")
            return None
        is_map = is_map and (source, False) not in self._pixels
        if (source, is_map) not in self._pixels:
            image = info.root.item("images", source)
            self._pixels[source, is_map] = self._read(self._images[is_map], image, f"images[{source}]")
        name, pixels = self._pixels[source, is_map]
        if pixels is None:
            return None
        sampler = texture.follow("sampler", "samplers") if "sampler" in texture else Entry({}, texture.where)
        wrap = (_WRAPS.get(sampler.whole("wrapS", 0), "repeat"), _WRAPS.get(sampler.whole("wrapT", 0), "repeat"))
        smooth = sampler.whole("magFilter", 0) != _NEAREST
        minify = _MINIFY.get(sampler.whole("minFilter", 0), ("linear", "linear"))
        key = (id(pixels), wrap, smooth, minify)
        return self._textures.setdefault(key, Texture(name, pixels, wrap, smooth, *minify))

    def _read(self, images: Images, image: Entry, fallback_name: str) -> tuple[str, Image | None]:
        name = image.name or fallback_name
        if "bufferView" in image:
            content = self._buffers.view(image.follow("bufferView", "bufferViews"))
            self._buffers.charge(len(content), image.where)
            return name, images.from_bytes(bytes(content), name)
        if is_data_uri(uri := image.text("uri", "")):
            return name, images.from_bytes(decode_data_uri(uri) or b"", name)
        if not uri:
            return name, images.from_bytes(b"", name)
        uri = uri.encode(errors="replace").decode()
        return base_name(unquote(uri)), images.from_reference(uri)
