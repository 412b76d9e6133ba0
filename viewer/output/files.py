"""Writing files so that a failure never leaves a broken one in place of a good one."""

import os
import secrets
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_unfinished: set[Path] = set()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unfinished.clear)  # or a worker's SIGTERM would delete the parent's files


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
        with _removed_unless_finished(probe := draft_of(path)):
            probe.touch(exist_ok=False)
            probe.unlink()


def draft_of(path: Path) -> Path:
    """A hidden name beside the file itself, even through a link, so that renaming it is atomic."""
    return path.resolve().with_name(f".{path.stem[:40]}-{secrets.token_hex(4)}.part")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn any OSError into an OutputError that names this file. So a user's callback must not run in the block."""
    try:
        yield
    except OutputError:
        raise
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror or error}") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to. It takes the place of `path` only if the block finishes."""
    target, refusal = path.resolve(), None
    with _removed_unless_finished(draft := draft_of(path)):
        yield draft
        try:
            draft.replace(target)
        except OSError as error:  # Windows refuses while a player has the old file open
            refusal = error
    if refusal:
        with suppress(OSError), new_file(target.parent, target.stem, target.suffix) as spare:
            draft = draft.replace(spare)
        kept = f"; is it open in another program? The new one is kept as {draft}" if draft.exists() else ""
        raise OutputError(f"cannot write {path}: {refusal.strerror or refusal}{kept}") from refusal


@contextmanager
def new_file(folder: Path, stem: str, suffix: str) -> Iterator[Path]:
    """Claim the first of stem-001.suffix, stem-002.suffix and so on that is free. It is removed if the block fails."""
    for number in count(1):
        path = folder / f"{stem}-{number:03}{suffix}"
        with explained(path), suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    with _removed_unless_finished(path.resolve()):
        yield path


@contextmanager
def _removed_unless_finished(path: Path) -> Iterator[None]:
    """Remove a file if the block fails, or if a signal ends the process meanwhile."""
    try:
        _unfinished.add(path)
        _swap_handlers(signal.SIG_DFL, _remove_and_end)
        yield
    except BaseException:
        with suppress(OSError):
            path.unlink()
        raise
    finally:
        _unfinished.discard(path)
        if not _unfinished:
            _swap_handlers(_remove_and_end, signal.SIG_DFL)


def _swap_handlers(old: object, new: "signal._HANDLER") -> None:
    """A program's own handler is left alone, as is nohup's. Python lets only the main thread set one."""
    if threading.current_thread() is threading.main_thread():
        for number in _ENDING_SIGNALS:
            if signal.getsignal(number) is old:
                signal.signal(number, new)


def _remove_and_end(number: int, _: object) -> None:
    """End as the signal would have. An exception could be swallowed by a callback, and the process would live on."""
    for path in list(_unfinished):
        with suppress(OSError):
            path.unlink()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # a container's first process is not ended by a signal
