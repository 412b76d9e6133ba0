import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.gltf_files import COMPONENTS, TRIANGLE, Gltf, corners

from robots.formats.gltf.accessors import Accessors
from robots.formats.gltf.buffers import Buffers
from robots.formats.gltf.entry import Entry


def test_interleaved_attributes_with_no_padding_after_the_last(tmp_path):
    file = Gltf()
    rows = np.column_stack([np.full(3, 9), TRIANGLE, np.full(3, 9)]).astype("<f4")
    view = file.view(rows.tobytes()[:-4], byteStride=20)
    file.shape(file.add("accessors", bufferView=view, byteOffset=4, componentType=5126, count=3, type="VEC3"))
    assert_allclose(corners(file.load(tmp_path)), TRIANGLE)


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2"])
@pytest.mark.parametrize("normalized", [False, True])
def test_quantized_positions(tmp_path, dtype, normalized):
    file, low, high = Gltf(), np.iinfo(dtype).min, np.iinfo(dtype).max
    stored = np.array([(low, 0, 0), (high, 0, 0), (0, 100, 0)])
    file.shape(file.accessor(stored, dtype, normalized=normalized))
    assert_allclose(corners(file.load(tmp_path)), np.maximum(stored / high, -1) if normalized else stored, rtol=1e-6)


@pytest.mark.parametrize("stored", [False, True])
def test_sparse_values_replace_stored_ones_or_zeros(tmp_path, stored):
    file = Gltf()
    positions = file.accessor([(7, 7, 7)] * 3)
    accessor = file.json["accessors"][positions]
    accessor["sparse"] = {
        "count": 2,
        "indices": {"bufferView": file.view(bytes([9, 9, 1, 0, 2, 0])), "byteOffset": 2, "componentType": 5123},
        "values": {"bufferView": file.view(np.array(TRIANGLE[1:], "<f4").tobytes())},
    }
    if not stored:
        del accessor["bufferView"]
    file.shape(positions)
    assert_allclose(corners(file.load(tmp_path)), [(7 * stored,) * 3, *TRIANGLE[1:]])


@pytest.mark.parametrize(("size", "dtype", "slots"), [(2, "u1", 4), (3, "u1", 4), (3, "i2", 4), (3, "f4", 3)])
def test_matrix_columns_are_padded(tmp_path, size, dtype, slots):
    file = Gltf()
    expected = np.arange(2 * size * size).reshape(2, size, size)
    view = file.view(np.pad(expected, ((0, 0), (0, 0), (0, slots - size))).astype(dtype).tobytes())
    file.add("accessors", bufferView=view, componentType=COMPONENTS[dtype], count=2, type=f"MAT{size}")
    root = Entry(file.json | {"buffers": [{}], "wanted": 0}, "hero.glb")
    values = Accessors(Buffers(tmp_path / "hero.glb", memoryview(file.binary))).read(root, "wanted", f"MAT{size}")
    assert values.tolist() == expected.reshape(2, -1).tolist()
