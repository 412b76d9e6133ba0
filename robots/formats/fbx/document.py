"""An FBX file's objects, with their properties and the connections between them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from robots.formats import limits
from robots.formats.errors import LoadError, quoted
from robots.formats.fbx.binary import BINARY_START, parse_binary
from robots.formats.fbx.records import Packed, Record, Value
from robots.formats.fbx.text import parse_text
from robots.formats.numbers import require_finite
from robots.geometry.arrays import Array, Floats

_MOST_NUMBERS = 100_000_000  # in all the arrays that are read
_LEAST_NUMBERS = 25  # what reading an array counts as, however short it is
_MOST_FOLLOWED = 5_000_000  # connections; objects that share others can multiply a small file
_FIRST_VALUE = 4  # of a property, after its name, two words for its type, and its flags
_TICKS, _NEW_TICKS = 46_186_158_000, 141_120_000  # in a second
_OLD_TIME_CODE = 127


class Object:
    """One record of the Objects section. Its `kind` is such as "Model", and its `subkind` such as "LimbNode"."""

    def __init__(self, document: "Document", record: Record, template: dict[str, Record]) -> None:
        self.record, self.kind, self._document, self._template = record, record.name, document, template
        self.inputs: dict[str, list[tuple[Object, str]]] = {}  # by kind: each, and the property that it feeds
        self.outputs: dict[str, list[tuple[Object, str]]] = {}

    @cached_property
    def name(self) -> str:
        name = self.record.text(1)
        return name if self._document.binary else name.split("::", 1)[-1]  # ASCII puts the class first

    @property
    def subkind(self) -> str:
        return self.record.text(2)

    @cached_property
    def where(self) -> str:
        label = quoted(self.name) if self.name else "".join(map(str, self.record.numbers()[:1]))
        return f"{self._document.source}, {self.kind} {label}".rstrip()

    @cached_property
    def properties(self) -> dict[str, Record]:
        """Those that it states itself. The others come from the template for its kind."""
        return _properties(self.record)

    def links(self, kind: str, outward: bool = False) -> list[tuple["Object", str]]:
        """The objects of a kind that are connected to this one, or with `outward` that it is connected to."""
        found = (self.outputs if outward else self.inputs).get(kind, [])
        self._document.spend(len(found), _MOST_FOLLOWED, "connections followed")
        # Polygons pick a node's materials by their place in this list, so there a repeat counts.
        return list(found if kind == "Material" else dict.fromkeys(found))

    def sources(self, kind: str, subkind: str | None = None) -> list["Object"]:
        return [found for found, _ in self.links(kind) if subkind in (None, found.subkind)]

    def raw_numbers(self, name: str) -> list[float]:
        record = self.properties.get(name) or self._template.get(name)
        return record.numbers(_FIRST_VALUE) if record else []

    def number(self, name: str, default: float) -> float:
        return self._usable(name, self.raw_numbers(name)[:1] or [default])[0]

    def vector(self, name: str, default: float = 0.0) -> Floats:
        values = self.raw_numbers(name)[:3]
        return np.array(self._usable(name, values + [default] * (3 - len(values))), float)

    def text(self, name: str) -> str:
        record = self.properties.get(name) or self._template.get(name)
        return record.text(_FIRST_VALUE) if record else ""

    def array(self, name: str, within: Record | None = None) -> Array:
        """The unchecked numbers of a record in this object, in the file's own type. A missing record has none."""
        record = (within or self.record).child(name)
        if not record.values or not isinstance(packed := record.values[0], Packed):
            self._document.spend(max(len(record.values), _LEAST_NUMBERS), _MOST_NUMBERS, "numbers in arrays")
            return np.array(record.numbers(most=len(record.values)), float)
        self._document.spend(max(packed.count, packed.stored // 32, _LEAST_NUMBERS), _MOST_NUMBERS, "numbers in arrays")
        return packed.unpack(f"{self.where}, {name}")

    def rows(self, name: str, width: int, within: Record | None = None, finite: bool = True) -> Floats:
        values, where = self.array(name, within).astype(float), f"{self.where}, {name}"
        if len(values) % width:
            raise LoadError(f"{where}: its {len(values):,} numbers do not make rows of {width}")
        return (require_finite(values, where) if finite else values).reshape(-1, width)

    def _usable(self, name: str, values: list[float]) -> list[float]:
        if not all(abs(value) <= limits.MAGNITUDE for value in values):
            require_finite(np.array(values, float), f"{self.where}, {name}")
        return values


class Document:
    def __init__(self, data: bytes, source: str) -> None:
        self.source, self.binary = source, data.startswith(BINARY_START)
        self.root, self.version = (parse_binary if self.binary else parse_text)(data, source)
        self.spend = limits.Budget(source).spend
        self._by_kind: dict[str, list[Object]] = {}
        if not any(self.root.every("Objects")):
            raise LoadError(f"{source}: it has no Objects section; the file is cut short")
        self._connect(self._read_objects())
        self.settings = Object(self, self.root.child("GlobalSettings"), {})

    def every(self, kind: str) -> Sequence[Object]:
        return self._by_kind.get(kind, ())

    @cached_property
    def from_blender(self) -> bool:
        return "blender" in self.root.child("FBXHeaderExtension").child("Creator").text().lower()

    @cached_property
    def ticks(self) -> int:
        """In a second. From 2019.5, a file's header may choose a coarser tick."""
        header = self.root.child("FBXHeaderExtension")
        code = header.child("OtherFlags").child("TCDefinition").numbers()
        chooses = header.child("FBXHeaderVersion").numbers() >= [1004]
        return _NEW_TICKS if chooses and code and code[0] != _OLD_TIME_CODE else _TICKS

    def _read_objects(self) -> dict[Value, Object]:
        definitions = self.root.child("Definitions").every("ObjectType")
        templates = {record.text(): _properties(record.child("PropertyTemplate")) for record in definitions}
        by_id: dict[Value, Object] = {}
        for record in self.root.child("Objects").children:
            if record.values and record.values[0] not in by_id:
                found = by_id[record.values[0]] = Object(self, record, templates.get(record.name, {}))
                self._by_kind.setdefault(record.name, []).append(found)
        return by_id

    def _connect(self, by_id: dict[Value, Object]) -> None:
        for record in self.root.child("Connections").children:
            if len(record.values) < 3 or (kind := record.text()) not in ("OO", "OP"):
                continue
            source, target = by_id.get(record.values[1]), by_id.get(record.values[2])
            if source and target:
                fed = record.text(3) if kind == "OP" else ""
                target.inputs.setdefault(source.kind, []).append((source, fed))
                source.outputs.setdefault(target.kind, []).append((target, fed))


def _properties(record: Record) -> dict[str, Record]:
    return {found.text(): found for found in record.child("Properties70").children}
