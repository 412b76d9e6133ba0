import numpy as np
import pytest

from robots.geometry import primitives
from robots.geometry.surface import distinct_rows, face_normals, in_closed_solid
from robots.geometry.transforms import normalized


@pytest.mark.parametrize(
    ("shape", "size", "volume"),
    [
        (primitives.box((1, 2, 3)), (1, 2, 3), 6),
        (primitives.cylinder(0.5, 3), (1, 1, 3), np.pi * 0.75),
        (primitives.sphere(2), (4, 4, 4), np.pi * 32 / 3),
        (primitives.capsule(1, 3), (2, 2, 5), np.pi * (3 + 4 / 3)),
        (primitives.ellipsoid((1, 2, 3)), (2, 4, 6), np.pi * 8),
    ],
)
def test_a_shape_is_a_light_closed_solid_of_its_size(shape, size, volume):
    positions, triangles, normals, uvs = shape
    assert np.allclose([-positions.min(0), positions.max(0)], np.divide(size, 2))
    first, same = distinct_rows(positions)
    assert in_closed_solid(positions[first], same[triangles]).all() and len(triangles) < 600
    faces = face_normals(positions, triangles)
    assert (faces * positions[triangles[:, 0]]).sum() / 6 == pytest.approx(volume, rel=0.035)
    assert np.allclose(np.linalg.norm(normals[triangles], axis=2), 1)
    assert np.einsum("ti,tci->tc", normalized(faces), normals[triangles]).min() > 0.85
    assert (uvs.min(), uvs.max()) == (0, 1)


def test_a_shape_of_no_size_is_finite():
    for shape in (primitives.sphere(0), primitives.cylinder(0, 1), primitives.ellipsoid((0, 0, 0))):
        assert all(np.isfinite(column).all() for column in shape)
