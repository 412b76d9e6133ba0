"""Each limit, at its real value, is refused quickly and in little memory."""

import os
import struct
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from support import collada_files as dae
from support import directx_files as x
from support.gltf_files import Gltf

import robots
from robots.character.bounds import rig_bounds
from robots.formats import limits

HEADER = "xof 0303txt 0032\n"
ARM = x.frame("arm", x.mesh())


def moving(*ticks):
    return x.clip("go", x.animation("arm", x.keys(2, dict.fromkeys(ticks, (0, 0, 0)))))


def instances():
    fan = x.mesh(name="fan", faces=[np.arange(10_002) % 4])
    return [fan, x.frame("all", *[x.reference("fan")] * 10_000)]


CASES = {
    "bytes": lambda: HEADER,
    "inflated bytes": lambda: b"xof 0303bzip0032" + struct.pack("<I", 99) + x.mszip(bytes(2**15))[4:] * 2**15,
    "levels of nesting": lambda: HEADER + "Frame {" * 100_000,
    "levels of bones": lambda: [x.frame(f"f{n}", x.reference(f"f{n + 1}")) for n in range(999)] + [x.frame("f999")],
    "bones": lambda: HEADER + "Frame {}" * (limits.BONES + 1),
    "triangles": instances,
    "mesh parts": lambda: HEADER + "Mesh m {3; 0;0;0; 1;0;0; 0;1;0; 1; 3;0,1,2;} Frame {" + "{m}" * 17_000 + "}",
    "pixels a side": lambda: [x.mesh(x.uvs(), x.materials(x.material(texture="wide.png")))],
    "clips": lambda: HEADER + "AnimationSet {}" * (limits.CLIPS + 1),
    "seconds": lambda: [ARM, x.rate(1), moving(0, limits.CLIP_SECONDS + 1)],
    "bone poses": lambda: [ARM, *[["Frame", ""]] * 2000, x.rate(30), moving(*range(8001))],
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    x.write(folder / "wide.png", x.image_bytes(np.zeros((1, limits.TEXTURE_SIDE + 1))))
    paths = {what: x.write(folder / f"{index}.x", content()) for index, (what, content) in enumerate(CASES.items())}
    os.truncate(paths["bytes"], limits.FILE_BYTES + 1)
    yield paths
    paths["bytes"].unlink()


@pytest.mark.parametrize("what", CASES)
def test_past_a_limit_is_refused_quickly(files, what):
    start = time.process_time()
    with pytest.raises(robots.LoadError, match=rf"{files[what].name}.*\d {what}.* is more than the limit of"):
        robots.load(files[what])
    assert time.process_time() - start < 3


CAPPED = """
import os, resource, sys
import robots

mapped = int(open("/proc/self/statm").read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
resource.setrlimit(resource.RLIMIT_AS, (mapped + 2**28,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for path in sys.argv[1:]:
    try:
        robots.load(path)
    except robots.LoadError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_all_are_refused_under_a_cap_on_memory_and_time(files):
    command, root = [sys.executable, "-c", CAPPED, *files.values()], Path(robots.__file__).parent.parent
    result = subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("is more than the limit") == len(CASES)


def test_a_limit_itself_is_allowed_and_nan_is_not():
    limits.require_at_most(5, 5, "bones", "hero.x")
    with pytest.raises(robots.LoadError, match="nan seconds"):
        limits.require_at_most(float("nan"), 5, "seconds", "hero.x")


def swaying(bones, keys, clips=1, interpolation="LINEAR"):
    """A chain of bones with a triangle at its end. The clips share their keys."""
    file = Gltf()
    for bone in range(1, bones):
        file.add("nodes", children=[bone])
    file.shape()
    file.clip("sway", (0, "translation", np.arange(keys) / 30, np.outer(np.arange(keys) % 2, (1, 0, 0)), interpolation))
    file.json["animations"] = [file.json["animations"][0] | {"name": f"sway{n}"} for n in range(clips)]
    return file


@pytest.mark.parametrize("shape", [(200, 41_000, 1, "STEP"), (1, 60_000, 17)], ids=["jumps", "few bones"])
def test_rows_count_for_the_memory_that_they_take(tmp_path, shape):
    with pytest.raises(robots.LoadError, match="bone poses"):
        swaying(*shape).load(tmp_path)


def test_loading_and_measuring_take_little_more_than_the_baked_poses(tmp_path):
    file = swaying(100, 10_000)
    tracemalloc.start()
    try:
        rig_bounds(rig := file.load(tmp_path))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < rig.animations.baked_bytes + 80e6


def sharing_a_sampler(nodes, keys):
    sources = dae.source("t", np.arange(keys) / 30), dae.source("m", np.tile(np.eye(4).ravel(), keys), 16)
    sampler = '<sampler id="s"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#m"/></sampler>'
    channels = [f'<channel source="#s" target="n{n}/transform"/>' for n in range(nodes)]
    scene = [dae.node(f"n{n}", f'<matrix sid="transform">{dae.words(np.eye(4))}</matrix>') for n in range(nodes)]
    animation = f"<animation>{''.join([*sources, sampler, *channels])}</animation>"
    return dae.document("".join(scene) + dae.node("body", dae.instance()), animations=animation)


def test_colladas_keys_count_for_each_node_that_they_drive(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "INFLATED_BYTES", 100_000)
    assert robots.load(dae.write(tmp_path, sharing_a_sampler(5, 100))).animations
    with pytest.raises(robots.LoadError, match="bytes of keys"):
        robots.load(dae.write(tmp_path, sharing_a_sampler(10, 100)))
