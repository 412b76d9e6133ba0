"""Writing files so that a failure never leaves a broken one in place of a good one."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path


class OutputError(OSError):
    """A file cannot be written. The message names it and the cause."""


def require_writable(path: Path) -> None:
    """Fail now, and not after minutes of rendering."""
    with explained(path):
        if path.is_dir():
            raise OutputError(f"cannot write {path}: it is a folder")
        if not path.parent.is_dir():
            raise OutputError(f"cannot write {path}: the folder {path.parent} does not exist")
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise OutputError(f"cannot write {path}: it is read-only, or not an ordinary file")
        probe = draft_of(path)
        probe.touch(exist_ok=False)
        probe.unlink()


def draft_of(path: Path) -> Path:
    """A hidden name beside the file itself, even through a link, so that renaming it is atomic."""
    return path.resolve().with_name(f".{path.stem[:40]}-{secrets.token_hex(4)}.part")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OutputError:
        raise
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror or error}") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to. It takes the place of `path` only if the block finishes."""
    draft = draft_of(path)
    with explained(path):
        try:
            yield draft
            draft.replace(path.resolve())
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def new_file(folder: Path, stem: str, suffix: str) -> Iterator[Path]:
    """Claim the first of stem-001.suffix, stem-002.suffix and so on that is free. It goes again if the block fails."""
    for number in count(1):
        path = folder / f"{stem}-{number:03}{suffix}"
        with explained(path), suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    try:
        yield path
    except BaseException:
        path.unlink(missing_ok=True)
        raise
