"""A zip that holds a Collada file and its textures: a `.zae`, or a download from Mixamo. Nothing is written to disk."""

import io
import posixpath
import re
import zipfile
import zlib
from urllib.parse import unquote

from robots.formats import limits
from robots.formats.errors import LoadError, listed, quoted
from robots.formats.files import decode, folded

ZIP_START = b"PK\x03\x04"

# zipfile reports damage with whatever error the line that meets it happens to raise.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


class Archive:
    def __init__(self, data: bytes, source: str) -> None:
        self._source = source
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE as error:
            raise LoadError(f"{source}: the archive is cut short or broken") from error
        self._by_path = {_key(item.filename): item for item in self._zip.infolist() if _is_content(item.filename)}
        self._by_name = {posixpath.basename(path): item for path, item in reversed(self._by_path.items())}
        self._unpacked = 0
        self._main = self._main_path()

    def document(self) -> bytes:
        return self._read(self._by_path[self._main])

    def find(self, reference: str) -> bytes | None:
        """What the document refers to: by its path in any letter case, or else by its base name."""
        for name in map(_key, (unquote(reference), reference)):
            beside = _key(posixpath.join(posixpath.dirname(self._main), name))
            if item := self._by_path.get(beside) or self._by_name.get(posixpath.basename(name)):
                return self._read(item)
        return None

    def _main_path(self) -> str:
        """The file that the manifest names, or else the only Collada file."""
        if manifest := self._by_path.get("manifest.xml"):
            root = re.search(r"<dae_root>([^<#]*)", decode(self._read(manifest)))
            if root and (path := _key(unquote(root[1].strip()))) in self._by_path:
                return path
        found = [path for path in self._by_path if path.endswith(".dae")]
        if len(found) != 1:
            holds = f"several Collada files, {listed(found)}" if found else "no Collada file"
            raise LoadError(f"{self._source}: this archive holds {holds}; unpack it, and give the character's file")
        return found[0]

    def _read(self, item: zipfile.ZipInfo) -> bytes:
        where = f"{self._source}, {quoted(item.filename)}"
        self._unpacked += item.file_size
        limits.require_at_most(self._unpacked, limits.INFLATED_BYTES, "unpacked bytes", where)
        # zipfile unpacks bzip2 and LZMA without a bound, so a small file could take all the memory.
        if item.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise LoadError(f"{where}: its kind of compression is not read; unpack the archive")
        try:
            with self._zip.open(item) as member:
                return member.read(item.file_size + 1)
        except _DAMAGE as error:
            raise LoadError(f"{where}: it is broken, or needs a password") from error


def _is_content(name: str) -> bool:
    """Not a folder, nor one of the `._` copies that macOS adds."""
    return not name.endswith("/") and not posixpath.basename(name).startswith("._")


def _key(path: str) -> str:
    return posixpath.normpath(folded(path.replace("\\", "/")))
