"""Finding a robot's files, keeping MuJoCo from all others, and bad input."""

import random
import re
import sys

import pytest
from support.mjcf_files import BALL, WEDGE, box_stl, load, mjcf, write

import robots
from robots.formats.mjcf import compiler

BLOCK = '<body name="block"><geom type="mesh" mesh="block"/></body>'
MESH = '<asset><mesh file="block.stl"/></asset>'


def test_includes_and_meshes_are_found_where_mujoco_looks(tmp_path):
    files = {
        "parts/all.xml": '<mujocoinclude><compiler meshdir="meshes"/><include file="assets.xml"/></mujocoinclude>',
        "parts/assets.xml": '<mujoco><asset><mesh file="block.stl"/><mesh file="b\\Tall.STL"/></asset></mujoco>',
        "parts/body.xml": f'<mujoco>{BLOCK}<body name="tall"><geom type="mesh" mesh="Tall"/></body></mujoco>',
        "meshes/block.stl": box_stl((4, 1, 1)),
        "meshes/b/tall.stl": box_stl((1, 1, 6)),
        "block.stl": box_stl((9, 9, 9)),
    }
    rig, _ = load(tmp_path, mjcf('<include file="parts/body.xml"/>', '<include file="parts/all.xml"/>'), **files)
    assert rig.vertices().max(0) == pytest.approx((2, 3, 0.5))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_xml_as_loose_as_mujoco_takes(encoding, tmp_path):
    text = "\n<!-- a -- b -->\n<?xml version='1.0'?>" + mjcf('<body name="é & <b>"pos="0 0 1"><geom size="1"/></body>')
    assert load(tmp_path, text.encode(encoding))[0].parts == ("é & <b>",)


@pytest.mark.parametrize(
    "reference",
    [
        '<include file="{up}secret.xml"/>',
        '<asset><model file="{up}secret.xml"/></asset>',
        '<asset><mesh file="{up}secret.stl"/></asset>',
        '<compiler meshdir="{up}"/><asset><mesh file="secret.stl"/></asset>',
        '<compiler assetdir="{up}"/><asset><mesh file="secret.stl"/></asset>',
    ],
)
@pytest.mark.parametrize("way", ["relative", "absolute", "link"])
def test_files_out_of_reach_are_refused(reference, way, tmp_path):
    write(tmp_path, {"secret.xml": mjcf(), "secret.stl": box_stl(), "robots/ours/robot.xml": ""})
    (tmp_path / "robots/ours/out").symlink_to(tmp_path)
    up = {"relative": "../../", "absolute": f"{tmp_path}/", "link": "out/"}[way]
    with pytest.raises(robots.LoadError, match=r"robot.xml, line 1: .*secret.*(not in the character's folder|link)"):
        load(tmp_path, mjcf(rest=reference.format(up=up)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (mjcf(BLOCK, "\n" + MESH), 'robot.xml, line 2: mesh "block.stl" is not in'),
        (mjcf(rest='<include file="gone.xml"/>'), 'include "gone.xml" is not in'),
        (mjcf(rest='<include file="robot.xml"/>'), "includes itself"),
        (mjcf(rest='<asset><model file="robot.xml"/></asset>'), "attaches itself"),
        (mjcf(rest='<asset><mesh file="robot.xml"/></asset>'), "not STL, OBJ or MSH"),
        (mjcf(rest='<default><mesh file="../../a.stl"/></default>'), "<mesh> cannot name a file here"),
        (mjcf(rest='<asset><mesh file="cut.stl"/></asset>'), "cut.stl"),
        (mjcf('<include file="bad.xml"/>'), "bad.xml, line 3: .*rbga"),
        (mjcf(rest='<asset><model file="child.xml"/></asset>'), "bad.xml, line 3: .*rbga"),
        (mjcf('\n\n<body><geom name="flat" size="0"/></body>'), "robot.xml, line 3: size 0 must be positive.*'flat'"),
        (mjcf()[:-20], "line 1: the XML is cut short"),
        ('<!DOCTYPE m [<!ENTITY a "b">]>' + mjcf(), "entities are not allowed"),
        (mjcf('<geom size="1"/>'), "no body has a visible shape"),
        (mjcf('<body pos="1e300 0 0"><geom size="1"/></body>'), "robot.xml"),
        (mjcf("<body>" * 300 + "</body>" * 300), "levels of nesting"),
        (mjcf('<replicate count="300">' * 3 + BALL + "</replicate>" * 3), "shapes and assets is more than the limit"),
        (mjcf(f'<replicate count="999" sep="{"a" * 9999}">{BALL}</replicate>'), "characters in a name"),
        (mjcf(f'<replicate count="0x7fffff">{BALL}</replicate>'), "is not a count"),
        (
            mjcf(
                "".join(
                    f'<body name="b{k + 1}">' + f'<attach body="b{k}" prefix="p"/>' * 9 + "</body>" for k in range(9)
                )
            ),
            "shapes and assets is more than the limit",
        ),
        (mjcf(rest='<asset><mesh name="m" builtin="supersphere" params="9999 1 1"/></asset>'), "built-in mesh"),
        (
            mjcf(rest="<asset>" + '<mesh builtin="plate" params="256 256"/>' * 50 + "</asset>"),
            "bytes of XML and meshes",
        ),
        (mjcf('<include file="empty.xml"/>' * 300), "XML files is more than the limit"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_file_is_named_with_its_cause(text, message, tmp_path):
    files = {"cut.stl": box_stl()[:-9], "bad.xml": '<a>\n<body>\n<geom size="1" rbga=""/></body></a>'}
    files |= {"child.xml": mjcf('<include file="bad.xml"/>'), "empty.xml": "<a/>"}
    with pytest.raises(robots.LoadError, match=message):
        load(tmp_path, text, **files)


def test_what_does_not_show_costs_nothing_and_prints_nothing(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    rest = """<size memory="900G" nuserdata="2000000000" nkey="99999999"/><sensor><clock name="a" gone="1"/></sensor>
      <asset><mesh file="block.stl"/><skin file="/absent.skn"/></asset>"""
    rig, _ = load(tmp_path, mjcf(BLOCK, rest), **{"block.stl": box_stl()})
    with pytest.raises(robots.LoadError):  # MuJoCo warns of a NaN as it reads one
        load(tmp_path, mjcf('<body pos="nan 0 0"><geom size="1"/></body>'))
    assert rig.parts == ("block",) and capfd.readouterr() == ("", "") and not list(tmp_path.rglob("*.TXT"))


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "mujoco", None)
    with pytest.raises(robots.LoadError, match=r"robot.xml: .*robot-crowd\[mujoco\]"):
        load(tmp_path, mjcf())


@pytest.mark.parametrize(
    ("program", "seconds", "message"),
    [
        ("raise ImportError('no core')", 60, r"robot-crowd\[mujoco\].*no core"),
        ("import os; os._exit(139)", 60, "crashed"),
        ("import time; time.sleep(99)", 0.1, "within the limit"),
    ],
)
def test_a_compiler_that_fails_is_only_an_error(program, seconds, message, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(write(tmp_path, {"site/mujoco.py": program}).parent)
    monkeypatch.setattr(compiler, "MOST_SECONDS", seconds)
    with pytest.raises(robots.LoadError, match=message):
        load(tmp_path, mjcf())


def damaged(text, chance):
    words = ["nan", "inf", "-1", "0", "", "1e39", "1e-39", "99999999999", "x", "0 0 0", "nan nan nan", "1e11 0 -1e11"]
    found = chance.choice(list(re.finditer(r'(?<==")[^"]*|-?[\d.]+|<\w+ [^<>]*/>', text)))
    return text[: found.start()] + chance.choice(words) + text[found.end() :]


@pytest.mark.parametrize("seed", range(20))
def test_damage_raises_only_load_errors(seed, tmp_path):
    assets = """<asset><mesh file="wedge.obj" scale="1 1 1"/><texture name="t" builtin="checker" rgb1="1 0 0"/>
      <material name="m" texture="t" rgba="1 1 1 1" shininess="0.5" emission="0.1" roughness="0.3"/></asset>"""
    world = """<body name="a" pos="0 0 1" quat="1 0 0 0"><freejoint/><geom type="mesh" mesh="wedge" material="m"/>
      <replicate count="2" offset="0 1 0"><body name="b"><joint name="j" axis="0 1 0" pos="0 0 1" range="-9 9" ref="1"/>
      <geom type="capsule" size="0.1 0.2" pos="0 0 1" rgba="1 0 0 1"/></body></replicate></body>"""
    chance, text = random.Random(seed), mjcf(world, assets)
    text, mesh = (damaged(text, chance), WEDGE) if seed % 4 else (text, damaged(WEDGE, chance))
    try:
        rig, _ = load(tmp_path, text, **{"wedge.obj": mesh})
    except robots.LoadError as error:
        assert re.match(r"(robot.xml|wedge.obj)\b", str(error)) and "staged" not in str(error)
    else:
        assert abs(rig.vertices()).max() < 1e15
