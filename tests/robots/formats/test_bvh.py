import contextlib
import random
from pathlib import Path

import numpy as np
import pytest

import robots
from robots.formats import bvh_frames
from robots.formats.bvh import read_bvh
from robots.formats.model import Model, Node
from robots.formats.table import detect

HIERARCHY = """HIERARCHY
ROOT Hips
{
  OFFSET 0 9 0
  CHANNELS 4 Xposition Zposition Zrotation Xrotation
  JOINT rig:Left Leg é
  {
    OFFSET 1 0 0
    CHANNELS 2 Yrotation Zrotation
    End Site
    {
      OFFSET 0 -4 0
    }
  }
}
"""
HEADER = HIERARCHY + "MOTION\nFrames: 3\nFrame Time: 0.5\n"
ROWS = ["0 0 0 0 0 0\n", "1.5 2 90 0 0 0\n", "3 4 0 0 0 90\n"]  # lines 19 to 21
TEXT = HEADER + "".join(ROWS)


def read(content, name="take.bvh"):
    data = content.encode() if isinstance(content, str) else content
    return detect(Path(name), data, "clip").read(Path(name), data, None)


def places(model, time):
    """(nodes, 3) in the world."""
    world = []
    for index, node in enumerate(model.nodes):
        track = model.clips[0].tracks.get(index)
        local = track.matrices(np.array([time]))[0] if track else node.matrix
        world.append(world[node.parent] @ local if node.parent >= 0 else local)
    return np.array(world)[:, :3, 3]


def test_nodes_and_clip():
    model = read(TEXT)
    assert [(node.name, node.parent) for node in model.nodes] == [
        ("Hips", -1),
        ("rig:Left Leg é", 0),
        ("rig:Left Leg é end", 1),
    ]
    assert [node.matrix[:3, 3].tolist() for node in model.nodes] == [[0, 9, 0], [1, 0, 0], [0, -4, 0]]
    assert (model.clips[0].name, model.clips[0].duration, model.notes()) == ("", 1, ())
    assert places(model, 0.5) == pytest.approx(np.array([(1.5, 9, 2), (1.5, 10, 2), (5.5, 10, 2)]))


def turn(axis, degrees):
    matrix, (a, b) = np.eye(3), ((axis + 1) % 3, (axis + 2) % 3)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix[a, a], matrix[a, b], matrix[b, a], matrix[b, b] = cos, -sin, sin, cos
    return matrix


def random_joint(rng, depth, row, parent_axes, parent_place):
    """Its text, and its own and its descendants' places. Appends its channels' values to `row`."""
    offset, axes, size = [rng.uniform(-5, 5) for _ in range(3)], np.eye(3), np.ones(3)
    names = [axis + kind for axis in "XYZ" for kind in ("position", "rotation", "rotation", "scale")]
    channels = rng.sample(names, rng.randint(not row, 9))
    text = f"{'JOINT' if depth else 'ROOT'} bone {{ OFFSET {' '.join(map(str, offset))}\n"
    text += f"CHANNELS {len(channels)} {' '.join(channels)}\n" if channels or rng.random() < 0.5 else ""
    for channel in channels:
        row.append(rng.uniform(0.5, 2) if "scale" in channel else rng.uniform(-400, 400))
        if "rotation" in channel:
            axes = axes @ turn("XYZ".index(channel[0]), row[-1])
        else:
            (size if "scale" in channel else offset)["XYZ".index(channel[0])] = row[-1]
    found = [parent_place + parent_axes @ offset]
    for _ in range(rng.randint(0, 3 - depth)):
        child, below = random_joint(rng, depth + 1, row, parent_axes @ (axes * size), found[0])
        text, found = text + child, found + below
    return text + "}\n", found


@pytest.mark.parametrize("seed", range(25))
def test_random_skeletons_match_plain_forward_kinematics(seed):
    rng, row = random.Random(seed), []
    roots = [random_joint(rng, 0, row, np.eye(3), np.zeros(3)) for _ in range(rng.randint(1, 2))]
    frames = "\n".join(" ".join(f"{value:.15e}" for value in values) for values in (row[::-1], row, row[::-1]))
    model = read(f"HIERARCHY\n{''.join(text for text, _ in roots)}MOTION\nFrames: 3\nFrame Time: .04\n{frames}")
    assert places(model, 0.04) == pytest.approx(np.vstack([found for _, found in roots]), abs=1e-3)


SPELLINGS = {
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "BOM": "\ufeff" + TEXT,
    "UTF-16": TEXT.encode("utf-16"),
    "code page": TEXT.encode("cp1252"),
    "tabs": TEXT.replace(" 0", "\t0"),
    "upper case": TEXT.upper(),
    "lower case": TEXT.lower(),
    "blank lines": "\n" + TEXT.replace("\n", " \n\n"),
    "one line": " ".join(TEXT.split()),
    "comments": "# a take\n" + TEXT.replace("MOTION", "// the frames\nMOTION"),
    "tight colons": TEXT.replace(": ", ":"),
    "loose colons": TEXT.replace(": ", " : "),
    "decimal commas": TEXT.replace(".", ","),
    "named End Site": TEXT.replace("End Site", "End Site toe"),
    "rest rotations": TEXT.replace("OFFSET 1 0 0", "OFFSET 1 0 0 90.0 -1e-06 0"),
    "wrapped frames": HEADER + "".join(row[:-5] + "\n" + row[-5:] for row in ROWS),
    "wrapped anywhere": HEADER + "0 0 0 0\n0 0 1.5 2\n90 0 0 0\n3 4 0 0\n0 90",
    "trailing text": TEXT + "Exported on 1 May 2004 by a program that signs its files\n",
    "trailing numbers": TEXT + "0 0\n",
    "padding": TEXT + "\0\0\x1a",
}


@pytest.mark.parametrize("block", [7, 2**20])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings(spelling, block, monkeypatch):
    monkeypatch.setattr(bvh_frames, "_BLOCK", block)
    model, plain = read(SPELLINGS[spelling], "misnamed.txt"), read(TEXT)
    assert [node.name.lower() for node in model.nodes] == [node.name.lower() for node in plain.nodes]
    assert all(np.array_equal(places(model, time), places(plain, time)) for time in (0, 0.5, 1))
    assert not model.warnings


def test_a_rate_given_as_the_frame_time_is_a_warning():
    assert "Frame Time of 30" in read(TEXT.replace("Time: 0.5", "Time: 30")).warnings[0]


def test_one_frame_is_a_pose():
    model = read(HIERARCHY + "MOTION\nFrames: 1\nFrame Time: 0\n" + ROWS[2])
    assert model.clips[0].duration == 0
    assert places(model, 0)[2] == pytest.approx([8, 9, 4])


@pytest.mark.parametrize(
    ("text", "frames"),
    [
        (TEXT + ROWS[0], 4),
        (TEXT[:-6], 2),
        (TEXT[:-2].removesuffix("9") + "-", 2),
        (TEXT.replace("Frames: 3", "Frames: 999999999"), 3),
        (TEXT.replace("Frames: 3", "Frames: 0") + "END", 3),
    ],
    ids=["more", "cut", "cut in a number", "far fewer", "none"],
)
def test_whole_frames_are_played_whatever_the_header_says(text, frames):
    model = read(text)
    assert model.clips[0].duration == (frames - 1) * 0.5
    assert f"{frames} whole" in model.warnings[0]


@pytest.mark.parametrize("block", [7, 2**20])
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("1.5 2 90", "1.5 90", "line 20: there are 5 numbers, but the joints have 6 channels"),
        ("0 0 90\n", "0 0 90 1\n", "line 21: there are 7 numbers"),
        ("2 Yrotation Zrotation", "1 Yrotation", "line 19: there are 6 numbers, but the joints have 5"),
        ("4 Xposition Zposition Zrotation", "1", "line 19: there are 6 numbers, but the joints have 3"),
        ("2 Yrotation", "8" + " Yrotation" * 7, "line 19: there are 6 numbers, but the joints have 12"),
        ("1.5 2", "1.5 nan", 'line 20: "nan" is not a usable number'),
        ("1.5 2", "1e99 2", 'line 20: "1e99"'),
        ("1.5 2", "oops 2", 'line 20: "oops"'),
        ("3 4 0", "-nan(ind) 4 0", r'line 21: "-nan\(ind\)"'),
        ("OFFSET 1 0 0", "OFFSET 1 0", 'line 9: "CHANNELS" is not a number'),
        ("2 Yrotation", "3 Yrotation", 'line 10: expected 3 channels .* found "End"'),
        ("2 Yrotation", "2 Wrotation", 'line 9: .* found "Wrotation"'),
        ("}\nMOTION", "MOTION", 'line 15: .* closes "Hips", but found "MOTION"'),
        ("Time: 0.5", "Time: 0", "line 18: the Frame Time is 0"),
        ("Time: 0.5", "Time: 5000", "seconds is more than the limit"),
        ("".join(ROWS), "", "no frames"),
        (TEXT[60:], "", "cut short"),
    ],
)
def test_faults_are_named(old, new, words, block, monkeypatch):
    monkeypatch.setattr(bvh_frames, "_BLOCK", block)
    with pytest.raises(robots.LoadError, match=f"take.bvh.*{words}"):
        read(TEXT.replace(old, new))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("HIERARCHY\n" + "ROOT a { }\n" * 5000, "4,097 bones"),
        ("HIERARCHY\nROOT a {\n" + "JOINT a {\n" * 5000, "257 levels"),
        (HEADER.replace("Frames: 3", "Frames: 101") + "? " * 606, "101 frames of 3 bones"),
        (HEADER + ROWS[0] * 101, "101 frames of 3 bones"),
    ],
    ids=["bones", "depth", "declared frames", "found frames"],
)
def test_limits(text, words, monkeypatch):
    monkeypatch.setattr("robots.formats.limits.BAKED_POSES", 1600)
    with pytest.raises(robots.LoadError, match=f"{words}.* more than the limit"):
        read(text)


def test_the_characters_bones_count_toward_the_limit(monkeypatch):
    monkeypatch.setattr("robots.formats.limits.BAKED_POSES", 100)
    with pytest.raises(robots.LoadError, match="3 frames of 40 bones"):
        read_bvh(Path("take.bvh"), TEXT.encode(), Model("hero.glb", [Node("bone", -1)] * 40))


def test_only_load_errors_come_out_of_mutated_files():
    pieces = [*TEXT.encode().split(), b"\n", b"", b"-1", b"1e11", b"inf", b"\xff\xfe", b"\x1c", b"\xc2\x85", b"#", b":"]
    for seed in range(600):
        rng, data = random.Random(seed), bytearray(TEXT.encode())
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.choice([0, 1, 1, 5, 500])] = rng.choice([rng.choice(pieces), rng.randbytes(1)])
        with contextlib.suppress(robots.LoadError):
            assert np.isfinite(places(read(bytes(data)), 0.5)).all(), seed


@pytest.mark.parametrize(("written", "top"), [(0, 8), (0.1, 8.4), (2, 8), (1, 4)])
def test_positions_that_would_collapse_the_bones_are_added_to_the_offsets(written, top):
    joint = "JOINT bone {\nOFFSET 0 2 0\nCHANNELS 3 Xposition Yposition Zposition\n"
    text = f"HIERARCHY\nROOT hips {{\nOFFSET 0 9 0\nCHANNELS 1 Yposition\n{joint * 4}{'}' * 5}\n"
    model = read(f"{text}MOTION\nFrames: 1\nFrame Time: 1\n0{f' 0 {written} 0' * 4}\n")
    assert places(model, 0)[-1] == pytest.approx((0, top, 0))
