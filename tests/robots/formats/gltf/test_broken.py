"""Broken files give a LoadError that names the place, and nothing else ever comes out."""

import contextlib
import copy
import os
import random

import numpy as np
import pytest
from support.gltf_files import Gltf, arm, everything

import robots
from robots.formats.loading import load_quietly

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 250))
ODD_VALUES = [
    *(None, True, -1, 0, 1, 2, 3, 5, 6, 7, 16, 0.5, 5120, 5121, 5123, 5126, 2**31, 10**12, 10**400, 1e11, 1e-30),
    *(float("nan"), float("inf"), "", "\ud800\0", "VEC3", "VEC4", "SCALAR", "CUBICSPLINE", "weights", "data:,"),
    *([], [0], [0, 0, 0], [0, 0, 0, 0], [1e12] * 3, [1e12] * 16, [[]], [{}], {}, {"index": 0}),
]


@pytest.mark.parametrize(
    ("table", "index", "change", "words"),
    [
        ("nodes", 1, {"children": [0]}, r"nodes\[0\].*shoulder.*cycle"),
        ("nodes", 2, {"children": [1]}, r"nodes\[1\].*two parents"),
        ("nodes", 2, {"mesh": 4}, r"nodes\[2\].mesh: index 4 is out of range"),
        ("nodes", 1, {"translation": [0, float("nan"), 0]}, r"nodes\[1\].translation.*nan"),
        ("nodes", 1, {"rotation": [0, 0, 0]}, r"nodes\[1\].rotation.*4 numbers"),
        ("nodes", 1, {"children": "0"}, r"nodes\[1\].children: expected a list"),
        ("skins", 0, {"joints": [0]}, r"meshes\[0\].*JOINTS_n: index 1 is out of range"),
        ("skins", 0, {"joints": [0, 1, 2]}, r"skins\[0\].*only 2 inverse bind"),
        ("accessors", 0, {"count": 2}, r"meshes\[0\].*JOINTS_0.*2 values for 3 vertices"),
        ("accessors", 2, {"count": 2}, r"meshes\[0\].*indices: index 2 is out of range"),
        ("accessors", 2, {"count": 2_000_000_000}, r"accessors\[2\].*has only 36"),
        ("accessors", 2, {"count": 2_000_000_000, "bufferView": None}, r"accessors\[2\].*limit"),
        ("accessors", 2, {"type": "VEC2"}, r"meshes\[0\].*POSITION.*must be VEC3"),
        ("accessors", 6, {"count": 1}, r"animations\[0\].samplers\[0\].*need 2 values"),
        ("bufferViews", 2, {"byteLength": 9000}, r"bufferViews\[2\].*has only"),
        ("bufferViews", 2, {"byteStride": 4}, r"accessors\[2\].*stride is 4"),
    ],
)
def test_an_error_names_its_place(tmp_path, table, index, change, words):
    file = arm()
    file.json[table][index] |= change
    with pytest.raises(robots.LoadError, match=f"hero.glb, {words}"):
        file.load(tmp_path)


@pytest.mark.parametrize(("times", "words"), [([1, 0], "backward"), ([0, np.nan], "nan"), ([0, 1e6], "seconds")])
def test_bad_key_times(tmp_path, times, words):
    file = arm()
    file.clip("odd", (0, "scale", times, [(1, 1, 1)] * 2))
    with pytest.raises(robots.LoadError, match=words):
        file.load(tmp_path)


@pytest.mark.parametrize(
    ("nodes", "primitives", "instances", "words"),
    [(3000, 1, 1, "triangles"), (1, 1, 10**9, "triangles"), (1, 20_000, 1, "primitives"), (5000, 1, 1, "bones")],
)
def test_reuse_that_multiplies_is_refused_before_it_is_unpacked(tmp_path, nodes, primitives, instances, words):
    file = Gltf()
    mesh = file.mesh(np.zeros((3000, 3)))
    file.json["meshes"][mesh]["primitives"] *= primitives
    attributes = {"TRANSLATION": file.add("accessors", componentType=5126, count=instances, type="VEC3")}
    file.json["nodes"] = [{"mesh": mesh, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}}] * nodes
    with pytest.raises(robots.LoadError, match=f"{words} is more than the limit"):
        file.load(tmp_path)


def test_accessors_that_share_their_data_count_towards_one_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("robots.formats.limits.INFLATED_BYTES", 100_000)
    file = Gltf()
    file.accessor(np.zeros((3000, 3)))
    for _ in range(3):
        file.shape(file.add("accessors", **file.json["accessors"][0]), [0, 1, 2])
    with pytest.raises(robots.LoadError, match="unpacked data"):
        file.load(tmp_path)


def slots(value):
    """Every (container, key) in a JSON value."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [slot for key in keys for slot in [(value, key), *slots(value[key])]]


def mutated(rng):
    file, how = everything(), rng.random()
    for _ in range(rng.randint(1, 3)):
        if how < 0.7:
            container, key = rng.choice(slots(file.json))
            if rng.random() < 0.2:
                del container[key]
            else:
                small = isinstance(container[key], int) and rng.random() < 0.5
                container[key] = rng.randrange(12) if small else copy.deepcopy(rng.choice(ODD_VALUES))
        elif how < 0.85:
            file.binary[rng.randrange(len(file.binary))] = rng.choice([0, 0x7F, 0xFF, rng.randrange(256)])
    data = bytearray(file.glb() if rng.random() < 0.7 else file.text().encode(errors="backslashreplace"))
    if how >= 0.85:
        at = rng.randrange(rng.choice([24, len(data)]))
        data[at : at + rng.choice([0, 1, 1, 8, len(data)])] = rng.randbytes(1)
    return data


def test_the_file_to_be_mutated_loads(tmp_path):
    assert len(everything().load(tmp_path).mesh.triangles) == 5


def test_only_load_errors_come_out_of_mutated_files(tmp_path):
    for seed in range(ROUNDS):
        (path := tmp_path / f"seed {seed}.glb").write_bytes(mutated(random.Random(seed)))
        with contextlib.suppress(robots.LoadError):
            assert np.isfinite(load_quietly(path)[0].vertices()).all(), seed
        path.unlink()
