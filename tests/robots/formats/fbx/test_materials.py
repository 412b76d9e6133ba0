"""Materials, textures and vertex colours."""

import numpy as np
import pytest
from support import fbx_files as fbx

RED, BLUE = fbx.png([[(255, 0, 0)]]), fbx.png([[(0, 0, 255)]])
UVS = fbx.layer_element("UV", "ByVertice", [(0, 0), (0.4, 0), (0, 0.25)])


def painted(*elements, creator="FBX SDK", **values):
    file = fbx.File(creator)
    node = file.node("box")
    file.mesh(node, UVS, *elements)
    return file, file.material(node, **values)


def material_of(file, folder, **options):
    return file.load(folder, **options).mesh.materials[0]


@pytest.mark.parametrize(("creator", "grey"), [("FBX SDK", 0.214), ("Blender (stable FBX IO)", 0.5)])
def test_colours_are_srgb_except_blenders(tmp_path, creator, grey):
    file, _ = painted(
        creator=creator, DiffuseColor=(1, 1, 0), DiffuseFactor=0.5, EmissiveColor=(1, 1, 1), EmissiveFactor=0
    )
    material = material_of(file, tmp_path)
    assert material.color == pytest.approx((grey, grey, 0, 1), abs=1e-3)
    assert material.emissive == (0, 0, 0)


def test_mixamos_material_is_solid_and_no_mirror(tmp_path):
    shiny = {"SpecularColor": (0.5, 0.5, 0.5), "ShininessExponent": 20.0, "ReflectionFactor": 1.0}
    file, paint = painted(TransparencyFactor=1.0, TransparentColor=(1, 1, 1), DiffuseColor=(0, 0, 0), **shiny)
    plain = material_of(file, tmp_path)
    file.texture(paint, "DiffuseColor", "a.png", RED)
    file.texture(paint, "TransparentColor", "a.png")  # a picture is embedded only once
    file.texture(paint, "SpecularColor", "b.png", BLUE)
    mapped = material_of(file, tmp_path)
    assert (plain.color[3], mapped.color, mapped.alpha_cutoff, mapped.metallic) == (1, (1, 1, 1, 1), 0, 0)
    assert 0.5 < plain.roughness < mapped.roughness < 1
    assert material_of(painted(shading="lambert", **shiny)[0], tmp_path).roughness == 1


@pytest.mark.parametrize(
    ("color", "slot", "rough"),
    [
        ("3dsMax|Parameters|base_color", "3dsMax|Parameters|base_color_map", "3dsMax|Parameters|roughness"),
        ("Maya|base_color", "Maya|TEX_color_map", "Maya|roughness"),
        ("Maya|baseColor", "Maya|baseColor", "Maya|specularRoughness"),
    ],
)
def test_physical_materials(tmp_path, color, slot, rough):
    file, paint = painted(**{color: (0.1, 0.2, 0.3), rough: 0.25})
    material = material_of(file, tmp_path)
    assert (*material.color, material.roughness) == pytest.approx((0.1, 0.2, 0.3, 1, 0.25))
    file.texture(paint, slot, "a.png", BLUE)
    assert material_of(file, tmp_path).texture.pixels.tolist() == [[[0, 0, 255, 255]]]


@pytest.mark.parametrize("encoding", fbx.ENCODINGS)
@pytest.mark.parametrize("mask", [[[255, 0]], [[(0, 0, 0, 255), (255, 255, 255, 0)]]])
def test_an_opacity_map_becomes_the_alpha(tmp_path, encoding, mask):
    file, paint = painted()
    file.texture(paint, "DiffuseColor", "a.png", RED)
    file.texture(paint, "TransparentColor", "b.png", fbx.png(mask))
    material = material_of(file, tmp_path, encoding=encoding)
    assert (material.texture.pixels.tolist(), material.alpha_cutoff) == ([[[255, 0, 0, 255], [255, 0, 0, 0]]], 0.5)


@pytest.mark.parametrize(("texel", "kept"), [((128, 128, 255), True), ((128, 128, 128), False)])
def test_a_normal_map_is_told_from_a_height_map(tmp_path, texel, kept):
    file, paint = painted()
    file.texture(paint, "Bump", "a.png", fbx.png([[texel]]))
    assert (material_of(file, tmp_path).maps.normal is not None) == kept


def test_a_texture_picks_its_coordinates_and_moves_them(tmp_path):
    file, paint = painted(fbx.layer_element("UV", "AllSame", [(0.1, 0.2)], name="second", number=1))
    layers = file.add("LayeredTexture", "", "", to=paint, feeds="DiffuseColor")
    file.texture(layers, None, "a.png", RED, UVSet="second", Scaling=(2, 3, 1), Translation=(0.5, 0.1, 0), WrapModeU=1)
    mesh = file.load(tmp_path).mesh
    assert mesh.uvs[0] == pytest.approx([0.7, 0.3])
    assert mesh.materials[0].texture.wrap == ("clamp", "repeat")


@pytest.mark.parametrize(
    ("written", "right", "wrong"),
    [
        ("Maps\\Skin.PNG", "maps/skin.png", "skin.png"),
        ("..\\..\\tmp\\skins.fbm\\skin.png", "hero.fbm/skin.png", "enemy.fbm/skin.png"),
        ("C:\\Users\\art\\skin.png", "textures/skin.png", "textures/old/skin.png"),
        ("..\\..\\temp\\skin.png", "../Textures/Skin.png", "../enemy/skin.png"),
        ("W:\\art\\skin.tga", "../textures/skin.tga", "skin.png"),
        ("W:\\art\\skin.psd", "../Textures/skin.tif", "../Textures/skin2.png"),
        ("skin.psd", "textures/skin.png", "skin.psd"),
        ("skin.jpg", "skin.jpeg", "enemy.fbm/skin.png"),
    ],
)
def test_external_textures_are_found(tmp_path, written, right, wrong):
    (folder := tmp_path / "source").mkdir()
    for name, picture in ((right, RED), (wrong, BLUE)):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(picture)
    file, paint = painted()
    file.texture(paint, "DiffuseColor", written)
    assert material_of(file, folder).texture.pixels[0, 0, 0] == 255


@pytest.mark.parametrize("slot", ["Maya|DiffuseTexture", "3dsMax|maps|texmap_diffuse"])
def test_the_colour_maps_of_hardware_shaders_and_v_ray(tmp_path, slot):
    file, paint = painted()
    file.texture(paint, "Maya|FalloffTexture", "b.png", BLUE)
    file.texture(paint, slot, "a.png", RED)
    assert material_of(file, tmp_path).texture.pixels.tolist() == [[[255, 0, 0, 255]]]


def test_a_missing_texture_does_not_leave_a_black_figure(tmp_path):
    file, paint = painted(DiffuseColor=(0, 0, 0))
    assert material_of(file, tmp_path).color == (0, 0, 0, 1)
    file.texture(paint, "DiffuseColor", "lost.tga")
    with pytest.warns(UserWarning, match="lost.tga"):
        assert min(material_of(file, tmp_path).color) > 0.2


def test_a_texture_out_of_reach_is_not_read(tmp_path):
    (tmp_path / "far.png").write_bytes(RED)
    (folder := tmp_path / "a/b").mkdir(parents=True)
    file, paint = painted()
    file.texture(paint, "DiffuseColor", "..\\..\\far.png")
    with pytest.warns(UserWarning, match="far.png.* is not in the character's folder"):
        assert material_of(file, folder).texture is None
    (tmp_path / "a/textures").symlink_to(tmp_path)
    with pytest.warns(UserWarning, match="far.png.* is behind a link"):
        assert material_of(file, folder).texture is None


def test_vertex_colours_show_unless_there_is_a_texture(tmp_path):
    file, paint = painted(fbx.layer_element("Color", "ByPolygonVertex", [(0, 1, 0, 0)], [0, 0, -1]))
    assert file.load(tmp_path).mesh.colors == pytest.approx(np.array([(0, 1, 0, 1), (0, 1, 0, 1), (1, 1, 1, 1)]))
    file.texture(paint, "DiffuseColor", "a.png", RED)
    assert (file.load(tmp_path).mesh.colors == 1).all()
