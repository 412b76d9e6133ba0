"""Reading users' files: size limits, encodings, and names in any letter case."""

import json
import math
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import islice
from pathlib import Path

from robots.formats import limits
from robots.formats.errors import LoadError, quoted

_FOREIGN_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][@-\xff]{0,64}")
_CONTENT_STORE = re.compile(r"(.+)/(?:\.git/annex/objects|\.dvc/cache)/")
_IMPOSED: ContextVar["Reach | None"] = ContextVar("reach", default=None)


def read_bytes(path: Path) -> bytes:
    """The content of an ordinary file that is not empty, too large, or a Git LFS pointer."""
    try:
        if path.is_symlink() and not path.exists():
            raise LoadError(f"{path}: this {broken_link(path)}")
        if not path.is_file():
            raise LoadError(f"{path}: {'this is not an ordinary file' if path.exists() else 'no such file'}")
        limits.require_at_most(path.stat().st_size, limits.FILE_BYTES, "bytes", path.name)
        data = path.read_bytes()
    except OSError as error:
        raise LoadError(f"{path}: {error.strerror}") from error
    if not data or data.isspace():
        raise LoadError(f"{path.name}: the file is empty")
    if data.startswith(b"version https://git-lfs"):
        raise LoadError(f"{path.name}: this is a Git LFS pointer, not the file itself; run `git lfs pull`")
    if data.startswith(b"/annex/objects/"):
        raise LoadError(f"{path.name}: this is a git-annex pointer, not the file itself; run `git annex get`")
    return data


def first_bytes(path: Path, count: int) -> bytes | None:
    """For telling what a file is. None if it is no ordinary file, or cannot be read."""
    with suppress(OSError):
        if os.path.isfile(path):
            with path.open("rb") as file:
                return file.read(count)
    return None


def decode(data: bytes, code_page: str = "cp1252") -> str:
    """Plain text in UTF-8, UTF-16, UTF-32 or else a Windows code page, with `\\n` line ends and no padding."""
    from charset_normalizer import from_bytes

    # Our files are mostly numbers, with a name or two that is not ASCII. That is too little to judge a language by, and
    # judging misreads good UTF-8. The options turn that off, so the first of these encodings that fits the bytes wins.
    tried = [json.detect_encoding(data).removesuffix("-sig"), code_page, "latin_1"]
    matches = from_bytes(
        data, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=tried, preemptive_behaviour=False
    )
    text = str(matches[0]).replace("\0", "").lstrip("\ufeff").rstrip("\x1a")  # DOS ends a file with Ctrl-Z
    return re.sub(r"\r+\n?", "\n", text) if "\r" in text else text


def western_or_japanese(data: bytes) -> str:
    """The Windows code page that a file's names read best in, for `decode`."""
    from charset_normalizer import from_bytes

    if data.isascii():
        return "cp1252"
    # The library judges prose. It is shown the words that are not ASCII, repeated until there is enough to judge.
    sample = b" ".join([word[0] for word in islice(_FOREIGN_WORD.finditer(data), 200)] * 8)
    matches = from_bytes(sample, steps=1, chunk_size=len(sample), threshold=math.inf, cp_isolation=["cp932", "cp1252"])
    return "cp932" if matches and matches[0].encoding == "cp932" else "cp1252"


def ascii_start(data: bytes, length: int = 8192) -> bytes:
    """How a file starts, for comparing with ASCII keywords: without a byte order mark, zero bytes or indentation.

    ASCII reads the same in every encoding once the zero bytes of UTF-16 and UTF-32 are gone.
    """
    return data[:length].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff").lstrip()


def folded(name: str) -> str:
    """A name as a disk that ignores case and Unicode form compares it."""
    return unicodedata.normalize("NFC", name).casefold()


def entries(folder: Path) -> list[Path]:
    """What a folder holds, by name, less hidden files and the `._` copies that macOS adds."""
    try:
        found = [path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX"))]
    except OSError as error:
        raise LoadError(f"{folder}: {error.strerror}") from error
    return sorted(found, key=lambda path: (folded(path.name), path.name))


def broken_link(path: Path) -> str:
    return f"is a link to {quoted(path.readlink(), 200)}, which does not exist"


class Reach:
    """The folders in which a character's other files may lie, once all links are followed.

    They are the parent of its folder; where it is a link, its target's folder, as in a Nix or Hugging Face store; and
    the store in which git-annex or DVC keeps the files of the repository that it is in.
    """

    def __init__(self, character: Path) -> None:
        self.folder = Path(os.path.realpath(character.absolute().parent))
        self.target_folder = Path(os.path.realpath(character)).parent
        self._outer = _IMPOSED.get()

    @contextmanager
    def imposed(self) -> Iterator[None]:
        """Files that are read within this, such as a robot's meshes, reach these folders instead of their own."""
        token = _IMPOSED.set(self)
        try:
            yield
        finally:
            _IMPOSED.reset(token)

    def __contains__(self, path: Path) -> bool:
        if self._outer:
            return path in self._outer
        try:
            real = path.resolve()
        except (OSError, RuntimeError, ValueError):
            return False
        if real.is_relative_to(self.folder.parent) or real.is_relative_to(self.target_folder):
            return True
        store = _CONTENT_STORE.match(real.as_posix())
        return store is not None and self.folder.is_relative_to(store[1])
