"""Primitives compressed with Draco. A stream's own counts are used: encoders often leave the accessors' out of date."""

import numpy as np

from robots.formats.errors import LoadError
from robots.formats.gltf.accessors import Accessors, as_fractions, component_type
from robots.formats.gltf.container import DRACO, is_required
from robots.formats.gltf.draco_streams import Decoded, Stream, decode_streams, open_stream
from robots.formats.gltf.entry import Entry
from robots.formats.numbers import require_finite
from robots.geometry.arrays import Array


class DracoPrimitive:
    """A decoded stream, with the names and types that one primitive gives its attributes."""

    def __init__(self, decoded: Decoded, ids: Entry, accessors: Entry) -> None:
        self.triangles, self._values, self._ids, self._accessors = decoded.triangles, decoded.attributes, ids, accessors

    def __contains__(self, name: str) -> bool:
        return name in self._ids

    def stored(self, name: str, *kinds: str) -> Array:
        """(V, components) as the stream has them."""
        if (values := self._values.get(self._ids.whole(name))) is None:
            raise LoadError(f"{self._ids.place(name)}: the Draco data has no attribute {self._ids.whole(name)}")
        if f"VEC{values.shape[1]}" not in kinds:
            found = f"the Draco attribute has {values.shape[1]} components"
            raise LoadError(f"{self._ids.place(name)}: {found}, and must be {' or '.join(kinds)}")
        return values

    def typed(self, name: str, values: Array) -> Array:
        """Stored values as `Accessors.read` would give them, by the accessor's component type and normalisation."""
        accessor = self._accessors.follow(name, "accessors")
        dtype = component_type(accessor)
        require_finite(values, self._ids.place(name))
        # DracoPy gives signed integers as floats, which are fractions already where the stream calls them normalised.
        if dtype.kind == "f" or (values.dtype.kind == "f" and np.abs(values).max(initial=0) <= 1):
            return values
        whole = np.rint(values) if values.dtype.kind == "f" else values
        if whole.min(initial=0) < np.iinfo(dtype).min or whole.max(initial=0) > np.iinfo(dtype).max:
            raise LoadError(f"{self._ids.place(name)}: the Draco values do not fit their accessor's componentType")
        return as_fractions(whole.astype(dtype)) if accessor.flag("normalized") else whole.astype(dtype)


class DracoMeshes:
    """The streams of a file. Ask `stream` for every primitive first: the first call of `decoded` decodes them all."""

    def __init__(self, accessors: Accessors) -> None:
        self._accessors = accessors
        self._streams: dict[int, Stream] = {}  # by buffer view
        self._decoded: dict[int, Decoded] = {}
        self._is_plain: dict[str, bool] = {}  # by a primitive's place

    def stream(self, primitive: Entry) -> Stream | None:
        """None where the primitive is read from its accessors."""
        if (extension := primitive.extension(DRACO)) is None:
            return None
        if primitive.where not in self._is_plain:
            self._is_plain[primitive.where] = self._has_fallback(primitive)
        if self._is_plain[primitive.where]:
            return None
        if (view := extension.index("bufferView", "bufferViews")) not in self._streams:
            content = self._accessors.buffers.view(extension.follow("bufferView", "bufferViews"))
            self._accessors.buffers.charge(len(content), extension.where)
            self._streams[view] = open_stream(content, extension.where)
        return self._streams[view]

    def decoded(self, primitive: Entry) -> DracoPrimitive | None:
        if (extension := primitive.extension(DRACO)) is None or self.stream(primitive) is None:
            return None
        if (view := extension.whole("bufferView")) not in self._decoded:
            meshes = decode_streams(list(self._streams.values()), primitive.root.where)
            self._decoded = dict(zip(self._streams, meshes, strict=True))
        return DracoPrimitive(self._decoded[view], extension.child("attributes"), primitive.child("attributes"))

    def _has_fallback(self, primitive: Entry) -> bool:
        """Whether the file has a plain copy too. It may be in a file of its own, which is often not passed on."""
        if is_required(primitive.root, DRACO):
            return False
        attributes = primitive.child("attributes")
        accessors = [attributes.follow(name, "accessors") for name in attributes.members if name in attributes]
        accessors += [primitive.follow("indices", "accessors")] if "indices" in primitive else []
        return all(
            "bufferView" in accessor and self._accessors.buffers.has(accessor.follow("bufferView", "bufferViews"))
            for accessor in accessors
        )
