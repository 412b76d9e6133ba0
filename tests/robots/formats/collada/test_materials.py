import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support.collada_files import document, effect, geometry, instance, mapped_square, node, png, read

PIXELS = [[(255, 0, 0, 255), (0, 255, 0, 255)]]
IMAGE = '<image id="image"><init_from>file://C:\\art\\my%20skin.png</init_from></image>'
SURFACE = '<newparam sid="surface"><surface type="2D"><init_from>image</init_from></surface></newparam>'
TWO_SIDED = '<extra><technique profile="MAYA"><double_sided>1</double_sided></technique></extra>'


def slot(name="diffuse", texture="image", attributes="", inside=""):
    return f'<{name} {attributes}><texture texture="{texture}" texcoord="UV">{inside}</texture></{name}>'


def sampler(inside):
    return f'<newparam sid="sampler"><sampler2D>{inside}</sampler2D></newparam>'


def textured(tmp_path, slots, params="", pixels=PIXELS, **changes):
    (tmp_path / "my skin.png").write_bytes(png(pixels))
    libraries = {"images": IMAGE, "geometries": mapped_square(), "effects": effect(slots, params)}
    return read(tmp_path, document(**libraries | changes))


@pytest.mark.parametrize(("tool", "half"), [("Maya", 0.214), ("Blender 2.79", 0.5)])
def test_colours_are_linear(tmp_path, tool, half):
    slots = '<emission><color>0,5 0 0</color></emission><diffuse><param ref="base"/></diffuse><specular/>'
    params = '<newparam sid="base"><float4>1 0.5 0 0</float4></newparam>'
    asset = f"<contributor><authoring_tool>{tool}</authoring_tool></contributor>"
    material = read(tmp_path, document(asset=asset, effects=effect(slots, params))).parts[0].material
    assert_allclose([*material.color, *material.emissive], [1, half, 0, 1, half, 0, 0], atol=1e-3)
    assert (material.name, material.roughness, material.double_sided) == ("paint", 1, None)


@pytest.mark.parametrize(
    ("slots", "params", "images"),
    [
        (slot(), "", IMAGE),
        (slot("emission"), "", IMAGE),
        (slot(), IMAGE, ""),
        (slot(texture="sampler"), SURFACE + sampler("<source>surface</source>"), IMAGE),
        (slot(texture="sampler"), sampler('<instance_image url="#image"/>'), IMAGE),
        (slot(), "", '<image id="image"><init_from> <ref>my skin.png</ref></init_from></image>'),
        (slot(), "", f'<image id="image"><data>{png(PIXELS).hex(" ")}</data></image>'),
        (slot(), "", f'<image id="image"><init_from><hex format="PNG">{png(PIXELS).hex()}</hex></init_from></image>'),
    ],
    ids=["direct", "unlit", "in the effect", "1.4 sampler", "1.5 sampler", "1.5 ref", "1.4 data", "1.5 hex"],
)
def test_ways_to_an_image(tmp_path, slots, params, images):
    model = textured(tmp_path, slots, params, images=images)
    (part,) = model.parts
    assert_array_equal(part.material.texture.pixels, PIXELS)
    assert_allclose(part.uvs, [(0, 1), (1, 1), (1, 0), (0, 0)])
    assert (part.material.color, part.material.alpha_cutoff, model.warnings) == ((1, 1, 1, 1), 0, [])


def test_sampler_states(tmp_path):
    states = "<source>surface</source><wrap_s>CLAMP</wrap_s><wrap_t>MIRROR</wrap_t><magfilter>NEAREST</magfilter>"
    texture = textured(tmp_path, slot(texture="sampler"), SURFACE + sampler(states)).parts[0].material.texture
    assert (texture.wrap, texture.smooth) == (("clamp", "mirror"), False)


def test_the_bound_set_and_mayas_placement(tmp_path):
    scene = node("body", instance(binding='<bind_vertex_input semantic="UV" input_semantic="TEXCOORD" input_set="1"/>'))
    extra = "<extra><technique><repeatU>4</repeatU><offsetV>0.25</offsetV></technique></extra>"
    assert_allclose(textured(tmp_path, slot(inside=extra), scene=scene).parts[0].uvs[2], (2, 0.25))


@pytest.mark.parametrize("changes", [{"effects": effect(extra=TWO_SIDED)}, {"geometries": geometry(extra=TWO_SIDED)}])
def test_double_sided(tmp_path, changes):
    assert read(tmp_path, document(**changes)).parts[0].material.double_sided


@pytest.mark.parametrize("mode", ["A_ONE", "RGB_ZERO"])
@pytest.mark.parametrize("value", [0, 1])
def test_constant_transparency_hides_nothing(tmp_path, mode, value):
    slots = f'<transparent opaque="{mode}"><color>1 1 1 1</color></transparent>'
    slots += f"<transparency><float>{value}</float></transparency>"
    material = read(tmp_path, document(effects=effect(slots))).parts[0].material
    assert (material.color[3], material.alpha_cutoff) == (1, 0)


@pytest.mark.parametrize(
    ("declared", "alphas", "cutoff"),
    [
        (True, [255, 0], 0.5),
        (False, [255, 0], 0.5),
        (True, [200, 60], 0.5),
        (False, [200, 60], 0),
        (True, [0, 0], 0),
        (True, [255] + [0] * 63, 0),
    ],
)
def test_alpha_is_a_mask_unless_it_is_other_data_or_hides_everything(tmp_path, declared, alphas, cutoff):
    slots = slot() + slot("transparent", attributes='opaque="RGB_ZERO"') * declared
    model = textured(tmp_path, slots, pixels=[[(9, 9, 9, alpha) for alpha in alphas]])
    assert model.parts[0].material.alpha_cutoff == cutoff


@pytest.mark.parametrize(
    ("tool", "alphas"),
    [("FBX COLLADA exporter", [255, 0]), ("COLLADA Mixamo exporter", [255, 0]), ("OpenCOLLADA", [0, 255])],
)
def test_a_separate_grey_mask(tmp_path, tool, alphas):
    model = textured(
        tmp_path,
        slot() + slot("transparent", "mask", 'opaque="RGB_ZERO"'),
        images=f'{IMAGE}<image id="mask"><data>{png([[255, 0]]).hex()}</data></image>',
        asset=f"<contributor><authoring_tool>{tool}</authoring_tool></contributor>",
    )
    assert_array_equal(model.parts[0].material.texture.pixels, np.dstack([np.array(PIXELS)[..., :3], [alphas]]))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"images": ""}, "names no <image>"),
        ({"images": IMAGE.replace("skin", "hair")}, "hair.png"),
        ({"images": '<image id="image"><data>xyz</data></image>'}, "is broken"),
        ({"materials": ""}, "does not exist"),
        ({"effects": '<effect id="effect"><profile_CG/></effect>'}, "no effect with a common profile"),
        ({"geometries": geometry()}, "no texture coordinates"),
    ],
)
def test_what_is_missing_is_a_warning(tmp_path, changes, message):
    (warning,) = textured(tmp_path, slot(), **changes).warnings
    assert message in warning
