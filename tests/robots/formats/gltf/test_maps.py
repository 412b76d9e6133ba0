"""Normal, metallic-roughness, occlusion and emissive maps, samplers, and specular-glossiness."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.gltf_files import Gltf

import robots
from robots.formats import limits
from robots.rig.material import srgb_to_linear

UVS = np.array([(0, 0), (1, 0), (0, 1)], float)
FIRST, SECOND = {"index": 0}, {"index": 1}
GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"


def painted(first=((9, 9, 9, 255),), second=((1, 2, 3, 255),), **material):
    """A triangle with the material, in a file with two textures of one row each."""
    file = Gltf()
    file.texture([first])
    file.texture([second])
    file.shape(material=file.add("materials", **material), TEXCOORD_0=UVS, TEXCOORD_1=UVS * 3)
    return file


def test_maps_and_their_strengths(tmp_path):
    rig = painted(
        pbrMetallicRoughness={"metallicRoughnessTexture": FIRST, "metallicFactor": 0.5},
        occlusionTexture=FIRST | {"strength": 0.25},
        normalTexture=SECOND | {"scale": 2},
        emissiveTexture=SECOND,
        emissiveFactor=[1, 0.5, 0],
        extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    ).load(tmp_path)
    (material,) = rig.mesh.materials
    maps = material.maps
    assert (maps.normal.strength, maps.occlusion.strength, maps.emissive.strength) == (2, 0.25, 4)
    assert maps.occlusion.texture is maps.metallic_roughness.texture is not maps.normal.texture
    assert (material.metallic, material.emissive, rig.notes) == (0.5, (1, 0.5, 0), ())
    assert_allclose(rig.mesh.uvs, UVS)


@pytest.mark.parametrize("seed", range(5))
def test_a_map_keeps_its_own_transform(tmp_path, seed):
    def placed(info):
        transform = {"offset": random.uniform(-2, 2, 2).tolist(), "scale": random.uniform(0.2, 3, 2).tolist()}
        return info | {"extensions": {"KHR_texture_transform": transform | {"rotation": random.uniform(0, 6)}}}

    random = np.random.default_rng(seed)
    base, normal = placed(FIRST), placed(SECOND)
    mesh = painted(pbrMetallicRoughness={"baseColorTexture": base}, normalTexture=normal).load(tmp_path).mesh
    alone = painted(pbrMetallicRoughness={"baseColorTexture": normal}).load(tmp_path).mesh
    transform = np.array(mesh.materials[0].maps.normal.transform)
    assert_allclose(np.column_stack([mesh.uvs, np.ones(3)]) @ transform.T, alone.uvs, atol=1e-4)


def test_maps_that_are_left_out_are_noted_and_their_factors_go_with_them(tmp_path):
    other = SECOND | {"texCoord": 1}
    rig = painted(
        pbrMetallicRoughness={"baseColorTexture": FIRST, "metallicRoughnessTexture": other},
        emissiveTexture=other,
        emissiveFactor=[1, 1, 1],
    ).load(tmp_path)
    (material,) = rig.mesh.materials
    assert (bool(material.maps), material.metallic, material.emissive) == (False, 0, (0, 0, 0))
    for words in ("metallic-roughness map", "emissive map"):
        assert any(words in note for note in rig.notes)


def test_maps_past_the_limit_on_pixels_are_only_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TEXTURE_PIXELS", 1)
    file = painted(second=[(0, 0, 0, 255)] * 2, pbrMetallicRoughness={"baseColorTexture": FIRST}, normalTexture=SECOND)
    rig = file.load(tmp_path)
    assert rig.mesh.materials[0].texture and not rig.mesh.materials[0].maps and "limit" in rig.notes[0]


def test_a_missing_map_is_a_warning(tmp_path):
    file = painted(normalTexture=SECOND)
    file.json["images"][1] = {"uri": "bumps.png"}
    with pytest.warns(UserWarning, match="bumps.png"):
        assert robots.load(file.write(tmp_path)).mesh.materials[0].texture is None


@pytest.mark.parametrize(
    ("code", "filters"),
    [(9728, ("nearest", None)), (9729, ("linear", None)), (9985, ("linear", "nearest")), (9987, ("linear", "linear"))],
)
def test_min_filters(tmp_path, code, filters):
    file = painted(pbrMetallicRoughness={"baseColorTexture": FIRST})
    file.json["textures"][0]["sampler"] = file.add("samplers", minFilter=code)
    texture = file.load(tmp_path).mesh.materials[0].texture
    assert (texture.minify, texture.mipmaps) == filters


@pytest.mark.parametrize(
    ("diffuse", "specular", "color", "metallic", "roughness"),
    [
        ((0, 0, 0), (1, 0.75, 0.25), (1, 0.75, 0.25), 1, 0.25),
        ((0.5, 0, 0), (0.04, 0.04, 0.04), (0.5, 0, 0), 0, 0.25),
        ((0.5, 0, 0), (1, 1, 1), (0.5, 0, 0), 0, 0.25),
        ((0.5, 0, 0), (0, 0, 0), (0.5, 0, 0), 0, 1),
    ],
    ids=["gold", "plastic", "specular left at its default", "matt"],
)
def test_specular_glossiness_factors(tmp_path, diffuse, specular, color, metallic, roughness):
    surface = {"diffuseFactor": [*diffuse, 1], "specularFactor": specular, "glossinessFactor": 0.75}
    (material,) = painted(extensions={GLOSSINESS: surface}).load(tmp_path).mesh.materials
    assert (material.color[:3], material.metallic, material.roughness) == (color, metallic, roughness)


def test_a_specular_glossiness_map_tells_metal_from_cloth(tmp_path):
    surface = {"diffuseTexture": FIRST, "specularGlossinessTexture": SECOND, "diffuseFactor": [0.5, 1, 1, 1]}
    diffuse, specular = [(0, 0, 0, 255), (200, 0, 90, 255)], [(255, 200, 80, 204), (60, 60, 60, 51)]
    (material,) = painted(diffuse, specular, extensions={GLOSSINESS: surface}).load(tmp_path).mesh.materials
    assert material.maps.metallic_roughness.texture.pixels[0, :, 1:3].tolist() == [[51, 255], [204, 0]]
    expected = srgb_to_linear(np.array([(255, 200, 80), (200, 0, 90)]) / 255) * [(1, 1, 1), (0.5, 1, 1)]
    assert_allclose(srgb_to_linear(material.texture.pixels[0, :, :3] / 255) * material.color[:3], expected, atol=0.005)


def test_converted_maps_are_shared_and_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TEXTURE_PIXELS", 2)
    surface = {"diffuseTexture": FIRST, "specularGlossinessTexture": SECOND}
    file = painted(extensions={GLOSSINESS: surface})
    for other in (surface, surface | {"glossinessFactor": 0.5}):
        file.shape(material=file.add("materials", extensions={GLOSSINESS: other}), TEXCOORD_0=UVS)
    rig = file.load(tmp_path)
    first, same, last = rig.mesh.materials
    assert first.maps.metallic_roughness is same.maps.metallic_roughness is not None
    assert (bool(last.maps), last.metallic) == (False, 0) and "limit" in rig.notes[0]
