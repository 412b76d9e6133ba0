"""Ways of saving a file, limits, and damage. A mutated file either loads or raises LoadError."""

import contextlib
import random
import struct
import tracemalloc

import numpy as np
import pytest
from support import fbx_files as fbx

import robots

NUMBERS = (0, 1, 2, 3, -1, 1001, 1004, 2**31, 2**62, 0.0, 0.5, -2.5, 1e-30, 1e11, 1e300, float("nan"), float("inf"))
WORDS = ("", "OO", "OP", "Mesh", "Skin", "Cluster", "ByPolygon", "Direct", "Lcl Scaling", "d|Y", "../x", "\0", b"\xff")


def load(folder, data):
    (folder / "a.fbx").write_bytes(data)
    return robots.load(folder / "a.fbx")


def text():
    return fbx.encode(fbx.character().records(), "ascii").decode()


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: text.partition("\n")[2].encode(),
        lambda text: text.replace("\n", ' ; a "comment": {\n').replace(",", "\n,").encode(),
    ],
)
def test_text_however_saved_equals_binary(tmp_path, saved):
    expected = fbx.character().load(tmp_path).vertices("wave", 0.8)
    assert load(tmp_path, saved(text())).vertices("wave", 0.8) == pytest.approx(expected)


@pytest.mark.parametrize("encoding", fbx.ENCODINGS)
def test_names_are_kept_and_the_content_decides_the_format(tmp_path, encoding):
    file = fbx.File()
    file.mesh(file.node(name := 'rig::腕; "é" {'))
    assert robots.load(file.write(tmp_path / "a.dae", encoding)).skeleton.names == (name,)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (fbx.encode([], "binary", version=6100), "this is FBX 6.1, and only FBX 7 is read"),
        (fbx.encode([], "binary").replace(b"\0", b" "), "the file is damaged; its header"),
        (b"; FBX 6.1.0 project file\n", "this is FBX 6.1"),
        (b"FBXHeaderExtension: {\nFBXVersion: 5800\n}", "this is FBX 5.8"),
        (fbx.encode(fbx.character().records(), "wide")[:2000], "cut short"),
        (text()[:2000].encode(), "cut short"),
        (text().replace("*9 {", "*12 {").encode(), "Vertices: it has 9 of its stated 12 numbers"),
        (text().replace("a: 0,1,-3", "a: 0,7,-3").encode(), "PolygonVertexIndex: index 7 is out of range"),
        (text().replace("30.0", "nan").encode(), '"root", PreRotation: nan is not a usable number'),
        (text().replace('"OO", 1000, 0', '"OO", 1000, 1001').encode(), '"root", "arm" form a cycle'),
        (b"; FBX 7.4.0\n" + b"a: {" * 300, "levels of nesting"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_is_named(tmp_path, data, cause):
    with pytest.raises(robots.LoadError, match=f"a.fbx.*{cause}"):
        load(tmp_path, data)


@pytest.mark.parametrize(("stated", "cause"), [(9, "does not hold its 9 numbers"), (2**31, "more than the limit")])
def test_an_array_inflates_no_further_than_it_may(tmp_path, stated, cause):
    file = fbx.File()
    file.mesh(file.node("box"), vertices=np.zeros(3_000_000))
    data = fbx.encode(file.records(), "binary").replace(
        struct.pack("<cI", b"d", 3_000_000), struct.pack("<cI", b"d", stated)
    )
    tracemalloc.start()
    try:
        with pytest.raises(robots.LoadError, match=cause):
            load(tmp_path, data)
        assert tracemalloc.get_traced_memory()[1] < 4_000_000
    finally:
        tracemalloc.stop()


def test_instances_count_towards_the_triangles(tmp_path, monkeypatch):
    monkeypatch.setattr("robots.formats.limits.TRIANGLES", 3)
    file = fbx.File()
    mesh = file.mesh(file.node("box"), polygons=[(0, 1, 2)] * 2)
    file.connect(mesh, file.node("copy"))
    with pytest.raises(robots.LoadError, match="4 triangles"):
        file.load(tmp_path)


def test_textures_that_feed_each_other_end(tmp_path):
    file = fbx.File()
    file.mesh(node := file.node("box"))
    first = file.add("LayeredTexture", "", "", to=file.material(node), feeds="DiffuseColor")
    file.connect(first, file.add("LayeredTexture", "", "", to=first))
    assert file.load(tmp_path).mesh.materials[0].texture is None


def every(record):
    return [record, *(found for item in record if isinstance(item, list) for found in every(item))]


def restructured(dice):
    root = ["", *fbx.character().records()]
    for _ in range(dice.randint(1, 4)):
        if len(record := dice.choice(every(root)[1:])) < 2:
            continue
        item = record[place := dice.randrange(1, len(record))]
        if isinstance(item, np.ndarray) and item.size and dice.random() < 0.8:
            changed = item.astype(float)
            changed[dice.randrange(item.size)] = dice.choice(NUMBERS)
            record[place] = dice.choice([changed, changed, item[1:], item[:0], np.tile(item, 2)])
        elif record[0] == "C" and dice.random() < 0.7:
            record[place] = 1000 + dice.randrange(24)
        else:
            record[place : place + 1] = dice.choice([[], [item, item], [dice.choice(NUMBERS)], [dice.choice(WORDS)]])
    return fbx.encode(root[1:], dice.choice(fbx.ENCODINGS))


def damaged(dice):
    data = bytearray(fbx.encode(fbx.character().records(), dice.choice(fbx.ENCODINGS)))
    for _ in range(dice.randint(1, 3)):
        place = dice.randrange(len(data))
        data[place : place + dice.choice([1, 1, 1, 0, 9])] = [dice.choice(b'\0\1\xff\x80{}"*:,-9eSd')]
    return bytes(data)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("mutated", [restructured, damaged])
def test_only_load_errors_come_from_mutated_files(tmp_path, mutated):
    dice, loaded = random.Random(0), 0
    for _ in range(100):
        with contextlib.suppress(robots.LoadError):
            assert np.isfinite(load(tmp_path, mutated(dice)).vertices()).all()
            loaded += 1
    assert 5 < loaded < 100
