import io
import random
import socket
import struct
import zlib

import numpy as np
import PIL.Image
import pytest
from numpy.testing import assert_allclose
from support.directx_files import image_bytes, write

from robots import LoadError
from robots.formats import limits
from robots.formats.images import Images
from robots.formats.model import Model

RED_OVER_BLUE = np.repeat([[(255, 0, 0)] * 16, [(0, 0, 255)] * 16], 16, axis=0)
KINDS = [
    *((kind, {}) for kind in ("PNG", "JPEG", "TGA", "BMP", "DDS", "GIF", "WEBP", "TIFF")),
    ("TGA", {"rle": True, "orientation": 1}),
]


@pytest.fixture
def model():
    return Model("hero.x")


@pytest.fixture
def images(tmp_path, model):
    return Images(tmp_path / "art" / "hero" / "hero.x", model)


@pytest.mark.parametrize(("kind", "options"), KINDS)
def test_every_format_has_its_top_row_first(images, kind, options):
    pixels = images.from_bytes(image_bytes(RED_OVER_BLUE, kind, **options), "skin")
    assert (pixels.shape, pixels.dtype, pixels.flags.writeable) == ((32, 16, 4), np.uint8, False)
    assert_allclose(pixels[[0, -1], 0], [(255, 0, 0, 255), (0, 0, 255, 255)], atol=8)


def test_block_compressed_dds(images):
    header = struct.pack("<4s7I44x2I4s20xI16x", b"DDS ", 124, 0x81007, 4, 4, 8, 0, 0, 32, 4, b"DXT1", 0x1000)
    assert images.from_bytes(header + struct.pack("<HHI", 0xF800, 0, 0), "skin")[0, 0].tolist() == [255, 0, 0, 255]


@pytest.mark.parametrize("kind", ["PNG", "TGA", "DDS"])
def test_alpha_is_kept(images, kind):
    assert images.from_bytes(image_bytes([[(1, 2, 3, 4)]], kind), "skin").tolist() == [[[1, 2, 3, 4]]]


def test_sixteen_bit_grey(images):
    PIL.Image.fromarray(np.array([[0x8000]], np.uint16)).save(buffer := io.BytesIO(), "PNG")
    assert images.from_bytes(buffer.getvalue(), "skin").tolist() == [[[128, 128, 128, 255]]]


def test_a_file_is_decoded_once_for_a_character(tmp_path, model, images):
    path = write(tmp_path / "art/hero/skin.png", image_bytes())
    first = images.from_reference("skin.png")
    assert first is images.from_reference("./SKIN.PNG") is Images(path, model).from_reference("skin.png")
    assert first is not Images(path, Model("other.x")).from_reference("skin.png")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("secret.png", image_bytes(), "is not in the character's folder"),
        ("art/hero/empty.png", b"", "empty"),
        ("art/hero/cut.png", image_bytes(RED_OVER_BLUE)[:60], "is broken"),
        ("art/hero/page.png", b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 1 1\n", "is broken"),
        ("art/hero/pointer.png", b"version https://git-lfs", "LFS"),
    ],
    ids=["outside", "empty", "cut", "other format", "pointer"],
)
def test_an_unusable_texture_is_one_warning(tmp_path, model, images, name, content, cause):
    path = write(tmp_path / name, content)
    assert images.from_reference(str(path)) is images.from_reference(str(path)) is None
    (warning,) = model.warnings
    assert path.name in warning and cause in warning


def test_a_url_is_a_warning_and_is_not_opened(model, images):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        assert images.from_reference(f"http://127.0.0.1:{server.getsockname()[1]}/skin.png") is None
        with pytest.raises(BlockingIOError):
            server.accept()
    assert "is a URL" in model.warnings[0]


@pytest.mark.parametrize("size", [(limits.TEXTURE_SIDE + 1, 1), (10_000, 10_000), (60_000, 60_000)])
def test_a_huge_image_is_refused_by_its_header(images, size):
    data = bytearray(image_bytes())
    data[16:24] = struct.pack(">II", *size)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(LoadError, match=r'hero\.x, texture "skin".*8,192'):
        images.from_bytes(bytes(data), "skin")


def test_pixels_add_up_over_a_character(tmp_path, model, images, monkeypatch):
    monkeypatch.setattr(limits, "TEXTURE_PIXELS", 3)
    images.from_bytes(image_bytes(), "first")
    with pytest.raises(LoadError, match="4 pixels in all textures"):
        Images(tmp_path / "arm.x", model).from_bytes(image_bytes(), "second")


@pytest.mark.parametrize(("kind", "options"), KINDS)
def test_a_damaged_image_never_crashes(tmp_path, monkeypatch, kind, options):
    monkeypatch.setattr(limits, "TEXTURE_SIDE", 256)
    whole = image_bytes(RED_OVER_BLUE, kind, **options)
    for dice in map(random.Random, range(100)):
        data = bytearray(whole)
        for _ in range(dice.randint(1, 4)):
            data[dice.randrange(min(len(data), 200))] = dice.choice((0, 1, 255, dice.randrange(256)))
        try:
            pixels = Images(tmp_path / "hero.x", Model("hero.x")).from_bytes(bytes(data), "skin")
        except LoadError:
            continue
        assert pixels is None or (pixels.shape[2:] == (4,) and pixels.size)
