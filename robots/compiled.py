"""Kernels: loops over robots, written as plain Python, compiled by Numba and run on all cores.

Numba takes most of a second to start, so it is imported by the first call. NUMBA_NUM_THREADS limits the threads, and
NUMBA_DISABLE_JIT=1 runs kernels as the Python that they are, for a debugger. A kernel cannot allocate an array.
"""

import hashlib
import logging
import os
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from itertools import pairwise
from operator import itemgetter
from pathlib import Path
from queue import SimpleQueue
from types import CodeType, FunctionType
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast

_P = ParamSpec("_P")
_Q = ParamSpec("_Q")
_R = TypeVar("_R")
_S = TypeVar("_S")
_F = TypeVar("_F", bound=Callable[..., Any])

# Without `_nrt`, Numba counts references to each array that a helper is passed, and threads queue up for the counters.
# Fast maths stays off: it would let a result depend on where a thread's range begins.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}
_LEAST_ROWS = 16_384  # a thread takes about as long to wake as these take to process
_LEAST_SCATTERED_ROWS = 4096  # or these, if each has to be fetched from memory on its own
_MOST_RANGES = 8  # unless there are more threads; starting each takes Python some tens of microseconds
AHEAD = 12  # rows between a `prefetch` and its use
_helpers: dict[Callable[..., Any], bool] = {}  # whether Numba has been told of each
_lock = threading.RLock()
_held_for_fork: list[Any] = []


def inlined(function: _F) -> _F:
    """Mark a function that kernels call. It stays plain Python for other callers."""
    _helpers[function] = False
    return function


def prefetch(column: Any, row: int) -> None:
    """In a kernel, start to fetch a row that will soon be used. Scattered rows then arrive together, not one by one."""


class Kernel(Generic[_P, _R]):
    """A decorator for a function whose first two arguments are the start and the stop of the rows that it handles.

    What it does to a row must not depend on that range, so that any number of threads gives the same result.
    """

    def __init__(self, function: Callable[Concatenate[int, int, _P], _R], least_rows: int = _LEAST_ROWS) -> None:
        self._function, self._least_rows = cast(FunctionType, function), least_rows
        self._compiled: Callable[..., _R] | None = None

    @staticmethod
    def scattered(function: Callable[Concatenate[int, int, _Q], _S]) -> "Kernel[_Q, _S]":
        """For one whose rows lie far apart. Each takes longer, so fewer are worth another thread."""
        return Kernel(function, _LEAST_SCATTERED_ROWS)

    def __call__(self, start: int, stop: int, /, *arguments: _P.args, **unused: _P.kwargs) -> _R:
        """Run it on this thread."""
        if self._compiled is None:
            with _lock:
                self._compiled = self._compiled or _compile(self._function)
        return self._compiled(start, stop, *arguments)

    def over(self, count: int, /, *arguments: _P.args, **unused: _P.kwargs) -> list[tuple[int, _R]]:
        """Run it over rows 0 to `count` on all cores. Returns each range's start and result, in order."""
        if (threads := min(thread_count(), count // self._least_rows)) <= 1:
            return [(0, self(0, count, *arguments, **unused))]
        parts = threads * max(1, min(_MOST_RANGES, count // _LEAST_ROWS) // threads)
        cuts = [count * part // parts for part in range(parts + 1)]
        ranges = deque([*pairwise(cuts), *[None] * threads])  # a None stops a thread
        results: list[tuple[int, _R]] = []
        errors: list[Exception] = []

        def work() -> None:
            """Threads take ranges as they come free, so a slow core or a costly range holds nobody up."""
            while rows := ranges.popleft():
                results.append((rows[0], self(*rows, *arguments, **unused)))

        def assist(turn: threading.Lock) -> None:
            if turn.acquire(blocking=False):  # or else the caller has finished without this thread
                try:
                    work()
                except Exception as error:  # noqa: BLE001 - the caller raises it
                    errors.append(error)
                finally:
                    turn.release()

        turns = [threading.Lock() for _ in range(threads - 1)]
        try:
            for turn in turns:
                _jobs().put(partial(assist, turn))
            work()
        finally:  # even after Ctrl-C, nothing may still be writing when the caller goes on
            for turn in turns:
                turn.acquire()
        if errors:
            raise errors[0]
        return sorted(results, key=itemgetter(0))


@cache
def thread_count() -> int:
    from numba import config

    return int(config.NUMBA_NUM_THREADS)


@cache
def _jobs() -> SimpleQueue[Callable[[], None]]:
    """The queue that the other threads serve.

    Some of Numba's own back ends abort after a fork, or when two threads call them. An executor's locks are written in
    Python, so Ctrl-C can leave one held for good.
    """
    jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()

    def serve() -> None:
        while True:
            jobs.get()()

    with suppress(RuntimeError):  # none can be started once the main thread has ended
        for _ in range(thread_count() - 1):
            threading.Thread(target=serve, name="robot-crowd", daemon=True).start()
    return jobs


def _before_fork() -> None:
    """Wait for any thread that is compiling or loading a kernel. In the child, it would never release its locks."""
    _lock.acquire()
    _held_for_fork.append(_lock)
    if numba_lock := getattr(sys.modules.get("numba.core.compiler_lock"), "global_compiler_lock", None):
        numba_lock.acquire()
        _held_for_fork.append(numba_lock)


def _after_fork() -> None:
    held, _held_for_fork[:] = _held_for_fork[::-1], []
    for lock in held:
        lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork)
    os.register_at_fork(after_in_child=_jobs.cache_clear)  # a child has none of its parent's threads


def _compile(function: FunctionType) -> Any:
    import numba
    from numba.extending import register_jitable

    _announce_compiling()
    _define_prefetch()
    for helper in [helper for helper, known in _helpers.items() if not known]:
        register_jitable(forceinline=True, **_OPTIONS)(helper)
        _helpers[helper] = True
    # Numba's cache notices a change only in the kernel's own file. The name, which is part of its key, covers the rest.
    function.__qualname__ = f"{function.__name__}_{_digest(function)}"
    try:
        return numba.njit(function, nogil=True, cache=True, **_OPTIONS)
    except RuntimeError:  # neither the package's folder nor the user's cache folder can be written
        return numba.njit(function, nogil=True, **_OPTIONS)


def _digest(function: FunctionType) -> str:
    """Stands for the options, and for the helpers and constants that a function uses, however indirectly."""
    digest, pending, seen = hashlib.sha256(repr(_OPTIONS).encode()), [function], set()
    while pending:
        current = pending.pop()
        for name in _names(current.__code__):
            used = current.__globals__.get(name)
            if isinstance(used, FunctionType) and used in _helpers and used not in seen:
                seen.add(used)
                pending.append(used)
                digest.update(Path(used.__code__.co_filename).read_bytes())
            elif isinstance(used, int | float | tuple) or hasattr(used, "tolist"):
                digest.update(f"{name}={used!r}".encode())
    return digest.hexdigest()[:8]


def _names(code: CodeType) -> list[str]:
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [*code.co_names, *(name for part in inner for name in _names(part))]


@cache
def _define_prefetch() -> None:
    from llvmlite import ir
    from numba import types
    from numba.extending import intrinsic, overload

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        byte_pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte_pointer, flag, flag, flag])
        instruction = builder.module.declare_intrinsic("llvm.prefetch", [byte_pointer], kind)
        # For reading, into every level of the cache, as data.
        builder.call(instruction, [builder.inttoptr(arguments[0], byte_pointer), flag(0), flag(3), flag(1)])

    fetch = intrinsic(lambda context, address: (types.void(types.intp), generate))

    def compiled(column, row):  # type: ignore[no-untyped-def]  # Numba compares annotations too
        return lambda column, row: fetch(types.intp(column.ctypes.data) + types.intp(row) * column.strides[0])

    overload(prefetch, jit_options={"forceinline": True, **_OPTIONS})(compiled)


@cache
def _announce_compiling() -> None:
    """Have the first kernel that is not in the cache say so, since the program then stalls for some seconds."""
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        said = False

        def on_start(self, compiling: Any) -> None:
            if not self.said and compiling.data["dispatcher"].py_func.__module__.startswith(("robots.", "viewer.")):
                self.said = True
                message = "robot-crowd is compiling some inner loops for this machine. Each is compiled only once."
                logging.getLogger("robots").warning(message)

        def on_end(self, compiling: Any) -> None:
            """Nothing is left to say."""

    event.register("numba:compile", Announcer())
