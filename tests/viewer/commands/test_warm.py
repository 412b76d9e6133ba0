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


def test_warming_reaches_every_kernel():
    count, *cold = subprocess.check_output([sys.executable, "-c", COLD_KERNELS], text=True).split()
    assert int(count) > 8 and cold == []
