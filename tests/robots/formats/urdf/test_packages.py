import pytest
from support.collada_files import png
from support.mesh_files import write
from support.urdf_files import bounds, link, load, mesh, robot, stl, visual

import robots


def size_of(folder, reference, name):
    return round(bounds(load(folder, link("base", visual(mesh(reference))), name=name)).max(), 6)


@pytest.mark.parametrize("name", ["ws/bot-main/urdf/bot.urdf", "ws/bot-main/bot.urdf", "ws/bot.urdf"])
@pytest.mark.parametrize(
    "reference",
    [
        "package://bot_description/meshes/visual/my base.stl",
        "package:///all/robots/bot/meshes/visual/my%20base.stl",
        "model://bot/Meshes/Visual/MY BASE.STL",
        "$(find bot_description)/meshes/visual/my base.stl",
        "file://$(find bot_description)/meshes/visual/my base.stl",
        "file:///home/someone/bot/meshes/visual/my base.stl",
        r"C:\bot\meshes\visual\my base.stl",
        "package://meshes/visual/my base.stl",
        "../meshes/visual/my base.stl",
        "meshes/visual/my base.stl",
    ],
)
def test_a_mesh_is_found_in_a_package_of_any_name(tmp_path, reference, name):
    write(tmp_path, "ws/bot-main/meshes/visual/my base.stl", stl(2))
    for decoy in ("bot-main/meshes/collision", "bot-main/meshes", "another/meshes/visual")[: 2 + (name.count("/") > 1)]:
        write(tmp_path, f"ws/{decoy}/my base.stl", stl(9))
    assert size_of(tmp_path, reference, name) == 2


def test_a_neighbour_is_known_by_its_folder_or_its_manifest(tmp_path):
    for size, folder in enumerate(("arm", "hand", "camera-2.0"), 1):
        write(tmp_path, f"ws/{folder}/meshes/base.stl", stl(size))
    write(tmp_path, "ws/camera-2.0/package.xml", "<package><name>camera</name></package>")
    references = [f"package://{name}/meshes/base.stl" for name in ("arm", "hand", "camera")]
    assert [size_of(tmp_path, reference, "ws/arm/bot.urdf") for reference in references] == [1, 2, 3]
    both = link("base", visual(mesh(references[0])), visual(mesh("package://gone/meshes/base.stl")))
    assert "a package may be missing" in load(tmp_path, both, name="ws/arm/bot.urdf").notes[0]


def test_nothing_is_read_above_the_parent_folder(tmp_path):
    outside = write(tmp_path, "other/a.stl", stl())
    for reference in ("../../other/a.stl", outside, outside.as_uri(), "package://pkg/../other/a.stl"):
        with pytest.raises(robots.LoadError, match=r"line 2: mesh .*a.stl.* is not found in .*pkg"):
            size_of(tmp_path, reference, "pkg/urdf/bot.urdf")
    (tmp_path / "pkg/meshes").symlink_to(outside.parent)
    with pytest.raises(robots.LoadError, match="is behind a link"):
        size_of(tmp_path, "package://pkg/meshes/a.stl", "pkg/urdf/bot.urdf")


@pytest.mark.parametrize(("place", "texture", "found"), [("a/b", "../../skin.png", True), (".", "../skin.png", False)])
def test_a_mesh_reaches_the_robots_folders_and_no_others(tmp_path, place, texture, found):
    write(tmp_path, "pkg/skin.png" if found else "skin.png", png([[(1, 2, 3)]]))
    write(tmp_path, f"pkg/{place}/a.mtl", f"newmtl a\nmap_Kd {texture}")
    write(tmp_path, f"pkg/{place}/a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1")
    rig = load(tmp_path, link("base", visual(mesh(f"../{place}/a.obj"))), name="pkg/urdf/bot.urdf")
    assert (rig.mesh.materials[0].texture is not None) == found


@pytest.mark.parametrize("name", ["bot.urdf", "urdf/bot.urdf"])
def test_a_folder_stands_for_its_one_robot(tmp_path, name):
    write(tmp_path, "package.xml", "<package/>")
    path = write(tmp_path, name, robot(link("base", visual(mesh("a.stl")))))
    write(path.parent, "a.stl", stl(2))
    assert robots.load(tmp_path).name == "bot" and robots.Prop.load(tmp_path).mesh.positions.max() == 2
    write(path.parent, "other.urdf", path.read_bytes())
    with pytest.raises(robots.LoadError, match=f'more than one robot.*"{name}"'):
        robots.load(tmp_path)
