"""A glTF file's binary data: its own chunk, data URIs, and files beside it."""

import base64
from pathlib import Path
from urllib.parse import unquote_to_bytes

from robots.formats import limits
from robots.formats.errors import LoadError, quoted
from robots.formats.files import read_bytes
from robots.formats.gltf.container import MESHOPT, is_required
from robots.formats.gltf.entry import Entry
from robots.formats.gltf.meshopt import decode_view
from robots.formats.references import References

_FROM_URL_SAFE = bytes.maketrans(b"-_", b"+/")


class Buffers:
    """Each buffer is read once, when it is first needed."""

    def __init__(self, path: Path, binary: memoryview | None) -> None:
        self._references, self._binary = References(path), binary
        self._buffers: dict[int, memoryview] = {}
        self._unreadable: set[int] = set()
        self._decoded: dict[str, memoryview] = {}  # compressed views, by their place
        self._file_bytes = self._unpacked_bytes = 0

    def charge(self, size: int, where: str) -> None:
        """Count bytes about to be unpacked. A small file can refer to the same data any number of times."""
        self._unpacked_bytes += size
        limits.require_at_most(self._unpacked_bytes, limits.INFLATED_BYTES, "bytes of unpacked data", where)

    def view(self, view: Entry) -> memoryview:
        """The plain bytes of a buffer view."""
        name = next((name for name in MESHOPT if view.extension(name)), None)
        if name is None:
            return self._range(view)
        if view.where not in self._decoded:
            if not is_required(view.root, name) and "uri" in view.follow("buffer", "buffers") and self.has(view):
                return self._range(view)  # the fallback, which gives the same bytes
            extension = view.child("extensions").child(name)
            self._decoded[view.where] = decode_view(extension, self._range(extension), self.charge)
        return self._decoded[view.where][: view.whole("byteLength")]

    def has(self, view: Entry) -> bool:
        """Whether a view's own buffer can be read. A compressed file's plain fallback need not be there."""
        if (index := view.index("buffer", "buffers")) not in self._unreadable:
            try:
                self._range(view)
            except LoadError:
                self._unreadable.add(index)
        return index not in self._unreadable

    def _range(self, view: Entry) -> memoryview:
        index = view.index("buffer", "buffers")
        if index not in self._buffers:
            self._buffers[index] = self._read(view.root.item("buffers", index))
        buffer, start = self._buffers[index], view.whole("byteOffset", 0)
        end = start + view.whole("byteLength")
        if end > len(buffer):
            raise view.error(f"it ends at byte {end:,}, but its buffer has only {len(buffer):,}")
        return buffer[start:end]

    def _read(self, buffer: Entry) -> memoryview:
        uri = buffer.text("uri", "")
        if not uri:
            if any(buffer.child("extensions").child(name).flag("fallback") for name in MESHOPT):
                raise buffer.error("it only stands in for meshopt data, but a view with no such data refers to it")
            if self._binary is None:
                raise buffer.error("it has no uri, and the file has no binary chunk")
            return self._binary
        embedded = is_data_uri(uri)
        content = decode_data_uri(uri) if embedded else self._read_file(uri, buffer)
        if content is None:
            raise buffer.error("its data URI is not valid base64")
        if len(content) + 3 < (length := buffer.whole("byteLength", 0)):  # the length may count padding
            what = "its data URI" if embedded else quoted(uri)
            raise buffer.error(f"{what} is cut short; it has {len(content):,} of its {length:,} bytes")
        return memoryview(content)

    def _read_file(self, uri: str, buffer: Entry) -> bytes:
        if (path := self._references.find(uri)) is None:
            cause = self._references.why_not_found(uri)
            raise buffer.error(f"{quoted(uri)} {cause}; put the file beside the character, or export a .glb")
        try:
            content = read_bytes(path)
        except LoadError as error:
            raise buffer.error(str(error)) from error
        self._file_bytes += len(content)
        limits.require_at_most(self._file_bytes, limits.FILE_BYTES, "bytes in all buffers", buffer.where)
        return content


def is_data_uri(uri: str) -> bool:
    return uri[:5].lower() == "data:"


def decode_data_uri(uri: str) -> bytes | None:
    """None where it is broken."""
    header, _, payload = uri.partition(",")
    try:
        content = unquote_to_bytes(payload)
        if header.lower().endswith(";base64"):
            # Either alphabet is taken. With `altchars`, Python 3.15 warns of the standard one.
            # Some files lack padding, and extra padding is harmless.
            return base64.b64decode(content.translate(_FROM_URL_SAFE) + b"==")
    except ValueError:
        return None
    return content
