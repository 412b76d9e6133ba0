"""Kernels are split over threads, cached, and compiled afresh when anything that they use changes."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import robots

KERNEL = """
import numpy as np
from robots.compiled import Kernel
from robots.amounts import STEP, doubled

@Kernel
def add(start, stop, values):
    for k in range(start, stop):
        values[k] += doubled(STEP)
    return stop - start

def run(count=100_000):
    parts = add.over(count, values := np.zeros(count))
    print(len(parts) > 1, sum(size for _, size in parts), *np.unique(values))
"""
AMOUNTS = "from robots.compiled import inlined\nSTEP = {}\n@inlined\ndef doubled(x):\n    return {}\n"


@pytest.fixture
def package(tmp_path):
    """A package of that name with nothing in it but the module under test and a kernel."""
    (folder := tmp_path / "robots").mkdir()
    (folder / "__init__.py").touch()
    (folder / "compiled.py").write_text((Path(robots.__file__).parent / "compiled.py").read_text())
    (folder / "sums.py").write_text(KERNEL)
    (folder / "amounts.py").write_text(AMOUNTS.format(1, "2 * x"))
    return folder


def run(package, code="run()", **variables):
    """What was printed, and whether it said that it compiles."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA_", "PYTHONPATH"))}
    environment = inherited | {"NUMBA_NUM_THREADS": "3", "PYTHONDONTWRITEBYTECODE": "1", **variables}
    command = [sys.executable, "-c", f"from robots.sums import run\n{code}"]
    done = subprocess.run(command, cwd=package.parent, env=environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip(), "is compiling" in done.stderr


def test_only_the_first_run_compiles_until_a_helper_or_a_constant_changes(package):
    assert [run(package), run(package)] == [("True 100000 2.0", True), ("True 100000 2.0", False)]
    for step, body, expected in ((1, "3 * x", "3.0"), (5, "3 * x", "15.0")):
        (package / "amounts.py").write_text(AMOUNTS.format(step, body))
        assert run(package) == (f"True 100000 {expected}", True)


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache folder is chosen differently elsewhere")
def test_a_package_that_cannot_be_written_caches_in_the_users_folder_or_not_at_all(package, tmp_path):
    (blocked := package / "__pycache__").touch()  # a file in the folder's place stops even root
    for cache, compiles_again in ((tmp_path / "cache", False), (blocked / "cache", True)):
        runs = [run(package, XDG_CACHE_HOME=str(cache)) for _ in range(2)]
        assert runs == [("True 100000 2.0", True), ("True 100000 2.0", compiles_again)]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_forked_child_has_threads_of_its_own(package):
    code = "import os\nrun()\nif pid := os.fork():\n    os.waitpid(pid, 0)\nelse:\n    run(200_000)"
    assert sorted(run(package, code, PYTHONUNBUFFERED="1")[0].splitlines()) == ["True 100000 2.0", "True 200000 2.0"]


def test_kernels_still_run_after_the_main_thread_has_ended(package):
    assert run(package, "import atexit\nrun()\natexit.register(run)")[0].splitlines() == ["True 100000 2.0"] * 2


def test_importing_the_product_does_not_import_numba():
    code = "import sys, robots, viewer; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_fork_waits_for_a_thread_that_is_compiling(package):
    code = """
import os, signal, threading
from numba.core import event
compiling = threading.Event()
class Listener(event.Listener):
    on_start = on_end = lambda *_: compiling.set()
event.register("numba:compile", Listener())
threading.Thread(target=run, args=(1,)).start()
compiling.wait()
if not os.fork():
    signal.alarm(60)
    run()
    os._exit(0)
assert os.wait()[1] == 0
"""
    assert "100000" in run(package, code, PYTHONUNBUFFERED="1")[0]
