import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.gltf_files import QUAD, Gltf, data_uri, image_bytes

import robots

PIXELS = [[[255, 0, 0, 255], [0, 255, 0, 255]], [[0, 0, 255, 255], [9, 9, 9, 255]]]
UVS = [(0, 0), (1, 0), (0, 1)]
TEXTURED = {"baseColorTexture": {"index": 0}}


def painted(**material):
    """A triangle with the material, in a file whose first texture is PIXELS."""
    file = Gltf()
    file.texture(PIXELS)
    file.shape(material=file.add("materials", **material), TEXCOORD_0=UVS, TEXCOORD_1=np.multiply(UVS, 3))
    return file


def material_of(file, folder):
    return file.load(folder).mesh.materials[0]


def test_factors_and_one_material_shared_by_two_meshes(tmp_path):
    surface = {"baseColorFactor": [0.1, 0.2, 0.3, 0.4], "roughnessFactor": 0.25}
    file = painted(name="paint", pbrMetallicRoughness=surface, emissiveFactor=[0, 0.5, 0], doubleSided=True)
    file.shape(material=0)
    (material,) = file.load(tmp_path).mesh.materials
    assert (material.name, material.color, material.emissive) == ("paint", (0.1, 0.2, 0.3, 1), (0, 0.5, 0))
    assert (material.roughness, material.alpha_cutoff, material.double_sided) == (0.25, 0, True)


def test_defaults(tmp_path):
    material = material_of(painted(), tmp_path)
    assert (material.color, material.metallic, material.roughness, material.double_sided) == ((1, 1, 1, 1), 1, 1, False)


@pytest.mark.parametrize("storage", ["chunk", "data URI", "file", "WebP"])
def test_where_an_image_is_stored(tmp_path, storage):
    file = painted(pbrMetallicRoughness=TEXTURED)
    if storage == "WebP":
        file.json["images"][0] = {"bufferView": file.view(image_bytes(PIXELS, "WEBP"))}
        file.json["textures"][0] = {"extensions": {"EXT_texture_webp": {"source": 0}}}
        file.json["extensionsRequired"] = ["EXT_texture_webp"]
    elif storage != "chunk":
        (tmp_path / "my skin.png").write_bytes(image_bytes(PIXELS))
        file.json["images"][0] = {"uri": "my%20skin.png" if storage == "file" else data_uri(image_bytes(PIXELS))}
    mesh = file.load(tmp_path).mesh
    assert mesh.materials[0].texture.pixels.tolist() == PIXELS
    assert_allclose(mesh.uvs, UVS)


def test_samplers(tmp_path):
    file = painted(pbrMetallicRoughness=TEXTURED)
    file.json["textures"][0]["sampler"] = file.add("samplers", wrapS=33071, wrapT=33648, magFilter=9728)
    texture = material_of(file, tmp_path).texture
    assert (texture.wrap, texture.smooth) == (("clamp", "mirror"), False)


@pytest.mark.parametrize(
    ("tex_coord", "transform", "expected"),
    [
        (1, None, [(0, 0), (3, 0), (0, 3)]),
        (1, {"texCoord": 0}, UVS),
        (0, {"offset": [0, 1], "rotation": np.pi / 2, "scale": [0.5, 0.25]}, [(0, 1), (0, 0.5), (0.25, 1)]),
    ],
)
def test_uv_sets_and_transforms(tmp_path, tex_coord, transform, expected):
    info = {"index": 0, "texCoord": tex_coord, "extensions": {"KHR_texture_transform": transform}}
    assert_allclose(
        painted(pbrMetallicRoughness={"baseColorTexture": info}).load(tmp_path).mesh.uvs, expected, atol=1e-6
    )


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"images": [{"uri": "gone.png"}]}, "gone.png"),
        ({"images": [{"name": "skin", "uri": data_uri(b"not an image")}]}, "skin.*broken"),
        ({"textures": [{"extensions": {"KHR_texture_basisu": {"source": 0}}}]}, "KTX2.*PNG"),
        ({"materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 2}}}]}, "TEXCOORD_2"),
    ],
)
def test_a_texture_that_cannot_be_used_is_a_warning(tmp_path, change, words):
    file = painted(pbrMetallicRoughness=TEXTURED)
    file.json |= change
    with pytest.warns(UserWarning, match=words):
        assert robots.load(file.write(tmp_path)).mesh.materials[0].texture is None


def test_specular_glossiness(tmp_path):
    surface = {"diffuseFactor": [0.5, 0.5, 0, 1], "diffuseTexture": {"index": 0}, "glossinessFactor": 0.2}
    material = material_of(painted(extensions={"KHR_materials_pbrSpecularGlossiness": surface}), tmp_path)
    assert (material.color, material.texture.pixels.tolist()) == ((0.5, 0.5, 0, 1), PIXELS)
    assert (material.metallic, material.roughness) == (0, 0.8)


def test_unlit_is_matt(tmp_path):
    file = painted(pbrMetallicRoughness={"roughnessFactor": 0}, extensions={"KHR_materials_unlit": {}})
    assert material_of(file, tmp_path).roughness == 1


@pytest.mark.parametrize(("stored", "dtype"), [((0.2, 0.4, 1), "f4"), ((51, 102, 255, 255), "u1")])
def test_vertex_colours_with_no_material_are_not_darkened(tmp_path, stored, dtype):
    file = Gltf()
    file.shape(COLOR_0=file.accessor([stored] * 3, dtype, normalized=dtype != "f4"))
    mesh = file.load(tmp_path).mesh
    assert_allclose(mesh.colors * mesh.materials[0].color, [(0.2, 0.4, 1, 1)] * 3, rtol=1e-6)


@pytest.mark.parametrize(("members", "cutoff"), [({}, 0.5), ({"alphaCutoff": 0.25}, 0.25)])
def test_masks(tmp_path, members, cutoff):
    assert material_of(painted(alphaMode="MASK", **members), tmp_path).alpha_cutoff == cutoff


@pytest.mark.parametrize(
    ("factor", "texels", "vertex", "drawn"),
    [
        (1, [255, 255, 60, 0], 1, [True, True, False, False]),
        (0.2, [255, 255, 255, 255], 1, [True] * 4),
        (0.2, [255, 255, 255, 0], 1, [True, True, True, False]),
        (1, [40, 40, 40, 255], 1, [True] * 4),
        (1, [255, 255, 255, 255], 0.1, [True] * 4),
        (0, [255, 255, 255, 255], 1, [True] * 4),
    ],
    ids=["hair", "ghost", "ghost with holes", "ghost with solid eyes", "ghost by vertex", "all clear"],
)
def test_blending_becomes_a_mask_that_keeps_the_character(tmp_path, factor, texels, vertex, drawn):
    file = Gltf()
    file.texture([[(255, 255, 255, alpha) for alpha in texels]])
    file.add("materials", alphaMode="BLEND", pbrMetallicRoughness=TEXTURED | {"baseColorFactor": [1, 1, 1, factor]})
    file.shape(QUAD, mode=5, material=0, TEXCOORD_0=np.array(QUAD)[:, :2], COLOR_0=[(1, 1, 1, vertex)] * 4)
    rig = file.load(tmp_path)
    assert [factor * vertex * alpha / 255 >= rig.mesh.materials[0].alpha_cutoff for alpha in texels] == drawn
    assert "material_0" in rig.notes[0]


def test_a_clear_part_of_a_solid_character_stays_unseen(tmp_path):
    file = painted(alphaMode="BLEND", pbrMetallicRoughness={"baseColorFactor": [1, 1, 1, 0]})
    file.shape()
    material = material_of(file, tmp_path)
    assert material.color[3] < material.alpha_cutoff
