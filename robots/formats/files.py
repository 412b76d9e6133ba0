"""Reading users' files: size limits, encodings, and names in any letter case."""

import json
import math
import re
import unicodedata
from pathlib import Path

from robots.formats import limits
from robots.formats.errors import LoadError


def read_bytes(path: Path) -> bytes:
    """The content of an ordinary file that is not empty, too large, or a Git LFS pointer."""
    try:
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
    return data


def decode(data: bytes) -> str:
    """Plain text in UTF-8, UTF-16, UTF-32 or the Western Windows code page, with `\\n` line ends and no padding."""
    from charset_normalizer import from_bytes

    # Our files are mostly numbers, with a name or two that is not ASCII. That is too little to judge a language by, and
    # judging misreads good UTF-8. The options turn that off, so the first of these encodings that fits the bytes wins.
    tried = [json.detect_encoding(data).removesuffix("-sig"), "cp1252", "latin_1"]
    matches = from_bytes(
        data, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=tried, preemptive_behaviour=False
    )
    text = str(matches[0]).replace("\0", "").lstrip("\ufeff").rstrip("\x1a")  # DOS ends a file with Ctrl-Z
    return re.sub(r"\r+\n?", "\n", text) if "\r" in text else text


def ascii_start(data: bytes) -> bytes:
    """How a file starts, for comparing with ASCII keywords: without a byte order mark, zero bytes or indentation.

    ASCII reads the same in every encoding once the zero bytes of UTF-16 and UTF-32 are gone.
    """
    return data[:8192].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff").lstrip()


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


def is_within_reach(path: Path, folder: Path) -> bool:
    """Whether a file that a character in `folder` refers to may be read: links too stay under its parent."""
    try:
        return path.resolve().is_relative_to(folder.resolve().parent)
    except (OSError, RuntimeError, ValueError):
        return False
