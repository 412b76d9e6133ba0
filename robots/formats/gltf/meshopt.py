"""Buffer views compressed by meshoptimizer. Its decoder is made for untrusted data, so it runs in this process."""

from collections.abc import Callable

from robots.formats.errors import quoted
from robots.formats.gltf.entry import Entry

_ROWS = range(4, 257, 4)
# The strides that each mode and filter allows.
_STRIDES = {
    ("ATTRIBUTES", "NONE"): _ROWS,
    ("ATTRIBUTES", "EXPONENTIAL"): _ROWS,
    ("ATTRIBUTES", "OCTAHEDRAL"): (4, 8),
    ("ATTRIBUTES", "COLOR"): (4, 8),
    ("ATTRIBUTES", "QUATERNION"): (8,),
    ("TRIANGLES", "NONE"): (2, 4),
    ("INDICES", "NONE"): (2, 4),
}
# The best that each mode can do, with room to spare: 2 bits for a block of 256 equal bytes, and a byte for a triangle.
_BEST_RATIO = {"ATTRIBUTES": 2048, "TRIANGLES": 12, "INDICES": 4}


def decode_view(extension: Entry, stream: memoryview, charge: Callable[[int, str], None]) -> memoryview:
    """The plain bytes of a view, from its extension object and the compressed bytes that this names."""
    import meshopt

    mode, kind = extension.text("mode"), extension.text("filter", "NONE")
    count, stride = extension.whole("count"), extension.whole("byteStride")
    if (mode, kind) not in _STRIDES:
        raise extension.error(f"meshopt has no mode {quoted(mode)} with the filter {quoted(kind)}")
    if stride not in _STRIDES[mode, kind]:
        raise extension.error(f"meshopt's mode {mode} with the filter {kind} cannot have a byteStride of {stride:,}")
    charge(count * stride, extension.where)
    if not count:
        return memoryview(b"")
    damaged = extension.error(f"the meshopt data is damaged; its {len(stream):,} bytes do not give {count:,} elements")
    if count * stride > _BEST_RATIO[mode] * len(stream):
        raise damaged
    try:
        return memoryview(meshopt.decode_gltf_buffer(stream, count, stride, mode, kind)).cast("B")
    except (ValueError, RuntimeError):
        raise damaged from None
