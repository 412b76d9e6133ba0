import numpy as np
import pytest

from viewer.gl.layouts import Attributes, uniform_block


def test_attributes_are_declared_from_a_dtype():
    attributes = Attributes(np.dtype([("at", "f4", 3), ("bits", "i4", 2), ("shade", "u1")]), 4, "a_")
    assert attributes.next_location == 7
    assert attributes.glsl.splitlines() == [
        "layout(location = 4) in vec3 a_at;",
        "layout(location = 5) in ivec2 a_bits;",
        "layout(location = 6) in float a_shade;",
    ]


@pytest.mark.parametrize("fields", [[("a", "f4"), ("b", "f4", 3)], [("a", "f4", 3)], [("a", "u1", 4), ("b", "f4", 3)]])
def test_a_block_that_the_gpu_would_read_differently_is_refused(fields):
    with pytest.raises(ValueError, match="std140"):
        uniform_block("Block", np.dtype(fields))
