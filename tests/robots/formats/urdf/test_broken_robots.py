import os
import random
import re

import numpy as np
import pytest
from support.mesh_files import write
from support.urdf_files import joint, link, load, material, mesh, robot, stl, visual

import robots
from robots.formats import limits
from robots.formats.loading import load_quietly

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 250))
A, B, C = (link(name, visual()) for name in "abc")


@pytest.mark.parametrize(
    ("elements", "cause"),
    [
        ([], "no <link>"),
        ([link("a")], "no link has a <visual> or <collision>"),
        ([A, A], 'line 3: there is already a link named "a"'),
        ([A, "<link/>"], 'line 3: <link> has no "name"'),
        ([A, B], 'more than one root, "a", "b"'),
        ([A, joint("a", "a")], 'line 3: joint "to_a" makes a cycle'),
        ([A, B, C, joint("b", "c"), joint("c", "b")], 'line 6: .*cycle of the links "b", "c"'),
        ([A, B, C, joint("a", "c"), joint("b", "c").replace("to_c", "loop")], 'line 6: joint "loop" makes a cycle'),
        ([A, joint("a", "ghost")], 'line 3: .*child link "ghost", which is not defined'),
        ([A, '<joint name="j" type="fixed"/>'], "line 3: <joint> has no <parent>"),
        ([A, B, joint("a", "b", "screw")], 'line 4: .*unknown type "screw"'),
        ([A, B, joint("a", "b", inside='<axis xyz="0 0 0"/>')], "line 4: .*axis of no length"),
        ([A, B, joint("a", "b", inside='<mimic joint="to_b"/>')], "line 4: .*cycle of mimic joints"),
        ([A, B, joint("a", "b", inside='<origin xyz="1 2"/>')], 'line 4, "xyz" of <origin>: it must be 3 numbers'),
        ([A, B, joint("a", "b", inside='<origin rpy="0,5 0 0"/>')], 'line 4, .*"0,5" is not a number'),
        ([A, B, joint("a", "b", inside='<limit lower="nan"/>')], "line 4, .*nan is not a usable number"),
        ([link("a", visual('<sphere radius="-1"/>'))], "line 2: the radius of a sphere cannot be -1"),
        ([link("a", visual(mesh("package://p/gone.stl")))], 'line 2: mesh "package://p/gone.stl" is not found'),
        ([link("a", visual(mesh("https://example.invalid/a.stl")))], "is a URL, which is never opened"),
        ([link("a", visual(mesh("bot.urdf")))], "line 2: mesh bot.urdf: this is a URDF file, not a mesh"),
        ([A, '<xacro:include filename="arm.xacro"/>'], "line 3: this is a xacro file"),
        ([link("a", "<xacro:wheel/>")], "line 2: this is a xacro file"),
        ([link("a", visual('<sphere radius="${r / 2}"/>'))], "line 2: this is a xacro file"),
        ([link("$(arg prefix)a", visual())], "line 2: this is a xacro file"),
        ([A, "<link>"], "line 4: the XML is cut short or broken"),
        ([A, "<a>" * 300], "levels of nesting"),
        ([link(k) for k in range(5000)], "5,000 links is more than the limit"),
    ],
)
def test_a_fault_is_named(tmp_path, elements, cause):
    with pytest.raises(robots.LoadError, match=f"^bot.urdf.*{cause}"):
        load(tmp_path, *elements)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.urdf.xacro", robot("<xacro:arm/>"), "xacro file"),
        ("a.urdf", "<sdf><model/></sdf>", "SDF is not read"),
        ("a.urdf", "<launch/>", "starts with <robot>"),
        ("a.urdf", '<!DOCTYPE robot [<!ENTITY a "b">]>' + robot(A), "entities"),
    ],
)
def test_what_is_not_plain_urdf_is_named(tmp_path, name, text, cause):
    with pytest.raises(robots.LoadError, match=f"^{name}.*{cause}"):
        robots.load(write(tmp_path, name, text))


def test_copies_of_a_mesh_count_towards_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TRIANGLES", 10)
    write(tmp_path, "a.stl", stl())
    with pytest.raises(robots.LoadError, match="12 triangles"):
        load(tmp_path, link("a", visual(mesh("a.stl")) * 1000))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["a.urdf", "a.xml", "a.dae"])
def test_what_ros_and_bullet_read_loads(tmp_path, name, encoding):
    body = robot(link("é", visual()), "<!-- <xacro:a/> -->", "<gazebo><sensor:camera>${a}</sensor:camera></gazebo>")
    text = f'\n<!-- a -- licence -->\n<?xml version="1.0"?>\r\n<!DOCTYPE robot>{body}\0'
    assert robots.load(write(tmp_path, name, text.encode(encoding))).skeleton.names == ("é",)


def test_damage_gives_only_load_errors(tmp_path):
    write(tmp_path, "a.stl", stl())
    moving = '<origin xyz="0 0 1" rpy="1 0 0"/><axis xyz="0 1 0"/><limit lower="-1" upper="1"/>'
    text = robot(
        material("red", "1 0 0 1", "a.png"),
        link("world"),
        link("a", visual(mesh("package://p/a.stl"), material("red"))),
        link("b", visual('<cylinder radius="1" length="2"/>', '<origin xyz="1 0 0"/>' + material("red"))),
        link("c", visual(), visual('<sphere radius="1"/>', tag="collision")),
        joint("world", "a", "floating"),
        joint("a", "b", inside=moving),
        joint("b", "c", "prismatic", moving + '<mimic joint="to_b" multiplier="2" offset="1"/>'),
    )
    tokens = re.findall(r"[\w.-]+|.", text, re.DOTALL)
    words = [
        k for k, token in enumerate(tokens) if tokens[k - 1] in '" ' and token[-1].isalnum() and tokens[k + 1] != "="
    ]
    odd = [
        "",
        "0",
        "-1",
        "1e12",
        "-1e12",
        "1e-300",
        "nan",
        "inf",
        "a",
        "c",
        "to_c",
        "fixed",
        "..",
        "/",
        "%00",
        "x" * 300,
    ]
    loaded = 0
    for seed in range(ROUNDS):
        chance, damaged = random.Random(seed), list(tokens)
        for _ in range(chance.randint(1, 3)):
            place = chance.choice(words) if seed % 4 else chance.randrange(len(tokens))
            damaged[place] = chance.choice(odd if chance.random() < 0.8 else tokens)
        try:
            rig = load_quietly(write(tmp_path, "bot.urdf", "".join(damaged)))[0]
        except robots.LoadError as error:
            assert str(error).startswith("bot.urdf"), seed
        else:
            assert np.isfinite(rig.vertices()).all(), seed
            loaded += 1
    assert 0.1 < loaded / ROUNDS < 0.9
