"""Characters whose files are links, as package stores and data versioning tools leave them."""

import pytest
from support import directx_files as x
from support.gltf_files import arm

import robots

pytestmark = pytest.mark.filterwarnings("error")


def linked(link, target, content=None):
    if content is not None:
        x.write(target, content)
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(target)
    return link


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "repo" / "art" / "people" / "hero"


@pytest.mark.parametrize(
    ("model", "buffer"),
    [
        ("store/hero.gltf", "store/hero.bin"),
        ("repo/blobs/1f", "repo/blobs/2e"),
        ("repo/.git/annex/objects/a/b/1/1", "repo/.git/annex/objects/c/d/2/2"),
        ("repo/.dvc/cache/files/md5/a/1", "repo/.dvc/cache/files/md5/b/2"),
    ],
)
def test_links_into_one_store_load(tmp_path, folder, model, buffer):
    linked(folder / "hero.bin", tmp_path / buffer, bytes(arm().binary))
    path = linked(folder / "hero.gltf", tmp_path / model, arm().text("hero.bin"))
    assert list(robots.load(path).animations) == ["bend"]
    assert robots.load(path).name == robots.Prop.load(path).name == "hero"


def test_a_lone_link_finds_the_files_beside_its_target(tmp_path, folder):
    x.write(tmp_path / "store" / "Maps" / "Skin.png", x.image_bytes())
    path = linked(folder / "hero.x", tmp_path / "store" / "a.x", x.character())
    assert robots.load(path).mesh.materials[0].texture
    assert robots.load(linked(tmp_path / "a" / "b", tmp_path / "store") / "a.x").mesh.materials[0].texture


@pytest.mark.parametrize("target", ["secret", "other/.git/annex/objects/a/1"])
@pytest.mark.parametrize("uri", ["hero.bin", "HERO.bin", "data/{name}", "Data/{name}"])
def test_a_link_out_of_reach_is_refused_as_such(tmp_path, folder, uri, target):
    linked(folder / "hero.bin", tmp_path / target, bytes(arm().binary))
    linked(folder / "data", (tmp_path / target).parent)
    text = arm().text(uri.format(name=(tmp_path / target).name))
    with pytest.raises(robots.LoadError, match="is behind a link to"):
        robots.load(linked(folder / "hero.gltf", tmp_path / "store" / "hero.gltf", text))


def test_a_linked_character_cannot_climb_out_of_its_store(tmp_path, folder):
    x.write(tmp_path / "secret", bytes(arm().binary))
    with pytest.raises(robots.LoadError, match="is not in the character's folder"):
        robots.load(linked(folder / "hero.gltf", tmp_path / "store" / "hero.gltf", arm().text("../secret")))


def test_a_link_to_nothing_is_named(tmp_path, folder):
    with pytest.raises(robots.LoadError, match=r"is a link to .*gone.*does not exist"):
        robots.load(linked(folder / "hero.glb", tmp_path / "gone"))
    linked(folder / "skin.png", tmp_path / "gone")
    with pytest.warns(UserWarning, match=r"skin\.png\" is a link to .*gone.*does not exist"):
        robots.load(x.write(folder / "hero.x", x.character()))
    with pytest.raises(robots.LoadError, match="git annex get"):
        robots.load(x.write(folder / "a.glb", "/annex/objects/SHA256E-s1--ab.glb\n"))


def test_a_kit_of_links(tmp_path, folder):
    linked(folder / "arm.x", tmp_path / "blobs" / "2", [x.mesh()])
    x.write(folder / "hierarchy.txt", '"arm"\n""\n0, 0, 0\n')
    with pytest.raises(robots.LoadError, match=r"links that lead out.*arm\.x"):
        robots.load(folder)
    linked(folder / "hierarchy.txt", (folder / "hierarchy.txt").rename(tmp_path / "blobs" / "1"))
    assert robots.load(folder).name == "hero"
