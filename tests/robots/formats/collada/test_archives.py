import contextlib
import io
import random
import zipfile

import pytest
from numpy.testing import assert_array_equal
from support.collada_files import document, effect, mapped_square, png

import robots
from robots.formats import limits
from robots.formats.loading import load_quietly

PIXELS = [[(255, 0, 0, 255), (0, 255, 0, 255)]]
HERO = document(
    images='<image id="image"><init_from>textures/my%20skin.png</init_from></image>',
    geometries=mapped_square(),
    effects=effect('<diffuse><texture texture="image" texcoord="UV"/></diffuse>'),
)
FILES = {"hero.dae": HERO, "textures/my skin.png": png(PIXELS)}


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return stream.getvalue()


def load(path, data):
    path.write_bytes(data)
    return load_quietly(path)[0]


@pytest.mark.parametrize("name", ["hero.zae", "Hero.ZIP"])
@pytest.mark.parametrize(
    "files",
    [
        FILES,
        {"a/Hero.DAE": HERO, "__MACOSX/a/._Hero.DAE": "", "my skin.png": "", "a/Textures/My Skin.png": png(PIXELS)},
        {"hero.dae": HERO, "elsewhere/my skin.png": png(PIXELS)},
        {"other.dae": "", "manifest.xml": "<dae_root>./hero.dae#scene</dae_root>"} | FILES,
    ],
    ids=["plain", "in a folder", "by base name", "manifest"],
)
def test_a_character_and_its_textures(tmp_path, name, files):
    assert_array_equal(load(tmp_path / name, zipped(files)).mesh.materials[0].texture.pixels, PIXELS)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"hero.fbx": "x"}), "no Collada file; unpack"),
        (zipped(FILES | {"walk.dae": HERO}), 'several Collada files, "hero.dae", "walk.dae"'),
        (zipped(FILES)[:-30], "cut short"),
        (zipped(FILES, zipfile.ZIP_BZIP2), "compression is not read"),
    ],
    ids=["none", "several", "cut", "bzip2"],
)
def test_what_cannot_be_read_is_named(tmp_path, data, cause):
    with pytest.raises(robots.LoadError, match=f"hero.zae.*{cause}"):
        load(tmp_path / "hero.zae", data)


def test_unpacking_is_limited_over_all_members(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "INFLATED_BYTES", len(HERO) + 1)
    with pytest.raises(robots.LoadError, match="unpacked bytes"):
        load(tmp_path / "hero.zae", zipped(FILES))


def test_damage_gives_only_load_errors(tmp_path):
    generator, sound = random.Random(0), zipped(FILES)
    for _ in range(300):
        data = bytearray(sound)
        for _ in range(2):
            data[generator.randrange(-200, 60)] = generator.randrange(256)
        with contextlib.suppress(robots.LoadError):
            load(tmp_path / "hero.zae", data)
