import os
import subprocess
import sys

COLD_KERNELS = """
import gc, pkgutil, importlib, robots, viewer.render
from robots.compiled import Kernel
from viewer.commands.warm import warm

warm()
for package in (robots, viewer.render):
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        importlib.import_module(module.name)
kernels = [each for each in gc.get_objects() if type(each) is Kernel]
print(len(kernels), *(kernel._function.__name__ for kernel in kernels if kernel._compiled is None))
"""


AS_PYTHON = """
import robots, viewer
crowd = robots.scene("wander", robots.load(), 5)
crowd.advance(0.11)
with viewer.Offscreen(crowd, (64, 48), "full") as screen:
    print(len(set(screen.capture().ids.ravel())))
"""


def test_kernels_run_as_plain_python():
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    assert subprocess.check_output([sys.executable, "-c", AS_PYTHON], env=environment, text=True).strip() == "6"


def test_warming_reaches_every_kernel():
    count, *cold = subprocess.check_output([sys.executable, "-c", COLD_KERNELS], text=True).split()
    assert int(count) > 8 and cold == []
